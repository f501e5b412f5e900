//! The ways in: bytes, files, and the names that stand for patterns.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::bundle::{self, Bundle};
use super::collection::{self, Source};
use super::reader::Reader;
use super::recovery::{self, chosen_index};
use super::{Document, Error, Format, WarningKind, apgcode, built_in, decode, enclosed, image, limits, text};
use crate::memory;
use crate::message::{Size, closest, printable, quoted};
use crate::rule::{Definition, Places};
use crate::{Bounds, Edges, Pattern, Rule, RuleError, SoupSymmetry, Topology};

/// Choices for [`read`] and [`open`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the input's rule, which then need not be a known one. The input's grid stays.
    pub rule: Option<Rule>,
    /// Does the same, unless `rule` is set, with a rule that is looked for wherever the input's own would be: in its
    /// bundle and its `@RULE` blocks too. A grid after a colon replaces the input's. If the rule is at
    /// fault, the error's source is a [`RuleError`](crate::RuleError).
    pub rule_name: Option<String>,
    /// The rule of an input that names none. The default is Life.
    pub usual_rule: Rule,
    /// Where to look first for the `.rule` file of a rule that is not built in. `docs/rules.md` has the other places.
    pub rule_folders: Vec<PathBuf>,
    /// Where [`open`] looks for a pattern by name before an installed Golly: folders of files, or a folder of Golly's.
    pub pattern_folders: Vec<PathBuf>,
    /// The format that the input is in, for text that could be read in two ways. Text in any other is refused.
    pub format: Option<Format>,
    /// Which of several patterns to read, counted from 1.
    pub pick: Option<usize>,
    /// Replaces what lies beyond the edges of the input's grid.
    pub edges: Option<Edges>,
    /// Replaces the grid's width and height. One flat list of so many numbers is cut into rows of this width.
    pub size: Option<(u32, u32)>,
    /// The seed of a `random:` soup. The default is 1.
    pub seed: u64,
    /// The chance that a cell of a `random:` soup is alive. The default is 0.5.
    pub density: f64,
    /// The symmetry of a `soup:ID`. The default is `C1`.
    pub symmetry: SoupSymmetry,
    /// The most bytes that the cells may take. The default is half of the memory that the process may use.
    pub memory: Option<usize>,
    /// From [`Self::add_rules`], the latest first.
    definitions: Vec<(String, Definition)>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            rule: None,
            rule_name: None,
            usual_rule: Rule::default(),
            rule_folders: Vec::new(),
            pattern_folders: Vec::new(),
            format: None,
            pick: None,
            edges: None,
            size: None,
            seed: 1,
            density: 0.5,
            symmetry: SoupSymmetry::default(),
            memory: None,
            definitions: Vec::new(),
        }
    }
}

impl ReadOptions {
    /// Keeps the `@RULE` blocks of a text, which from then on go before any other rule of the same name.
    ///
    /// Returns the rule of the first, or `None` if there is no block. Fails, and keeps none, if that one is faulty.
    pub fn add_rules(&mut self, text: &[u8]) -> Result<Option<Rule>, Error> {
        let added = enclosed::take_rules(&decode::to_text(text)?).1;
        let Some((name, _)) = added.first() else { return Ok(None) };
        let mut places = self.places();
        places.given.retain(|(old, _)| added.iter().all(|(new, _)| new != old));
        places.given.splice(..0, added.iter().cloned());
        let rule = places.rule(name).map_err(Error::caused_by)?;
        self.definitions = places.given;
        Ok(Some(rule))
    }

    /// As [`Rule::find`], for a rule that may be in any of the places that these options name.
    pub fn find_rule(&self, text: &str) -> Result<(Rule, Option<Topology>), RuleError> {
        self.places().rule_and_grid(text)
    }

    fn places(&self) -> Places {
        Places { given: self.definitions.clone(), ..Places::new(&self.rule_folders) }
    }

    /// Reads a document within the limit on memory, and puts it on the grid that these options ask for.
    fn placed(&self, read: impl FnOnce() -> Result<Document, Error>) -> Result<Document, Error> {
        memory::within_memory(self.memory, || {
            let mut document = read()?;
            let named = self.rule_name.as_ref().map(|rule| document.rule.grid_in(rule)).transpose();
            document.place(named.map_err(Error::caused_by)?.flatten(), self.edges, self.size).map(|()| document)
        })
    }

