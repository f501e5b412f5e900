//! Taking back generations of a pattern that repeats.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::components::components;
use super::identify::{Identity, identify};
use super::kind::Kind;
use crate::format::Document;
use crate::geometry::Joins;
use crate::{Control, Error, Pattern, Topology, Universe};

/// How long a pattern is run to see whether it repeats. Between these, one that has grown is given up.
const SEARCHES: [u64; 4] = [1 << 6, 1 << 10, 1 << 14, 1 << 17];

/// The universe so many generations earlier, if it repeats, or if each of its objects does and they have not met since.
///
/// That takes back the gliders of a synthesis, for example. The result becomes the given cells, but those may also have
/// come from others. A generation that would be negative becomes the first at
/// which the rule acts alike, which is 0 under most rules. [`predecessor`](super::predecessor) takes any pattern back.
///
/// ```
/// use ticklife::analysis::rewind;
/// use ticklife::{Control, Universe};
///
/// let glider = Universe::load("glider")?;
/// let earlier = rewind(&glider, &400u32.into(), Control::default())?;
/// assert_eq!(earlier.snapshot(), glider.snapshot().translate(-100, -100));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rewind(universe: &Universe, generations: &BigUint, control: Control) -> Result<Universe, Error> {
    let (cells, mut earlier) = (universe.snapshot(), universe.clone());
    let generation = BigInt::from(universe.generation().clone()) - BigInt::from(generations.clone());
    let alike = generation.mod_floor(&universe.rule().period().generations.into());
    earlier.set_generation(generation.max(alike).into_parts().1);

    let objects = components(universe, control.without_observer()).unwrap_or_default();
    let are_periodic = objects.iter().all(|object| object.kind != Kind::Active);
    let objects = Vec::from_iter(objects.into_iter().map(|object| object.pattern));
    let apart = (are_periodic && !objects.is_empty()).then_some(objects);
    // An object that is alone is taken back as if no dead edge were in its way. The trial shows whether one is.
    let mut open = universe.clone();
    if universe.topology().joins == Joins::None && universe.rule().unfit_for_squares().is_none() {
        open = Universe::from_document(Document { topology: Topology::plane(), ..universe.to_document() })?;
    }
    for (space, parts) in apart.map(|parts| (&open, parts)).into_iter().chain([(universe, vec![cells.clone()])]) {
        let taken_back = parts.into_iter().map(|part| taken_back(space, part, generations, &control));
        let Some(parts) = taken_back.collect::<Result<Option<Vec<_>>, _>>()? else { continue };
        if earlier.set_pattern(union_of(&parts)).is_ok() {
            let mut trial = earlier.clone();
            trial.advance_with(generations, control.without_observer())?;
            if trial.snapshot() == cells {
                return Ok(earlier);
            }
        }
    }
    let why = "only a pattern that repeats, or objects that do and that would not have met, can be taken back";
    Err(Error::Unsuitable(format!("{why}; predecessor looks for an earlier form of any other")))
}

/// Some cells of a universe as they were before, if they repeat when they are alone.
fn taken_back(
    universe: &Universe,
    cells: Pattern,
    generations: &BigUint,
    control: &Control,
) -> Result<Option<Pattern>, Error> {
    if cells.is_empty() {
        return Ok(Some(cells));
    }
    let mut alone = universe.clone();
    alone.set_pattern(cells)?;
    let (mut identity, mut probe, most) = (Identity::default(), alone.clone(), (alone.population() + 100u8) * 8u8);
    for length in SEARCHES {
        identity = identify(&alone, length, control.without_observer())?;
        control.stop_check().check()?;
        if identity.kind != Kind::Unknown {
            break;
        }
        probe.advance_with(&length.into(), control.without_observer())?;
        if probe.population() > most {
            break;
        }
    }
    let Some(period) = identity.period.filter(|_| identity.lifespan.unwrap_or(0) == 0 && identity.kind != Kind::Grows)
    else {
        return Ok(None);
    };
    // A whole number of the rule's own periods keeps the cells in step with it.
    let times = u64::from(universe.rule().period().generations);
    let laps = generations.div_ceil(&(period * times).into()) * times;
    alone.advance_with(&(&laps * period - generations), control.without_observer())?;
    let ((dx, dy), laps) = (identity.displacement.unwrap_or_default(), -BigInt::from(laps));
    Ok(Some(alone.snapshot().translate(&laps * dx, laps * dy).wrapped_onto(universe.topology())))
}

/// Halving keeps the work from growing with the square of their number.
fn union_of(parts: &[Pattern]) -> Pattern {
    match parts {
        [] => Pattern::default(),
        [only] => only.clone(),
        _ => union_of(&parts[..parts.len() / 2]).union(&union_of(&parts[parts.len() / 2..])),
    }
}
