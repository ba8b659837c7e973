"""Downloads, within limits on time, size and redirects, and never from a private address that nobody named."""

import asyncio
import ipaddress
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message
from functools import cached_property, partial
from typing import Any, Self

import httpx

from askonce.sources.source_errors import SourceError

MAX_REDIRECTS = 8

_HEADERS = {"User-Agent": "askonce", "Accept-Encoding": "gzip"}
_WEB_PORTS = (None, 80, 443)


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server say that nothing has changed."""

    etag: str = ""
    modified: str = ""


UNCONDITIONAL = Validators()


@dataclass(frozen=True, slots=True)
class Download:
    data: bytes
    url: str  # after any redirects
    content_type: str
    filename: str  # as the server suggests it, if it does
    validators: Validators


class Fetcher:
    """For one source and its pictures. Of private addresses, only the server of `named` is reached.

    It blocks, so it must not be used on an event loop. It runs one of its own, since only that can put one limit on a
    whole fetch: a socket's timeout starts anew with each byte.
    """

    def __init__(self, named: str = "") -> None:
        self._named = _checked_url(named) if named else None
        self._named_peer: str | None = None
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def get(self, address: str, *, seconds: float, size: int, known: Validators = UNCONDITIONAL) -> Download | None:
        """None if the server says that it is as `known`."""
        try:
            return self._runner.run(asyncio.wait_for(self._follow(_checked_url(address), size, known), seconds))
        except TimeoutError as error:
            raise SourceError("too_slow", f"{seconds:g}") from error
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
            # The last two come of a malformed name in a redirect, and of a kind of proxy that httpx cannot use.
            raise SourceError("unreachable", str(error).rstrip(".")[:200] or type(error).__name__) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if "_client" in vars(self):
            self._runner.run(self._client.aclose())
        self._runner.close()

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        """Made on first use, since loading the certificates takes a moment and most files need no fetch."""
        return httpx.AsyncClient(headers=_HEADERS, timeout=None)

    async def _follow(self, url: httpx.URL, size: int, known: Validators) -> Download | None:
        conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.modified}
        headers = {name: value for name, value in conditions.items() if value and value.isascii()}
        request = self._client.build_request("GET", url, headers=headers)
        for _ in range(MAX_REDIRECTS + 1):
            url = _checked_url(str(request.url))
            await self._check_name(url)
            request.extensions = {**request.extensions, "trace": partial(self._check_peer, url, set())}
            response = await self._client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return None if response.status_code == 304 and headers else await _download(response, size)
            finally:
                await response.aclose()
            request = response.next_request
        raise SourceError("too_many_redirects", str(MAX_REDIRECTS))

    def _is_named(self, url: httpx.URL) -> bool:
        """The same host on the web's own ports counts too, since a site moves its visitors from http to https."""
        named = self._named
        if named is None or url.host != named.host:
            return False
        return url.port == named.port or (url.port in _WEB_PORTS and named.port in _WEB_PORTS)

    async def _check_name(self, url: httpx.URL) -> None:
        if self._is_named(url):
            return
        try:
            found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        except socket.gaierror:
            return  # A proxy may know the name. Without one, connecting fails in its turn.
        if not all(is_public(str(address[0])) for *_, address in found):
            raise SourceError("private_address", url.netloc.decode())

    async def _check_peer(self, url: httpx.URL, dialled: set[str], event: str, details: Mapping[str, Any]) -> None:
        """Follows httpcore's trace. A name can resolve to a public address when checked, and to a private one next."""
        if event == "connection.connect_tcp.started":
            dialled.add(details["host"])
        elif event == "connection.connect_tcp.complete" and url.raw_host.decode() in dialled:  # or else a proxy
            stream = details["return_value"]
            peer = stream.get_extra_info("server_addr")[0]
            if self._is_named(url):
                self._named_peer = self._named_peer or peer
                if not is_public(self._named_peer):
                    return
            if not is_public(peer):
                await stream.aclose()
                raise SourceError("private_address", url.netloc.decode())


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)


def _checked_url(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
        is_usable = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError) as error:
        raise SourceError("bad_address", repr(address[:100])) from error
    if not is_usable:
        raise SourceError("bad_address", repr(address[:100]))
    return url


async def _download(response: httpx.Response, size: int) -> Download:
    headers = response.headers
    if response.status_code in (401, 403):
        raise SourceError("login")
    if response.status_code != 200:
        raise SourceError("status", f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}")
    # One layer of gzip makes a chunk a thousand times as large at most. Anything else could fill the memory at once.
    if headers.get("content-encoding", "").lower() not in ("", "identity", "gzip", "utf-8"):
        raise SourceError("unreachable", "it is compressed in a way that was not asked for")
    if int(headers.get("content-length", 0)) > size:
        raise SourceError("too_large", f"{size:,}")
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > size:
            raise SourceError("too_large", f"{size:,}")
    described = Message()
    described["Content-Disposition"] = headers.get("content-disposition", "")
    return Download(
        bytes(data),
        str(response.url),
        headers.get("content-type", "").partition(";")[0].strip().lower(),
        described.get_filename(""),
        Validators(headers.get("etag", ""), headers.get("last-modified", "")),
    )
