"""Upload, reload, Back and audio in Firefox, on a local server and in a Space's cross-site iframe.

Playwright drives only its own build of Firefox, so these use Selenium.
"""

import os
import shutil

import pytest
import space
from browsing import AT_REST, serving_space
from samples import MANIFEST, RESULTS
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from test_browser_review import silence

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
GECKODRIVER = shutil.which("geckodriver")


@pytest.fixture(scope="module")
def firefox():
    if not (FIREFOX and GECKODRIVER) and not os.environ.get("CI"):
        pytest.skip("Firefox and geckodriver are not both on the PATH")
    # Without one, Selenium would download it.
    assert FIREFOX and GECKODRIVER
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("--headless")
    # Selenium's profile lets any page play and share cookies. These are what users have.
    options.set_preference("media.autoplay.default", 1)
    options.set_preference("network.cookie.cookieBehavior", 5)
    # Firefox plays nothing without a sound device, which a build server lacks.
    options.set_preference("media.cubeb.force_mock_context", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as firefox:
        firefox.set_window_size(1440, 1000)
        yield firefox


@pytest.fixture
def local(firefox, app):
    firefox.get(f"{app}/data")
    return firefox


@pytest.fixture
def framed(firefox, tmp_path):
    space.assemble_app(tmp_path / "space")
    with serving_space(tmp_path / "space") as (address, *_):
        firefox.get(f"{address.replace('127.0.0.1', 'localhost')}/_stcore/health")
        frame = f'<iframe src="{address}/data" width="1350" height="850"></iframe>'
        firefox.execute_script("document.body.innerHTML = arguments[0]", frame)
        firefox.switch_to.frame(0)
        yield firefox


def wait_for(page, condition, *arguments):
    """Until a JavaScript expression is true. Returns its value."""
    script = f"const $ = (selector) => document.querySelector(selector); return {condition}"
    return WebDriverWait(page, 60, 0.1).until(lambda _: page.execute_script(script, *arguments), condition)


def wait_for_text(page, selector, text):
    condition = "$(arguments[0]) && $(arguments[1])?.textContent.includes(arguments[2])"
    return wait_for(page, condition, AT_REST, selector, text)


def click(page, selector):
    wait_for(page, "$(arguments[0]) && $(arguments[1])", AT_REST, selector).click()


@pytest.mark.parametrize("place", ["local", "framed"])
def test_upload_reload_back_and_audio(place, request, write, tmp_path):
    page = request.getfixturevalue(place)
    clips = [write(f"{row['id']}.wav", silence(5)) for row in MANIFEST]
    files = [write("manifest.jsonl", MANIFEST), write("results.jsonl", RESULTS), *clips]
    chooser = wait_for(page, "$(arguments[0]) && $('input[type=file]')", AT_REST)
    chooser.send_keys("\n".join(str(tmp_path / name) for name in files))
    wait_for_text(page, "h1", "2 arms on 12 utterances.")

    page.find_element(By.PARTIAL_LINK_TEXT, "Overview").click()
    wait_for_text(page, "h1", "new leads with 1.67% WER")
    click(page, ".matrix td.worse")
    wait_for_text(page, "h1", "old is worse than new.")
    address = page.execute_script("window.isOld = true; setTimeout(() => location.reload()); return location.href")
    wait_for(page, "!window.isOld")
    wait_for_text(page, "h1", "old is worse than new.")
    assert page.execute_script("return location.href") == address

    page.execute_script("history.back()")
    wait_for_text(page, "h1", "new leads with 1.67% WER")
    page.execute_script("history.forward()")
    wait_for_text(page, "h1", "old is worse than new.")

    page.find_element(By.PARTIAL_LINK_TEXT, "Utterances").click()
    click(page, ".card .play")
    assert wait_for(page, "$('audio')?.currentTime > 0.2 && $('audio').duration") == 5
