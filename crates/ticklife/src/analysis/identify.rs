//! Saying what a pattern does.

use num_bigint::BigUint;
use num_integer::gcd;

use super::Census;
use super::fate::{Budget, Fate, FateSearch};
use super::growth::GrowthLaw;
use super::growth_code::growth_code;
use super::kind::Kind;
use super::machinery::Machinery;
use super::measures::Measures;
use super::orbit::lcm;
use super::run::{AgedUniverse, Cycle, near_origin};
use super::separate::objects;
use crate::orbit::{Cell, FARTHEST, Orbit, RuleOnGrid};
use crate::{Control, Error, Universe};

/// What [`identify`] found. A field is `None` where it does not apply, or is past a limit in `docs/limits.md`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What the pattern does.
    pub kind: Kind,
    /// The period of the pattern, of all that it settles into if that repeats as a whole, or of a gun or a puffer.
    pub period: Option<u64>,
    /// How far that moves in a period, rightward and downward, if it moves.
    pub displacement: Option<(i64, i64)>,
    /// The canonical apgcode of a still life, an oscillator or a spaceship.
    pub apgcode: Option<String>,
    /// How many of its cells change in a generation, on average.
    pub heat: Option<f64>,
    /// Its least and greatest population.
    pub population_range: Option<(u64, u64)>,
    /// Its symmetry, its volatility and more, for a still life, an oscillator or a spaceship on the plane.
    pub measures: Option<Measures>,
    /// The generations that it takes to die or to settle.
    pub lifespan: Option<u64>,
    /// The population at that moment.
    pub final_population: Option<BigUint>,
    /// The objects that it consists of, or that it leaves.
    pub census: Option<Census>,
    /// It grows linearly, and gains this many cells in every so many generations, on average.
    pub growth: Option<(u64, u64)>,
    /// The objects that it adds in those generations, if it adds nothing else.
    pub emits: Option<Census>,
    /// Catagolue's name for its growth: one that starts with `yl` if that is linear, or `zz_QUADRATIC`.
    pub growth_code: Option<String>,
    /// The generations that it was followed for, if its kind is unknown.
    pub followed: Option<u64>,
    /// The limit on time or memory, or the cancellation, that left its kind unknown. For a pattern that grows, it means
    /// that `period` is only that of the population, and more time may find the gun's or the puffer's own.
    pub stopped: Option<Error>,
}

impl Identity {
    /// The speed and direction as they are usually written: `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let ((dx, dy), period) = self.displacement.zip(self.period)?;
        let (long, short) = (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
        let common = gcd(gcd(long, short), period);
        let (long, short, period) = (long / common, short / common, period / common);
        let unless_one =
            |number: u64, before: &str| if number == 1 { String::new() } else { format!("{before}{number}") };
        let (cells, time) = (unless_one(long, ""), unless_one(period, "/"));
        Some(match short {
            0 => format!("{cells}c{time} orthogonal"),
            _ if short == long => format!("{cells}c{time} diagonal"),
            _ => format!("({long},{short})c{time} oblique"),
        })
    }

    fn moving(self, cycle: Option<Cycle>) -> Self {
        let shift = cycle.map(|cycle| cycle.shift).filter(|&shift| shift != Cell::ZERO);
        Self { period: cycle.map(|cycle| cycle.period), displacement: shift.map(|shift| (shift.x, shift.y)), ..self }
    }
}

/// Says what the pattern in `universe` does, following it for at most `generations`.
///
/// If that many do not decide it, or `control` or the limit on memory stops the work, the kind is [`Kind::Unknown`].
/// Some patterns are never decided, so give a limit of one sort or the other. Fails if the universe's settings cannot
/// be met from the start.
///
/// ```
/// use ticklife::analysis::{Kind, identify};
/// use ticklife::{Control, Universe};
///
/// let found = identify(&Universe::load("r-pentomino")?, 1_000_000, Control::default())?;
/// assert_eq!((found.kind, found.lifespan), (Kind::Settles, Some(1103)));
/// assert_eq!(found.census.unwrap().count("xq4_153"), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn identify(universe: &Universe, generations: u64, mut control: Control) -> Result<Identity, Error> {
    let space = RuleOnGrid::new(universe.rule(), *universe.topology());
    let (mut universe, (dx, dy)) = near_origin(universe)?;
    // Two engines may run at once, beside earlier states and lists of cells.
    let mut settings = universe.settings().clone();
    settings.memory = Some(crate::memory::limit(settings.memory) / 4);
    universe.set_settings(settings);
    universe.advance(0)?;
    let first_generation = universe.generation().clone();
    let mut search = FateSearch::new(&space, AgedUniverse { universe, age: 0 }, control.stop_check());
    let budget = Budget {
        generations,
        population: u64::MAX - 1,
        cells_a_round: u64::MAX,
        growth: space.rule.unfit_for_squares().is_none(),
    };
    let found = search.fate(budget, &mut control).and_then(|fate| fate.map(|fate| describe(&search, fate)).transpose());
    let followed = (search.run.universe.generation() - first_generation).try_into().ok();
    Ok(match found {
        Ok(Some(mut identity)) => {
            if let Some(Measures { period_bounds, .. }) = &mut identity.measures {
                *period_bounds = period_bounds.translate(&-dx, &-dy);
            }
            identity
        }
        undecided => Identity { followed, stopped: undecided.err(), ..Identity::default() },
    })
}

