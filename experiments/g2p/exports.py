"""Holds a model's exports to OpenFst and Phonetisaurus, and its probabilities to a test lexicon. Prints Markdown.

It needs OpenFst's `fstcompile` on the PATH.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pywrapfst

sys.path.append(str(Path(__file__).parents[2]))

from benchmark import pronunciations, score, write_words
from peer import Phonetisaurus, Settings

from experiments.timing import run


def shortest_paths(compiled: Path, words: list[str]) -> str:
    """A line for each word, with the phones of its shortest path."""
    model, lines = pywrapfst.VectorFst.read(str(compiled)).arcsort("ilabel"), []
    letters, phones = model.input_symbols(), model.output_symbols()
    for word in words:
        chain = pywrapfst.VectorFst()
        chain.set_start(chain.add_state())
        for state, letter in enumerate(word):
            label = letters.find(letter)
            chain.add_arc(state, pywrapfst.Arc(label, label, 0, chain.add_state()))
        chain.set_final(chain.num_states() - 1)
        path = pywrapfst.shortestpath(pywrapfst.compose(chain, model)).topsort()
        said = (phones.find(arc.olabel) for state in path.states() for arc in path.arcs(state) if arc.olabel)
        lines.append(f"{word}\t{' '.join(said)}\n")
    return "".join(lines)


def compare_decoders(fsmith: Path, model: Path, test: Path, folder: Path) -> None:
    """How often each decoder of an export says what `predict --ngrams-only` does."""
    peer, tables = Phonetisaurus(test, folder), ["--isymbols=m.isyms", "--osymbols=m.osyms"]
    run([fsmith, "g2p", "export", model, "-o", "m.att"], folder).checked()
    run(["fstcompile", *tables, "--keep_isymbols", "--keep_osymbols", "m.att", "model"], folder).checked()
    own = run([fsmith, "g2p", "predict", model, "words", "--ngrams-only"], folder).checked().output
    expected = pronunciations(own)
    answers = {"fsmith": own, "OpenFst, `.att`": shortest_paths(folder / "model", list(expected))}
    answers["Phonetisaurus, `.att`"] = peer.predict("words").output
    # Rules have no n-grams.
    if run([fsmith, "g2p", "export", model, "-o", "m.arpa"], folder).status == 0:
        peer.call("phonetisaurus-arpa2wfst", "--lm=m.arpa", "--ofile=model").checked()
        answers["Phonetisaurus, `.arpa`"] = peer.predict("words").output
    print(f"| Decoder | Words as fsmith says them, of {len(expected):,} | WER |\n|---|---|---|")
    for name, lines in answers.items():
        same = sum(phones == expected.get(word) for word, phones in pronunciations(lines).items())
        print(f"| {name} | {same:,} | {score(lines, test)['wer']} |")


def check_masses(fsmith: Path, model: Path, test: Path, folder: Path) -> None:
    """How often the list for a mass holds a right answer."""
    listed = pronunciations(test.read_text("utf-8"))
    print("\n| `--mass` | Answers a word | Their mean probability | Lists with a right one |\n|---|---|---|---|")
    for mass in ("0.5", "0.8", "0.9", "0.99"):
        done = run([fsmith, "g2p", "predict", model, "words", "--mass", mass, "--json"], folder).checked()
        lists = {word["word"]: word["pronunciations"] for word in json.loads(done.output)["words"]}
        answers = [answer for own in lists.values() for answer in own]
        claimed = sum(answer["probability"] for answer in answers) / len(lists)
        right = sum(any(it["phones"] in listed[word] for it in own) for word, own in lists.items()) / len(lists)
        print(f"| {mass} | {len(answers) / len(lists):.1f} | {claimed:.1%} | {right:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--fsmith", type=Path, default=Path("target/release/fsmith"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        test = Settings(form="NFD").respell(arguments.test, Path(scratch) / "test.tsv")
        write_words(test, Path(scratch))
        for part in (compare_decoders, check_masses):
            part(arguments.fsmith.resolve(), arguments.model.resolve(), test, Path(scratch))


if __name__ == "__main__":
    main()
