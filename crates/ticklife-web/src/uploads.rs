//! Patterns, rules and links on their way in from the page. No path that it names is opened.

use anyhow::{Result, anyhow};
use ticklife::Rule;
use ticklife::format::{self, ReadOptions};
use ticklife_player::{Bookmark, Opened};

use crate::link;
use crate::viewer::{Job, Query, Reply, Viewer};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Placing {
    Open,
    Paste,
    /// A rule is kept for a pattern that follows, and its name is the answer. Anything else is left alone.
    RuleOnly,
}

pub(crate) fn receive(viewer: &mut Viewer, query: Query, bytes: Vec<u8>, placing: Placing) -> Job {
    let mut options = viewer.read_options.clone();
    options.seed = viewer.player.new_seed();
    if placing == Placing::Paste {
        options.usual_rule = viewer.player.scene().rule.clone();
    }
    Box::new(move |_| {
        if let Some(fragment) = link::fragment_in(&bytes) {
            return opening_link(fragment, options);
        }
        if query.draft.is_some() || query.bookmark.is_some() {
            let mut opened = read_stored(&bytes, options)?;
            opened.draft = query.draft.map(|draft| u64::from_str_radix(&draft, 16)).transpose()?;
            opened.source = query.name.map(Into::into);
            return Ok(opening(opened, query.bookmark.as_deref().map(link::read_bookmark).transpose()?));
        }
        if let Some(rule) = &query.rule {
            options.usual_rule = options.find_rule(rule)?.0;
        }
        let named =
            |error: format::Error| anyhow!("{}", query.name.iter().fold(error, |error, name| error.in_file(name)));
        match Opened::pasted(&bytes, &options) {
            Err(_) if is_bare_rule(&bytes, &options).map_err(named)? => Ok(defining(bytes, placing)),
            _ if placing == Placing::RuleOnly => Ok(Box::new(|_| Ok(Vec::new()))),
            opened => {
                let opened = Opened { source: query.name.clone().map(Into::into), ..opened.map_err(named)? };
                Ok(if placing == Placing::Paste { pasting(opened) } else { opening(opened, None) })
            }
        }
    })
}

/// Takes whatever follows the `#` in the page's own address.
pub(crate) fn open_link(viewer: &Viewer, fragment: String) -> Job {
    let options = viewer.read_options.clone();
    Box::new(move |_| opening_link(&fragment, options))
}

fn opening_link(fragment: &str, options: ReadOptions) -> Result<Reply> {
    let (file, bookmark) = link::read(fragment)?;
    let opened = read_stored(&file, options).map_err(|error| anyhow!("the link's pattern is faulty: {error}"))?;
    Ok(opening(opened, Some(bookmark)))
}

/// Reads a file that the viewer wrote. It has its own rule, which no folder may replace.
fn read_stored(bytes: &[u8], mut options: ReadOptions) -> Result<Opened> {
    options.rule_folders.clear();
    Ok(Opened::new(format::read(bytes, &options).map_err(|error| anyhow!("{error}"))?, None))
}

/// Whether the text is a rule's file with no pattern. The reader takes only the two together, so an empty one is added.
fn is_bare_rule(bytes: &[u8], options: &ReadOptions) -> Result<bool, format::Error> {
    let text = String::from_utf8_lossy(bytes);
    Ok(text.contains("@RULE ")
        && format::read(format!("{text}\nx = 0, y = 0\n!").as_bytes(), options)?.pattern.is_empty())
}

fn opening(opened: Opened, bookmark: Option<Bookmark>) -> Reply {
    Box::new(|viewer| {
        viewer.player.open(opened).map_err(anyhow::Error::msg)?;
        bookmark.into_iter().for_each(|bookmark| viewer.player.go_to_bookmark(bookmark));
        Ok(Vec::new())
    })
}

fn pasting(opened: Opened) -> Reply {
    Box::new(|viewer| viewer.player.paste(opened).map(|()| Vec::new()).map_err(anyhow::Error::msg))
}

fn defining(text: Vec<u8>, placing: Placing) -> Reply {
    Box::new(move |viewer| {
        let rule = viewer.read_options.add_rules(&text).map_err(|error| anyhow!("{error}"))?;
        let rule = rule.ok_or(anyhow!("that is neither a pattern nor a whole rule"))?;
        viewer.tell(format!("read the rule {rule}"), false);
        if placing == Placing::RuleOnly {
            return Ok(rule.to_string().into());
        }
        viewer.player.set_rule(rule, viewer.player.scene().topology).map(|()| Vec::new()).map_err(anyhow::Error::msg)
    })
}

/// Takes a rule that may end in a grid, as `B3/S23:T64,64` does.
pub(crate) fn set_rule(viewer: &Viewer, text: String) -> Job {
    let (present, options): (Rule, _) = (viewer.player.scene().rule.clone(), viewer.read_options.clone());
    Box::new(move |_| {
        // A rule that came with the pattern is in no folder.
        let is_present = text.split(':').next().is_some_and(|name| name.trim() == present.to_string());
        let (rule, grid) =
            if is_present { (present.clone(), present.grid_in(&text)?) } else { options.find_rule(&text)? };
        Ok(Box::new(move |viewer| {
            viewer.player.set_rule(rule, grid.unwrap_or_default()).map(|()| Vec::new()).map_err(anyhow::Error::msg)
        }))
    })
}
