from collections.abc import Callable

import pytest

from clew.cypher.plan import Match, Measure, Plan, Property, Rank, Step
from clew.graph_store.evidence import evidence
from clew.graph_store.progress import silent
from clew.graph_store.rehearsing import rehearse
from clew.graph_store.running import run
from clew.graph_store.space import Space


def test_real_questions_send_the_texts_that_were_rehearsed(
    vineyards: Space, named: Callable[..., Match], monkeypatch: pytest.MonkeyPatch
) -> None:
    price = Measure("value", property=Property("price", "number"))
    plans = [
        Plan("list", Match("Wine", where=(Step("MAKES", "in", named("Casa Alta")),))),
        Plan("list", Match("Wine", rank=Rank(price, descending=True))),
    ]
    texts: list[str] = []
    read = vineyards.domain.read

    def noting(query: str, *rest: object, **options: object) -> object:
        texts.append(query)
        return read(query, *rest, **options)

    monkeypatch.setattr(vineyards.domain, "read", noting)
    before = vineyards.refresh()
    rehearse(vineyards, silent)
    assert vineyards.refresh() == before
    rehearsed = set(texts)
    for plan in plans:
        assert evidence(vineyards, plan, run(vineyards, plan))
    assert set(texts) == rehearsed
