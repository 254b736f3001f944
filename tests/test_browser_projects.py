"""Projects as a user meets them, on their own machine and on a host."""

import subprocess
import sys
import time
from pathlib import Path

from browsing import APP, download, free_port, go_to, rename_arms, send, serving, settle, upload, visit
from playwright.sync_api import expect
from samples import MANIFEST, RESULTS, arm_rows

import asrscore

GONE = "This project is gone, or it belongs to another browser."


def files(write):
    return [write("manifest.jsonl", MANIFEST), write("results.jsonl", RESULTS)]


def headline(page):
    settle(page)
    return page.locator("h1").inner_text()


def test_a_killed_and_restarted_server_returns_to_the_same_page_and_figures(browser, write, tmp_path):
    same = {"port": free_port(), "ASRSCORE_HOME": str(tmp_path / "home")}
    with serving(*APP, **same) as server:
        page = visit(browser, f"{server.address}/data?normalizer=verbatim")
        upload(page, files(write))
        rename_arms(page, "alpha")
        go_to(page, "Compare")
        before = page.locator(".finding").inner_text()
        go_to(page, "Settings", "button")
        page.get_by_role("textbox", name="Key terms").fill("half typed")
        server.process.kill()
    with serving(*APP, **same) as server:
        # The tab that stayed open reconnects by itself.
        expect(page.get_by_role("tab", name="Why")).to_be_enabled(timeout=60_000)
        page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=60_000)
        page.get_by_role("textbox", name="Key terms").press("Escape")
        expect(page.locator("code")).to_contain_text("|terms:", timeout=30_000)
        go_to(page, "Why", "tab")
        assert (page.locator(".finding").inner_text(), "tab=why" in page.url) == (before, True)
        assert visit(page.context, page.url).locator(".finding").inner_text() == before
        assert headline(visit(page.context, server.address)).startswith(
            "old leads with 40.00% WER, but its lead over alpha"
        )
        go_to(page, "Projects")
        expect(page.locator(".finding")).to_contain_text(str(tmp_path / "home" / "projects"))


def test_another_browser_is_told_and_never_shown_the_demo_instead(browser, app, write):
    mine = visit(browser, f"{app}/data")
    upload(mine, files(write))
    other = visit(browser, mine.url)
    assert headline(other) == GONE
    go_to(other, "Overview")
    assert headline(other) == GONE
    go_to(other, "Projects")
    assert (headline(other), other.locator("a.project").all_inner_texts()) == (
        "This browser has no projects yet.",
        ["Demo"],
    )


def test_a_named_project_needs_the_link_and_follows_the_command_line_and_a_second_tab(browser, write):
    add = [sys.executable, "-m", "asrscore", "add", "p.asrscore"]
    subprocess.run([*add, *files(write)], check=True)
    with serving(*APP, "p.asrscore") as server:
        assert "Open the link from the terminal" in headline(visit(browser, server.address))
        first = visit(browser, server.link())
        assert "key" not in first.url
        go_to(first, "Data")
        second = visit(first.context, first.url)
        subprocess.run([*add, write("third.jsonl", arm_rows("third", "red"))], check=True)
        rename_arms(second, "new", "baseline")
        rename_arms(first, "tuned")
        assert headline(first) == "3 arms on 12 utterances."
    assert asrscore.load("p.asrscore").arms == ("tuned", "baseline", "third")


def test_returning_to_the_demo_can_be_undone_and_a_project_can_be_passed_on(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, files(write))
    go_to(page, "Return to the demo")
    assert headline(visit(page.context, app)).startswith("whisper-small leads")
    go_to(page, "Return to manifest")
    other = visit(browser, f"{app}/data")
    upload(other, write("copy.asrscore", download(page, "Download the project")))
    assert headline(other).startswith("new leads with 1.67%")


def test_a_refused_upload_is_named_and_changes_nothing(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, write("broken.zip", b"PK\x03\x04 and no more"))
    expect(page.get_by_role("alert")).to_contain_text("Nothing was added: broken.zip")
    assert "project=demo" in page.url


