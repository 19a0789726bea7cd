"""Runs fsmith's methods and their peers on the same problems, and keeps the figures in results.json.

Every machine is scored by `fsmith eval` on a test file. A peer that passes the time limit, or refuses, scores nothing.
Only the suites and tools that are named are run, and only their figures are replaced.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from problems import Maker, Problem

HERE = Path(__file__).parent
METHODS = ["auto", "merge", "r2bf", "exact"]
PEERS = ["rpni", "edsm", "dfa-identify", "flexfringe"]
SOLVED = 0.99
Figures = dict[str, Any]


def output_of(command: list[str | Path], seconds: float | None = None) -> str | None:
    """What a command prints, unless it fails or takes too long."""
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=seconds).stdout
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        return None


def measure(tool: str, problem: Problem, arguments: argparse.Namespace, folder: Path) -> Figures:
    machine = folder / ("machine.json" if tool in METHODS else "machine.att")
    machine.unlink(missing_ok=True)
    command: list[str | Path]
    if tool in METHODS:
        command = [arguments.fsmith, "learn", problem.train, "--method", tool, "--time", str(arguments.seconds)]
        command += ["--json", "-o", machine]
    else:
        command = [sys.executable, HERE / "peers.py", tool, problem.train, machine]
        command += [arguments.flexfringe.resolve()] if tool == "flexfringe" else []
    start = time.perf_counter()
    printed = output_of(command, None if tool in METHODS else arguments.seconds)
    figures: Figures = {"seconds": round(time.perf_counter() - start, 1), "limit": arguments.seconds}
    if printed is None:
        return figures
    record = json.loads(output_of([arguments.fsmith, "eval", machine, problem.test, "--json"]) or "")
    shape = json.loads(output_of([arguments.fsmith, "convert", machine, "--json"]) or "")
    figures |= {"accuracy": round(record["accuracy"], 4), "states": shape["states"]}
    if tool in METHODS:
        summary = json.loads(printed)
        figures |= {"found_by": summary["method"], "train_accuracy": round(summary["train_accuracy"], 4)}
        if problem.flipped:
            found = len(problem.flipped & set(summary["suspects"]))
            figures["precision"] = round(found / max(len(summary["suspects"]), 1), 4)
            figures["recall"] = round(found / len(problem.flipped), 4)
    return figures


def summary_line(suite: str, tool: str, runs: list[Figures]) -> str:
    scores = [run["accuracy"] for run in runs if "accuracy" in run]
    mean = f"{100 * statistics.mean(scores):.1f}%" if scores else "none"
    seconds = statistics.median(run["seconds"] for run in runs)
    solved = sum(score >= SOLVED for score in scores)
    return f"| {suite} | {tool} | {len(runs)} | {len(scores)} | {solved} | {mean} | {seconds:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=Maker.suite.__doc__)
    parser.add_argument("--tools", nargs="+", choices=METHODS + PEERS, default=["auto"])
    parser.add_argument("--seeds", type=int, default=10, help="problems in each random suite")
    parser.add_argument("--seconds", type=int, default=60, help="the limit for each run")
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    parser.add_argument("--flexfringe", type=Path, help="FlexFringe's binary")
    parser.add_argument("--generator", type=Path, help="a Python program that writes the random problems")
    parser.add_argument("--results", type=Path, default=HERE / "results.json")
    arguments = parser.parse_args()
    if "flexfringe" in arguments.tools and arguments.flexfringe is None:
        parser.error("name FlexFringe's binary with --flexfringe")
    data = Path(os.environ["FSMITH_DATA"]) if os.environ.get("FSMITH_DATA") else None
    results = json.loads(arguments.results.read_text("utf-8")) if arguments.results.exists() else {}
    for suite in arguments.suites:
        for tool in arguments.tools:
            runs = results.setdefault(suite, {})[tool] = {}
            with tempfile.TemporaryDirectory() as scratch:
                maker = Maker(arguments.fsmith, Path(scratch), data, arguments.generator)
                for problem in maker.suite(suite, range(arguments.seeds)):
                    runs[problem.name] = measure(tool, problem, arguments, Path(scratch))
                    print(suite, tool, problem.name, json.dumps(runs[problem.name]), file=sys.stderr, flush=True)
            text = json.dumps(results, indent=1, sort_keys=True).replace("\n    ", " ").replace("\n   }", " }")
            arguments.results.write_text(text + "\n", "utf-8")
    print("| Suite | Tool | Problems | Answered | Solved | Mean accuracy | Median seconds |\n" + "|---" * 7 + "|")
    for suite in arguments.suites or results:
        for tool, runs in results[suite].items():
            print(summary_line(suite, tool, list(runs.values())))


if __name__ == "__main__":
    main()
