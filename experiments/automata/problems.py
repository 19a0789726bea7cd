"""The problems of the benchmark. Each is a training file, and a test file with none of its strings."""

import math
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import formats

PROTOCOLS = [
    "CC2650",
    "CYW43455",
    "NSS_3.17.4_server_regular",
    "OpenSSL_1.0.2_server_regular",
    "TCP_Linux_Client",
    "mosquitto__two_client_will_retain",
    "tcp_server_ubuntu_trans",
]
STAMINA = ["1", "21", "26", "41", "43", "46", "61", "66", "81", "86"]
TEST_STRINGS = 1800
Rows = list[tuple[str, list[str]]]


@dataclass
class Problem:
    name: str
    train: Path
    test: Path
    # The lines of the training file whose labels were changed, where that is known.
    flipped: set[int] | None = None


def write(path: Path, rows: Rows) -> Path:
    symbols = len({symbol for _, word in rows for symbol in word})
    lines = (" ".join([label, str(len(word)), *word]) + "\n" for label, word in rows)
    path.write_text(f"{len(rows)} {symbols}\n" + "".join(lines), "utf-8")
    return path


def read(path: Path) -> Rows:
    return [(row[0], row[2:]) for row in map(str.split, path.read_text("utf-8").splitlines()[1:]) if row]