def test_a_folder_can_be_dropped(browser, app, write, tmp_path):
    write("calls/reference/a.txt", "red fox"), write("calls/asr/a.txt", "red box")
    page = visit(browser, f"{app}/data")
    dragged = {"items": [], "files": [str(tmp_path / "calls")], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for event in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": event, "x": 500, "y": 250, "data": dragged})
    expect(page.locator("h1")).to_have_text("1 arm on 1 utterance.", timeout=30_000)
    expect(page.locator(".st-key-data_line strong")).to_have_text("calls")


def watched(write, code):
    """The command for the app, with some code run first."""
    script = f"{code}\nimport streamlit as st\nfrom asrscore.ui import launch\napp = st.App(**launch.app_arguments())\n"
    options = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true")
    return sys.executable, "-m", "streamlit", "run", write("watched.py", script), *options


SLOW_SCORING = """
import os, time
from asrscore.project import Project
settle = Project.settle
def held_back(*arguments):
    while not os.path.exists("go-on"):
        time.sleep(0.05)
    settle(*arguments)
Project.settle = held_back
"""


def test_leaving_while_an_upload_is_scored_does_not_abandon_it(browser, write):
    with serving(*watched(write, SLOW_SCORING)) as server:
        page = visit(browser, f"{server.address}/data")
        send(page, files(write))
        expect(page.get_by_text("Scoring…")).to_be_visible()
        page.get_by_role("link", name="Overview").click()
        page.reload()
        expect(page.get_by_text("Scoring…")).to_be_visible(timeout=30_000)
        write("go-on", "")
        expect(page.locator("h1")).to_contain_text("new leads with 1.67%", timeout=30_000)


SLOW_PAGES = """
import os, time
from asrscore.server.visit import Visit
scored = Visit.scored
def held_back(visit, progress):
    while os.path.exists("wait"):
        progress(0, "")
        time.sleep(0.05)
    return scored(visit, progress)
Visit.scored = held_back
"""


def test_changes_made_while_an_earlier_one_is_scored_all_hold(browser, write):
    with serving(*watched(write, SLOW_PAGES)) as server:
        page = visit(browser, f"{server.address}/utterances")
        go_to(page, "Settings", "button")
        write("wait", "")
        for label, text in (("Key terms", "savings"), ("Equivalents", "card = cart"), ("Language", "de")):
            page.get_by_role("textbox", name=label).fill(text)
            page.keyboard.press("Tab")
            page.wait_for_timeout(1_000)
        page.get_by_role("combobox", name="Normalizer").click()
        page.get_by_role("option", name="raw", exact=True).click()
        page.wait_for_url("**normalizer=raw**")
        Path("wait").unlink()
        settle(page)
        signature = page.locator("code").inner_text()
        assert all(part in signature for part in ("normalizer:raw", "language:de", "|terms:", "|equivalents:"))
        assert visit(page.context, f"{server.address}/utterances").locator("code").inner_text() == signature


WATCH_MEMORY = """
import os, pathlib, tempfile, weakref
from asrscore.server.visit import Visit
tempfile.SpooledTemporaryFile.rollover = lambda file: pathlib.Path("spooled").touch()
scored, held = Visit.scored, set()
def released(key):
    held.discard(key)
    if not held:
        pathlib.Path("freed").touch()
def watching(visit, *arguments):
    result = scored(visit, *arguments)
    for value in (visit.project, result[1].corpus) if not visit.opened.is_shared else ():
        held.add(id(value))
        weakref.finalize(value, released, id(value))
    return result
Visit.scored = watching
"""


def test_a_hosted_project_survives_a_reload_stays_off_the_disk_and_goes_with_its_visitor(browser, write, tmp_path):
    hosted = {"ASRSCORE_HOSTED": "1", "ASRSCORE_HOME": str(tmp_path / "home")}
    with serving(*watched(write, WATCH_MEMORY), "--server.disconnectedSessionTTL=12", **hosted) as server:
        page = visit(browser, f"{server.address}/data")
        upload(page, write("t.jsonl", [{"id": 1, "ref": "fox", "hyp": "box", "note": "x" * 2_000_000}]))
        go_to(page, "Overview")
        address, other = page.url, visit(browser, page.url)
        assert headline(other) == GONE
        other.close()
        page.reload()
        assert headline(page) == "t scores 100% WER."
        assert b"t scores 100%" in download(page, "Report")
        go_to(page, "Utterances")
        assert not Path("freed").exists()
        # The last session of a quiet server is the one that Streamlit holds on to.
        page.close()
        deadline = time.monotonic() + 60
        while not Path("freed").exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert [Path(name).exists() for name in ("freed", "spooled", "home")] == [True, False, False]
        assert headline(visit(page.context, address)) == GONE
