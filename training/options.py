"""The command line that every stage of training takes."""

import argparse
from pathlib import Path

DEFAULTS = {"encoder": "sentence-transformers/all-MiniLM-L6-v2", "steps": 3_000, "seed": 0}
DEFAULTS |= {"rate": 7e-4, "pretrained-rate": 1.2e-4, "every": 500, "tested": 200}
DEFAULTS |= {"chain-steps": 640, "shards": 12, "shard": 1_000}


def options_of(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="the folder that holds spider and text2cypher")
    parser.add_argument("work", type=Path, help="a folder for checkpoints")
    for flag, default in DEFAULTS.items():
        parser.add_argument(f"--{flag}", type=type(default), default=default)
    options = parser.parse_args(arguments)
    options.work.mkdir(parents=True, exist_ok=True)
    return options
