"""A user's own past messages: making them searchable, and finding them."""

import re
from datetime import datetime
from typing import Any

from clew.agent.documents.asking import Asked
from clew.agent.documents.findings import Hit
from clew.agent.documents.terms import said_terms, terms
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.said import Said, store_turn
from clew.graph_store.space import Space

_CLOSE = 0.35
"""The cosine from which a turn that shares no word with the question is still found."""
_QUESTION = 0.3
"""What a user once asked is a poorer source than what they stated."""
_ASKS = re.compile(r"^\W*(?:who|what|which|where|how|why)\b|[?\uff1f]\W*$", re.IGNORECASE)


def record(
    space: Space, user: str, turn: str, conversation: str, text: str, at: datetime
) -> dict[str, Any]:
    words = terms(text) + said_terms(text, at)
    return Said(space, user).record(turn, words, at, conversation=conversation, text=text)


def remember(space: Space, record: dict[str, Any], embedder: Embedder | None) -> None:
    if embedder:
        [vector] = embedder.embed([record["text"]]).tolist()
        record = record | {"vector": vector, "embedder": embedder.name}
    store_turn(space, record)


def recall(said: Said, asked: Asked, embedder: str, limit: int) -> list[Hit]:
    """Best first, and of two that are alike the later."""
    found = said.search(asked.words, asked.vector, embedder, limit)
    best = max((turn.words for turn in found), default=0.0) or 1.0
    hits = []
    for turn in found:
        if turn.held or turn.cosine >= _CLOSE:
            score = asked.fit(turn.cosine, turn.held * (1 + turn.words / best) / 2)
            score *= _QUESTION if is_question(turn.text) else 1.0
            hit = Hit(
                turn.key,
                turn.id,
                turn.text,
                document=turn.conversation,
                kind="turn",
                speaker=said.user,
                at=datetime.fromisoformat(turn.at),
                score=round(score, 4),
            )
            hits.append((hit, turn.seconds))
    hits.sort(key=lambda each: (-each[0].score, -each[1], each[0].id))
    return [hit for hit, _ in hits[:limit]]


def is_question(text: str) -> bool:
    return bool(_ASKS.search(text))
