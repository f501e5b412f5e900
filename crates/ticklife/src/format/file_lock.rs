//! Telling whether another program has written a file, and keeping two from adding to one at once.

use std::fs::{self, File, Metadata, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::SystemTime;

/// What changes whenever a file is written or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Version {
    length: u64,
    modified: Option<SystemTime>,
    /// The file's number, where the system has them.
    inode: u64,
}

impl Version {
    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }

    fn of(file: &Metadata) -> Self {
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(file);
        #[cfg(not(unix))]
        let inode = 0;
        Self { length: file.len(), modified: file.modified().ok(), inode }
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

/// A lock that only those who ask for it will notice. It is on a file, and so does not pass to one that replaces it.
#[derive(Debug)]
pub(super) struct Lock(File);

impl Lock {
    /// Locks the file at `path`, if there is one and the system has such locks. Fails if another has the lock.
    pub fn of_path(path: &Path) -> io::Result<Option<Self>> {
        // On Windows a lock would keep out readers too.
        if cfg!(not(unix)) {
            return Ok(None);
        }
        loop {
            let Ok(file) = OpenOptions::new().append(true).open(path) else { return Ok(None) };
            match file.try_lock().map(|()| Self(file)) {
                Ok(lock) if lock.is_of(path) => return Ok(Some(lock)),
                // The file was replaced meanwhile.
                Ok(_) => {}
                Err(TryLockError::WouldBlock) => {
                    return Err(io::Error::new(ErrorKind::ResourceBusy, "another program is saving its work there"));
                }
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
    }

    pub fn is_of(&self, path: &Path) -> bool {
        self.0.metadata().ok().as_ref().map(Version::of) == Version::at(path)
    }
}

impl Drop for Lock {
    /// Closing is not enough, since a forked child may hold the file open.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
