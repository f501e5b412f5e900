//! The state of a viewer: commands and a time budget go in, and frames the size of the screen come out.
//!
//! The player has no thread, clock, socket or file. A *host*, such as the terminal viewer or the page's server, passes
//! on the user's commands, tells the player the time, and lets it work for a few milliseconds at a go. The engines keep
//! their work between these slices, so a pan is answered between two of them and never waits for a step.
//!
//! ```
//! use std::time::{Duration, Instant};
//! use ticklife_player::{Command, Opened, Player, Screen};
//!
//! let document = ticklife::format::open("acorn", &Default::default())?;
//! let mut player = Player::new(Opened::new(document, None), Default::default(), 1)?;
//! player.obey(Command::Resize(Screen { width: 160, height: 96, fitted_cell: 4 }));
//! player.obey(Command::GoTo("5206".into()));
//! let clock = Instant::now();
//! while player.next_work().is_some() {
//!     player.work(clock.elapsed(), Duration::from_millis(16));
//! }
//! assert_eq!(player.frame().unwrap().scene.population, 633u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![expect(missing_docs, reason = "only ticklife's own viewers use this crate, and its plainest names need no comment")]

mod camera;
mod command;
mod edition;
mod editor;
mod frame;
mod graph;
mod inspection;
mod painter;
mod palette;
mod paste;
mod playback;
mod player;
mod session;
mod ship_filter;
mod speed;

pub use camera::Framing;
pub use command::{Command, Place, Screen};
pub use edition::{DraftChanges, Edition, SavedEdition};
pub use frame::{Frame, Image, Lesson, Notice, Rectangle, Scene};
pub use graph::Graph;
pub use inspection::Inspection;
pub use palette::{ImageContent, Palette, Theme};
pub use player::{Bookmark, Player};
pub use session::{Notes, Opened};
pub use speed::Speed;
