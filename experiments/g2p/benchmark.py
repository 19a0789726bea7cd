"""Measures `fsmith g2p` beside Phonetisaurus, and keeps the figures in results.json.

Each part replaces only its own figures. Phonetisaurus takes minutes, so its figures are kept unless --again is given.
Both tools are scored by this script, and times are CPU times (user and system, child processes included).
"""

import argparse
import importlib.util
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).with_name("results.json")
LANGUAGES = ["dut", "fre", "hun", "bul", "kor", "hbs_latn", "vie_hanoi", "ice", "ita", "khm", "rum"]
PARTS = ["phonetisaurus", "fsmith", "rules", "scaling"]

Figures = dict[str, Any]
Command = list[str | Path]


@dataclass
class Run:
    """What one command printed and cost."""

    output: str
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float


def run(command: Command, folder: Path, environment: dict[str, str] | None = None) -> Run:
    """Runs a command to its end, and stops the benchmark if it fails."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')[-2000:]}")
        output.seek(0)
        return Run(output.read(), usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024)


def pronunciations(table: str) -> dict[str, list[list[str]]]:
    """Each word's pronunciations, from lines whose first column is the word and whose last is its phones."""
    words: dict[str, list[list[str]]] = {}
    for line in table.splitlines():
        columns = line.split("\t")
        words.setdefault(columns[0], []).append(columns[-1].split())
    return words


def edit_distance(left: list[str], right: list[str]) -> int:
    """Levenshtein distance."""
    row = list(range(len(right) + 1))
    for done, phone in enumerate(left, 1):
        above, row = row, [done]
        for column, other in enumerate(right):
            row.append(min(above[column] + (phone != other), above[column + 1] + 1, row[column] + 1))
    return row[-1]


def score(answers: str, test: Path) -> Figures:
    """Word and phone error rates in percent, against the nearest listed pronunciation."""
    guesses = pronunciations(answers)
    nearest = [
        min((edit_distance(guesses.get(word, [[]])[0], phones), len(phones)) for phones in listed)
        for word, listed in pronunciations(test.read_text("utf-8")).items()
    ]
    return {
        "wer": round(100 * sum(edits > 0 for edits, _ in nearest) / len(nearest), 2),
        "per": round(100 * sum(edits for edits, _ in nearest) / sum(length for _, length in nearest), 2),
    }


def write_words(test: Path, folder: Path) -> int:
    """Writes the test file's words to `words`, and the first to `word`. Returns their number."""
    words = list(pronunciations(test.read_text("utf-8")))
    (folder / "words").write_text("\n".join(words) + "\n", "utf-8")
    (folder / "word").write_text(words[0] + "\n", "utf-8")
    return len(words)


def figures(training: Run, all_words: Run, one_word: Run, test: Path, folder: Path) -> Figures:
    """The figures that both tools report. The rate of prediction includes loading the model."""
    return score(all_words.output, test) | {
        "train_cpu_seconds": round(training.cpu_seconds, 1),
        "train_peak_mib": round(training.peak_mib),
        "model_mb": round((folder / "model").stat().st_size / 1e6, 1),
        "words_per_second": round(len(pronunciations(test.read_text("utf-8"))) / all_words.cpu_seconds),
        "one_word_cpu_seconds": round(one_word.cpu_seconds, 3),
        "one_word_wall_seconds": round(one_word.wall_seconds, 3),
    }


def phonetisaurus(name: str, train: Path, test: Path, folder: Path) -> Figures:
    """Phonetisaurus with its defaults. It fails on Korean syllables and on spaces in words, so it is spared both."""
    for file in (train, test):
        rows = [line.split("\t") for line in file.read_text("utf-8").splitlines()]
        words = [unicodedata.normalize("NFD", word) if name == "kor" else word.replace(" ", "▁") for word, _ in rows]
        lines = [f"{word}\t{phones}\n" for word, (_, phones) in zip(words, rows, strict=True)]
        (folder / file.name).write_text("".join(lines), "utf-8")
    train, test = folder / train.name, folder / test.name
    spec = importlib.util.find_spec("phonetisaurus")
    if spec is None or spec.origin is None:
        sys.exit("Phonetisaurus is missing: pip install -r experiments/g2p/requirements.txt")
    package = Path(spec.origin).parent
    environment = os.environ | {"LD_LIBRARY_PATH": str(package / "lib/x86_64")}
    write_words(test, folder)
    learn: Command = [sys.executable, "-m", "phonetisaurus", "train", "--lexicon-word-separator", r"\t"]
    training = run([*learn, "--model", "model", train], folder)
    predict: Command = [package / "bin/x86_64/phonetisaurus-g2pfst", "--model=model"]
    all_words, one_word = (run([*predict, f"--wordlist={words}"], folder, environment) for words in ("words", "word"))
    return figures(training, all_words, one_word, test, folder)


