import base64
import gzip
import random
import time
from email.utils import formatdate

import pytest

from nerpipe.errors import SourceError
from nerpipe.files import downloads, http
from nerpipe.files.downloads import Download
from nerpipe.sources.discovery import find_files
from nerpipe.sources.reading import read_file
from nerpipe.sources.records import ReadOptions
from tests.sources.web_server import serving

DUMP = random.Random(0).randbytes(100_000)
FEED = "<rss><channel><item><description>Invented café news.</description></item></channel></rss>"


@pytest.fixture
def fetch(tmp_path):
    def fetch(url):
        download = Download(url, tmp_path / "downloads")
        download.fetch()
        return download.file.read_bytes()

    return fetch


@pytest.mark.parametrize("headers", [{}, {"ETag": '"1"'}])
@pytest.mark.parametrize("fault", ["cut", "stall"])
def test_a_broken_transfer_goes_on_where_it_stopped(site, fetch, monkeypatch, fault, headers):
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.3 if fault == "stall" else 60)
    site.faults["/a"] = [{fault: 20_000}] * 4  # More breaks than there are tries.
    assert fetch(site.put("/a", DUMP, **headers)) == DUMP
    assert site.bytes_sent < 1.1 * len(DUMP)


def test_only_silence_times_out(site, fetch, monkeypatch):
    monkeypatch.setattr(http, "SILENCE_SECONDS", 1)
    site.faults["/a"] = [{"drip": 6000}]
    assert fetch(site.put("/a", DUMP)) == DUMP
    assert len(site.requests) == 1


def test_a_server_without_ranges_is_asked_again_from_the_start(site, fetch):
    site.serves_ranges, site.faults["/a"] = False, [{"cut": 20_000}]
    assert fetch(site.put("/a", DUMP)) == DUMP


@pytest.mark.parametrize("later", [DUMP, DUMP[::-1], DUMP[:9000], DUMP + b"more"], ids=len)
def test_a_later_run_resumes_only_the_same_file(site, fetch, later):
    url = site.put("/a", DUMP)
    site.faults["/a"] = [{"cut": 60_000}] + [{"status": 503}] * 2
    with pytest.raises(SourceError, match=r"/a: the server answers 503 .* 3 tries"):
        fetch(url)
    site.bytes_sent = 0
    assert fetch(site.put("/a", later)) == later
    assert later != DUMP or site.bytes_sent < 45_000


@pytest.mark.parametrize("length", [None, 0, 1000])
def test_a_length_that_is_missing_or_too_small_cuts_nothing(site, fetch, length):
    assert fetch(site.put("/a", DUMP, Content_Length=length)) == DUMP


@pytest.mark.parametrize("serves_ranges", [True, False])
def test_a_length_that_is_too_large_is_an_error(site, fetch, serves_ranges):
    site.serves_ranges = serves_ranges
    with pytest.raises(SourceError, match=r"/a: the server sent 100,000 of the 200,000 bytes"):
        fetch(site.put("/a", DUMP, Content_Length=200_000))


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(site, fetch, monkeypatch, as_date):
    pauses = []
    monkeypatch.setattr(http.time, "sleep", pauses.append)
    wait = formatdate(time.time() + 300, usegmt=True) if as_date else "300"
    site.faults["/a"] = [{"status": 429, "headers": {"Retry-After": wait}}]
    assert fetch(site.put("/a", DUMP)) == DUMP
    assert 200 < max(pauses) <= 300


def test_a_long_retry_after_fails_without_another_request(site, fetch):
    site.faults["/a"] = [{"status": 503, "headers": {"Retry-After": "7200"}}]
    with pytest.raises(SourceError, match="120 minutes"):
        fetch(site.put("/a", DUMP))
    assert len(site.requests) == 1


def test_redirects_are_followed_without_the_password(site, fetch):
    site.faults["/old"] = [{"status": 308, "headers": {"Location": site.put("/a", DUMP)}}]
    assert fetch(site.url.replace("//", "//ann:s%40lt@") + "/old") == DUMP
    first, second = (headers for _, headers, _ in site.requests)
    assert first["Authorization"] == f"Basic {base64.b64encode(b'ann:s@lt').decode()}"
    assert second["User-Agent"].startswith("nerpipe/") and "Authorization" not in second


def test_a_loop_of_redirects_is_an_error(site, fetch):
    site.faults["/a"] = [{"status": 302, "headers": {"Location": "/a"}}] * 20
    with pytest.raises(SourceError, match="redirects that lead nowhere"):
        fetch(site.url + "/a")


def test_the_proxy_is_used(site, fetch, monkeypatch):
    with serving() as proxy:
        proxy.put("/a", DUMP)
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert fetch(site.url + "/a") == DUMP
    assert [request[0] for request in proxy.requests] == [site.url + "/a"] and not site.requests


def test_progress_is_logged_where_there_is_no_terminal(site, fetch, monkeypatch, caplog):
    monkeypatch.setattr(downloads, "_LOG_SECONDS", -1)
    with caplog.at_level("INFO", "nerpipe"):
        fetch(site.put("/a", DUMP * 20))
    assert "2 of 2 MB so far" in caplog.text


@pytest.mark.parametrize(
    ("path", "content", "headers"),
    [
        ("/news.rss", FEED, {"Content_Type": "text/html"}),
        ("/feed/", FEED, {"Content_Type": "application/rss+xml"}),
        ("/rss.php", FEED.encode("cp1252"), {"Content_Type": "text/xml; charset=iso-8859-1"}),
        ("/get", FEED, {"Content_Disposition": 'attachment; filename="news.xml"'}),
        ("/news.rss", gzip.compress(FEED.encode()), {"Content_Encoding": "gzip"}),
        ("/news.rss.gz", gzip.compress(FEED.encode()), {"Content_Encoding": "gzip"}),
    ],
    ids=lambda value: None if isinstance(value, bytes) else str(value)[:20],
)
def test_the_format_is_by_the_name_or_else_by_the_server(site, tmp_path, path, content, headers):
    download = Download(site.put(path, content, **headers) + "?key=a.b", tmp_path)
    download.fetch()
    assert [record.text for record in read_file(download, ReadOptions())] == ["Invented café news."]


def test_a_url_outside_a_corpus_is_downloaded_once_and_leaves_nothing(site, stream, tmp_path):
    assert [record.text for record in stream(site.put("/a.csv", "text\nInvented."))] == [
        "Invented."
    ]
    assert len(site.requests) == 1 and not list(tmp_path.rglob("bytes"))


def test_a_glob_follows_the_index_pages(site):
    site.put("/dumps/", '<a href="../">up</a><a href="2024/">a</a><a href="?sort=1">b</a>')
    site.put(
        "/dumps/2024/", '<a href="a.csv">a</a><a href="/dumps/2024/b.csv">b</a><a href="c.txt">'
    )
    assert find_files(f"{site.url}/dumps/*/*.csv").files == [
        f"{site.url}/dumps/2024/{name}.csv" for name in "ab"
    ]
