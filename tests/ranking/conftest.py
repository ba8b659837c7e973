from importlib.resources import files

import pytest

from askonce import KnowledgeBase, Settings


@pytest.fixture(scope="module")
def demo(tmp_path_factory, views):
    """The bundled FAQ, for asking only."""
    with KnowledgeBase(tmp_path_factory.mktemp("demo") / "faq.db", encoder=views) as kb:
        kb.import_file(str(files("askonce_bot") / "demo_faq.yaml"))
        yield kb


@pytest.fixture(params=["hybrid", "tfidf"])
def either_kb(request, tmp_path, views):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker=request.param), encoder=views) as kb:
        yield kb
