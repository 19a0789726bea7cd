//! A digest that tells whether a checkpoint belongs to this job.

use sha2::{Digest, Sha256};

/// SHA-256 over a sequence of parts. Stable across releases and platforms.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// Adds one part. Its length counts too, so parts cannot run into each other.
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        self.0.update((part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    /// The digest so far, in hexadecimal.
    pub fn hex(&self) -> String {
        format!("{:x}", self.0.clone().finalize())
    }
}
