import gzip
import json
from datetime import datetime
from io import BytesIO

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject, NumberObject, StreamObject

from clew.agent.readers.documents import read_document
from clew.agent.readers.documents.passages import MAX_WORDS, passages
from clew.agent.readers.documents.plain import plain_text
from clew.graph_store.errors import UserError

PROSE = "Zoë keeps the light on Skerry Rock."


@pytest.fixture
def read(write):
    return lambda name, content, warnings=None: read_document(write(name, content), name, warnings)


def pdf(*pages, password=None):
    """Each page is a list of (size, line), or None for a picture. Size 0 is for operators."""

    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), ContentStream(None, None)
        if lines is None:
            picture = StreamObject()
            picture.update(named(Subtype=NameObject("/Image"), Width=NumberObject(1)))
            page[NameObject("/Resources")] = named(XObject=named(I=picture))
            content.set_data(b"/I Do")
        else:
            font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
            page[NameObject("/Resources")] = named(Font=named(F=font))
            shown = (
                f"BT /F {size} Tf 50 {750 - 30 * row} Td ({line}) Tj ET" if size else line
                for row, (size, line) in enumerate(lines)
            )
            content.set_data("\n".join(shown).encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(saved := BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.txt", ["Keepers", "=======", PROSE]),
        ("a.md", ["# Keepers", "", PROSE.replace("light", "**[light](x.md)**")]),
        ("a.html", ["<nav>Home</nav><h1>Keepers</h1>", "<script>x()</script>", f"<p>{PROSE}"]),
    ],
)
def test_every_way_of_saving_gives_the_same_passage(read, name, lines, encoding, end):
    document = read(name, end.join(lines).encode(encoding))
    assert document.title == "Keepers"
    assert [(part.text, part.lines) for part in document.parts] == [(PROSE, (3, 3))]


def test_a_gzipped_document(read):
    assert read("a.md.gz", gzip.compress(f"*{PROSE}*".encode())).parts[0].text == PROSE


@given(st.lists(st.lists(st.sampled_from(["tide.", "Rock", "low,", "\n"]), max_size=500)))
def test_cutting_keeps_every_word_in_order(paragraphs):
    text = "\n\n".join(f"so {' '.join(words)} end.".replace("\n ", "\nso ") for words in paragraphs)
    parts = passages(plain_text(text.split("\n")))
    assert [word for part in parts for word in part.text.split()] == text.split()
    assert all(len(part.text.split()) <= 1.2 * MAX_WORDS for part in parts)


def test_a_script_without_spaces_is_cut_at_its_sentences(read):
    parts = read("a.txt", "灯台守は岩の上に住んでいる。" * 200).parts
    assert len(parts) > 5
    assert all(part.text.endswith("。") for part in parts)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "| Light | Built |\n|---|---|\n| Skerry | 1844 |"),
        ("a.html", "<table><tr><th>Light<th>Built<tr><td>Skerry<td>1844</table>"),
    ],
)
def test_a_tables_row_carries_its_headings(read, name, text):
    assert read(name, text).parts[0].text == "Light: Skerry; Built: 1844"


def test_a_pdf_keeps_pages_and_headings_and_names_its_pictures(read):
    first = [(20, "The lights of"), (20, "the north"), (10, "Skerry Rock was first lit in 1844.")]
    warnings = []
    document = read("a.pdf", pdf(first, None, [(10, "It went dark in 1991."), (10, "3")]), warnings)
    assert document.title == "The lights of the north"
    assert [(part.page, part.text) for part in document.parts] == [
        (1, "Skerry Rock was first lit in 1844."),
        (3, "It went dark in 1991."),
    ]
    assert "were not read: 2." in warnings[0]


def test_a_ruled_table_is_read_as_rows_across_pages(read):
    def ruled(*rows):
        return [
            (0, f"{x} {y} 100 20 re S BT /F 10 Tf {x + 5} {y + 5} Td ({cell}) Tj ET")
            for y, row in zip((500, 480), rows, strict=True)
            for x, cell in zip((50, 150, 250), row, strict=True)
        ]

    first = ruled(("Light", "Built", "Range"), ("Skerry Rock", "1844", "23"))
    second = ruled(("Noss", "1849", "25"), ("Tor Ness", "1980", "17"))
    one, two = read("a.pdf", pdf([(10, "The lights."), *first], second)).parts
    assert one.text == "The lights.\nLight: Skerry Rock; Built: 1844; Range: 23"
    assert two.text.startswith("Light: Noss; Built: 1849; Range: 25\nLight: Tor Ness")


