"""Makes the shipped parser, checker and confidence: `python -m training DATA WORK`.

Each stage keeps what it has done in the work folder, so that a run that was stopped goes on.
"""

import subprocess
import sys

STAGES = ("pretrained", "spider", "train", "checker", "export", "confidence")

if __name__ == "__main__":
    for stage in STAGES:
        print(f"# {stage}", flush=True)
        subprocess.run([sys.executable, "-m", f"training.{stage}", *sys.argv[1:]], check=True)
