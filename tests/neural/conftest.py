"""One tiny model, trained once."""

import pytest

from clew.agent.neural import examples
from clew.agent.neural.arrays import ENGINES
from support import guild
from support.potteries import agent_on


@pytest.fixture(scope="package", autouse=True)
def _little_generated():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(examples, "GENERATED", 24)
        patch.setattr(examples, "FACTS", 75)
        yield


@pytest.fixture(scope="package")
def _guild(neo4j_server, tmp_path_factory, _little_generated):
    pytest.importorskip("torch")
    with agent_on(neo4j_server) as agent:
        agent.load(guild.write(tmp_path_factory.mktemp("guild") / "g.jsonl"), allow_shared=True)
        guild.give_examples(agent)
        agent.train(engines=ENGINES)
        yield agent


@pytest.fixture
def trained(_guild):
    """Model 1 is on, as it was if it passed its gate."""
    was_on = _guild.models()[0].active
    yield _guild
    _guild.use_model(1 if was_on else None)
