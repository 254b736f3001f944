"""Uploads, reviews, downloads and audio. A request carries a page's address, and is answered for its visitor alone."""

import sys
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from asrscore import limits
from asrscore.errors import InputError, NoRoomError
from asrscore.plan.files import Given, read_uploads, unpacked_uploads
from asrscore.present.view import View
from asrscore.project import Project
from asrscore.project.loading import is_project
from asrscore.read.source import Source
from asrscore.review.actions import AddEquivalent, AddTerm, Undo
from asrscore.server.audio import audio_response
from asrscore.server.downloads import DOWNLOADS, file_name
from asrscore.server.reviewing import action_in, perform
from asrscore.server.site import LockedError, NoSuchProjectError, Site
from asrscore.server.visit import Visit, adopt

# Another site's page cannot set a header of its own, so this one shows that the app's page is asking.
APP_HEADER = "x-asrscore"

_PRIVATE = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_STATUS: dict[type, int] = {NoSuchProjectError: 404, LockedError: 403, NoRoomError: 507}
_BYTES = "application/octet-stream"
_MOST_ACTION_BYTES = 8 * 2**20


class _InMemoryParser(MultiPartParser):
    spool_max_size = sys.maxsize


def routes(site: Site, prefix: str = "") -> list[Route]:
    def route(path: str, method: str, handle: Callable[[Site, Request], Awaitable[Response]]) -> Route:
        return Route(f"{prefix}/api/{path}", partial(_answer, site, handle), methods=[method], name=path)

    return [
        route("upload", "POST", _upload),
        route("review", "POST", _review),
        route("download/{name}", "GET", _download),
        route("audio", "GET", _audio),
    ]


async def _answer(site: Site, handle: Callable[[Site, Request], Awaitable[Response]], request: Request) -> Response:
    try:
        # A player cannot set a header either. The resource policy keeps its audio from other sites' pages.
        if APP_HEADER not in request.headers and handle is not _audio:
            raise LockedError("only the app's own pages may ask for this")
        response = await handle(site, request)
    except InputError as error:
        response = JSONResponse({"problem": error.problem}, _STATUS.get(type(error), 400))
    response.headers.update(_PRIVATE)
    return response


def _visit(site: Site, request: Request) -> Visit:
    view = View.of(request.query_params.get("page", ""), request.query_params.multi_items())
    return Visit.of(site, site.visitor(request.headers), view)


async def _files(request: Request, make_room: Callable[[int], None]) -> list[tuple[str, bytes]]:
    async def body() -> AsyncGenerator[bytes]:
        received, chunks = 0, request.stream()
        announced = int(request.headers.get("content-length", 0))
        try:
            async for chunk in chunks:
                received += len(chunk)
                make_room(max(received, announced))
                yield chunk
        except NoRoomError:
            # A browser shows the refusal only if it could finish sending.
            async for _ in chunks:
                pass
            raise

    try:
        form = await _InMemoryParser(request.headers, body(), max_files=limits.ARCHIVE_FILES, max_fields=0).parse()
    except (MultiPartException, KeyError) as error:
        raise InputError(f"an upload is a form of at most {limits.ARCHIVE_FILES:,} files") from error
    try:
        parts = (part for _, part in form.multi_items() if isinstance(part, UploadFile))
        return [(part.filename or "", await part.read()) for part in parts]
    finally:
        await form.close()


def _read(site: Site, request: Request, files: list[tuple[str, bytes]]) -> Given:
    """The parameter `replaces` names the input whose place the files take."""
    if replaced := request.query_params.get("replaces"):
        return _visit(site, request).project.replacement(replaced, list(unpacked_uploads(files)))
    return read_uploads(files)


def _import_corrections(visit: Visit, source: Source) -> Response:
    notices: list[str] = []
    on_show = visit.corpus.part_of or visit.corpus.name
    view, step = visit.review(lambda project: notices.extend(project.reviewer.import_corrections(source, on_show)))
    return JSONResponse({"address": view.address(), "notices": notices, "undo": step.key if step else None})


async def _upload(site: Site, request: Request) -> Response:
    """It is answered once the files are saved. Their scoring goes on after that."""
    visitor = site.visitor(request.headers)
    with (site.store(visitor) if visitor else site.memory).room() as make_room:
        files = await _files(request, make_room)
        size = sum(len(data) for _, data in files)
        if not files:
            raise InputError("the upload holds no files")
        with limits.told_of_unpacking(lambda unpacked: make_room(size + unpacked)):
            if len(files) == 1 and is_project(files[0][0]):
                view = await run_in_threadpool(adopt, site, visitor, *files[0])
                return JSONResponse({"address": view.address(), "notices": []})
            if "corrections" in request.query_params:
                return await run_in_threadpool(_import_corrections, _visit(site, request), Source(*files[0]))
            given = await run_in_threadpool(_read, site, request, files)
    view, notices = await run_in_threadpool(lambda: _visit(site, request).receive(given))
    return JSONResponse({"address": view.address(), "notices": notices})


async def _download(site: Site, request: Request) -> Response:
    name = request.path_params["name"]
    if name not in DOWNLOADS:
        raise NoSuchProjectError("there is no such download")
    visit = await run_in_threadpool(_visit, site, request)
    content = await run_in_threadpool(DOWNLOADS[name], visit)
    disposition = f"attachment; filename*=utf-8''{quote(file_name(name, visit))}"
    return Response(content, media_type=_BYTES, headers={"Content-Disposition": disposition})


async def _review(site: Site, request: Request) -> Response:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_ACTION_BYTES:
            raise InputError("the text is too long")
    action = action_in(bytes(body))

    def answer() -> Response:
        # The page was drawn under the settings that are in effect, which need not be those of its address.
        visit, _ = _visit(site, request).scored()

        def change(project: Project) -> None:
            if isinstance(action, AddTerm | AddEquivalent):
                visit.keep_list(project, "terms" if isinstance(action, AddTerm) else "equivalents")
            perform(action, project, visit.loaded_set)

        view, step = visit.review(change)
        if isinstance(action, Undo):
            undone = (f"Undone: {each.label}" for each in visit.state.history if each.key == action.step)
            return JSONResponse({"address": view.address(), "notices": [next(undone, "Undone")]})
        if step is None:
            return JSONResponse({"address": view.address(), "notices": ["Nothing changed"]})
        return JSONResponse({"address": view.address(), "notices": [step.label], "undo": step.key})

    return await run_in_threadpool(answer)


async def _audio(site: Site, request: Request) -> Response:
    return await run_in_threadpool(lambda: audio_response(_visit(site, request), request.headers.get("range", "")))
