"""Mealy machines in fsmith's JSON form: reading them, making them, and changing a few of their arcs."""

import json
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Model:
    """A complete Mealy machine. Both tables have a row for each state, and a column for each input."""

    inputs: list[str]
    start: int
    targets: list[list[int]]
    outputs: list[list[str]]

    @staticmethod
    def read(path: Path) -> "Model":
        stored = json.loads(path.read_text())
        rows = stored["states"]
        return Model(stored["inputs"], stored["start"], [r["next"] for r in rows], [r["outputs"] for r in rows])

    @staticmethod
    def random(states: int, inputs: int, outputs: int, seed: int) -> "Model":
        """Uniform arcs and outputs. The few states that no string reaches are left in."""
        rng = random.Random(seed)
        targets = [[rng.randrange(states) for _ in range(inputs)] for _ in range(states)]
        answers = [[f"o{rng.randrange(outputs)}" for _ in range(inputs)] for _ in range(states)]
        return Model([f"i{number}" for number in range(inputs)], 0, targets, answers)

    def output_names(self) -> list[str]:
        return sorted({output for row in self.outputs for output in row})

    def write(self, path: Path) -> Path:
        rows = [
            {"name": f"s{state}", "next": targets, "outputs": outputs}
            for state, (targets, outputs) in enumerate(zip(self.targets, self.outputs, strict=True))
        ]
        head = {"format": "fsmith-machine", "version": 1, "kind": "mealy", "inputs": self.inputs}
        path.write_text(json.dumps(head | {"outputs": self.output_names(), "start": self.start, "states": rows}))
        return path

    def changed(self, arcs: int, seed: int) -> "Model":
        """The same machine with some arcs changed. Each gets another target or, as often, another output."""
        rng = random.Random(seed)
        other = Model(self.inputs, self.start, [list(r) for r in self.targets], [list(r) for r in self.outputs])
        for arc in rng.sample(range(len(self.targets) * len(self.inputs)), arcs):
            state, column = divmod(arc, len(self.inputs))
            if rng.random() < 0.5:
                states = [s for s in range(len(self.targets)) if s != self.targets[state][column]]
                other.targets[state][column] = rng.choice(states)
            else:
                names = [name for name in self.output_names() if name != self.outputs[state][column]]
                other.outputs[state][column] = rng.choice(names)
        return other
