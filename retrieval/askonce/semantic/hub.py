"""Fetches a model's files from the Hugging Face Hub, into the hub's own cache."""

import hashlib
import re
from pathlib import Path

from askonce.errors import ModelError
from askonce.progress import Progress, no_progress
from askonce.settings import DEFAULT_MODEL

# The tuning and the calibration hold for these very weights, whatever the hub's main branch comes to hold.
REVISIONS = {DEFAULT_MODEL: "d0638e6c9b1f30388df3fd3187951b547c422883"}

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
SOURCE_FILES = (_CONFIG, "modules.json", "1_Pooling/config.json", "tokenizer.json", _WEIGHTS)


def download(model: str, progress: Progress = no_progress) -> Path:
    """The folder that has the files. They stay there, so that a repair or a new conversion needs no network."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
    from tqdm import tqdm

    class Silent(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: object, **options: object) -> None:
            super().__init__(disable=True)

    commit = REVISIONS.get(model)
    kept = {file: try_to_load_from_cache(model, file, revision=commit) for file in SOURCE_FILES}
    paths = {file: Path(path) for file, path in kept.items() if isinstance(path, str)}
    damaged = {file for file, path in paths.items() if not _has_digest(path, _blob_name(path))}
    if len(paths) == len(SOURCE_FILES) and not damaged:
        return paths[_CONFIG].parent
    # One attempt. Left to itself, the client retries a hub that cannot be reached for minutes.
    get_hf_file_metadata(hf_hub_url(model, _CONFIG, revision=commit))

    def fetched(file: str, revision: str | None, *, again: bool) -> Path:
        return Path(hf_hub_download(model, file, revision=revision, force_download=again, tqdm_class=Silent))

    folder = fetched(_CONFIG, commit, again=_CONFIG in damaged).parent
    commit = folder.name  # A snapshot is named after its commit. Every file has to come from the same one.
    if _WEIGHTS in damaged or _WEIGHTS not in paths:
        (folder / _WEIGHTS).unlink(missing_ok=True)
        _fetch_blob(hf_hub_url(model, _WEIGHTS, revision=commit), folder.parent.parent / "blobs", progress)
    for file in SOURCE_FILES[1:]:
        fetched(file, commit, again=file in damaged and file != _WEIGHTS)
    return folder


def _fetch_blob(url: str, blobs: Path, progress: Progress) -> None:
    """Puts a file where the hub's client will find it. The client itself would start afresh after a restart."""
    from huggingface_hub import get_hf_file_metadata
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
    from tqdm import tqdm

    metadata = get_hf_file_metadata(url)
    digest, size = metadata.etag or "", metadata.size or 0
    blob, partial = blobs / digest, blobs / f"{digest}.partial"
    if not _is_digest(digest) or (blob.exists() and _has_digest(blob, digest)):
        return
    task = f"Downloading the model, {size / 1e6:,.0f} MB"

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: object, initial: int = 0, **options: object) -> None:
            super().__init__(initial=initial, disable=True)

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(task, int(self.n), size)

    with partial.open("ab") as file:
        if not size or file.tell() < size:
            progress(task, file.tell(), size)
            http_get(url, file, resume_size=file.tell(), headers=build_hf_headers(), tqdm_class=Reporter)
    if not _has_digest(partial, digest):
        partial.unlink()
        raise ModelError("its download arrived damaged")
    partial.replace(blob)


def _blob_name(path: Path) -> str:
    """Only the first link is followed. After a download through Xet there is a second, to a name of another kind."""
    return path.readlink().name if path.is_symlink() else ""


def _is_digest(name: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name) is not None


def _has_digest(path: Path, name: str) -> bool:
    """The hub names a large file after its SHA-256, and a small one after its id in git. It never checks them again."""
    if not _is_digest(name):  # A cache without links keeps no such names.
        return True
    digest = hashlib.sha256() if len(name) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == name
