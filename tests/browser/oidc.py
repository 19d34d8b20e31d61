"""A small OpenID Connect provider on loopback. It believes whoever says who they are."""

import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

FORM = """<form method="post"><label>E-mail <input name="email"></label>
<label>Verified <input type="checkbox" name="verified" checked></label>
<button>Continue</button>
<button name="outcome" value="refused">Refuse</button>
<button name="outcome" value="forged">Sign with another key</button></form>"""
REFUSAL = {"error": "access_denied", "error_description": "Your <b>account</b> is gesperrt ☹"}


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, {"kid": "only"})
        self.tokens_by_code = {}
        self.is_down = False
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def secrets_for(self, dashboard_url):
        return f"""[auth]
redirect_uri = "{dashboard_url}/oauth2callback"
cookie_secret = "{secrets.token_hex(32)}"
client_id = "occ"
client_secret = "shared"
server_metadata_url = "{self.url}/metadata"
"""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        if self.server.is_down:
            self._reply(503, {})
        elif self.path == "/metadata":
            self._json(
                issuer=url,
                authorization_endpoint=f"{url}/authorize",
                token_endpoint=f"{url}/token",
                jwks_uri=f"{url}/keys",
            )
        elif self.path == "/keys":
            self._json(keys=[self.server.key.as_dict(private=False)])
        else:
            self._reply(200, {"Content-Type": "text/html"}, FORM)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            token = self.server.tokens_by_code.pop(form["code"])
            self._json(id_token=token, access_token="unused", token_type="Bearer")
            return
        query, code = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_hex()
        claims = {
            "iss": self.server.url,
            "aud": query["client_id"],
            "nonce": query["nonce"],
            "iat": int(time.time()),
            "exp": int(time.time()) + 3600,
            "sub": form.get("email", "nobody"),
            "email": form.get("email"),
            "email_verified": "verified" in form,
        }
        key = RSAKey.generate_key(2048) if form.get("outcome") == "forged" else self.server.key
        self.server.tokens_by_code[code] = jwt.encode({"alg": "RS256", "kid": "only"}, claims, key)
        answer = REFUSAL if form.get("outcome") == "refused" else {"code": code}
        back = f"{query['redirect_uri']}?{urlencode(answer | {'state': query['state']})}"
        self._reply(303, {"Location": back})

    def log_message(self, *_):
        pass

    def _json(self, **content):
        self._reply(200, {"Content-Type": "application/json"}, json.dumps(content))

    def _reply(self, status, headers, body=""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())
