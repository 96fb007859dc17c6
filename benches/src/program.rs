//! What the programs have in common at the command line.

use std::process::ExitCode;

/// Whether `name` contains any of the `filters`. With no filter, everything is chosen.
pub fn is_chosen(name: &str, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// Refuses to time a debug build.
///
/// # Errors
///
/// If debug assertions are on.
pub fn require_release() -> Result<(), String> {
    if cfg!(debug_assertions) {
        return Err("a debug build says nothing about speed: add --release".into());
    }
    Ok(())
}

/// Prints the message of a failure, and gives the exit code.
pub fn exit_code(outcome: Result<(), String>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
