"""Runs one peer on a sample, and writes its machine as AT&T text for `fsmith eval`.

usage: peers.py PEER[:KEY=VALUE,...] SAMPLE FOLDER

SAMPLE is in Abbadingo's form, or a CSV of traces with the header id,input,output. The keys are the keyword arguments of
the function in PEERS. FOLDER gets `sink_state.att`, in which a missing arc rejects, and for a DFA also `self_loop.att`,
in which it stays put. Those are AALpy's two ways to complete a machine.
"""

import ast
import csv
import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aalpy.learning_algs import run_Alergia, run_EDSM, run_GSM, run_RPNI
from aalpy.learning_algs.general_passive import ScoreFunctionsGSM as scores
from aalpy.learning_algs.general_passive.GsmAlgorithms import run_Alergia_GSM

# The exit status when a peer declines a sample.
REFUSED = 3
# The stochastic learners take only traces. A string becomes a trace of blank outputs, then END, which gives its label.
END, BLANK = "<end>", "<blank>"

Word = tuple[str, ...]
Trace = list[tuple[str, str]]
# Maps each node that a merge touches to the node that it becomes.
Partition = dict[Any, Any]


@dataclass
class Sample:
    is_mealy: bool
    traces: list[Trace]

    @staticmethod
    def read(path: Path) -> "Sample":
        lines = path.read_text("utf-8").splitlines()
        if path.suffix != ".csv":
            rows = (line.split() for line in lines[1:])
            return Sample(False, [[(symbol, BLANK) for symbol in row[2:]] + [(END, row[0])] for row in rows if row])
        traces: dict[str, Trace] = {}
        for row in csv.DictReader(lines):
            traces.setdefault(row["id"], []).append((row["input"], row["output"]))
        return Sample(True, list(traces.values()))

    def labelled(self) -> list[tuple[Word, str | bool]]:
        """Each string with its label, or each prefix of each trace with its last output."""
        words = [(tuple(symbol for symbol, _ in trace), trace) for trace in self.traces]
        if self.is_mealy:
            return [(word[:length], output) for word, trace in words for length, (_, output) in enumerate(trace, 1)]
        return [(word[:-1], trace[-1][1] == "1") for word, trace in words]

    @property
    def kind(self) -> str:
        return "mealy" if self.is_mealy else "dfa"


@dataclass
class Machine:
    """A Mealy machine. A DFA has blank outputs, and gives its label on END."""

    start: Hashable
    # A state's arcs: for each input, the output and the target.
    arcs: Callable[[Any], dict[str, tuple[str, Hashable]]]

    def att(self, is_mealy: bool, looping: set[str]) -> str:
        """The reachable states. An input in `looping` that a state lacks becomes a loop."""
        states, numbers = [self.start], {self.start: 0}
        lines, finals = [], []
        for number, state in enumerate(states):
            arcs = {symbol: (BLANK, state) for symbol in sorted(looping)} | self.arcs(state)
            if is_mealy or arcs.pop(END, ("0", state))[0] == "1":
                finals.append(str(number))
            for symbol, (output, target) in arcs.items():
                if target not in numbers:
                    numbers[target] = len(states)
                    states.append(target)
                lines.append(f"{number} {numbers[target]} {field(symbol)}" + (f" {field(output)}" if is_mealy else ""))
        return "\n".join(lines + finals) + "\n"


def field(name: str) -> str:
    return name.replace(" ", "<U+0020>") or "<empty>"


def acceptor_arcs(state: Hashable, accepts: bool, targets: dict[str, Hashable]) -> dict[str, tuple[str, Hashable]]:
    return {symbol: (BLANK, target) for symbol, target in targets.items()} | {END: (str(int(accepts)), state)}


def from_deterministic(learned: Any, sample: Sample) -> Machine:
    def arcs(state: Any) -> dict[str, tuple[str, Hashable]]:
        if sample.is_mealy:
            return {symbol: (state.output_fun[symbol], target) for symbol, target in state.transitions.items()}
        return acceptor_arcs(state, bool(state.is_accepting), state.transitions)

    if learned is None:
        sys.exit(REFUSED)
    return Machine(learned.initial_state, arcs)


def from_stochastic(learned: Any) -> Machine:
    """Keeps the likeliest arc for each state and input."""

    def arcs(state: Any) -> dict[str, tuple[str, Hashable]]:
        likeliest = {symbol: max(arcs, key=lambda arc: arc[2]) for symbol, arcs in state.transitions.items() if arcs}
        return {symbol: (output, target) for symbol, (target, output, _) in likeliest.items()}

    return Machine(learned.initial_state, arcs)


def rpni(sample: Sample) -> Machine:
    return from_deterministic(run_RPNI(sample.labelled(), sample.kind, print_info=False), sample)


