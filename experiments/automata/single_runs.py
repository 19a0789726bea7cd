"""Measures the single runs that docs/automata-results.md lists, and prints them as Markdown."""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2]))

from experiments.timing import run


@dataclass
class Shell:
    fsmith: Path
    folder: Path

    def run(self, line: str) -> dict[str, Any]:
        """The command's JSON, with its wall-clock time and peak memory."""
        # `diff` and `net certify` give their verdicts as statuses too.
        done = run([self.fsmith, *line.split(), "--json"], self.folder).checked([0, 1, 3])
        return done.json() | {"seconds": done.wall_seconds, "mib": done.peak_mib}

    def report(self, job: str, flags: str, test: str | None = None) -> None:
        """Learns from train.csv. With no test file, the machine is held to target.json on every string."""
        found = self.run(f"learn train.csv -o machine.json {flags}")
        if test:
            outcome = f"{self.run(f'eval machine.json {test}')['accuracy']:.1%}"
        else:
            outcome = "exact" if self.run("diff machine.json target.json")["equivalent"] else "not exact"
        outcome += ", proved minimal" if found["proved_minimal"] else ""
        print(f"| {job} | {found['states']} | {outcome} | {found['seconds']:.2f} | {found['mib']:.0f} |", flush=True)

    def generate(self, flags: str) -> None:
        self.run(f"generate {flags} -o train.csv --save-target target.json")

    def held_out(self, flags: str) -> str:
        self.run(f"generate target.json {flags} --seed 1 --exclude train.csv -o test.csv")
        return "test.csv"


def quick(shell: Shell) -> None:
    for language in range(1, 8):
        shell.generate(f"--tomita {language} --training-set")
        shell.report(f"Tomita {language}, `--method exact`", "--method exact")
    shell.generate("--tomita 4 --training-set")
    shell.report("Tomita 4", "")
    shell.generate("--random 64 --count 4456 --max-length 15")
    shell.report("One greedy pass, 4,456 strings", "--method merge --rounds 1 --no-estimate", shell.held_out(""))


def large(shell: Shell) -> None:
    for count in (100_000, 1_000_000):
        shell.generate(f"--random 64 --count {count} --max-length 24")
        shell.report(f"{count:,} strings", "")
    for count in (9_600, 96_000):
        shell.generate(f"--random 20 --kind mealy --alphabet abcdefgh --count {count} --noise 0.02")
        shell.report(f"A log of {count:,} traces, 2% wrong", "")


def network(shell: Shell) -> None:
    for language in range(1, 8):
        shell.run(f"generate --tomita {language} --all --min-length 1 --max-length 10 -o short.csv")
        short = (shell.folder / "short.csv").read_text("utf-8").splitlines(keepends=True)[1:]
        shell.generate(f"--tomita {language} --training-set")
        with (shell.folder / "train.csv").open("a", encoding="utf-8") as file:
            file.writelines(random.Random(language).sample(short, len(short) // 20))
        shell.run(f"generate --tomita {language} --all --min-length 1 --max-length 12 -o all.csv")
        flags = "--method r2bf --time 30s --save-net best.net"
        shell.report(f"Tomita {language} and 5% of the short strings, `--method r2bf`", flags, "all.csv")
        print(f"| Its network | | {shell.run('net certify best.net machine.json --time 10s')['verdict']} | | |")


def main() -> None:
    parts: dict[str, Callable[[Shell], None]] = {"quick": quick, "large": large, "network": network}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    print("| Job | States | Result | Seconds | MiB |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts:
            parts[part](Shell(arguments.fsmith.resolve(), Path(scratch)))


if __name__ == "__main__":
    main()
