import pickle

import pytest

from nerpipe.sources.reading import read_file
from nerpipe.sources.records import Deferred, ReadOptions


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a new file, exactly as given, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


@pytest.fixture
def stream():
    """A file's items, with deferred ones pickled and parsed as a worker would."""

    def stream(path, **options):
        for item in read_file(str(path), ReadOptions(**options)):
            if isinstance(item, Deferred):
                yield from pickle.loads(pickle.dumps(item)).parse()
            else:
                yield item

    return stream


@pytest.fixture
def read(write, stream):
    """Write a file and return its items."""
    return lambda name, content, **options: list(stream(write(name, content), **options))
