//! Random numbers that depend on the seed and the job, never on the clock or the thread.

use rand::SeedableRng;

/// The generator behind every random choice. Its stream is the same on all platforms.
pub type SeededRng = rand_pcg::Pcg64Mcg;

/// The generator for one job. `path` names the job, as in `[round, start]`.
///
/// Since a job's whole random state follows from these numbers, a checkpoint need only store them.
pub fn seeded(seed: u64, path: &[u64]) -> SeededRng {
    use rand::Rng;
    path.iter()
        .fold(SeededRng::seed_from_u64(seed), |mut parent, &step| SeededRng::seed_from_u64(parent.next_u64() ^ step))
}
