"""Measures what `fsmith probe` costs beside AALpy, and keeps the figures in results.json.

Cost is inputs plus resets until the hypothesis is exactly right. Only the parts that are named are run again. With no
--parts, the kept figures are printed.
"""

import argparse
import itertools
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2]))

from models import Model
from peer import LEARNERS

from experiments.timing import run

HERE = Path(__file__).parent
MODELS = {
    "OpenSSL": "OpenSSL_1.0.2_server_regular",
    "NSS": "NSS_3.17.4_server_regular",
    "JSSE": "JSSE_1.8.0_25_server_regular",
    "CC2650": "CC2650",
    "CYW43455": "CYW43455",
    "Mosquitto": "mosquitto__two_client_will_retain",
    "TCP client": "TCP_Linux_Client",
    "TCP server": "tcp_server_ubuntu_trans",
}
SEEDS = range(5)
EXPECTED_LENGTHS = [3, 6, 10]
SETTINGS_FOR_LARGE_MODELS = [("kv", 6), ("kv", 10), ("lsharp", 6)]
NOISE = 0.02
CHANGED_ARCS = 3
PEER_CPU_SECONDS = 120
PEER_CPU_SECONDS_ON_RANDOM = 60
Figures = dict[str, Any]


def ask_peer(model: Path, learner: str, length: int, seed: int, seconds: int = PEER_CPU_SECONDS) -> Figures:
    command: list[str | Path] = [sys.executable, HERE / "peer.py", model, learner, str(length), str(seed)]
    learning = run(command, environment={"PYTHONHASHSEED": "0"}, cpu_limit=seconds)
    return {"cost": None, "cpu_seconds": None} if learning.passed_cpu_limit else learning.checked().json()


def peer_costs(model: Path) -> Figures:
    """On a large model a run of L# takes minutes, so fewer settings are tried."""
    is_small = len(Model.read(model).targets) <= 20
    settings = itertools.product(LEARNERS, EXPECTED_LENGTHS) if is_small else SETTINGS_FOR_LARGE_MODELS
    return {
        f"{learner} {length}": [ask_peer(model, learner, length, seed)["cost"] for seed in SEEDS]
        for learner, length in settings
    }


def cost_until_right(fsmith: Path, target: Path, flags: list[str | Path]) -> int | None:
    """The cost at the last change of the machine, checked by a second run with just that budget. None if wrong."""
    learned = target.with_name("learned.json")
    command: list[str | Path] = [fsmith, "probe", *flags, "-o", learned, "--json"]
    cost = int(run(command).checked().json()["cost_at_last_change"])
    if run([fsmith, "diff", learned, target]).checked([0, 1]).status == 1:
        return None
    learned.unlink()
    run([*command, "--budget", str(cost)]).checked()
    return cost if run([fsmith, "diff", learned, target]).checked([0, 1]).status == 0 else None


def own_costs(part: str, fsmith: Path, model: Path) -> Any:
    def cost(target: Path, seed: int, *flags: str | Path) -> int | None:
        return cost_until_right(fsmith, target, [*flags, "--seed", str(seed)])

    if part == "clean":
        return [cost(model, seed, "--machine", model) for seed in SEEDS]
    if part == "noisy":
        inputs = model.with_name("inputs.txt")
        inputs.write_text("\n".join(Model.read(model).inputs))
        system = f"{sys.executable} {HERE / 'system.py'} {model} {NOISE}"
        return [cost(model, s, "--command", f"{system} {s}", "--inputs", inputs, "--reset", "RESET") for s in SEEDS]
    costs: Figures = {"afresh": [], "hinted": []}
    for seed in SEEDS:
        changed = Model.read(model).changed(CHANGED_ARCS, seed).write(model.with_name("changed.json"))
        costs["afresh"].append(cost(changed, seed, "--machine", changed))
        costs["hinted"].append(cost(changed, seed, "--machine", changed, "--hint", model))
    return costs


def large(part: str, fsmith: Path, folder: Path) -> Figures:
    figures: Figures = {}
    for outputs in [2, 10]:
        model = Model.random(1000, 10, outputs, seed=0).write(folder / "large.json")
        if part == "large-peer":
            figures[f"{outputs} outputs"] = {
                name: ask_peer(model, name, 6, 0, PEER_CPU_SECONDS_ON_RANDOM) for name in ["lsharp", "kv"]
            }
            continue
        learning = run([fsmith, "probe", "--machine", model, "-o", folder / "learned.json", "--json"]).checked()
        figures[f"{outputs} outputs"] = {
            "exact": run([fsmith, "diff", folder / "learned.json", model]).status == 0,
            "cost": learning.json()["cost_at_last_change"],
            "cpu_seconds": round(learning.cpu_seconds, 2),
        }
    return figures


def median(costs: list[int | None]) -> float:
    return statistics.median(float("inf") if cost is None else cost for cost in costs)


def show(results: Figures) -> None:
    ratios: dict[str, list[float]] = {"clean": [], "noisy": [], "hinted": []}
    for name in MODELS:
        setting, peer = min(((key, median(it)) for key, it in results["peer"][name].items()), key=lambda it: it[1])
        clean, noisy = median(results["clean"][name]), median(results["noisy"][name])
        afresh, hinted = (median(results["hint"][name][key]) for key in ["afresh", "hinted"])
        for key, ratio in zip(ratios, [clean / peer, noisy / clean, hinted / afresh], strict=True):
            ratios[key].append(ratio)
        print(
            f"{name:11} AALpy {peer:7} ({setting:13}) clean {clean:6} ({clean / peer:.2f})",
            f"noisy {noisy:6} ({noisy / clean:.1f}) afresh {afresh:6} hinted {hinted:6} ({hinted / afresh:.2f})",
        )
    print("geometric means:", {key: round(statistics.geometric_mean(it), 2) for key, it in ratios.items()})
    print(json.dumps({part: results.get(part) for part in ["large", "large-peer"]}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["clean", "noisy", "hint", "large", "peer", "large-peer"]
    parser.add_argument("--parts", nargs="*", default=[], choices=parts)
    parser.add_argument("--models", nargs="*", default=list(MODELS), choices=list(MODELS))
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    parser.add_argument("--data", type=Path, default=os.environ.get("FSMITH_DATA"), help="holds the folder dot")
    arguments = parser.parse_args()
    kept = HERE / "results.json"

    def read() -> Figures:
        return dict(json.loads(kept.read_text())) if kept.exists() else {}

    def keep(part: str, figures: Figures) -> None:
        results = read()
        results.setdefault(part, {}).update(figures)
        rows = [
            f' "{title}": {{\n' + ",\n".join(f'  "{key}": {json.dumps(it)}' for key, it in rest.items()) + "\n }"
            for title, rest in results.items()
        ]
        kept.write_text("{\n" + ",\n".join(rows) + "\n}\n")

    with tempfile.TemporaryDirectory() as name:
        folder, fsmith = Path(name), arguments.fsmith
        for part in arguments.parts:
            if part.startswith("large"):
                keep(part, large(part, fsmith, folder))
                continue
            for title in arguments.models:
                model = folder / "model.json"
                run([fsmith, "convert", arguments.data / "dot" / f"{MODELS[title]}.dot", "-o", model]).checked()
                keep(part, {title: peer_costs(model) if part == "peer" else own_costs(part, fsmith, model)})
    if not arguments.parts:
        show(read())


if __name__ == "__main__":
    main()
