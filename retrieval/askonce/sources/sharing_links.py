"""From the link that someone pastes to the address of the file behind it."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

_GOOGLE_FILE = re.compile(r"(?:/a/[^/]+)?/(spreadsheets|document|file)(?:/u/\d+)?/d/((?:e/)?[\w-]+)(?:/(\w*).*)?")
_GITHUB_FILE = re.compile(r"/([^/]+/[^/]+)/(?:blob|raw|edit)/(.+)")
_SECRET = re.compile(r"token|key|secret|sig|auth|pass|session", re.IGNORECASE)  # in the name of a query's parameter


@dataclass(frozen=True, slots=True)
class Link:
    download: str
    page: str | None = None  # where members may read the file. Empty if nowhere; None if wherever the download ends.


def resolve(address: str) -> Link:
    """Raises a ValueError if the address is malformed."""
    url = urlsplit(address)
    host = (url.hostname or "").removeprefix("www.")
    # Whoever has a shared document's link may be able to edit it, so members are never given that.
    if host in ("docs.google.com", "drive.google.com"):
        return Link(_google_download(url), "")
    if host == "dropbox.com":
        return Link(url._replace(query=urlencode(dict(parse_qsl(url.query)) | {"dl": "1"}), fragment="").geturl(), "")
    page = url._replace(query="", fragment="").geturl()
    if host == "github.com" and (found := _GITHUB_FILE.fullmatch(url.path)):
        repository, file = found.groups()
        page = f"https://github.com/{repository}/blob/{file}"
        return Link(f"https://raw.githubusercontent.com/{repository}/{file}", page)
    if (host == "gitee.com" and "/blob/" in url.path) or "/-/blob/" in url.path:  # The second is any GitLab.
        return Link(page.replace("/blob/", "/raw/", 1), without_secrets(page))
    return Link(url._replace(fragment="").geturl())


def without_secrets(address: str) -> str:
    """Without a user name and password, and without a query that holds a token or a signature."""
    url = urlsplit(address)
    query = "" if any(_SECRET.search(name) for name, _ in parse_qsl(url.query)) else url.query
    return url._replace(netloc=url.netloc.rpartition("@")[2], query=query).geturl()


def _google_download(url: SplitResult) -> str:
    found = _GOOGLE_FILE.fullmatch(url.path)
    if not found or (found[3] in ("export", "pub", "gviz") and re.search("format=|output=|tqx=", url.query)):
        return url._replace(fragment="").geturl()
    kind, key, _ = found.groups()
    if kind == "file":
        return f"https://drive.google.com/uc?export=download&id={key}"
    base, is_published = f"https://docs.google.com/{kind}/d/{key}", key.startswith("e/")
    if kind == "document":
        return f"{base}/pub" if is_published else f"{base}/export?format=docx"
    # The fragment follows the tab that is open, and the query may be that of an earlier one.
    tab = dict(parse_qsl(f"{url.query}&{url.fragment}")).get("gid", "")
    only_tab = f"&gid={tab}" if tab.isdigit() else ""
    if is_published:
        return f"{base}/pub?output=xlsx{only_tab and f'{only_tab}&single=true'}"
    return f"{base}/export?format=xlsx{only_tab}"
