"""Corrections, notes, tags and exclusions: in the figures, in the project and in files."""

import json
import random
from itertools import cycle
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import HOSTILE, MANIFEST, RESULTS, csv, jsonl, scored, sentences, workbook

import asrscore
from asrscore import InputError, analysis
from asrscore.align import AlignedRun
from asrscore.analysis.select import Query, select
from asrscore.cli import main
from asrscore.plan import Plan
from asrscore.plan.files import read_paths
from asrscore.present import export, review_rows, review_tables
from asrscore.project import Project
from asrscore.read.source import Source
from asrscore.read.transcript import Transcript, Turn
from asrscore.review import changes
from asrscore.review.actions import AddEquivalent, AddTerm, Annotate, Correct, Respell, Revert, Undo
from asrscore.review.applying import with_reviews
from asrscore.review.edits import edited, edits_between
from asrscore.review.speakers import Spoken
from asrscore.scoring import Scorer
from asrscore.server.reviewing import perform

SAID = MANIFEST[0]["ref"]
TO_PENCIL = Correct("u1", 20, "parcel.", "pencil.")


@pytest.fixture
def project(write):
    project = Project.open(Path("p.asrscore"), new=True)
    project.add(read_paths([write("manifest.jsonl", MANIFEST), write("results.jsonl", RESULTS)]))
    return project


def do(project, *actions):
    for action in actions:
        perform(action, project, project.state().sets[0])
    return asrscore.score(asrscore.load("p.asrscore"))


def errors(scores):
    return [scores.summary_row(arm)["errors"] for arm in ("new", "old")]


def call(*turns):
    return Transcript.of_segments(Turn(speaker, text) for speaker, text in zip(cycle("AB"), turns, strict=False))


def corrected(corpus, texts):
    return with_reviews(corpus, {**corpus.reviews, **changes.corrected(corpus, texts)})


@given(*[st.text("ab \n打.", max_size=20)] * 2)
def test_edits_give_back_the_corrected_text_exactly(loaded, text):
    assert edited(loaded, edits_between(Spoken.of(loaded), Spoken.of(text))) == text


def test_a_correction_changes_the_figures_and_the_signature_and_not_the_file(project):
    before, scores = do(project), do(project, TO_PENCIL)
    assert (errors(before), errors(scores), errors(scores.uncorrected())) == ([1, 13], [2, 12], [1, 13])
    assert scores.summary_row("new")["uncorrected_rate"] == 1.667
    assert scores.signature.startswith(f"{before.signature}|corrections:")
    assert Path("manifest.jsonl").read_bytes() == jsonl(MANIFEST)


def test_steps_are_undone_one_by_one_and_only_by_their_own_key(project):
    do(project, TO_PENCIL, Annotate("u2", "odd"), AddTerm("red"), AddEquivalent("parcel", "pencil"))
    assert errors(do(project)) == [1, 1]
    with pytest.raises(InputError, match="the latest step is now another"):
        do(project, Undo(project.state().history[0].key))
    for step in reversed(project.state().history):
        do(project, Undo(step.key))
    assert (project.state().reviews, project.state().settings, errors(do(project))) == ((), {}, [1, 13])


def test_a_stale_tab_cannot_undo_a_later_step_with_the_same_label(project):
    do(project, Annotate("u2", "first"), Annotate("u2", "second"))
    first, second = project.state().history
    assert first.label == second.label
    with pytest.raises(InputError, match="the latest step is now another"):
        do(project, Undo(first.key))
    assert do(project, Undo(second.key)).corpus.review(2).note == "first"


def test_one_of_several_corrections_is_taken_back(project):
    scores = do(project, Correct("u1", 0, SAID, "Do send the red pencil."), Revert("u1", 0, "Do"))
    assert scores.corpus.refs[1] == "Please send the red pencil."


