//! The `fsmith` command.

mod cli;
mod experiment;
mod report;

fn main() -> std::process::ExitCode {
    cli::main()
}
