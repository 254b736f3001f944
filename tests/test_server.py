"""Who can reach what, over HTTP, with the app's own routes and middleware and no Streamlit."""

import asyncio
import builtins
import gc
import gzip
import os
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from samples import MANIFEST, RESULTS, arm_rows, jsonl
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import HTMLResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from asrscore.plan.files import read_paths, read_uploads
from asrscore.present.view import View
from asrscore.project import Project, ProjectFile
from asrscore.server import memory_store
from asrscore.server.disk_store import DiskStore
from asrscore.server.memory_store import MemoryStore
from asrscore.server.middleware import VisitorMiddleware
from asrscore.server.routes import APP_HEADER, routes
from asrscore.server.site import DEMO_FOLDER, Site
from asrscore.server.start import Start
from asrscore.server.visit import Visit, start_scoring
from asrscore.server.visitors import COOKIE
from asrscore.ui.launch import sweep_forever

FILES = {"manifest.jsonl": jsonl(MANIFEST), "results.jsonl": jsonl(RESULTS)}


def make_site(start=None, *, home=None, megabytes=1_000):
    return Site(start or Start(), MemoryStore(megabytes * 2**20, 100), DiskStore(home.resolve()) if home else None)


class Browser:
    def __init__(self, site, first_page="/", host="127.0.0.1", **headers):
        page = Route("/", lambda request: HTMLResponse(""))
        middleware = [Middleware(VisitorMiddleware, site, cross_site=False)]
        self.site = site
        self.client = TestClient(Starlette(routes=[*routes(site), page], middleware=middleware), f"http://{host}:8501")
        self.client.headers.update({APP_HEADER: "1", **headers})
        self.first = self.client.get(first_page, headers={"accept": "text/html"})
        cookie = f"{COOKIE}={self.client.cookies[COOKIE]}"
        self.visitor = site.visitor({"cookie": cookie, "host": host, **headers})

    def send(self, files, project="demo"):
        return self.client.post(f"/api/upload?project={project}", files=[("file", pair) for pair in files.items()])

    def upload(self, files=FILES, project="demo"):
        (project,) = parse_qs(urlsplit(self.send(files, project).json()["address"]).query)["project"]
        if settling := self.site.open(self.visitor, project).settling:
            assert settling.wait(60)
        return project

    def get(self, project, name="utterances.csv"):
        return self.client.get(f"/api/download/{name}?project={project}")

    def listed(self):
        return [each.state.name for each in self.site.listed(self.visitor)]


@pytest.fixture(params=["local", "hosted"])
def site(request, tmp_path):
    return make_site(home=tmp_path / "home" if request.param == "local" else None)


@pytest.fixture
def clock(monkeypatch):
    now = [memory_store.monotonic()]
    monkeypatch.setattr(memory_store, "monotonic", lambda: now[0])
    return now


def test_another_browser_lists_and_opens_nothing(site):
    mine, other = Browser(site), Browser(site)
    project = mine.upload(FILES | {"u0.wav": b"RIFF"})
    audio = f"/api/audio?project={project}&utt=u0"
    assert ("pencil" in mine.get(project).text, mine.client.get(audio).content) == (True, b"RIFF")
    refusals = (
        other.get(project),
        other.get(project, "project.asrscore"),
        other.client.get(audio),
        other.send(FILES, project),
    )
    assert [response.status_code for response in refusals] == [404] * 4
    assert (mine.listed(), other.listed()) == (["manifest"], [])
    assert other.get(f"../{mine.visitor.id}/{project}").status_code == 404


def test_only_the_apps_own_page_may_upload_or_download(site):
    browser = Browser(site)
    del browser.client.headers[APP_HEADER]
    assert (browser.send(FILES).status_code, browser.get("demo").status_code) == (403, 403)


def test_a_browser_without_the_cookie_is_told_why_it_cannot_upload(site):
    browser = Browser(site)
    browser.client.cookies.clear()
    assert "blocks the app's cookie" in browser.send(FILES).json()["problem"]


