import pytest

from clew.agent.readers.questions import read_questions
from clew.graph_store.errors import UserError


@pytest.mark.parametrize(
    "text",
    [
        'Quiz\n\nQuestion,Answers\n"Où, then?",Oban | 2.50\nWho?,\n',
        'sep=;\r\n\r\nanswer;question\r\n"[""Oban"", 2.50]";Où, then?\r\n;Who?\r\n;\r\n',
        '\n\n[\n{"question": "Où, then?", "answers": ["Oban", 2.50]},\n'
        '{"question": "Who?",\n "answers": []}]',
    ],
)
def test_tables_and_json_lists_of_questions(write, text):
    questions = read_questions(write("q", text.encode("cp1252")))
    assert [(each.text, each.answers, each.line) for each in questions] == [
        ("Où, then?", ("Oban", "2.50"), 4),
        ("Who?", (), 5),
    ]


def test_a_stray_comma_shifts_no_answer(write):
    with pytest.raises(UserError, match="line 2: expected 2 fields between commas, found 3"):
        read_questions(write("q.csv", "question,answers\nWhere, then?,Oban"))
