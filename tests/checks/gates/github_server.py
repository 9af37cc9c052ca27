"""A server on loopback that answers as GitHub's REST API is documented to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

PAGE = 2


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.requests.append((self.path, self.headers.get("Authorization")))
        if server.troubles:
            return self.answer(*server.troubles.pop(0))
        if url.path not in server.resources:
            return self.answer(404, {}, {"message": "Not Found", "status": "404"})
        body = server.resources[url.path]
        if not isinstance(body, list):
            return self.answer(200, {}, body)
        page = int(parse_qs(url.query).get("page", ["1"])[0])
        items = body[(page - 1) * PAGE : page * PAGE]
        link = f'<{server.url}{url.path}?page=1>; rel="first", <{server.url}{url.path}?page={page + 1}>; rel="next"'
        headers = {"Link": link} if page * PAGE < len(body) else {}
        return self.answer(200, headers, {"total_count": len(body), "jobs": items} if "jobs" in url.path else items)

    def answer(self, status, headers, body):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving():
    """`resources` are bodies by path, where a list is paged. `troubles` are replies to give first."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.resources, server.troubles, server.requests = (
            f"http://127.0.0.1:{server.server_port}",
            {},
            [],
            [],
        )
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
