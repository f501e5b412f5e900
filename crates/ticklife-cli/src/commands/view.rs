//! `ticklife view`

use anyhow::Result;
use ticklife_player::Opened;

use super::Status;
use crate::input::Input;
use crate::output::print_line;
use crate::resources::Resources;
use crate::viewer::web::Server;
use crate::{console, signals};

const EXAMPLES: &str = "\
Examples:
  ticklife view                                 draw, paste, or pick a pattern
  ticklife view gosper-gun                      watch one, and scrub through its time
  ticklife view --size 40x30 --edges wrap       an empty torus
  ticklife view big.mc --no-open --port 8080    only print the address, as for an SSH tunnel

In the page, ? lists the keys. Ctrl-C here ends the viewer. Unsaved edits are kept, and offered at the next start.";

/// Watch and edit a pattern in the browser, with a timeline at any scale
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("input", Input::optional))]
pub struct View {
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,

    /// Print the page's address without opening a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    resources: Resources,
}

impl View {
    pub fn execute(self) -> Result<Status> {
        let opened = Opened::new(
            self.resources.limiting(|| self.input.load_or_blank())?,
            self.input.file_name().map(Into::into),
        );
        let (settings, mut read_options) = (self.resources.settings(), self.input.read_options());
        read_options.memory = settings.memory;
        let server = Server::new(self.port, opened, settings, read_options)?;
        console::progress::finish();
        signals::defer(true);
        let address = server.address();
        print_line(&address)?;
        console::note("the viewer is at that address until you press Ctrl-C");
        if !self.no_open {
            // Some openers return only when the browser closes.
            std::thread::spawn(move || {
                if open::that(address).is_err() {
                    console::note("no browser could be started; open the address in one");
                }
            });
        }
        server.run(signals::received())?;
        Ok(Status::Interrupted)
    }
}
