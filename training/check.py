"""Checks corpus files: `python -m training.check FILE...`."""

import sys
from pathlib import Path

from training.reading import read_file


def main() -> int:
    failed = False
    for name in sys.argv[1:]:
        domains, problems = read_file(Path(name))
        questions = sum(len(domain.questions) for domain in domains)
        print(*problems, f"{name}: {len(domains)} schemas, {questions} good questions", sep="\n")
        failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
