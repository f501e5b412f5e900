//! Patterns and rules on their way in from the page. No path that it names is opened.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Query, State};
use serde::Deserialize;
use ticklife::Rule;
use ticklife::format::{self, Document, ReadOptions};
use ticklife_player::{Opened, Player};

use super::refusal::Answer;
use super::site::Site;
use crate::viewer::host::{random_number, read_pasted};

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

pub(super) async fn open(State(site): State<Arc<Site>>, Query(source): Query<Source>, upload: Upload) -> Answer<()> {
    Ok(receive(&site, source, upload?, Player::open).await?)
}

pub(super) async fn paste(State(site): State<Arc<Site>>, Query(source): Query<Source>, upload: Upload) -> Answer<()> {
    Ok(receive(&site, source, upload?, Player::paste).await?)
}

/// A pattern goes to `take`, and a rule is applied to the cells that are there.
async fn receive(site: &Site, source: Source, bytes: Bytes, take: fn(&mut Player, Opened)) -> Result<()> {
    let (mut options, rules) = (site.read_options.clone(), site.ask(|viewer| viewer.rules.clone()).await?);
    // Each `random:` soup is a new one.
    options.seed = random_number();
    let contents = tokio::task::spawn_blocking(move || read(&bytes, &options, &rules)).await?;
    match contents.map_err(|error| match &source.name {
        Some(name) => anyhow!("{}", error.in_file(name)),
        None => anyhow!("{error}"),
    })? {
        Contents::Pattern(document) => {
            let opened = Opened { document: *document, source: source.name.map(Into::into) };
            site.order(move |viewer| take(&mut viewer.player, opened));
        }
        Contents::Rule(rule) => site.order(|viewer| {
            viewer.tell(format!("read the rule {rule}"), false);
            viewer.rules.retain(|known| known.to_string() != rule.to_string());
            viewer.rules.insert(0, rule.clone());
            viewer.rules.truncate(MOST_RULES);
            viewer.player.set_rule(rule, viewer.player.scene().topology);
        }),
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
    // A rule that came with the pattern is in no folder either.
    let known = site.ask(|viewer| [vec![viewer.player.scene().rule.clone()], viewer.rules.clone()].concat()).await?;
    let folders = site.read_options.rule_folders.clone();
    let find = move || {
        let (name, grid) = text.split_once(':').unwrap_or((&text, ""));
        match known.into_iter().find(|rule| rule.to_string() == name.trim()) {
            Some(rule) => anyhow::Ok((rule, Some(grid.parse()?))),
            None => Ok(Rule::find(&text, &folders)?),
        }
    };
    let (rule, grid) = tokio::task::spawn_blocking(find).await.map_err(anyhow::Error::from)??;
    site.order(move |viewer| viewer.player.set_rule(rule, grid.unwrap_or_default()));
    Ok(())
}
