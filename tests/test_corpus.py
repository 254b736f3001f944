import pytest

from asrscore import Corpus, InputError, diff, load, score
from asrscore.plan import plan_tables
from asrscore.plan.files import read_paths

REFS = [{"id": at, "ref": f"word {at}", "speaker": "ab"[at % 2]} for at in range(5)]


def test_the_audit_accounts_for_every_row(write):
    rows = [
        {"id": "0", "text": "first"},
        {"id": "0", "text": "second", "status": 200},
        {"id": "0", "text": "failed later", "status": 500},
        {"id": "1", "text": "error page", "status": 429},
        {"id": "2", "text": ""},
        {"id": "3", "text": "a timing run", "mode": "latency"},
        {"id": "4", "text": None},
        {"id": "9", "text": "stray"},
    ]
    corpus = load(write("m.jsonl", REFS), write("r.jsonl", [{"arm": "x"} | row for row in rows]))
    assert corpus.outputs == {"x": ("second", None, "", None, None)}
    assert vars(corpus.audit.arms["x"]) == {
        "failed": ("1", "4"),
        "absent": ("3",),
        "duplicate": ("0", "0"),
        "unmatched": ("9",),
        "empty": ("2",),
    }
    assert corpus.audit.notices == (
        "m.jsonl: it holds the references, since it has the column 'ref'",
        "r.jsonl: left out 1 row whose mode is not 'acc'",
    )


def test_outputs_with_no_id_in_common_are_refused(write):
    with pytest.raises(InputError, match=r"r\.tsv: no id in common with m\.jsonl: it has 'x1'"):
        load(write("m.jsonl", REFS), write("r.tsv", "x1\tword\n"))


def test_files_that_disagree_on_a_reference_are_reported(write):
    corpus = load(
        write("a.csv", "id,ref,hyp\n1,fox,box\n2,dog,dog\n"), write("b.csv", "id,ref,hyp\n2,hog,log\n1,fox,fox\n")
    )
    assert (corpus.refs, corpus.outputs["b"]) == (("fox", "dog"), ("fox", "log"))
    assert "left out 1 reference unlike the earlier file's ('2')" in corpus.audit.notices[1]


def test_files_of_one_name_are_told_apart_by_folder(write):
    paths = [write(f"{run}/out.csv", "id,ref,hyp\n1,fox,box\n") for run in ("old", "new")]
    assert load(*paths).arms == ("old", "new")


@pytest.mark.parametrize(
    ("table", "expected"),
    [("id,room\n0,x\n1,y\n", ["x", "y", "", "", ""]), ("speaker,room\na,x\nb,y\n", list("xyxyx"))],
)
def test_metadata_joins_by_id_or_by_speaker(write, table, expected):
    corpus = load(write("m.jsonl", REFS), write("r.csv", "id,hyp\n0,word\n"), meta=write("meta.csv", table))
    assert corpus.meta["room"] == expected


def test_a_run_keeps_each_outputs_words_turns_and_measures(write):
    words = [
        {"word": "word", "start": 0, "end": 0.5, "prob": 0.9, "speaker": 1},
        {"word": "zero", "start": 0.5, "end": 1, "speaker": 1},
        {"word": "yes", "start": 2, "end": 2.5, "speaker": 2},
    ]
    rows = [
        {"id": 0, "text": "word zero yes", "words": words, "latency": 0.25},
        {"id": 2, "text": "word", "latency": 3},
    ]
    run = load(write("m.jsonl", REFS), write("r.jsonl", rows)).run("r")
    assert run.transcripts[0].words[0] == ("word", 0, 0.5, 0.9, "1")
    assert run.transcripts[0].turns == [("1", "word zero", 0, 1), ("2", "yes", 2, 2.5)]
    assert (run.transcripts[1], run.transcripts[2].turns) == (None, [])
    assert run.measures == {"latency": ["0.25", "", "3", "", ""]}


def test_every_column_gets_a_role_and_a_reason(write):
    row = {"id": 0, "model": "x", "text": "word", "status": 200, "seconds": 1.5, "host": "gpu1"}
    given = read_paths([write("m.jsonl", REFS), write("r.jsonl", [row])])
    plans = [planned.plan for planned in plan_tables(given.tables).tables]
    assert [{name: role.value for name, role in plan.columns.items()} for plan in plans] == [
        {"id": "id", "ref": "reference", "speaker": "metadata"},
        {"id": "id", "model": "arm", "text": "output", "status": "status", "seconds": "measure", "host": "ignored"},
    ]
    assert plans[1].columns["text"].why == "it is the text, and the references are elsewhere"


@pytest.mark.parametrize(
    ("refs", "outputs", "meta", "cause"),
    [
        (["a"], ["a", "b"], ["s", "t"], "refs has 1 item for 2 ids"),
        (["a", "b"], ["a", "b", "c"], ["s", "t"], "outputs['x'] has 3 items for 2 ids"),
        (["a", "b"], "ab", ["s", "t"], "outputs['x'] must be a list with an entry for each id, not one text"),
        (["a", "b"], ["a", "b"], ["s"], "meta['speaker'] has 1 item for 2 ids"),
    ],
)
def test_texts_in_memory_need_an_entry_for_each_id(refs, outputs, meta, cause):
    with pytest.raises(InputError) as refusal:
        Corpus.of("calls", ["u1", "u2"], refs, {"x": outputs}, {"speaker": meta})
    assert str(refusal.value) == cause


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: diff("a", float("nan")), r"outputs\['hyp'\]\[0\] is a float"),
        (lambda: diff(["a"], ["b"]), r"refs\[0\] is a list"),
        (lambda: score([]), "`score_sets` takes a list"),
        (lambda: load({"ref": ["a"]}), "`Corpus.of` takes texts"),
    ],
)
def test_a_usual_mistake_in_the_library_is_named(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()
