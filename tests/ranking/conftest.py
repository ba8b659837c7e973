from importlib.resources import files

import pytest

from askonce import KnowledgeBase, Settings


@pytest.fixture(scope="module")
def demo(tmp_path_factory, encoder):
    """The bundled FAQ, for asking only."""
    with KnowledgeBase(tmp_path_factory.mktemp("demo") / "faq.db", encoder=encoder) as kb:
        kb.import_file(str(files("askonce_bot") / "demo_faq.yaml"))
        yield kb


@pytest.fixture(params=["hybrid", "tfidf"])
def either_kb(request, tmp_path, encoder):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker=request.param), encoder=encoder) as kb:
        yield kb
