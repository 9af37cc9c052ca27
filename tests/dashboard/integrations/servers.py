"""A web server and a mail server on loopback, which keep what they are sent."""

import email
import email.policy
import json
import socketserver
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.received, self.status, self.logins = [], 200, []
        self.stalled, self.released = threading.Event(), threading.Event()


class Web(BaseHTTPRequestHandler):
    """Answers with the server's `status`, and at /stall only once it is `released`."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/stall":
            self.server.stalled.set()
            self.server.released.wait(60)
            return
        if self.server.status == 200:
            self.server.received.append({"path": self.path, **body})
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mail(socketserver.StreamRequestHandler):
    """Has no TLS, and refuses the mailbox gone@."""

    def handle(self):
        self.say("220 ready")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.say("354 go on")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(email.message_from_bytes(text, policy=email.policy.default))
            if verb == b"AUTH":
                self.server.logins.append(line.split()[-1])
            answers = {b"EHLO": "250-hello\r\n250 AUTH PLAIN", b"AUTH": "235 ok", b"QUIT": "221 bye"}
            self.say("550 no such mailbox" if b"<gone@" in line else answers.get(verb, "250 ok"))

    def say(self, line):
        self.wfile.write(f"{line}\r\n".encode())


@contextmanager
def serving(handler):
    with _Server(handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
