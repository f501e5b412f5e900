//! The temporary copy in which a submission runs, so that the student's own folder is never changed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::output::has_extension;

/// The bytes and the files that a copy may have.
#[derive(Clone, Copy)]
pub struct Allowance(pub u64, pub usize);

const FOR_A_SUBMISSION: Allowance = Allowance(256 << 20, 20_000);

pub struct Workspace {
    root: TempDir,
    /// Where the submission's files are.
    pub folder: PathBuf,
    left: Allowance,
}

impl Workspace {
    pub fn new() -> Result<Self> {
        Self::with(FOR_A_SUBMISSION)
    }

    pub fn with(allowance: Allowance) -> Result<Self> {
        let root = tempfile::Builder::new().prefix("ticklife-").tempdir().context("cannot make a temporary folder")?;
        let workspace = Self { folder: root.path().join("submission"), root, left: allowance };
        fs::create_dir(&workspace.folder).and_then(|()| fs::create_dir(workspace.scratch()))?;
        Ok(workspace)
    }

    /// A folder for files that are not the submission's own.
    pub fn scratch(&self) -> PathBuf {
        self.root.path().join("scratch")
    }

    pub fn files(&self) -> Vec<PathBuf> {
        files_in(&self.folder)
    }

    /// Copies a file to `name`, or a folder's contents to the folder of that name.
    pub fn copy(&mut self, source: &Path, name: &Path) -> Result<()> {
        for entry in walk(source) {
            let path = entry?.into_path();
            let within = path.strip_prefix(source)?;
            let target = self.folder.join(name).join(within).components().collect::<PathBuf>();
            // A link is copied as the file that it leads to, since writing through it could change the original.
            if path.is_file() {
                let file = File::open(&path).with_context(|| path.display().to_string())?;
                let is_program = is_program(&file.metadata()?);
                self.add(&target, file, is_program)?;
            } else if path.is_dir() {
                fs::create_dir_all(target)?;
            }
        }
        Ok(())
    }

    /// Unpacks a zip archive into the folder.
    pub fn unpack(&mut self, archive: &Path) -> Result<()> {
        let mut archive = zip::ZipArchive::new(File::open(archive)?)?;
        for index in 0..archive.len() {
            let member = archive.by_index(index)?;
            let name = member.enclosed_name().filter(|name| !name.iter().any(is_clutter));
            if let Some(name) = name.filter(|_| member.is_file()) {
                let is_program = member.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                self.add(&self.folder.join(name), member, is_program)?;
            }
        }
        Ok(())
    }

    /// Replaces the zip archives in the folder by what they hold, and goes into any folder that wraps all of that.
    pub fn unpack_archives(&mut self) -> Result<()> {
        let archives = Vec::from_iter(self.files().into_iter().filter(|path| has_extension(path, "zip")));
        for archive in &archives {
            self.unpack(archive).with_context(|| archive.file_name().unwrap_or_default().display().to_string())?;
            fs::remove_file(archive)?;
        }
        let entries = Vec::from_iter(entries_of(&self.folder)?.into_iter().filter(|path| !is_document(path)));
        if !archives.is_empty() && entries.len() == 1 && entries[0].is_dir() {
            self.folder = entries[0].clone();
        }
        Ok(())
    }

    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix marks a file as a program"))]
    fn add(&mut self, target: &Path, contents: impl Read, is_program: bool) -> Result<()> {
        let Allowance(bytes, files) = self.left;
        fs::create_dir_all(target.parent().unwrap_or(&self.folder))?;
        let mut file = File::create(target)?;
        let length = io::copy(&mut contents.take(bytes + 1), &mut file)?;
        ensure!(length <= bytes && files > 0, "its files are too many or too large; docs/limits.md has the limits");
        self.left = Allowance(bytes - length, files - 1);
        #[cfg(unix)]
        if is_program {
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        }
        Ok(())
    }
}

/// Whether a file is something for people to read, such as a report, and no part of a program.
pub fn is_document(path: &Path) -> bool {
    ["pdf", "doc", "docx", "odt", "md", "txt", "html", "png", "jpg"].iter().any(|kind| has_extension(path, kind))
}

fn is_program(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0;
    #[cfg(not(unix))]
    return metadata.is_file();
}

/// Whether a file or folder of this name is something that an editor, Git or the operating system left.
fn is_clutter(name: &OsStr) -> bool {
    const NAMES: [&str; 7] = ["__MACOSX", ".DS_Store", ".git", ".history", ".idea", ".venv", ".metadata"];
    name.as_encoded_bytes().starts_with(b"._") || NAMES.iter().any(|clutter| name == *clutter)
}

fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.file_name()))
}

/// The files at any depth, in order.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    walk(folder).flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// The files and folders directly in a folder, in order, without the hidden ones.
pub fn entries_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_shown = |name: &OsStr| !name.as_encoded_bytes().starts_with(b".") && !is_clutter(name);
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.file_name().is_some_and(is_shown));
    paths.sort();
    Ok(paths)
}
