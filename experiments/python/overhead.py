"""What the Python package costs: a million strings beside the command, the import, and the wait after Ctrl-C."""

import argparse
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))

import fsmith
from experiments.timing import run


def million(command: Path, folder: Path) -> None:
    sample = folder / "million.csv"
    run([command, "generate", "--random", "20", "--count", "1000000", "--max-length", "30", "-o", sample]).checked()
    rows = [line.split(",") for line in sample.read_text().splitlines()[1:]]
    strings, labels = [string.strip('"') for string, _ in rows], [label == "1" for _, label in rows]
    done = run([command, "learn", sample, "--threads", "1", "--time", "10m", "--json"]).checked()
    start = time.process_time()
    learned = fsmith.learn(strings, labels, threads=1, time=600, progress=False)
    mine, its = time.process_time() - start, done.cpu_seconds
    assert learned.states == done.json()["states"]
    print(f"{len(strings)} strings: {mine:.2f} CPU s from a list, {its:.2f} by the command; ratio {mine / its:.2f}")


def importing() -> None:
    code = "import time; start = time.perf_counter(); import fsmith; print(time.perf_counter() - start)"
    print(f"import: {statistics.median(float(run([sys.executable, '-c', code]).output) for _ in range(9)):.3f} s")


def interrupts() -> None:
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdef", k=rng.randint(4, 14))) for _ in range(20_000)]
    labels, pairs = [rng.random() < 0.5 for _ in words], [(word, " ".join(sorted(word))) for word in words]
    jobs: dict[str, Callable[[], object]] = {
        "learn": lambda: fsmith.learn(words, labels, rounds=10**6),
        "learn_log": lambda: fsmith.learn_log([list(word) for word in words], rounds=10**6),
        "probe": lambda: fsmith.probe(lambda word: word.count("a") % 300 == 0, "ab", extra_states=20),
        "net.train": lambda: fsmith.net.train(words, labels),
        "morphism.fit": lambda: fsmith.morphism.fit(pairs, loss="edit", window=3),
        "transducer.learn": lambda: fsmith.transducer.learn(pairs, rounds=10**6),
        "g2p.train": lambda: fsmith.g2p.train(pairs),
    }
    warnings.simplefilter("ignore", fsmith.FsmithWarning)
    for name, job in jobs.items():
        timer, start = threading.Timer(2, signal.raise_signal, [signal.SIGINT]), time.perf_counter()
        timer.start()
        try:
            job()
            timer.cancel()
            print(f"{name} ended by itself")
        except KeyboardInterrupt:
            returned = time.perf_counter() - start - 2
            for thread in threading.enumerate():
                if thread.name == "fsmith":
                    thread.join()
            print(f"{name}: back after {returned:.2f} s, idle after {time.perf_counter() - start - 2:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"), help="the native command")
    with tempfile.TemporaryDirectory() as scratch:
        million(parser.parse_args().fsmith, Path(scratch))
    importing()
    interrupts()