    /// The rule of an input that cannot name one.
    fn rule_for_bare_cells(&self, places: &Places) -> Result<Rule, Error> {
        Ok(self.given_rule(places)?.unwrap_or_else(|| self.usual_rule.clone()))
    }

    /// The rule that replaces the input's.
    fn given_rule(&self, places: &Places) -> Result<Option<Rule>, Error> {
        match (&self.rule, &self.rule_name) {
            (None, Some(name)) => places.rule(name).map(Some).map_err(Error::caused_by),
            (rule, _) => Ok(rule.clone()),
        }
    }
}

/// Reads a pattern in any format, which is told from the content. Of several, one is read with a warning that lists
/// them, unless all are boards: then that list is an error.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Document, Error> {
    options.placed(|| read_in(bytes, options, None, None))
}

/// `folder` is the one that the bytes are from, and `member` the pattern that is wanted if they are a bundle.
fn read_in(
    bytes: &[u8],
    options: &ReadOptions,
    folder: Option<&Path>,
    member: Option<&str>,
) -> Result<Document, Error> {
    // The input is not counted against the limit that was asked for, but the process must have room for it too.
    let room = (bytes.len() > 1 << 20)
        .then(|| memory::highest_limit().saturating_sub(bytes.len()).min(memory::default_limit()));
    memory::within_memory(room, || expanded(bytes, |bytes| read_expanded(bytes, options, folder, member)))
}

/// Lends `read` what gzip data holds, which counts against the limit on memory, or else the bytes themselves.
fn expanded(bytes: &[u8], read: impl FnOnce(&[u8]) -> Result<Document, Error>) -> Result<Document, Error> {
    let bytes = decode::decompress(bytes)?;
    memory::beside(if let Cow::Owned(held) = &bytes { held.len() } else { 0 }, || read(&bytes))
}

fn read_expanded(
    bytes: &[u8],
    options: &ReadOptions,
    folder: Option<&Path>,
    member: Option<&str>,
) -> Result<Document, Error> {
    let mut places = options.places();
    places.folders.extend(folder.map(|folder| if folder == Path::new("") { ".".into() } else { folder.into() }));
    if !bundle::is_bundle(bytes) {
        return read_file(bytes, options, places, options.pick);
    }
    let mut bundle = Bundle::open(bytes)?;
    let patterns = member.map_or_else(|| bundle.patterns(), |member| vec![member.into()]);
    let is_picked = options.pick.is_some() && patterns.len() > 1;
    let index = if is_picked { chosen_index(options.pick, patterns.len())? } else { 0 };
    let path = patterns.get(index).ok_or_else(|| Error::new("the zip archive holds no pattern"))?;
    places.enclosed = bundle.rules(path)?;
    let (bytes, pick) = (bundle.contents(path)?, options.pick.filter(|_| !is_picked));
    let read = memory::beside(bytes.len(), || expanded(&bytes, |bytes| read_file(bytes, options, places, pick)));
    let mut document = read.map_err(|error| error.in_member(path))?;
    document.is_excerpt = true;
    if let ([_, second, ..], false) = (&patterns[..], is_picked) {
        let advice = format!("for another give --pick N, or add its path, as in /{}", printable(second));
        let warning = format!("of the archive's {} patterns, {} was read; {advice}", patterns.len(), quoted(path));
        document.warn(WarningKind::Omission, warning);
    }
    Ok(document)
}

/// Reads an image or a text.
fn read_file(bytes: &[u8], options: &ReadOptions, mut places: Places, pick: Option<usize>) -> Result<Document, Error> {
    if options.format.is_none_or(|format| format == Format::Image)
        && let Some(image) = image::read(bytes)
    {
        chosen_index(pick, 1)?;
        return Ok(Document { rule: options.rule_for_bare_cells(&places)?, ..image? });
    }
    let text = decode::to_text(bytes)?;
    text::check_idle_lines(&text)?;
    let (text, rules) = enclosed::take_rules(&text);
    let first = text::first_line(text::split_comments(&text).1).0;
    if (!rules.is_empty() && text.trim().is_empty()) || first.starts_with("n_states") || first.starts_with("num_states")
    {
        return Err(Error::new("not a pattern, but the definition of a rule"));
    }
    let first_block = rules.first().map(|(name, _)| name.clone());
    let blocks = rules.len();
    places.enclosed.extend(rules);
    let mut reader = Reader::new(&text, options.given_rule(&places)?, &options.usual_rule, places);
    (reader.wanted, reader.size) = (options.format, options.size);
    // A pattern that names no rule is meant for the one that it came with.
    first_block.into_iter().for_each(|name| reader.presume_rule(name));
    let mut document = recovery::read(&reader, pick)?;
    document.is_excerpt |= blocks > usize::from(document.rule.enclosed_definition().is_some());
    Ok(document)
}

