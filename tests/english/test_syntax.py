"""The shipped tagger: what it finds in plain messages, and what holds for any text."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clew.agent.english import Analysis, analyse
from clew.agent.english.cutting import cut
from clew.agent.english.decoding import act_runs, forest, sentences
from clew.agent.english.lemmas import lemma


def parts(text: str) -> list[tuple[str, str]]:
    analysis = analyse(text)
    return [(each.act, analysis.span(each.start, each.end)) for each in analysis.segments]


def assert_well_formed(analysis: Analysis) -> None:
    tokens = analysis.tokens
    assert [token.index for token in tokens] == list(range(len(tokens)))
    assert all(analysis.text[token.start : token.end] == token.text for token in tokens)
    covered = [at for each in analysis.segments for at in range(each.start, each.end)]
    assert covered == list(range(len(tokens)))
    for segment in analysis.segments:
        own = list(tokens[segment.start : segment.end])
        [root] = [token for token in own if token.head == token.index]
        assert [token for token in own if token.relation == "ROOT"] == [root]
        assert analysis.subtree(root) == own
        assert 0 <= segment.probability <= 1


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("I moved to Tromsø last year.", "tell"),
        ("i dont work at brightwell anymore", "tell"),
        ("I forgot my keys at the gym", "tell"),
        ("where do i live", "ask"),
        ("songs by Ilse Varga", "ask"),
        ("Ilse Varga recorded which albums", "ask"),
        ("Who wrote I Capture the Castle?", "ask"),
        ("I'd like to know who owns Brightwell.", "ask"),
        ("the second one", "fragment"),
        ("I wish I lived in Lima.", "wish"),
        ("If I had a dog, I would call it Rufus.", "hypothetical"),
        ("Someone told me that Ilse works at Brightwell.", "hearsay"),
        ("I'm going to move to Lima next year.", "plan"),
        ("That's right.", "right"),
        ("thanks!", "filler"),
    ],
)
def test_a_plain_message_has_one_act(text: str, act: str) -> None:
    assert parts(text) == [(act, text)]


@pytest.mark.parametrize(
    "wanted",
    [
        [("filler", "and"), ("fragment", "Lima?")],
        [("repair", "no, I meant"), ("fragment", "the river")],
        [("wrong", "That's wrong,"), ("wrong", "it was"), ("fragment", "Ilse Varga.")],
        [("forget", "Forget"), ("fragment", "where I live.")],
        [("filler", "Remember that"), ("tell", "my sister is a vet.")],
        [("tell", "I live in Lima."), ("tell", "I have a cat."), ("ask", "Who founded it?")],
    ],
)
def test_a_mixed_message_is_divided(wanted: list[tuple[str, str]]) -> None:
    assert parts(" ".join(text for _, text in wanted)) == wanted


@pytest.mark.parametrize("case", [str, str.lower])
def test_who_did_what_and_when(case) -> None:
    analysis = analyse(case("My sister didn't move to Buenos Aires in 2021."))
    tokens = analysis.tokens
    assert [(each.lemma, each.relation, tokens[each.head].lemma) for each in tokens[:-1]] == [
        ("my", "poss", "sister"),
        ("sister", "nsubj", "move"),
        ("do", "aux", "move"),
        ("not", "neg", "move"),
        ("move", "ROOT", "move"),
        ("to", "prep", "move"),
        ("buenos", "compound", "aires"),
        ("aires", "pobj", "to"),
        ("in", "prep", "move"),
        ("2021", "pobj", "in"),
    ]
    named = [(each.tag, each.entity) for each in tokens if each.entity]
    assert named == [("NNP", "GPE"), ("NNP", "GPE"), ("CD", "DATE")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don\u2019t, im Ana's", ["I", "do", "n\u2019t", ",", "i", "m", "Ana", "'s"]),
        ("Dr. O'Neil: QX-214 at 10:30", ["Dr.", "O'Neil", ":", "QX-214", "at", "10:30"]),
        ("mail a.b@example.org.", ["mail", "a.b@example.org", "."]),
    ],
)
def test_cutting(text: str, words: list[str]) -> None:
    assert [text[start:end] for start, end in cut(text)] == words


def test_a_lemma_depends_on_the_tag() -> None:
    tagged = "lives/VBZ lives/NNS found/VBD founded/VBD 's/VBZ 's/POS Cities/NNS Wales/NNP wo/MD"
    found = [lemma(*each.split("/")) for each in tagged.split()]
    assert found == ["live", "life", "find", "found", "be", "'s", "city", "wales", "will"]


def test_a_long_message_is_read_to_its_end() -> None:
    text = "My brother works at a bank in Lima. " * 40 + "Where does he work?"
    assert [act for act, _ in parts(text)] == ["tell"] * 40 + ["ask"]
    assert_well_formed(analyse("word " * 500))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.text(max_size=60) | st.lists(st.sampled_from([*".?, '", "I ", "no ", "n't"])).map("".join)
)
def test_any_text_gives_one_tree_a_segment(text: str) -> None:
    assert_well_formed(analyse(text))


@pytest.mark.parametrize("seed", range(20))
def test_any_scores_give_trees(seed: int) -> None:
    rng = np.random.default_rng(seed)
    scores = (rng.normal(size=(9, 9)) + np.eye(9)).astype(np.float32)
    heads = forest(scores, (rng.random(9) < 0.8).tolist())
    for start, end in list(sentences(heads)):
        tops = list(range(start, end))
        for _ in range(9):
            tops = [heads[each] for each in tops]
        assert len(set(tops)) == 1
        assert all(start <= head < end for head in heads[start:end])


def test_one_doubtful_token_does_not_change_the_act() -> None:
    scores = np.log(np.array([[0.9, 0.1], [0.4, 0.6], [0.9, 0.1]], np.float32))
    assert list(act_runs(scores, [True] * 3)) == [(0, 0, 3)]


def test_threads_agree() -> None:
    texts = [f"I parked in bay {number}." for number in range(16)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(analyse.__wrapped__, texts))
    assert together == [analyse(text) for text in texts]
