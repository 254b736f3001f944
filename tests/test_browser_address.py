"""The address is the view: each step is one history entry, and Back, a reload and a copied address agree."""

import pytest
from browsing import choose, download, go_to, rename_arms, settle, type_into, upload, visit
from playwright.sync_api import expect
from samples import MANIFEST, RESULTS, arm_rows

from asrscore.project import ProjectFile

SCREEN = """() => [
  location.href,
  ...[...document.querySelectorAll(".st-key-body .asrscore")].map((part) => part.textContent),
  ...[...document.querySelectorAll(".st-key-body :is(input, textarea)")].map((input) => input.value),
  ...[...document.querySelectorAll(".st-key-body :is([aria-selected=true], [data-tag])")].map((tab) => tab.innerText),
]"""


def screen(page):
    settle(page)
    return page.evaluate(SCREEN)


def click(page, selector, nth=0, **options):
    page.locator(selector).nth(nth).click(**options)


def walk(page, *steps):
    """Takes the steps, then checks a reload, a copied address, every step Back, and Forward again."""
    screens = [screen(page)]
    for step in steps:
        entries = page.evaluate("history.length")
        step()
        page.wait_for_function("before => location.href !== before", arg=screens[-1][0])
        screens.append(screen(page))
        assert page.evaluate("history.length") == entries + 1
    assert screen(visit(page.context, page.url)) == screens[-1]
    page.bring_to_front()
    for earlier in reversed(screens[:-1]):
        page.go_back()
        assert screen(page) == earlier
    page.go_forward()
    page.reload()
    assert screen(page) == screens[1]


@pytest.fixture
def own(browser, app, write):
    """A page on a project whose arms rank new, old, worst."""
    page = visit(browser, f"{app}/data")
    upload(page, [write("manifest.jsonl", MANIFEST), write("results.jsonl", RESULTS + arm_rows("worst", "red"))])
    return page


def test_the_navigation_keeps_the_settings(browser, app):
    page = visit(browser, f"{app}/?normalizer=raw")
    assert page.evaluate("history.length") == 2
    walk(page, lambda: go_to(page, "Compare"))
    expect(page.locator(".finding")).to_contain_text("12.29% against 15.42%")


def test_a_pair_its_tab_and_a_cause(browser, app):
    page = visit(browser, f"{app}/compare?set=sentences")
    walk(
        page,
        lambda: choose(page, "Y, the baseline", "whisper-tiny"),
        lambda: go_to(page, "Swap", "button"),
        lambda: go_to(page, "Why", "tab"),
        lambda: click(page, "[data-testid=stVegaLiteChart]", position={"x": 600, "y": 45}),
    )


def test_errors_keeps_its_tab_and_arm(browser, app):
    page = visit(browser, f"{app}/errors")
    walk(
        page,
        lambda: go_to(page, "Words", "tab"),
        lambda: choose(page, "Arm", "whisper-tiny"),
        lambda: click(page, "tr[data-go]"),
        lambda: go_to(page, "Clear"),
    )


def test_slices_keeps_its_field_and_target(browser, app):
    page = visit(browser, f"{app}/slices")
    walk(
        page,
        lambda: choose(page, "Slice by", "accent"),
        lambda: type_into(page, "Target", "20"),
        lambda: click(page, "tr[data-go]"),
    )


def test_utterances_keeps_its_search_order_page_and_open_utterance(browser, app):
    page = visit(browser, f"{app}/utterances")
    walk(
        page,
        lambda: type_into(page, "Search", "the"),
        lambda: choose(page, "Sort by", "File order"),
        lambda: page.get_by_role("button", name="Page 2", exact=True).click(),
        lambda: click(page, ".card h3", 1),
        lambda: go_to(page, "Back to the list"),
    )


def set_normalizer(page, name):
    go_to(page, "Settings", "button")
    choose(page, "Normalizer", name)
    page.get_by_role("button", name="Settings").click()


def test_back_undoes_a_setting_that_was_saved(own):
    go_to(own, "Overview")
    walk(own, lambda: set_normalizer(own, "verbatim"), lambda: go_to(own, "Slices"))


SETTINGS_ON_SHOW = """() => [...document.querySelectorAll("[data-testid=stPopoverBody] :is(input, textarea)")]
  .map((input) => input.type === "checkbox" ? input.checked : input.value)"""


