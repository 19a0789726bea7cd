//! The `fsmith` command.

fn main() -> std::process::ExitCode {
    fsmith::cli::run(std::env::args_os()).into()
}
