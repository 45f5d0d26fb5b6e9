"""Small files of every format, and seeded damage to them."""

import json
import random
import re
import zipfile
from io import BytesIO

PROSE = """# Harbour notes

July 2015 was a hot month. May and June of the Bank of Tromsdal came last Friday.
Dr. Ilse T. Varnhagen's "Salt Orchard" (1999) calls `createSession()` in kiln_log.py.

Tides
-----

| port | depth |
|---|---|
| Oban | 12 m |

- March 3rd, 2021: yesterday's rain
"""
_MESSAGES = [
    {"id": 1, "speaker": "Ada", "time": "2024-03-31 14:05", "text": "We sail next winter."},
    {"id": 2, "speaker": {"name": "Bo"}, "ts": 1711893900, "content": ["On 31 May 2024?"]},
]
DOCUMENTS = {
    "notes.md": f"---\ntitle: Notes\n---\n{PROSE}\n```py\nx = 1\n```\n<div>Rain</div>\n",
    "notes.txt": PROSE,
    "page.html": '<html><head><meta charset="utf-8"><title>Oban</title></head><h1>May 2024</h1>'
    "<table><tr><th>a<th>b<tr><td>1<td><b>2</b></table><pre>x\ny</pre><p>Ada<br>Quill</html>",
    "chat.txt": "[31/03/2024, 14:05] Ada: See you last summer\nor in 3 days\n"
    "[01/04/2024, 2:05 PM] Bo: June 2020 it is\n2024-04-02T10:00 <cy> tomorrow\n",
    "chat.jsonl": "\n".join(map(json.dumps, _MESSAGES)),
    "chats.json": json.dumps([{"title": "Trip", "messages": _MESSAGES}], indent=1),
    "kiln.py": "import os\n\nHEAT = 9\n\n@cached\nclass Kiln:\n    def fire(self):\n        go()\n",
    "kiln.js": "// Heat\nexport function fire(a) {\n  return require('./flue');\n}\n"
    "class K {\n  go() {}\n}\n",
}
_PIECES = [
    *"\n\r\t ,;|\"'`#<>[]{}()\\:=-.%$&*_0\0\x0c\x85\u00a0\u00b2\u0130\u0301\u2028\ufeff\u4e2d",
    *("\n\n", "May ", "of ", "The ", "March 1999", "9999-12-31", "0001-01-01", "00:00", "1e999"),
    *("null", "true", "NaN", "\\ud800", "\\u0000", "9" * 30, "[]", "{}", "Total", "\U0001f600"),
]


def mutated(raw: bytes, chance: random.Random) -> bytes:
    """A few words, bytes or runs cut, moved or put in. In a zip file, those of one member."""
    if raw.startswith(b"PK") and chance.random() < 0.8:
        packed = BytesIO()
        with zipfile.ZipFile(BytesIO(raw)) as old, zipfile.ZipFile(packed, "w") as new:
            chosen = chance.choice(old.namelist())
            for name in old.namelist():
                new.writestr(
                    name, mutated(old.read(name), chance) if name == chosen else old.read(name)
                )
        return packed.getvalue()
    parts = re.findall(rb"\w+|\W", raw)
    for _ in range(chance.choice((1, 1, 2, 4, 8))):
        at, other = (chance.randrange(len(parts) + 1) for _ in range(2))
        piece, run = chance.choice(_PIECES).encode(), parts[other : other + chance.randrange(6)]
        new = chance.choice(([piece], [piece], run, [], [chance.randbytes(1)]))
        parts[at : at + chance.choice((0, 1, 1, 1, 3, 20, len(parts)))] = new
    return b"".join(parts)
