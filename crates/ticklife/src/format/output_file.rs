//! Replacing a file in one step, or not at all.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::file_lock::{Lock, Version};
use super::other_work::Guard;
use super::{Document, Error, Format};
use crate::message::list;

/// A path to write to. The new contents go to a temporary file, the draft, which takes the old file's place once it is
/// complete. On Linux the draft has no name until then, so a program that is killed leaves none behind.
/// The contents are gzipped if the name ends in `.gz`.
///
/// Symbolic links are followed, and the old file's owner and permissions are kept.
///
/// Finished work may replace anything. For unfinished work, [`protect`](Self::protect) or [`claim`](Self::claim) the file.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// A device, a pipe or an open descriptor, which must be written to and not replaced.
    stream: Option<File>,
    /// What the path held when it was opened or claimed.
    opened: Option<Version>,
    guard: Mutex<Guard>,
}

impl OutputFile {
    /// Checks that `path` can be written, and leaves no trace of the check.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        // Renaming over a read-only file would succeed, so ask first.
        let existing = path.try_exists()?.then(|| OpenOptions::new().append(true).open(path)).transpose()?;
        let is_descriptor = links_from(path).any(|hop| hop.starts_with("/dev/fd") || hop.starts_with("/proc"));
        let stream = existing.filter(|_| is_descriptor || !path.is_file());
        let file = Self { path: path.into(), stream, opened: Version::at(path), guard: Mutex::default() };
        if file.is_ordinary() && unnamed::create_beside(&file.real_path()).is_none() {
            draft_for(&file.real_path())?;
        }
        Ok(file)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that the path finally names, which need not exist yet.
    pub fn real_path(&self) -> PathBuf {
        links_from(&self.path).last().unwrap_or_default()
    }

    /// Whether writing this file would replace the one at `path`. Neither need exist yet.
    pub fn is_at(&self, path: &Path) -> bool {
        let resolved = |path: &Path| {
            let file = links_from(path).last()?;
            let in_folder = || Some(file.with_file_name(".").canonicalize().ok()?.join(file.file_name()?));
            file.canonicalize().ok().or_else(in_folder)
        };
        resolved(path).is_some_and(|path| Some(path) == resolved(&self.path))
    }

    /// Whether this is the file that `document` was opened from.
    pub fn is_source_of(&self, document: &Document) -> bool {
        self.is_ordinary() && document.source.as_ref().is_some_and(|source| self.is_at(source))
    }

    /// Refuses to replace the file that `document` was opened from by one that holds less. That is one in a `format` that
    /// loses a part of it, or with no format, anything other than the whole pattern, such as a picture.
    pub fn check_may_replace(&self, document: &Document, format: Option<Format>) -> Result<(), Error> {
        let lost = match format {
            _ if !self.is_source_of(document) => return Ok(()),
            None => "its pattern".into(),
            _ if document.is_excerpt || document.format == Some(Format::Image) => {
                "the part of it that was not read as this pattern".into()
            }
            _ if document.format == format => return Ok(()),
            Some(format) => list(format.parts_lost(document).into_iter(), "and"),
        };
        let refusal = format!("it is the input, and would lose {lost}; write to another file");
        if lost.is_empty() { Ok(()) } else { Err(Error::new(refusal).in_file(self.path.display())) }
    }

    /// Whether this is a file that keeps what is written to it, and not a device or a pipe.
    pub fn is_ordinary(&self) -> bool {
        self.stream.is_none()
    }

    /// From now on, a write keeps whatever it replaces as `NAME.old`, unless that was written here or has been
    /// [adopted](Self::adopt). If that name is taken, it is `NAME.old2`, and so on.
    pub fn protect(&self) {
        self.guard().keeps_other_work = true;
    }

    /// Protects the file, and keeps every other program that claims it from writing it until this is dropped.
    ///
    /// Fails if another has claimed it. Read what the file holds only after this.
    pub fn claim(&mut self) -> io::Result<()> {
        let lock = if self.is_ordinary() { Lock::of_path(&self.path)? } else { None };
        self.opened = Version::at(&self.path);
        *self.guard() = Guard { keeps_other_work: true, is_claimed: true, lock, ..Guard::default() };
        Ok(())
    }

    /// Says that what the file held when it was opened or claimed is an earlier state of the same work.
    pub fn adopt(&self) {
        let mut guard = self.guard();
        guard.own = guard.own.or(self.opened);
    }

    /// Moves any other work to `NAME.old` now, and not at the first write.
    pub fn set_aside(&self) -> io::Result<()> {
        let (path, mut guard) = (self.real_path(), self.guard());
        if self.is_ordinary() && guard.keep_other_work(&path)? {
            fs::remove_file(path)?;
            guard.lock = None;
        }
        Ok(())
    }

    /// Where other work has been kept, if any has since this was last asked.
    pub fn take_kept_path(&self) -> Option<PathBuf> {
        self.guard().kept.take()
    }

    fn guard(&self) -> MutexGuard<'_, Guard> {
        self.guard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces the contents by what `fill` writes, unless that fails.
    ///
    /// `on_draft` is told the draft's path if it has one, so that a program which is about to end can remove it.
    pub fn write<T, E: From<io::Error>>(
        &self,
        on_draft: impl FnOnce(&Path),
        fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        let fill = |mut file: &File| -> Result<T, E> {
            if !is_gzipped(&self.path) {
                return fill(&mut file);
            }
            let mut compressor = GzEncoder::new(file, Compression::default());
            let result = fill(&mut compressor)?;
            compressor.finish()?;
            Ok(result)
        };
        if let Some(stream) = &self.stream {
            return fill(stream);
        }
        let path = self.real_path();
        let complete = |draft: &File| {
            fs::metadata(&path).iter().for_each(|old| inherit(draft, old));
            // Without the wait, a power cut could leave neither the old contents nor the new.
            fill(draft).and_then(|result| Ok(draft.sync_data().map(|()| result)?))
        };
        let (result, draft) = match unnamed::create_beside(&path) {
            Some(file) => (
                complete(&file)?,
                drafts().make_in(path.with_file_name(""), |name| unnamed::link(&file, name))?.into_temp_path(),
            ),
            None => {
                let draft = draft_for(&path)?;
                on_draft(draft.path());
                (complete(draft.as_file())?, draft.into_temp_path())
            }
        };
        self.guard().replace(&path, draft)?;
        // Not every system can sync a folder, and the file is in place by now.
        let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(result)
    }
}

impl Format {
    /// The extension of a path, before any `.gz`, if it has one that names no format to write.
    pub fn unknown_extension(path: &Path) -> Option<String> {
        let inner = if is_gzipped(path) { &path.with_extension("") } else { path };
        inner.extension().filter(|_| Self::from_path(path).is_none()).map(|extension| extension.display().to_string())
    }
}

fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// A new file in the folder of `path`, with the permissions that any new file gets. Dropping it removes it.
fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    drafts().make_in(path.with_file_name(""), |draft| File::create_new(draft))
}

fn drafts() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ticklife-");
    builder
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// A file with no name in the folder of `path`, if that file system has them and it can be named later.
    pub fn create_beside(path: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(path.with_file_name("."), flags, Mode::from_raw_mode(0o666)).ok()?);
        descriptor_path(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, descriptor_path(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create_beside(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Gives a file the owner and permissions of the one that it replaces, as far as this user and file system may.
fn inherit(file: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    }
    let _ = file.set_permissions(old.permissions());
}

/// `path`, and each path that symbolic links lead to from it.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| link.with_file_name(target));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}
