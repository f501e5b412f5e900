//! The patterns that have a name without being built in: files in a folder, and the entries of Golly's Life Lexicon.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::built_in::key;
use super::bundle::pattern_name;
use super::clean::html_to_text;
use crate::encoding;
use crate::message::printable;
use crate::rule::GOLLY_FOLDERS;

pub struct Entry {
    pub name: String,
    /// The start of its definition, or the path of its file.
    pub description: String,
    pub source: Source,
}

pub enum Source {
    File(PathBuf),
    /// The text of each pattern in an entry of the Lexicon.
    Lexicon(Vec<String>),
}

/// The entries in some folders and then in an installed Golly. In each, the Lexicon's come first.
pub fn entries(folders: &[PathBuf]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let installed = GOLLY_FOLDERS.into_iter().map(Path::new);
    for folder in
        folders.iter().map(PathBuf::as_path).chain(installed.filter(|own| !folders.iter().any(|folder| folder == own)))
    {
        let lexicon = folder.join("Help/Lexicon");
        entries.extend(lexicon_entries(&lexicon));
        // Golly's other folders hold files that are no patterns.
        let root = if lexicon.is_dir() { &folder.join("Patterns") } else { folder };
        entries.extend(files_under(root, 0).into_iter().filter_map(|path| {
            let name = printable(pattern_name(path.file_name()?.to_str()?)?);
            let description = printable(path.strip_prefix(folder).ok()?.to_str()?);
            Some(Entry { name, description, source: Source::File(path) })
        }));
    }
    // Whoever types this has left out the size of a soup.
    entries.retain(|entry| entry.name != "random");
    entries
}

/// The files in a folder in order, and then those in its folders. A folder that cannot be read has none.
fn files_under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    const DEEPEST: usize = 8;
    let mut paths = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    let folders = paths.iter().filter(|path| depth < DEEPEST && path.is_dir() && !path.is_symlink());
    let deeper = Vec::from_iter(folders.flat_map(|path| files_under(path, depth + 1)));
    paths.into_iter().filter(|path| path.is_file()).chain(deeper).collect()
}

/// The terms that have a pattern, or that are defined as another term that has one.
fn lexicon_entries(folder: &Path) -> Vec<Entry> {
    let pages = files_under(folder, 0).into_iter().filter_map(|path| fs::read(path).ok());
    let pages = String::from_iter(pages.map(|page| encoding::decode(&page).into_owned()));
    let terms = Vec::from_iter(pages.split("<p><a name=").skip(1).filter_map(|term| {
        let (name, definition) = term.split_once("<b>")?.1.split_once("</b>")?;
        let links = definition.split("href=\"lexpatt:\">").skip(1);
        let patterns = Vec::from_iter(links.filter_map(|link| Some(link.split_once("</a>")?.0.to_owned())));
        let opening = html_to_text(definition.split("<center>").next()?.split("<p>").next()?);
        let opening = Vec::from_iter(opening.split_whitespace()).join(" ");
        let sentence = opening.split_inclusive(". ").next().unwrap_or_default();
        Some((printable(&html_to_text(name)), printable(sentence.trim()), patterns))
    }));
    let by_key = HashMap::<_, _>::from_iter(terms.iter().map(|(name, _, patterns)| (key(name), patterns)));
    let entry = |(name, description, patterns): &(String, String, Vec<String>)| {
        let meant = description.strip_prefix("= ").and_then(|other| by_key.get(&key(other.trim_end_matches('.'))));
        let patterns = meant.map_or(patterns, |meant| meant).clone();
        let has_pattern = !patterns.is_empty();
        has_pattern.then(|| Entry {
            name: name.clone(),
            description: description.clone(),
            source: Source::Lexicon(patterns),
        })
    };
    terms.iter().filter_map(entry).collect()
}
