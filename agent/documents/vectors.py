"""Keeping a space's vectors comparable: one embedder made them all."""

from clew.agent.documents.passages import readable
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.shelf import Shelf
from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress
from clew.graph_store.space import Space

_UNFINISHED = "a `clew embed` that was cut short"
_MOST_DIMENSIONS = 4096


def check_embedder(space: Space, embedder: Embedder, dimensions: int | None = None) -> None:
    stored = space.shelved
    if stored.embedder == embedder.name and dimensions in (None, stored.dimensions):
        return
    size = f" ({dimensions} dimensions)" if dimensions else ""
    raise UserError(
        f"The vectors of the space {space.name!r} come from {stored.embedder} "
        f"({stored.dimensions} dimensions) and cannot be compared with those of {embedder.name}"
        f"{size}. Use the same embedding model, or run `clew embed` to make them again."
    )


def vector_of(space: Space, embedder: Embedder, *texts: str) -> list[list[float]]:
    """Vectors that can be compared with those of the space's passages."""
    if space.passages:
        check_embedder(space, embedder)
    vectors = embedder.embed(texts)
    if space.passages:
        check_embedder(space, embedder, vectors.shape[1])
    return list(vectors.tolist())


def dimensions_of(embedder: Embedder) -> int:
    size = int(embedder.embed(["size"]).shape[1])
    if size > _MOST_DIMENSIONS:
        raise UserError(
            f"{embedder.name} makes vectors of {size:,} dimensions, and Neo4j indexes at most "
            f"{_MOST_DIMENSIONS:,}. Choose another embedding model."
        )
    return size


def embed_again(space: Space, embedder: Embedder, progress: Progress) -> int:
    from clew.agent.documents.theming import follow

    shelf, done, dimensions = Shelf(space), 0, dimensions_of(embedder)
    with space.locked():
        space.refresh()
        shelf.set_embedder(_UNFINISHED, space.shelved.dimensions)
        shelf.drop_vector_index()
        for label, marks in (("ClewPassage", {}), ("ClewSaid", {"embedder": embedder.name})):
            for rows in shelf.embedded(label):
                progress("embedding", done, max(done + len(rows), space.passages))
                vectors = embedder.embed([readable(context, text) for _, context, text in rows])
                keys = (row[0] for row in rows)
                shelf.set_vectors(label, dict(zip(keys, vectors.tolist(), strict=True)), **marks)
                done += len(rows)
        progress("embedding", done, done)
        if indexed := bool(shelf.count_passages()):
            shelf.create_indexes(dimensions)
        shelf.publish(indexed)
        follow(space, anew=True)
        shelf.publish(indexed=False)
        shelf.set_embedder(embedder.name, dimensions)
        space.refresh()
    return done
