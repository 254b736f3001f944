"""Starting the app and driving it in Chromium."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@contextmanager
def serving(*command, cwd=None, **environment):
    """Runs a command that starts Streamlit, and gives its address and process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true", **environment}
    with subprocess.Popen(command, cwd=cwd, env=os.environ | settings, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.terminate()


def settle(page):
    """Waits until the script has run and stays at rest."""
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_selector("[data-test-script-state=notRunning] .asrscore code", timeout=300_000)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def visit(browser, address, **options):
    page = browser.new_page(**{"viewport": {"width": 1440, "height": 1000}} | options)
    page.goto(address)
    settle(page)
    return page


def go_to(page, name, role="link"):
    page.get_by_role(role, name=name).click()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def upload(page, files, folder=False):
    page.locator("input[type=file]").nth(int(folder)).set_input_files(files)
    page.get_by_role("button", name="Return to the demo").wait_for(timeout=300_000)
    settle(page)
