"""`make space`, with the real client against a mock of the Hub."""

from functools import partial

import pytest
import space
from browsing import free_port
from huggingface_hub import HfApi, SpaceCard, constants
from mock_hub import WRITE_TOKEN, Space, mock_hub
from samples import MANIFEST, RESULTS

from asrscore.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:Use 'content=:DeprecationWarning:httpx2")

WAV = b"RIFF\0\0\0\0WAVE"


@pytest.fixture
def hub(monkeypatch):
    """The client knows no other address, and no token of the user's. The mock takes binary files by LFS, not Xet."""
    with mock_hub() as hub:
        monkeypatch.setattr(constants, "ENDPOINT", hub.address)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr("hub.get_token", lambda: None)
        yield hub


@pytest.fixture
def make(hub, tmp_path, capsys):
    """Runs the script, and returns its status and what it printed."""

    def make(*arguments, token=WRITE_TOKEN, endpoint=hub.address):
        capsys.readouterr()
        status = space.main(arguments, HfApi(endpoint=endpoint, token=token), tmp_path / "built")
        printed = capsys.readouterr()
        return status, printed.err if status else printed.out

    return make


@pytest.fixture
def runs(write, tmp_path):
    return [str(tmp_path / write("m.jsonl", MANIFEST)), str(tmp_path / write("r.jsonl", RESULTS))]


@pytest.fixture
def publish_report(make, runs):
    return partial(make, *runs, "--sdk", "static", "--upload")


@pytest.mark.parametrize("has_xet", [False, True])
def test_a_report_is_a_private_static_space_on_a_free_plan(hub, publish_report, tmp_path, monkeypatch, has_xet):
    # With Xet, the client commits even plain files by other code.
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", not has_xet)
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
    hub.is_paid = False
    assert publish_report("results") == (0, f"{hub.address}/spaces/ann/results (private)\n")
    made = hub.spaces["ann/results"]
    assert (made.sdk, made.private, set(made.files)) == ("static", True, {".gitattributes", "README.md", "index.html"})
    card = SpaceCard(made.files["README.md"].decode()).data
    assert card.sdk == "static"
    assert len(card["short_description"]) <= 60
    page = made.files[card.app_file].decode()
    assert "new leads with 1.67% WER" in page
    assert str(tmp_path) not in page


def test_a_projects_report_has_its_sets_and_settings(make, write, tmp_path):
    for name in ("de", "fr"):
        write(f"sets/{name}/manifest.jsonl", MANIFEST), write(f"sets/{name}/results.jsonl", RESULTS)
    main(["add", "ours.asrscore", "sets", "--normalizer", "verbatim"])
    main(["report", "ours.asrscore", "-o", "report.html"])
    assert make("ours.asrscore", "--sdk", "static") == (0, f"{tmp_path / 'built'}\n")
    page = (tmp_path / "built" / "index.html").read_text(encoding="utf-8")
    assert page == (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "in 2 sets" in page and "normalizer:verbatim" in page


def test_without_files_the_report_is_the_demos(hub, make):
    make("--sdk", "static", "--upload", "ann/demo")
    assert b"This is the demo" in hub.spaces["ann/demo"].files["index.html"]


def test_the_app_goes_up_whole_and_a_later_upload_leaves_nothing_stale(hub, make, runs, write, tmp_path):
    write("clips/u0.wav", WAV)
    assert make(*runs, "--audio-root", "clips", "--upload", "ann/app")[0] == 0
    made, built = hub.spaces["ann/app"], tmp_path / "built"
    assembled = {path.relative_to(built).as_posix(): path.read_bytes() for path in built.rglob("*") if path.is_file()}
    assert (made.sdk, made.private, made.files) == ("docker", True, assembled | {".gitattributes": b""})
    assert made.files["data/audio/0/u0.wav"] == WAV

    # A Space outlasts its owner's plan.
    hub.is_paid, made.private = False, False
    made.files |= {"asrscore/read/retired.py": b"", "NOTES.md": b"the owner's"}
    assert make("--upload", "ann/app") == (0, f"{hub.address}/spaces/ann/app (public)\n")
    assert [name for name in made.files if name.startswith("data/") or "retired" in name] == []
    assert "NOTES.md" in made.files


@pytest.mark.parametrize(("sdk", "other"), [("static", "docker"), ("docker", "static")])
def test_a_space_of_the_other_sdk_is_left_alone(hub, make, runs, sdk, other):
    hub.spaces["ann/ours"] = Space(other, private=False)
    said = f"ann/ours: it is a {other} Space, not a {sdk} one; choose another name, or delete it first\n"
    assert make(*runs, "--sdk", sdk, "--upload", "ann/ours") == (2, said)
    assert hub.spaces["ann/ours"].files == {}


@pytest.mark.parametrize(
    ("arguments", "token", "said"),
    [
        (["--upload", "ann/app"], None, "there is no token"),
        (["--upload", "ann/app"], "expired", "does not accept the token"),
        (["--upload", "ann/app"], WRITE_TOKEN, "paid plan for this Space; SDK=static"),
        (["--upload", "bob/app"], WRITE_TOKEN, "does not let this token write there"),
        (["--upload", "ann/my/app"], WRITE_TOKEN, "namespace/repo_name"),
        (["--sdk", "static", "--audio-root", "clips"], WRITE_TOKEN, "takes no AUDIO"),
        (["--sdk", "static", "--upload", "ann/app", "absent.csv"], WRITE_TOKEN, "absent.csv"),
    ],
)
def test_a_refusal_is_one_line(hub, make, arguments, token, said):
    hub.is_paid = False
    status, printed = make(*arguments, token=token)
    assert (status, printed.count("\n"), hub.spaces) == (2, 1, {})
    assert said in printed


def test_a_hub_that_cannot_be_reached_is_named(publish_report):
    closed = f"http://127.0.0.1:{free_port()}"
    status, printed = publish_report("ann/results", endpoint=closed)
    assert (status, printed.count("\n")) == (2, 1)
    assert printed.startswith(f"ann/results: cannot reach {closed}")
