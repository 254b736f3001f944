"""What the manual promises of the demo."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from test_server import Browser, make_site

import asrscore
from asrscore import analysis
from asrscore.present import arm_tables
from asrscore.present.view import View
from asrscore.server.site import DEMO, DEMO_FILES, DEMO_FOLDER
from asrscore.server.visit import Visit

ARMS = {"whisper-tiny", "whisper-base", "whisper-small", "wav2vec2-base-960h"}
MANUAL = (Path(__file__).parents[1] / "docs" / "app.md").read_text(encoding="utf-8")


def rows(name):
    return list(map(json.loads, (DEMO_FOLDER / name).read_text(encoding="utf-8").splitlines()))


@pytest.fixture(scope="module")
def site():
    return make_site()


@pytest.fixture(scope="module")
def demo(site):
    return Visit.of(site, None, View(project=DEMO)).all_scored()[1]


def test_it_is_small_and_holds_only_what_it_uses():
    files = {path for path in DEMO_FOLDER.rglob("*") if path.is_file()}
    audio = {DEMO_FOLDER / row["audio"] for row in rows("manifest.jsonl") + rows("calls.jsonl")}
    assert files == audio | set(DEMO_FILES)
    assert sum(path.stat().st_size for path in files) < 6_000_000


def test_the_best_arm_is_under_ten_percent_and_leads_with_no_caution(demo):
    assert list(demo.sets) == ["sentences", "calls"]
    for scores in (demo, *demo.sets.values()):
        assert (set(scores.arms), scores.ranked[0]) == (ARMS, "whisper-small")
        assert scores.rate("whisper-small") < 10
        assert arm_tables.cautions(scores) == ""
    verdicts = [scores.compare(*scores.ranked[:2]).verdict for scores in (demo, *demo.sets.values())]
    assert verdicts == ["better", "better", "inconclusive"]
    assert [(own.resampled_by, own.blocks.count) for own in demo.sets.values()] == [("session", 24), ("utterance", 6)]


def test_the_wrong_references_are_declared_and_the_queue_repairs_them(demo):
    declared = {row["id"]: row for row in rows("manifest.jsonl") if row["wrong_on_purpose"]}
    listed = re.findall(r"^\| `(\w+-\d+)` \| (.+) \| (.+) \|$", MANUAL, re.MULTILINE)
    assert [clip for clip, _, _ in listed] == list(declared)
    assert len(listed) == 4
    suspects = analysis.suspect_references(demo.sets["sentences"])
    for clip, spoken, written in listed:
        ref = declared[clip]["ref"]
        assert (written in ref, spoken in declared[clip]["wrong_on_purpose"]) == (True, True)
        (row,) = suspects[suspects["id"] == clip].itertuples()
        start = row.start + len(row.before)
        accepted = f"{ref[:start]} {row.suggested} {ref[start + len(row.reference) :]}"
        assert asrscore.diff(ref.replace(written, spoken), accepted).errors == 0


def test_every_word_has_a_confidence_and_a_time_within_its_audio(demo):
    for scores in demo.sets.values():
        durations = scores.corpus.meta.get("duration") or scores.corpus.meta["audio_duration"]
        for arm in ARMS:
            for output, duration in zip(scores.run(arm).transcripts.cells(), durations, strict=True):
                words = output.words
                assert "".join(word.text for word in words) == output.text.replace(" ", "")
                assert all(0 <= word.start <= word.end <= float(duration) + 0.1 for word in words)
                assert all(0 <= word.confidence <= 1 for word in words)


def test_the_calls_are_long_and_have_two_speakers_on_both_sides(demo):
    calls = demo.sets["calls"]
    assert min(map(float, calls.corpus.meta["audio_duration"])) > 115
    speakers = analysis.detail(calls.by("cpwer"))
    assert set(speakers.groupby(["arm", "id"])["matched_to"].agg(frozenset)) == {frozenset(("left", "right"))}
    assert calls.by("cpwer").rate("whisper-small") < 10


def test_larger_whispers_are_slower(demo):
    whispers = ["whisper-tiny", "whisper-base", "whisper-small"]
    assert [round(demo.facts["parameters"][arm] / 1e6) for arm in whispers] == [38, 73, 242]
    assert list(demo.facts) == ["parameters"]
    for scores in demo.sets.values():
        latencies = [scores.figures(arm)["latency_p50"] for arm in whispers]
        assert latencies == sorted(latencies)
        assert all(scores.figures(arm)["rtfx"] > 0 for arm in ARMS)


def test_each_set_has_terms_of_every_group(demo):
    for scores in demo.sets.values():
        for group in ("drugs", "names", "jargon"):
            assert scores.by(f"terms:{group}").figures("whisper-tiny")["errors"] > 0


def test_the_example_files_load_again_as_the_demo(site, demo):
    browser = Browser(site)
    archive = browser.get(DEMO, "asrscore-example.zip").content
    assert zipfile.ZipFile(io.BytesIO(archive)).namelist() == [path.name for path in DEMO_FILES]
    project = browser.upload({"asrscore-example.zip": archive})
    _, again = Visit.of(site, browser.visitor, View(project=project)).all_scored()
    assert again.facts == demo.facts
    for metric in ("wer", "terms:drugs"):
        assert {arm: again.by(metric).rate(arm) for arm in ARMS} == {arm: demo.by(metric).rate(arm) for arm in ARMS}