def test_a_passage_is_found_after_another_tab_moved_it_but_never_guessed(project):
    assert do(project, Correct("u1", 0, "Please", "Do"), TO_PENCIL).corpus.refs[1] == "Do send the red pencil."
    with pytest.raises(InputError, match="has changed at that place"):
        do(project, TO_PENCIL)


def test_a_spelling_is_replaced_in_whole_words_with_each_places_capitals():
    corpus = scored(["Flem, flem's FLEM", "Flemish aflem"], a=["", ""]).corpus
    reviews, places = changes.respelled(corpus, "flem", "phlegm")
    assert (with_reviews(corpus, reviews).refs, places) == (("Phlegm, phlegm's PHLEGM", "Flemish aflem"), 3)


@pytest.mark.parametrize("options", [{}, {"unit": "char"}, {"metric": "numbers"}])
def test_after_any_corrections_the_results_are_those_of_scoring_afresh(options):
    rng, words = random.Random(3), ["twenty five", "25", "note book", "notebook", "not", "Priya", "um", "fox"]

    def text():
        return " ".join(rng.choices(words, k=rng.randrange(6)))

    outputs = {arm: [text() for _ in range(8)] for arm in "abc"}
    corpus = asrscore.Corpus.of("s", list("01234567"), [f"5 {text()}" for _ in range(8)], outputs)
    scorer, settings = Scorer(), asrscore.Settings(language="en", resamples=100, **options)
    for _ in range(6):
        corpus = corrected(corpus, {at: text() for at in rng.sample(range(1, 8), 2)})
        scores = scorer.score(corpus, settings)
        afresh = asrscore.score(asrscore.Corpus.of("s", corpus.ids, corpus.refs, outputs), settings)
        for table in (asrscore.Scores.utterances, analysis.causes, analysis.forgiven):
            pd.testing.assert_frame_equal(table(scores), table(afresh))
        pd.testing.assert_frame_equal(analysis.confusions(scores, "a"), analysis.confusions(afresh, "a"))
        assert scores.uncorrected().rate("a") == asrscore.score(corpus.as_loaded, settings).rate("a")


def test_a_correction_aligns_its_utterance_alone(monkeypatch):
    said, scorer, aligned = sentences(50), Scorer(), []
    corpus = corrected(asrscore.Corpus.of("s", list(map(str, range(50))), said, {"a": said, "b": said[::-1]}), {1: "x"})
    scorer.score(corpus, asrscore.Settings()).uncorrected()
    align = AlignedRun.of
    monkeypatch.setattr(AlignedRun, "of", lambda refs, *rest: aligned.append(len(refs)) or align(refs, *rest))
    scorer.score(corrected(corpus, {7: "y"}), asrscore.Settings()).uncorrected()
    assert aligned == [1, 1]


def test_a_corrected_word_stays_with_its_speaker():
    scores = scored(
        [call("Any flem?", "none today.")], options={"metric": "cpwer"}, a=[call("any phlegm", "well none today")]
    )
    corpus = corrected(scores.corpus, {0: "A: Any phlegm?\nB: Well, none today."})
    assert (scores.rate("a"), asrscore.score(corpus, metric="cpwer").rate("a")) == (50, 0)
    assert next(review_rows.references([corpus]))["ref"] == "A: Any phlegm?\nB: Well, none today."


def turns_of(corpus):
    return [(turn.speaker, turn.text) for turn in corpus.references[0].turns]


TURN = st.lists(st.sampled_from(["Yes.", "no", "well,", "门", "门。"]), max_size=4).map(" ".join)


