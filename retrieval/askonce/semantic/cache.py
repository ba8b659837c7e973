"""Downloads a model and converts it, once. Later starts read the cache, and need no network."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zlib
from importlib.util import find_spec
from pathlib import Path

from askonce.errors import ModelError
from askonce.progress import Progress, no_progress
from askonce.semantic.encoder import OnnxEncoder
from askonce.semantic.hub import REVISIONS, SOURCE_FILES, download

FORMAT = 4  # Raise this whenever the conversion changes.
TUNING = Path(__file__).with_name("tuning.npz")  # of the default model, from training/tuning
_DEFAULT_WEIGHTS = "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"  # SHA-256


def cache_folder(model: str) -> Path:
    """A local model is known by its files' sizes and times, so that replacing them converts it again."""
    source = Path(model).expanduser()
    name = f"{model} {REVISIONS.get(model)}"
    if source.is_dir():
        files = [(source / file).stat() for file in SOURCE_FILES if (source / file).exists()]
        name = f"{source.resolve()} {[(file.st_size, file.st_mtime_ns) for file in files]}"
    root = os.environ.get("ASKONCE_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "askonce")
    recipe = f"{FORMAT} {zlib.crc32(TUNING.read_bytes())} {name}"
    return Path(root).expanduser() / f"{source.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"


def is_cached(model: str) -> bool:
    return _identity(cache_folder(model)) is not None


def check_runtime(model: str) -> None:
    if any(find_spec(name) is None for name in ("onnxruntime", "tiktoken")):
        raise ModelError(
            f"The model {model} needs onnxruntime and tiktoken, which are left out where they have no builds. "
            "docs/deployment.md names the systems that have them. Set `ranker: tfidf` to do without the model."
        )


def load_encoder(model: str, progress: Progress = no_progress) -> OnnxEncoder:
    """`model` is a name on the Hugging Face Hub, or a folder in the sentence-transformers layout."""
    check_runtime(model)
    # Unless this is set before it loads, onnxruntime stores an id for the machine and reports its use to Microsoft.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    folder = cache_folder(model)
    try:
        return OnnxEncoder(folder, _identity(folder) or _build(model, folder, progress))
    except Exception as error:  # The hub client, the tokenizer and the runtime each raise kinds of their own.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        source = "its files" if _is_local(model) else "its name, the connection to the hub (HF_ENDPOINT names a mirror)"
        raise ModelError(
            f"The model {model} cannot be loaded: {cause}. Check {source} and the room and rights in "
            f"{folder.parent}, or set `ranker: tfidf` to do without it."
        ) from error


def _is_local(model: str) -> bool:
    return model.startswith((".", "~")) or Path(model).is_absolute() or Path(model).is_dir()


def _is_the_default(source: Path) -> bool:
    """By its weights, so that a copy in a local folder is tuned too."""
    with (source / "model.safetensors").open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == _DEFAULT_WEIGHTS


def _checksums(folder: Path) -> dict[str, int]:
    sums = {}
    for path in sorted(folder.iterdir()):
        if path.name != "manifest.json":
            with path.open("rb") as file:
                sums[path.name] = 0
                while block := file.read(1 << 20):
                    sums[path.name] = zlib.crc32(block, sums[path.name])
    return sums


def _identity(folder: Path) -> str | None:
    """None if the cache is missing or damaged. Damaged weights would load, and give wrong answers.

    Every start checks every byte, so a write that a power cut tore is found too, and none needs an fsync.
    """
    try:
        manifest = (folder / "manifest.json").read_bytes()
        return hashlib.sha256(manifest).hexdigest()[:16] if json.loads(manifest) == _checksums(folder) else None
    except (OSError, ValueError):
        return None


def _build(model: str, folder: Path, progress: Progress) -> str:
    from filelock import FileLock

    source = Path(model).expanduser()
    if _is_local(model) and (absent := [file for file in SOURCE_FILES if not (source / file).is_file()]):
        raise ModelError(f"there is no {source / absent[0]}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if identity := _identity(folder):  # Another process was first.
            return identity
        if not _is_local(model):
            source = download(model, progress)
        draft = folder.with_name(f"{folder.name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            progress("Converting the model", 0, 1)
            # In a process of its own, so that the memory it takes is given back.
            command = [sys.executable, "-P", "-m", "askonce.semantic.conversion", str(source), str(draft)]
            if _is_the_default(source):
                command.append(str(TUNING))
            done = subprocess.run(command, capture_output=True, errors="replace", check=False)
            if done.returncode:
                raise ModelError(
                    (done.stderr.strip().splitlines() or ["its conversion was killed, perhaps for lack of memory"])[-1]
                )
            (draft / "manifest.json").write_text(json.dumps(_checksums(draft)))
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
            progress("Converting the model", 1, 1)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        if identity := _identity(folder):
            return identity
        raise ModelError("its files changed as soon as they were written")
