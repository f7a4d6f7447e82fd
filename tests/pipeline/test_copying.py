"""The copy of the database that begins before the publishing lock is taken."""

import random
import time

import pytest

from nerpipe.files.atomic import write_whole
from nerpipe.publish.contents import checksum
from nerpipe.publish.copying import DatabaseCopy


@pytest.fixture
def database(tmp_path):
    write_whole(file := tmp_path / "nerpipe.duckdb", random.Random(0).randbytes(2_500_000))
    return file


def wait_for_the_whole(early, database):
    while not early.exists() or early.stat().st_size < database.stat().st_size:
        time.sleep(0.01)


def test_the_early_copy_is_the_one_that_is_used(tmp_path, database):
    with DatabaseCopy(database) as copy:
        copy.begin(tmp_path / "early")
        wait_for_the_whole(tmp_path / "early" / database.name, database)
        content, wanted = database.read_bytes(), checksum(database)
        database.unlink()
        assert copy.place(tmp_path / "new", wanted)
    assert (tmp_path / "new").read_bytes() == content


def test_a_database_that_was_published_meanwhile_is_copied_again(tmp_path, database):
    with DatabaseCopy(database) as copy:
        copy.begin(tmp_path / "early")
        wait_for_the_whole(tmp_path / "early" / database.name, database)
        write_whole(database, b"a later database")
        assert copy.place(tmp_path / "new", checksum(database))
        assert not list((tmp_path / "early").iterdir())
    assert (tmp_path / "new").read_bytes() == b"a later database"


def test_an_edited_database_is_noticed(tmp_path, database):
    published = checksum(database)
    database.write_bytes(database.read_bytes() + b"an edit")
    with DatabaseCopy(database) as copy:
        copy.begin(tmp_path / "early")
        assert not copy.place(tmp_path / "new", published)


def test_an_early_copy_that_fails_is_made_again(tmp_path, database):
    (tmp_path / "early" / database.name).mkdir(parents=True)
    with DatabaseCopy(database) as copy:
        copy.begin(tmp_path / "early")
        assert copy.place(tmp_path / "new", checksum(database))
    assert (tmp_path / "new").read_bytes() == database.read_bytes()


def test_an_unused_copy_leaves_nothing(tmp_path, database):
    with pytest.raises(KeyboardInterrupt), DatabaseCopy(database) as copy:
        copy.begin(tmp_path / "early")
        raise KeyboardInterrupt
    assert not list((tmp_path / "early").iterdir())
