"""The pages, without a browser."""

import json
import re

import pytest
from samples import HOSTILE, MANIFEST, RESULTS, arm_rows, hostile_rows, jsonl
from streamlit.testing.v1 import AppTest

from asrscore.plan.files import read_uploads
from asrscore.present.view import View
from asrscore.server.memory_store import MemoryStore
from asrscore.server.site import Site
from asrscore.server.start import Start
from asrscore.server.visit import Visit
from asrscore.server.visitors import Visitor, new_secret

VIEWS = [
    *(("overview", {"tab": tab}) for tab in ("metrics", "cost", "normalizers", "try", "copy")),
    *(("compare", {"tab": tab}) for tab in ("evidence", "why", "where", "robustness")),
    *(("errors", {"tab": tab}) for tab in ("causes", "words", "terms", "confidence", "forgiven")),
    *(("review", {"tab": tab}) for tab in ("suspects", "corrections", "notes")),
    ("utterances", {}),
    ("slices", {}),
    ("data", {}),
]
UNUSUAL = {
    "one arm and no errors": [{"id": 1, "ref": "fox", "hyp": "fox"}],
    "no reference words": [{"id": at, "ref": "", "hyp_a": "fox", "hyp_b": "dog"} for at in range(6)],
    "an arm with no answers": [*({**row, "arm": "a", "hyp": "fox"} for row in MANIFEST), {**MANIFEST[0], "arm": "b"}],
    "markup everywhere": hostile_rows(),
}
SITE = Site(Start(), MemoryStore(2**32, 1_000), None)


def script(site, visitor, page):
    from asrscore.ui import shell

    shell.draw(site, visitor, page)


class Tab:
    """One visitor. An address without a project opens their latest."""

    def __init__(self, **files):
        self.visitor = Visitor(new_secret(), is_local=False)
        if files:
            self.upload(**files)

    def upload(self, **files):
        given = read_uploads((f"{name}.jsonl", jsonl(rows)) for name, rows in files.items())
        Visit.of(SITE, self.visitor, View()).receive(given)
        return self.open("data")

    def open(self, page, **parameters):
        self.app = AppTest.from_function(script, args=(SITE, self.visitor, page), default_timeout=60)
        self.app.query_params.update(parameters)
        return self.shown()

    def shown(self):
        """The page's HTML after another run."""
        assert not self.app.run().exception
        components = (json.loads(each.proto.json).get("html", "") for each in self.app.get("bidi_component"))
        return "".join([*(each.proto.body for each in self.app.get("html")), *components])

    def press(self, label, nth=0):
        [button for button in self.app.button if button.label == label][nth].click()
        return self.shown()

    def widget(self, label):
        widgets = (*self.app.selectbox, *self.app.multiselect, *self.app.text_input, *self.app.text_area)
        return next(widget for widget in widgets if widget.label == label)

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.shown()


@pytest.fixture
def tab():
    return Tab(results=RESULTS, manifest=MANIFEST)


@pytest.mark.parametrize(("page", "parameters"), VIEWS, ids=str)
@pytest.mark.parametrize("test_set", ["", "sentences", "calls"])
def test_every_view_of_the_demo_says_what_it_is_and_bears_the_signature(page, parameters, test_set):
    html = Tab().open(page, set=test_set, **parameters)
    assert all(text in html for text in ("synthetic speech", "normalizer:english@"))
    # The demo has no corrections or notes to list, and the card of a call has no table of its texts.
    lists_calls = test_set == "calls" and (page == "utterances" or parameters.get("tab") == "evidence")
    body = "<article" if lists_calls else "<table"
    assert ("<h1" if page == "review" else body) in html


@pytest.mark.parametrize("name", UNUSUAL)
@pytest.mark.parametrize("missing", ["empty", "skip"])
def test_every_view_of_unusual_data(name, missing):
    tab = Tab(unusual=UNUSUAL[name])
    for page, parameters in VIEWS:
        html = tab.open(page, missing=missing, **parameters)
        assert all(text in html for text in ("unusual", f"missing:{missing}"))
        assert "<img" not in html


def test_a_run_is_added_without_aligning_the_others_again_and_its_removal_can_be_undone(tab):
    def aligned():
        return Visit.of(SITE, tab.visitor, View()).scored()[1]["new"]

    before = aligned()
    assert "3 arms on 12 utterances" in tab.upload(third=[{"id": "u0", "text": "please"}])
    assert aligned() is before
    assert "2 arms on 12 utterances" in tab.press("Remove", 2)
    tab.open("data")
    assert "3 arms on 12 utterances" in tab.press("Restore")


