"""Starting the app and driving it in Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
APP = (sys.executable, "-m", "asrscore", "app")
AT_REST = "[data-test-script-state=notRunning] nav.pages"


class Server(NamedTuple):
    address: str
    process: subprocess.Popen
    output: Path

    def link(self):
        """The one that the terminal shows, with its key."""
        return re.search(r"http\S+", self.output.read_text())[0]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def serving(*command, cwd=None, port=None, **environment):
    """Runs a command that starts Streamlit. Unless told otherwise, its projects go into a folder of its own."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder, Path(folder, "output").open("w") as output:
        settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true", "ASRSCORE_HOME": folder}
        with subprocess.Popen(command, cwd=cwd, env=os.environ | settings | environment, stdout=output) as server:
            try:
                while server.poll() is None:
                    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                        break
                    time.sleep(0.1)
                yield Server(f"http://127.0.0.1:{port}", server, Path(output.name))
            finally:
                server.terminate()


def serving_space(folder):
    """An assembled Space, by its Dockerfile's command and environment."""
    dockerfile = (folder / "Dockerfile").read_text()
    environment = dict(re.findall(r"\b([A-Z_]+)=(\S+)", dockerfile))
    del environment["STREAMLIT_SERVER_ADDRESS"], environment["STREAMLIT_SERVER_PORT"]
    command = json.loads(dockerfile.rpartition("CMD ")[2])
    return serving(sys.executable, *command[1:], cwd=folder, **environment)


def settle(page):
    """Waits until the script has run and stays at rest."""
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_selector(AT_REST, timeout=300_000)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def visit(browser, address, **options):
    """In a new tab of a context, or else in a new browser profile."""
    if hasattr(browser, "new_context"):
        browser = browser.new_context(**{"viewport": {"width": 1440, "height": 1000}} | options)
    page = browser.new_page()
    page.goto(address)
    settle(page)
    return page


def go_to(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def wait_until_still(page):
    """An expander that is still opening moves what is in it, and scrolls the page."""
    page.wait_for_function("document.getAnimations().every((each) => each.playState !== 'running')")


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    # Scrolling closes an open list.
    wait_until_still(page)
    box.evaluate("box => box.scrollIntoView({block: 'center', behavior: 'instant'})")
    page.wait_for_timeout(100)
    for is_last_try in (False, False, True):
        box.click()
        with suppress(*() if is_last_try else [BrowserTimeout]):
            page.get_by_role("option", name=option, exact=True).click(timeout=10_000)
            break
    settle(page)


def send(page, files, folder=False):
    """Uploads, until the server has answered."""
    page.locator("input[type=file]").nth(int(folder)).set_input_files(files)
    page.get_by_text("Uploading and reading").wait_for(state="detached", timeout=300_000)


def upload(page, files, folder=False):
    send(page, files, folder)
    settle(page)


def download(page, name):
    with page.expect_download(timeout=120_000) as started:
        page.get_by_role("button", name=name).click()
    return Path(started.value.path()).read_bytes()


def type_into(page, label, text):
    box = page.locator(f"input[aria-label^='{label}']")
    box.fill(text)
    box.press("Enter")


def rename_arms(page, *names):
    """On the Data page, from the first arm on."""
    if not page.get_by_label("Name of arm 1").is_visible():
        page.get_by_text("Rename or hide arms").click()
    for number, name in enumerate(names, start=1):
        page.get_by_label(f"Name of arm {number}").fill(name)
    wait_until_still(page)
    go_to(page, "Apply", "button")
    # On a busy machine, the script may not even have started yet.
    page.locator(f'table .arm[title="{names[-1]}"]').wait_for()
