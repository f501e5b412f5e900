//! Making a universe from a pattern file, and a pattern file from a universe.

use std::ffi::OsStr;
use std::io;

use num_bigint::{BigInt, BigUint};

use super::Universe;
use crate::format::{self, Document, ReadOptions};
use crate::geometry::Joins;
use crate::{Bounds, Edges, Error, Topology};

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
    /// `grid` with its edges or its width and height replaced, ready for [`place_on`](Self::place_on).
    ///
    /// A size alone makes the plane a board. Edges alone give an infinite side the length of the
    /// [`frame`](Self::frame). Fails if there is no such grid.
    pub fn grid_from(
        &self,
        grid: Topology,
        edges: Option<Edges>,
        size: Option<(u32, u32)>,
    ) -> Result<Topology, format::Error> {
        let refuse = |cause: &str| Err(format::Error::new(cause));
        let is_resizable = grid.is_plane() || grid.bounds().is_some() && grid.has_plain_edges();
        let make = match (edges, size) {
            (None, None) => return Ok(grid),
            (Some(Edges::Open), None) => return Ok(Topology::plane()),
            (Some(Edges::Open), _) => return refuse("a size makes a board, and open edges the plane; give only one"),
            (None, _) if !is_resizable => {
                return refuse(&format!(
                    "the grid {grid} cannot be resized; give its edges too, or all of it in the rule"
                ));
            }
            (Some(Edges::Wrap), _) => Topology::torus,
            (None, _) if grid.joins == Joins::Straight => Topology::torus,
            _ => Topology::board,
        };
        if let Some((width, height)) = size.or(grid.width.zip(grid.height)) {
            return make(width, height).map_err(format::Error::new);
        }
        let Some(frame) = &self.frame else { return refuse("an empty pattern has no size of its own; give a size") };
        let side = |side: Option<u32>, length: BigUint| side.unwrap_or(length.try_into().unwrap_or(u32::MAX));
        make(side(grid.width, frame.width()), side(grid.height, frame.height()))
            .or_else(|_| refuse(&format!("at {}x{}, it is too large for a board", frame.width(), frame.height())))
    }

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
