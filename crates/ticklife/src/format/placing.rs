//! Choosing another grid for a document, and moving its cells there.

use num_bigint::{BigInt, BigUint};

use super::{Document, Error, Format, WarningKind};
use crate::count::in_full;
use crate::geometry::Joins;
use crate::{Bounds, Edges, Pattern, Symmetry, Topology};

impl Document {
    /// Puts cells that have just been read on the grid that was asked for, as [`read`](super::read) does.
    ///
    /// `named` replaces the document's grid, and then `edges` and `size` each replace their part of it. Cells that a
    /// file put outside its own grid are dropped only if the size stays as it was. A matrix is taken to hold true
    /// states, so under B0 it is refused unless its edges are joined or open.
    pub fn place(
        &mut self,
        named: Option<Topology>,
        edges: Option<Edges>,
        size: Option<(u32, u32)>,
    ) -> Result<(), Error> {
        let (own, grid) = (self.topology, self.grid_from(named.unwrap_or(self.topology), edges, size)?);
        if named.is_none() && size.is_none() && (grid.width, grid.height) == (own.width, own.height) {
            self.drop_cells_off_grid();
        }
        let placed = self.place_on(grid);
        if let Some(live) = self.pattern.bounds().filter(|_| !grid.is_plane()) {
            let span = |error| format!("{error}: they span {}x{}", in_full(&live.width()), in_full(&live.height()));
            placed.and_then(|()| grid.check_holds(&live)).map_err(|error| Error::new(span(error)))?;
        }
        if self.format == Some(Format::Matrix) {
            self.rule.check_true_states(&grid, &self.generation).map_err(Error::caused_by)?;
        }
        self.swap_true_and_stored_states();
        Ok(())
    }

    /// If this is a matrix on a bounded grid whose background is alive, exchanges its live and dead cells.
    ///
    /// Call it on a document that has been placed before you change its rule or [`place`](Self::place) it again.
    pub fn swap_true_and_stored_states(&mut self) {
        let is_inverted = self.format == Some(Format::Matrix) && self.rule.background(&self.generation) != 0;
        if let Some(grid) = self.topology.bounds().filter(|_| is_inverted) {
            self.pattern = self.pattern.inverted_within(&grid);
        }
    }

    fn drop_cells_off_grid(&mut self) {
        let grid = self.topology;
        if let Some(live) = self.pattern.bounds().filter(|live| grid.check_holds(live).is_err()) {
            let kept = self.pattern.crop(&grid.spanning(&live));
            let dropped = self.pattern.population() - kept.population();
            self.warn(
                WarningKind::Omission,
                format!("live cells outside the grid {grid} were dropped: {dropped} of them"),
            );
            self.pattern = kept;
        }
    }

    /// `grid` with its edges or its width and height replaced, ready for [`place_on`](Self::place_on).
    ///
    /// A size alone makes the plane a board. Edges alone give an infinite side the length of the
    /// [`frame`](Self::frame). Fails if there is no such grid.
    pub fn grid_from(&self, grid: Topology, edges: Option<Edges>, size: Option<(u32, u32)>) -> Result<Topology, Error> {
        let refuse = |cause: &str| Err(Error::new(cause));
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
            return make(width, height).map_err(Error::new);
        }
        let Some(frame) = &self.frame else {
            return refuse("an empty pattern has no size of its own; give a size, such as 40x30");
        };
        let side = |side: Option<u32>, length: BigUint| side.unwrap_or(length.try_into().unwrap_or(u32::MAX));
        make(side(grid.width, frame.width()), side(grid.height, frame.height()))
            .or_else(|_| refuse(&format!("at {}x{}, it is too large for a board", frame.width(), frame.height())))
    }

    /// Turns or flips the pattern. On a bounded grid the whole grid turns in place, as an array would.
    ///
    /// Fails, and changes nothing, if that would exchange the sides of a grid whose edges are twisted or shifted.
    pub fn transform(&mut self, symmetry: Symmetry) -> Result<(), Error> {
        let (grid, mut pattern) = (self.topology, self.pattern.transform(symmetry));
        if let Some((width, height)) = grid.width.zip(grid.height) {
            let (left, top) = (-i64::from(width / 2), -i64::from(height / 2));
            let corners = [(left, top), (left + i64::from(width) - 1, top + i64::from(height) - 1)];
            let turned = Pattern::from_cells(corners).transform(symmetry).bounds().expect("there are two corners");
            if turned.width() != width.into() {
                let refusal = |_| Error::new(format!("the grid {grid} cannot be turned on its side"));
                self.topology = self.grid_from(grid, None, Some((height, width))).map_err(refusal)?;
            }
            let place = self.topology.bounds().expect("both sides are finite");
            pattern = pattern.translate(place.left - turned.left, place.top - turned.top);
        }
        self.pattern = pattern;
        Ok(())
    }

    /// Moves the pattern to another grid. Fails, and changes nothing, if the live cells do not fit.
    ///
    /// On the plane, or a grid of the same size, the cells stay where they are. Otherwise the [`frame`](Self::frame)
    /// is centred as Golly centres it, or just the live cells are, in a direction in which the frame does not fit.
    ///
    /// ```
    /// use ticklife::format::{self, ReadOptions};
    /// use ticklife::{Bounds, Edges};
    ///
    /// let mut glider = format::open("glider", &ReadOptions::default())?;
    /// let torus = glider.grid_from(glider.topology, Some(Edges::Wrap), Some((8, 6)))?;
    /// glider.place_on(torus)?;
    /// assert_eq!(glider.topology.to_string(), "T8,6");
    /// assert_eq!(glider.pattern.bounds(), Some(Bounds::new(-1, -1, 1, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place_on(&mut self, grid: Topology) -> Result<(), crate::Error> {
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
            let kept = Bounds::new(across.left.clone(), down.top.clone(), across.right.clone(), down.bottom.clone());
            // Where there is room, the cells keep their place in the rule's period, and so behave as they did.
            let (near_x, near_y) = self.rule.aligned_move(dx.clone(), dy.clone());
            let (dx, dy) =
                if grid.check_holds(&kept.translate(&near_x, &near_y)).is_ok() { (near_x, near_y) } else { (dx, dy) };
            let centred = kept.translate(&dx, &dy);
            grid.check_holds(&centred)?;
            (self.pattern, self.frame) = (self.pattern.translate(dx, dy), Some(centred));
        } else if moves {
            self.frame = None;
        }
        self.topology = grid;
        Ok(())
    }
}
