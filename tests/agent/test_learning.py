"""Verdicts and teaching. These tests hold whichever reading the parser's model prefers."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from clew.agent import Example, UserError
from clew.agent.learning.verdicts import REFUTED, VOUCHED
from clew.graph_store.beliefs import MOST_WINS
from support.potteries import EDGES, NODES, export, names

VAGUE = "Which potter is behind {}?"
MEANINGS = (
    {"Dawn Heron": "Mirela Voss", "Salt Lantern": "Tobin Ashgrove"},
    {"Dawn Heron": "Zoë Marchétti", "Salt Lantern": "ines_okafor"},
)
"""Who made each vase, and who painted it."""
PLAIN = "Who made Dawn Heron?"
NAMESAKES = "Which studio does Corin Hale work at?"
LEADING = ("chosen", "agrees", "offered")
UNRELATED = (
    "Which town is Emberworks located in?",
    "Which vases did Mirela Voss make?",
    "Who painted Quiet Ember?",
    "What is the height of Dawn Heron?",
)


class User:
    """Calls an agent as a user of whom it knows nothing yet."""

    def __init__(self, agent, name=None):
        self.agent, self.name = agent, name or uuid4().hex

    def __getattr__(self, method):
        return lambda *args, **options: getattr(self.agent, method)(
            *args, user=self.name, **options
        )

    def answers(self, question):
        return names(self.ask(question, learn=False))

    def behind(self):
        return {vase: " ".join(self.answers(VAGUE.format(vase))) for vase in MEANINGS[0]}

    def weights(self):
        beliefs = [b for kind in ("fact", "wording", "name") for b in self.beliefs(kind, limit=99)]
        return {belief.key: belief.weight for belief in beliefs if belief.weight}

    def correct(self):
        """Gives the vague question a meaning that it does not have. Returns that, and the event."""
        result = self.ask(VAGUE.format("Dawn Heron"), learn=False)
        meant = next(each for each in MEANINGS if {each["Dawn Heron"]} != names(result))
        return meant, self.feedback(result.turn, answers=[meant["Dawn Heron"]]).event


@pytest.fixture
def user(potteries):
    return User(potteries)


def test_without_learning_a_turn_changes_no_confidence(user):
    assert user.ask(PLAIN, learn=False).status == "answered"
    assert user.events(wins=True) == []
    assert [user.beliefs(kind) for kind in ("fact", "wording", "name")] == [[], [], []]


def test_a_verdict_renews_the_policy_of_its_giver_alone(potteries, user):
    other, view = User(potteries), potteries._knowledge.view
    before = {each.name: view(each.name).policy for each in (user, other)}
    user.correct()
    other.ask(PLAIN)
    assert view(user.name).policy is not before[user.name]
    assert view(other.name).policy is before[other.name]


def test_a_win_is_weak_evidence_for_what_won(user):
    result = user.ask(PLAIN)
    [fact], [wording], [name] = (user.beliefs(kind) for kind in ("fact", "wording", "name"))
    assert (wording.subject, name.subject) == ("who made @", "dawn heron")
    assert {(each.wins, each.weight) for each in (fact, wording, name)} == {(1, 0)}
    assert 0.9 < fact.confidence < 0.91
    assert user.events() == []
    assert [(each.cause, each.turn) for each in user.events(wins=True)] == [("won", result.turn)]


def test_one_correction_overturns_a_hundred_wins(user):
    before = [user.answers(question) for question in UNRELATED]
    question = VAGUE.format("Dawn Heron")
    if user.ask(question, learn=False).status != "answered":
        user.correct()
    turns = [user.ask(question) for _ in range(100)]
    assert {turn.status for turn in turns} == {"answered"}
    assert max(belief.wins for belief in user.beliefs("wording")) == MOST_WINS
    assert len(user.events(wins=True, limit=200)) <= MOST_WINS + 1

    meant, _ = user.correct()
    assert user.behind() == meant
    assert [user.answers(question) for question in UNRELATED] == before


def test_right_raises_all_three_confidences(user):
    first = user.ask(PLAIN, learn=False)
    user.feedback(first.turn, right=True)
    again = user.ask(PLAIN, learn=False)
    assert again.confidence >= first.confidence and names(again) == names(first)
    assert again.evidence[0].facts[0].confidence > 0.97
    for kind in ("fact", "wording", "name"):
        assert max(belief.weight for belief in user.beliefs(kind)) >= VOUCHED - 1e-3


def test_wrong_blames_the_reading_and_not_its_facts(user):
    first = user.ask(PLAIN)
    user.feedback(first.turn, right=False)
    assert user.answers(PLAIN) != names(first)
    assert {kind for kind, *_ in user.weights()} == {"wording"}
    assert max(user.weights().values()) < 0


def test_a_reading_called_wrong_does_not_return_when_the_next_is_too(user):
    seen = []
    for _ in range(3):
        result = user.ask(VAGUE.format("Dawn Heron"))
        leading = {each.text for each in result.interpretations if each.fate in LEADING}
        assert leading.isdisjoint(seen) or result.status == "unknown"
        seen += leading
        user.feedback(result.turn, right=False)


def test_a_reading_is_chosen_by_its_number(user):
    first = user.ask(NAMESAKES)
    other = [each for each in first.interpretations if each.fate == "offered"][-1]
    user.feedback(first.turn, reading=other.number)
    assert user.answers(NAMESAKES) == set(other.answers) != names(first)


@pytest.mark.parametrize(("studio", "age"), [("Emberworks", "70"), ("Slipway Ceramics", "23")])
def test_a_choice_between_namesakes_holds_for_other_questions(user, studio, age):
    user.feedback(user.ask(NAMESAKES).turn, answers=[studio])
    assert user.answers(NAMESAKES) == {studio}
    assert user.answers("What is the age of Corin Hale?") == {age}


def test_some_of_the_answers_are_enough(user):
    question = "Which vases did Mirela Voss make?"
    user.feedback(user.ask(question).turn, answers=["winter_plover"])
    wrong = user.ask(question)
    assert names(wrong) == {"Winter Plover"}
    user.feedback(wrong.turn, answers=["Night Thistle"])  # which is also her tallest
    assert user.answers(question) == {"Dawn Heron", "Amber Tide", "Night Thistle"}


def test_a_part_of_the_answers_shown_rejects_the_rest(user):
    question = "Which potters work at Room 101?"
    first = user.ask(question)
    assert names(first) == {"Ansel Quill", "ines_okafor"}
    user.feedback(first.turn, answers=["Ansel Quill"])  # the one who also made a vase
    assert user.answers(question) == {"Ansel Quill"}


def test_no_answers_at_all_mean_unknown(user):
    user.feedback(user.ask(PLAIN).turn, answers=[])
    assert user.ask(PLAIN).status == "unknown"


def test_a_wrong_fact_leaves_this_users_answers(potteries, user):
    question = "Which vases did Mirela Voss make?"
    first = user.ask(question)
    [fact] = next(each.facts for each in first.evidence if each.answer == "Amber Tide")
    event = user.feedback(first.turn, fact=fact.id).event
    again = user.ask(question)
    assert names(again) == {"Dawn Heron", "Night Thistle"}
    assert {next(iter(row.values())) for row in potteries.cypher(again.cypher)} == names(again)
    assert any("marked as wrong" in warning for warning in again.warnings)
    assert user.answers("How many vases did Mirela Voss make?") == {"2"}
    assert list(user.weights().values()) == [REFUTED]
    assert User(potteries).answers(question) == names(first)
    user.undo(event)
    assert user.answers(question) == names(first)


@pytest.mark.parametrize("verdict", ["right", "wrong", "answers", "reading", "fact"])
def test_a_verdict_counts_once_and_can_be_undone(user, verdict):
    first = user.ask(PLAIN, learn=False)
    given = {
        "right": {"right": True},
        "wrong": {"right": False},
        "answers": {"answers": "Zoë Marchétti"},
        "reading": {"reading": first.interpretations[1].number},
        "fact": {"fact": first.evidence[0].facts[0].id},
    }[verdict]
    with ThreadPoolExecutor(2) as pool:
        events = set(pool.map(lambda _: user.feedback(first.turn, **given).event, range(2)))
    [event] = events - {None}
    assert user.weights() and [each.id for each in user.events()] == [event]

    user.undo(event)
    assert user.weights() == {}
    assert user.ask(PLAIN, learn=False).interpretations == first.interpretations
    assert [each.undone for each in user.events()] == [True]
    with pytest.raises(UserError, match="already undone"):
        user.undo(event)


@pytest.mark.parametrize(
    ("verdict", "message"),
    [
        ({"reading": 999}, "no reading 999"),
        ({"fact": "0000"}, "no fact"),
        ({"answers": ["Nobody Known"]}, "No reading"),
    ],
)
def test_a_verdict_that_fits_nothing_teaches_nothing(user, verdict, message):
    with pytest.raises(UserError, match=message):
        user.feedback(user.ask("How many towns are there?").turn, **verdict)
    assert user.events() == []


def test_feedback_stays_with_its_user(potteries, user):
    other = User(potteries)
    before = other.behind()
    meant, event = user.correct()
    assert (user.behind(), other.behind()) == (meant, before)
    assert (other.events(), other.weights()) == ([], {})
    with pytest.raises(UserError, match="no event"):
        other.undo(event)
    with pytest.raises(UserError, match="no turn"):
        other.feedback(user.history()[0].turn, right=False)


def test_teaching_reaches_everyone_but_yields_to_their_own_word(agent_with):
    agent = agent_with()
    user = User(agent)
    before = user.behind()
    meant = next(each for each in MEANINGS if each["Dawn Heron"] != before["Dawn Heron"])
    examples = [Example(VAGUE.format("Dawn Heron"), meant["Dawn Heron"])]
    taught = agent.teach([*examples, Example("How many towns are there?", ("Nobody Known",))])
    assert (taught.explained, taught.unexplained) == (1, ("How many towns are there?",))
    assert user.behind() == meant
    assert agent.teach(examples).event is None

    rebel = User(agent)
    assert rebel.correct()[0] == rebel.behind() != meant
    assert user.behind() == meant
    user.undo(taught.event)
    assert user.behind() == before


def test_other_agents_see_what_is_learned_at_once(potteries, user, new_agent):
    running = User(new_agent(space=potteries.settings.space), user.name)
    before = running.behind()
    meant, event = user.correct()
    assert running.behind() == meant
    assert User(new_agent(space=potteries.settings.space), user.name).behind() == meant
    running.undo(event)
    assert user.behind() == before


def test_concurrent_changes_are_all_kept(potteries, user, new_agent):
    users = [user, *(User(new_agent(space=potteries.settings.space), user.name) for _ in range(2))]
    vases = [name for name, (label, _) in NODES.items() if label == "Vase"]

    def refute(number):
        own = users[number % len(users)]
        result = own.ask(f"Who made {vases[number]}?")
        return own.feedback(result.turn, fact=result.evidence[0].facts[0].id).event

    with ThreadPoolExecutor(len(vases)) as pool:
        events = set(pool.map(refute, range(len(vases))))
    assert {each.id for each in user.events()} == events
    assert [belief.wins for belief in user.beliefs("wording")] == [len(vases)]
    assert list(user.weights().values()) == [REFUTED] * len(vases)
    for each in users:
        assert each.answers("How many vases did Mirela Voss make?") <= {"0", "1"}


def test_what_was_learned_survives_a_reload_and_goes_with_the_space(agent_with, tmp_path):
    agent = agent_with()
    user = User(agent)
    meant, _ = user.correct()
    located = user.ask("Which town is Emberworks located in?")
    user.feedback(located.turn, fact=located.evidence[0].facts[0].id)
    grown = {"Old Kiln": ("Kiln", {}), **NODES}, [("Emberworks", "OWNS", "Old Kiln"), *EDGES]
    agent.load(export(tmp_path / "grown.jsonl", *grown), replace=True, allow_shared=True)
    assert user.behind() == meant
    assert "Harnwick" not in user.answers("Which town is Emberworks located in?")

    agent.drop_space(agent.settings.space)
    assert (user.weights(), user.events(), user.history()) == ({}, [], [])


def test_one_incomplete_example_teaches_no_ranking_but_its_cypher_does(agent_with):
    agent, asked = agent_with(), "Which vases did {} paint?"
    whole = {"Zoë Marchétti": "Dawn Heron", "Ansel Quill": "Night Thistle"}
    examples = [Example(asked.format(potter), (vase,)) for potter, vase in whole.items()]
    tallest = Example(asked.format("Ines Okafor"), ("Amber Tide",))
    agent.teach([*examples, tallest])
    assert names(agent.ask(tallest.question)) == {"Amber Tide", "Salt Lantern"}
    cypher = "MATCH ({name: 'ines_okafor'})-[:PAINTED]->(v) RETURN v ORDER BY v.height DESC LIMIT 1"
    agent.teach([Example(tallest.question, cypher=cypher)])
    assert names(agent.ask(tallest.question)) == {"Amber Tide"}


def test_a_statement_that_was_taught_as_a_question_is_one(agent_with):
    agent, asked = agent_with(), "The maker of {} also painted vases"
    assert agent.ask(asked.format("Quiet Ember"), learn=False).status == "noted"
    agent.teach([Example(asked.format("Salt Lantern"), ("Quiet Ember",))])
    assert names(agent.ask(asked.format("Quiet Ember"))) == {"Dawn Heron"}
