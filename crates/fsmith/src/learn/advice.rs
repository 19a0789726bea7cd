//! What a user should do next, by what held the run back: the sample, the time, or a cap on states.

use automata::Kind;

use super::{Learned, Stop, Verdict};
use crate::words::counted;

pub(super) fn advice(learned: &Learned) -> Vec<String> {
    let cap = learned.settings.max_states.filter(|_| learned.score.mistakes > 0);
    let of_cap = cap.map(|most| {
        let claim = if learned.least_states > most { "There is no machine" } else { "Found no machine" };
        format!("{claim} of at most {} that fits every label; this is the best one found.", counted(most, "state"))
    });
    let is_at_cap = cap.is_some_and(|most| learned.score.states >= most);
    of_verdict(learned, is_at_cap).into_iter().chain(of_cap).collect()
}

fn of_verdict(learned: &Learned, is_at_cap: bool) -> Option<String> {
    let finding = match learned.verdict {
        Verdict::Supported => return None,
        Verdict::OneLabel => return Some(of_one_label(learned)),
        Verdict::Thin => "The sample bears this machine out only weakly.",
        Verdict::Rough => "The machine leaves much unexplained.",
        Verdict::NoPattern => "Found no pattern: no machine did better than the commonest output.",
    };
    let remedy = match learned.stop {
        _ if is_at_cap => "It has as many states as it may have, so allow more.",
        Stop::Time => "Time ran out before the search was done, so give it more time first.",
        Stop::Interrupted => "The search was interrupted, so let it run longer first.",
        Stop::Rounds if !learned.proved_minimal() => "The search had only the rounds asked for, so give it more first.",
        _ => match learned.verdict {
            Verdict::Rough => "Either many labels are wrong, or the sample is too thin to find the right one.",
            Verdict::NoPattern => "The labels may be random, or the sample too thin to find their rule.",
            verdict => return verdict.advice().map(str::to_owned),
        },
    };
    Some(format!("{finding} {remedy}"))
}

fn of_one_label(learned: &Learned) -> String {
    let missing = match learned.machine.kind() {
        Kind::Dfa if learned.machine.accepts(&[]) => "Strings that are rejected",
        Kind::Dfa => "Strings that are accepted",
        _ => "Examples of the other label",
    };
    format!(
        "Every example has the same label, so the machine gives it to every string. {missing} are missing; add some, \
         or learn how the strings are made with `kind=stochastic`."
    )
}

#[test]
fn advice_names_what_held_the_run_back() {
    let mut learned = crate::learn(&automata::tomita::training_set(4).unwrap(), &crate::Settings::default()).unwrap();
    assert!(advice(&learned)[0].contains("Label more strings"));
    for verdict in [Verdict::Thin, Verdict::Rough, Verdict::NoPattern] {
        (learned.verdict, learned.stop) = (verdict, Stop::Time);
        let said = advice(&learned).concat();
        assert!(said.contains("more time") && !said.contains("Label") && !said.contains("thin"), "{said}");
        learned.stop = Stop::Settled;
        assert!(!advice(&learned).concat().contains("time"));
    }
    (learned.settings.max_states, learned.score.mistakes) = (Some(4), 1);
    assert!(advice(&learned)[0].ends_with("so allow more."));
}