def test_outputs_wait_for_their_references():
    tab = Tab(results=RESULTS)
    assert "no file or column is named as the references" in tab.open("overview")
    assert "2 arms on 12 utterances" in tab.upload(manifest=MANIFEST)


def test_outputs_for_other_data_wait_and_can_move_to_a_project_of_its_own(tab):
    assert "no id in common" in tab.upload(other=[{"id": "x", "hyp": "box"}])
    assert all(text in tab.open("overview") for text in ("new leads", "leave out 1 file"))
    tab.open("data")
    tab.press("Move the waiting files to a new project")
    projects = {each.state.name: each.state for each in SITE.listed(tab.visitor)}
    assert {name: [each.name for each in state.inputs] for name, state in projects.items()} == {
        "other": ["other.jsonl"],
        "manifest": ["manifest.jsonl", "results.jsonl"],
    }


def test_another_data_set_is_a_set_of_its_own(tab):
    tab.upload(other=[{"id": "u0", "ref": "red fox", "arm": "new", "hyp": "red box"}])
    assert tab.widget("Test set on show").options == ["Set: manifest", "Set: other"]
    assert "old has no rate on other, and so no average." in tab.open("overview")
    assert tab.widget("Test set on show").options == ["All 2 sets", "Set: manifest", "Set: other"]
    assert "new leads" in tab.open("overview", set="manifest")
    assert "new scores 50.00% WER" in tab.open("overview", set="other")
    assert "names a set that is gone" in tab.open("overview", set="third")


SPOKEN = [
    {"session_id": f"call{call}", "speaker": speaker, "start_time": at, "end_time": at + 1, "words": words}
    for call in range(6)
    for at, (speaker, words) in enumerate([("ann", "No, Acme has 2."), ("bob", "Not now?")])
]


@pytest.mark.parametrize("metric", ["terms:listed", "negation", "numbers", "punctuation", "case", "cpwer"])
def test_every_view_follows_the_metric(metric):
    wrong = [row | {"speaker": "one", "words": "so acne has 3 not Now"} for row in SPOKEN[::2]]
    tab = Tab(reference=SPOKEN, right=[row | {"start_time": row["start_time"] + 0.1} for row in SPOKEN], wrong=wrong)
    tab.set("Key terms", "acme")
    for page, parameters in VIEWS:
        html = tab.open(page, metric=metric, **parameters)
        assert (f"|metric:{metric}<" in html, "not on offer here" in html) == (True, False)
    assert "right leads with 0.00%" in tab.open("overview", metric=metric)
    assert " hit" in tab.open("utterances", metric=metric)


def test_the_metric_box_shows_only_for_more_than_plain_text_and_its_choice_is_saved():
    plain = Tab(t=[{"id": 1, "ref": "no fox", "hyp": "no box"}])
    assert "Metric" not in [box.label for box in plain.app.selectbox]
    assert "Case error rate is not on offer, since the references are all in one case" in plain.open(
        "overview", tab="metrics"
    )
    assert "WER is shown" in plain.open("overview", metric="case")
    tab = Tab(t=[{"id": 1, "ref": "No fox.", "hyp": "no fox."}])
    tab.set("Metric", "case")
    assert "scores 50.00% case error rate" in tab.open("overview")


@pytest.mark.parametrize(("page", "parameters"), VIEWS, ids=str)
def test_every_view_of_several_sets_escapes_users_text(page, parameters):
    tab = Tab(t=[row | {"latency": 1} for row in hostile_rows()], facts=[{"arm": HOSTILE[0], HOSTILE[4]: 2}])
    html = tab.open(page, set_by="speaker", **parameters)
    assert "set_by:speaker" in html
    assert not any(markup in html for markup in ("<img", "<svg onload", "<unk>"))


def test_the_leaderboard_sorts_by_any_column():
    rows = [
        {"id": f"{part}{at}", "part": part, "ref": "a b c d", "hyp_x": x, "hyp_y": y, "hyp_z": z}
        for part, x, y, z in [("p", "a b c d", "a b c", "a b"), ("q", "a", "a b c d", "a b c")]
        for at in range(3)
    ]
    tab = Tab(t=rows)

    def order(sort):
        leaderboard = tab.open("overview", set_by="part", sort=sort).partition('class="leaderboard')[2]
        return "".join(re.findall(r'title="hyp_(.)"', leaderboard))

    assert list(map(order, ["", "set:p", "-set:p", "set:q", "-arm"])) == ["yxz", "xyz", "zyx", "yzx", "zyx"]


def test_the_app_asks_which_file_holds_the_references():
    tab = Tab(monday=[{"id": 1, "text": "red"}], tuesday=[{"id": 1, "text": "red fox"}])
    assert "Which file holds the references?" in tab.open("overview")
    assert "monday scores 50.00% WER" in tab.press("Use as references", 1)
    assert "It holds the references, since you chose it" in tab.open("data")


