"""python -m training.manuals FOLDER: fits the weights by which excerpts are chosen and trusted.

The questions beside this file are model-written, on the manuals in three projects' source archives
and on the few pages in `marina`. The archives are fetched into FOLDER,
and all are loaded into spaces of a Clew home there.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

from clew.agent import Agent
from clew.agent.documents.answering import excerpts, quoting, replying
from training.fitting import logistic

MANUALS = {"click": "8.1.7", "markdown": "3.7", "supervisor": "4.2.5"}
LEFT_OUT = ("change", "release")


def manual(name: str, folder: Path) -> Path:
    """A folder that holds only its `docs`."""
    if name not in MANUALS:
        return Path(__file__).with_name(name)
    if not (folder / name).exists():
        fetch = [
            "download",
            "-q",
            "--no-deps",
            "--no-binary",
            name,
            "-d",
            str(folder / "archives" / name),
        ]
        subprocess.run(["pip", *fetch, f"{name}=={MANUALS[name]}"], check=True)
        with tarfile.open(next((folder / "archives" / name).iterdir())) as archive:
            for member in archive:
                path = Path(*Path(member.name).parts[1:])
                is_text = path.parts[:1] == ("docs",) and path.suffix in (".md", ".rst")
                if is_text and not any(word in str(path) for word in LEFT_OUT):
                    archive.extract(member.replace(name=str(path)), folder / name, filter="data")
    return folder / name


def main(folder: Path) -> None:
    asked = []
    for name in (*MANUALS, "marina"):
        with Agent(home=folder / "home", space=name) as agent:
            agent.load(manual(name, folder))
            library = agent._knowledge.view("training").library
            for line in Path(__file__).with_name(f"{name}.jsonl").read_text("utf-8").splitlines():
                question = json.loads(line)
                if question["kind"] != "two-passage":
                    found = library.search(question["question"], 20)
                    asked.append((question, excerpts.peruse(question["question"], found)))

    def holds(question: dict, text: str) -> list[bool]:
        return [each.lower() in text.lower() for each in question["mentions"]] or [False]

    pieces = [(q, piece) for q, read in asked if q["mentions"] for piece in read.pieces]
    wanted = [any(holds(q, p.text)) and p.hit.document == q["file"] for q, p in pieces]
    weights = {"piece": logistic([p.features for _, p in pieces], wanted).round(3).tolist()}
    excerpts.WEIGHTS.write_text(json.dumps(weights))
    taken = [(q, read, quoting.chosen(read.pieces, quoting.ROOM)) for q, read in asked]
    right = [all(holds(q, quoting.set_out(own))) for q, _, own in taken]
    features = [replying.features_of(read, own) for _, read, own in taken]
    weights["whole"] = logistic(features, right).round(3).tolist()
    excerpts.WEIGHTS.write_text(json.dumps(weights) + "\n")
    print(f"{sum(right)} of {sum(bool(q['mentions']) for q, _ in asked)} excerpts hold the answer")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