@given(st.lists(TURN.filter(bool), min_size=4, max_size=4), st.lists(st.tuples(st.integers(0, 3), TURN), max_size=6))
def test_each_turn_is_what_was_typed_into_it_also_through_an_export(turns, typed):
    loaded = corpus = asrscore.Corpus.of("s", ["u"], [call(*turns)], {"a": [""]})
    for number, text in typed:
        if turns[number] and sum(map(bool, turns)) > 1:
            start = sum(len(turn) + 1 for turn in turns[:number] if turn)
            passage = changes.Passage.of(corpus, 0, slice(start, start + len(turns[number])))
            corpus = with_reviews(corpus, changes.rewritten(corpus, 0, passage, text))
            turns[number] = text
    expected = Transcript.of_segments(map(Turn, "ABAB", turns, strict=True))
    assert (corpus.refs[0], turns_of(corpus)) == (expected.text, [turn[:2] for turn in expected.turns])
    if len(expected.turns) > 1:
        assert turns_of(corrected(loaded, {0: next(review_rows.references([corpus]))["ref"]})) == turns_of(corpus)


def test_a_typed_label_starts_a_turn_and_is_no_speech():
    corpus = asrscore.Corpus.of("s", ["u"], [call("Was it you? It was. Good.", "Bye.")], {"a": [""]})
    passage = changes.Passage.of(corpus, 0, slice(0, 25))
    corpus = with_reviews(corpus, changes.rewritten(corpus, 0, passage, "Was it you?\nb: It was.\nA: Good."))
    assert turns_of(corpus) == [("A", "Was it you?"), ("B", "It was."), ("A", "Good."), ("B", "Bye.")]
    assert corpus.refs == corpus.as_loaded.refs


def test_another_tabs_edit_does_not_move_a_passage_onto_its_twin():
    corpus = asrscore.Corpus.of("s", ["u"], [call("Hello.", "Yes.", "So.", "Yes.")], {"a": [""]})
    last = changes.Passage.of(corpus, 0, slice(16, 20))
    corpus = with_reviews(corpus, changes.rewritten(corpus, 0, changes.Passage(0, "Hello."), "Hello my friend"))
    assert with_reviews(corpus, changes.rewritten(corpus, 0, last, "No.")).refs == ("Hello my friend Yes. So. No.",)


def test_corrections_are_found_again_in_a_text_that_changed_elsewhere():
    said = " ".join(sentences(4)).split()

    def text(changed):
        return " ".join(changed.get(at, word) for at, word in enumerate(said))

    mine = {1: "one", 12: "two", 22: "three", 31: f"{said[31]} four"}
    reviews = changes.corrected(scored([text({})], a=[""]).corpus, {0: text(mine)})
    newer = with_reviews(scored([text({7: "moved", 12: "two", 21: "other"})], a=[""]).corpus, reviews)
    assert newer.refs == (text(mine | {7: "moved", 21: "other", 22: said[22]}),)
    assert [edit.new for edit in newer.review(0).outdated] == ["three"]


def test_a_replacement_may_change_only_the_case():
    corpus = scored(["In Portland"], a=[""]).corpus
    assert with_reviews(corpus, changes.respelled(corpus, "Portland", "portland")[0]).refs == ("In portland",)


def test_a_correction_keeps_sclites_alternatives(loaded):
    corpus = loaded({"ref.trn": "take { two / too } pils (u1)\n", "hyp.trn": "take too pills (u1)\n"})
    assert asrscore.score(corrected(corpus, {0: corpus.refs[0].replace("pils", "pills")})).rate("hyp") == 0
    with pytest.raises(InputError, match="has no closing"):
        corrected(corpus, {0: "take { two"})


def test_a_tag_is_a_field_and_an_exclusion_leaves_every_figure(project):
    scores = do(
        project, Annotate("u0", tags="Noisy, far"), Annotate("u1", tags="noisy"), Annotate("u3", excluded="cut off")
    )
    slices = analysis.slices(scores, "tag:Noisy").query("arm == 'old'")
    assert slices[["value", "n_utts", "rate"]].to_numpy().tolist() == [["no", 9, 20], ["yes", 2, 30]]
    assert (errors(scores), scores.summary_row("old")["utts"], "|excluded:" in scores.signature) == ([0, 12], 11, True)
    assert [list(select(scores, Query(("old",), show=show)).utterances) for show in ("noted", "excluded")] == [
        [0, 1],
        [3],
    ]


