"""Private links, and the secret file by which they outlast a restart."""

import base64
import hmac
import secrets
from pathlib import Path

from parry.errors import ParryError
from parry.records.files import read_bytes, replace

SECRET_FILE = "links.secret"
SECRET_BYTES = 32
TOKEN_BYTES = 20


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
