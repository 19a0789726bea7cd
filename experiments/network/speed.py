"""Times an epoch of training: the fused operation, Burn's tensor path, and the same network in PyTorch on the CPU.

Build the timer first: cargo build --release -p fsmith -p fsmith-r2bf --bins --examples
All is on one thread unless the table says otherwise. The figures are printed as Markdown.
"""

import argparse
import importlib.util
import json
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2]))

from experiments.timing import run

REPEATS = 3


@dataclass
class Timer:
    """The binaries in one target folder."""

    release: Path
    folder: Path

    def sample(self, name: str, flags: str) -> Path:
        run([self.release / "fsmith", "generate", "-q", *flags.split(), "-o", self.folder / name]).checked()
        return self.folder / name

    def run(self, *arguments: str | Path, threads: int = 1) -> dict[str, float]:
        """The fastest of a few runs, with its peak memory."""
        command, environment = [self.release / "examples/epoch", *arguments], {"RAYON_NUM_THREADS": str(threads)}
        runs = [run(command, environment=environment).checked() for _ in range(REPEATS)]
        fastest = min(runs, key=lambda done: done.json().get("seconds", 0))
        return fastest.json() | {"mib": fastest.peak_mib}

    def epoch(self, sample: Path, backend: str = "flex", threads: int = 1, **settings: Any) -> dict[str, float]:
        """The whole sample is one batch, as in the paper."""
        written = json.dumps({"training": "paper", "starts": 1} | settings)
        figures = self.run(sample, backend, written, threads=threads)
        return figures | {"epoch": figures["seconds"] / figures["epochs"]}


def pytorch_epoch(sample: Path, neurons: int, epochs: int) -> float:
    """R²BF1 with threshold-LMS and the penalty, stepped by AdamW. The input's factor is folded in, as in fsmith."""
    import torch

    torch.set_num_threads(1)
    rows = [line.split(",") for line in sample.read_text("utf-8").splitlines()[1:]]
    longest = max(len(string) for string, _ in rows)
    symbols = torch.tensor([[int(symbol) for symbol in string.ljust(longest, "0")] for string, _ in rows])
    lengths, labels = torch.tensor([len(row[0]) for row in rows]), torch.tensor([row[1] == "1" for row in rows])
    weights, biases = torch.rand(2, neurons, neurons, requires_grad=True), torch.zeros(neurons, requires_grad=True)
    output = torch.rand(neurons + 1, requires_grad=True)
    optimiser = torch.optim.AdamW([weights, biases, output], lr=0.05)
    input_factors = torch.exp(-((torch.tensor([[0.0], [1.0]]) - torch.tensor([0.1, 0.9])) ** 2) / 0.09)
    start = 0.0
    for epoch in range(epochs + 1):
        start = time.perf_counter() if epoch == 1 else start
        folded = torch.einsum("sc,cij->sij", input_factors, weights)
        state, penalty = torch.eye(1, neurons).expand(len(rows), neurons), torch.zeros(())
        for step in range(longest):
            units, is_live = torch.exp(-((state - 0.9) ** 2) / 0.09), (step < lengths)[:, None]
            moved = torch.where(symbols[:, step, None] == 1, units @ folded[1], units @ folded[0])
            state = torch.where(is_live, torch.sigmoid(moved + biases), state)
            penalty = penalty + (torch.relu((state - 0.1) * (0.9 - state)) * is_live).sum()
        answers = torch.sigmoid(state @ output[1:] + output[0])
        cost = (torch.relu(torch.where(labels, 0.9 - answers, answers - 0.1)) ** 2).sum()
        optimiser.zero_grad()
        (cost + 0.01 * penalty).backward()
        optimiser.step()
    return (time.perf_counter() - start) / epochs


def compare_paths(timer: Timer, name: str, sample: Path, neurons: int, epochs: int, peak: float) -> None:
    paths = {
        f"{path}, `{backend}`": timer.epoch(sample, backend, neurons=neurons, epochs=count, fused=path == "fused")
        for path, count in [("tensor", epochs), ("fused", 10 * epochs)]
        for backend in ["flex", "ndarray"]
    }
    times, size = {path: figures["epoch"] for path, figures in paths.items()}, paths["fused, `flex`"]
    if importlib.util.find_spec("torch"):
        times["PyTorch"] = min(pytorch_epoch(sample, neurons, epochs) for _ in range(REPEATS))
    # One product going forward and two going back, for each distinct prefix.
    multiply_adds = 3 * neurons * neurons * size["prefixes"]
    for path, seconds in times.items():
        speed, share = times["tensor, `flex`"] / seconds, multiply_adds / seconds / peak
        print(
            f"| {name} | {path} | {1e6 * seconds:,.0f} | {1e9 * seconds / size['symbols']:,.0f} | {speed:.1f} | {share:.1%} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, default=Path("target/release"))
    with tempfile.TemporaryDirectory() as scratch:
        timer = Timer(parser.parse_args().release, Path(scratch))
        peak = timer.run("peak")["multiply_adds_per_second"]
        tomita = timer.sample("tomita.csv", "--tomita 4 --training-set")
        large = timer.sample("large.csv", "--random 10 --count 2000 --min-length 16 --max-length 16")
        print(f"Peak: {peak / 1e9:.0f} billion multiply-adds a second.\n")
        print("| Sample | Path | Epoch, µs | Symbol, ns | Speed | Of peak |\n" + "|---" * 6 + "|")
        compare_paths(timer, "Tomita 4, 5 neurons", tomita, 5, 500, peak)
        compare_paths(timer, "2,000 × 16, 32 neurons", large, 32, 20, peak)

        for name, sample, settings in [
            ("Tomita 4", tomita, {"neurons": 5, "epochs": 2000, "starts": 64}),
            ("2,000 × 16", large, {"neurons": 32, "epochs": 100, "starts": 4}),
        ]:
            one, two = (timer.epoch(sample, "flex", threads, **settings)["epoch"] for threads in (1, 2))
            print(
                f"\n{name}, {settings['starts']} starts: {1e6 * one:,.1f} µs an epoch; two threads give {one / two:.2f} times."
            )
        flags = "--random 10 --min-length 24 --max-length 24 --count"
        few, many = (timer.epoch(timer.sample("s.csv", f"{flags} {n}"), neurons=32, epochs=10) for n in (5000, 50_000))
        print(
            f"\nTen times the strings: {many['epoch'] / few['epoch']:.1f} times the time, {many['mib'] / few['mib']:.1f} times the memory."
        )
        long = timer.sample("long.csv", "--tomita 5 --count 2 --min-length 100000 --max-length 100000")
        figures = timer.epoch(long, neurons=32, epochs=5)
        print(f"\nTwo strings of 100,000 symbols: {figures['epoch']:.3f} s an epoch, {figures['mib']:.0f} MiB.")


if __name__ == "__main__":
    main()
