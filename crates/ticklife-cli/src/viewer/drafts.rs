//! Keeping unsaved edits as one goes, so that they outlive even a kill.
//!
//! Each *draft* is an ordinary pattern file in the user's folder for ticklife, named for its pattern and its number.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow};
use ticklife::format::{self, Format};
use ticklife_player::{DraftChanges, Edition};

use crate::console;

/// The least time between two writings, so that a stroke of the pencil does not keep the disk busy.
const PAUSE: Duration = Duration::from_millis(150);
/// How often the drafts are looked for.
const RECHECK: Duration = Duration::from_millis(700);
const LONGEST_STEM: usize = 40;

/// Where the viewers keep what lasts from one start to the next.
pub fn state_folder() -> PathBuf {
    let usual = || dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(env::temp_dir).join("ticklife");
    env::var_os("TICKLIFE_STATE").filter(|folder| !folder.is_empty()).map_or_else(usual, PathBuf::from)
}

/// The words of a name, joined by hyphens, as the start of a file's name.
pub fn stem_for(name: Option<&str>) -> String {
    let name = String::from_iter(name.unwrap_or_default().chars().take(LONGEST_STEM)).to_lowercase();
    let stem = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("-");
    if stem.is_empty() { "pattern".into() } else { stem }
}

#[derive(Clone)]
pub struct DraftFolder(PathBuf);

pub struct Draft {
    pub number: u64,
    pub title: String,
    pub path: PathBuf,
    pub edited: SystemTime,
}

impl DraftFolder {
    pub fn within(state: &Path) -> Self {
        Self(state.join("unsaved"))
    }

    /// The latest first.
    pub fn list(&self) -> Vec<Draft> {
        let draft = |entry: fs::DirEntry| {
            let path = entry.path();
            let (title, number) =
                path.file_stem()?.to_str()?.rsplit_once('-').filter(|(_, number)| number.len() == 16)?;
            let (number, edited) = (u64::from_str_radix(number, 16).ok()?, entry.metadata().ok()?.modified().ok()?);
            Some(Draft { number, title: title.into(), edited, path })
        };
        let mut drafts = Vec::from_iter(fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(draft));
        drafts.sort_by_key(|draft| std::cmp::Reverse(draft.edited));
        drafts
    }

    /// Removes every file of a draft but the one that is `kept`.
    pub fn remove(&self, number: u64, kept: Option<&Path>) -> io::Result<()> {
        let is_doomed = |draft: &Draft| draft.number == number && Some(&*draft.path) != kept;
        self.list().into_iter().filter(is_doomed).try_for_each(|draft| fs::remove_file(draft.path))
    }

    /// A pattern with no live cells is not worth offering, and gets no file.
    fn write(&self, edition: &Edition) -> Result<Option<PathBuf>> {
        let (document, mut path) = (edition.document(), None);
        if !document.pattern.is_empty() {
            fs::create_dir_all(&self.0)?;
            // Only its owner can read a temporary file, and so the draft.
            let mut file = tempfile::Builder::new().prefix(".").tempfile_in(&self.0)?;
            let format = format::write_self_contained(&document, &mut file).map_err(|error| anyhow!("{error}"))?;
            file.as_file().sync_data()?;
            let (stem, extension) =
                (stem_for(edition.title.as_deref()), if format == Format::Rle { "rle" } else { "mc" });
            file.persist(path.insert(self.0.join(format!("{stem}-{:016x}.{extension}", edition.draft))))?;
        }
        self.remove(edition.draft, path.as_deref())?;
        Ok(path)
    }
}

/// The thread that writes a player's drafts.
pub struct DraftWriter {
    changes: Sender<DraftChanges>,
    thread: JoinHandle<Result<Vec<PathBuf>>>,
}

impl DraftWriter {
    /// `complain` is told at once of each failure.
    pub fn start(folder: DraftFolder, complain: impl Fn(String) + Send + 'static) -> io::Result<Self> {
        let (changes, queue) = channel();
        let thread =
            thread::Builder::new().name("drafts".into()).spawn(move || write_all(&folder, &queue, complain))?;
        Ok(Self { changes, thread })
    }

    pub fn keep(&self, changes: DraftChanges) {
        if !changes.is_empty() {
            let _ = self.changes.send(changes);
        }
    }

    /// Waits for the last drafts to be written, and says where they all are.
    pub fn finish(self) -> Result<()> {
        drop(self.changes);
        let paths = self.thread.join().map_err(|_| anyhow!("the unsaved edits could not be written"))??;
        paths.iter().for_each(|path| console::note(format_args!("the unsaved edits are in {}", path.display())));
        Ok(())
    }
}

/// Changes that fail are tried again until the end.
fn write_all(folder: &DraftFolder, queue: &Receiver<DraftChanges>, complain: impl Fn(String)) -> Result<Vec<PathBuf>> {
    let (mut written, mut pending) = (BTreeMap::<u64, (PathBuf, Arc<Edition>)>::new(), DraftChanges::default());
    loop {
        let first = queue.recv_timeout(RECHECK);
        let (is_news, is_last) = (first.is_ok(), matches!(first, Err(RecvTimeoutError::Disconnected)));
        // Another viewer may have opened or discarded a draft that this one still needs.
        for (&number, (_, edition)) in written.iter().filter(|(_, (path, _))| !path.exists()) {
            if !pending.removed.contains(&number) {
                pending.written.entry(number).or_insert_with(|| edition.clone());
            }
        }
        first.into_iter().chain(queue.try_iter()).for_each(|changes| pending.extend(changes));
        let outcome = pending.written.iter().try_for_each(|(&number, edition)| {
            let path = folder.write(edition)?;
            written.remove(&number);
            written.extend(path.map(|path| (number, (path, edition.clone()))));
            anyhow::Ok(())
        });
        match outcome.with_context(|| format!("cannot keep the unsaved edits in {}", folder.0.display())) {
            Ok(()) => std::mem::take(&mut pending).removed.into_iter().for_each(|number| {
                written.remove(&number);
                // A draft that stays is only offered once more.
                let _ = folder.remove(number, None);
            }),
            Err(error) if is_last => return Err(error),
            Err(error) if is_news => complain(format!("{error:#}; save them yourself")),
            Err(_) => {}
        }
        if is_last {
            return Ok(written.into_values().map(|(path, _)| path).collect());
        } else if is_news {
            thread::sleep(PAUSE);
        }
    }
}
