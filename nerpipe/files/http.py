"""Make HTTP requests, and repeat them after a pause if the server is down or busy.

This uses urllib because other clients drop whatever a server sends beyond a wrong Content-Length.
The proxy settings come from HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
"""

import base64
import logging
import os
import ssl
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from importlib.metadata import version
from typing import TypeVar
from urllib.error import HTTPError, URLError

from nerpipe.errors import SourceError

log = logging.getLogger(__name__)
Result = TypeVar("Result")

SILENCE_SECONDS = 60.0
"""A request times out only if the server sends nothing for this long.

There is no limit on how long a transfer may take.
"""
PAUSES = (1.0, 2.0, 4.0, 8.0)
"""The seconds to wait before each retry.

When a try gets further than any before it, the list starts again.
"""
LONGEST_RETRY_AFTER = 600
_PASSING_STATUSES = (408, 425, 429)
_CHUNK_BYTES = 1 << 20


class OutageError(SourceError):
    """The server can't answer at the moment, but a later try may succeed."""

    def __init__(self, fault: str, *, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(fault)
        self.status, self.retry_after = status, retry_after


def user_agent() -> str:
    ours = f"nerpipe/{version('nerpipe')} (reads news and wiki dumps for text analysis)"
    return os.environ.get("NERPIPE_USER_AGENT") or ours


def retrying(url: str, attempt: Callable[[], Result], got: Callable[[], int] = int) -> Result:
    """Call `attempt` until it raises no OutageError, or until the pauses run out.

    `got` measures the progress so far, such as the number of bytes that have been saved.
    """
    pauses, furthest = list(PAUSES), got()
    while True:
        try:
            return attempt()
        except OutageError as outage:
            if got() > furthest:
                pauses, furthest = list(PAUSES), got()
            fault = f"{url}: {outage}"
            if outage.retry_after > LONGEST_RETRY_AFTER:
                advice = f"It asks to be left alone for {outage.retry_after / 60:.0f} minutes."
                raise OutageError(f"{fault}. {advice}", status=outage.status) from outage
            if not pauses:
                raise OutageError(
                    f"{fault}, in {len(PAUSES) + 1} tries. Check the address and the connection, "
                    "or run again later.",
                    status=outage.status,
                ) from outage
            pause = max(pauses.pop(0), outage.retry_after)
            log.info("%s. Trying again in %.0f s.", fault, pause)
            time.sleep(pause)


def get(url: str, headers: Mapping[str, str] | None = None) -> HTTPResponse:
    """Send one request without retrying it, and follow any redirects."""
    opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(), _PastTheEnd())
    with _network_errors(url):
        try:
            return opener.open(_request(url, headers or {}), timeout=SILENCE_SECONDS)
        except HTTPError as error:
            error.close()
            raise _refusal(url, error) from error


def body_of(response: HTTPResponse) -> Iterator[bytes]:
    """Yield all that the server sends. Raise OutageError if that is less than it announced."""
    stated, size = response.length, 0
    if "keep-alive" not in response.headers.get("Connection", "").lower():
        # Ignore the stated length, and read until the server closes the connection.
        response.length = None
    try:
        while True:
            with _network_errors(response.url):
                chunk = response.read1(_CHUNK_BYTES)
            if not chunk:
                break
            size += len(chunk)
            yield chunk
    except OutageError:
        if size != stated:
            raise
    if stated is not None and size < stated:
        raise OutageError(f"the server sent {size:,} of the {stated:,} bytes that it announced")


class _PastTheEnd(urllib.request.BaseHandler):
    """Returns a response with status 416, where urllib would raise an error.

    That status means that the file no longer has the range of bytes that was asked for.
    """

    def http_error_416(self, request: object, response: HTTPResponse, *_: object) -> HTTPResponse:
        return response


def _request(url: str, headers: Mapping[str, str]) -> urllib.request.Request:
    import httpx

    try:
        address = httpx.URL(url)  # httpx escapes spaces and accented letters.
    except httpx.InvalidURL as error:
        raise SourceError(f"{url}: it is no valid URL ({error}). Check the address.") from error
    request = urllib.request.Request(
        str(address.copy_with(username=None, password=None)),
        headers={"User-Agent": user_agent(), "Accept": "*/*", **headers},
    )
    if address.username:
        secret = base64.b64encode(f"{address.username}:{address.password}".encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")
    return request


def _refusal(url: str, error: HTTPError) -> SourceError:
    reason = "redirects that lead nowhere" if error.code < 400 else error.reason
    fault = f"the server answers {error.code} ({reason})"
    if error.code >= 500 or error.code in _PASSING_STATUSES:
        wait = _seconds_until(error.headers.get("Retry-After", "").strip())
        return OutageError(fault, status=error.code, retry_after=wait)
    return SourceError(f"{url}: {fault}. Check the address and your credentials.")


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0


@contextmanager
def _network_errors(url: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, ssl.SSLCertVerificationError):
            raise SourceError(
                f"{url}: its certificate isn't trusted ({cause.verify_message}). If it is your "
                "organisation's, name the file of its authority in SSL_CERT_FILE."
            ) from error
        if isinstance(cause, TimeoutError):
            raise OutageError(f"the server was silent for {SILENCE_SECONDS:g} s") from error
        raise OutageError(f"the connection failed ({cause})") from error
