"""Plays a machine file over standard input and output, with a share of its answers replaced by other outputs.

usage: system.py MODEL.json NOISE SEED
"""

import random
import sys
from pathlib import Path

from models import Model


def main() -> None:
    model, noise, rng = Model.read(Path(sys.argv[1])), float(sys.argv[2]), random.Random(int(sys.argv[3]))
    state, names = model.start, model.output_names()
    for line in sys.stdin:
        if line == "RESET\n":
            state, answer = model.start, "ok"
        else:
            column = model.inputs.index(line.rstrip("\n"))
            state, answer = model.targets[state][column], model.outputs[state][column]
            if rng.random() < noise:
                answer = rng.choice([name for name in names if name != answer])
        print(answer, flush=True)


if __name__ == "__main__":
    main()
