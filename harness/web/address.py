"""The address that a server's pages stand under."""

from dataclasses import dataclass
from urllib.parse import quote, urlsplit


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
