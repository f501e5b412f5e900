//! What hobbyists tabulate about an object that repeats: its symmetry, its volatility and the rules that it works in.

use super::orbit::{divisors, size_of_bounds};
use crate::orbit::{Cell, Orbit, RuleOnGrid, by_site, neighbourhood, normalised};
use crate::rule::Table;
use crate::stop_check::StopCheck;
use crate::{Bounds, Error, Rule, Symmetry, Topology};

/// Measures of a still life, an oscillator or a spaceship, over the period that starts with the generation given.
///
/// A cell is *active* if it lives at some time in that period. The three ratios are for oscillators only.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// Its *mod*: the fewest generations after which it is the same again, if turning and reflecting it are allowed.
    pub modulus: u64,
    /// The symmetry of its first generation, such as `D4_+1`, if the rule treats all eight orientations alike.
    pub symmetry: Option<&'static str>,
    /// The bounds of the active cells.
    pub period_bounds: Bounds,
    /// The share of the active cells that ever change.
    pub volatility: Option<f64>,
    /// The share of the active cells whose own least period is the whole period.
    pub strict_volatility: Option<f64>,
    /// The heat, divided by the number of active cells.
    pub temperature: Option<f64>,
    /// The least and the greatest isotropic rule in which it does the same, if its own rule is such a one without B0.
    pub rule_range: Option<(Rule, Rule)>,
}

impl Measures {
    /// Those of an orbit on the plane.
    pub(super) fn of(space: &RuleOnGrid, orbit: &Orbit, stop_check: &StopCheck) -> Result<Self, Error> {
        let (periods, period) = (cell_periods(orbit), orbit.period() as u64);
        let (active, corner) = normalised(periods.iter().map(|&(place, _)| place));
        let last = corner + size_of_bounds(&active) - Cell::new(1, 1);
        let share = |count: f64| (period > 1 && orbit.shift == Cell::ZERO).then(|| count / active.len() as f64);
        let share_with = |has: &dyn Fn(u64) -> bool| share(periods.iter().filter(|cell| has(cell.1)).count() as f64);
        Ok(Self {
            modulus: modulus(space, orbit),
            symmetry: (space.orientations().len() == 8).then(|| symmetry(&orbit.phases[0])),
            period_bounds: Bounds::new(corner.x, corner.y, last.x, last.y),
            volatility: share_with(&|own| own > 1),
            strict_volatility: share_with(&|own| own == period),
            temperature: share(orbit.heat(space)),
            rule_range: rule_range(&space.rule, orbit, stop_check)?,
        })
    }
}

/// The place of each active cell, in reading order, with the least period of its own states.
pub(super) fn cell_periods(orbit: &Orbit) -> Vec<(Cell, u64)> {
    let (period, mut lives) = (orbit.period() as u64, Vec::new());
    for (phase, time) in orbit.phases.iter().zip(0..) {
        lives.extend(phase.iter().map(|cell| (cell.place(), time, cell.state())));
    }
    lives.sort_unstable();
    let divisors = divisors(period);
    let least_period = |life: &[(Cell, u64, u8)]| {
        let repeats = |&part: &u64| {
            let (times, count) = ((period / part) as usize, life.len());
            count % times == 0 && life.iter().zip(&life[count / times..]).all(|(a, b)| (a.1 + part, a.2) == (b.1, b.2))
        };
        (life[0].0, divisors.iter().copied().find(repeats).unwrap_or(period))
    };
    lives.chunk_by(|a, b| a.0 == b.0).map(least_period).collect()
}

fn modulus(space: &RuleOnGrid, orbit: &Orbit) -> u64 {
    let image = |&orientation| normalised(orbit.phases[0].iter().map(|cell| cell.oriented(orientation))).0;
    let images = Vec::from_iter(space.orientations().iter().map(image));
    let is_image = |&time: &u64| {
        time.is_multiple_of(space.rule_period() as u64) && images.contains(&normalised(orbit.at(time as i64)).0)
    };
    divisors(orbit.period() as u64).into_iter().find(is_image).unwrap_or(orbit.period() as u64)
}

/// The name that apgsearch gives to the symmetry of some cells.
fn symmetry(cells: &[Cell]) -> &'static str {
    let shape = normalised(cells.iter().copied()).0;
    let has =
        |symmetry: Symmetry| normalised(shape.iter().map(|cell| cell.oriented(Cell::images(symmetry)))).0 == shape;
    let size = size_of_bounds(&shape);
    let [even_width, even_height] = [size.x, size.y].map(|side| usize::from(side % 2 == 0));
    let by_centre = |names: [&'static str; 3]| names[even_width + even_height];
    let diagonals = usize::from(has(Symmetry::FlipDiagonal)) + usize::from(has(Symmetry::FlipAntidiagonal));
    match (has(Symmetry::FlipLeftRight), has(Symmetry::FlipTopBottom), diagonals) {
        (true, true, 2) => ["D8_1", "D8_4"][even_width],
        (true, true, _) => by_centre(["D4_+1", "D4_+2", "D4_+4"]),
        (true, ..) => ["D2_+1", "D2_+2"][even_width],
        (_, true, _) => ["D2_+1", "D2_+2"][even_height],
        (.., 2) => ["D4_x1", "D4_x4"][even_width],
        (.., 1) => "D2_x",
        _ if has(Symmetry::RotateClockwise) => ["C4_1", "C4_4"][even_width],
        _ if has(Symmetry::RotateHalf) => by_centre(["C2_1", "C2_2", "C2_4"]),
        _ => "C1",
    }
}

fn rule_range(rule: &Rule, orbit: &Orbit, stop_check: &StopCheck) -> Result<Option<(Rule, Rule)>, Error> {
    let Some(table) = rule.table().filter(|table| !table.lives(0) && Rule::isotropic(table).is_some()) else {
        return Ok(None);
    };
    // Life looks at all eight neighbours, which the object's own rule may not.
    let life = RuleOnGrid::new(&Rule::default(), Topology::plane());
    let mut met = [false; Table::FULL + 1];
    met[0] = true;
    for phase in &orbit.phases {
        stop_check.check()?;
        by_site(&life.contacts(phase)).for_each(|site| met[neighbourhood(site) as usize] = true);
    }
    let is_met = |cells: usize| Table::orientations(cells).iter().any(|&cells| met[cells]);
    let with_others = |others: bool| {
        Rule::isotropic(&Table::from_fn(|cells| if is_met(cells) { table.lives(cells) } else { others }))
    };
    Ok(with_others(false).zip(with_others(true)))
}
