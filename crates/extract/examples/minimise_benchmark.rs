//! Times minimisation on random DFAs over two symbols, at sizes that grow tenfold.
//!
//! `cargo run --release -p fsmith-extract --example minimise_benchmark`

use std::time::Instant;

use automata::{MachineError, Signature, generate};
use base::{Alphabet, seeded};

fn main() -> Result<(), MachineError> {
    println!("states\tminimised\tseconds\tratio");
    let mut earlier = None;
    for states in [10_000, 100_000, 1_000_000, 10_000_000] {
        let machine = generate::random_machine(&Signature::dfa(Alphabet::binary()), states, &mut seeded(0, &[]))?;
        let (mut seconds, mut left) = (f64::INFINITY, 0);
        for _ in 0..3 {
            let began = Instant::now();
            left = extract::minimise(&machine).state_count();
            seconds = seconds.min(began.elapsed().as_secs_f64());
        }
        let ratio = earlier.replace(seconds).map_or(String::new(), |earlier| format!("{:.1}", seconds / earlier));
        println!("{states}\t{left}\t{seconds:.4}\t{ratio}");
    }
    Ok(())
}
