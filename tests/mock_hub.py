"""As much of the Hugging Face Hub's API as an upload to a Space uses, on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

OWNER, WRITE_TOKEN = "ann", "write-token"
_FIRST_FILES = {"docker": ["README.md"], "static": ["README.md", "index.html", "style.css"]}


@dataclass
class Space:
    sdk: str
    private: bool
    files: dict[str, bytes] = field(default_factory=dict)


class MockHub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Request)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.spaces, self.large_files, self.is_paid = {}, {}, True

    def answer(self, method, path, token, body):
        """A status and its JSON."""
        if method == "PUT":
            self.large_files[hashlib.sha256(body).hexdigest()] = body
            return 200, {}
        if token != WRITE_TOKEN:
            return 401, {"error": "Invalid username or password."}
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        if path == "/api/validate-yaml":
            return 200, {}
        if path.endswith(".git/info/lfs/objects/batch"):
            actions = {"upload": {"href": f"{self.address}/storage"}}
            return 200, {"objects": [each | {"actions": actions} for each in json.loads(body)["objects"]]}
        found = re.fullmatch(r"/api/spaces/([^/]+/[^/]+)(?:/(tree|preupload|commit)/main)?", path)
        if not found or found[1] not in self.spaces:
            return 404, {"error": "Not found"}
        return 200, self._of_space(*found.groups(), body)

    def _create(self, asked):
        name = f"{asked['organization'] or OWNER}/{asked['name']}"
        url = f"{self.address}/spaces/{name}"
        if not name.startswith(f"{OWNER}/"):
            return 403, {"error": "You don't have the rights to create a space under this namespace"}
        # The Hub asks for a plan before it looks whether the Space exists.
        if asked["sdk"] != "static" and not self.is_paid:
            return 402, {"error": "Docker Spaces require a PRO subscription."}
        if name in self.spaces:
            return 409, {"error": "You already created this space repo", "url": url}
        files = dict.fromkeys([".gitattributes", *_FIRST_FILES[asked["sdk"]]], b"")
        self.spaces[name] = Space(asked["sdk"], asked.get("visibility") == "private", files)
        return 200, {"url": url}

    def _of_space(self, name, action, body):
        space = self.spaces[name]
        match action:
            case "tree":
                return [{"type": "file", "path": path, "size": 0, "oid": "0"} for path in space.files]
            case "preupload":
                return {"files": list(map(_upload_mode, json.loads(body)["files"]))}
            case "commit":
                for line in body.splitlines():
                    self._apply(space, **json.loads(line))
                return {"commitUrl": f"{self.address}/spaces/{name}/commit/1", "commitOid": "1"}
        return {"id": name, "sdk": space.sdk, "private": space.private}

    def _apply(self, space, key, value):
        match key:
            case "file":
                space.files[value["path"]] = base64.b64decode(value["content"])
            case "lfsFile":
                space.files[value["path"]] = self.large_files[value["oid"]]
            case "deletedFile":
                del space.files[value["path"]]


def _upload_mode(file):
    is_binary = b"\0" in base64.b64decode(file["sample"])
    return {"path": file["path"], "uploadMode": "lfs" if is_binary else "regular", "shouldIgnore": False}


class _Request(BaseHTTPRequestHandler):
    def _respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        status, content = self.server.answer(self.command, urlsplit(self.path).path, token, body)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST = do_PUT = _respond

    def log_message(self, *_):
        """Silent, since the tests read what the client prints."""


@contextmanager
def mock_hub():
    with MockHub() as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.shutdown()
