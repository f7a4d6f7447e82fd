"""Helpers for locations. A location is a string that holds a local path or an fsspec URL."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from nerpipe.errors import NerpipeError, SourceError

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")


def is_url(location: str) -> bool:
    return _URL.match(location) is not None


def is_web(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def absolute(location: str) -> str:
    location = location.removeprefix("file://")
    return location if is_url(location) else os.path.abspath(os.path.expanduser(location))


@contextmanager
def remote_errors(url: str) -> Iterator[None]:
    """Turn any error from fsspec into a SourceError. Its back ends share no error class."""
    try:
        yield
    except NerpipeError:
        raise
    except ImportError as error:
        raise SourceError(f"{url}: a package for this kind of URL is missing. {error}") from error
    except Exception as error:
        raise SourceError(
            f"{url}: it can't be read ({type(error).__name__}: {error}). "
            "Check the address, the connection and your credentials."
        ) from error
