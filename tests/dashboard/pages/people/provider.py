"""A small OpenID Connect provider on loopback. It signs in whoever `claims` describes, and checks its client."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

CLIENT_ID, CLIENT_SECRET = "countersign", "the client's secret"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims = {"sub": "1", "preferred_username": "new", "email": "new@example.com", "email_verified": True}
        self.token_claims, self.token_answer = {}, {}  # To make it misbehave.
        self.codes, self.key = {}, ec.generate_private_key(ec.SECP256R1())
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def configuration(self):
        endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")}
        return {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints}

    def authorize(self, asked):
        code = secrets.token_hex(8)
        self.codes[code] = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def token(self, sent):
        asked = self.codes.pop(sent["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
        if (proof, sent["client_secret"]) != (asked.get("code_challenge"), CLIENT_SECRET):
            return 400, {"error": "invalid_grant"}
        claims = {"iss": self.url, "aud": CLIENT_ID, "sub": self.claims["sub"], "exp": int(time.time()) + 600}
        token = jwt.encode(claims | self.token_claims, self.key, "ES256", {"kid": "only"})
        return 200, {"access_token": "granted", "token_type": "Bearer", "id_token": token, **self.token_answer}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, provider = urlsplit(self.path), self.server
        if url.path == "/authorization":
            self._answer(302, {}, Location=provider.authorize(dict(parse_qsl(url.query))))
        elif url.path == "/keys":
            key = jwt.algorithms.ECAlgorithm.to_jwk(provider.key.public_key(), as_dict=True)
            self._answer(200, {"keys": [key | {"kid": "only", "alg": "ES256"}]})
        else:
            self._answer(200, provider.claims if url.path == "/userinfo" else provider.configuration())

    def do_POST(self):
        self._answer(*self.server.token(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))))

    def _answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
