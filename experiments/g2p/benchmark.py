"""Measures `fsmith g2p` beside Phonetisaurus, and keeps the figures in results.json.

Each part replaces only its own figures. Phonetisaurus takes minutes, so its figures are kept unless --again is given.
Both tools are scored by this script, and times are CPU times (user and system, child processes included).
"""

import argparse
import functools
import json
import os
import random
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2]))

from peer import CHANGES, Phonetisaurus, Settings

from experiments.timing import Run, run

RESULTS = Path(__file__).with_name("results.json")
LANGUAGES = ["dut", "fre", "hun", "bul", "kor", "hbs_latn", "vie_hanoi", "ice", "ita", "khm", "rum"]
NAMES = ["korean_names", "hebrew_names"]
SETS = ["cmudict", *LANGUAGES, *NAMES]
PARTS = ["phonetisaurus", "fsmith", "high", "turns", "rules", "scaling"]
TURNS = 5

Figures = dict[str, Any]
Command = list[str | Path]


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


def write_words(test: Path, folder: Path) -> None:
    """Writes the test file's words to `words`, and the first to `word`."""
    words = list(pronunciations(test.read_text("utf-8")))
    (folder / "words").write_text("\n".join(words) + "\n", "utf-8")
    (folder / "word").write_text(words[0] + "\n", "utf-8")


def figures(training: list[Run], all_words: Run, one_word: Run, test: Path, folder: Path) -> Figures:
    """The figures that both tools report. The rate of prediction includes loading the model."""
    return score(all_words.output, test) | {
        "train_cpu_seconds": round(sum(step.cpu_seconds for step in training), 1),
        "train_peak_mib": round(max(step.peak_mib for step in training)),
        "model_mb": round((folder / "model").stat().st_size / 1e6, 1),
        "words_per_second": round(len(pronunciations(test.read_text("utf-8"))) / all_words.cpu_seconds),
        "one_word_cpu_seconds": round(one_word.cpu_seconds, 3),
        "one_word_wall_seconds": round(one_word.wall_seconds, 3),
    }


def tuned(peer: Phonetisaurus, dev: Path, test: Path) -> tuple[Settings, Figures]:
    """Tries each change in turn, and keeps it if it lowers the error on `dev`. Also returns every trial's WERs."""
    trials: Figures = {}

    def rates(settings: Settings, lexicon: Path) -> Figures:
        respelled = settings.respell(lexicon, peer.folder / "scored.tsv")
        write_words(respelled, peer.folder)
        return score(peer.predict("words").output, respelled)

    @functools.cache
    def dev_error(settings: Settings) -> tuple[float, float]:
        if any(step.status != 0 for step in peer.train(settings)):
            trials[str(settings)] = "training failed"
            return 100, 100
        on_dev = rates(settings, dev)
        trials[str(settings)] = {"dev": on_dev["wer"], "test": rates(settings, test)["wer"]}
        return on_dev["wer"], on_dev["per"]

    best = Settings()
    for change in CHANGES:
        best = min(best, replace(best, **change), key=dev_error)
    return best, trials


def phonetisaurus(train: Path, dev: Path | None, test: Path, folder: Path, jamo: bool = False) -> Figures:
    """Phonetisaurus with the settings that do best on `dev`, or with its defaults where there is none."""
    peer = Phonetisaurus(train, folder)
    settings, trials = tuned(peer, dev, test) if dev else (Settings(jamo=jamo), {})
    training = [step.checked() for step in peer.train(settings)]
    test = settings.respell(test, folder / "test.tsv")
    write_words(test, folder)
    measured = figures(training, peer.predict("words"), peer.predict("word"), test, folder)
    return measured | {"settings": str(settings), "trials": trials}


