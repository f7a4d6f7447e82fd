"""What the explorer answers at each address."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import duckdb
import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from nerpipe.errors import NerpipeError
from nerpipe.explorer import reviewing
from nerpipe.explorer.database import Database, Edition
from nerpipe.explorer.downloads import as_csv
from nerpipe.explorer.guards import Guards
from nerpipe.explorer.publisher import Publisher
from nerpipe.pages import rendering
from nerpipe.pages.address import Address, AddressError, address
from nerpipe.pages.panels import NoAnswerError, fill
from nerpipe.pages.scene import Scene, corpus_names, read_corpus
from nerpipe.pages.suggestions import suggestions
from nerpipe.pages.views import page_of
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)
_LONGEST_REVIEW = 20_000  # Bytes.
_FRESH = {"Cache-Control": "no-store"}


class Site:
    def __init__(self, workspace: Workspace, read_only: bool) -> None:
        self._workspace, self._read_only = workspace, read_only
        self._database, self._publisher = Database(workspace), Publisher(workspace)
        scripts = (*rendering.SCRIPTS, "reviews.js", "live.js")
        self._files = {
            "site.js": rendering.joined(scripts),
            "site.css": rendering.joined(rendering.STYLES),
            "plotly.js": rendering.static_file("plotly.js"),
        }
        self._build = hashlib.sha256(b"".join(self._files.values())).hexdigest()[:12]
        self.app = Starlette(
            routes=[
                Route("/", lambda request: RedirectResponse(f"/{_address(request, 'overview')}")),
                Route("/static/{name}", self._static),
                Route("/state", self._state),
                Route("/suggest", self._suggest),
                Route("/review", self._review, methods=["POST"]),
                Route("/{view:path}", self._view),
            ],
            middleware=[Middleware(Guards)],
            lifespan=self._lifespan,
        )

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async def tidy() -> None:
            while True:
                await asyncio.sleep(10)
                await run_in_threadpool(self._database.release_if_unused)

        if not self._read_only:
            # An earlier explorer that was killed may have left reviews unpublished.
            self._publisher.request()
        tidying = asyncio.create_task(tidy())
        yield
        tidying.cancel()
        await run_in_threadpool(self._publisher.finish)

    def _scene(self, at: Address) -> tuple[Scene, Edition]:
        waiting = self._publisher.pending()
        edition = self._database.current()
        corpora = corpus_names(edition.ask)
        name = at.text("corpus") or corpora[0]
        if name not in corpora:
            raise AddressError(f"No corpus “{name}” has results. These do: {', '.join(corpora)}.")
        scene = Scene(
            at,
            read_corpus(edition.ask, name),
            corpora,
            edition.ask,
            self._workspace.corpus(name).runs(),
            self._workspace.reviews(name),
            can_review=not self._read_only,
            pending={
                group: status for (corpus, group), status in waiting.items() if corpus == name
            },
        )
        return scene, edition

    def _view(self, request: Request) -> Response:
        scene = None
        try:
            scene, edition = self._scene(_address(request, request.path_params["view"]))
            page = page_of(scene)
            if scene.address.text("format") == "csv" and scene.address.text("only"):
                return as_csv(page, scene.corpus.name, edition)
            fill(page, scene, with_slow="x-whole-page" in request.headers)
            return self._html(page.title, rendering.render_page(page, scene), edition.version)
        except (AddressError, NoAnswerError) as error:
            return self._failure("Nothing to show here", str(error), scene, 404)
        except (NerpipeError, OSError, duckdb.Error) as error:
            log.warning("%s", error)
            return self._failure("The database can't answer", str(error), scene, 503)

    def _failure(self, title: str, message: str, scene: Scene | None, status: int) -> Response:
        start = address("overview", corpus=scene and scene.corpus.name)
        content = rendering.render(
            "failure.html",
            title=title,
            message=message,
            scene=scene,
            start=start,
            is_snapshot=False,
        )
        return self._html(title, content, self._database.version(), status)

    def _html(self, title: str, content: str, version: str, status: int = 200) -> Response:
        values = {"title": title, "content": content, "version": version, "build": self._build}
        return HTMLResponse(rendering.render("site.html", **values), status, _FRESH)

    def _static(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self._files:
            return Response(status_code=404)
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        # Browsers may keep these files for good, because their addresses include a hash of their
        # content.
        lasting = {"Cache-Control": "max-age=31536000, immutable"}
        return Response(self._files[name], headers=lasting, media_type=kind)

    def _state(self, _: Request) -> Response:
        done, error = self._publisher.done, self._publisher.error
        state = {"done": done, "error": error, "version": self._database.version()}
        return JSONResponse(state, headers=_FRESH)

    def _suggest(self, request: Request) -> Response:
        try:
            return JSONResponse(
                suggestions(self._scene(_address(request, "suggest"))[0]), 200, _FRESH
            )
        except NerpipeError:
            return JSONResponse([], 200, _FRESH)  # The search itself will say what is wrong.

    async def _review(self, request: Request) -> Response:
        if self._read_only:
            return _refusal(
                "This explorer is read-only. Start it without --read-only to review.", 403
            )
        if not 0 < int(request.headers.get("content-length", 0)) <= _LONGEST_REVIEW:
            return _refusal("The request is empty or too long for a review.", 413)
        try:
            wanted = msgspec.json.decode(await request.body(), type=reviewing.Request)
            return JSONResponse(await run_in_threadpool(self._carry_out, wanted))
        except (msgspec.DecodeError, UnicodeError, NerpipeError, OSError) as error:
            return _refusal(str(error), 400)

    def _carry_out(self, wanted: reviewing.Request) -> dict[str, object]:
        ask = self._database.current().ask
        return reviewing.carry_out(wanted, self._workspace, ask, self._publisher)


def _address(request: Request, view: str) -> Address:
    return address(view, **request.query_params)


def _refusal(message: str, status: int) -> Response:
    return JSONResponse({"message": message}, status)
