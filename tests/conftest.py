import os
import subprocess
import sys
from pathlib import Path

import pytest

from askonce import KnowledgeBase, Settings


@pytest.fixture
def kb(tmp_path):
    """An empty knowledge base on a real file, with no model."""
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as opened:
        yield opened


@pytest.fixture(scope="session")
def encoder():
    """The real default model. The first run downloads it."""
    from askonce.semantic.cache import load_encoder

    return load_encoder(Settings().model)


@pytest.fixture
def hybrid_kb(tmp_path, encoder):
    with KnowledgeBase(tmp_path / "faq.db", encoder=encoder) as opened:
        yield opened


@pytest.fixture
def askonce(tmp_path):
    """Runs the installed command in `tmp_path`, on the file of the `kb` fixture. config.yaml there selects tfidf."""
    (tmp_path / "config.yaml").write_text("ranker: tfidf\n")

    def run(*arguments, succeeds=True, env=None, **options):
        command = [Path(sys.executable).with_name("askonce"), *map(str, arguments)]
        environment = {
            k: v for k, v in os.environ.items() if k not in ("ASKONCE_TOKEN", "ASKONCE_DB", "ASKONCE_CONFIG")
        }
        done = subprocess.run(
            command, cwd=tmp_path, env=environment | (env or {}), capture_output=True, encoding="utf-8", **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == succeeds, done.stderr
        return done

    return run
