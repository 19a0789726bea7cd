"""Measures `fsmith morphism` on random morphisms and codes, on SATLIB and on CMUdict, and prints the figures as Markdown.

The last two read the folder that FSMITH_DATA names. A wrong answer stops the benchmark.
"""

import argparse
import os
import random
import string
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pysat.solvers import Cadical195

sys.path.append(str(Path(__file__).parents[2]))

from experiments.timing import Run, run

PARTS = ["random", "codes", "satlib", "cmudict"]
Rules = dict[str, list[str]]


def cost(done: Run) -> str:
    return f"{done.wall_seconds:.2f} | {done.peak_mib:.0f}"


@dataclass
class Bench:
    fsmith: Path
    folder: Path
    seconds: int

    def run(self, *arguments: str | Path) -> Run:
        """A no and running out of time are answers too."""
        return run([self.fsmith, "morphism", *arguments, "--json"]).checked([0, 1, 3])

    def pairs(self, count: int, window: int, deletions: float, corrupted: float = 0.0) -> tuple[Path, Rules]:
        """Words of 3 to 12 letters, under a morphism that is drawn as its windows first appear."""
        rng, path, pad = random.Random(0), self.folder / "pairs.tsv", "#" * (window // 2)
        rules: Rules = {}
        with path.open("w", encoding="utf-8") as file:
            for _ in range(count):
                word, output = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 12))), []
                for at in range(len(word)):
                    key = (pad + word + pad)[at : at + window]
                    if key not in rules:
                        rules[key] = [] if rng.random() < deletions else [rng.choice(string.ascii_uppercase)]
                    output += rules[key]
                if rng.random() < corrupted:
                    output = rng.choices(string.ascii_uppercase, k=rng.randint(1, len(word)))
                file.write(f"{word}\t{' '.join(output)}\n")
        return path, rules


def data(path: str) -> Path:
    if not os.environ.get("FSMITH_DATA"):
        sys.exit(f"set FSMITH_DATA to the folder that holds {path}")
    return Path(os.environ["FSMITH_DATA"]) / path


def header(*names: str) -> None:
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")


def on_random_morphisms(bench: Bench) -> None:
    header("Job", "Pairs", "Seconds", "MiB")
    for window in (1, 3):
        done = bench.run("check", bench.pairs(100_000, window, 0.2)[0], "--window", str(window))
        assert done.json()["consistent"]
        print(f"| `check`, fine, window {window} | 100,000 | {cost(done)} |")
    pairs, rules = bench.pairs(100_000, 1, 0.2, corrupted=0.05)
    done = bench.run("fit", pairs, "--method", "local")
    assert done.json()["morphism"] == rules
    print(f"| `fit --method local`, 5% corrupted | 100,000 | {cost(done)} |")
    for count in (100_000, 1_000_000):
        pairs, saved = bench.pairs(count, 1, 0.0)[0], bench.folder / "rules.json"
        runs = bench.run("check", pairs, "--class", "very-fine", "-o", saved), bench.run("verify", saved, pairs)
        assert all(done.json()["consistent"] for done in runs)
        print(f"| `check`, very fine | {count:,} | {cost(runs[0])} |")
        print(f"| `verify` | {count:,} | {cost(runs[1])} |")


def code_pairs(path: Path, seed: int, letters: str, spoiled: int) -> tuple[Rules, list[int]]:
    """300 words of 3 to 12 symbols under a code of 30. A spoiled output is random, or has one symbol changed or lost."""
    rng = random.Random(seed)
    code: Rules = {symbol: rng.choices(letters, k=rng.randint(0, 6)) for symbol in string.ascii_letters[:30]}
    words = ["".join(rng.choices(list(code), k=rng.randint(3, 12))) for _ in range(300)]
    right = ["".join(letter for symbol in word for letter in code[symbol]) for word in words]
    outputs = list(right)
    for row in rng.sample(range(300), spoiled):
        at, other = rng.randrange(len(right[row]) or 1), "".join(rng.choices(letters, k=rng.randint(5, 40)))
        outputs[row] = rng.choice([other, *(right[row][:at] + new + right[row][at + 1 :] for new in ("", other[0]))])
    path.write_text("".join(f"{word}\t{output}\n" for word, output in zip(words, outputs, strict=True)), "utf-8")
    return code, [row + 1 for row in range(300) if outputs[row] != right[row]]