def fsmith(binary: Path, effort: str, train: Path, test: Path, folder: Path) -> Figures:
    """fsmith with the defaults of an effort. It trains on all threads and predicts on one."""
    write_words(test, folder)
    training = run([binary, "g2p", "train", train, "-o", "model", "--effort", effort], folder).checked()
    predict: Command = [binary, "g2p", "predict", "--threads", "1", "model"]
    all_words, one_word = (run([*predict, words], folder).checked() for words in ("words", "word"))
    return figures([training], all_words, one_word, test, folder)


def turns(binary: Path, train: Path, test: Path, folder: Path) -> Figures:
    """Words a CPU second on one thread, loading included, as medians of runs in which the two tools take turns."""
    peer = Phonetisaurus(train, folder)
    for step in [*peer.train(Settings()), run([binary, "g2p", "train", train, "-o", "own"], folder)]:
        step.checked()
    write_words(test, folder)
    predict: Command = [binary, "g2p", "predict", "--threads", "1", "own", "words"]
    runs = [{"fsmith": run(predict, folder).checked(), "phonetisaurus": peer.predict("words")} for _ in range(TURNS)]
    words = len(pronunciations(test.read_text("utf-8")))
    return {tool: round(words / statistics.median(turn[tool].cpu_seconds for turn in runs)) for tool in runs[0]}


def rules(binary: Path, train: Path, test: Path, folder: Path) -> Figures:
    """The error of `--kind rules` by the width of the window, and by the number of rules."""
    write_words(test, folder)

    def measure(window: int, most: int) -> Figures:
        flags = ["--kind", "rules", "--window", str(window), "--max-rules", str(most), "--json"]
        training = run([binary, "g2p", "train", train, "-o", "model", *flags], folder).checked()
        answers = run([binary, "g2p", "predict", "model", "words"], folder).checked().output
        size = {"window": window, "rules": training.json()["rules"]}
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
        training = run([binary, "g2p", "train", "part.tsv", "-o", "model"], folder).checked()
        costs[str(len(lines) // share)] = {
            "train_cpu_seconds": round(training.cpu_seconds, 1),
            "train_peak_mib": round(training.peak_mib),
        }
    return costs


def files(data: Path, name: str) -> tuple[Path, Path | None, Path]:
    """The training, development and test files of one data set."""
    if name == "cmudict":
        return data / "cmudict/train.tsv", None, data / "cmudict/test.tsv"
    if name in NAMES:
        script = name.removesuffix("_names")
        return data / f"names/{script}_train.tsv", None, data / f"names/{script}_test.tsv"
    train, dev, test = (data / f"sigmorphon2021/{name}_{part}.tsv" for part in ("train", "dev", "test"))
    return train, dev, test


def kept() -> Figures:
    """The figures so far."""
    return dict(json.loads(RESULTS.read_text("utf-8"))) if RESULTS.exists() else {}


def main() -> None:
    """Runs the parts asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"), help="the release binary")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--again", action="store_true", help="run Phonetisaurus even where its figures are kept")
    arguments = parser.parse_args()
    binary = arguments.fsmith.resolve()
    if not os.environ.get("FSMITH_DATA"):
        sys.exit("set FSMITH_DATA to the folder that holds cmudict/, sigmorphon2021/ and names/")
    for part in arguments.parts:
        for name in arguments.sets:
            if part in ("turns", "rules", "scaling") and name != "cmudict":
                continue
            if part == "phonetisaurus" and name in kept().get(part, {}) and not arguments.again:
                continue
            train, dev, test = files(Path(os.environ["FSMITH_DATA"]).resolve(), name)
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                if part == "phonetisaurus":
                    measured = phonetisaurus(train, dev, test, folder)
                    if name == "korean_names":
                        measured["wer_in_jamo"] = phonetisaurus(train, None, test, folder, jamo=True)["wer"]
                elif part in ("fsmith", "high"):
                    measured = fsmith(binary, "high" if part == "high" else "normal", train, test, folder)
                elif part == "turns":
                    measured = turns(binary, train, test, folder)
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
