//! Keeping what a file holds as `NAME.old`, when unfinished work is about to take its place.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::file_lock::{Lock, Version};

/// What must be seen to before the file is replaced.
#[derive(Debug, Default)]
pub(super) struct Guard {
    pub keeps_other_work: bool,
    pub is_claimed: bool,
    /// The lock on a claimed file, once there is a file.
    pub lock: Option<Lock>,
    /// The contents that are an earlier state of the same work.
    pub own: Option<Version>,
    /// Where other work was last put.
    pub kept: Option<PathBuf>,
}

impl Guard {
    /// Puts the draft in the file's place.
    pub fn replace(&mut self, path: &Path, mut draft: TempPath) -> io::Result<()> {
        let (lock, version) = (if self.is_claimed { Lock::of_path(&draft)? } else { None }, Version::at(&draft));
        // Of two programs that both found no file, only one may make it.
        if self.is_claimed && !path.exists() {
            match draft.persist_noclobber(path) {
                Ok(()) => {
                    (self.lock, self.own) = (lock, version);
                    return Ok(());
                }
                Err(failure) => draft = failure.path,
            }
        }
        if self.is_claimed && !self.lock.as_ref().is_some_and(|lock| lock.is_of(path)) {
            self.lock = Lock::of_path(path)?;
        }
        if self.keeps_other_work {
            self.keep_other_work(path)?;
        }
        draft.persist(path).map_err(|failure| failure.error)?;
        (self.lock, self.own) = (lock, version);
        Ok(())
    }

    /// Gives the file a second name, unless it is empty or holds this work, and says whether it did.
    pub fn keep_other_work(&mut self, path: &Path) -> io::Result<bool> {
        if Version::at(path).is_none_or(|present| present.is_empty() || Some(present) == self.own) {
            return Ok(false);
        }
        for number in 1.. {
            let mut old = path.as_os_str().to_owned();
            old.push(if number == 1 { ".old".into() } else { format!(".old{number}") });
            let old = PathBuf::from(old);
            if old.symlink_metadata().is_err() {
                // Not every file system has hard links.
                fs::hard_link(path, &old).or_else(|_| fs::copy(path, &old).map(drop))?;
            } else if !have_same_contents(path, &old).unwrap_or(false) {
                continue;
            }
            self.kept = Some(old);
            break;
        }
        Ok(true)
    }
}

fn have_same_contents(one: &Path, other: &Path) -> io::Result<bool> {
    // A link to the file itself would be replaced with it.
    if !other.symlink_metadata()?.is_file() || one.metadata()?.len() != other.metadata()?.len() {
        return Ok(false);
    }
    let [one, other] = [File::open(one)?, File::open(other)?].map(|file| BufReader::new(file).bytes());
    Ok(one.zip(other).all(|pair| matches!(pair, (Ok(ours), Ok(theirs)) if ours == theirs)))
}
