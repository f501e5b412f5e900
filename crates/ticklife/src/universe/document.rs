//! Making a universe from a pattern file, and a pattern file from a universe.

use std::ffi::OsStr;
use std::io;

use num_bigint::{BigInt, BigUint};

use super::Universe;
use crate::format::{self, Document, ReadOptions};
use crate::{Bounds, Error, Topology};

impl Universe {
    /// Opens a pattern file in any format, a built-in name, an apgcode or a soup such as `random:64x48`.
    ///
    /// To give options, read text, or see the pattern's comments and the reader's warnings, use
    /// [`format::open`] or [`format::read`], and then [`from_document`](Self::from_document).
    ///
    /// ```
    /// let mut acorn = ticklife::Universe::load("acorn")?;
    /// acorn.advance(5206)?;
    /// assert_eq!(acorn.population(), 633u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(input: impl AsRef<OsStr>) -> Result<Self, format::Error> {
        Self::from_document(format::open(input, &ReadOptions::default())?).map_err(|e| io::Error::other(e).into())
    }

    /// A universe with a document's cells, rule, grid and generation. Fails if a live cell lies outside the grid.
    pub fn from_document(document: Document) -> Result<Self, Error> {
        let mut universe = Self::new(document.pattern, document.rule, document.topology)?;
        universe.set_generation(document.generation);
        Ok(universe)
    }

    /// The cells, rule, grid and generation, ready for [`format::write`].
    pub fn to_document(&self) -> Document {
        Document {
            pattern: self.snapshot(),
            rule: self.rule.clone(),
            topology: self.topology,
            generation: self.generation.clone(),
            ..Document::default()
        }
    }
}

impl Document {
    /// Moves the pattern to another grid. Fails, and changes nothing, if the live cells do not fit.
    ///
    /// On the plane, or a grid of the same size, the cells stay where they are. Otherwise the [`frame`](Self::frame)
    /// is centred as Golly centres it, or just the live cells are, in a direction in which the frame does not fit.
    pub fn place_on(&mut self, grid: Topology) -> Result<(), Error> {
        let moves = !grid.is_plane() && (grid.width, grid.height) != (self.topology.width, self.topology.height);
        if moves && let Some(live) = self.pattern.bounds() {
            let frame = self.frame.as_ref().map_or_else(|| live.clone(), |frame| frame.hull(&live));
            let fitting = |side: Option<u32>, length: fn(&Bounds) -> _| match side {
                Some(side) if length(&frame) > BigUint::from(side) => &live,
                _ => &frame,
            };
            let (across, down) = (fitting(grid.width, Bounds::width), fitting(grid.height, Bounds::height));
            let dx = -BigInt::from(across.width() / 2u8) - &across.left;
            let dy = -BigInt::from(down.height() / 2u8) - &down.top;
            let centred = Bounds::new(across.left.clone(), down.top.clone(), across.right.clone(), down.bottom.clone())
                .translate(&dx, &dy);
            grid.check_holds(&centred)?;
            (self.pattern, self.frame) = (self.pattern.translate(dx, dy), Some(centred));
        } else if moves {
            self.frame = None;
        }
        self.topology = grid;
        Ok(())
    }
}
