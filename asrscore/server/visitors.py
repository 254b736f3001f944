"""Who is asking: a browser, known by a random cookie, and whether it is plainly on this machine."""

import hashlib
import ipaddress
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.requests import cookie_parser

COOKIE = "asrscore_browser"

_SECRET = re.compile(r"[0-9a-f]{64}")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


@dataclass(frozen=True)
class Visitor:
    """`id` is a hash of the browser's cookie, so what is stored under it does not give the cookie away."""

    id: str
    is_local: bool

    @classmethod
    def of(cls, headers: Mapping[str, str], *, hosted: bool, secret: str | None = None) -> Visitor | None:
        """None for a browser that sent no cookie. `headers` must ignore case."""
        secret = secret or cookie_parser(headers.get("cookie", "")).get(COOKIE, "")
        if not _SECRET.fullmatch(secret):
            return None
        return cls(hashlib.sha256(secret.encode()).hexdigest()[:32], not hosted and _is_plainly_local(headers))


def new_secret() -> str:
    return secrets.token_hex(32)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _is_plainly_local(headers: Mapping[str, str]) -> bool:
    """A proxy or a tunnel can bring anyone to a loopback port, so any sign of one means that the visitor is not."""
    if any(name in headers for name in _PROXY_HEADERS):
        return False
    addresses = [f"//{headers.get('host', '')}", *([headers["origin"]] if "origin" in headers else [])]
    try:
        return all(is_loopback(urlsplit(address).hostname) for address in addresses)
    except ValueError:
        return False
