"""Varied problems with known answers. Each has a training file with some wrong labels, and a test file with none."""

import csv
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from experiments.timing import run

TEST_SIZE = 4000
NOISE_RATES = [0.0, 0.0, 0.01, 0.02, 0.05, 0.1]
DOOR = Path(__file__).parents[2] / "examples/door-a.dot"
Rows = list[tuple[str, str]]


def word(rng: random.Random) -> str:
    return "".join(rng.choices(ascii_lowercase[:8], k=rng.randint(1, 5)))


def number(rng: random.Random) -> int:
    return int(10 ** rng.uniform(0, 3)) - 1


# Each format has the expression that defines it, and a way to draw a valid string.
FORMATS: dict[str, tuple[str, Callable[[random.Random], str]]] = {
    "clock": (
        r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d",
        lambda rng: ":".join(f"{rng.randrange(limit):02}" for limit in (24, 60, 60)),
    ),
    "price": (r"\$(0|[1-9]\d*)\.\d\d", lambda rng: f"${number(rng)}.{rng.randrange(100):02}"),
    "path": (
        r"(/[a-h]+)+\.[a-h]+",
        lambda rng: "".join(f"/{word(rng)}" for _ in range(rng.randint(1, 3))) + f".{word(rng)}",
    ),
    "query": (
        r"[a-h]+=\d+(&[a-h]+=\d+)*",
        lambda rng: "&".join(f"{word(rng)}={number(rng)}" for _ in range(rng.randint(1, 3))),
    ),
    "release": (
        r"v(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(\+[a-h]+)?",
        lambda rng: f"v{number(rng)}.{number(rng)}.{number(rng)}" + rng.choice(["", f"+{word(rng)}"]),
    ),
}


@dataclass
class Problem:
    """Making one writes `train.csv` and `test.csv` in `folder`."""

    fsmith: Path
    folder: Path
    rng: random.Random
    noise: float

    def generate(self, *flags: str | Path | float) -> str:
        command: list[str | Path] = [self.fsmith, "generate", *map(str, flags), "--seed", str(self.rng.getrandbits(32))]
        return run(command, self.folder).checked().output

    def split(self, rows: Rows) -> None:
        """Shuffling first makes the test strings a fair draw of those that the learner did not get."""
        self.rng.shuffle(rows)
        labels = sorted({label for _, label in rows})

        def spoiled(label: str) -> str:
            others = [other for other in labels if other != label]
            return self.rng.choice(others) if others and self.rng.random() < self.noise else label

        train = [(string, spoiled(label)) for string, label in rows[TEST_SIZE:]]
        for name, part in [("train.csv", train), ("test.csv", rows[:TEST_SIZE])]:
            with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([("string", "label"), *part])

    def classifier(self, kind: str) -> str:
        states, strings = self.rng.choice([4, 8, 16, 32]), self.rng.choice([150, 400, 1000, 3000])
        flags = ["--random", str(states), "--kind", kind, "--alphabet", self.rng.choice(["ab", "ab", "abcd"])]
        lines = self.generate(*flags, "--min-length", 1, "--count", strings + TEST_SIZE).splitlines()
        self.split([(string, label) for string, label in csv.reader(lines[1:])])
        return f"{kind} of {states} states, {strings} strings"

    def text_format(self) -> str:
        """Half of the strings are valid, and half are valid ones with a typing error."""
        name, strings = self.rng.choice(sorted(FORMATS)), self.rng.choice([300, 1000, 2000, 4000])
        expression, draw = FORMATS[name]
        rows: dict[str, str] = {}
        while len(rows) < strings + TEST_SIZE:
            string, is_valid = draw(self.rng), len(rows) % 2 == 0
            if not is_valid:
                at, typed = self.rng.randrange(len(string)), self.rng.choice(["", *draw(self.rng)])
                string = string[:at] + typed + string[at + self.rng.randint(0, 1) :]
            if bool(re.fullmatch(expression, string)) == is_valid:
                rows[string] = str(int(is_valid))
        self.split(list(rows.items()))
        return f"{name} format, {strings} strings"

    def log(self) -> str:
        states, traces = self.rng.choice([0, 6, 15, 40]), self.rng.choice([80, 300, 1000])
        if states:
            self.generate("--random", states, "--kind", "mealy", "--alphabet", "abcd", "--save-target", "target.json")
        target = "target.json" if states else DOOR
        self.generate(target, "--count", traces, "--noise", self.noise, "-o", "train.csv")
        self.generate(target, "--count", TEST_SIZE, "--exclude", "train.csv", "-o", "test.csv")
        return (f"mealy of {states} states" if states else "door lock") + f", {traces} traces"


def make(fsmith: Path, folder: Path, seed: int) -> tuple[str, float]:
    """Writes the problem of this seed, and gives its description and its rate of wrong labels."""
    rng = random.Random(seed)
    problem = Problem(fsmith, folder, rng, rng.choice(NOISE_RATES))
    families: list[Callable[[], str]] = [
        lambda: problem.classifier("dfa"),
        lambda: problem.classifier("moore"),
        problem.text_format,
        problem.log,
    ]
    return families[seed % len(families)](), problem.noise