fn describe(search: &FateSearch, fate: Fate) -> Result<Identity, Error> {
    let (settled, cycle, clusters) = match fate {
        Fate::Grows(law) => return growing(search, &law),
        Fate::Repeats(cycle) => (search.entry_into(cycle)?, Some(cycle), None),
        Fate::Scatters(age, orbits) => (search.scattering_into(age, &orbits)?, common_cycle(&orbits), Some(orbits)),
    };
    let final_population = settled.universe.population();
    let is_empty = final_population == BigUint::ZERO;
    let ending =
        Identity { lifespan: Some(settled.age), final_population: Some(final_population), ..Identity::default() };
    if is_empty {
        return Ok(Identity { kind: Kind::Dies, ..ending });
    }
    let pure_cycle = cycle.filter(|_| settled.age == 0);
    let whole =
        if clusters.is_none() { cycle } else { pure_cycle }.map(|cycle| search.orbit(cycle)).transpose()?.flatten();
    let orbits = clusters.as_deref().or(whole.as_ref().map(std::slice::from_ref));
    let census = orbits.map(|orbits| census_of(search, orbits)).transpose()?;
    let cycle = cycle.map(|cycle| still_if_unchanging(search, &settled, cycle)).transpose()?;
    let Some(Cycle { period, shift }) = pure_cycle.and(cycle) else {
        return Ok(Identity { kind: Kind::Settles, census, ..ending }.moving(cycle));
    };
    let kind = match period {
        _ if shift != Cell::ZERO => Kind::Spaceship,
        1 => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    let mut identity = Identity { kind, census, ..Identity::default() }.moving(cycle);
    if let Some(whole) = whole {
        let free = search.space.has_seams().then(|| whole.freed(search.space, &search.space.plane())).flatten();
        let populations = whole.phases.iter().map(|phase| phase.len() as u64);
        identity.apgcode = Some(free.as_ref().unwrap_or(&whole).apgcode(search.space, &search.stop_check)?);
        identity.heat = Some(whole.heat(search.space));
        identity.population_range = populations.clone().min().zip(populations.max());
        if search.space.topology.is_plane() {
            let start = -(search.run.next_first_phase(search.space) as i64);
            let from_input =
                Orbit { phases: (0..period as i64).map(|age| whole.at(start + age).collect()).collect(), shift };
            identity.measures = Some(Measures::of(search.space, &from_input, &search.stop_check)?);
        }
    }
    Ok(identity)
}

/// A cycle lasts whole periods of the rule, but cells that no generation of it changes are a still life all the same.
fn still_if_unchanging(search: &FateSearch, settled: &AgedUniverse, cycle: Cycle) -> Result<Cycle, Error> {
    let rule = &search.space.rule;
    if cycle.period == 1 || cycle.period != u64::from(rule.period().generations) || rule.flashes() {
        return Ok(cycle);
    }
    let (cells, mut run) = (settled.universe.snapshot(), settled.clone());
    for age in 1..=cycle.period {
        run.advance_to(settled.age + age, &search.stop_check)?;
        if run.universe.snapshot() != cells {
            return Ok(cycle);
        }
    }
    Ok(Cycle { period: 1, shift: Cell::ZERO })
}

fn growing(search: &FateSearch, law: &GrowthLaw) -> Result<Identity, Error> {
    let grows = Identity { kind: Kind::Grows, growth_code: growth_code(law, search), ..Identity::default() };
    if !law.is_linear() {
        return Ok(Identity { period: Some(law.period()), ..grows });
    }
    let (machinery, stopped) = match Machinery::of(law, search) {
        // The growth itself is established by now.
        Err(Error::TimedOut) => (Machinery::default(), Some(Error::TimedOut)),
        machinery => (machinery?, None),
    };
    let cycle = machinery.cycle.unwrap_or(Cycle { period: law.period(), shift: Cell::ZERO });
    let (cells, generations) = law.growth(cycle.period);
    let emits = machinery.emits(generations);
    Ok(Identity { growth: Some((cells, generations)), emits, stopped, ..grows }.moving(Some(cycle)))
}

/// The cycle of all the orbits together, if they keep together.
fn common_cycle(orbits: &[Orbit]) -> Option<Cycle> {
    let (step, time) = orbits.first()?.velocity();
    let period = orbits.iter().try_fold(1, |period, orbit| lcm(period, orbit.period() as u64))?;
    let keep_together = orbits.iter().all(|orbit| orbit.velocity() == (step, time)) && period < FARTHEST;
    keep_together.then(|| Cycle { period, shift: step * (period / time) as i64 })
}

fn census_of(search: &FateSearch, orbits: &[Orbit]) -> Result<Census, Error> {
    let mut census = Census::default();
    for orbit in orbits {
        for object in objects(search.space, orbit, &search.stop_check)? {
            census.add(&object.apgcode(search.space, &search.stop_check)?, 1);
        }
    }
    Ok(census)
}
