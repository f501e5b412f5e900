//! `ticklife play`

use anyhow::Result;
use ticklife_player::Opened;

use super::Status;
use crate::console;
use crate::input::Input;
use crate::resources::Resources;
use crate::viewer::terminal;

const EXAMPLES: &str = "\
Examples:
  ticklife play                              draw, paste, or pick a pattern
  ticklife play gosper-gun                   Space plays it, and , steps back
  ticklife play random:72x40 --edges wrap    a soup on a torus
  ticklife run acorn -n 5000 | ticklife play

In the viewer, ? lists the keys and q quits.";

/// Watch and edit a pattern in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("input", Input::optional))]
pub struct Play {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    resources: Resources,
}

impl Play {
    pub fn execute(mut self) -> Result<Status> {
        terminal::require()?;
        self.input.default_to_pipe();
        let opened = Opened::new(self.resources.limiting(|| self.input.load_or_blank())?, self.input.file());
        console::progress::finish();
        let (settings, mut read_options) = (self.resources.settings(), self.input.read_options());
        read_options.memory = settings.memory;
        terminal::play(opened, settings, read_options)
    }
}
