import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.remembering import Talk, heard


def records(space):
    query = "MATCH (n:ClewTold|ClewCue {space: $space}) RETURN properties(n) AS stored"
    return [row["stored"] for row in space.records.read(query, {"space": space.name})]


@pytest.mark.parametrize(
    ("first", "then", "holding"),
    [
        (("home", "Riga"), ("home", "Oslo"), ["I live in Oslo"]),
        (("home", "Riga"), ("home", "Oslo", "also"), ["I live in Oslo", "I live in Riga"]),
        (("home", "Riga"), ("home", "Oslo", "past"), ["I live in Riga"]),
        (("home", "Riga"), ("home", "Riga", "past"), []),
        (("home", "Riga"), ("home", "Oslo", "not"), ["I do not live in Oslo", "I live in Riga"]),
        (("home", "Riga", "not"), ("home", "Riga"), ["I live in Riga"]),
        (("job", "cook"), ("job", "coach"), ["I work as coach", "I work as cook"]),
        (("job", "cook"), ("job", "coach", "new"), ["I work as coach"]),
        (("employer", "Lumen"), ("employer", "my job", "over"), ["I no longer work at Lumen"]),
        (("car", "Fiat"), ("owns", "Fiat", "over"), ["I no longer have Fiat"]),
        (("likes", "jazz"), ("dislikes", "jazz"), ["I dislike jazz"]),
        (("likes", "C++"), ("dislikes", "C#"), ["I dislike C#", "I like C++"]),
        (("many:cat", "Fig"), ("many:cat", "Pip"), ["my cat is Fig", "my cat is Pip"]),
        (("one:boss", "Ida"), ("one:boss", "Bo"), ["my boss is Bo"]),
        (("partner:wife", "Ida"), ("partner", "Ida", "over"), ["my partner is no longer Ida"]),
        (
            ("does:plays", "golf", "holds", "Ana"),
            ("home", "Ely"),
            ["Ana plays golf", "I live in Ely"],
        ),
    ],
)
def test_what_a_fact_ends(talk, first, then, holding):
    talk.tell(heard(*first))
    talk.tell(heard(*then))
    assert talk.holding == holding


def test_a_doubtful_fact_is_not_kept(talk):
    assert talk.tell(heard("home", "Riga", sureness=0.7)) is None


def test_a_fact_told_twice_is_one_fact_with_two_sources(talk):
    [fact] = talk.tell(heard("home", "Ghent")).facts
    assert talk.tell(heard("home", "ghent")).text == "I knew that: you live in Ghent."
    first, second = talk.memory.get(fact.id).turns
    assert talk.memory.forget_turns([first]) == []
    assert [each.id for each in talk.memory.forget_turns([second])] == [fact.id]


def test_only_a_time_that_was_said_is_kept_and_it_outranks_the_order_of_telling(talk):
    assert talk.tell(heard("school", "Oberlin")).facts[0].since is None
    [later] = talk.tell(heard("home", "Vilnius", "new", when="in 2023")).facts
    [earlier] = talk.tell(heard("home", "Riga", "new", when="in 2019")).facts
    assert (earlier.since.year, earlier.until.year, earlier.ended_by) == (2019, 2023, later.id)
    assert talk.memory.get(later.id).current


def test_namesakes_with_different_nouns_are_two_people(talk):
    for noun, town in (("cousin", "Ely"), ("dentist", "Cork")):
        talk.tell(heard(f"many:{noun}", "Kim"), heard("home", town, subject="Kim"))
    assert {"Kim lives in Cork", "Kim lives in Ely"} < set(talk.holding)


def test_forgetting_a_newer_fact_leaves_the_older_past_but_undoing_its_turn_restores_it(talk):
    talk.tell(heard("employer", "Lumen"))
    kept = talk.tell(heard("employer", "Orbis", "new"))
    assert kept.text == "Noted: you work at Orbis. That replaces Lumen."
    talk.memory.forget_turns(kept.facts[0].turns)
    assert talk.holding == ["I work at Lumen"]
    talk.memory.forget([talk.tell(heard("employer", "Orbis", "new")).facts[0].id])
    assert [(fact.current, fact.ended_by) for fact in talk.memory.facts()] == [(False, None)]


def test_forgetting_all_leaves_no_cue(memory_store):
    talk = Talk(space := memory_store.space(uuid.uuid4().hex))
    talk.tell(heard("employer", "Nordwind"), heard("job", "designer"))
    assert len(talk.memory.forget_all()) == 2
    assert records(space) == []


def test_statements_made_at_once_leave_one_home(talk):
    towns = ["Oslo", "Lima", "Riga", "Bern", "Cork", "Graz"]
    with ThreadPoolExecutor(len(towns)) as pool:
        list(pool.map(lambda town: talk.tell(heard("home", town)), towns))
    assert len(talk.holding) == 1


@settings(max_examples=12)
@given(users=st.lists(st.text(min_size=1, max_size=4), min_size=2, max_size=3, unique=True))
def test_one_users_facts_never_reach_another(shared_space, users):
    run = uuid.uuid4().hex
    first, *others = (Talk(shared_space, run + user) for user in users)
    [fact] = first.tell(heard("home", "Oslo")).facts
    for other in others:
        other.tell(heard("home", "Lima"))
        assert other.memory.get(fact.id) is None
        assert other.memory.forget([fact.id]) == other.memory.forget_turns(fact.turns) == []
    assert first.holding == ["I live in Oslo"]


def test_spaces_do_not_share_a_users_facts(memory_store, shared_space):
    user = uuid.uuid4().hex
    Talk(shared_space, user).tell(heard("home", "Oslo"))
    assert Talk(memory_store.space(user), user).holding == []
