//! The options that say what a universe may use while it advances.

use std::num::NonZeroUsize;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ticklife::{EngineKind, Settings};

use crate::quantity;

#[derive(clap::Args)]
pub struct Resources {
    /// The method, which never changes the result
    #[arg(long, help_heading = "Resources", default_value = "auto", ignore_case = true, value_parser = engines())]
    engine: EngineKind,

    /// The most threads [default: one for each core]
    #[arg(long, help_heading = "Resources", value_name = "T", value_parser = quantity::threads)]
    threads: Option<NonZeroUsize>,

    /// The most memory, as in 64M or 1.5G [default: half of what the process may use]
    #[arg(long, help_heading = "Resources", value_name = "SIZE", value_parser = quantity::bytes)]
    memory: Option<usize>,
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
}
