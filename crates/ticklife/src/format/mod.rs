//! Reading and writing pattern files. `docs/formats.md` describes each format and the limits.
//!
//! Every input takes the same four steps. Its bytes are decoded to text, the text is cleaned of whatever it was pasted
//! in, its format is told from what is left, and that format's reader takes the cells.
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
pub(crate) mod clean;
pub(crate) mod decode;
mod detect;
mod document;
mod enclosed;
mod error;
mod input;
mod life;
pub(crate) mod limits;
mod macrocell;
mod mcell;
mod output;
mod output_file;
mod placing;
pub(crate) mod reader;
mod rle;
mod rows;
pub(crate) mod text;
mod warning;
mod writer;

pub(crate) use apgcode::spell as spell_apgcode;
pub use built_in::{BuiltIn, built_in};
pub use document::{Document, Format};
pub use error::Error;
pub use input::{ReadOptions, open, open_named, read};
pub use output::write;
pub use output_file::OutputFile;
pub use warning::{Warning, WarningKind};