def test_the_closed_settings_follow_the_address_and_looking_at_them_changes_nothing(own, app):
    def look():
        go_to(own, "Settings", "button")
        values = own.evaluate(SETTINGS_ON_SHOW)
        own.get_by_role("button", name="Settings").click()
        return values

    defaults = ["auto", "auto", "auto", "auto", "auto", "auto", "4000", "7", "0.1", "auto", "", ""]
    go_to(own, "Settings", "button")
    own.get_by_role("textbox", name="Key terms").fill("red")
    own.keyboard.press("Escape")
    settle(own)
    set_normalizer(own, "raw")
    go_to(own, "Slices")
    own.go_back(), own.go_back()
    settle(own)
    assert look() == [*defaults[:10], "red", "", "auto"]
    own.goto(app)
    go_to(own, "Errors")
    assert look() == ["raw", *defaults[1:10], "red", "", "auto"]
    go_to(own, "Data")
    saved = ProjectFile.of_bytes("p", download(own, "Download the project")).state().settings
    assert (saved, "normalizer=raw" in visit(own.context, app).url) == ({"normalizer": "raw", "terms": ["red"]}, True)


@pytest.mark.parametrize("milliseconds", [0, 20, 40])
def test_going_back_twice_in_a_hurry_takes_no_step_of_its_own(own, milliseconds):
    before = screen(own)
    go_to(own, "Compare")
    go_to(own, "Slices")
    own.go_back()
    own.wait_for_timeout(milliseconds)
    own.go_back()
    assert screen(own) == before


def test_the_default_pair_stays_when_a_setting_changes_the_ranking(browser, app, write):
    page = visit(browser, f"{app}/data")
    rows = arm_rows("lower", "please send the red parcel") + arm_rows("cased", "Please send the red pencil.")
    upload(page, [write("manifest.jsonl", MANIFEST), write("results.jsonl", rows)])
    page.goto(f"{app}/compare")
    set_normalizer(page, "verbatim")
    page.reload()
    expect(page.locator("h1")).to_have_text("lower is worse than cased.", timeout=30_000)


def test_an_address_follows_its_arms_through_renaming_and_a_later_run(own, write):
    go_to(own, "Compare")
    address = own.url
    go_to(own, "Data")
    rename_arms(own, "alpha")
    go_to(own, "Compare")
    expect(own.locator("h1")).to_have_text("alpha is better than old.")
    go_to(own, "Data")
    rename_arms(own, "old", "new")
    upload(own, write("fourth.jsonl", arm_rows("fourth", "please send the red parcel")))
    expect(visit(own.context, address).locator("h1")).to_have_text("old is better than new.")


def test_the_report_compares_the_pair_on_screen(own):
    go_to(own, "Compare")
    choose(own, "X, the arm in question", "worst")
    choose(own, "Y, the baseline", "new")
    own.go_back()
    for _ in range(2):
        expect(own.locator("h1")).to_have_text("worst is worse than old.", timeout=30_000)
        assert "X is worst and Y is old" in download(own, "Report").decode()
        own.reload()


def test_pasted_lists_survive_escape_and_reach_a_drill_down(own):
    go_to(own, "Errors")
    for label, text in (("Key terms", "red"), ("Equivalents", "parcel = pencil")):
        go_to(own, "Settings", "button")
        own.get_by_role("textbox", name=label).press_sequentially(text)
        own.keyboard.press("Escape")
        settle(own)
        expect(own.get_by_role("textbox", name=label)).to_be_hidden()
    own.locator("tr", has_text="other").locator("td[data-go]").first.click()
    for _ in range(2):
        settle(own)
        # Without the equivalents, "old" would have twelve errors more.
        assert all(part in own.locator("code").inner_text() for part in ("|terms:", "|equivalents:"))
        expect(own.locator(".summary")).to_contain_text("1 error in 1 utterance")
        own.reload()


def test_a_click_straight_from_a_box_keeps_both_what_was_typed_and_the_click(browser, app):
    page = visit(browser, f"{app}/utterances")
    page.get_by_label("Search").first.fill("savings")
    go_to(page, "Settings", "button")
    page.get_by_role("textbox", name="Equivalents").fill("checking = chicken")
    go_to(page, "Slices")
    expect(page.locator("h1")).to_contain_text("By condition")
    assert ("|equivalents:" in page.locator("code").inner_text(), "search" in page.url) == (True, False)


def test_terms_pasted_into_the_demo_are_kept_in_a_copy(browser, app):
    page = visit(browser, f"{app}/errors?tab=terms")
    go_to(page, "Settings", "button")
    page.get_by_role("textbox", name="Key terms").fill("the")
    page.keyboard.press("Escape")
    page.get_by_role("row").filter(has=page.get_by_text("the", exact=True)).locator("td[data-go]").first.click()
    settle(page)
    page.reload()
    expect(page.locator(".summary")).to_contain_text("with errors on “the”", timeout=30_000)
    expect(page.locator("i.hit").first).to_be_visible()
