"""Trains and runs Phonetisaurus, through the three programs that `phonetisaurus train` calls."""

import importlib.util
import sys
import unicodedata
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from experiments.timing import Run, run


@dataclass(frozen=True)
class Settings:
    """The Unicode form of the words, and the options of `phonetisaurus-train` as `phonetisaurus train` sets them."""

    form: Literal["NFC", "NFD"] = "NFC"
    # Whether outputs are split into the characters of their decomposed form, as fsmith splits Hangul.
    jamo: bool = False
    seq1_max: int = 2
    seq2_max: int = 2
    seq1_del: bool = False
    seq2_del: bool = True
    grow: bool = False
    ngram_order: int = 8

    def __str__(self) -> str:
        defaults = asdict(Settings())
        return " ".join(f"{key}={value}" for key, value in asdict(self).items() if value != defaults[key]) or "defaults"

    def respell(self, lexicon: Path, copy: Path) -> Path:
        """Copies a lexicon with its words in this form. Phonetisaurus fails on spaces in words, so they are replaced."""
        rows = (line.split("\t") for line in lexicon.read_text("utf-8").splitlines())
        if self.jamo:
            rows = ([word, " ".join(unicodedata.normalize("NFD", phones.replace(" ", "")))] for word, phones in rows)
        lines = (f"{unicodedata.normalize(self.form, word).replace(' ', '▁')}\t{phones}\n" for word, phones in rows)
        copy.write_text("".join(lines), "utf-8")
        return copy


# What tuning tries, in order.
CHANGES: list[dict[str, Any]] = [
    {"form": "NFD"},
    {"seq1_max": 1},
    {"grow": True},
    {"seq2_max": 3},
    {"seq1_del": True},
    *({"ngram_order": order} for order in (3, 4, 5, 6, 10)),
]


@dataclass
class Phonetisaurus:
    lexicon: Path
    folder: Path
    # Aligning is the slow step, and the n-gram's order does not affect it.
    alignments: dict[Settings, Run] = field(default_factory=dict)

    def call(self, program: str, *arguments: str) -> Run:
        spec = importlib.util.find_spec("phonetisaurus")
        if spec is None or spec.origin is None:
            sys.exit("Phonetisaurus is missing: pip install -r experiments/g2p/requirements.txt")
        package = Path(spec.origin).parent
        environment = {"LD_LIBRARY_PATH": str(package / "lib/x86_64")}
        return run([package / "bin/x86_64" / program, *arguments], self.folder, environment)

    def train(self, settings: Settings) -> list[Run]:
        """Writes `model`, and returns the three steps."""
        aligner = replace(settings, ngram_order=0)
        corpus = f"{aligner}.corpus".replace(" ", "-").replace("=", "-")
        if aligner not in self.alignments:
            settings.respell(self.lexicon, self.folder / "train.tsv")
            keys = ["seq1_max", "seq2_max", "seq1_del", "seq2_del", "grow"]
            flags = [f"--{key}={getattr(settings, key)}".lower() for key in keys]
            self.alignments[aligner] = self.call(
                "phonetisaurus-align", "--input=train.tsv", f"--ofile={corpus}", *flags
            )
        return [
            self.alignments[aligner],
            self.call("estimate-ngram", "-o", str(settings.ngram_order), "-t", corpus, "-wl", "model.arpa"),
            self.call("phonetisaurus-arpa2wfst", "--lm=model.arpa", "--ofile=model"),
        ]

    def predict(self, words: str) -> Run:
        return self.call("phonetisaurus-g2pfst", "--model=model", f"--wordlist={words}").checked()
