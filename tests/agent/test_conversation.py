"""Follow-ups and clarifying questions, on the potteries."""

from uuid import uuid4

import pytest

from clew.agent import UserError
from support.potteries import agent_on, names


class Talk:
    """One conversation, of a user of its own."""

    def __init__(self, agent, user=None):
        self.agent, self.user, self.id = agent, user or uuid4().hex, uuid4().hex

    def __call__(self, *lines, **options):
        for line in lines:
            result = self.agent.ask(line, conversation=self.id, user=self.user, **options)
        return result


@pytest.fixture
def talk(potteries):
    return Talk(potteries)


VOSS = "Which vases did Mirela Voss make?"


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (("Who made Dawn Heron?", "Who painted it?"), {"Zoë Marchétti"}),
        (("Who made Dawn Heron?", "Where does she work?"), {"Emberworks"}),
        (("Who made Dawn Heron?", "What else did she make?"), {"Night Thistle", "Amber Tide"}),
        (("Who made Dawn Heron?", "And Salt Lantern?"), {"Tobin Ashgrove"}),
        (("Who made Dawn Heron?", "No, I meant Quiet Ember"), {"Zoë Marchétti"}),
        ((VOSS, "Which of those are blue?"), {"Dawn Heron", "Night Thistle"}),
        ((VOSS, "Which of those are blue?", "How many is that?"), {"2"}),
        ((VOSS, "Which one is the tallest?", "Who painted that one?"), {"Ansel Quill"}),
        (("How many vases did Tobin Ashgrove make?", "Which ones?"), {"Salt Lantern"}),
        (("Who made Dawn Heron?", "Who made Salt Lantern?", "Who painted it?"), {"ines_okafor"}),
        (("Who made Dawn Heron?", "Thanks!", "Who painted it?"), {"Zoë Marchétti"}),
    ],
)
def test_a_follow_up_is_read_against_the_turns_before(talk, lines, wanted):
    result = talk(*lines)
    assert (result.status, names(result)) == ("answered", wanted)
    assert sum(each.probability for each in result.interpretations) == pytest.approx(1, abs=0.01)


def test_a_reading_says_what_it_took_from_the_turn_before(talk):
    chosen = talk("Who made Dawn Heron?", "Who painted it?").interpretations[0]
    assert chosen.reason == '"it" is Dawn Heron'


def test_another_conversation_or_user_gives_no_context(potteries, talk):
    talk("Who made Dawn Heron?")
    stranger = Talk(potteries)
    stranger.id = talk.id
    for other in (Talk(potteries, talk.user), stranger):
        result = other("Who painted it?")
        assert (result.status, result.answers) == ("unknown", ())
        assert '"it"' in result.text


TWO_VASES = "I like Dawn Heron and Quiet Ember."


@pytest.mark.parametrize("reply", ["2", "the second", "Quiet Ember", "I mean the ember one"])
def test_a_real_choice_is_asked_about_and_the_reply_settles_it(talk, reply):
    asked = talk(TWO_VASES, "Who made it?")
    assert (asked.status, asked.options) == ("clarify", ("Dawn Heron", "Quiet Ember"))
    assert asked.answers == ()
    assert names(talk(reply)) == {"Zoë Marchétti"}
    assert names(talk("Who painted it?")) == {"Tobin Ashgrove"}


def test_a_new_question_picks_no_option_by_a_word_that_it_shares(talk):
    assert talk(TWO_VASES, "Who made it?").status == "clarify"
    assert names(talk("Did Ansel Quill paint Quiet Ember?")) == {"no"}


def test_a_new_topic_may_follow_a_clarifying_question(talk):
    assert talk(TWO_VASES, "Who made it?").status == "clarify"
    assert names(talk("Where does Ansel Quill work?")) == {"Room 101"}
    assert talk("2").status != "answered"


def test_readings_that_agree_are_not_asked_about(talk):
    result = talk("I like Dawn Heron and Night Thistle.", "Who made it?")
    assert (result.status, names(result)) == ("answered", {"Mirela Voss"})


def test_a_clarifying_question_survives_a_restart_and_its_answer_is_learned(
    neo4j_server, potteries, talk
):
    question, space = "Where does Corin Hale work?", potteries.settings.space
    asked = talk(question)
    assert asked.status == "clarify"
    assert sorted(asked.options) == [
        "Corin Hale (age 23, works at Slipway Ceramics)",
        "Corin Hale (age 70, works at Emberworks)",
    ]
    with agent_on(neo4j_server, space) as restarted:
        talk.agent = restarted
        picked = names(talk("the one who is 23"))
    assert picked == {"Slipway Ceramics"}
    assert names(Talk(potteries, talk.user)(question)) == picked
    assert Talk(potteries)(question).status == "clarify"
    waiting = f"MATCH (c:ClewCheckpoint {{conversation: '{talk.id}'}}) RETURN c"
    assert potteries.cypher(waiting, records=True) == []