def fsmith(binary: Path, train: Path, test: Path, folder: Path) -> Figures:
    """fsmith with its defaults. It trains on all threads and predicts on one."""
    write_words(test, folder)
    training = run([binary, "g2p", "train", train, "-o", "model"], folder)
    predict: Command = [binary, "g2p", "predict", "--threads", "1", "model"]
    all_words, one_word = (run([*predict, words], folder) for words in ("words", "word"))
    return figures(training, all_words, one_word, test, folder)


def rules(binary: Path, train: Path, test: Path, folder: Path) -> Figures:
    """The error of `--kind rules` by the width of the window, and by the number of rules."""
    write_words(test, folder)

    def measure(window: int, most: int) -> Figures:
        flags = ["--kind", "rules", "--window", str(window), "--max-rules", str(most), "--json"]
        training = run([binary, "g2p", "train", train, "-o", "model", *flags], folder)
        answers = run([binary, "g2p", "predict", "model", "words"], folder).output
        size = {"window": window, "rules": json.loads(training.output)["rules"]}
        return size | score(answers, test) | {"train_cpu_seconds": round(training.cpu_seconds, 1)}

    return {
        "by_window": [measure(window, 10_000) for window in (1, 3, 5, 7, 9, 11)],
        "by_rules": [measure(9, most) for most in (100, 300, 1000, 3000, 10_000, 30_000)],
    }


def scaling(binary: Path, train: Path, folder: Path) -> Figures:
    """The cost of training on a hundredth and a tenth of the entries. The `fsmith` part measures the whole."""
    lines = train.read_text("utf-8").splitlines(keepends=True)
    costs: Figures = {}
    for share in (100, 10):
        (folder / "part.tsv").write_text("".join(random.Random(0).sample(lines, len(lines) // share)), "utf-8")
        training = run([binary, "g2p", "train", "part.tsv", "-o", "model"], folder)
        costs[str(len(lines) // share)] = {
            "train_cpu_seconds": round(training.cpu_seconds, 1),
            "train_peak_mib": round(training.peak_mib),
        }
    return costs


def files(data: Path, name: str) -> tuple[Path, Path]:
    """The training and test files of one data set."""
    if name == "cmudict":
        return data / "cmudict/train.tsv", data / "cmudict/test.tsv"
    return data / f"sigmorphon2021/{name}_train.tsv", data / f"sigmorphon2021/{name}_test.tsv"


def kept() -> Figures:
    """The figures so far."""
    return dict(json.loads(RESULTS.read_text("utf-8"))) if RESULTS.exists() else {}


def main() -> None:
    """Runs the parts asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"), help="the release binary")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sets", nargs="+", choices=["cmudict", *LANGUAGES], default=["cmudict", *LANGUAGES])
    parser.add_argument("--again", action="store_true", help="run Phonetisaurus even where its figures are kept")
    arguments = parser.parse_args()
    binary = arguments.fsmith.resolve()
    if not os.environ.get("FSMITH_DATA"):
        sys.exit("set FSMITH_DATA to the folder that holds cmudict/ and sigmorphon2021/")
    for part in arguments.parts:
        for name in arguments.sets:
            if part in ("rules", "scaling") and name != "cmudict":
                continue
            if part == "phonetisaurus" and name in kept().get(part, {}) and not arguments.again:
                continue
            train, test = files(Path(os.environ["FSMITH_DATA"]).resolve(), name)
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                if part == "phonetisaurus":
                    measured = phonetisaurus(name, train, test, folder)
                elif part == "fsmith":
                    measured = fsmith(binary, train, test, folder)
                elif part == "rules":
                    measured = rules(binary, train, test, folder)
                else:
                    measured = scaling(binary, train, folder)
            results = kept()
            results.setdefault(part, {})[name] = measured
            RESULTS.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
            print(part, name, json.dumps(measured), flush=True)


if __name__ == "__main__":
    main()
