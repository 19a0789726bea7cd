//! What a checkpoint belongs to: a command, a digest of each input, and the settings that shape the result.

use std::collections::{BTreeMap, BTreeSet};

use base::Fingerprint;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The parts of a saved state, by name.
pub type Blobs = BTreeMap<String, Vec<u8>>;

type Parts = BTreeMap<String, String>;

const COMMAND: &str = "command";

/// The identity of a run. [`Checkpoint::of`](crate::Checkpoint::of) refuses a folder that holds another's state, and
/// names each input and setting that differs.
///
/// ```
/// use base::Fingerprint;
/// use neural::{Blobs, Checkpoint, Job};
///
/// #[derive(Default, serde::Serialize)]
/// struct Settings {
///     seed: u64,
/// }
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let folder = folder.path();
/// let job = |seed| Job::new("count", Settings { seed }).input("sample", Fingerprint::default().add("abba"));
/// let (checkpoint, _nothing_yet) = Checkpoint::of(folder, &job(1))?;
/// checkpoint.save(&Blobs::from([("round".to_owned(), vec![3])]))?;
/// drop(checkpoint);
///
/// assert!(Checkpoint::of(folder, &job(2)).unwrap_err().cause.contains("`seed` was 1 and is now 2"));
/// assert_eq!(Checkpoint::of(folder, &job(1))?.1.unwrap()["round"], [3]);
/// # Ok::<(), base::FileError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job<S> {
    parts: Parts,
    settings: S,
    released: Vec<Parts>,
    released_settings: Option<fn(&Blobs) -> Option<S>>,
}

/// A [`Job`] as a checkpoint's header holds it. Version 1 has no `settings`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Identity {
    job: Parts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    settings: Option<Value>,
}

impl<S: Serialize + Default> Job<S> {
    /// A run of `command`.
    ///
    /// First put each setting that may change between two sittings, such as the time or the threads, back to its
    /// default. The rest are stored whole. A setting that a stored checkpoint lacks counts as its default, so a later
    /// release may add settings.
    pub fn new(command: &str, settings: S) -> Self {
        Self { parts: parts(&[(COMMAND, command)]), settings, released: Vec::new(), released_settings: None }
    }

    /// Adds the digest of one input, under the name by which a refusal calls it.
    #[must_use]
    pub fn input(mut self, name: &str, digest: &Fingerprint) -> Self {
        self.parts.insert(name.to_owned(), digest.hex());
        self
    }

    /// Also accepts a checkpoint that was opened by [`Checkpoint::open`](crate::Checkpoint::open) with exactly this
    /// `job`, as all of version 1 were. Call it again for each other such job. The next save brings the file up to date.
    #[must_use]
    pub fn released(mut self, job: &[(&str, &str)]) -> Self {
        self.released.push(parts(job));
        self
    }

    /// Where a [`released`](Self::released) checkpoint kept its settings in its state, `read` finds them there, and
    /// they are compared too.
    #[must_use]
    pub fn released_settings(self, read: fn(&Blobs) -> Option<S>) -> Self {
        Self { released_settings: Some(read), ..self }
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity { job: self.parts.clone(), settings: Some(json!(self.settings)) }
    }

    /// What tells this job from the one that saved `state`.
    pub(crate) fn differences(&self, stored: &Identity, state: &Blobs) -> Vec<String> {
        let (mut found, settings) = match &stored.settings {
            Some(settings) => (differing_parts(&stored.job, &self.parts), Some(settings.clone())),
            None => {
                let nearest = self.released.iter().map(|job| differing_parts(&stored.job, job)).min_by_key(Vec::len);
                let settings = self.released_settings.map(|read| json!(read(state)));
                (nearest.unwrap_or_else(|| vec!["the version".to_owned()]), settings)
            }
        };
        if let Some(settings) = settings.filter(|_| found != [COMMAND]) {
            differing_settings("", &settings, &json!(self.settings), &json!(S::default()), &mut found);
        }
        found
    }
}

impl Identity {
    pub fn without_settings(job: &[(&str, &str)]) -> Self {
        Self { job: parts(job), settings: None }
    }

    pub fn differences(&self, stored: &Self) -> Vec<String> {
        differing_parts(&stored.job, &self.job)
    }
}

fn parts(pairs: &[(&str, &str)]) -> Parts {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// Another command's inputs are beside the point, so it is named alone.
fn differing_parts(stored: &Parts, ours: &Parts) -> Vec<String> {
    if stored.get(COMMAND) != ours.get(COMMAND) {
        return vec![COMMAND.to_owned()];
    }
    let names: BTreeSet<&String> = stored.keys().chain(ours.keys()).collect();
    names.into_iter().filter(|&name| stored.get(name) != ours.get(name)).cloned().collect()
}

/// Names nested settings by their dotted TOML keys.
fn differing_settings(key: &str, stored: &Value, ours: &Value, default: &Value, found: &mut Vec<String>) {
    if let (Value::Object(stored_table), Value::Object(our_table)) = (stored, ours) {
        for name in stored_table.keys().chain(our_table.keys()).collect::<BTreeSet<_>>() {
            let key = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
            let stored = stored_table.get(name).unwrap_or(&default[name]);
            differing_settings(&key, stored, &ours[name], &default[name], found);
        }
    } else if stored != ours {
        let shown = |value: &Value| if value.is_null() { "unset".to_owned() } else { value.to_string() };
        found.push(match key {
            "" => "settings".to_owned(),
            _ => format!("`{key}` was {} and is now {}", shown(stored), shown(ours)),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Settings {
        seed: u64,
        network: Network,
    }

    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Network {
        epochs: Option<usize>,
    }

    fn job(seed: u64, epochs: Option<usize>, sample: &str) -> Job<Settings> {
        let settings = Settings { seed, network: Network { epochs } };
        Job::new("learn", settings).input("sample", Fingerprint::default().add(sample))
    }

    #[test]
    fn each_input_and_setting_that_differs_is_named() {
        let (stored, state) = (job(1, None, "a").identity(), Blobs::new());
        assert!(job(1, None, "a").differences(&stored, &state).is_empty());
        assert_eq!(
            job(2, Some(5), "b").differences(&stored, &state),
            ["sample", "`network.epochs` was unset and is now 5", "`seed` was 1 and is now 2"]
        );
        assert_eq!(Job::new("g2p train", Network::default()).differences(&stored, &state), ["command"]);
    }

    #[test]
    fn a_setting_that_was_added_since_counts_as_its_default() {
        let stored = Identity { settings: Some(json!({ "seed": 1 })), ..job(1, None, "a").identity() };
        assert!(job(1, None, "a").differences(&stored, &Blobs::new()).is_empty());
        assert_eq!(job(1, Some(5), "a").differences(&stored, &Blobs::new()).len(), 1);
    }

    #[test]
    fn a_released_checkpoint_is_known_by_its_own_identity_and_the_settings_in_its_state() {
        let stored = Identity::without_settings(&[("sample", "old")]);
        let state = Blobs::from([("settings".to_owned(), br#"{"seed": 1, "network": {}}"#.to_vec())]);
        let other = job(2, None, "a").released(&[("sample", "other")]);
        assert_eq!(other.differences(&stored, &state), ["sample"]);
        let same = other.released(&[("sample", "old")]);
        assert!(same.differences(&stored, &state).is_empty());
        let checked = same.released_settings(|state| serde_json::from_slice(state.get("settings")?).ok());
        assert_eq!(checked.differences(&stored, &state), ["`seed` was 1 and is now 2"]);
        assert_eq!(checked.differences(&stored, &Blobs::new()), ["settings"]);
    }
}
