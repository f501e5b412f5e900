//! The timeline's scale, and the populations that have been seen along it.

use std::collections::BTreeMap;

use num_traits::{FromPrimitive, ToPrimitive};
use ticklife::BigUint;

/// The longest timeline that has a linear scale.
const LONGEST_LINEAR: u32 = 1_000_000;
const MOST_SAMPLES: usize = 800;

/// Population against generation, ready to draw. Places run from 0 to 1.
#[derive(Debug, Clone, Default)]
pub struct Graph {
    /// The generation at place 0.
    pub first: BigUint,
    /// The generation at place 1. On a linear scale it is a round number, which may lie in the future.
    pub last: BigUint,
    /// Whether both scales are logarithmic, as they are past a million generations.
    pub is_logarithmic: bool,
    /// The place of the present generation.
    pub now: f64,
    /// The greatest population among the points, which has height 1.
    pub peak: BigUint,
    /// A place and a height for each sample, in order.
    pub points: Vec<(f64, f64)>,
}

/// Generations laid out from 0 to 1.
pub(crate) struct Axis {
    first: BigUint,
    span: BigUint,
}

impl Axis {
    /// A linear one ends on a round number, so that it does not stretch at every step.
    pub fn new(first: &BigUint, end: &BigUint) -> Self {
        let span = end - first;
        let mut round = (2..=6).flat_map(|power| [1, 2, 5].map(|digit| BigUint::from(digit * 10u32.pow(power))));
        let span = round.find(|round| span <= *round && *round <= LONGEST_LINEAR.into()).unwrap_or(span);
        Self { first: first.clone(), span }
    }

    fn is_logarithmic(&self) -> bool {
        self.span > LONGEST_LINEAR.into()
    }

    fn place_of(&self, generation: &BigUint) -> f64 {
        share(&(generation - &self.first), &self.span, self.is_logarithmic())
    }

    pub fn generation_at(&self, place: f64) -> BigUint {
        let offset = if place >= 1.0 {
            self.span.clone()
        } else if self.is_logarithmic() {
            // Twelve leading bits are finer than a pixel, and the zeros after them make it a quick trip for HashLife.
            let bits = place.max(0.0) * logarithm(&self.span);
            let zeros = (bits as u64).saturating_sub(12);
            BigUint::from(((bits - zeros as f64).exp2() - 1.0).round() as u64) << zeros
        } else {
            BigUint::from_f64((place * self.span.to_f64().unwrap_or(0.0)).round()).unwrap_or_default()
        };
        &self.first + offset.min(self.span.clone())
    }
}

/// Populations by generation.
#[derive(Debug, Clone, Default)]
pub(crate) struct Samples(BTreeMap<BigUint, BigUint>);

impl Samples {
    pub fn record(&mut self, generation: &BigUint, population: BigUint) {
        self.0.insert(generation.clone(), population);
    }

    pub fn discard_from(&mut self, generation: &BigUint) {
        self.0.split_off(generation);
    }

    /// The graph from `first` to `end`. Samples that have come to crowd each other are dropped.
    pub fn graph(&mut self, first: &BigUint, now: &BigUint, end: &BigUint) -> Graph {
        let axis = Axis::new(first, end);
        self.0 = self.0.split_off(first);
        if self.0.len() > MOST_SAMPLES {
            let mut previous = None;
            self.0.retain(|generation, _| {
                let column = Some((axis.place_of(generation) * (MOST_SAMPLES * 2 / 3) as f64) as usize);
                std::mem::replace(&mut previous, column) != column || generation == end
            });
        }
        let (peak, is_logarithmic) = (self.0.values().max().cloned().unwrap_or_default(), axis.is_logarithmic());
        let point = |(generation, population)| (axis.place_of(generation), share(population, &peak, is_logarithmic));
        Graph {
            first: first.clone(),
            last: first + &axis.span,
            is_logarithmic,
            now: axis.place_of(now),
            points: self.0.iter().map(point).collect(),
            peak,
        }
    }
}

fn share(part: &BigUint, whole: &BigUint, is_logarithmic: bool) -> f64 {
    match whole.bits() {
        0 => 0.0,
        _ if is_logarithmic => logarithm(part) / logarithm(whole),
        bits => leading(part, bits.saturating_sub(64)) / leading(whole, bits.saturating_sub(64)),
    }
}

/// Of one more than the number, to base 2.
fn logarithm(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (leading(number, dropped) + 1.0).log2() + dropped as f64
}

fn leading(number: &BigUint, dropped_bits: u64) -> f64 {
    (number >> dropped_bits).to_f64().unwrap_or(f64::MAX)
}
