//! The timeline's scale, and the populations that have been seen along it.

use std::collections::BTreeMap;

use num_traits::{FromPrimitive, ToPrimitive};
use ticklife::BigUint;

/// The longest timeline that has a linear scale.
const LONGEST_LINEAR: u32 = 1_000_000;
const MOST_SAMPLES: usize = 800;
/// The places along the graph that keep a sample each when there are more.
const COLUMNS: f64 = 500.0;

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
    /// Whether some generations were passed without a count, so that the true peak may be higher.
    pub is_sampled: bool,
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
pub(crate) struct Samples {
    populations: BTreeMap<BigUint, BigUint>,
    /// The peak is known of all generations from the first one up to, but not including, this one.
    unbroken_end: Option<BigUint>,
    is_thinned: bool,
}

impl Samples {
    pub fn record(&mut self, generation: &BigUint, population: BigUint) {
        self.populations.insert(generation.clone(), population);
        let end = self.unbroken_end.get_or_insert_with(|| generation.clone());
        if end == generation {
            *end += 1u8;
        }
    }

    pub fn discard_from(&mut self, generation: &BigUint) {
        let has_future = self.populations.split_off(generation).keys().any(|later| later > generation);
        // A sample that is gone may have stood for lower ones before it, which were dropped.
        let known = if has_future && self.is_thinned { self.populations.keys().next_back() } else { None };
        self.unbroken_end = self.unbroken_end.take().map(|end| end.min(known.unwrap_or(generation).clone()));
    }

    /// The graph from `first` to `end`. Of samples that have come to crowd each other, the highest stays.
    pub fn graph(&mut self, first: &BigUint, now: &BigUint, end: &BigUint) -> Graph {
        let axis = Axis::new(first, end);
        if self.populations.len() > MOST_SAMPLES {
            let column = |generation: &BigUint| {
                (generation != first && generation != end).then(|| (axis.place_of(generation) * COLUMNS) as usize)
            };
            let samples = Vec::from_iter(std::mem::take(&mut self.populations));
            let crowds = samples.chunk_by(|a, b| column(&a.0) == column(&b.0));
            self.populations =
                crowds.filter_map(|crowd| crowd.iter().max_by_key(|sample| &sample.1).cloned()).collect();
            self.is_thinned = true;
        }
        let (peak, is_logarithmic) =
            (self.populations.values().max().cloned().unwrap_or_default(), axis.is_logarithmic());
        let point = |(generation, population)| (axis.place_of(generation), share(population, &peak, is_logarithmic));
        Graph {
            first: first.clone(),
            last: first + &axis.span,
            is_logarithmic,
            now: axis.place_of(now),
            points: self.populations.iter().map(point).collect(),
            is_sampled: self.unbroken_end.as_ref().is_none_or(|unbroken| unbroken <= end),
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