def on_codes(bench: Bench) -> None:
    header("Job", "Output symbols", "Recovered, of 10", "Proved optimal", "Most CPU seconds")
    pairs = bench.folder / "pairs.tsv"
    for job, spoiled in (("check", 0), ("fit", 15)):
        for letters in ("01", string.ascii_uppercase):
            recovered, optimal, seconds = 0, 0, 0.0
            for seed in range(10):
                code, wrong_lines = code_pairs(pairs, seed, letters, spoiled)
                done = bench.run(job, pairs, "--class", "any", "--output-symbols", "chars")
                recovered += done.json()["morphism"] == code and done.json().get("wrong_lines", []) == wrong_lines
                optimal += done.json().get("optimal", True)
                seconds = max(seconds, done.cpu_seconds)
            print(f"| `{job}` | {len(letters)} | {recovered} | {optimal} | {seconds:.2f} |", flush=True)


def clauses_of(formula: Path) -> list[list[int]]:
    lines = formula.read_text("utf-8").split("%")[0].splitlines()
    return [list(map(int, line.split()[:-1])) for line in lines if line.strip() and line[0] not in "cp"]


def seconds_on_formula(formula: Path) -> float:
    with Cadical195(bootstrap_with=clauses_of(formula)) as solver:
        start = time.perf_counter()
        solver.solve()
        return time.perf_counter() - start


def satisfies(rules: Rules, formula: Path) -> bool:
    """A literal is true where its symbol gives T, or in the one-symbol reduction, where it gives anything."""
    true = {name for name, image in rules.items() if image and image != ["F"]}
    return all(any((f"x{abs(literal)}" in true) == (literal > 0) for literal in it) for it in clauses_of(formula))


def on_satlib(bench: Bench) -> None:
    header("Formula", "The paper's reduction", "Seconds", "One symbol", "Seconds", "CaDiCaL alone")
    for formula in sorted(data("satlib").glob("*.cnf"), key=lambda path: (path.stat().st_size // 500, path.name)):
        cells, pairs = [], bench.folder / "pairs.tsv"
        for flags in ([], ["--unary"]):
            bench.run("reduce", formula, "-o", pairs, *flags)
            done = bench.run("check", pairs, "--time", str(bench.seconds))
            verdict = done.json()["consistent"]
            assert verdict in (None, formula.name.startswith("uf"))
            assert not verdict or satisfies(done.json()["morphism"], formula)
            cells += [{True: "yes", False: "no", None: "out of time"}[verdict], f"{done.wall_seconds:.2f}"]
        print(f"| {formula.stem} | {' | '.join(cells)} | {seconds_on_formula(formula):.3f} |", flush=True)


def on_cmudict(bench: Bench) -> None:
    header("Class", "Loss", "Total loss", "Lower bound", "Pairs right", "Seconds", "MiB")
    for kind in ("very-fine", "fine"):
        for loss in ("zero-one", "edit"):
            flags = ["--class", kind, "--loss", loss, "--time", str(bench.seconds)]
            done = bench.run("fit", data("cmudict/train.tsv"), *flags)
            counts = " | ".join(f"{done.json()[key]:,}" for key in ("total_loss", "lower_bound", "pairs_right"))
            print(f"| {kind} | {loss} | {counts} | {cost(done)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=int, default=60, help="the limit for each search")
    arguments = parser.parse_args()
    parts: list[Callable[[Bench], None]] = [on_random_morphisms, on_codes, on_satlib, on_cmudict]
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts:
            parts[PARTS.index(part)](Bench(arguments.fsmith, Path(scratch), arguments.seconds))


if __name__ == "__main__":
    main()
