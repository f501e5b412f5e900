//! Refusing a picture's options before any work is done.

use num_bigint::BigUint;

use super::error::require;
use super::schedule::Schedule;
use super::view::{self, View};
use super::{Error, Layout, Options, graph};
use crate::{Bounds, Topology};

impl Options {
    /// Refuses what would be refused for any pattern on this grid, so that no run need be wasted on it.
    pub fn check(&self, topology: &Topology) -> Result<(), Error> {
        require((0.01..=50.0).contains(&self.fps), || "the rate must be from 0.01 to 50 frames a second".into())?;
        require(self.every != Some(BigUint::ZERO), || "the step must be at least 1 generation".into())?;
        require(self.columns != Some(0), || "a sheet must have at least 1 column".into())?;
        let is_empty = |region: &Bounds| region.right < region.left || region.bottom < region.top;
        require(!self.region.as_ref().is_some_and(is_empty), || "the region has no cells".into())?;
        if let Some((width, height)) = self.fit {
            view::check_size(&width.into(), &height.into())?;
        }
        let frames = Schedule::straight(self).frames(self)?;
        match self.layout {
            Layout::Graph => graph::size(self).map(drop),
            _ => View::new(self, topology, None, frames, 0).map(drop),
        }
    }
}
