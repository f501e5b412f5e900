//! Replacing a file in one step, or not at all.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::Format;

/// A path to write to. The new contents go to a temporary file, the draft, which takes the old file's place once it is
/// complete. On Linux the draft has no name until then, so a program that is killed leaves none behind.
/// The contents are gzipped if the name ends in `.gz`.
///
/// Symbolic links are followed, and the old file's owner and permissions are kept.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// A device, a pipe or an open descriptor, which must be written to and not replaced.
    stream: Option<File>,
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
        let file = Self { path: path.into(), stream: existing.filter(|_| is_descriptor || !path.is_file()) };
        if file.is_ordinary() {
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

    /// Whether this is a file that keeps what is written to it, and not a device or a pipe.
    pub fn is_ordinary(&self) -> bool {
        self.stream.is_none()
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
        draft.persist(&path).map_err(|failure| failure.error)?;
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
