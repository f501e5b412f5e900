//! The viewer in a browser: the page in `page/`, and the [`Viewer`] that answers it.
//!
//! The page has two *hosts*. `ticklife view` runs the viewer in the program, behind a local server. The static site runs
//! it in a worker, as WebAssembly. Either passes on the page's commands and requests, and sends back frames.
#![expect(missing_docs, reason = "only ticklife's own hosts use this crate, and its plainest names need no comment")]

mod answers;
mod buffer;
mod downloads;
mod files;
mod link;
mod request;
mod uploads;
mod viewer;
mod wire;
#[cfg(target_family = "wasm")]
mod worker;

pub use buffer::LARGEST_UPLOAD;
pub use files::FILES;
pub use request::begin;
pub use viewer::{Job, Message, Reply, Viewer};
