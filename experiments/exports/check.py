"""Give each export to the program that it is meant for, and compare what that program makes of it with `predict`.

Needs AALpy, Graphviz, OpenFst's tools and grep. With --node-modules, a folder that holds the npm packages mermaid and
playwright-core, it also renders the Mermaid charts in Chromium. Machines in FSMITH_DATA join in.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from aalpy.utils import load_automaton_from_file

AWKWARD = ["</script>", '"];', ".*", "=1+1", "a/b", "x, y", "<b>&amp;", "**b**", "\\N", "fa:fa-car", "#35;", "é|{"]
WORDS_PER_MACHINE = 40


def run(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def as_word(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'^$|\s|^"', name) else name


@dataclass
class Case:
    """A machine's exports, and what `predict` says of some random words."""

    stem: Path
    machine: dict[str, Any]
    words: list[list[str]]
    predictions: list[dict[str, Any]]

    def file(self, extension: str) -> Path:
        return self.stem.with_suffix(extension)

    @property
    def kind(self) -> str:
        return str(self.machine["kind"])

    @property
    def names(self) -> list[str]:
        return [*self.machine["inputs"], *{name for state in self.machine["states"] for name in outputs_of(state)}]


def outputs_of(state: dict[str, Any]) -> list[str]:
    return [name for name in state.get("outputs", [state.get("output")]) if name is not None]


def sources(binary: str, folder: Path) -> Iterator[Path]:
    for kind in ["dfa", "moore", "mealy"]:
        for seed, alphabet in enumerate(["01", "abc", "open read close", ".*+(]"] * 2):
            target = folder / f"source-{kind}-{seed}.json"
            shape = ["--random", str(3 + seed), "--kind", kind, "--alphabet", alphabet, "--seed", str(seed)]
            run(binary, "generate", *shape, "--count", "1", "--save-target", target)
            yield target
        shape = ["--random", "3", "--kind", kind, "--alphabet", "abcdefghijkl", "--seed", "2"]
        target = folder / f"awkward-{kind}.json"
        run(binary, "generate", *shape, "--count", "1", "--save-target", target)
        text = target.read_text()
        for letter, name in zip("abcdefghijklABC", AWKWARD + AWKWARD[:3], strict=True):
            text = text.replace(f'"{letter}"', json.dumps(name))
        target.write_text(text)
        yield target
    if data := os.environ.get("FSMITH_DATA"):
        yield from sorted(Path(data).glob("dot/*.dot")) + sorted(Path(data).glob("mlregtest/04*.att"))


def export(binary: str, source: Path, stem: Path) -> Case:
    forms = [".json", ".dot", ".att", ".svg", ".mmd"]
    run(binary, "convert", source, *(f"--output={stem}{form}" for form in forms))
    machine = json.loads(stem.with_suffix(".json").read_text())
    if machine["kind"] == "dfa":
        run(binary, "convert", source, "-o", stem.with_suffix(".regex"))
    rng = random.Random(0)
    words = [rng.choices(machine["inputs"], k=rng.randint(1, 8)) for _ in range(WORDS_PER_MACHINE)]
    glue = "" if all(len(name) == 1 for name in machine["inputs"]) else " "
    lines = "".join(glue.join(map(as_word, word)) + "\n" for word in words)
    return Case(stem, machine, words, json.loads(run(binary, "predict", source, "--json", given=lines))["predictions"])


def check_aalpy(case: Case) -> bool:
    """AALpy reads no escapes, and cannot step past a missing arc."""
    if "\\" in case.file(".dot").read_text() or any(None in state["next"] for state in case.machine["states"]):
        return False
    with contextlib.redirect_stdout(io.StringIO()):
        automaton = load_automaton_from_file(case.file(".dot"), case.kind)
    assert len(automaton.states) == len(case.machine["states"])
    for word, prediction in zip(case.words, case.predictions, strict=True):
        automaton.reset_to_initial()
        outputs = [automaton.step(int(name) if name.isdigit() else name) for name in word]
        outputs = [str(int(output) if case.kind == "dfa" else output) for output in outputs]
        assert outputs == prediction["outputs"] if case.kind == "mealy" else outputs[-1] == prediction["label"]
    return True


