"""The app, in Chromium. An action lasts from its click until the page's last change has been painted."""

import json
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import inputs
from browsing import choose, chromium, free_port, go_to, serving, settle, upload, visit
from measure import ASRSCORE, median_run, row, timed
from playwright.sync_api import expect

from asrscore import Corpus

# Not "Test set on show".
_SHOW = re.compile("^Show")
_ONE_CHART = """
import altair as alt, pandas as pd, streamlit as st
size = st.selectbox("Size", range(20, 40))
st.altair_chart(alt.Chart(pd.DataFrame({"x": range(size)})).mark_bar().encode(x="x:O", y="x:Q"))
st.html('<nav class="pages">done</nav>')
"""
_STOPWATCH = """() => {
  const app = document.querySelector("[data-test-script-state]");
  let clicked;
  addEventListener("pointerup", () => { clicked = performance.now(); window.took = 0; }, true);
  new MutationObserver(() => {
    if (app.dataset.testScriptState === "notRunning")
      requestAnimationFrame(() => setTimeout(() => { window.took = performance.now() - clicked; }));
  }).observe(app, { attributeFilter: ["data-test-script-state"], childList: true, subtree: true });
}"""


def _took(page, action, *arguments) -> float:
    action(page, *arguments)
    return page.wait_for_function("window.took").json_value()


def _pick(page, label: str, nth: int) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option").nth(nth).click()
    settle(page)


def _actions(page) -> dict[str, list[float]]:
    """Milliseconds. Each is the first time that its page, filter or pair is asked for."""
    page.evaluate(_STOPWATCH)
    took = partial(_took, page)
    found = {"page": [took(go_to, name) for name in ("Compare", "Errors", "Slices", "Overview", "Utterances")]}
    found["filter"] = [took(choose, _SHOW, show) for show in ("Deletions", "Arms disagree", "With errors")]
    found["sort"] = [
        took(choose, "Sort by", order) for order in ("Highest error rate", "Largest difference", "File order")
    ]
    go_to(page, "Compare")
    found["arm pair"] = [took(_pick, label, nth) for label, nth in (("Y, the", 2), ("Y, the", 3), ("X, the", 1))]
    found |= {tab: [took(go_to, tab, "tab")] for tab in ("Why", "Where", "Does it hold?")}
    go_to(page, "Errors")
    return found | {"Words": [took(go_to, "Words", "tab")], "Review": [took(go_to, "Review")]}


def _upload_large(page, files: list[Path]) -> None:
    upload(page, files)
    page.get_by_text("arms on").wait_for(timeout=300_000)


def _upload_to_the_overview(page, files: list[Path]) -> None:
    _upload_large(page, files)
    page.get_by_role("link", name="Overview").first.click()
    page.get_by_text("Error rates").wait_for(timeout=300_000)


def _overview(profile, address: str) -> None:
    page = profile.new_page()
    page.goto(address)
    page.locator("h1").wait_for(timeout=300_000)


