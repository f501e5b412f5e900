//! The options that say what a command may use.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ticklife::format::Document;
use ticklife::{EngineKind, Settings, Universe};

use crate::status::Status;
use crate::{console, quantity};

#[derive(clap::Args)]
pub struct Resources {
    /// The method, which never changes the result
    #[arg(long, help_heading = "Resources", default_value = "auto", ignore_case = true, value_parser = engines())]
    engine: EngineKind,

    /// The most threads [default: one for each core]
    #[arg(long, help_heading = "Resources", value_name = "T", value_parser = quantity::threads)]
    threads: Option<NonZeroUsize>,

    /// The most memory for the whole program, as in 64M or 1.5G [default: half of what the process may use]
    #[arg(long, help_heading = "Resources", value_name = "SIZE", value_parser = quantity::bytes)]
    memory: Option<usize>,
}

#[derive(clap::Args)]
pub struct Timeout {
    /// Stop after this long, as in 90, 0.5, 10m or 2h
    #[arg(long, help_heading = "Resources", value_name = "SECONDS", value_parser = quantity::duration)]
    timeout: Option<Duration>,
}

impl Timeout {
    pub fn is_given(&self) -> bool {
        self.timeout.is_some()
    }

    /// Ends the program if `read` goes on well past the limit. There is then no work to save, and no reader need look.
    pub fn while_reading<T>(&self, read: impl FnOnce() -> T) -> T {
        const GRACE: Duration = Duration::from_millis(900);
        let (_reading, finished) = mpsc::channel::<()>();
        if let Some(timeout) = self.timeout {
            let _ = thread::Builder::new().stack_size(256 << 10).spawn(move || {
                if finished.recv_timeout(timeout.saturating_add(GRACE)) == Err(RecvTimeoutError::Timeout) {
                    console::progress::finish();
                    console::error(&anyhow!("the limit on time was reached before the input had been read"));
                    process::exit(Status::Failed as i32);
                }
            });
        }
        read()
    }

    /// Counted from now.
    pub fn deadline(&self) -> Option<Instant> {
        self.timeout.and_then(|timeout| Instant::now().checked_add(timeout))
    }
}

fn engines() -> impl TypedValueParser<Value = EngineKind> {
    PossibleValuesParser::new(EngineKind::ALL.iter().map(|kind| kind.name())).try_map(|name| name.parse::<EngineKind>())
}

impl Resources {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.engine, settings.threads, settings.memory) = (self.engine, self.threads, self.memory);
        settings
    }

    /// Holds all of a command's work to `--memory`.
    pub fn limiting<T>(&self, work: impl FnOnce() -> T) -> T {
        ticklife::within_memory(self.memory, work)
    }

    pub fn universe(&self, document: Document) -> Result<Universe> {
        let mut universe = Universe::from_document(document)?;
        universe.set_settings(self.settings());
        Ok(universe)
    }
}
