"""fsmith beside AALpy's Alergia and smoothed n-grams, on logs with no labels.

usage: benchmark.py FSMITH random | hdfs FOLDER | real LOG... | scale

`real` takes tables with an event in each row and the columns case:concept:name and concept:name, or XES files, and
tests on each fifth of the traces in turn. Each part prints a line of JSON for each problem.
"""

import csv
import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import peers
from sources import Trace, random_source

sys.path.append(str(Path(__file__).parents[2]))

from experiments import timing

Row = dict[str, Any]
SOURCES = [(20, 6, 2000, False), (60, 12, 2000, False), (20, 8, 5000, True)]
# The normal sessions of the whole HDFS log, for each abnormal one.
NORMAL_PER_ABNORMAL = 553_366 / 16_838


class Bench:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = Path(binary).resolve(), folder

    def run(self, *arguments: str | Path) -> timing.Run:
        return timing.run([self.binary, *arguments], self.folder).checked()

    def write(self, name: str, traces: list[Trace]) -> str:
        rows = (" ".join(event.replace(" ", "_") for event in trace) for trace in traces)
        with (self.folder / name).open("w", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([row] for row in ["trace", *rows])
        return name

    def alarms(self, log: str | Path, rate: float = 0.001) -> float:
        scores = self.run("score", "model.json", log, "--false-alarms", str(rate), "--top", "1", "--json").json()
        return float(scores["anomalous"] / scores["traces"])

    def costs(self, splits: list[tuple[list[Trace], list[Trace]]], true_bits: float = 0.0) -> Row:
        """Bits an event beyond `true_bits`, for each learner, over the tests of all splits."""
        bits: dict[str, dict[str, float]] = {name: defaultdict(float) for name in ("fsmith", "ngram", "alergia")}
        seconds: dict[str, float] = defaultdict(float)
        for train, test in splits:
            learning = self.run("learn", self.write("train.csv", train), "--time", "15s", "-o", "model.json", "--json")
            fit = self.run("eval", "model.json", self.write("test.csv", test), "--json").json()
            bits["fsmith"]["default"] += fit["bits_per_event"] * (fit["events"] + fit["traces"])
            seconds["fsmith"] += learning.cpu_seconds
            for name, peer in (("ngram", peers.ngrams), ("alergia", peers.alergia)):
                start = time.process_time()
                for setting, cost in peer(train, test):
                    bits[name][setting] += cost
                seconds[name] += time.process_time() - start
        steps = sum(len(trace) + 1 for _, test in splits for trace in test)
        row: Row = {"states": learning.json()["states"]}
        for name, costs in bits.items():
            setting, least = min(costs.items(), key=lambda tried: tried[1])
            row[name] = {
                "bits": round((least - true_bits) / steps, 5),
                "setting": setting,
                "cpu_seconds": round(seconds[name], 1),
            }
        return row

    def random(self) -> Iterator[Row]:
        for states, events, count, is_hidden in SOURCES:
            for seed in range(5):
                rng = random.Random(f"{states} {events} {seed}")
                source = random_source(states, events, is_hidden, rng)
                train, test, fresh = ([source.draw(rng) for _ in range(size)] for size in (count, 2000, 20_000))
                row = self.costs([(train, test)], sum(map(source.bits, test)))
                alarms = {str(rate): self.alarms(self.write("fresh.csv", fresh), rate) for rate in (0.001, 0.01)}
                yield {"source": [states, events, count, is_hidden], "seed": seed, **row, "false_alarms": alarms}

    def hdfs(self, data: str) -> Iterator[Row]:
        train, normal, abnormal = (Path(data).resolve() / f"{name}.csv" for name in ("train", "normal", "abnormal"))
        sessions = [[tuple(line.split()) for line in path.read_text().splitlines()[1:]] for path in (train, normal)]
        row = self.costs([(sessions[0], sessions[1])])
        recall, false_alarms = self.alarms(abnormal), self.alarms(normal)
        f1 = 2 * recall / (1 + recall + NORMAL_PER_ABNORMAL * false_alarms)
        yield {"log": "hdfs", **row, "recall": recall, "false_alarms": false_alarms, "f1": f1}

    def real(self, *paths: str) -> Iterator[Row]:
        for path in map(Path, paths):
            traces = read_xes(path) if path.suffix == ".xes" else read_table(path)
            splits = [([it for at, it in enumerate(traces) if at % 5 != fold], traces[fold::5]) for fold in range(5)]
            yield {"log": path.name, "traces": len(traces), **self.costs(splits)}

    def scale(self) -> Iterator[Row]:
        """Ten million events of a random source, with a hundred traces open at any time."""
        rng, events, number = random.Random(0), 0, 0
        source = random_source(60, 12, False, rng)
        with (self.folder / "large.csv").open("w") as file:
            file.write("id,event\n")
            while events < 10_000_000:
                batch = [source.draw(rng) for _ in range(100)]
                rows = sorted(
                    (at, number + own, event) for own, trace in enumerate(batch) for at, event in enumerate(trace)
                )
                file.writelines(f"s{trace},{event}\n" for _, trace, event in rows)
                events, number = events + len(rows), number + len(batch)
        runs = {
            "learn": self.run("learn", "large.csv", "-o", "model.json"),
            "score": self.run("score", "model.json", "large.csv"),
        }
        for job, run in runs.items():
            cost = {"wall_seconds": run.wall_seconds, "cpu_seconds": run.cpu_seconds, "peak_mib": run.peak_mib}
            yield {"job": job, "events": events, **{key: round(value, 1) for key, value in cost.items()}}


def read_table(path: Path) -> list[Trace]:
    traces = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            traces[row["case:concept:name"]].append(row["concept:name"])
    return [tuple(trace) for trace in traces.values()]


def read_xes(path: Path) -> list[Trace]:
    names = "{*}event/{*}string[@key='concept:name']"
    traces = ElementTree.parse(path).getroot().iterfind("{*}trace")
    return [tuple(name.attrib["value"] for name in trace.iterfind(names)) for trace in traces]


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[2] not in ("random", "hdfs", "real", "scale"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for result in getattr(Bench(sys.argv[1], Path(scratch)), sys.argv[2])(*sys.argv[3:]):
            print(json.dumps(result), flush=True)
