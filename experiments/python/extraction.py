"""Extracts machines from trained GRUs and LSTMs beside AALpy, and keeps the figures in results.json.

Only the suites that are named are run again. With none, the kept figures are printed.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import peer
import torch
from networks import LONGEST, Case, Drawer, cases

import fsmith

# At 20 states these are networks of one layer, since a GRU of two did not reach 99%.
SEEDS = {"tomita": [0, 1], "random:10": [*range(10)], "random:20": [0, 1, 4, 5], "brackets": [0, 1]}
FRESH_STRINGS = 3000


def as_machine(target: Any) -> fsmith.Machine:
    arcs = [f"{state} {to} {symbol}" for state, row in enumerate(target.successors) for symbol, to in enumerate(row)]
    finals = [str(state) for state, accepts in enumerate(target.accepts) if accepts]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "target.att")).write_text("\n".join([*arcs, *finals, ""]))
        machine: fsmith.Machine = fsmith.load(path)
    return machine.minimise()


def measure(case: Case) -> dict[str, Any]:
    network, target, drawer = case.network, as_machine(case.target), Drawer(case.target, f"test {case.name}")
    fresh = {"short": drawer.strings(FRESH_STRINGS), "long": drawer.strings(FRESH_STRINGS, LONGEST + 1, 4 * LONGEST)}
    answers = {band: network.predict(strings) for band, strings in fresh.items()}

    def figures(machine: fsmith.Machine, **more: Any) -> dict[str, Any]:
        for band, strings in fresh.items():
            agreed = sum(a == b for a, b in zip(machine.predict(strings), answers[band], strict=True))
            more[band] = round(agreed / FRESH_STRINGS, 4)
        # No network was trained on the empty string, so its label is not held against a machine.
        is_target = all(not row.string for row in machine.diff(target, all=True).differences)
        return {"states": machine.states, "is_target": is_target and machine.states == target.states, **more}

    # The cap on wall-clock time is lifted, so that a busy computer changes no result.
    start = time.process_time()
    result = fsmith.torch.extract(network.rnn, network.head, "01", threads=1, time=600, progress=False)
    seconds = time.process_time() - start
    reported = [round(band.fidelity, 4) for band in result.by_length]
    row = {
        "case": f"{case.name}, {case.cell} of {case.layers}",
        "target": figures(target),
        "fsmith": figures(result.machine, cpu_seconds=round(seconds, 2), method=result.method, reported=reported),
    }
    for oracle in peer.ORACLES:
        dfa, spent = peer.learn(network, case.target.accepts[0], oracle, seconds)
        row[oracle] = figures(fsmith.Machine.from_aalpy(dfa).minimise(), cpu_seconds=round(spent, 2))
    return row


def summary(results: dict[str, list[dict[str, Any]]]) -> None:
    print("| Suite | Learner | Target found | Median states | Fidelity, short | Long | Median, most CPU s |")
    for suite, rows in results.items():
        for learner in ["fsmith", *peer.ORACLES]:
            own = {key: [row[learner][key] for row in rows] for key in rows[0][learner]}
            found, states = f"{sum(own['is_target'])} of {len(rows)}", statistics.median(own["states"])
            short, long = (f"{statistics.mean(own[band]):.2%}" for band in ("short", "long"))
            seconds = f"{statistics.median(own['cpu_seconds']):.1f}, {max(own['cpu_seconds']):.1f}"
            print(f"| {suite} | {learner} | {found} | {states:g} | {short} | {long} | {seconds} |")
        for oracle in peer.ORACLES:
            pairs = [(row["fsmith"], row[oracle]) for row in rows]
            wins = {band: sum(ours[band] >= theirs[band] for ours, theirs in pairs) for band in ("short", "long")}
            small = sum(ours["states"] <= theirs["states"] for ours, theirs in pairs)
            print(f"  beside {oracle}: as faithful in {wins}, no larger in {small}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SEEDS)}")
    parser.add_argument("--seeds", type=int, nargs="+", help="the defaults of fsmith were chosen on seeds from 100")
    parser.add_argument("--networks", type=Path, help="a folder that keeps the trained networks between runs")
    parser.add_argument("--results", type=Path, default=Path(__file__).with_name("results.json"))
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    results = json.loads(arguments.results.read_text()) if arguments.results.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        for suite in arguments.suites:
            results[suite] = []
            for case in cases(suite, arguments.seeds or SEEDS[suite], arguments.networks or Path(scratch)):
                results[suite].append(measure(case))
                print(json.dumps(results[suite][-1]), flush=True)
            arguments.results.write_text(json.dumps(results, indent=1) + "\n")
    summary(results)


if __name__ == "__main__":
    main()
