//! `ticklife components`

use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use ticklife::analysis::{Component, common_name, components};
use ticklife::format::Document;
use ticklife::table::{self, counted};

use super::Status;
use crate::input::Input;
use crate::output::summary::{self, Sides, Summary};
use crate::output::{Output, Unfit, print_line, rle};
use crate::resources::Timeout;
use crate::{console, signals};

const EXAMPLES: &str = "\
Examples:
  ticklife run acorn -n 6000 | ticklife components -     what an acorn leaves, and where
  ticklife components ash.rle --object 3 -o third.rle    one object, in its place

Exit status: 0 done; 2 bad usage, bad input or a failed write; 3 stopped by --timeout.";

/// List the separate objects in a pattern, each with its place, name and apgcode
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("json", |json| json.help("Print the list as JSON, with each object's RLE")))]
pub struct Components {
    /// Write the Nth object, counted from 1, as a pattern
    #[arg(long, value_name = "N")]
    object: Option<NonZeroUsize>,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    summary: Summary,
    components: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    population: String,
    bounds: Option<Sides>,
    rle: String,
}

impl Components {
    pub fn execute(self) -> Result<Status> {
        let control = signals::control(self.timeout.deadline());
        let target = self.output.open_if(self.object.is_some(), "--object")?;
        let document = self.timeout.while_reading(|| self.input.load())?;
        target.iter().try_for_each(|target| target.destination.check_is_not_source_of(&document))?;
        console::progress::activity("separating objects");
        let found = components(&ticklife::Universe::from_document(document.clone())?, control);
        let found = found.with_context(|| format!("cannot list the objects of {}", self.input.name()))?;

        if let Some(number) = self.object {
            let count = counted(found.len() as u64, "object");
            ensure!(
                number.get() <= found.len(),
                "there is no object {number}, since {} has {count}",
                self.input.name()
            );
            let object = document.with_other_cells(found[number.get() - 1].pattern.clone());
            target.map(|target| target.save(&object, Unfit::Refuse)).transpose()?.inspect(|written| written.warn());
        }
        if self.output.json {
            let components = found.iter().map(|component| Entry::new(component, &document)).collect::<Result<_>>()?;
            print_line(summary::json(Answer { summary: Summary::of_document(&document), components }, None))?;
        } else if self.object.is_none() {
            print_line(report(&found).join("\n"))?;
        }
        Ok(Status::Done)
    }
}

impl<'a> Entry<'a> {
    fn new(Component { kind, apgcode, pattern, .. }: &'a Component, whole: &Document) -> Result<Self> {
        Ok(Self {
            kind: kind.name(),
            apgcode: apgcode.as_deref(),
            name: apgcode.as_deref().and_then(common_name),
            population: pattern.population().to_string(),
            bounds: pattern.bounds().map(Sides::from),
            rle: rle(&whole.with_other_cells(pattern.clone()))?,
        })
    }
}

fn report(found: &[Component]) -> Vec<String> {
    let row = |(number, Component { kind, apgcode, pattern, .. }): (usize, &Component)| {
        let (bounds, code) = (pattern.bounds().expect("an object has cells"), apgcode.as_deref().unwrap_or_default());
        let (place, name) =
            ([bounds.left, bounds.top].map(|at| at.to_string()), common_name(code).unwrap_or(kind.name()));
        let [left, top] = place;
        [number.to_string(), left, top, pattern.population().to_string(), name.into(), code.into()]
    };
    let heading = ["", "left", "top", "cells", "object", "apgcode"].map(String::from);
    let rows = Vec::from_iter((!found.is_empty()).then_some(heading).into_iter().chain((1..).zip(found).map(row)));
    [counted(found.len() as u64, "object")].into_iter().chain(table::lines(&rows, 4)).collect()
}
