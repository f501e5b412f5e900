//! `ticklife convert`

use std::mem::ManuallyDrop;

use anyhow::Result;
use ticklife::format::Format;

use super::Status;
use crate::input::Input;
use crate::output::summary::{self, Summary};
use crate::output::{Output, Unfit, print_line};

const EXAMPLES: &str = "\
Examples:
  ticklife convert gun.rle -o gun.mc.gz                 to a gzipped macrocell
  ticklife convert glider --format matrix --size 8x8    a board to try your own program on
  ticklife convert - -o pasted.rle                      tidy up whatever you paste

The name, author, comments, rule, position and generation are kept where the format can hold them,
and a warning names those that it cannot. A format that would change the pattern's future is refused.";

/// Write a pattern in another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Convert {
    pub fn execute(self) -> Result<Status> {
        let target = self.output.open(self.output.json.then_some("--json"))?;
        // The system frees a large pattern faster at exit than its destructor would.
        let document = ManuallyDrop::new(self.input.load()?);
        let mut format = None;
        if let Some(target) = target {
            target.check_against(&document)?;
            let written = target.save(&document, Unfit::Refuse)?;
            written.warn();
            format = Some(written.format);
        }
        if self.output.json {
            print_line(summary::json(Summary::of_document(&document), None))?;
        }
        if self.output.json || format != Some(Format::Matrix) {
            summary::note_background(&document.rule, &document.generation);
        }
        Ok(Status::Done)
    }
}
