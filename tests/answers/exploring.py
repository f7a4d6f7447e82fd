"""Reach the explorer: inside the test's process, or as a real server for a browser."""

import contextlib
import csv
import io
import signal
import socket
import subprocess
import time

from bs4 import BeautifulSoup
from starlette.testclient import TestClient

from nerpipe.explorer.site import Site
from nerpipe.storage.workspace import Workspace
from tests.pipeline.harness import NERPIPE, PATIENCE

ORIGIN = "http://localhost:4300"


class Visitor(TestClient):
    def __init__(self, project, read_only=False):
        site = Site(Workspace(project.workspace), read_only)
        super().__init__(site.app, ORIGIN, headers={"X-Whole-Page": "1"})

    def page(self, url, status=200):
        response = self.get(url)
        assert response.status_code == status, url
        return BeautifulSoup(response.text, "lxml")

    def names(self, url, panel):
        return [cell.bdi.text for cell in self.page(url).select(f"#{panel} tbody th")]

    def table(self, url):
        response = self.get(url)
        assert response.headers["content-type"].startswith("text/csv")
        return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))

    def review(self, status=200, **request):
        body = {"corpus": "news", **request}
        response = self.post("/review", json=body, headers={"Origin": ORIGIN})
        assert response.status_code == status, response.text
        return response.json()

    def wait_for(self, answer):
        deadline = time.monotonic() + PATIENCE
        while (state := self.get("/state").json())["done"] < answer["ticket"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert state["error"] is None


@contextlib.contextmanager
def served(project, *options):
    """Yields the address. It must stop cleanly on Ctrl-C."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*NERPIPE, *project.arguments("explore", "--port", port, *options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            assert url in server.stderr.readline()
            yield url
        finally:
            server.send_signal(signal.SIGINT)
            log = server.communicate(timeout=PATIENCE)[1]
    assert server.returncode == 0 and "Traceback" not in log, log


@contextlib.contextmanager
def watched_page(browser, home, **options):
    """Fails the test if the page raises an error, opens a dialog or asks for anything beyond `home`."""
    page, trouble = browser.new_page(**options), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("console", lambda line: "Failed to load" in line.text or trouble.append(line.text))
    page.on(
        "request", lambda sent: sent.url.startswith((home, "blob:")) or trouble.append(sent.url)
    )
    try:
        yield page
    finally:
        page.close()
    assert trouble == []
