//! Zip bundles: patterns with the rules that they need. Nothing is ever written to disk.

use std::cmp::Reverse;
use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::{Error, limits};
use crate::message::{Size, printable, quoted};
use crate::rule::{Definition, MOST_FILE_BYTES, RULE_EXTENSIONS};

const PATTERNS: [&str; 8] = ["rle", "mc", "mcl", "lif", "life", "l", "cells", "gz"];

/// A file's name without its extensions, if they are those of a pattern.
pub fn pattern_name(file: &str) -> Option<&str> {
    let (name, extension) = name_of(file.strip_suffix(".gz").unwrap_or(file));
    (PATTERNS.contains(&&*extension) || ["zip", "txt", "matrix"].contains(&&*extension)).then_some(name)
}

pub fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

pub struct Bundle<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The path and the index of each file, without folders and litter.
    files: Vec<(String, usize)>,
    /// The bytes that may still be expanded.
    allowance: u64,
}

impl<'a> Bundle<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let is_litter =
            |path: &str| path.split('/').any(|part| part.is_empty() || part.starts_with("._") || part == "__MACOSX");
        let paths = (0..archive.len())
            .filter_map(|index| Some((archive.name_for_index(index)?.ok()?.replace('\\', "/"), index)));
        let files = Vec::from_iter(paths.filter(|(path, _)| !is_litter(path)));
        if files.iter().any(|(path, _)| path == "[Content_Types].xml" || path == "mimetype") {
            return Err(Error::new("not a pattern, but an office document; save it as text or CSV"));
        }
        Ok(Self { archive, files, allowance: limits::STREAM_BYTES as u64 })
    }

    /// The paths of the files that may be patterns, the likeliest first.
    pub fn patterns(&self) -> Vec<String> {
        let with = |wanted: &dyn Fn(&str) -> bool| {
            Vec::from_iter(self.files.iter().filter(|file| wanted(&name_of(&file.0).1)).map(|file| file.0.clone()))
        };
        let named = with(&|extension| PATTERNS.contains(&extension));
        if named.is_empty() { with(&|extension| matches!(extension, "" | "txt" | "csv")) } else { named }
    }

    /// Each rule's file, with its name. Those nearest to the `pattern` come first.
    pub fn rules(&mut self, pattern: &str) -> Result<Vec<(String, Definition)>, Error> {
        let (mut rules, mut files) = (Vec::new(), self.files.clone());
        files.sort_by_key(|(path, _)| {
            let shared = path.split('/').zip(pattern.split('/')).take_while(|(ours, theirs)| ours == theirs).count();
            (Reverse(shared), path.matches('/').count())
        });
        for extension in RULE_EXTENSIONS {
            for (path, index) in files.iter().filter(|file| name_of(&file.0).1 == extension) {
                let (name, bytes) = (name_of(path).0, self.expand(path, *index, MOST_FILE_BYTES)?);
                rules.push((name.into(), Definition::enclosed(&printable(path), bytes, 1).of_kind(name, extension)));
            }
        }
        Ok(rules)
    }

    pub fn contents(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        let found = self.files.iter().find(|file| file.0 == path);
        let index = found.ok_or_else(|| Error::new(format!("the zip archive has no file {}", quoted(path))))?.1;
        self.expand(path, index, u64::MAX)
    }

    fn expand(&mut self, path: &str, index: usize, most: u64) -> Result<Vec<u8>, Error> {
        let file = self.archive.by_index(index).map_err(damaged)?;
        let length = file.size();
        if length > most.min(self.allowance) {
            let limit = Size(most.min(limits::STREAM_BYTES as u64).into());
            return Err(Error::new(format!("{} expands past the limit of {limit}", quoted(path))));
        }
        limits::check_memory(length.into())?;
        self.allowance -= length;
        let mut bytes = Vec::new();
        if file.take(length + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 != length {
            return Err(damaged(format!("{} has another length than it says", quoted(path))));
        }
        Ok(bytes)
    }
}

/// A path's last part without its extension, and that in lower case.
fn name_of(path: &str) -> (&str, String) {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or((name, String::new()), |(stem, extension)| (stem, extension.to_ascii_lowercase()))
}

fn damaged(cause: impl ToString) -> Error {
    Error::new(format!("the zip archive cannot be read: {}", printable(&cause.to_string())))
}
