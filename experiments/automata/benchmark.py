"""Runs fsmith's methods and their peers on the same problems, and keeps the figures in results.json.

Every machine is scored by `fsmith eval` on a test file. fsmith gets --seconds on two threads, and a peer gets the same
CPU time, which is twice --seconds. Only the runs that are named are replaced. With no --tools, nothing is run, and the
kept figures are printed.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2]))

from peers import PEERS, REFUSED
from problems import Maker, Problem

from experiments.timing import run

HERE = Path(__file__).parent
METHODS = ["auto", "merge", "r2bf", "exact"]
THREADS = 2
SOLVED = 0.99
Figures = dict[str, Any]


def scored(fsmith: Path, machine: Path, problem: Problem) -> Figures:
    record = run([fsmith, "eval", machine, problem.test, "--json"]).checked().json()
    states = run([fsmith, "convert", machine, "--json"]).checked().json()["states"]
    figures = {"accuracy": round(record["accuracy"], 4), "states": states}
    if [label["label"] for label in record["labels"]] == ["0", "1"]:
        rates = [label["right"] / label["count"] for label in record["labels"]]
        figures["balanced_rate"] = round(statistics.harmonic_mean(rates), 4)
    return figures


def measure_method(method: str, problem: Problem, seconds: int, fsmith: Path, folder: Path) -> Figures:
    machine = folder / "machine.json"
    flags = ["--method", method, "--time", str(seconds), "--threads", str(THREADS), "--json"]
    learning = run([fsmith, "learn", problem.train, *flags, "-o", machine])
    figures: Figures = {"seconds": round(learning.wall_seconds, 1), "limit": seconds}
    if learning.status != 0:
        return figures
    summary = learning.json()
    figures |= {"found_by": summary["method"], "train_accuracy": round(summary["train_accuracy"], 4)}
    if problem.flipped:
        found = len(problem.flipped & set(summary["suspects"]))
        figures["precision"] = round(found / max(len(summary["suspects"]), 1), 4)
        figures["recall"] = round(found / len(problem.flipped), 4)
    return figures | scored(fsmith, machine, problem)


def measure_peer(peer: str, problem: Problem, seconds: int, fsmith: Path, folder: Path) -> Figures:
    """A peer is credited with whichever completion of its machine does better on the test."""
    command: list[str | Path] = [sys.executable, HERE / "peers.py", peer, problem.train, folder]
    learning = run(command, environment={"PYTHONHASHSEED": "0"}, cpu_limit=THREADS * seconds)
    figures: Figures = {"cpu_seconds": round(learning.cpu_seconds, 1), "cpu_limit": THREADS * seconds}
    if learning.passed_cpu_limit:
        return figures | {"failure": "out of time"}
    if learning.checked([0, REFUSED]).status == REFUSED:
        return figures | {"failure": "refused"}
    completions = [scored(fsmith, path, problem) | {"missing_arcs": path.stem} for path in folder.glob("*.att")]
    return figures | max(completions, key=lambda one: (one["accuracy"], one["missing_arcs"]))


def summary_line(suite: str, tool: str, runs: list[Figures]) -> str:
    scores = [figures["accuracy"] for figures in runs if "accuracy" in figures]
    mean = f"{100 * statistics.mean(scores):.1f}%" if scores else "none"
    key, unit = ("seconds", "s") if tool in METHODS else ("cpu_seconds", "CPU s")
    seconds = statistics.median(figures[key] for figures in runs)
    solved = sum(score >= SOLVED for score in scores)
    return f"| {suite} | {tool} | {len(runs)} | {len(scores)} | {solved} | {mean} | {seconds:.1f} {unit} |"


def planned_seconds(arguments: argparse.Namespace, problem: Problem, kept: Figures | None) -> int | None:
    """The --seconds to run a problem with, or None to pass it over."""
    if arguments.problems and problem.name not in arguments.problems:
        return None
    if not arguments.again:
        return int(arguments.seconds)
    return None if kept is None else int(kept.get("limit") or kept["cpu_limit"] // THREADS)


def measure_suite(suite: str, arguments: argparse.Namespace, results: Figures) -> None:
    tools = arguments.tools or list(results[suite])
    data = Path(os.environ["FSMITH_DATA"]) if os.environ.get("FSMITH_DATA") else None
    with tempfile.TemporaryDirectory() as scratch:
        for problem in Maker(arguments.fsmith, Path(scratch), data).suite(suite, range(arguments.seeds)):
            for tool in tools:
                seconds = planned_seconds(arguments, problem, results.get(suite, {}).get(tool, {}).get(problem.name))
                if seconds is None:
                    continue
                measure = measure_method if tool in METHODS else measure_peer
                with tempfile.TemporaryDirectory() as folder:
                    figures = measure(tool, problem, seconds, arguments.fsmith, Path(folder))
                print(suite, tool, problem.name, json.dumps(figures), file=sys.stderr, flush=True)
                results.setdefault(suite, {}).setdefault(tool, {})[problem.name] = figures
                text = json.dumps(results, indent=1, sort_keys=True).replace("\n    ", " ").replace("\n   }", " }")
                arguments.results.write_text(text + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"{Maker.suite.__doc__} The default is all that are kept.")
    parser.add_argument("--tools", nargs="+", help=f"{', '.join(METHODS + list(PEERS))}; see peers.py for settings")
    parser.add_argument("--again", action="store_true", help="repeat the kept runs, each with its own limit")
    parser.add_argument("--problems", nargs="+", help="only the problems of these names")
    parser.add_argument("--seeds", type=int, default=10, help="problems in each random suite")
    parser.add_argument("--seconds", type=int, default=60, help="fsmith's limit for each run")
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    parser.add_argument("--results", type=Path, default=HERE / "results.json")
    arguments = parser.parse_args()
    for tool in arguments.tools or []:
        if tool not in METHODS and tool.partition(":")[0] not in PEERS:
            parser.error(f"there is no tool {tool}")
    results = json.loads(arguments.results.read_text("utf-8")) if arguments.results.exists() else {}
    suites = arguments.suites or list(results)
    if arguments.tools or arguments.again:
        for suite in suites:
            measure_suite(suite, arguments, results)
    print("| Suite | Tool | Problems | Answered | Solved | Mean accuracy | Median time |\n" + "|---" * 7 + "|")
    for suite in suites:
        for tool, runs in results.get(suite, {}).items():
            print(summary_line(suite, tool, list(runs.values())))


if __name__ == "__main__":
    main()
