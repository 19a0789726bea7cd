"""Learns a machine file with AALpy, and prints as JSON what it cost until the hypothesis was right.

usage: peer.py MODEL.json LEARNER EXPECTED_LENGTH SEED

AALpy is told for free when its hypothesis is right, and the time of that check is not counted.
"""

import json
import random
import sys
import time
from pathlib import Path
from typing import Any

from aalpy import SUL
from aalpy.learning_algs import run_KV, run_Lsharp
from aalpy.oracles import RandomWpMethodEqOracle
from models import Model

LEARNERS = ["lsharp", "lsharp-ads", "kv"]


class Counted(SUL):  # type: ignore[misc]
    """The model as a system that counts its inputs and resets. AALpy's cache sits in front of it."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model, self.state, self.cost = model, model.start, 0
        self.columns = {name: column for column, name in enumerate(model.inputs)}

    def pre(self) -> None:
        self.state, self.cost = self.model.start, self.cost + 1

    def post(self) -> None:
        pass

    def step(self, letter: str) -> str:
        state, column = self.state, self.columns[letter]
        self.state, self.cost = self.model.targets[state][column], self.cost + 1
        return self.model.outputs[state][column]


def is_right(hypothesis: Any, model: Model) -> bool:
    pairs = [(hypothesis.initial_state, model.start)]
    seen = set(pairs)
    for guess, state in pairs:
        for column, name in enumerate(model.inputs):
            if guess.output_fun[name] != model.outputs[state][column]:
                return False
            pair = (guess.transitions[name], model.targets[state][column])
            if pair not in seen:
                seen.add(pair)
                pairs.append(pair)
    return True


class UntilRight(RandomWpMethodEqOracle):  # type: ignore[misc]
    def __init__(self, system: Counted, expected_length: int) -> None:
        super().__init__(system.model.inputs, system, min_length=1, expected_length=expected_length, num_tests=10**9)
        self.model, self.checking_seconds = system.model, 0.0

    def find_cex(self, hypothesis: Any) -> Any:
        start = time.process_time()
        is_done = is_right(hypothesis, self.model)
        self.checking_seconds += time.process_time() - start
        return None if is_done else super().find_cex(hypothesis)


def main() -> None:
    path, learner, expected_length, seed = sys.argv[1:]
    random.seed(int(seed))
    system = Counted(Model.read(Path(path)))
    oracle, start = UntilRight(system, int(expected_length)), time.process_time()
    arguments = (system.model.inputs, system, oracle, "mealy")
    if learner == "kv":
        run_KV(*arguments, cex_processing="rs", print_level=0)
    else:
        extension = "ADS" if learner == "lsharp-ads" else "SepSeq"
        run_Lsharp(*arguments, extension_rule=extension, separation_rule="ADS", print_level=0)
    seconds = time.process_time() - start - oracle.checking_seconds
    print(json.dumps({"cost": system.cost, "cpu_seconds": round(seconds, 2)}))


if __name__ == "__main__":
    main()
