import uuid
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from clew.agent.english import analyse
from clew.graph_store.connection import counting
from clew.graph_store.ledger import Ledger
from support.remembering import START, Talk


def records(space):
    query = "MATCH (n:ClewTold|ClewCue {space: $space}) RETURN properties(n) AS stored"
    return [row["stored"] for row in space.records.read(query, {"space": space.name})]


def test_a_fact_told_twice_is_one_fact_with_two_sources(talk):
    [fact] = talk.tell("I live in Ghent").new
    again = talk.tell("My home is Ghent")
    assert (again.new, [each.id for each in again.confirmed]) == ((), [fact.id])
    first, second = talk.memory.get(fact.id).turns
    assert talk.memory.forget_turns([first]) == []
    assert talk.ask("where do I live?") == ["Ghent"]
    assert [each.id for each in talk.memory.forget_turns([second])] == [fact.id]


def test_a_new_home_ends_the_old_which_stays_askable(talk):
    talk.tell("I moved to Riga in 2019")
    kept = talk.tell("I moved to Vilnius in 2023")
    [old], [new] = kept.superseded, kept.new
    assert (old.since.year, old.until.year, old.ended_by) == (2019, 2023, new.id)
    assert new.learned == talk.now
    assert talk.ask("where do I live?") == ["Vilnius"]
    assert talk.ask("where did I live before?") == ["Riga"]
    assert talk.ask("where did I live in 2021?") == ["Riga"]
    assert talk.ask("where did I live in 2015?") == []


def test_a_mistake_was_never_true(talk):
    talk.tell("I live in Lyon")
    talk.tell("Actually, I live in Lille")
    assert talk.ask("where do I live?") == ["Lille"]
    assert talk.ask("where did I live before?") == []


def test_forgetting_a_newer_fact_leaves_the_older_past_but_undoing_its_turn_restores_it(talk):
    talk.tell("I work at Lumen")
    [orbis] = talk.tell("I work at Orbis now").new
    talk.memory.forget_turns(orbis.turns)
    assert talk.ask("where do I work?") == ["Lumen"]
    [orbis] = talk.tell("I work at Orbis now").new
    talk.memory.forget([orbis.id])
    assert talk.ask("where do I work?") == []
    assert talk.ask("where did I work before?") == ["Lumen"]
    assert [fact.ended_by for fact in talk.memory.facts()] == [None]


def test_a_forgotten_value_is_in_no_record_and_nothing_is_orphaned(memory_store):
    space = memory_store.space(uuid.uuid4().hex)
    talk = Talk(space)
    talk.tell("I work for Nordwind as a designer")
    talk.tell("I don't work for Nordwind any more")
    assert len(talk.forget("forget where I work")) == 2
    assert "nordwind" not in str(records(space)).lower()
    assert talk.ask("what's my job?") == ["designer"]
    assert len(talk.memory.forget_all()) == 1
    assert records(space) == []


def test_statements_made_at_once_leave_one_home(talk):
    towns = ["Oslo", "Lima", "Riga", "Bern", "Cork", "Graz"]
    readings = [talk.understand(f"I live in {town}").readings[0] for town in towns]
    with ThreadPoolExecutor(len(towns)) as pool:
        list(pool.map(lambda each: talk.memory.keep(each, each.text, START), readings))
    assert sorted(fact.current for fact in talk.memory.facts()) == [False] * 5 + [True]


def test_told_names_stand_in_for_phrases_and_the_graph_for_descriptions(talk):
    talk.tell("My favourite novel is Low Tide")
    talk.tell("Mira Holt lives in Bergen")
    question = "who is the publisher of my favourite novel?"
    [found] = talk.memory.substitutions(analyse(question), START)
    assert (question[found.start : found.end], found.names) == ("my favourite novel", ("Low Tide",))
    graph = {"the author of Low Tide": ["Mira Holt"]}
    assert talk.ask("where does the author of Low Tide live?", graph.__getitem__) == ["Bergen"]
    assert talk.recall("who wrote Low Tide?") is None


def test_a_turn_reads_no_more_for_a_larger_memory(talk, monkeypatch):
    def cost():
        read, cued = [], Ledger.cued

        def counted(*args):
            read.extend((found := cued(*args)).facts)
            return found

        with monkeypatch.context() as patch, counting() as tally:
            patch.setattr(Ledger, "cued", counted)
            assert talk.ask("where does my sister work?") == ["Orbis"]
            talk.understand("I bought a kettle")
        return tally.queries, len(read)

    def fill(numbers):
        for first in numbers:
            talk.tell(" ".join(f"I bought ticket {first + step}." for step in range(25)))

    talk.tell("My sister Ana works at Orbis")
    fill((100, 125))
    small = cost()
    fill((150, 175, 200, 225))
    assert cost() == small
    assert talk.ask("how many tickets did I buy?") == ["150"]


NAMES = st.text(min_size=1, max_size=4)
TOWNS = ["Oslo", "Lima", "Riga"]


@settings(max_examples=12)
@given(
    users=st.lists(NAMES, min_size=2, max_size=3, unique=True),
    steps=st.lists(st.tuples(st.integers(0, 2), st.sampled_from([*TOWNS, None])), max_size=6),
)
def test_one_users_facts_never_reach_another(shared_space, users, steps):
    run = uuid.uuid4().hex
    talks = [Talk(shared_space, run + user) for user in users]
    homes = {}
    for index, town in steps:
        talk = talks[index % len(talks)]
        if town:
            talk.tell(f"Ana lives in {town}")
        else:
            talk.memory.forget_all()
        homes[talk] = town
    for talk in talks:
        others = [fact for each in talks if each is not talk for fact in each.memory.facts()]
        assert [fact for fact in others if talk.memory.get(fact.id)] == []
        assert talk.memory.forget(fact.id for fact in others) == []
        assert talk.memory.forget_turns([turn for fact in others for turn in fact.turns]) == []
    for talk in talks:
        assert talk.ask("where does Ana live?") == ([homes[talk]] if homes.get(talk) else [])


def test_spaces_do_not_share_a_users_facts(memory_store, shared_space):
    user = uuid.uuid4().hex
    Talk(shared_space, user).tell("I live in Oslo")
    assert Talk(memory_store.space(user), user).ask("where do I live?") == []
