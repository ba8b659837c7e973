"""Times the peers. It runs in an environment of its own, with peers.txt installed, and talks JSON on its streams."""

import json
import statistics
import sys
import tempfile
import time

_WARM_UP = 20  # calls that are not counted


def times_ms(call, inputs):
    times = []
    for item in inputs:
        start = time.perf_counter()
        call(item)
        times.append((time.perf_counter() - start) * 1000)
    return times[_WARM_UP:]


def median_ms(call, inputs):
    return statistics.median(times_ms(call, inputs))


def by_language(call, messages):
    """The median over all, over the English ones and over the Chinese ones."""
    times = list(zip(messages[_WARM_UP:], times_ms(call, messages), strict=True))
    kinds = ({True, False}, {True}, {False})
    return [statistics.median(ms for text, ms in times if text.isascii() in kind) for kind in kinds]


def lexical(phrasings, messages):
    """Both are lists of terms."""
    import bm25s
    import tantivy

    start = time.perf_counter()
    bm25 = bm25s.BM25(backend="numba")
    bm25.index(phrasings, show_progress=False)
    rebuild = time.perf_counter() - start

    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="whitespace", index_option="freq")
    schema = builder.build()
    index = tantivy.Index(schema)
    writer = index.writer(1_000_000_000, 1)
    for terms in phrasings:
        writer.add_document(tantivy.Document(text=" ".join(terms)))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def by_tantivy(terms):
        clauses = [(tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", term, "freq")) for term in terms]
        return searcher.search(tantivy.Query.boolean_query(clauses), 10, count=False)

    return {
        "bm25s": median_ms(lambda terms: bm25.retrieve([terms], k=10, show_progress=False), messages),
        "tantivy": median_ms(by_tantivy, messages),
        "bm25s rebuild": rebuild * 1000,
    }


def embedding(model, phrasings, messages):
    """The usual pipeline: encode the message, and take the best cosine."""
    encode = _sentence_transformers(model)
    stored = encode(phrasings)
    return {"ms": by_language(lambda text: (stored @ encode([text])[0]).argmax(), messages)}


def real_messages(library, model, faqs, streams, batches):
    """Mean ms for a text. A stream has pairs of an FAQ's name and a message. A batch is only encoded."""
    encode = {"sentence-transformers": _sentence_transformers, "fastembed": _fastembed}[library](model)
    stored = {name: encode(questions) for name, questions in faqs.items()}

    def best(asked):
        name, text = asked
        return (stored[name] @ encode([text])[0]).argmax()

    found = {name: statistics.mean(times_ms(best, stream)) for name, stream in streams.items()}
    for name, texts in batches.items():
        start = time.perf_counter()
        encode(texts)
        found[name] = (time.perf_counter() - start) * 1000 / len(texts)
    return found


def _sentence_transformers(model):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model, model_kwargs={"dtype": "float32"})
    return lambda texts: encoder.encode(texts, normalize_embeddings=True)


def _fastembed(model):
    """The same weights on ONNX Runtime, in float32. PyTorch exports them."""
    import numpy as np
    import torch
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from transformers import AutoModel, AutoTokenizer

    network, tokenizer = AutoModel.from_pretrained(model, dtype="float32"), AutoTokenizer.from_pretrained(model)
    example = dict(tokenizer(["a short text", "and a somewhat longer one"], padding=True, return_tensors="pt"))
    with tempfile.TemporaryDirectory() as exported:
        shapes = {name: {0: "batch", 1: "length"} for name in example}
        torch.onnx.export(network.eval(), (), f"{exported}/model.onnx", kwargs=example, dynamic_shapes=shapes)
        network.config.save_pretrained(exported)
        tokenizer.save_pretrained(exported)
        TextEmbedding.add_custom_model(
            "peer", PoolingType.CLS, True, ModelSource(hf="peer"), network.config.hidden_size, "model.onnx"
        )
        encoder = TextEmbedding("peer", specific_model_path=exported)

    def encode(texts):
        order = np.argsort([len(text) for text in texts])  # as sentence-transformers does, to pad less
        return np.array(list(encoder.embed([texts[at] for at in order], batch_size=32)))[order.argsort()]

    return encode


def vectors(model, texts):
    return {"vectors": _sentence_transformers(model)(texts).tolist()}


if __name__ == "__main__":
    job = {job.__name__: job for job in (lexical, embedding, real_messages, vectors)}[sys.argv[1]]
    print(json.dumps(job(**json.load(sys.stdin))))
