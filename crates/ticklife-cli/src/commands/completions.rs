//! `ticklife completions`

use anyhow::Result;
use clap_complete::Shell;

use super::Status;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  ticklife completions bash > ~/.local/share/bash-completion/completions/ticklife
  ticklife completions zsh > ~/.zfunc/_ticklife
  ticklife completions fish > ~/.config/fish/completions/ticklife.fish";

/// Print a script that lets a shell complete commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut program: clap::Command) -> Result<Status> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "ticklife", &mut script);
        output::print_line(String::from_utf8_lossy(&script).trim_end())?;
        Ok(Status::Done)
    }
}
