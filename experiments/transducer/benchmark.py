"""Measures `fsmith learn --kind transducer`, and prints the figures as Markdown.

Each problem has 3,000 pairs of 1 to 10 symbols, of which 2% are spoiled. The test has 2,000 other strings of up to 30.
With --openfst, OpenFst's tools must also compose each export to the answers that `predict` gives.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))

from problems import PROBLEMS, Problem, spoiled

from experiments.timing import run

COMPOSED_WORDS = 20


def composed(word: str, folder: Path) -> str:
    """What OpenFst makes of `word` with model.fst."""
    rows = "".join(f"{at} {at + 1} {letter}\n" for at, letter in enumerate(word)) + f"{len(word)}\n"
    steps = "fstcompile --acceptor --isymbols=model.isyms | fstcompose - model.fst | fsttopsort"
    done = subprocess.run(
        f"{steps} | fstprint --osymbols=model.osyms",
        shell=True,
        input=rows,
        cwd=folder,
        text=True,
        capture_output=True,
        check=False,
    )
    done.check_returncode()
    arcs = (row.split("\t") for row in done.stdout.splitlines())
    return "".join(arc[3] for arc in arcs if len(arc) > 3).replace("<eps>", "")


def trial(fsmith: Path, problem: Problem, rng: random.Random, folder: Path, openfst: bool) -> tuple[float, bool, float]:
    """The accuracy in percent, whether just the spoiled lines were named, and the CPU seconds."""
    words = [problem.word(rng.randint(1, 10)) for _ in range(3000)]
    outputs, bad = [problem.function(word) for word in words], sorted(rng.sample(range(3000), 60))
    for row in bad:
        outputs[row] = spoiled(rng, problem, outputs[row])
    (folder / "train.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in zip(words, outputs, strict=True)), "utf-8")
    seen, unseen = set(words), list[str]()
    while len(unseen) < 2000:
        unseen += {problem.word(rng.randint(1, 30))} - seen
    (folder / "words").write_text("\n".join(unseen) + "\n", "utf-8")

    files = ["-o", "model.json", "-o", "model.att"]
    learned = run([fsmith, "learn", "train.tsv", "--kind", "transducer", "--json", *files], folder).checked()
    printed = run([fsmith, "predict", "model.json", "words"], folder).checked().output
    answers = [line.split("\t")[1] for line in printed.splitlines()]
    if openfst:
        run(["fstcompile", "--isymbols=model.isyms", "--osymbols=model.osyms", "model.att", "raw"], folder).checked()
        run(["fstarcsort", "raw", "model.fst"], folder).checked()
        assert [composed(word, folder) for word in unseen[:COMPOSED_WORDS]] == answers[:COMPOSED_WORDS]
    right = sum(answer == problem.function(word) for word, answer in zip(unseen, answers, strict=True))
    return 100 * right / len(unseen), learned.json()["suspects"] == [row + 1 for row in bad], learned.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 110))
    parser.add_argument("--openfst", action="store_true")
    arguments = parser.parse_args()
    print(
        "| Function | At least 99% right | Lowest | Just the spoiled lines named | Most CPU seconds |\n"
        + "|---" * 5
        + "|"
    )
    for name, draw in PROBLEMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            rngs = map(random.Random, arguments.seeds)
            trials = [
                trial(arguments.fsmith.resolve(), draw(rng), rng, Path(scratch), arguments.openfst) for rng in rngs
            ]
        accuracies, named, seconds = zip(*trials, strict=True)
        passed = sum(accuracy >= 99 for accuracy in accuracies)
        print(f"| {name} | {passed} | {min(accuracies):.1f}% | {sum(named)} | {max(seconds):.1f} |", flush=True)


if __name__ == "__main__":
    main()
