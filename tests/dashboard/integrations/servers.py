"""A web server and a mail server on loopback, which keep what they are sent."""

import base64
import email
import email.policy
import json
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 64

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.received, self.status, self.logins = [], 200, []
        self.tls, self.tls_first = None, False
        self.stalled, self.released = [], threading.Event()


class Web(BaseHTTPRequestHandler):
    """Answers with the server's `status`, and at /stall only once it is `released`."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/stall":
            self.server.stalled.append(body)
            self.server.released.wait(60)
            return
        if self.server.status == 200:
            self.server.received.append({"path": self.path, **body})
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mail(socketserver.StreamRequestHandler):
    """Refuses the mailbox gone@. It offers STARTTLS if the server has `tls`, or starts with it if `tls_first`."""

    def handle(self):
        with suppress(ssl.SSLError, ConnectionError):
            if self.server.tls_first:
                self.secure()
            self.converse()

    def finish(self):
        super().finish()
        self.request.close()

    def secure(self):
        self.rfile.close()
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.setup()

    def converse(self):
        self.say("220 ready")
        offers = "250-hello\r\n" + "250-STARTTLS\r\n" * bool(self.server.tls) + "250 AUTH PLAIN"
        while line := self.rfile.readline():
            verb = line[:4].upper()
            if verb == b"STAR":
                self.say("220 go on")
                self.secure()
                continue
            if verb == b"DATA":
                self.say("354 go on")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(email.message_from_bytes(text, policy=email.policy.default))
            if verb == b"AUTH":
                self.server.logins.append((base64.b64decode(line.split()[-1]), isinstance(self.request, ssl.SSLSocket)))
            answers = {b"EHLO": offers, b"AUTH": "235 ok", b"QUIT": "221 bye"}
            self.say("550 no such mailbox" if b"<gone@" in line else answers.get(verb, "250 ok"))

    def say(self, line):
        self.wfile.write(f"{line}\r\n".encode())


def self_signed(path):
    """A server's context for loopback. Its certificate is written to `path`, for a client to trust."""
    key, name, now = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    path.write_bytes(builder.sign(key, None).public_bytes(Encoding.PEM) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@contextmanager
def serving(handler):
    with _Server(handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
