"""Keep other sites out, since any page that the user visits can send requests to a local port."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    # The chart library writes styles, and makes images through blob: and data: addresses.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src blob: data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guards:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = (
            _refusal(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        )
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)


def _refusal(method: str, headers: Headers) -> str | None:
    host = headers.get("host", "")
    # Any port is allowed, because the user may come through an SSH tunnel on another port.
    name, _, port = host.rpartition(":")
    if (name if port.isdigit() else host).lower() not in _LOCAL_NAMES:
        return "The explorer answers only as localhost or 127.0.0.1."
    if method not in ("GET", "HEAD") and headers.get("origin") != f"http://{host}":
        return "The explorer takes reviews only from its own pages."
    return None
