"""Reading question files and scoring answers."""

import pytest

from clew.agent import Result, UserError
from clew.agent.evaluating import calibration_error, compare, mark, score, score_by_kind
from clew.agent.interfaces.cli.views.scores import show_scores
from clew.agent.readers.questions import Question, read_questions
from clew.agent.results import Answer, Passage


def marked(wanted, found, confidence=0.9, ms=1.0, kind=None, supporting=(), passages=()):
    result = Result(
        conversation="c",
        at="2024-01-01T00:00:00Z",
        turn="t",
        question="q",
        status="answered" if found else "unknown",
        text="",
        answers=[Answer(name=name) for name in found],
        confidence=confidence,
        passages=[Passage(id=each) for each in passages],
    )
    return mark(Question("q", tuple(wanted), kind=kind, supporting=tuple(supporting)), result, ms)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_question_file_is_read_with_numbers_as_written(tmp_path, encoding):
    path = tmp_path / "q.jsonl"
    line = '{"question": "Où?", "answers": [1999, 2.50, true], "aliases": {"1999": [99]}, "x": 1}'
    path.write_text(f"\r\n{line}\r\n", encoding=encoding, newline="")
    assert read_questions(path) == [
        Question("Où?", ("1999", "2.50", "yes"), {"1999": ("99",)}, line=2)
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Who?", "JSON object"),
        ('["Who?"]', "JSON object"),
        pytest.param("[" * 100_000, "JSON object", id="deep"),
        ('{"answers": []}', '"question" is missing'),
        ('{"question": " ", "answers": []}', '"question" is missing'),
        ('{"question": "Who?"}', '"answers" is missing'),
        ('{"question": "Who?", "answers": "Ada"}', "must be a list"),
        ('{"question": "Who?", "answers": [null]}', "must be a list"),
        ('{"question": "Who?", "answers": [], "aliases": ["a"]}', '"aliases"'),
        ('{"question": "Who?", "answers": [], "kind": {}}', '"kind" must be text'),
        ('{"question": "Who?", "answers": [], "supporting": "p1"}', '"supporting" must be'),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, said):
    path = tmp_path / "q.jsonl"
    path.write_text(f'{{"question": "Who?", "answers": []}}\n{line}\n')
    with pytest.raises(UserError, match=f"q.jsonl, line 2: .*{said}"):
        read_questions(path)


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (["ada_byron", "3.0"], (True, True)),
        (["Lovelace", "3.001"], (True, True)),
        (["Lovelace", "Ada Byron"], (True, False)),
        (["3", "Ada Byron", "Alan"], (True, False)),
        (["Alan", "Ada Byron", "3"], (False, False)),
        ([], (False, False)),
    ],
)
def test_hits_and_exact_sets(found, expected):
    assert (
        compare(found, Question("q", ("Ada Byron", "3"), {"Ada Byron": ("Lovelace",)})) == expected
    )


def test_scores():
    marks = [
        marked("a", "a", 0.95, ms=10, kind="x"),
        marked("ab", "a", 0.85, ms=20, kind="x"),
        marked("a", "", ms=30, kind="x"),
        marked("", "", ms=40),
        marked("", "a", 0.3, ms=500),
    ]
    total = score(marks)
    assert (total.hits_at_1, total.exact, total.unknown) == (0.6, 0.4, 0.4)
    assert (total.unanswerable, total.unanswerable_unknown) == (2, 0.5)
    assert (total.answered, total.confident, total.confident_exact) == (3, 2, 0.5)
    assert total.calibration_error == pytest.approx((0.05 + 0.85 + 0.3) / 3)
    assert (total.median_ms, total.p95_ms) == (30, 500)
    assert [each.questions for each in score_by_kind(marks).values()] == [3, 2]
    assert (score([]).exact, score_by_kind(marks[3:])) == (None, {})


def test_errors_within_a_bin_cancel():
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False), (1.0, True)]) == 0


def test_questions_with_supporting_passages_get_f1_and_recall(capsys):
    marks = [
        marked(["the River Wend"], ["Wend."], supporting="pq", passages="pabcq"),
        marked(["1901"], [], supporting="r", passages="abcdefr"),
        marked([], [], supporting="s", passages="s"),
        marked("a", "a"),
    ]
    total = score(marks)
    assert (total.supported, total.f1) == (3, pytest.approx((2 / 3 + 0 + 1) / 3))
    assert total.recall == pytest.approx({2: 1.5 / 3, 5: 2 / 3, 10: 1})
    show_scores(total, {})
    assert {"F1", "55.6%", "Recall@5", "66.7%"} <= set(capsys.readouterr().out.split())
    plain = score(marks[3:])
    assert (plain.f1, plain.recall) == (None, {})
    show_scores(plain, {})
    assert "F1" not in capsys.readouterr().out


def test_supporting_passages_are_read_as_ids(tmp_path):
    path = tmp_path / "q.jsonl"
    path.write_text('{"question": "Who?", "answers": ["Ada"], "supporting": ["p1", 2]}')
    assert read_questions(path)[0].supporting == ("p1", "2")