def test_a_file_that_cannot_be_read_waits_and_stops_no_other(site):
    browser = Browser(site)
    project = browser.upload(FILES | {"t.jsonl": b'{"id": 1}\n{"id": '})
    assert browser.get(project).status_code == 200
    assert "t.jsonl, line 2: not valid JSON" in site.open(browser.visitor, project).project.state().problem


def test_what_is_no_project_and_no_archive_makes_no_project(site):
    browser = Browser(site)
    assert "a.zip: the archive cannot be unpacked" in browser.send({"a.zip": b"text"}).json()["problem"]
    assert "p.asrscore: it is not an asrscore project" in browser.send({"p.asrscore": b"text" * 50}).json()["problem"]
    assert browser.listed() == []


def test_a_downloaded_project_opens_elsewhere_with_the_settings_on_screen_and_no_removed_file(site):
    first, second = Browser(site), Browser(site)
    project = first.upload(FILES | {"u0.wav": b"RIFF"})
    first.upload({"third.jsonl": jsonl(arm_rows("third", "confidential"))}, project)
    own = site.open(first.visitor, project).project
    own.remove(own.state().inputs[-1].id)
    data = first.get(f"{project}&normalizer=raw", "project.asrscore").content
    assert b"confidential" not in data
    assert "normalizer=raw" in second.send({"p.asrscore": data}).json()["address"]
    copy = second.upload({"p.asrscore": data})
    assert second.get(copy).text == first.get(project).text
    assert second.client.get(f"/api/audio?project={copy}&utt=u0").content == b"RIFF"


def test_an_uploaded_project_makes_the_server_read_no_path(site, write, monkeypatch):
    write("private/u1.wav", b"RIFF")
    project = Project.in_memory("p")
    project.add(read_paths([write("private/t.csv", "id,ref,hyp\nu1,a,a\n")]))
    assert project.audio(project.state()).clips
    browser, touched = Browser(site), []
    for module, name in ((os, "stat"), (os, "lstat"), (builtins, "open")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda path, *a, real=real, **k: touched.append(str(path)) or real(path, *a, **k)
        )
    uploaded = browser.upload({"p.asrscore": project.file.to_bytes()})
    assert browser.client.get(f"/api/audio?project={uploaded}&utt=u1").status_code == 404
    assert [path for path in touched if "private" in path] == []


def test_what_the_command_line_names_needs_the_key_once(write):
    start = Start(files=read_paths([write(name, data) for name, data in FILES.items()]))
    site = make_site(start, home=Path("home"))
    single_use = site.single_use_key()
    owner, later = Browser(site, f"/?key={single_use}&tab=try"), Browser(site, f"/?key={single_use}")
    assert (str(owner.first.url), owner.get("").status_code) == ("http://127.0.0.1:8501/?tab=try", 200)
    strangers = later, Browser(site), Browser(site, "/?key=guess"), Browser(site, f"/?key={site.key}", via="proxy")
    project = site.home(owner.visitor)
    assert [(each.get("").status_code, each.get(project).status_code) for each in strangers] == [(403, 404)] * 4
    restarted = make_site(start, home=Path("home"))
    assert restarted.home(owner.visitor) == project
    assert Path("home").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "signs", [{"host": "asr.example"}, {"x-forwarded-for": "203.0.113.9"}, {"origin": "https://asr.example"}]
)
def test_a_visitor_who_is_not_plainly_local_puts_nothing_on_disk(tmp_path, monkeypatch, signs):
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda file: pytest.fail("spooled to disk"))
    browser = Browser(make_site(home=tmp_path / "home"), **signs)
    project = browser.upload(FILES | {"u0.wav": bytes(3_000_000)})
    assert (browser.get(project).status_code, list(tmp_path.iterdir())) == (200, [])


