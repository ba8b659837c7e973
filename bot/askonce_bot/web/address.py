"""Where the console listens, and the names by which it may be reached."""

import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from askonce.errors import AskonceError

_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_EVERYWHERE = ("0.0.0.0", "::")
_USUAL_PORT = 8000


@dataclass(frozen=True, slots=True)
class Address:
    listen: str
    port: int
    public_url: str = ""  # what people open, if a proxy or a name stands in front

    @classmethod
    def configured(cls, url: str, listen: str, port: int) -> "Address":
        """With port 0, an http address is taken to lead straight here, and an https one to a proxy."""
        parts = urlsplit(url)
        return cls(listen, port or (parts.scheme == "http" and parts.port) or _USUAL_PORT, url)

    @property
    def url(self) -> str:
        host = "127.0.0.1" if self.listen in _EVERYWHERE else self.listen
        return self.public_url.rstrip("/") or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def is_ours(self, host: str) -> bool:
        """Of a Host header. Any other name may be a stranger's, pointed at this server to get round the browser."""
        name = host_name(host)
        return name is not None and (name in _LOOPBACK or name == urlsplit(self.url).hostname or name == self.listen)

    def origins(self, host: str) -> set[str]:
        """The values of Origin that our own pages send. A proxy may have rewritten the Host header."""
        public = urlsplit(self.url.lower())
        default_port = ":443" if public.scheme == "https" else ":80"
        return {f"http://{host.lower()}", f"{public.scheme}://{public.netloc.removesuffix(default_port)}"}


def host_name(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
        return parts.hostname if parts.netloc == host and "@" not in host else None
    except ValueError:
        return None


def listening(listen: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        opened = socket.create_server((listen, port), family=socket.AF_INET6 if ":" in listen else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise AskonceError(
            f"The console cannot listen on {listen}:{port}: {cause}. Choose another with --port, or in the config."
        ) from None
    # Connections inherit it. Otherwise each body waits 40 ms for the headers to be acknowledged.
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return opened
