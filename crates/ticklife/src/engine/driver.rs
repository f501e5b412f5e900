//! Running an engine a stride at a time.

use num_bigint::BigUint;

use super::{Dense, Engine, EngineKind, Setup, Stopped, Watch};
use crate::{Error, Pattern};

pub(crate) struct Driver {
    engine: Box<dyn Engine>,
}

impl Driver {
    pub fn new(pattern: &Pattern, setup: Setup, _: EngineKind, _: &BigUint) -> Result<Self, Error> {
        Ok(Self { engine: Box::new(Dense::new(pattern, setup)?) })
    }

    /// Advances by at most `most` generations, and says how many.
    pub fn stride(&mut self, most: &BigUint, watch: &Watch) -> Result<BigUint, Stopped> {
        let stride = most.min(&BigUint::from(256u32)).clone();
        self.engine.advance(&stride, watch).map(|()| stride)
    }

    pub fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    pub fn snapshot(&self) -> Pattern {
        self.engine.snapshot()
    }
}