def _add_arm(page, results: Path, corpus: Corpus) -> None:
    rows = map(json.loads, results.read_text(encoding="utf-8").splitlines()[: 210_000 // len(corpus.arms)])
    added = json.dumps({row["id"]: row["text"].upper() for row in rows}).encode()
    go_to(page, "Data")
    upload(page, {"name": "added.json", "mimeType": "application/json", "buffer": added})
    page.get_by_text(f"{len(corpus.arms) + 1} arms on").wait_for(timeout=300_000)


def app(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    files = inputs.random_pairs(folder, corpus, 210_000 // len(corpus.arms))
    (folder / "one_chart.py").write_text(_ONE_CHART)
    with chromium() as browser:
        with serving(
            sys.executable, "-m", "streamlit", "run", folder / "one_chart.py", cwd=Path(__file__).parents[2]
        ) as (address, *_):
            page = visit(browser, address)
            page.evaluate(_STOPWATCH)
            row("a one-chart app's rerun", f"{median(_took(page, _pick, 'Size', nth) for nth in range(1, 8)):.0f} ms")
        same = {"port": free_port(), "ASRSCORE_HOME": str(folder / "home")}
        with serving(*ASRSCORE, "app", **same) as (address, *_):
            row("the demo's first page, cold and warm", *(f"{timed(visit, browser, address):.1f} s" for _ in range(2)))
            demo, page = _actions(visit(browser, f"{address}/?set=sentences")), visit(browser, f"{address}/data")
            row("`asrscore wer` on 210,000 outputs", median_run(*ASRSCORE, "wer", *files))
            row("uploading them, to the Overview", f"{timed(_upload_to_the_overview, page, files):.1f} s")
            settle(page)
            large = _actions(page)
            row("adding one more arm", f"{timed(_add_arm, page, files[1], corpus):.1f} s")
            profile = page.context
            page.close()
        with serving(*ASRSCORE, "app", **same) as (address, *_):
            row("reopening them on a new server, to the Overview", f"{timed(_overview, profile, address):.1f} s")
            row("and on a reload", f"{timed(_overview, profile, address):.1f} s")
    row("Median (worst)", "Demo", "210,000 outputs")
    for name in demo:
        row(name, *(f"{median(own[name]):.0f} ({max(own[name]):.0f}) ms" for own in (demo, large)))


def _accept(page) -> None:
    headline = page.locator("h1").inner_text()
    page.get_by_role("button", name="Accept").first.click()
    expect(page.locator("h1")).not_to_have_text(headline, timeout=300_000)
    settle(page)


def _save(page, form: str, text: str) -> None:
    page.locator(f"[data-opens={form}]").first.click()
    page.locator(f"form[name={form}]:visible textarea").fill(text)
    page.get_by_role("button", name="Save").click()
    page.locator(".words b, .reviewed", has_text=text.split()[-1]).first.wait_for(timeout=300_000)
    settle(page)


def _reviewing(page) -> dict[str, list[float]]:
    page.evaluate(_STOPWATCH)
    took = partial(_took, page)
    found = {"the list, first": [took(go_to, "Utterances")]}
    found["filter"] = [took(choose, _SHOW, show) for show in ("Deletions", "Arms disagree", "With errors")]
    choose(page, "Sort by", "File order")
    page.locator(".card h3").first.click()
    settle(page)
    found["next error"] = [took(go_to, "Next error", "button")]
    found["correction"] = [took(_save, "correct", f"The word is zebra{'s' * count}") for count in range(3)]
    found["note"] = [took(_save, "note", f"Heard a yak{'s' * count}") for count in range(3)]
    found["the queue, first"] = [took(go_to, "Review")]
    return found | {"accepting": [took(_accept) for _ in range(3)]}


def review(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    files = [inputs.native(folder / "given", corpus), inputs.random_pairs(folder, corpus, 210_000 // len(corpus.arms))]
    files += [inputs.native(folder / "calls", calls)] if calls else []
    timings = []
    with chromium() as browser, serving(*ASRSCORE, "app") as (address, *_):
        for paths in files:
            page = visit(browser, f"{address}/data")
            _upload_large(page, paths)
            timings.append(_reviewing(page))
    row("Median milliseconds", "As given", "210,000 outputs", *(["Calls"] if calls else []))
    for name in timings[0]:
        row(name, *(f"{median(own[name]):.0f}" for own in timings))


def _browse(address: str, start: float = 0) -> list[float]:
    with chromium() as browser:
        page = visit(browser, address)
        page.evaluate(_STOPWATCH)
        time.sleep(max(start - time.time(), 0))
        took = []
        for name in ("Compare", "Utterances", "Errors", "Slices", "Overview") * 2:
            took.append(_took(page, go_to, name))
            time.sleep(3)
        return took


def crowd(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    files = inputs.random_pairs(folder, corpus, 210_000 // len(corpus.arms))
    with serving(*ASRSCORE, "app", ASRSCORE_HOSTED="1", STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="10") as (
        address,
        server,
        _,
    ):

        def memory() -> str:
            return f"{int(Path(f'/proc/{server.pid}/statm').read_text().split()[1]) / 256:,.0f} MB"

        def cpu_seconds() -> float:
            return sum(map(int, Path(f"/proc/{server.pid}/stat").read_text().split()[13:15])) / 100

        _browse(address)
        row("after one visitor", memory())
        # The browsers share the server's cores, so all of them load before any is timed.
        starts = [time.time() + 45 + 0.3 * visitor for visitor in range(10)]
        with ProcessPoolExecutor(10) as visitors:
            timings = visitors.map(_browse, [address] * 10, starts)
            time.sleep(starts[0] - time.time())
            before = cpu_seconds()
            took = [each for own in timings for each in own]
        row("the server's processor time a page", f"{1000 * (cpu_seconds() - before) / len(took):.0f} ms")
        row("ten browsers, a page every 3 s", f"median {median(took):.0f} ms, worst {max(took):.0f} ms", memory())
        time.sleep(15)
        row("after they left", memory())
        for _ in range(2):
            with chromium() as browser:
                page = visit(browser, f"{address}/data")
                _upload_large(page, files)
                row("with 210,000 outputs uploaded", memory())
                _actions(page)
                go_to(page, "Overview")
                go_to(page, "Other normalizers", "tab")
                row("and every page visited", memory())
            time.sleep(15)
            row("after that visitor left", memory())
