//! Reading and writing pattern files. `docs/formats.md` describes each format, and `docs/limits.md` the limits.
//!
//! An input's bytes are decoded to text, which goes to the strict parser of the format that it announces. Only if that
//! refuses it does one step of recovery look for a pattern in the text, and account for every other line.
//!
//! ```
//! use ticklife::format::{self, Format, ReadOptions};
//!
//! let glider = format::read(b"[code]x = 3, y = 3\r\nbo$2bo$3o![/code]", &ReadOptions::default())?;
//! let mut picture = Vec::new();
//! format::write(&glider, Format::Cells, &mut picture)?;
//! assert_eq!(picture, b".O.\n..O\nOOO\n");
//! # Ok::<(), format::Error>(())
//! ```

mod apgcode;
pub(crate) mod board;
mod built_in;
mod bundle;
mod canvas;
mod capacity;
pub(crate) mod clean;
mod collection;
mod combining;
pub(crate) mod decode;
mod document;
mod enclosed;
mod error;
mod file_lock;
mod image;
mod input;
mod life;
pub(crate) mod limits;
mod macrocell;
mod matrix;
mod mcell;
mod other_work;
mod output;
mod output_file;
mod parse;
mod placing;
mod plaintext;
pub(crate) mod reader;
mod recovery;
mod rle;
mod rows;
mod search;
pub(crate) mod text;
mod warning;
mod writer;

pub(crate) use apgcode::spell as spell_apgcode;
pub use built_in::{BuiltIn, built_in};
pub use document::{Document, Format};
pub use error::Error;
pub use input::{ReadOptions, names, open, open_named, read};
pub use output::{show, write, write_self_contained, write_with_fallback};
pub use output_file::OutputFile;
pub use warning::{Warning, WarningKind};
pub(crate) use writer::write_definition;
