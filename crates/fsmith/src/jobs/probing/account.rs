//! What a run on a system cost, and why it ended, in sentences.

use probe::{Ending, Flaky, Run};

use crate::jobs::predict::shown;
use crate::words::{counted, spelled};

/// Flaky inputs that are listed. The JSON has them all.
const FLAKY_SHOWN: usize = 5;

/// As in "30 inputs and 4 resets".
pub fn cost(run: &Run) -> String {
    let [inputs, resets] = [(run.inputs_sent, "input"), (run.resets, "reset")].map(|it| counted(it.0 as usize, it.1));
    match run.resumed_cost {
        0 => format!("{inputs} and {resets}"),
        resumed => format!("{inputs} and {resets}, after {resumed} in the checkpoint"),
    }
}

/// The flaky inputs, and why the run ended early, if it did.
pub fn troubles(run: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    if run.flaky_answers > 0 {
        let (answers, inputs) = (counted(run.flaky_answers as usize, "answer"), run.flaky_inputs.len());
        lines
            .push(format!("{answers} lost a vote. The shortest trace for each of {}:", counted(inputs, "flaky input")));
        lines.extend(run.flaky_inputs.iter().take(FLAKY_SHOWN).map(|flaky| format!("  {}", votes(flaky))));
        lines.extend(
            (inputs > FLAKY_SHOWN).then(|| format!("  and {} more, which `json=true` lists", inputs - FLAKY_SHOWN)),
        );
    }
    let reason = match run.ending {
        Ending::Budget => "The budget is spent.",
        Ending::Time => "The time ran out.",
        Ending::Interrupted => "The run was interrupted.",
        Ending::Full => "The run holds as many answers as it may.",
        Ending::Failed => "The run failed midway.",
        Ending::NotDeterministic => {
            "The system is not deterministic. Check that a reset clears everything, and that no output holds a time or \
             a random number. No answer wins the vote on this trace:"
        }
        Ending::NotFinite => {
            "The system seems not to be finite: it keeps showing new states or outputs. Check for a counter in its \
             outputs or a stack behind them, and bound that in the adapter; or raise `max_states=`."
        }
        _ => return lines,
    };
    lines.push(reason.to_owned());
    lines.extend(run.undecided.iter().map(|flaky| format!("  {}", votes(flaky))));
    lines
}

fn votes(flaky: &Flaky) -> String {
    let vote = |vote: &probe::Vote| format!("{} ({})", shown(Some(&vote.output)), counted(vote.count as usize, "time"));
    let mut answers: Vec<String> = flaky.answers.iter().take(FLAKY_SHOWN).map(vote).collect();
    answers.extend((flaky.answers.len() > FLAKY_SHOWN).then(|| format!("{} more", flaky.answers.len() - FLAKY_SHOWN)));
    format!("{} gives {}", spelled(&flaky.string), answers.join(" or "))
}
