"""URLs as a corpus's sources, against a local server."""

import pytest

from nerpipe.files import downloads
from tests.pipeline.harness import run_command, sorted_texts
from tests.pipeline.invented import articles, json_lines

RSS = {"Content_Type": "application/rss+xml"}


def feed(*numbers):
    items = (
        f"<item><guid>{n}00</guid><description>Invented wind {n}.</description></item>"
        for n in numbers
    )
    return f"<rss><channel>{''.join(items)}</channel></rss>"


@pytest.mark.parametrize("headers", [{"Content_Length": None}, {"ETag": '"never changes"'}])
def test_a_feed_is_fetched_again_and_keeps_what_has_scrolled_off(project, site, headers):
    project.run(site.put("/feed", feed(1, 2), **RSS, **headers))
    site.put("/feed", feed(2, 3), **RSS, **headers)
    run = project.refresh()
    assert (run["kept"], run["unchanged"]) == (1, 1)
    assert project.texts() == [f"Invented wind {number}." for number in (1, 2, 3)]

    site.put("/feed", feed(2, 3), **RSS, Last_Modified="Mon, 04 Mar 2024 10:00:00 GMT")
    assert project.refresh()["files_read"] == 0
    n_requests = len(site.requests)
    assert project.status()["pending_files"] == [] and len(site.requests) == n_requests
    assert not list(project.workspace.glob("corpora/news/downloads/*"))


@pytest.mark.parametrize("status", [503, 429, 404])
def test_an_outage_keeps_the_old_data_publishes_the_rest_and_fails(project, site, status):
    url, (old, new) = site.put("/news.rss", feed(1)), articles(2)
    project.run(url, project.write("a.jsonl", json_lines([old])).parent)
    project.write("b.jsonl", json_lines([new]))
    site.faults["/news.rss"] = [{"status": status}] * 3
    assert f"{url}: the server answers {status}" in project.fail(*run_command(url))
    assert project.texts() == sorted_texts(old, new, {"text": "Invented wind 1."})
    assert project.column("SELECT status FROM runs ORDER BY run_id") == ["complete", "failed"]


@pytest.mark.parametrize("path", ["/feed", "/news.rss"])
def test_a_notice_in_place_of_a_feed_is_no_document(project, site, path):
    project.run(site.put(path, feed(1), **RSS))
    site.put(path, "<html><body><p>Back soon.</p></body></html>", Content_Type="text/html")
    assert "web page" in project.fail(*run_command())
    assert project.texts() == ["Invented wind 1."]


def test_a_mistyped_address_is_not_remembered(project, site):
    assert "404" in project.fail(*run_command(f"{site.url}/news.rss"))
    assert not project.workspace.exists()


def test_a_dump_resumes_in_the_next_run_and_is_then_left_alone(project, site, monkeypatch):
    monkeypatch.setattr(downloads, "ALWAYS_FETCHED_BYTES", 100)
    news = articles(40)
    dump = json_lines(news).encode()
    url = site.put("/dump.jsonl", dump, ETag='"1"')
    site.faults["/dump.jsonl"] = [{"cut": 0}, {"cut": len(dump) - 50}] + [{"status": 502}] * 2
    assert url in project.fail(*run_command(url))
    site.bytes_sent = 0
    assert "no column" in project.fail(*run_command("--text-column", "body"))
    project.run("--text-column", "text")
    assert project.texts() == sorted_texts(*news) and site.bytes_sent < 2500 < len(dump)

    site.faults["/dump.jsonl"] = [{"cut": 0}]  # Its headers are enough.
    assert project.refresh()["files_read"] == 0 and len(site.requests) == 7