/// Opens the file that `input` names. If there is none, `input` is the name of a [`built_in`] pattern, an apgcode such
/// as `xq4_153`, or a soup such as `random:64x48` or [`soup:ID`](Pattern::soup), or a path into a zip
/// archive such as `all.zip/guns/p30.rle`, or one of the other [`names`]. An error names the input.
pub fn open(input: impl AsRef<OsStr>, options: &ReadOptions) -> Result<Document, Error> {
    let path = Path::new(input.as_ref());
    options.placed(|| open_unplaced(path, options)).map_err(|error| error.in_file(path.display()))
}

fn open_unplaced(path: &Path, options: &ReadOptions) -> Result<Document, Error> {
    let named = || path.to_str().and_then(|name| named_unplaced(name, options));
    match File::open(path).and_then(|file| Ok((file.metadata()?, file))) {
        Ok((metadata, _)) if metadata.is_dir() => {
            named().unwrap_or_else(|| Err(Error::new("this is a folder, not a pattern file")))
        }
        Ok((metadata, file)) => {
            let document = read_in(&contents(file, metadata.len())?, options, path.parent(), None)?;
            Ok(Document { source: path.canonicalize().ok(), ..document })
        }
        Err(error) if fs::exists(path).unwrap_or(false) => Err(error.into()),
        Err(error) => match named().or_else(|| open_in_bundle(path, options)) {
            None if error.kind() == io::ErrorKind::PermissionDenied => Err(error.into()),
            opened => opened.unwrap_or_else(|| open_in_collection(path, options)),
        },
    }
}

/// All of a file. `length` is 0 for a pipe or a device.
fn contents(file: File, length: u64) -> Result<Vec<u8>, Error> {
    memory::past_any_limit(|| limits::check_memory(length.into()))?;
    let mut bytes = Vec::with_capacity(length as usize);
    memory::prefer_huge_pages(&bytes);
    let most = length.max(limits::STREAM_BYTES as u64);
    file.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        return Err(Error::new(format!("the input goes on past the limit of {}", Size(most.into()))));
    }
    Ok(bytes)
}

fn open_in_bundle(path: &Path, options: &ReadOptions) -> Option<Result<Document, Error>> {
    let archive = path.ancestors().find(|ancestor| ancestor.is_file())?;
    let member = path.strip_prefix(archive).ok()?.to_str()?.replace('\\', "/");
    let bytes = contents(File::open(archive).ok()?, archive.metadata().ok()?.len()).ok()?;
    let read = bundle::is_bundle(&bytes).then(|| read_in(&bytes, options, archive.parent(), Some(&member)))?;
    Some(read.map(|document| Document { source: archive.canonicalize().ok(), ..document }))
}

/// What [`open`] makes of a name that is no file's, or `None` if it stands for no pattern. It never opens a path.
pub fn open_named(name: &str, options: &ReadOptions) -> Option<Result<Document, Error>> {
    let read = memory::within_memory(options.memory, || named_unplaced(name, options))?;
    Some(options.placed(|| read))
}

fn named_unplaced(name: &str, options: &ReadOptions) -> Option<Result<Document, Error>> {
    if let Some(size) = name.to_ascii_lowercase().strip_prefix("random:") {
        Some(random_soup(size, options))
    } else if let Some((_, id)) = name.split_once(':').filter(|(kind, _)| kind.eq_ignore_ascii_case("soup")) {
        Some(searched_soup(id, options))
    } else if let Some(pattern) = built_in::find(name) {
        let named = |document| Document { name: Some(pattern.name().into()), format: None, ..document };
        Some(read_in(pattern.cells.as_bytes(), &ReadOptions { format: None, ..options.clone() }, None, None).map(named))
    } else {
        apgcode::is_meant(name).then(|| read_in(name.as_bytes(), options, None, None))
    }
}

