import json
import os

import pytest
from browsing import APP, CHROMIUM, chromium, serving
from hypothesis import settings

import asrscore

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def app():
    """The address of a local server. Each browser profile is a visitor of its own."""
    with serving(*APP) as server:
        yield server.address


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes text, bytes or JSON lines to a file in an empty working directory, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def loaded(write):
    """Writes files, by name, and loads those at the top and the folders of the others, in that order."""

    def loaded(files, **options):
        paths = dict.fromkeys(write(name, content).partition("/")[0] for name, content in files.items())
        return asrscore.load(*paths, **options)

    return loaded
