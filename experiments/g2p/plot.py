"""Draws the error of `--kind rules` from results.json, into docs/images/g2p-rules.svg."""

import json
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).parent


def main() -> None:
    measured = json.loads((HERE / "results.json").read_text("utf-8"))["rules"]["cmudict"]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fsmith"})
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
    for axes, key in [(left, "window"), (right, "rules")]:
        runs = measured[f"by_{key}"]
        axes.plot([run[key] for run in runs], [run["wer"] for run in runs], marker="o")
        axes.grid(alpha=0.3)
    left.set(xlabel="letters in the window, at most 10,000 rules", ylabel="WER on CMUdict, %", ylim=(0, 100))
    left.set_xticks([run["window"] for run in measured["by_window"]])
    right.set(xlabel="rules, with a window of 9", xscale="log")
    figure.savefig(HERE / "../../docs/images/g2p-rules.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
