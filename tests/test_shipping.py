"""The pinned requirements, the wheel and the Space."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import space
from browsing import go_to, serving, serving_space, upload, visit
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from playwright.sync_api import expect
from samples import MANIFEST, RESULTS

import asrscore
from asrscore.corpus.audio import match_audio

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("file", "extra"), [("requirements.txt", []), ("requirements-dev.txt", PROJECT["optional-dependencies"]["dev"])]
)
def test_the_pins_satisfy_pyproject(file, extra):
    pins = re.findall(r"^([\w-]+)==(\S+)", (ROOT / file).read_text(), re.MULTILINE)
    for wanted in map(Requirement, PROJECT["dependencies"] + extra):
        assert {version in wanted.specifier for name, version in pins if name == wanted.name} == {True}, wanted


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    return built


def test_the_wheel_holds_every_file_of_the_package(wheel):
    """The builder leaves out what .gitignore names, and so does an install from git."""
    paths = (path for path in (ROOT / "asrscore").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    own = {path.relative_to(ROOT).as_posix() for path in paths if not path.name.startswith(".")}
    entry = {"asrscore/ui/entry/app.py", "asrscore/ui/entry/.streamlit/config.toml"}
    with zipfile.ZipFile(wheel) as files:
        assert {name for name in files.namelist() if name.startswith("asrscore/")} == own | entry


def test_the_wheel_opens_the_themed_demo_with_audio(browser, wheel, tmp_path):
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path)
    where = subprocess.check_output(
        [sys.executable, "-c", "import asrscore; print(asrscore.__file__)"], cwd=tmp_path, text=True
    )
    assert Path(where.strip()).with_name("py.typed").samefile(tmp_path / "asrscore" / "py.typed")
    with serving(sys.executable, "-m", "asrscore", "app", cwd=tmp_path) as server:
        page = visit(browser, f"{server.address}/utterances", color_scheme="dark")
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(14, 19, 27)")
        page.locator(".play").first.click()
        page.wait_for_function("document.querySelector('audio')?.currentTime > 0")


def test_the_space_shows_its_owners_runs_and_takes_uploads_in_a_cross_site_iframe(browser, write, tmp_path):
    space.assemble_app(tmp_path / "space", [Path(write("m.jsonl", MANIFEST)), Path(write("r.jsonl", RESULTS))])
    with serving_space(tmp_path / "space") as (address, *_):
        page = browser.new_page(viewport={"width": 1300, "height": 900})
        page.goto(f"{address.replace('127.0.0.1', 'localhost')}/_stcore/health")
        page.set_content(f'<iframe src="{address}" width="1250" height="850"></iframe>')
        frame = page.frames[1]
        expect(frame.locator("h1")).to_contain_text("new leads", timeout=30_000)
        go_to(frame, "Data")
        expect(frame.locator(".finding")).to_contain_text("for you alone")
        upload(frame, write("third.tsv", "u0\tplease\n"))
        expect(frame.locator("h1")).to_have_text("3 arms on 12 utterances.")
        # Reloading a Space's page loads the iframe at its bare address.
        page.set_content(f'<iframe src="{address}" width="1250" height="850"></iframe>')
        expect(page.frame_locator("iframe").locator("table").first).to_contain_text("third", timeout=30_000)


def test_the_space_scores_as_the_files_do_and_names_no_path(write, tmp_path):
    write("kaldi/utt2spk", "".join(f"u{at} s{at % 6}\n" for at in range(12)))
    refs = Path(write("kaldi/text", "".join(f"u{at} red fox\n" for at in range(12)))).resolve()
    Path("vendor.txt").symlink_to(write("cache/3f9a", "".join(f"u{at} red {'box' * (at % 2)}\n" for at in range(12))))
    write("clips/u0.wav", b"RIFF"), write("clips/notes.txt", "private")
    space.assemble_app(tmp_path / "space", [refs, Path("vendor.txt")], Path("clips"))
    data = Path(shutil.move("space/data", "moved"))
    direct, shipped = (
        asrscore.score(asrscore.load(*paths)) for paths in ([refs, "vendor.txt"], [data / "project.asrscore"])
    )
    assert (shipped.summary_row("vendor"), shipped.blocks.name) == (direct.summary_row("vendor"), "speaker")
    assert match_audio(shipped.corpus).clips.get(0).file.read_bytes() == b"RIFF"
    assert sorted(path.name for path in data.rglob("*.*")) == ["project.asrscore", "u0.wav"]
    assert bytes(tmp_path) not in (data / "project.asrscore").read_bytes()
