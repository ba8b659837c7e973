import hashlib
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from askonce.errors import ModelError
from askonce.semantic.cache import cache_folder, is_cached, load_encoder


def flip_last_bit(path):
    data = bytearray(path.read_bytes())
    data[-1] ^= 1
    path.write_bytes(data)


def test_a_local_folder_is_converted_once_and_again_when_its_files_change(tiny_model):
    def load(_=None):
        return load_encoder(str(tiny_model), lambda *report: reports.append(report))

    reports = []
    with ThreadPoolExecutor(3) as pool:
        (identity,) = {encoder.identity for encoder in pool.map(load, range(3))}
    assert reports.count(("Converting the model", 1, 1)) == 1
    flip_last_bit(tiny_model / "model.safetensors")
    assert load().identity != identity


def test_a_damaged_cache_is_noticed_and_built_again(tiny_model):
    model = str(tiny_model)
    sound = load_encoder(model)
    vectors, folder = sound.encode(["refund"]), cache_folder(model)
    for file in sorted(folder.iterdir()):
        data = file.read_bytes()
        for damage in (flip_last_bit, lambda path: path.write_bytes(b""), lambda path: path.unlink()):
            damage(file)
            assert not is_cached(model), file
            file.write_bytes(data)
    flip_last_bit(folder / "pieces.npy")
    repaired = load_encoder(model)
    assert repaired.identity == sound.identity  # So the stored vectors stay good.
    assert np.array_equal(repaired.encode(["refund"]), vectors)


def test_the_runtime_keeps_no_telemetry(kb, askonce, tiny_model, tmp_path, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "CI"):
        monkeypatch.delenv(name, raising=False)
    (home := tmp_path / "home").mkdir()
    (tmp_path / "config.yaml").write_text(f"model: {tiny_model}\n")
    kb.add("How do I get a refund?", "Yes")
    askonce("ask", "refund please", env={"HOME": str(home), "XDG_CACHE_HOME": str(home)})
    assert is_cached(str(tiny_model))
    assert list(home.iterdir()) == []


def test_a_model_that_cannot_be_converted_leaves_nothing(tiny_model, tmp_path):
    (tiny_model / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match="its architecture is gpt2"):
        load_encoder(str(tiny_model))
    assert [path for path in (tmp_path / "cache").iterdir() if path.suffix != ".lock"] == []


def test_a_missing_folder_or_file_is_named(tiny_model):
    with pytest.raises(ModelError, match=r"there is no .*absent/config\.json"):
        load_encoder(str(tiny_model / "absent"))
    (tiny_model / "model.safetensors").unlink()
    with pytest.raises(ModelError, match=r"there is no .*model\.safetensors"):
        load_encoder(str(tiny_model))


def test_a_cache_that_cannot_be_written_is_named(tiny_model, monkeypatch):
    monkeypatch.setenv("ASKONCE_CACHE", str(tiny_model / "config.json"))
    with pytest.raises(ModelError, match=r"rights in .*config\.json"):
        load_encoder(str(tiny_model))


@pytest.fixture
def ranges():
    """The first byte of each part of a file that the mirror was asked for."""
    return []


@pytest.fixture
def mirror(tiny_model, ranges):
    """A hub on loopback that has the tiny model under every name."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            data = (tiny_model / self.path.split("/", 5)[5]).read_bytes()
            start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
            self.send_response(206 if start else 200)
            if start:
                ranges.append(start)
                self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
            self.send_header("X-Repo-Commit", "c" * 40)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
            self.send_header("Content-Length", str(len(data) - start))
            self.end_headers()
            return data[start:]

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def nowhere():
    with socket.socket() as deaf:  # It is bound, so the port is nobody else's, and it does not listen.
        deaf.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{deaf.getsockname()[1]}"


def test_the_hub_is_needed_only_for_what_is_not_on_disk(kb, askonce, tmp_path, tiny_model, mirror, ranges, nowhere):
    def ask(hub):
        variables = {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(originals), "HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1"}
        done = askonce("ask", "refund please", "--json", "--explain", env=variables | {"HF_HOME": str(tmp_path)})
        result = json.loads(done.stdout)
        assert result["candidates"][0]["answer"] == "Yes"
        assert "Retrying" not in done.stderr
        assert ("Answering on words alone. The model acme/tiny" in done.stderr) == (result["ranker"] == "tfidf")
        return result["ranker"]

    originals = tmp_path / "hub"
    (tmp_path / "config.yaml").write_text("model: acme/tiny\n")
    kb.add("How do I get a refund?", "Yes")
    assert ask(nowhere) == "tfidf"
    weights = (tiny_model / "model.safetensors").read_bytes()
    blob = originals / "models--acme--tiny/blobs" / hashlib.sha256(weights).hexdigest()
    blob.parent.mkdir(parents=True, exist_ok=True)
    blob.with_suffix(".partial").write_bytes(weights[:1000])  # as a download that was broken off leaves it
    assert ask(mirror) == "hybrid"
    assert ranges == [1000]
    blob.symlink_to(blob.rename(originals / ("e" * 64)))  # as one through Xet leaves it
    converted = cache_folder("acme/tiny") / "pieces.npy"
    sound = converted.read_bytes()

    flip_last_bit(converted)
    assert ask(nowhere) == "hybrid"

    flip_last_bit(converted)
    flip_last_bit(next(originals.rglob("snapshots/*/model.safetensors")))
    assert ask(mirror) == "hybrid"
    assert converted.read_bytes() == sound

    originals.rename(tmp_path / "gone")
    assert ask(nowhere) == "hybrid"