@pytest.mark.parametrize("setting", ["set_by", "block"])
def test_a_setting_that_names_a_tag_goes_with_the_tag(project, setting):
    do(project, Annotate("u0", tags="noisy"))
    project.save_settings(**{setting: "tag:noisy"})
    assert (errors(do(project, Annotate("u0"))), project.state().settings) == ([1, 13], {})


def test_the_last_utterance_cannot_be_excluded(project):
    do(project, *(Annotate(f"u{at}", excluded="no") for at in range(11)))
    with pytest.raises(InputError, match="leaves nothing to score"):
        do(project, Annotate("u11", excluded="no"))


def test_reviews_follow_their_utterances_into_split_sets(project):
    do(project, TO_PENCIL, Annotate("u7", excluded="cut off"))
    part = asrscore.score(asrscore.load("p.asrscore", set_by="speaker", set="s1"))
    assert (errors(part), errors(part.uncorrected())) == ([1, 0], [0, 1])


def test_notes_stay_text_in_exports_and_the_report(project):
    scores = do(project, Annotate("u1", HOSTILE[3], HOSTILE[2], HOSTILE[0]))
    assert f'"\'{HOSTILE[3]}"' in export.to_csv(review_rows.notes([scores.corpus]))
    assert next(export.transcript_rows(scores, ["new"], [1]))["note"] == HOSTILE[3]
    shown = review_tables.for_report(scores)
    assert ("&lt;img" in shown, "<img" in shown, "<unk>" in shown) == (True, False, False)


def test_a_copy_to_pass_on_holds_no_deleted_note(project):
    do(project, Annotate("u1", "confidential"), Annotate("u1", "fine"))
    copy = Project.in_memory("copy")
    copy.copy_from(project, keep_removed=False)
    assert (b"confidential" in copy.file.to_bytes(), copy.corpus().review(1).note) == (False, "fine")


def test_reviews_outlast_a_renaming_of_their_set_and_go_when_it_is_erased(project):
    do(project, TO_PENCIL)
    references = project.state().inputs[0].id
    project.correct(references, Plan.chosen(test_set="renamed"))
    assert (project.state().sets, errors(do(project))) == (["renamed"], [2, 12])
    project.remove(references)
    project.restore(references)
    assert errors(do(project)) == [2, 12]
    project.remove(references)
    project.erase([references])
    assert (project.state().reviews, project.state().history) == ((), ())


def test_a_newer_file_of_references_wins_over_a_correction_of_the_older_text(project, write):
    do(project, Respell("parcel", "pencil"), Annotate("u2", "kept"))
    texts = {1: "Please send the red pencil.", 2: "Please send the blue parcel."}
    write("manifest.jsonl", [row | {"ref": texts.get(at, SAID)} for at, row in enumerate(MANIFEST)])
    assert main(["add", "p.asrscore", "manifest.jsonl", "--replace"]) == 0
    corpus = asrscore.load("p.asrscore")
    assert (corpus.refs[:3], corpus.review(2).note) == ((texts[1], texts[1], texts[2]), "kept")
    assert "left out 1 correction at places whose text has changed since ('u2')" in corpus.notices
    assert len(review_tables.edits_of(corpus)) == 11


