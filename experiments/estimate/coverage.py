"""Measures how often the interval that `fsmith learn` prints holds the accuracy of the machine that it delivers."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2]))

from problems import make

from experiments.timing import run

Figures = dict[str, Any]


def measure(fsmith: Path, seed: int, seconds: float) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        problem, noise = make(fsmith, folder, seed)
        learning: list[str | Path] = [fsmith, "learn", "train.csv", "--time", str(seconds), "--json", "-o", "m.json"]
        estimate = run(learning, folder).checked().json()["estimate"]
        truth = run([fsmith, "eval", "m.json", "test.csv", "--json"], folder).checked().json()["accuracy"]
    figures: Figures = {"seed": seed, "problem": problem, "noise": noise, "truth": round(truth, 4)}
    if estimate is None:
        return figures
    low, high = estimate["interval"]
    return figures | {
        "estimate": round(estimate["accuracy"], 4),
        "interval": [round(low, 4), round(high, 4)],
        "holds": low <= truth <= high,
        "estimated_noise": round(estimate["noise"], 4),
    }


def summary(runs: list[Figures]) -> str:
    given = [figures for figures in runs if "estimate" in figures]
    errors = [100 * abs(figures["estimate"] - figures["truth"]) for figures in given]
    widths = [100 * (figures["interval"][1] - figures["interval"][0]) for figures in given]
    return (
        f"{len(runs)} problems, {len(given)} estimates, {sum(figures['holds'] for figures in given)} intervals hold.\n"
        f"Error in points: median {statistics.median(errors):.1f}, mean {statistics.mean(errors):.1f}, "
        f"worst {max(errors):.1f}. Median width {statistics.median(widths):.1f}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--problems", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=2, help="the limit for each run")
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    parser.add_argument("--results", type=Path, default=Path(__file__).with_name("results.jsonl"))
    arguments = parser.parse_args()
    runs = []
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.problems):
        runs.append(measure(arguments.fsmith.resolve(), seed, arguments.seconds))
        print(json.dumps(runs[-1]), file=sys.stderr, flush=True)
    arguments.results.write_text("".join(json.dumps(figures) + "\n" for figures in runs), "utf-8")
    print(summary(runs))


if __name__ == "__main__":
    main()