fn random_soup(size: &str, options: &ReadOptions) -> Result<Document, Error> {
    let side =
        |text: &str| text.trim().replace('_', "").parse().ok().filter(|side| (1..=Topology::MAX_SIDE).contains(side));
    let (width, height) = size.split_once(['x', '×']).unwrap_or((size, size));
    let Some((width, height)) = side(width).zip(side(height)) else {
        return Err(Error::new("a soup needs a width and a height from 1 to 2,000,000,000, as in random:64x48"));
    };
    if !(0.0..=1.0).contains(&options.density) {
        return Err(Error::new(format!("the density must be from 0 to 1, not {}", options.density)));
    }
    Ok(Document {
        pattern: Pattern::random(width, height, options.density, options.seed).map_err(Error::caused_by)?,
        rule: options.rule_for_bare_cells(&options.places())?,
        frame: Some(Bounds::new(0, 0, width - 1, height - 1)),
        ..Document::default()
    })
}

fn searched_soup(id: &str, options: &ReadOptions) -> Result<Document, Error> {
    if id.is_empty() {
        return Err(Error::new("a soup from a search needs its ID, as in soup:ticklife_42"));
    }
    let (width, height) = options.symmetry.size();
    Ok(Document {
        pattern: Pattern::symmetric_soup(id, options.symmetry),
        rule: options.rule_for_bare_cells(&options.places())?,
        name: Some(format!("soup:{id}")),
        frame: Some(Bounds::new(0, 0, width - 1, height - 1)),
        ..Document::default()
    })
}

/// A file beside `path` whose name differs only in its extension.
fn similar_file(path: &Path) -> Option<String> {
    let entries = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?;
    let files = entries.flatten().map(|entry| path.with_file_name(entry.file_name()));
    let files = files.filter(|file| file.file_stem() == path.file_stem() && file.is_file());
    let files = Vec::from_iter(files.map(|file| printable(&file.to_string_lossy())));
    closest(&path.to_string_lossy(), files.iter().map(String::as_str)).map(String::from)
}

/// The name and a short description of each pattern that [`open`] knows and that has `part` in its name: those that
/// are built in, which may have it in their description instead, and then those of
/// [`pattern_folders`](ReadOptions::pattern_folders) and of an installed Golly, with its Life Lexicon.
pub fn names(part: &str, options: &ReadOptions) -> Vec<(String, String)> {
    let has_part = |name: &str| built_in::key(name).contains(&built_in::key(part));
    let own = built_in().iter().filter(|pattern| has_part(pattern.name()) || has_part(pattern.description()));
    let mut names = Vec::from_iter(own.map(|pattern| (pattern.name().into(), pattern.description().into())));
    let mut seen = HashSet::new();
    for entry in collection::entries(&options.pattern_folders) {
        if has_part(&entry.name) && built_in::find(&entry.name).is_none() && seen.insert(built_in::key(&entry.name)) {
            names.push((entry.name, entry.description));
        }
    }
    names
}

fn open_in_collection(path: &Path, options: &ReadOptions) -> Result<Document, Error> {
    let entries = collection::entries(&options.pattern_folders);
    let typed = built_in::key(&path.to_string_lossy());
    let entry = entries.iter().find(|entry| built_in::key(&entry.name) == typed && !typed.is_empty());
    let entry = entry.ok_or_else(|| not_found(path, entries.iter().map(|entry| &*entry.name)))?;
    let mut document = match &entry.source {
        Source::File(path) => open_unplaced(path, options)?,
        Source::Lexicon(patterns) => {
            let pattern = &patterns[chosen_index(options.pick, patterns.len())?];
            let mut document = read_in(pattern.as_bytes(), &ReadOptions { pick: None, ..options.clone() }, None, None)?;
            if patterns.len() > 1 && options.pick.is_none() {
                let warning =
                    format!("of the entry's {} patterns the first was read; --pick N takes any", patterns.len());
                document.warn(WarningKind::Omission, warning);
            }
            document
        }
    };
    document.name.get_or_insert_with(|| entry.name.clone());
    Ok(document)
}

fn not_found<'a>(path: &Path, others: impl Iterator<Item = &'a str>) -> Error {
    let typed = path.to_string_lossy();
    let names = built_in().iter().map(|pattern| pattern.name()).chain(["random:64x64"]);
    // With an extension it is a file that is missing, and one of thousands of names would be alike only by chance.
    let names = names.map(|name| name as &str).chain(others.filter(|_| path.extension().is_none()));
    let advice = match similar_file(path).as_deref().or_else(|| closest(&typed, names)) {
        Some(name) => format!("; did you mean {name}?"),
        None if typed.contains("://") => "; download the file first".into(),
        None if typed.ends_with('!') => "; to give RLE itself, pipe it in and name the input -".into(),
        None => String::new(),
    };
    io::Error::new(io::ErrorKind::NotFound, format!("no such file or built-in pattern{advice}")).into()
}