@pytest.mark.parametrize("format", ["csv", "json"])
def test_exports_load_again_with_the_same_scores(project, write, capsys, format):
    scores = do(project, TO_PENCIL, Correct("u2", 0, SAID, '=Send, "the"\nparcel'), Correct("u4", 0, SAID, ""))
    files = {}
    for command in ("corrections", "references"):
        capsys.readouterr()
        assert main([command, "p.asrscore", "--format", format]) == 0
        files[command] = write(f"{command}.{'csv' if format == 'csv' else 'jsonl'}", capsys.readouterr().out)
    again = asrscore.score(asrscore.load("manifest.jsonl", "results.jsonl", corrections=files["corrections"]))
    assert (again.corpus.refs, again.signature) == (scores.corpus.refs, scores.signature)
    assert errors(asrscore.score(asrscore.load(files["references"], "results.jsonl"))) == errors(scores)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", "\ufeffID;Reference\r\nu1; Please send the red pencil. \r\n"),
        ("c.xlsx", workbook(Sheet={"id": ["u1"], "ref": [SAID], "corrected": ["Please send the red pencil."]})),
        ("c.csv", f"id,ref,corrected\nu0,{SAID},\nu1,{SAID},Please send the red pencil.\n"),
        ("c.jsonl", [{"set": "manifest", "id": "u1", "ref": "Please send the red pencil."}] * 2),
    ],
)
def test_corrections_are_read_as_people_save_them(project, write, name, content):
    assert errors(asrscore.score(asrscore.load("p.asrscore", corrections=write(name, content)))) == [2, 12]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,ref\nu1,a\nu99,b\n", "c.csv, line 3: there is no utterance 'u99'"),
        ("id,ref\nu1,a\nu1,b\n", "c.csv, line 3: 'u1' has another correction on line 2"),
        ("id,note\nu1,a\n", "c.csv: corrections need the columns 'id' and 'ref'"),
        ("set,id,ref\nother,u1,a\n", "c.csv, line 2: there is no set 'other'"),
        ("id,reference,suggested\nu1,red,bed\n", "c.csv: it lists suspect words"),
        ("arm,id,text\na,u1,red\n", "c.csv: it holds the outputs of arms"),
        ("id,ref\nu1,#N/A\n", "c.csv, line 2: 'ref' holds #N/A"),
    ],
)
def test_bad_corrections_are_refused_by_line_and_change_nothing(project, write, capsys, content, message):
    before = project.state()
    assert main(["add", "p.asrscore", "--corrections", write("c.csv", content)]) == 2
    assert (message in capsys.readouterr().err, project.state()) == (True, before)


def test_an_id_that_several_sets_have_needs_its_set(write, capsys):
    files = [
        write(f"{name}.csv", csv(id=["1"], arm=["a"], ref=[text], hyp=[text]))
        for name, text in (("x", "red fox"), ("y", "big dog"))
    ]
    assert main(["wer", *files, "--corrections", write("c.csv", "id,ref\n1,big cat\n")]) == 2
    assert "say which in a column 'set'" in capsys.readouterr().err
    assert main(["wer", *files, "--corrections", write("c.csv", "set,id,ref\ny,1,big cat\n")]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(row["set"], row["rate"], row["uncorrected_rate"]) for row in rows] == [
        ("x", 0, None),
        ("y", 50, 0),
        ("average", 25, 0),
    ]


def test_a_spreadsheets_lost_zeros_are_matched_and_its_lost_letters_refused(write):
    data = write("t.jsonl", [{"id": "007", "ref": "打开门", "hyp": "打开窗"}])
    assert asrscore.load(data, corrections=write("c.csv", "id,ref\n7,打开窗\n")).refs == ("打开窗",)
    with pytest.raises(InputError, match="line 2: its letters have become question marks"):
        asrscore.load(data, corrections=write("c.csv", "id,ref\n7,???\n"))


def test_replacing_its_references_does_not_rename_a_set(write):
    for name, said in (("en", sentences(6, 1)), ("de", sentences(6, 2))):
        write(f"{name}/manifest.jsonl", [{"id": at, "ref": ref} for at, ref in enumerate(said)])
        write(f"{name}/results.jsonl", [{"id": at, "arm": "a", "text": ref} for at, ref in enumerate(said)])
    project = Project.in_memory("p")
    project.add(read_paths(["en", "de"]))
    (old,) = (each for each in project.state().inputs if each.holds_references and each.set_name == "en")
    project.receive(
        project.replacement(old.id, [Source("manifest.jsonl", Path("en/manifest.jsonl").read_bytes() + b"\n")])
    )
    project.settle()
    assert sorted(project.state().sets) == ["de", "en"]