def test_a_pdf_that_opens_with_no_password_is_read(read):
    assert read("a.pdf", pdf([(10, "Open to all.")], password="")).parts[0].text == "Open to all."


def test_a_word_file(read):
    made = docx.Document()
    made.add_heading("Keepers")
    made.add_paragraph(PROSE)
    table = made.add_table(2, 3)
    for index, text in enumerate(["Light", "Built", "Range", "Skerry", "1844", "23"]):
        table.cell(*divmod(index, 3)).text = text
    made.save(saved := BytesIO())
    document = read("a.docx", saved.getvalue())
    assert document.title == "Keepers"
    assert document.parts[0].text == f"{PROSE}\nLight: Skerry; Built: 1844; Range: 23"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf(None), "is a scan"),
        ("a.pdf", pdf([(10, "x")], password="secret"), "is encrypted"),
        ("a.pdf", pdf([(10, "x")])[:200], "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0 locked", "is encrypted"),
        ("a.docx", b"PK\x03\x04 cut short", "is damaged"),
        ("a.txt", b"\x00\x01\x02\x03", "not text"),
        ("a.md", "\n", "is empty"),
        ("a.html", "<script>x()</script>", "holds no text"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2: this is not JSON"),
        ("a.txt.gz", gzip.compress(b"cut short")[:-6], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_reason(read, name, content, reason):
    with pytest.raises(UserError, match=rf"{name}.*{reason}"):
        read(name, content)


def test_records_keep_their_ids_and_titles(read):
    records = [{"id": 7, "title": "Skerry", "text": PROSE}, {"id": "b", "text": ["A.", "B."]}]
    for text in ("\n".join(map(json.dumps, records)), json.dumps(records, indent=1)):
        parts = read("a.jsonl", text).parts
        assert [(p.id, p.title, p.text) for p in parts] == [
            ("7", "Skerry", PROSE),
            ("b", "", "A. B."),
        ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"speaker": "Zoë", "time": "1:56 pm on 18 May, 2023", "text": "Lit it."}'),
        ("a.json", '[{"user": "Zoë", "ts": "1684418160.0002", "text": "Lit it."}]'),
        (
            "a.json",
            '{"messages": [\n{"author": {"name": "Zoë"}, "timestamp": "2023-05-18T13:56:00Z",'
            ' "content": "Lit it."}]}',
        ),
        ("a.txt", "18/05/2023, 13:56 - Zoë: Lit it.\n18/05/2023, 13:57 - Al: Good,\nthanks."),
        ("a.txt", "[5/18/23, 1:56:00\u202fPM] Zoë: Lit it.\n[5/18/23, 1:57:00 PM] Al: Good."),
        ("a.log", "2023-05-18 13:56 <Zoë> Lit it.\n2023-05-18 13:57 <Al> Good."),
    ],
)
def test_a_chat_log_keeps_speaker_and_time(read, name, text):
    document = read(name, text)
    first = document.parts[0]
    assert (document.kind, first.speaker, first.text) == ("chat", "Zoë", "Lit it.")
    assert first.at == datetime(2023, 5, 18, 13, 56)


def test_a_time_that_reads_two_ways_is_not_guessed(read):
    warnings = []
    text = '{"speaker": "Zoë", "time": "01/02/2023 10:00", "text": "Lit it."}'
    assert read("a.jsonl", text, warnings).parts[0].at is None
    assert "day or the month first" in warnings[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "import os\n\n# Checks.\ndef login(user):\n    return 1\n"),
        ("a.ts", "import os\n\n// Checks.\nexport const login = async (user) => {\n  go() }\n"),
        ("a.go", "package a\n\n// Checks.\nfunc (s *Server) login(user string) {\n\tgo() }\n"),
        ("a.c", "#include <a.h>\n\n/* Checks. */\nstatic int login(char *user) {\n  go(); }\n"),
    ],
)
def test_code_is_cut_at_its_definitions(read, name, text):
    document = read(name, text)
    last = document.parts[-1]
    assert (document.kind, last.defines, last.lines) == ("code", ("login",), (3, 5))
