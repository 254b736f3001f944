import json
from pathlib import Path

import pytest
from samples import MANIFEST, RESULTS, hostile_rows
from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[1]
VIEWS = [
    *(("overview", {"more": tab}) for tab in ("Other normalizers", "Try a pair", "Copy the table")),
    *(("compare", {"question": tab}) for tab in ("Evidence", "Why", "Where", "Does it hold?")),
    *(("errors", {"about": tab}) for tab in ("Causes", "Words", "Key terms", "Confidence", "Suspect references")),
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


def visit(app, page, **parameters):
    app.switch_page(f"asrscore/ui/pages/{page}.py")
    app.query_params.update(parameters)
    app.run()
    assert not app.exception, (page, parameters)
    return app


def start(page="overview", **parameters):
    return visit(AppTest.from_file(ROOT / "app.py", default_timeout=60).run(), page, **parameters)


def shown(app):
    """The page's HTML."""
    components = (json.loads(each.proto.json).get("html", "") for each in app.get("bidi_component"))
    return "".join([*(each.proto.body for each in app.get("html")), *components])


def upload(app, **files):
    contents = {
        name: rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows)) for name, rows in files.items()
    }
    visit(app, "data").file_uploader[0].set_value(
        [(f"{name}.jsonl", text.encode(), "text/plain") for name, text in contents.items()]
    )
    assert not app.run().exception
    return app


def press(app, label, nth=0):
    assert not [button for button in app.button if button.label == label][nth].click().run().exception
    return app


def loaded():
    return upload(start(), results=RESULTS, manifest=MANIFEST)


@pytest.mark.parametrize(("page", "parameters"), VIEWS, ids=str)
def test_every_view_of_the_demo_says_what_it_is_and_bears_the_signature(page, parameters):
    html = shown(start(page, **parameters))
    assert all(text in html for text in ("synthetic speech", "normalizer:english@"))
    assert "<table" in html


@pytest.mark.parametrize("name", UNUSUAL)
@pytest.mark.parametrize("missing", ["empty", "skip"])
def test_every_view_of_unusual_data(name, missing):
    app = upload(start(), unusual=UNUSUAL[name])
    app.selectbox("missing").set_value(missing).run()
    for page, parameters in VIEWS:
        html = shown(visit(app, page, **parameters))
        assert "unusual" in html
        assert "<img" not in html


def test_an_upload_takes_the_demos_place_until_the_user_returns():
    app = loaded()
    assert "new leads with 1.67% WER" in shown(visit(app, "overview"))
    assert "whisper-small" in shown(press(visit(app, "data"), "Return to the demo"))


def test_a_run_is_added_without_scoring_the_others_again_and_removed():
    app = loaded()
    before = app.session_state.workspace.scores["new"]
    upload(app, third=[{"id": "u0", "text": "please"}])
    assert app.session_state.workspace.scores["new"] is before
    assert "3 arms on 12 utterances" in shown(app)
    assert "2 arms on 12 utterances" in shown(press(app, "Remove", 2))


def test_bad_input_is_named_and_leaves_what_was_loaded():
    app = upload(loaded(), broken='{"id": "u0", "text": "a"}\n{"id": ')
    assert "broken.jsonl, line 2: not valid JSON" in shown(app)
    assert "new leads" in shown(visit(app, "overview"))


def test_outputs_wait_for_their_references():
    app = upload(start(), results=RESULTS)
    assert "no column holds references" in shown(app)
    assert "2 arms on 12 utterances" in shown(upload(app, manifest=MANIFEST))


def test_unknown_columns_are_corrected_by_hand():
    app = upload(start(), table=[{"id": 1, "left": "red fox", "right": "red box"}])
    by_label = {widget.label: widget for widget in (*app.selectbox, *app.multiselect)}
    by_label["Reference column"].set_value("left")
    by_label["Output columns"].set_value(["right"])
    assert "50.00% WER" in shown(visit(press(app, "Apply"), "overview"))


def test_arms_are_renamed_and_hidden():
    app = loaded()
    next(field for field in app.text_input if field.value == "old").set_value("baseline")
    next(toggle for toggle in app.toggle if toggle.label == "Show").set_value(False)
    assert "baseline scores 21.67% WER" in shown(visit(press(app, "Apply"), "overview"))


def test_a_setting_holds_across_pages():
    app = loaded()
    app.text_area("equivalents").set_value("parcel = pencil").run()
    assert "tie at 1.67% WER" in shown(visit(app, "overview"))


def test_a_bad_setting_is_named_and_not_applied():
    app = visit(loaded(), "overview")
    html = shown(app.text_area("equivalents").set_value("lonely").run())
    assert "Equivalents, line 1" in html
    assert "new leads" in html


def test_a_search_narrows_the_list_and_says_when_nothing_matches():
    app = visit(loaded(), "utterances")
    assert shown(app.text_input("search").set_value("today").run()).count("<article") == 1
    assert "Nothing matches" in shown(app.text_input("search").set_value("zebra").run())


def test_a_stale_link_still_opens():
    stale = {"arms": "gone", "field": "gone", "p": "999", "utt": "gone", "at": "x", "counts": "x,"}
    assert "Nothing matches" in shown(start("utterances", **stale))