def check_graphviz(case: Case) -> bool:
    drawn = json.loads(run("dot", "-Tjson", "-Gnslimit=1", "-Gmclimit=0.1", "-Gsplines=line", case.file(".dot")))
    labels = ["".join(step.get("text", "") for step in edge.get("_ldraw_", [])) for edge in drawn["edges"]]
    wanted = [
        name + (f"/{state['outputs'][number]}" if case.kind == "mealy" else "")
        for state in case.machine["states"]
        for number, name in enumerate(case.machine["inputs"])
        if state["next"][number] is not None
    ]
    assert Counter(filter(None, labels)) == Counter(wanted)
    return True


def check_openfst(case: Case) -> bool:
    def field(name: str) -> str:
        return name.replace(" ", "<U+0020>")

    inputs, outputs = f"--isymbols={case.file('.isyms')}", f"--osymbols={case.file('.osyms')}"
    run("fstcompile", inputs, outputs, case.file(".att"), case.file(".fst"))
    for word, prediction in zip(case.words[:8], case.predictions, strict=False):
        chain = "".join(f"{at} {at + 1} {field(name)}\n" for at, name in enumerate(word)) + f"{len(word)}\n"
        pipeline = 'fstcompile --acceptor "$1" | fstcompose - "$3" | fsttopsort | fstprint "$2"'
        path = run("sh", "-c", pipeline, "sh", inputs, outputs, case.file(".fst"), given=chain)
        said = [row[3] for row in map(str.split, path.splitlines()) if len(row) > 3 and row[3] != "<eps>"]
        if case.kind == "dfa":
            assert bool(path) == (prediction["label"] == "1")
        else:
            assert said == [field(name) for name in prediction.get("outputs", [prediction.get("label")])]
    return True


def check_regex(case: Case) -> bool:
    if case.kind != "dfa":
        return False
    strings = [prediction["string"] for prediction in case.predictions]
    accepted = [prediction["string"] for prediction in case.predictions if prediction["label"] == "1"]
    pattern = re.compile(case.file(".regex").read_text().rstrip("\n"))
    assert [string for string in strings if pattern.fullmatch(string)] == accepted
    grep = ["grep", "-E", "-f", str(case.file(".regex"))]
    found = subprocess.run(grep, input="\n".join(strings) + "\n", capture_output=True, text=True, check=False)
    assert found.returncode < 2 and found.stdout.splitlines() == accepted
    return True


def check_svg(case: Case) -> bool:
    elements = list(ElementTree.parse(case.file(".svg")).iter())
    tags = {element.tag.split("}")[1] for element in elements}
    assert tags <= {"svg", "style", "g", "title", "rect", "path", "polygon", "text", "tspan"}
    return True


def check_in_browser(binary: str, cases: list[Case], node_modules: Path, folder: Path) -> str:
    jobs: dict[str, list[dict[str, Any]]] = {"charts": []}
    for case in cases:
        if len(case.machine["states"]) <= 10:
            chart = case.file(".mmd").read_text()
            jobs["charts"].append(
                {
                    "chart": chart,
                    "states": len(case.machine["states"]),
                    "names": [name for name in case.names if len(name) > 1],
                }
            )
    (folder / "jobs.json").write_text(json.dumps(jobs))
    script = Path(__file__).with_name("browser.cjs")
    command = ["node", str(script), str(node_modules.resolve()), str(folder / "jobs.json")]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", default="target/release/fsmith")
    parser.add_argument("--node-modules", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        found = list(sources(arguments.fsmith, folder))
        cases = [export(arguments.fsmith, source, folder / f"m{number}") for number, source in enumerate(found)]
        for check in [check_aalpy, check_graphviz, check_openfst, check_regex, check_svg]:
            checked = 0
            for source, case in zip(found, cases, strict=True):
                try:
                    checked += check(case)
                except (AssertionError, subprocess.CalledProcessError) as error:
                    error.add_note(f"on {source.name}")
                    raise
            print(f"{check.__name__.removeprefix('check_')}: {checked} of {len(cases)} machines apply, and all agree")
        if arguments.node_modules:
            print(check_in_browser(arguments.fsmith, cases, arguments.node_modules, folder), end="")


if __name__ == "__main__":
    main()