def edsm(sample: Sample) -> Machine:
    return from_deterministic(run_EDSM(sample.labelled(), sample.kind, print_info=False), sample)


def gsm_edsm(sample: Sample, **settings: Any) -> Machine:
    """`run_GSM` with AALpy's `EDSM_score`, which counts merged nodes where `run_EDSM` counts merged labels."""
    from aalpy.utils.HelperFunctions import dfa_from_moore

    learned = run_GSM(
        sample.labelled(),
        output_behavior="mealy" if sample.is_mealy else "moore",
        score_calc=scores.SimpleScoreCalculation(score_function=scores.EDSM_score()),
        data_format="labeled_sequences",
        **settings,
    )
    return from_deterministic(learned if sample.is_mealy else dfa_from_moore(learned), sample)


def alergia(sample: Sample, **settings: Any) -> Machine:
    return from_stochastic(run_Alergia(sample.traces, "smm", **settings))


def alergia_gsm(sample: Sample, **settings: Any) -> Machine:
    return from_stochastic(run_Alergia_GSM(sample.traces, "smm", **settings))


def stochastic_gsm(sample: Sample, score: Callable[[Partition], Any], heaviest: bool) -> Machine:
    """With `heaviest`, each round tries only the blue node with the most data, which is far quicker than trying all."""
    learned = run_GSM(
        sample.traces,
        output_behavior="mealy",
        transition_behavior="stochastic",
        score_calc=scores.SimpleScoreCalculation(score_function=score),
        node_order=(lambda node: -node.data.count()) if heaviest else None,
        consider_only_min_blue=heaviest,
        data_format="io_traces",
    )
    return from_stochastic(learned)


def gsm_aic(sample: Sample, heaviest: bool = True) -> Machine:
    return stochastic_gsm(sample, scores.AIC_score(), heaviest)


def gsm_likelihood_ratio(sample: Sample, alpha: float = 0.05, heaviest: bool = True) -> Machine:
    """The likelihood-ratio test of AALpy's Examples.py."""
    from scipy.special import chdtrc

    def score(partition: Partition) -> Any:
        loss, parameters = scores.differential_info(partition)
        if parameters == 0:
            return -1
        return scores.lower_threshold(float(chdtrc(parameters, max(2 * loss, 0))), alpha)

    return stochastic_gsm(sample, score, heaviest)


def gsm_binomial(sample: Sample, rate: float, alpha: float = 0.05, heaviest: bool = True) -> Machine:
    """Benjamin von Berg's score for `run_GSM` on a deterministic system with a known `rate` of wrong outputs.

    A merge must leave no more minority outputs than a binomial test allows. The p-value ranks it, then the evidence.
    """
    from scipy.special import bdtrc

    def score(partition: Partition) -> Any:
        tallies = [
            tally.values()
            for node in set(partition.values())
            for tally in node.data.transition_count.values()
            if tally and BLANK not in tally
        ]
        outputs = sum(map(sum, tallies))
        minority = outputs - sum(map(max, tallies))
        p_value = float(bdtrc(minority - 1, outputs, rate))
        return (p_value, outputs) if p_value >= alpha else scores.SpecialScores.ImmediateReject

    return stochastic_gsm(sample, score, heaviest)


def dfa_identify(sample: Sample, **settings: Any) -> Machine:
    from dfa import dfa2dict
    from dfa_identify import find_dfa

    rows = sample.labelled()
    accepting, rejecting = ([word for word, label in rows if label == wanted] for wanted in (True, False))
    states, start = dfa2dict(find_dfa(accepting=accepting, rejecting=rejecting, **settings))
    return Machine(start, lambda state: acceptor_arcs(state, *states[state]))


PEERS: dict[str, Callable[..., Machine]] = {
    "rpni": rpni,
    "edsm": edsm,
    "gsm-edsm": gsm_edsm,
    "alergia": alergia,
    "alergia-gsm": alergia_gsm,
    "gsm-aic": gsm_aic,
    "gsm-likelihood-ratio": gsm_likelihood_ratio,
    "gsm-binomial": gsm_binomial,
    "dfa-identify": dfa_identify,
}


def value(text: str) -> Any:
    return text if text == "auto" else ast.literal_eval(text)


def main() -> None:
    name, _, written = sys.argv[1].partition(":")
    settings = {key: value(text) for key, text in (pair.split("=") for pair in written.split(",") if pair)}
    sample, folder = Sample.read(Path(sys.argv[2])), Path(sys.argv[3])
    machine = PEERS[name](sample, **settings)
    (folder / "sink_state.att").write_text(machine.att(sample.is_mealy, set()), "utf-8")
    if not sample.is_mealy:
        inputs = {symbol for trace in sample.traces for symbol, _ in trace[:-1]}
        (folder / "self_loop.att").write_text(machine.att(False, inputs), "utf-8")


if __name__ == "__main__":
    main()
