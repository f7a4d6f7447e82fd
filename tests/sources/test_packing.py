import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile

import pytest

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources import limits
from nerpipe.sources.compression import zstd
from nerpipe.sources.opening import source_file
from nerpipe.sources.reading import read_file
from nerpipe.sources.records import Notice, ReadOptions

COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
TEXTS = [f"Invented {random.Random(n).randbytes(20).hex()}." for n in range(40)]
LINES = [json.dumps({"text": text}).encode() + b"\n" for text in TEXTS]
FIRST, SECOND = b"".join(LINES[:20]), b"".join(LINES[20:])


def zip_of(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tar_of(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


ARCHIVE = {"zip": zip_of, "tar": tar_of, "tgz": lambda members: gzip.compress(tar_of(members))}


def texts_before_damage(items):
    texts = []
    with pytest.raises(DamagedSourceError, match=r"news\.\w+.*again"):
        for record in items:
            texts.append(record.text)
    return texts


@pytest.mark.parametrize("ending", COMPRESS)
class TestCompression:
    def test_every_stream_of_a_file_is_read(self, read, ending):
        content = b"".join(map(COMPRESS[ending], [FIRST, b"", SECOND])) + b"\0" * 4
        assert [record.text for record in read(f"news.jsonl.{ending}", content)] == TEXTS

    @pytest.mark.parametrize("missing", [1, 9, 200])
    def test_a_cut_file_gives_its_sound_records_and_an_error(self, write, stream, ending, missing):
        content = COMPRESS[ending](FIRST) + COMPRESS[ending](SECOND)[:-missing]
        texts = texts_before_damage(stream(write(f"news.jsonl.{ending}", content)))
        assert texts == TEXTS[: max(20, len(texts))]

    def test_a_cut_csv_gives_its_sound_rows(self, write, stream, ending):
        content = COMPRESS[ending](b"text\nOne.\nTw") + COMPRESS[ending](b"o.\n")[:5]
        assert texts_before_damage(stream(write(f"news.csv.{ending}", content))) == ["One."]

    def test_a_later_stream_with_a_bad_start_is_no_clean_end(self, write, stream, ending):
        content = COMPRESS[ending](FIRST) + b"?" + COMPRESS[ending](SECOND)[1:]
        assert texts_before_damage(stream(write(f"news.jsonl.{ending}", content))) == TEXTS[:20]

    @pytest.mark.parametrize("content", [b"", b"<html>Not found</html>"])
    def test_a_failed_download_is_damage(self, write, ending, content):
        file = source_file(write(f"news.xml.{ending}", content))
        with file.open() as stream, pytest.raises(DamagedSourceError, match=r"news\.xml"):
            stream.read()

    def test_a_bomb_is_refused(self, read, monkeypatch, ending):
        monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 500_000)
        with pytest.raises(SourceError, match="more than 500 times its size"):
            read(f"news.txt.{ending}", COMPRESS[ending](b"a" * 1_500_000))


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zip"])
def test_garbage_from_corrupt_data_is_never_called_sound(write, ending):
    rng = random.Random(0)
    original = " ".join(f"invented{rng.randrange(5000)}" for _ in range(60_000)).encode()
    lines = b"".join(b'{"text": "%s"}\n' % original[n : n + 900] for n in range(0, 750_000, 900))
    packed = zip_of({"a.jsonl": lines}) if ending == "zip" else COMPRESS[ending](lines)
    for place in rng.sample(range(100, len(packed) - 200), 8):
        corrupt = packed[:place] + bytes([packed[place] ^ 4]) + packed[place + 1 :]
        items = []
        with pytest.raises(SourceError) as raised:
            items.extend(read_file(write(f"news.jsonl.{ending}", corrupt), ReadOptions()))
        if raised.type is DamagedSourceError:
            given = [item.text.encode() for item in items]
            assert given == [original[n * 900 : n * 900 + 900] for n in range(len(given))]


@pytest.mark.parametrize("ending", ARCHIVE)
class TestArchives:
    def test_members_are_read_like_files(self, read, ending, tmp_path):
        members = {
            "./a/news.csv": b"date,text\n03/04/2024,One.\n25/04/2024,Two.\nragged\n",
            "../../b.txt.gz": gzip.compress(b"Three."),
            "inner.zip": zip_of({"c.tar": tar_of({"d.txt": b"Four."})}),
            "__MACOSX/._news.csv": b"\0\5",
            "authors.csv": b"name\nAnn\n",
            "logo.png": b"",
        }
        *records, rejected, three, four, side_table, logo = read(
            f"news.{ending}", ARCHIVE[ending](members)
        )
        assert [(record.member, record.text) for record in [*records, three, four]] == [
            ("a/news.csv", "One."),
            ("a/news.csv", "Two."),
            ("../../b.txt.gz", "Three."),
            ("inner.zip/c.tar/d.txt", "Four."),
        ]
        assert records[0].published.month == 4
        assert rejected.position == "a/news.csv, line 4"
        assert isinstance(side_table, Notice) and "authors.csv" in side_table.message
        assert "logo.png" in logo.message
        assert [path.name for path in tmp_path.iterdir()] == [f"news.{ending}"]

    def test_deferred_records_know_their_member(self, read, ending):
        [record] = read(f"news.{ending}", ARCHIVE[ending]({"a.csv": b"text\n<p>One.</p>"}))
        assert (record.member, record.text) == ("a.csv", "One.")

    @pytest.mark.parametrize(
        ("members", "message"),
        [({"a.png": b""}, "no file that nerpipe reads"), ({"a.csv": b"x\n1"}, "--text-column")],
    )
    def test_nothing_to_read_is_an_error(self, read, ending, members, message):
        with pytest.raises(SourceError, match=message):
            read(f"news.{ending}", ARCHIVE[ending](members))

    def test_nesting_is_limited(self, read, ending):
        content = zip_of({"a.txt": b"One."})
        for _ in range(limits.MAX_ARCHIVE_DEPTH - 1):
            content = zip_of({"a.zip": content})
        with pytest.raises(SourceError, match="nested more than 3 deep"):
            read(f"news.{ending}", ARCHIVE[ending]({"a.zip": content}))


def test_many_small_bombs_count_together(read, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1_000_000)
    bomb = bz2.compress(b"a" * 300_000)
    with pytest.raises(SourceError, match="decompression bomb"):
        read("news.tgz", ARCHIVE["tgz"]({f"{n}.txt.bz2": bomb for n in range(50)}))


@pytest.mark.parametrize("end", [1024, 1100, 1538, 2048])
def test_a_tar_cut_anywhere_is_damage(write, stream, end):
    content = tar_of({"a.txt": b"One.", "b.txt": b"Two."})
    assert texts_before_damage(stream(write("news.tar", content[:end])))[0] == "One."


def test_a_tar_without_its_checksum_is_damage(write, stream):
    content = ARCHIVE["tgz"]({"a.txt": b"One."})
    assert texts_before_damage(stream(write("news.tgz", content[:-4]))) == ["One."]


def test_a_cut_or_corrupt_zip_is_damage(write, stream):
    content = bytearray(zip_of({"a.txt": b"One.", "b.jsonl": FIRST}))
    assert texts_before_damage(stream(write("news.zip", content[:-30]))) == []
    content[300] ^= 0xFF
    assert texts_before_damage(stream(write("news.zip", content))) == ["One."]
