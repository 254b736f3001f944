import pytest
from samples import scored

from asrscore import analysis

REF = "the nurse walked to ward 12 with a notebook and gave catherine metformin before lunch"


@pytest.mark.parametrize(
    ("cause", "hyp"),
    [
        ("missing", None),
        ("empty", "<unk>"),
        ("loop", REF + " before lunch" * 5),
        ("hallucination", REF + " thanks for watching my channel"),
        ("truncation", REF.removesuffix("metformin before lunch")),
        ("dropped-span", REF.replace("with a notebook and ", "")),
        ("number", REF.replace("12", "twenty")),
        ("compound", REF.replace("notebook", "note book")),
        ("key-term", REF.replace("metformin", "met from in")),
        ("morphology", REF.replace("walked", "walks")),
        ("near-spelling", REF.replace("catherine", "katharine")),
        ("function-word", REF.replace("with a", "with the")),
        ("other", REF.replace("lunch", "the opera")),
    ],
)
def test_each_cause_claims_its_errors(cause, hyp):
    scores = scored([REF], options={"terms": ["metformin"], "merge_compounds": False}, a=[hyp])
    assert set(analysis.error_table(scores, "a")["cause"]) == {cause}


def test_english_rules_leave_other_languages_alone():
    scores = scored(["er ist in berlin"], options={"language": "de"}, a=["er ist an berlin"])
    assert analysis.error_table(scores, "a")["cause"].tolist() == ["other"]
