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
HARBOUR = """
CREATE TABLE ports (code INTEGER PRIMARY KEY, name TEXT, photo BLOB);
CREATE TABLE boats (n INTEGER PRIMARY KEY, name, afloat BOOLEAN, built DATE, home REFERENCES PORTS);
CREATE TABLE calls (a REFERENCES boats (N), b REFERENCES ports, times, PRIMARY KEY (a, b));
CREATE TABLE berths (pier REFERENCES ports, slot, PRIMARY KEY (pier, slot));
CREATE TABLE stays (id INTEGER PRIMARY KEY, p, s, FOREIGN KEY (p, s) REFERENCES berths);
CREATE TABLE unused (id);
CREATE VIEW everything AS SELECT * FROM boats;
INSERT INTO ports VALUES (1, 'Bergen', x'00ff'), (2, 'Oban', NULL);
INSERT INTO boats VALUES (1, 'Tern', 1, '2001-02-03', 2), (2, 'Auk', 0, NULL, 1);
INSERT INTO calls VALUES (1, 1, 4);
INSERT INTO berths VALUES (1, 2);
INSERT INTO stays VALUES (9, 1, 2);
"""
_TERN = {
    "type": "node",
    "id": 0,
    "labels": ["Boat"],
    "properties": {"name": "Tern", "crew": [1, 2]},
}
_TOWS = {"type": "relationship", "id": 0, "label": "TOWS", "start": {"id": 0}, "end": _TERN}
GRAPHS = {
    "facts.tsv": "subject\trelation\tobject\nTern\thome_port\tOban\nTern\tbuilt\t2001\n",
    "boats.csv": "Fleet\nid,name,fee,load,afloat,built,flags,port_id\n"
    '1,Tern,"$1,200.50",900 g,Y,15/03/2021,red; blue,2\n2,Auk,€3k,2 kg,N,2 Jan 2022 1:05 pm,red,1\n'
    "Total,,4200.5,,,,,\n",
    "links.csv": "source,target,type,share\nBergen,Oban,near,5%\nOban,Hull,near,7.5%\n",
    "nodes.csv": 'a:ID(S),b:ID(S){id-type:int},"v:vector{dimensions:2}",at:point,'
    't:datetime{timezone:UTC},:LABEL\nx,1,1;2,"{x:1,y:2}",2024-05-01T10:00,Boat;Ketch\n',
    "export.jsonl": f"{json.dumps(_TERN)}\n{json.dumps(_TOWS)}\n",
    "links.json": json.dumps({"nodes": [{"id": "a"}], "links": [{"source": "a", "target": "b"}]}),
    "boats.json": json.dumps([{"id": 1, "at": {"x": 1.5}, "sails": [{"m": 2}], "port_id": 1}] * 2),
    "graph.graphml": '<graphml><key id="k" attr.name="age" attr.type="int"/><graph><node id="a">'
    '<data key="k">3</data></node><edge source="a" target="a"/></graph></graphml>',
    "graph.ttl": '@prefix : <http://e.org/> . :t a :Boat ; :at [ :n 8.5 ] ; :flag "red"@en, 1 .',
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
