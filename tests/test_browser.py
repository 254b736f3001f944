import csv

import pytest
from browsing import choose, download, go_to, settle, type_into, upload, visit
from playwright.sync_api import expect
from samples import HOSTILE, MANIFEST, RESULTS, hostile_rows

from asrscore.present.view import PAGES
from asrscore.server.site import DEMO_FOLDER


def test_upload_overview_compare_diff(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, [write("results.jsonl", RESULTS), write("manifest.jsonl", MANIFEST)])
    go_to(page, "Overview")
    expect(page.locator("h1")).to_contain_text("new leads with 1.67% WER")
    page.locator(".matrix td.worse").click()
    expect(page.locator("h1")).to_have_text("old is worse than new.")
    page.locator(".tile", has_text="Utterances worse").press("Enter")
    expect(page.locator(".card")).to_have_count(11)
    first = page.locator(".card").first
    assert [first.locator(f"i.{op}").all_inner_texts() for op in "SD"] == [["pencil"], ["Please"]]
    first.get_by_text("Each text in full").click()
    expect(first.get_by_role("cell", name="Please send the red parcel.", exact=True)).to_be_visible()
    assert len(download(page, "JSON lines").splitlines()) == 22


def test_what_was_forgiven_opens_in_a_diff_and_follows_the_settings(browser, app, write):
    page = visit(browser, f"{app}/data")
    rows = "id,ref,hyp\nu1,open the note book,open the notebook\nu2,take twenty five of these,take 25 of those\n"
    upload(page, write("spoken.csv", rows))
    go_to(page, "Errors")
    go_to(page, "Forgiven", "tab")
    page.get_by_role("row", name="notebook").click()
    expect(page.locator(".card h3")).to_have_text(["u1"])
    expect(page.locator(".card i.F").first).to_have_text("notebook")
    go_to(page, "Overview")
    expect(page.locator("h1")).to_contain_text("12.50%")
    go_to(page, "Settings", "button")
    choose(page, "Merge compounds", "no")
    expect(page.locator("h1")).to_contain_text("37.50%")
    type_into(page, "Language", "Englsh")
    expect(page.get_by_text("Englsh").first).to_be_visible()
    page.reload()
    settle(page)
    expect(page.locator("h1")).to_contain_text("37.50%")


def test_the_keyboard_moves_through_a_card(browser, app):
    page = visit(browser, f"{app}/utterances")
    page.locator(".card h3").first.focus()
    for key in ("Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_label("The reference, as it should be").first).to_be_focused()


def test_a_bar_opens_its_errors(browser, app):
    page = visit(browser, f"{app}/compare?set=sentences&tab=why")
    page.get_by_test_id("stVegaLiteChart").click(position={"x": 600, "y": 45})
    expect(page.locator(".summary")).to_contain_text("with the cause")
    expect(page.locator("i.hit").first).to_be_visible()


def test_uploaded_audio_plays_from_its_offset_to_its_end(browser, app, write):
    page = visit(browser, f"{app}/data")
    row = {"id": "u1", "ref": "fox", "hyp": "box", "audio": "clips/call.opus", "offset": 1, "duration": 0.4}
    upload(
        page,
        [write("t.jsonl", [row]), write("call.opus", (DEMO_FOLDER / "audio/sentences/banking-001.opus").read_bytes())],
    )
    go_to(page, "Utterances")
    page.get_by_role("button", name="Play u1").click()
    page.wait_for_function("document.querySelector('audio')?.played.length && document.querySelector('audio').paused")
    played = page.locator("audio").evaluate("audio => [audio.played.start(0), audio.played.end(0)]")
    assert played == pytest.approx([1, 1.5], abs=0.3)


def test_a_folder_of_long_calls_is_read_error_by_error(browser, app, write):
    words = ["well then"] * 2_000
    write("calls/reference/a.txt", " ".join(words))
    write("calls/asr/a.txt", " ".join([*words[:10], "first slip", *words[11:1_500], "zebra then", *words[1_501:]]))
    page = visit(browser, f"{app}/data")
    upload(page, "calls", folder=True)
    go_to(page, "Utterances")
    go_to(page, "Read all", "button")
    for _ in range(2):
        go_to(page, "Next error", "button")
    expect(page.locator(".words i.S")).to_have_text("zebra")


def test_users_text_stays_text(browser, app, write):
    page, requests = visit(browser, f"{app}/data?normalizer=verbatim"), []
    page.on("request", lambda request: requests.append(request.url))
    file_name = "<img src=leak-3> ![x](leak-4) **b**.jsonl"
    upload(page, write(file_name, hostile_rows()))

    def check(*expected):
        text = page.locator("body").text_content()
        assert [each for each in expected if each not in text] == []
        assert page.evaluate("window.leaked") is None
        assert [url for url in requests if "leak" in url.partition("?")[0] or app not in url] == []

    page.get_by_text("How it was read").click()
    settle(page)
    check(file_name, *HOSTILE[:4])
    for name in ("Projects", "Data"):
        go_to(page, name)
        check(file_name.removesuffix(".jsonl"))
    go_to(page, "Return to the demo")
    go_to(page, "Return to <img")
    for name in ("Overview", "Compare", "Errors", "Slices", "Review"):
        go_to(page, name)
        check(HOSTILE[1] if name != "Review" else HOSTILE[0])
        for tab in page.get_by_role("tab").all_inner_texts():
            go_to(page, tab, "tab")
            check()
    go_to(page, "Utterances")
    check(*HOSTILE)
    assert not any(
        cell.startswith("=")
        for row in csv.reader(download(page, "CSV").decode("utf-8-sig").splitlines())
        for cell in row
    )
    for label in ("Filter by", "Values", "Arms"):
        choose(page, label, HOSTILE[1])
        page.locator(".summary strong").click()
        check(HOSTILE[1])
    page.set_content(download(page, "Report").decode())
    check(file_name, *HOSTILE[:4])


@pytest.mark.parametrize("path", ["", *PAGES[1:]])
def test_no_page_overflows_a_phone(browser, app, path):
    page = visit(browser, f"{app}/{path}", viewport={"width": 400, "height": 800}, color_scheme="dark")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
