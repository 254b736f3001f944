"""The manual's examples run, on the demo's files. A block under a line that is only a `name` is that file."""

import re
import shlex
from pathlib import Path

import pytest
from test_normalize_english import tokens

from asrscore import analysis, diff, load_sets, score_sets
from asrscore.analysis.causes import CAUSES
from asrscore.cli import main
from asrscore.metrics import METRICS
from asrscore.normalize import NORMALIZERS
from asrscore.normalize.english_repairs import REPAIRS
from asrscore.server.site import DEMO_FILES

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text(encoding="utf-8") for page in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")))
}
SCORING = PAGES[ROOT / "docs" / "scoring.md"]
BLOCK = re.compile(r"^(?:`([^`\n]+)`\n)?```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, write, capsys):
    for path in DEMO_FILES:
        write(path.name, path.read_bytes())
    variables = {}
    for name, language, code in BLOCK.findall(PAGES[page]):
        if name:
            write(name, code)
        elif language == "python":
            exec(code, variables)
        elif language == "console":
            command, _, output = code.partition("\n")
            capsys.readouterr()
            assert (main(shlex.split(command)[2:]), capsys.readouterr().out) == (0, output)
        elif language == "sh":
            for command in re.findall(r"^asrscore (.*)", code, re.MULTILINE):
                assert main(shlex.split(command)) == 0, command
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", PAGES[page])
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_scoring_page_shows_every_repair():
    assert set(re.findall(r"`([^`\n]+) → ([^`\n]+)`", SCORING)) == {(each.example, each.becomes) for each in REPAIRS}


def test_the_pairs_of_the_same_speech_are_true():
    rows = re.findall(r"\| (\w\w) \| (`.*`) \|", PAGES[ROOT / "docs" / "same-speech.md"])
    pairs = [(language, *re.split(" ([=≠]) ", each)) for language, row in rows for each in re.findall("`(.*?)`", row)]
    assert len(pairs) > 40
    assert [
        (ref, hyp)
        for language, ref, sign, hyp in pairs
        if bool(diff(ref, hyp, language=language).errors) == (sign == "=")
    ] == []


def test_the_metrics_page_shows_every_metric():
    assert re.findall(r"^\| `(\w+)`", PAGES[ROOT / "docs" / "metrics.md"], re.MULTILINE) == list(METRICS)


def test_the_scoring_page_shows_every_normalizer_and_cause():
    text = re.search(r'\| Normalizer \| "(.*?)"', SCORING)[1]
    assert all(f"| `{name}` | `{tokens(text, name)}` |" in SCORING for name in NORMALIZERS)
    assert re.findall(r"^\| `([\w-]+)`", SCORING.partition("## Causes")[2], re.MULTILINE) == list(CAUSES)


def test_the_figures_of_the_walkthrough_are_the_demos():
    page, demo = PAGES[ROOT / "docs" / "walkthrough.md"], score_sets(load_sets(*DEMO_FILES))
    pair, (sentences, calls) = demo.compare("whisper-small", "whisper-base"), demo.sets.values()
    causes = analysis.explain(sentences, pair.x, pair.y).set_index("cause")["delta_pp"]
    rates = [pair.x_rate, pair.y_rate, sentences.rate(pair.x), calls.rate(pair.x)]
    figures = [*rates, pair.delta_pp, *pair.ci95, causes["key-term"], causes.sum()]
    assert [figure for figure in figures if f"{abs(figure):.2f}" not in page] == []
    assert f"best has {demo.by('terms:drugs').rate(pair.x):.0f}% errors" in page
