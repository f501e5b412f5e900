//! Patterns and rules on their way in from the page. No path that it names is opened.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Query, State};
use serde::Deserialize;
use ticklife::Rule;
use ticklife::format::{self, Document, ReadOptions};

use super::Site;
use super::refusal::Answer;
use crate::viewer::player::{Action, Event, Inspection, Opened, Part, random_number};
use crate::viewer::read_pasted;

const MOST_RULES: usize = 16;

type Upload = Result<Bytes, BytesRejection>;

#[derive(Deserialize)]
pub(super) struct Source {
    /// What to call a dropped file.
    name: Option<String>,
}

enum Contents {
    Pattern(Box<Document>),
    /// A `.rule` file with no pattern.
    Rule(Rule),
}

/// The rules that were uploaded on their own, the latest first. No folder has them, yet later uploads may name them.
#[derive(Default)]
pub(super) struct KnownRules(Mutex<Vec<Rule>>);

impl KnownRules {
    fn lock(&self) -> MutexGuard<'_, Vec<Rule>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, rule: Rule) {
        let mut rules = self.lock();
        rules.retain(|known| known.to_string() != rule.to_string());
        rules.insert(0, rule);
        rules.truncate(MOST_RULES);
    }
}

pub(super) async fn open(State(site): State<Arc<Site>>, Query(source): Query<Source>, upload: Upload) -> Answer<()> {
    Ok(receive(&site, source, upload?, Action::Open).await?)
}

pub(super) async fn paste(State(site): State<Arc<Site>>, Query(source): Query<Source>, upload: Upload) -> Answer<()> {
    Ok(receive(&site, source, upload?, Action::Paste).await?)
}

/// A pattern goes to `action`, and a rule is applied to the cells that are there.
async fn receive(site: &Site, source: Source, bytes: Bytes, action: fn(Box<Opened>) -> Action) -> Result<()> {
    let (mut options, rules) = (site.read_options.clone(), site.rules.lock().clone());
    // Each `random:` soup is a new one.
    options.seed = random_number();
    let contents = tokio::task::spawn_blocking(move || read(&bytes, &options, &rules)).await?;
    match contents.map_err(|error| match &source.name {
        Some(name) => anyhow!("{}", error.in_file(name)),
        None => anyhow!("{error}"),
    })? {
        Contents::Pattern(document) => {
            site.player.act(action(Opened { document: *document, source: source.name.map(Into::into) }.into()));
        }
        Contents::Rule(rule) => {
            let grid = site.inspect(Part::Whole, |now| Ok(now.document.topology)).await?;
            site.audience.tell(Event::Note(format!("read the rule {rule}")));
            site.rules.add(rule.clone());
            site.player.act(Action::SetRule(rule, grid));
        }
    }
    Ok(())
}

fn read(bytes: &[u8], options: &ReadOptions, rules: &[Rule]) -> Result<Contents, format::Error> {
    let error = match read_pasted(bytes, options) {
        Ok(document) => return Ok(Contents::Pattern(document.into())),
        Err(error) => error,
    };
    // The reader takes a pattern and its rule together, so whichever is missing is added.
    let text = String::from_utf8_lossy(bytes);
    let read_with = |missing: &str| format::read(format!("{text}\n{missing}").as_bytes(), options);
    if text.contains("@RULE ") {
        let document = read_with("x = 0, y = 0\n!")?;
        let is_bare = document.pattern.is_empty() && document.rule.definition().is_some();
        return if is_bare { Ok(Contents::Rule(document.rule)) } else { Err(error) };
    }
    let mentioned = rules.iter().filter(|rule| text.contains(&rule.to_string()));
    let definitions = Vec::from_iter(mentioned.filter_map(Rule::definition));
    if definitions.is_empty() {
        Err(error)
    } else {
        read_with(&definitions.join("\n")).map(Box::new).map(Contents::Pattern)
    }
}

/// Takes a rule that may end in a grid, as `B3/S23:T64,64` does.
pub(super) async fn set_rule(State(site): State<Arc<Site>>, text: String) -> Answer<()> {
    let (folders, rules) = (site.read_options.rule_folders.clone(), site.rules.lock().clone());
    let found = site.inspect(Part::Whole, move |Inspection { document, .. }| {
        let (name, grid) = text.split_once(':').unwrap_or((&text, ""));
        // A rule that came with the pattern is in no folder either.
        if let Some(rule) = [document.rule].into_iter().chain(rules).find(|rule| rule.to_string() == name.trim()) {
            return Ok((rule, grid.parse()?));
        }
        let (rule, grid) = Rule::find(&text, &folders)?;
        Ok((rule, grid.unwrap_or_default()))
    });
    let (rule, grid) = found.await?;
    site.player.act(Action::SetRule(rule, grid));
    Ok(())
}