def test_streamlits_own_upload_route_is_closed(site):
    assert Browser(site).client.put("/_stcore/upload_file/a/b").text == "Not found"


def test_files_that_were_saved_but_not_scored_are_scored_after_a_restart(tmp_path):
    browser = Browser(make_site(home=tmp_path))
    project = browser.upload()
    given = read_uploads([("third.jsonl", jsonl(arm_rows("third", "fox")))])
    browser.site.open(browser.visitor, project).project.receive(given)
    opened = make_site(home=tmp_path).open(browser.visitor, project)
    assert opened.settle().wait(60)
    assert opened.project.corpus().arms == ("new", "old", "third")


def test_an_upload_is_answered_before_it_is_scored_and_scored_with_nobody_waiting(site, monkeypatch):
    go_on, settle = threading.Event(), Project.settle
    monkeypatch.setattr(Project, "settle", lambda *arguments: go_on.wait(60) and settle(*arguments))
    browser = Browser(site)
    browser.send(FILES)
    opened = site.open(browser.visitor, site.home(browser.visitor))
    assert opened.project.state().is_untried
    go_on.set()
    assert opened.settling.wait(60)
    assert opened.project.corpus().arms == ("new", "old")


def test_hosted_data_and_its_report_go_with_the_visitor_even_with_no_sweep(clock):
    site = make_site()
    browser = Browser(site)
    project = browser.upload()
    freed = weakref.ref(site.open(browser.visitor, project).project)
    with site.memory.presence(browser.visitor):
        clock[0] += 1_000
        site.memory.sweep()
    clock[0] += 99
    report = browser.get(project, "asrscore-report.html")
    assert ("new is better than old" in report.text, report.headers["cache-control"]) == (True, "no-store")
    clock[0] += 2
    assert "gone" in browser.get(project, "asrscore-report.html").json()["problem"]
    gc.collect()
    assert freed() is None


def test_a_failed_sweep_does_not_end_the_sweeping(monkeypatch):
    memory, sweeps = MemoryStore(0, 0.001), []

    def sweep():
        sweeps.append(len(sweeps))
        raise RuntimeError if len(sweeps) < 3 else asyncio.CancelledError

    monkeypatch.setattr(memory, "sweep", sweep)
    with suppress(asyncio.CancelledError):
        asyncio.run(sweep_forever(memory))
    assert sweeps == [0, 1, 2]


def test_the_memory_cap_refuses_clearly_and_frees_room_as_visitors_go(clock):
    site = make_site(megabytes=20)
    first, second = Browser(site), Browser(site)
    padded = FILES | {"results.jsonl": jsonl(row | {"note": "x" * 40_000} for row in RESULTS)}
    project = first.upload(padded)
    for files in (padded, {"a.wav": bytes(3_000_000)}, {"t.csv.gz": gzip.compress(b"id,ref\n" + b"1,a\n" * 2_000_000)}):
        refusal = second.send(files)
        assert (refusal.status_code, "no room for it: it needs" in refusal.json()["problem"]) == (507, True)
    assert (second.listed(), first.get(project).status_code) == ([], 200)
    clock[0] += 101
    site.memory.sweep()
    assert second.send(padded).status_code == 200


def test_a_parquet_file_is_held_to_the_cap_while_it_is_read():
    table = pd.DataFrame({"id": range(100), "ref": "word " * 20_000, "hyp": "word"}).to_parquet()
    refusal = Browser(make_site(megabytes=20)).send({"t.parquet": table}).json()["problem"]
    assert "at least 39 MB of memory, and the server has 20 MB" in refusal


def test_a_small_file_of_very_many_outputs_is_held_to_the_cap_too():
    browser = Browser(make_site(megabytes=20))
    project = browser.upload(
        {"t.jsonl": jsonl({"id": at, "arm": f"a{at}", "ref": f"a {at}", "hyp": "a"} for at in range(300))}
    )
    assert "no room" in browser.get(project).json()["problem"]


