"""Private links: the address they stand under, and the secret file they outlast a restart by."""

import base64
import hmac
import secrets
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from parry.errors import ParryError
from parry.records.files import read_bytes, replace

SECRET_FILE = "links.secret"
SECRET_BYTES = 32
TOKEN_BYTES = 20


@dataclass(frozen=True)
class Address:
    """How visitors reach a server: on loopback alone or not, and at the `url` of any proxy."""

    loopback: bool = True
    url: str | None = None

    @property
    def prefix(self) -> str:
        """The path under which the proxy shows the pages."""
        return quote(urlsplit(self.url or "").path.rstrip("/"), safe="/%~:@!$&'()*+,;=")


LOCAL = Address()


def secret_in(folder: Path) -> bytes:
    """Made on first use."""
    path = folder / SECRET_FILE
    if not path.exists():
        replace(path, secrets.token_hex(SECRET_BYTES).encode())
    secret = read_bytes(path).strip()
    if len(secret) < SECRET_BYTES:
        raise ParryError("the secret is damaged; delete it to get new links", path)
    return secret


def token_for(secret: bytes, holder: str) -> str:
    digest = hmac.digest(secret, holder.encode(), "sha256")
    return base64.b32encode(digest[:TOKEN_BYTES]).decode().lower()
