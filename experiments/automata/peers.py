"""Runs one peer on a sample, and writes its machine as AT&T text for `fsmith eval`.

usage: peers.py rpni|edsm|dfa-identify|flexfringe SAMPLE MACHINE.att [FLEXFRINGE]

SAMPLE is in Abbadingo's form, or a CSV of traces with the header id,input,output.
"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Word = tuple[str, ...]


def read_strings(path: Path) -> list[tuple[Word, bool]]:
    rows = (line.split() for line in path.read_text("utf-8").splitlines()[1:])
    return [(tuple(row[2:]), row[0] == "1") for row in rows if row]


def read_steps(path: Path) -> list[tuple[Word, str]]:
    """Every prefix of every trace, with its last output."""
    traces: dict[str, Word] = {}
    steps = []
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            traces[row["id"]] = (*traces.get(row["id"], ()), row["input"])
            steps.append((traces[row["id"]], row["output"]))
    return steps


def field(name: str) -> str:
    return name.replace(" ", "<U+0020>") or "<empty>"


def with_aalpy(method: str, sample: Path) -> list[str]:
    from aalpy.learning_algs import run_EDSM, run_RPNI

    is_mealy = sample.suffix == ".csv"
    data = read_steps(sample) if is_mealy else read_strings(sample)
    learn = run_RPNI if method == "rpni" else run_EDSM
    machine: Any = learn(data, automaton_type="mealy" if is_mealy else "dfa", print_info=False)
    if machine is None:
        sys.exit("AALpy refuses this sample")
    states = sorted(machine.states, key=lambda state: state is not machine.initial_state)
    numbers = {id(state): number for number, state in enumerate(states)}
    lines = []
    for number, state in enumerate(states):
        for symbol, target in state.transitions.items():
            output = f" {field(state.output_fun[symbol])}" if is_mealy else ""
            lines.append(f"{number} {numbers[id(target)]} {field(symbol)}{output}")
    return lines + [str(number) for number, state in enumerate(states) if is_mealy or state.is_accepting]


def with_dfa_identify(sample: Path) -> list[str]:
    from dfa import dfa2dict
    from dfa_identify import find_dfa

    rows = read_strings(sample)
    accepting, rejecting = ([word for word, label in rows if label == wanted] for wanted in (True, False))
    states, start = dfa2dict(find_dfa(accepting=accepting, rejecting=rejecting))
    order = sorted(states, key=lambda state: state != start)
    arcs = [f"{state} {target} {symbol}" for state in order for symbol, target in states[state][1].items()]
    return arcs + [str(state) for state in order if states[state][0]]


def with_flexfringe(binary: str, sample: Path) -> list[str]:
    """Its greedy EDSM. It writes its machine beside the sample, with the start first."""
    settings = sample.with_name("edsm.ini")
    settings.write_text("[default]\nheuristic-name = evidence_driven\ndata-name = edsm_data\n", "utf-8")
    subprocess.run([binary, "--ini", settings, sample], check=True, cwd=sample.parent)
    machine = json.loads(Path(f"{sample}.ff.final.json").read_text("utf-8"))
    numbers = {str(node["id"]): number for number, node in enumerate(machine["nodes"])}
    accepted = str(machine["types"].index("1"))
    arcs = [f"{numbers[edge['source']]} {numbers[edge['target']]} {edge['name']}" for edge in machine["edges"]]
    counts = [node["data"].get("final_counts", {}) for node in machine["nodes"]]
    return arcs + [str(number) for number, count in enumerate(counts) if count.get(accepted, 0) > 0]


def main() -> None:
    method, sample, machine = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    if method == "flexfringe":
        lines = with_flexfringe(sys.argv[4], sample)
    else:
        lines = with_dfa_identify(sample) if method == "dfa-identify" else with_aalpy(method, sample)
    machine.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