def test_a_host_shows_no_path_of_its_own(write, tmp_path):
    files = [tmp_path / write(f"runs/{name}", data) for name, data in FILES.items()]
    site = make_site(Start(files=read_paths(files, short_names=True)))
    browser = Browser(site)
    for shared in ("shown", "demo"):
        copy = browser.upload({"u0.wav": b"RIFF"}, shared)
        own = site.open(browser.visitor, copy).project
        own.receive(read_uploads([("x.jsonl", b'{"arm": "x", "id": "none", "text": "a"}')]))
        own.settle()
        assert own.state().problem.startswith("x.jsonl: no id in common with ")
        seen = own.state().problem.encode() + browser.get(copy, "project.asrscore").content
        assert [folder for folder in (tmp_path, DEMO_FOLDER.parent) if bytes(folder) in seen] == []
    assert ProjectFile.of_bytes("p", browser.get("shown", "project.asrscore").content).state().audio == ()


def test_audio_is_served_in_ranges_to_the_apps_own_origin(site):
    browser = Browser(site)
    audio = f"/api/audio?project={browser.upload(FILES | {'u0.wav': bytes(range(200)) * 10_000})}&utt=u0"
    del browser.client.headers[APP_HEADER]
    some, rest, beyond = (
        browser.client.get(audio, headers={"Range": f"bytes={own}"}) for own in ("201-203", "5-", "2000000-")
    )
    assert (some.status_code, some.content, some.headers["content-range"]) == (206, b"\1\2\3", "bytes 201-203/2000000")
    assert (len(rest.content), beyond.status_code) == (2**20, 416)
    assert some.headers["cross-origin-resource-policy"] == "same-origin"


def test_a_review_of_the_demo_goes_into_the_visitors_own_copy(site):
    mine, other = Browser(site), Browser(site)
    note = {"do": "annotate", "utt": "banking-001", "note": "confidential"}
    answer = mine.client.post("/api/review?project=demo", json=note).json()
    (copy,) = parse_qs(urlsplit(answer["address"]).query)["project"]
    assert (*answer["notices"], "confidential" in mine.get(copy, "notes.csv").text) == (
        "Saved the note and tags of banking-001, in the set sentences",
        True,
    )
    assert "confidential" not in other.get("demo", "notes.csv").text
    assert other.client.post(f"/api/review?project={copy}", json=note).status_code == 404
    assert mine.client.post(f"/api/review?project={copy}", json={"do": "drop"}).status_code == 400


def test_a_review_leaves_the_saved_terms_alone_when_the_command_line_overrules_them(write, tmp_path):
    project = Project.open(tmp_path / "p.asrscore", new=True)
    project.add(read_paths([write(name, data) for name, data in FILES.items()]), terms=["parcel"])
    site = make_site(Start(project, overrides={"terms": ("red",)}), home=tmp_path / "home")
    browser = Browser(site, f"/?key={site.key}")
    browser.client.post("/api/review", json={"do": "annotate", "utt": "u0", "note": "odd"})
    assert (project.corpus().review(0).note, project.state().saved_settings.terms) == ("odd", ("parcel",))
    browser.client.post("/api/review", json={"do": "addterm", "term": "send"})
    assert project.state().saved_settings.terms == ("red", "parcel", "send")


def test_a_project_on_disk_is_scored_while_its_page_loads(tmp_path):
    browser = Browser(make_site(home=tmp_path))
    project = browser.upload()
    site = make_site(home=tmp_path)
    start_scoring(site, browser.visitor, View(project=project))
    start_scoring(site, browser.visitor, View(project="gone"))
    assert site.open(browser.visitor, project).head_start.wait(60)
    aligned = []
    _, scores = Visit.of(site, browser.visitor, View(project=project)).scored(lambda done, arm: aligned.append(arm))
    assert (aligned, scores.figures("old")["errors"]) == ([], 13)
