"""What happens to every request: the visitor's cookie, the key in the printed link, who is here, and a head start."""

import asyncio
from contextlib import AbstractContextManager, nullcontext
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from asrscore.errors import InputError
from asrscore.present.view import PAGES, View
from asrscore.server.site import Site
from asrscore.server.visit import start_scoring
from asrscore.server.visitors import COOKIE, new_secret

_A_YEAR = 365 * 24 * 60 * 60


class VisitorMiddleware:
    """With `cross_site`, the cookie also works inside another site's iframe, which needs HTTPS."""

    def __init__(self, app: ASGIApp, site: Site, *, cross_site: bool) -> None:
        self._app, self._site = app, site
        self._attributes = "SameSite=None; Secure; Partitioned" if cross_site else "SameSite=Lax"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            with self._presence(HTTPConnection(scope)):
                await self._app(scope, receive, send)
        elif scope["type"] != "http":
            await self._app(scope, receive, send)
        elif "/_stcore/upload_file" in scope["path"]:
            # Streamlit's own uploads would pass by the memory cap and through temporary files.
            await PlainTextResponse("Not found", 404)(scope, receive, send)
        elif "text/html" in HTTPConnection(scope).headers.get("accept", ""):
            await self._page(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _presence(self, connection: HTTPConnection) -> AbstractContextManager[None]:
        visitor = self._site.visitor(connection.headers)
        return self._site.memory.presence(visitor) if visitor and not visitor.is_local else nullcontext()

    async def _page(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, site = HTTPConnection(scope), self._site
        secret = request.cookies[COOKIE] if site.visitor(request.headers) else new_secret()
        visitor = site.visitor(request.headers, secret)
        # On the user's machine the cookie is what finds their projects again, so each visit renews it.
        lifetime = f"Max-Age={_A_YEAR}; " if visitor and visitor.is_local else ""

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", f"{COOKIE}={secret}; {lifetime}Path=/; HttpOnly; {self._attributes}")
                headers["Cache-Control"] = "no-store"
            await send(message)

        respond = self._app
        if visitor and "key" in request.query_params:
            rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "key"])
            # The key must not stay in an address that may be copied.
            respond = RedirectResponse(f"./{request.url.path.rpartition('/')[2]}?{rest}".removesuffix("?"), 303)
            try:
                site.unlock(visitor, request.query_params["key"])
            except InputError as error:
                respond = PlainTextResponse(error.problem, 500)
        elif visitor and visitor.is_local:
            view = View.of(request.url.path.rpartition("/")[2] or PAGES[0], request.query_params.multi_items())
            asyncio.get_running_loop().run_in_executor(None, start_scoring, site, visitor, view)
        await respond(scope, receive, with_cookie)