def test_a_plain_correction_is_feedback(talk):
    talk("Who is behind Dawn Heron?")
    assert talk("That's wrong, it was Zoë Marchétti").status == "noted"
    assert names(talk("Who is behind Salt Lantern?")) == {"ines_okafor"}


def test_a_verdict_on_a_follow_up_is_about_what_it_meant(potteries, talk):
    result = talk("How tall is Dawn Heron?", "Who is behind it?")
    potteries.feedback(result.turn, answers=["Zoë Marchétti"], user=talk.user)
    assert names(Talk(potteries, talk.user)("Who is behind Salt Lantern?")) == {"ines_okafor"}


def test_told_facts_join_the_graph_for_their_user_alone(potteries, talk):
    question = "Who painted my favourite vase?"
    assert talk("My favourite vase is Dawn Heron.").status == "noted"
    result = Talk(potteries, talk.user)(question)
    assert (names(result), result.cypher) == ({"Zoë Marchétti"}, None)
    assert [fact.source.split()[0] for fact in result.evidence[0].facts] == ["told", "loaded"]
    assert Talk(potteries)(question).status == "unknown"


def test_a_turn_without_learning_keeps_no_fact_and_is_not_searched(potteries, talk):
    told = talk("I live in Harnwick.", learn=False)
    result = talk("Where do I live?")
    assert (result.status, potteries.memories(user=talk.user)) == ("unknown", [])
    assert told.turn not in {each.id for each in result.passages}


@pytest.mark.parametrize("beam", ["adaptive", "sequential", "parallel"])
def test_each_strategy_answers_in_several_hops(neo4j_server, potteries, beam):
    question = "In which town is the studio of the potter who made Quiet Ember?"
    with agent_on(neo4j_server, potteries.settings.space, beam=beam, beam_floor=0) as agent:
        result = Talk(agent)(question)
    assert names(result) == {"Ostrava Bay"}
    dropped = any(
        step.action.startswith("drop ") and step.action[5].isdigit() for step in result.steps
    )
    assert dropped == (beam != "parallel")


def test_a_listener_hears_every_step_and_the_readings_as_they_change(talk):
    events = []
    result = talk("Who made Dawn Heron?", on_event=events.append)
    assert tuple(each.step for each in events if each.kind == "step") == result.steps
    standings = [each.interpretations for each in events if each.kind == "interpretations"]
    assert len(standings) > 1
    assert standings[-1] == result.interpretations


def test_a_statement_has_no_reading_of_the_graph_to_pick(potteries, talk):
    with pytest.raises(UserError, match="no reading"):
        potteries.feedback(talk("I own a kiln.").turn, reading=1, user=talk.user)


def test_why_gives_the_grounds_and_leaves_the_topic_as_it_was(talk):
    assert "Mirela Voss made Dawn Heron" in talk("Who made Dawn Heron?", "Why?").text
    assert names(talk("Salt Lantern?")) == {"Tobin Ashgrove"}


def test_a_statement_that_comes_with_a_question_is_taken_in_first(potteries, talk):
    assert names(talk("I just bought Dawn Heron, who painted it?")) == {"Zoë Marchétti"}
    assert [fact.object for fact in potteries.memories(user=talk.user)] == ["Dawn Heron"]


def test_forget_it_after_an_answer_means_never_mind(potteries, talk):
    talk("I live in Harnwick.", "Where do I live?", "Forget it.")
    assert len(potteries.memories(user=talk.user)) == 1
    talk("Actually, forget that.")
    assert potteries.memories(user=talk.user) == []


@pytest.mark.parametrize(
    ("clue", "wanted"),
    [
        ("This potter made Dawn Heron.", {"Mirela Voss"}),
        ("Salt Lantern was painted by this person", {"ines_okafor"}),
        ("Tobin Ashgrove works at this studio.", {"Emberworks"}),
    ],
)
def test_a_quiz_clue_is_a_question(talk, clue, wanted):
    assert names(talk(clue)) == wanted
    assert talk.agent.memories(user=talk.user) == []


@pytest.mark.parametrize(
    "told", ["Mirela Voss retired this year.", "I met Mirela Voss at this studio."]
)
def test_another_this_is_no_clue(talk, told):
    assert talk(told).status == "noted"


def test_a_name_that_is_also_a_word_can_be_pointed_back_to(agent_with):
    nodes = {"Harvest": ("Vase", {}), "Mirela Voss": ("Potter", {})}
    agent = agent_with(nodes, [("Mirela Voss", "MADE", "Harvest")])
    assert names(agent.ask("Harvest, who made it?")) == {"Mirela Voss"}


@pytest.mark.parametrize(
    "question",
    ["Can I see the vases that Mirela Voss made?", "Could I get the vases made by Mirela Voss?"],
)
def test_a_question_that_says_i_still_goes_to_the_graph(talk, question):
    wanted = {"Dawn Heron", "Night Thistle", "Amber Tide"}
    assert names(talk("I live in Harnwick.", question)) == wanted
    assert names(talk("What do you know about me?")) == {"you live in Harnwick"}
