"""A web server on loopback that misbehaves as it is told to."""

import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Site:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.files, self.headers = {}, defaultdict(dict)
        self.faults = defaultdict(list)
        """By path, one for each coming request: {"status": 503}, {"cut": 10}, {"stall": 10}…"""
        self.requests, self.bytes_sent, self.serves_ranges = [], 0, True

    def put(self, path, content, **headers):
        self.files[path] = content.encode() if isinstance(content, str) else content
        self.headers[path] = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server.site, urlsplit(self.path).path
        site.requests.append((self.path, self.headers, time.monotonic()))
        fault = site.faults[path].pop(0) if site.faults[path] else {}
        status = fault.get("status", 200 if path in site.files else 404)
        body = site.files[path] if status == 200 else b""
        headers = site.headers[path] | fault.get("headers", {})
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        if asked and status == 200 and site.serves_ranges:
            start, size = int(asked[1]), len(body)
            status, body = 206 if start < size else 416, body[start:]
            headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self._send(body[: fault.get("cut", fault.get("stall"))], fault.get("drip"))
        if "stall" in fault:
            self.rfile.read(1)  # Until the client gives up.

    def _send(self, body, drip):
        step = drip or len(body) or 1
        for start in range(0, len(body), step):
            self.server.site.bytes_sent += self.wfile.write(body[start : start + step])
            time.sleep(0.1 if drip else 0)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.site = Site(server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.site
        finally:
            server.shutdown()
