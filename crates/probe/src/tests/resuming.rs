use std::path::Path;

use super::*;
use crate::{CHECKPOINT_FILE, ProbeError};

fn resume(systems: &mut [Watched], settings: &Settings, folder: &Path) -> Result<Learned, ProbeError> {
    let signature = systems[0].machine.signature();
    Probe::new(systems, settings).checkpoint(folder, "system").learn(signature)
}

#[test]
fn a_resumed_run_asks_only_what_the_unbroken_one_had_left() {
    for (seed, kind) in (0..12).zip(KINDS.into_iter().cycle()) {
        let (target, folder, settings) = (random(kind, 8, 3, seed), tempfile::tempdir().unwrap(), Settings::default());
        let whole = learn(&mut Simulated::new(&target), target.signature(), &settings);
        let mut broken = [Watched { steps_left: 20 + 90 * seed as usize, ..Watched::new(&target) }];
        assert!(resume(&mut broken, &settings, folder.path()).unwrap().run.error.is_some());
        // A kill may leave half a line.
        let path = folder.path().join(CHECKPOINT_FILE);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "[0,\"a").unwrap();

        let mut mended = [Watched::new(&target)];
        assert_eq!(resume(&mut mended, &settings, folder.path()).unwrap().machine, whole.machine);
        let way_back = 1 + if kind == Kind::Mealy { broken[0].sessions.last().unwrap().len() as u64 } else { 0 };
        assert_eq!(broken[0].cost() + mended[0].cost(), whole.run.cost() + way_back);

        let mut idle = [Watched::new(&target)];
        assert_eq!(resume(&mut idle, &settings, folder.path()).unwrap().machine, whole.machine);
        assert_eq!(idle[0].cost(), 0);
    }
}

#[test]
fn other_settings_still_use_the_answers() {
    for kind in KINDS {
        let (target, folder) = (random(kind, 8, 3, 1), tempfile::tempdir().unwrap());
        resume(&mut [0; 2].map(|_| Watched::new(&target)), &Settings::default(), folder.path()).unwrap();
        let (mut system, other) =
            ([Watched::new(&target)], Settings { seed: 9, patience: Some(0), ..Settings::default() });
        assert!(are_equivalent(&resume(&mut system, &other, folder.path()).unwrap().machine, &target));
        assert!(system[0].cost() < 30, "{}", system[0].cost());
    }
}

#[test]
fn the_checkpoint_of_another_system_is_refused_and_left_alone() {
    let (target, folder) = (random(Kind::Mealy, 3, 2, 0), tempfile::tempdir().unwrap());
    resume(&mut [Watched::new(&target)], &Settings::default(), folder.path()).unwrap();
    let before = std::fs::read(folder.path().join(CHECKPOINT_FILE)).unwrap();
    let mut system = Simulated::new(&target);
    let refused =
        Probe::new([&mut system], &Settings::default()).checkpoint(folder.path(), "other").learn(target.signature());
    assert!(refused.unwrap_err().to_string().contains("made for another system"));
    assert_eq!(std::fs::read(folder.path().join(CHECKPOINT_FILE)).unwrap(), before);
}
