//! Writing bytes to standard output, to a device, or to a file that is replaced in one step or not at all.

use std::fmt;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use crate::{console, signals};

pub enum Destination {
    StandardOutput,
    /// A device, a pipe or an open descriptor, which must be written to and not replaced.
    Stream(PathBuf, File),
    File(PathBuf),
}

impl Destination {
    /// Checks that `path` can be written, and leaves no trace of the check.
    pub fn open(path: &Path) -> Result<Self> {
        Self::checked(path).with_context(|| format!("cannot write to {}", path.display()))
    }

    fn checked(path: &Path) -> Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if existing.as_ref().is_some_and(Metadata::is_dir) || path.to_string_lossy().ends_with(path::is_separator) {
            bail!("it is a folder");
        }
        let is_descriptor = || links_from(path).any(|hop| hop.starts_with("/dev/fd") || hop.starts_with("/proc"));
        if let Some(metadata) = existing {
            // Renaming over a read-only file would succeed, so ask first.
            let file = OpenOptions::new().append(true).open(path)?;
            if !metadata.is_file() || is_descriptor() {
                return Ok(Self::Stream(path.into(), file));
            }
        }
        draft_for(&real_path(path))?;
        Ok(Self::File(path.into()))
    }

    /// What `fill` writes is gzipped if the name ends in `.gz`.
    pub fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let written = match self {
            Self::Stream(path, _) | Self::File(path) if has_extension(path, "gz") => self.deliver(|out| {
                let mut compressor = GzEncoder::new(out, Compression::default());
                let result = fill(&mut compressor)?;
                compressor.finish()?;
                Ok(result)
            }),
            _ => self.deliver(fill),
        };
        written.with_context(|| format!("cannot write to {self}"))
    }

    fn deliver<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        match self {
            Self::StandardOutput if io::IsTerminal::is_terminal(&io::stdout()) => {
                console::progress::suspend(|| flushed(&mut io::stdout().lock(), fill))
            }
            Self::StandardOutput => flushed(&mut super::stalled::standard_output()?, fill),
            Self::Stream(_, file) => fill(&mut &*file),
            Self::File(path) => replace(&real_path(path), fill),
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StandardOutput => f.write_str("standard output"),
            Self::Stream(path, _) | Self::File(path) => path.display().fmt(f),
        }
    }
}

fn flushed<T>(out: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let result = fill(out)?;
    out.flush()?;
    Ok(result)
}

fn replace<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let draft = draft_for(path)?;
    let old = fs::metadata(path).ok();
    let result = signals::removing_on_exit(draft.path(), || {
        if let Some(old) = &old {
            inherit(draft.as_file(), old);
        }
        let result = fill(&mut draft.as_file())?;
        if old.is_some() {
            // Otherwise a power cut could leave neither the old contents nor the new.
            draft.as_file().sync_data()?;
        }
        Ok::<_, anyhow::Error>(result)
    })?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(result)
}

/// A new file in the folder of `path`, with the permissions that any new file gets. Dropping it removes it.
fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".ticklife-").make_in(folder_of(path), |draft| File::create_new(draft))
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

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` finally names, which need not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    links_from(path).last().unwrap_or_default()
}

/// `path`, and each path that symbolic links lead to from it.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| folder_of(link).join(target));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}
