//! The `suitecut` program.

fn main() -> std::process::ExitCode {
    suitecut::run_cli()
}
