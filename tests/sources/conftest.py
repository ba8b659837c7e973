import csv
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from askonce.inbox import Inbox
from askonce.sources import Mirror, Origin, read_origin

FAQ = {
    "How do I reset my password?": "Open Settings, choose Security, and press Reset.",
    "Do you ship abroad?": "We deliver to every country in Europe.",
    "Where are the logs?": "They are in the data folder, beside the database.",
    "Is there a free plan?": "The first three projects cost nothing.",
}


class Sheet:
    """A CSV file that is a source. `rows` maps questions to answers."""

    def __init__(self, kb, path, rows=FAQ):
        self.kb, self.path, self.rows, self.mirror = kb, path, dict(rows), Mirror(kb)

    def save(self):
        with self.path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("question", "answer"), *self.rows.items()])
        return self.path

    def add(self, **options):
        return self.mirror.add(read_origin(Origin(str(self.save()))), **options)

    @property
    def source(self):
        return next(source for source in self.mirror.sources() if source.origin.is_at(str(self.path)))

    def attempt(self, **options):
        self.save()
        return self.mirror.sync(self.source.id, **options)

    def sync(self, **options):
        outcome = self.attempt(**options)
        assert outcome.failure is None, outcome.failure
        return outcome.report

    def replace(self, old, question, answer=None):
        self.rows = {question if q == old else q: (q == old and answer) or a for q, a in self.rows.items()}

    def stored(self):
        return {entry.question: entry.answer for entry in self.kb.entries()}

    def cards(self):
        return Inbox(self.kb).cards("shared")


@pytest.fixture
def new_sheet(kb, tmp_path):
    return lambda name="faq.csv", rows=FAQ, into=kb: Sheet(into, tmp_path / name, rows)


@pytest.fixture
def sheet(new_sheet):
    """Already a source, whose entries have the ids 1 to 4."""
    made = new_sheet()
    made.add()
    return made


class Site(ThreadingHTTPServer):
    """A web server on loopback. A page is its body, its status and its headers, or a function of the handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def serve(self, path, body="", status=200, **headers):
        data = body.encode() if isinstance(body, str) else body
        self.pages[path] = (data, status, {name.replace("_", "-"): value for name, value in headers.items()})
        return self.url(path)

    def redirect(self, path, to):
        return self.serve(path, status=302, location=to)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        page = self.server.pages.get(self.path, (b"", 404, {}))
        with suppress(ConnectionError):
            if callable(page):
                page(self)
                return
            data, status, headers = page
            asked = (("etag", "If-None-Match"), ("last-modified", "If-Modified-Since"))
            if any(own in headers and headers[own] == self.headers[theirs] for own, theirs in asked):
                data, status = b"", 304
            self.send_response(status)
            for name, value in ({"content-length": len(data)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def new_site(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    sites = []

    def start():
        sites.append(Site())
        return sites[-1]

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(new_site):
    return new_site()
