//! Everything that goes to standard error: notes, warnings, errors and progress.

pub mod progress;
mod suggestion;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

pub use suggestion::{Suggestion, shell_word};

/// Text from a file or an argument, made unable to command the terminal.
pub use ticklife::printable as escaped;

pub fn note(message: impl Display) {
    say("note", message);
}

pub fn warning(message: impl Display) {
    say("warning", message);
}

pub fn error(error: &anyhow::Error) {
    say("error", format_args!("{error:#}"));
}

fn say(kind: &str, message: impl Display) {
    let line = format!("{kind}: {}\n", escaped(&message.to_string()));
    // There is nowhere to report that standard error has failed.
    let _ = progress::suspend(|| io::stderr().write_all(line.as_bytes()));
}

/// Prints help, the version or a mistake in the arguments.
pub fn usage(error: &clap::Error) -> ExitCode {
    let typed_control = std::env::args_os().any(|typed| escaped(&typed.to_string_lossy()) != typed.to_string_lossy());
    let _ = if error.use_stderr() && typed_control {
        error.to_string().lines().try_for_each(|line| writeln!(io::stderr(), "{}", escaped(line)))
    } else {
        error.print()
    };
    ExitCode::from(error.exit_code() as u8)
}
