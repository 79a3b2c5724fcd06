"""A server on loopback with Wikimedia's and PubMed's layouts, which misbehaves on request."""

import bz2
import gzip
import hashlib
import json
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def dump_part(pages):
    """`pages` maps ids to texts."""
    body = "".join(
        f"<page><title>Page {id}</title><ns>0</ns><id>{id}</id>"
        f"<revision><text>{text}</text></revision></page>"
        for id, text in pages.items()
    )
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    return bz2.compress(f"{root}{body}</mediawiki>".encode())


def pubmed_file(abstracts):
    """`abstracts` maps PMIDs to texts, or to `None` for a deletion."""
    body = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><Abstract><AbstractText>{text}"
        "</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"
        if text
        else f"<DeleteCitation><PMID>{id}</PMID></DeleteCitation>"
        for id, text in abstracts.items()
    )
    return gzip.compress(f"<PubmedArticleSet>{body}</PubmedArticleSet>".encode(), mtime=0)


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    cut_after: int | None = None
    hold: threading.Event | None = None
    """Waited for after `cut_after` bytes, with the connection open."""


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    port: int


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.faults = defaultdict(list)
        """For each path, functions that each spoil one reply to a GET, in turn."""
        self.obeys_range = True
        self.lists_folders = True
        self.modified = formatdate(usegmt=True)
        self.ended = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ended.set()
        self.shutdown()
        self.server_close()

    def export(self, date, *parts, complete=True, wiki="enwiki"):
        """Publish content file exports, and return their paths."""
        folder = f"/other/mediawiki_content_current/{wiki}/{date}/xml/bzip2/"
        files = {f"{wiki}-{date}-p{min(p)}p{max(p)}.xml.bz2": dump_part(p) for p in parts}
        self.files |= {folder + name: body for name, body in files.items()}
        if complete:
            sums = (
                f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files)
            )
            self.files[f"{folder}SHA256SUMS"] = "".join(sums).encode()
        return [folder + name for name in files]

    def legacy(self, date, *parts, status="done", job="articlesdump"):
        folder = f"/enwiki/{date}/"
        kind = f"enwiki-{date}-pages-articles" + ("-multistream" if "multi" in job else "")
        files = {
            f"{kind}{n}.xml-p{min(p)}p{max(p)}.bz2": dump_part(p) for n, p in enumerate(parts, 1)
        }
        paths = [folder + name for name in files]
        if "multi" in job:
            files[f"{kind}-index1.txt-p1p9.bz2"] = bz2.compress(b"600:1:Page 1\n")
        self.files |= {folder + name: body for name, body in files.items()}
        listed = {
            name: {
                "size": len(body),
                "url": folder + name,
                "md5": hashlib.md5(body).hexdigest(),
                "sha1": hashlib.sha1(body).hexdigest(),
            }
            for name, body in sorted(files.items())
        }
        jobs = {"sitestatstable": {"status": "done"}, job: {"status": status, "files": listed}}
        self.files[f"{folder}dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()
        return paths

    def pubmed(self, folder, year, number, abstracts):
        name = f"pubmed{year}n{number:04}.xml.gz"
        path, body = f"/pubmed/{folder}/{name}", pubmed_file(abstracts)
        self.files |= {
            "/pubmed/baseline/README.txt": b"Terms",
            "/pubmed/updatefiles/README.txt": b"Terms",
            path: body,
            f"{path}.md5": f"MD5({name})= {hashlib.md5(body).hexdigest()}\n".encode(),
        }
        return path

    def remove(self, prefix):
        self.files = {
            path: body for path, body in self.files.items() if not path.startswith(prefix)
        }

    def fetched(self):
        """The paths of the data files that have been asked for since the last call."""
        requests, self.requests = self.requests, []
        paths = [request.path for request in requests if request.method == "GET"]
        return sorted(path for path in paths if path.endswith((".gz", ".bz2")))

    def reply(self, path, wanted_range):
        if path.endswith("/"):
            return self._index(path)
        if path not in self.files:
            return Reply(404, b"<html>Not found</html>")
        body = self.files[path]
        if not (wanted_range and self.obeys_range):
            return Reply(200, body, {"Last-Modified": self.modified})
        start = int(wanted_range.removeprefix("bytes=").removesuffix("-"))
        if start >= len(body):
            return Reply(416, headers={"Content-Range": f"bytes */{len(body)}"})
        span = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return Reply(206, body[start:], {"Content-Range": span})

    def _index(self, folder):
        sizes = {}
        for path, body in self.files.items():
            if path.startswith(folder):
                name, slash, _ = path.removeprefix(folder).partition("/")
                sizes[name + slash] = "-" if slash else len(body)
        if not (sizes and self.lists_folders):
            return Reply(404)
        lines = [f'<a href="{n}">{n}</a>   2026-01-10 14:05  {sizes[n]}' for n in sorted(sizes)]
        page = ["<html><pre>", '<a href="../">Parent Directory</a>', *lines, "</pre></html>"]
        return Reply(200, "\n".join(page).encode())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        mirror = self.server
        request = Request(self.command, self.path, dict(self.headers), self.client_address[1])
        mirror.requests.append(request)
        reply = mirror.reply(self.path, self.headers["Range"])
        if self.command == "GET" and mirror.faults[self.path]:
            reply = mirror.faults[self.path].pop(0)(reply)
        self.send_response_only(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(reply.body[: reply.cut_after])
        if reply.hold:
            reply.hold.wait(60)
        self.close_connection = reply.cut_after is not None

    do_HEAD = do_GET
