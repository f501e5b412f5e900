//! Files in memory, which may not grow past a limit.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use ticklife::format::{self, Document};

/// The most bytes that the page takes in.
pub const LARGEST_UPLOAD: usize = 64 << 20;

pub(crate) struct Buffer {
    pub bytes: Vec<u8>,
    most: usize,
}

impl Buffer {
    pub fn of_at_most(most: usize) -> Self {
        Self { bytes: Vec::new(), most }
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.most {
            return Err(io::Error::other(format!("the pattern would take over {} MiB", self.most >> 20)));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file that the page can take in again, on any machine.
pub(crate) fn self_contained(document: &Document) -> Result<Vec<u8>> {
    let mut file = Buffer::of_at_most(LARGEST_UPLOAD);
    format::write_self_contained(document, &mut file).map_err(|error| anyhow!("{error}"))?;
    Ok(file.bytes)
}
