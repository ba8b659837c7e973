"""Times the peers. It runs in an environment of its own, with peers.txt installed, and talks JSON on its streams."""

import json
import statistics
import sys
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


def embedding(models, phrasings, messages):
    """The usual pipeline: encode the message, and take the best cosine. A second model is for English alone."""
    from sentence_transformers import SentenceTransformer

    encoders = [SentenceTransformer(model, model_kwargs={"dtype": "float32"}) for model in models]
    stored = [encoder.encode(phrasings, normalize_embeddings=True) for encoder in encoders]

    def best(text):
        used = zip(stored, encoders if text.isascii() else encoders[:1], strict=False)
        return sum(vectors @ encoder.encode(text, normalize_embeddings=True) for vectors, encoder in used).argmax()

    return {"ms": by_language(best, messages)}


def vectors(model, texts):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model, model_kwargs={"dtype": "float32"})
    return {"vectors": encoder.encode(texts, normalize_embeddings=True).tolist()}


if __name__ == "__main__":
    job = {"lexical": lexical, "embedding": embedding, "vectors": vectors}[sys.argv[1]]
    print(json.dumps(job(**json.load(sys.stdin))))
