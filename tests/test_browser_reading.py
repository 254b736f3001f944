"""How files are read is shown on the Data page, and can be corrected there."""

from browsing import choose, go_to, settle, upload, visit
from playwright.sync_api import expect
from samples import SAID, WRONG, csv, sentences

IDS = ["u1", "u2", "u3", "u4"]


def headline(page):
    go_to(page, "Overview")
    shown = page.locator("h1").inner_text()
    go_to(page, "Data")
    return shown


def test_the_page_asks_which_file_holds_the_references(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, [write("monday.csv", csv(id=IDS, text=WRONG)), write("tuesday.csv", csv(id=IDS, text=SAID))])
    page.get_by_role("button", name="Use as references").nth(1).click()
    settle(page)
    page.reload()
    settle(page)
    assert "monday" in (shown := headline(page))
    assert "20.00%" in shown


def test_a_guessed_column_can_be_unset_and_the_choice_cleared(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, write("t.csv", csv(id=IDS, ref=SAID, acme=WRONG, notes_copy=SAID)))
    assert "notes_copy" in headline(page)
    page.get_by_text("How it was read").click()
    settle(page)
    choose(page, "Role of column 4", "Ignored")
    page.get_by_test_id("stForm").filter(has_text="Header on line").get_by_role("button", name="Apply").click()
    settle(page)
    assert "notes_copy" not in headline(page)
    page.get_by_text("How it was read").click()
    go_to(page, "Clear my choices", "button")
    assert "notes_copy" in headline(page)


def test_a_repaired_file_replaces_the_broken_one(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, [write("ref.csv", csv(id=IDS, text=SAID)), write("acme.jsonl", '{"id": "u1", "text": "a"}\n{"id')])
    expect(page.get_by_text("acme.jsonl, line 2").first).to_be_visible()
    repaired = write("fixed/acme.jsonl", [{"id": key, "text": text} for key, text in zip(IDS, WRONG, strict=True)])
    card = page.get_by_test_id("stHorizontalBlock").filter(has_text="acme.jsonl")
    card.locator("input[type=file]").set_input_files(repaired)
    expect(page.get_by_text("Removed files")).to_be_visible()
    settle(page)
    assert "20.00%" in headline(page)


def test_each_set_is_scored_against_its_own_references_and_keeps_its_audio(browser, app, write):
    page, other = visit(browser, f"{app}/data"), sentences(4)
    upload(page, [write("calls.csv", csv(id=IDS, ref=SAID, acme=WRONG)), write("u1.wav", b"RIFF")])
    upload(page, write("talks.csv", csv(id=IDS, ref=other, acme=other)))
    for name, rate, players in (("talks", " 0.00%", 0), ("calls", " 20.00%", 1)):
        choose(page, "Test set on show", f"Set: {name}")
        go_to(page, "Utterances")
        expect(page.get_by_role("button", name="Play u1")).to_have_count(players)
        assert rate in headline(page)
