"""The leaderboard, typing in facts, and the report's first page."""

import re
from pathlib import Path

from browsing import choose, download, go_to, settle, upload, visit
from playwright.sync_api import expect
from test_benchmarks import LAYOUTS


def with_two_sets(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, [write(name, content) for name, content in LAYOUTS["set-arm"].items()])
    go_to(page, "Overview")
    return page


def arms(page):
    return page.locator(".leaderboard .arm").all_inner_texts()


def test_a_heading_sorts_and_a_cell_opens_its_set_on_every_page(browser, app, write):
    page = with_two_sets(browser, app, write)
    assert arms(page) == ["acme", "tiny-en"]
    page.locator("th[aria-sort]").click()
    settle(page)
    page.reload()
    settle(page)
    assert arms(page) == ["tiny-en", "acme"]
    page.locator(".leaderboard td[data-go*='set=fr']").first.click()
    settle(page)
    go_to(page, "Utterances")
    assert "set=fr" in page.url
    go_to(page, "Compare")
    expect(page.locator("h1")).to_have_text("acme is better than tiny-en.")
    choose(page, "Test set on show", "All 2 sets")
    expect(page.locator("h1")).to_have_text("acme is better than tiny-en on average.")
    page.go_back()
    settle(page)
    expect(page.locator("h1")).to_have_text("acme is better than tiny-en.")


def test_a_box_whose_labels_change_with_the_set_keeps_its_value(browser, app, write):
    rows = [
        {"id": 1, "part": "en", "ref": "Red fox.", "hyp": "red"},
        {"id": 2, "part": "zh", "ref": "你好。", "hyp": "你"},
    ]
    page = visit(browser, f"{app}/data")
    upload(page, write("t.jsonl", rows))
    page.goto(f"{page.url}&set_by=part")
    settle(page)
    go_to(page, "Overview")
    go_to(page, "Cost and time", "tab")
    expect(page.get_by_role("combobox", name="Metric")).to_have_value("Metric: WER/CER")
    assert "metric=" not in page.url


def test_a_typed_price_is_kept_and_reaches_a_report_of_one_page(browser, app, write):
    page = with_two_sets(browser, app, write)
    go_to(page, "Cost and time", "tab")
    page.get_by_text("Type in a price").click()
    for number, price in ((1, "$0.40"), (2, "0.1")):
        page.get_by_label(f"Fact about arm {number}").fill(price)
    go_to(page, "Apply", "button")
    page.reload()
    settle(page)
    trade_off = "The cheapest, tiny-en, is 12.50 points behind acme."
    expect(page.get_by_role("heading", name=trade_off)).to_be_visible()
    page.goto(Path(write("report.html", download(page, "Report"))).resolve().as_uri())
    expect(page.locator("h1")).to_have_text("Choose acme.")
    expect(page.get_by_role("heading", name=trade_off)).to_be_visible()
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1