def test_a_guess_can_be_unset_and_the_choice_cleared():
    tab = Tab(t=[{"id": 1, "ref": "red fox", "tiny": "red box", "large": "red fox"}])
    file = SITE.listed(tab.visitor)[0].state.inputs[0].id
    tab.open("data", file=file)
    tab.widget("Role of column 3").set_value("metadata")
    assert "1 arm on" in tab.press("Apply", 1)
    assert "2 arms on" in tab.press("Clear my choices")


def test_unknown_columns_are_corrected_by_hand():
    tab = Tab(table=[{"id": 1, "left": "red fox", "right": "red box"}])
    tab.widget("Role of column 2").set_value("reference")
    tab.press("Apply")
    assert "50.00% WER" in tab.open("overview")


def test_a_later_run_is_a_new_arm_until_the_user_decides(tab):
    assert "the run in later.jsonl is “old (2)”" in tab.upload(later=arm_rows("old", "please send the red parcel"))
    assert "2 arms on" in tab.press("Replace the earlier")
    assert "3 arms on" in tab.press("Undo")
    assert "There is already" not in tab.press("Keep both")


def test_arms_are_renamed_and_hidden(tab):
    tab.widget("Name of arm 2").set_value("baseline")
    next(toggle for toggle in tab.app.toggle if toggle.label == "Show").set_value(False)
    tab.press("Apply")
    assert "baseline scores 21.67% WER" in tab.open("overview")


def test_settings_are_saved_in_the_project(tab):
    tab.set("Equivalents", "parcel = pencil")
    tab.set("Normalizer", "raw")
    assert all(text in tab.open("overview") for text in ("tie at 1.67% WER", "normalizer:raw"))


def test_a_list_that_is_refused_stays_in_its_box_and_is_not_applied(tab):
    tab.open("overview")
    html = tab.set("Equivalents", "lonely")
    assert all(text in html for text in ("Equivalents, line 1", "new leads"))
    assert (tab.widget("Equivalents").value, "not saved or in effect" in tab.shown()) == ("lonely", True)
    assert "not saved" not in tab.set("Equivalents", "lonely = alone")


def test_an_address_with_other_settings_says_so_and_offers_both_ways_out(tab):
    (project,) = SITE.listed(tab.visitor)
    assert "not the saved settings" in tab.open("overview", project=project.id, normalizer="raw")
    assert "normalizer:english" in tab.press("Use the saved ones")
    tab.open("overview", project=project.id, normalizer="raw")
    assert "not the saved settings" not in tab.press("Save these")
    assert project.file.state().settings == {"normalizer": "raw"}


def test_a_list_pasted_into_the_demo_reaches_no_other_visitor():
    tab = Tab()
    demos_terms = re.search(r"\|terms:\w+", tab.open("overview"))[0]
    html = tab.set("Key terms", "savings")
    assert ("Copy of Demo" in html, "|terms:" in html, demos_terms in html) == (True, True, False)
    assert demos_terms in Tab().open("overview")


@pytest.mark.parametrize(("setting", "cause"), [("normalizer", "must be one of"), ("block", "there is no field")])
def test_a_bad_setting_in_the_address_is_named(tab, setting, cause):
    assert all(text in tab.open("overview", **{setting: "best"}) for text in (cause, "new leads"))


def test_a_search_narrows_the_list_and_says_when_nothing_matches(tab):
    tab.open("utterances")
    assert tab.set("Search", "today").count("<article") == 1
    assert "Nothing matches" in tab.set("Search", "zebra")


def test_a_stale_link_still_opens_and_names_what_is_gone():
    html = Tab().open("utterances", arms="lost", field="gone", p="999", utt="u404", at="x", counts="x,")
    assert all(text in html for text in ("Nothing matches", "lost", "u404"))


def test_projects_are_renamed_and_deleted(tab):
    tab.open("projects")
    assert "Vendors" in tab.set("Name of the project", "Vendors")
    (project,) = SITE.listed(tab.visitor)
    assert "no projects yet" in tab.press("Delete for good")
    assert "This project is gone" in tab.open("overview", project=project.id)


def test_a_label_is_added_to_those_that_were_found():
    tab = Tab(t=[{"ref": "Doctor: red fox", "hyp": "red fox"}, {"ref": "Zed: big dog", "hyp": "big dog"}])
    tab.open("data", file=SITE.listed(tab.visitor)[0].state.inputs[0].id)
    tab.widget("Speaker labels").set_value(tab.widget("Speaker labels").value + ", Zed")
    tab.press("Apply", 1)
    assert "t scores 0.00% WER" in tab.open("overview")