@dataclass
class Target:
    """A DFA over 0 and 1 that starts in state 0."""

    successors: list[list[int]]
    accepts: list[bool]

    @staticmethod
    def draw(states: int, rng: random.Random) -> "Target":
        """The first random DFA with the Abbadingo contest's depth, and a minimal size within 1/16 of `states`."""
        nodes = round(states * 5 / 4)
        while True:
            successors = [[rng.randrange(nodes) for _ in "01"] for _ in range(nodes)]
            target = Target(successors, [rng.random() < 0.5 for _ in range(nodes)])
            has_depth = len(target.layers()) - 1 == round(2 * math.log2(states) - 2)
            if has_depth and abs(target.minimal_size() - states) <= max(1, states // 16):
                return target

    def layers(self) -> list[set[int]]:
        """The reachable states, by their distance from the start."""
        layers, seen = [{0}], {0}
        while layer := {target for state in layers[-1] for target in self.successors[state]} - seen:
            layers.append(layer)
            seen |= layer
        return layers

    def minimal_size(self) -> int:
        """Moore's partition refinement."""
        blocks = {state: int(self.accepts[state]) for layer in self.layers() for state in layer}
        while True:
            keys = {state: (blocks[state], *map(blocks.get, self.successors[state])) for state in blocks}
            numbers = {key: number for number, key in enumerate(set(keys.values()))}
            if len(numbers) == len(set(blocks.values())):
                return len(numbers)
            blocks = {state: numbers[key] for state, key in keys.items()}

    def label(self, word: list[str]) -> str:
        state = 0
        for symbol in word:
            state = self.successors[state][int(symbol)]
        return str(int(self.accepts[state]))


@dataclass
class Maker:
    fsmith: Path
    folder: Path
    data: Path | None

    def generate(self, name: str, *flags: str | Path | float) -> Path:
        command: list[str | Path] = [self.fsmith, "generate", "--quiet", *map(str, flags), "-o", self.folder / name]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
        return self.folder / name

    def outside(self, path: str) -> Path:
        if self.data is None:
            sys.exit(f"set FSMITH_DATA to the folder that holds {path}")
        return self.data / path

    def suite(self, name: str, seeds: range) -> Iterator[Problem]:
        """`name` is tomita, stamina, mlregtest, protocols[:NOISE], formats[:NOISE] or random:STATES:STRINGS[:NOISE[:LABEL]]."""
        kind, *numbers = name.split(":")
        if kind == "random":
            noise = float(numbers[2]) if len(numbers) > 2 else 0.0
            spoiled = numbers[3] if len(numbers) > 3 else "01"
            return (self.random(int(numbers[0]), int(numbers[1]), noise, spoiled, seed) for seed in seeds)
        if kind == "formats":
            return self.formats(float(numbers[0]) if numbers else 0.0)
        if kind == "protocols":
            return self.protocols(float(numbers[0]) if numbers else 0.0)
        return {"tomita": self.tomita, "stamina": self.stamina, "mlregtest": self.mlregtest}[kind]()

    def random(self, states: int, strings: int, noise: float, spoiled: str, seed: int) -> Problem:
        """Strings drawn uniformly from all up to a length, as in the Abbadingo contest. Noise falls on the `spoiled` labels."""
        rng = random.Random(f"{states}/{seed}")
        target = Target.draw(states, rng)
        longest = max(round(2 * math.log2(states) + 3), 15 if noise else 0)
        # A number's binary digits, less the leading 1, run through every string once.
        words = [list(bin(index)[3:]) for index in rng.sample(range(1, 2 ** (longest + 1)), strings + TEST_STRINGS)]
        rows = [(target.label(word), word) for word in words]
        return self.split(
            f"seed {seed}", rows, [rng.random() < noise and label in spoiled for label, _ in rows[:strings]]
        )

    def split(self, name: str, rows: Rows, flips: list[bool]) -> Problem:
        """A row is learned from for each of `flips`, and the rest are the test."""
        noisy = [(str(int(label) ^ flip), word) for (label, word), flip in zip(rows, flips, strict=False)]
        train, test = write(self.folder / "train.txt", noisy), write(self.folder / "test.txt", rows[len(flips) :])
        return Problem(name, train, test, {line for line, flip in enumerate(flips, 2) if flip})

    def formats(self, noise: float) -> Iterator[Problem]:
        """Two thousand strings of each format, and as many others for the test."""
        for draw in formats.FORMATS:
            rng = random.Random(draw.__name__)
            yield self.split(
                draw.__name__, formats.labelled(draw, 4000, rng), [rng.random() < noise for _ in range(2000)]
            )

    def tomita(self) -> Iterator[Problem]:
        """The paper's test, which is all 8,190 strings of 1 to 12 symbols, and so holds the few training strings."""
        for language in range(1, 8):
            train = self.generate("train.txt", "--tomita", language, "--training-set", "--format", "abbadingo")
            test = self.generate("test.csv", "--tomita", language, "--all", "--min-length", 1, "--max-length", 12)
            yield Problem(str(language), train, test)

    def stamina(self) -> Iterator[Problem]:
        """The contest's test labels are not public, so a fifth of the distinct training strings is held out."""
        for number in STAMINA:
            rows = read(self.outside(f"stamina/{number}_training.txt" + ("" if number == "1" else ".dat")))
            distinct = sorted({tuple(word) for _, word in rows})
            held = set(random.Random(0).sample(distinct, len(distinct) // 5))
            train = write(self.folder / "train.txt", [row for row in rows if tuple(row[1]) not in held])
            test = {tuple(word): label for label, word in rows if tuple(word) in held}
            rows = [(label, list(word)) for word, label in test.items()]
            yield Problem(number, train, write(self.folder / "test.txt", rows))

    def mlregtest(self) -> Iterator[Problem]:
        """A thousand strings of 1 to 20 symbols, half of them accepted, and a thousand others for the test."""
        for path in sorted(self.outside("mlregtest").glob("*.att")):
            flags: list[str | Path | int] = [path, "--balanced", "--min-length", 1, "--format", "abbadingo"]
            train = self.generate("train.txt", *flags)
            yield Problem(path.stem, train, self.generate("test.txt", *flags, "--seed", 1, "--exclude", train))

    def protocols(self, noise: float) -> Iterator[Problem]:
        """Two thousand random traces of 1 to 20 steps, and as many for the test. Short ones may be in both."""
        for name in PROTOCOLS:
            model = self.outside(f"dot/{name}.dot")
            clean = self.generate("clean.csv", model, "--count", 2000).read_text("utf-8").splitlines()
            train = self.generate("train.csv", model, "--count", 2000, "--noise", noise)
            rows = zip(train.read_text("utf-8").splitlines(), clean, strict=True)
            flipped = {line for line, (row, true) in enumerate(rows, 1) if row != true}
            test = self.generate("test.csv", model, "--count", 2000, "--seed", 1)
            yield Problem(re.sub(r"_server.*|__.*", "", name), train, test, flipped if noise else None)
