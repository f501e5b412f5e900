//! Trying every way in which gliders can meet each other or a target.

mod enumeration;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use num_bigint::BigInt;

use super::census::Census;
use super::census_taker::{CensusTaker, FrontNames, Outcome};
use super::dissection::LONGEST_PERIOD;
use super::identify::identify;
use super::kind::Kind;
use super::run::{AgedUniverse, near_origin};
use crate::engine::{Threads, for_each_share};
use crate::orbit::{Cell, Orbit, PlacedOrbit, RuleOnGrid, cells_of, pattern_of};
use crate::pattern::RowPiece;
use crate::stop_check::StopCheck;
use crate::{Control, Error, Pattern, Rule, Symmetry, Topology, Universe, memory};
use enumeration::{Enumeration, Part, cells_at, within};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const LONGEST_WINDOW: u32 = 1000;
/// The most live cells of a target, in any generation.
const LARGEST_TARGET: usize = 10_000;
/// Roughly what a collision's parts and its census take, besides its cells.
const BYTES_FOR_A_COLLISION: usize = 512;
/// How far a collision that does not settle is followed, to tell whether it grows.
const PATIENCE: u64 = 1 << 17;

/// Which collisions [`collide`] tries, and what it keeps of them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollideOptions {
    /// How many gliders there are. The default is 2, or 1 with a target.
    pub gliders: Option<usize>,
    /// The last part makes contact at most this many generations after the first. The default is 16.
    pub window: u32,
    /// The most patterns to keep for each result. The default is 1.
    pub limit: usize,
    /// Keeps only the result whose census is that of this pattern, when it is run under the same rule.
    pub makes: Option<Pattern>,
    /// With `makes`, also keeps the results that leave more than that.
    pub dirty: bool,
}

impl Default for CollideOptions {
    fn default() -> Self {
        Self { gliders: None, window: 16, limit: 1, makes: None, dirty: false }
    }
}

/// The collisions that end alike.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionResult {
    /// What [`identify`] says of them.
    pub kind: Kind,
    /// What they leave, unless they grow or are unknown.
    pub census: Option<Census>,
    /// How many they are.
    pub collisions: u64,
    /// The first of them, from before any contact. The target is in its own place and phase.
    pub patterns: Vec<Pattern>,
}

/// What [`collide`] found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collisions {
    /// How many gliders each has.
    pub gliders: usize,
    /// How many were tried.
    pub collisions: u64,
    /// The commonest first.
    pub results: Vec<CollisionResult>,
}

/// Runs every different collision of gliders with each other and with the `target`, which may be an empty universe.
///
/// Fails if Life's glider does not fly under the target's rule, if the target is not a still life or an oscillator on
/// the plane, if there are not two or three parts in all, or if `control` stops it.
///
/// ```
/// use ticklife::analysis::{CollideOptions, Kind, collide};
/// use ticklife::{Control, Universe};
///
/// let found = collide(&Universe::default(), &CollideOptions::default(), Control::default())?;
/// assert_eq!((found.collisions, found.results[0].kind, found.results[0].collisions), (71, Kind::Dies, 28));
/// # Ok::<(), ticklife::Error>(())
/// ```
pub fn collide(target: &Universe, options: &CollideOptions, control: Control) -> Result<Collisions, Error> {
    let (space, stop_check) = (RuleOnGrid::new(target.rule(), Topology::plane()), control.stop_check());
    let mut kinds = flying_gliders(&space)?;
    let directions = kinds.len();
    let (moved, home) = near_origin(target)?;
    kinds.extend(target_orbit(&space, &moved)?);
    let has_target = kinds.len() > directions;
    let gliders = options.gliders.unwrap_or(if has_target { 1 } else { 2 });
    if !(2..=3).contains(&gliders.saturating_add(has_target.into())) {
        // Two pairs could meet at any distance from each other.
        return Err(Error::Unsuitable(
            "a collision has 2 or 3 gliders, or a target and 1 or 2; more have no end of ways to meet".into(),
        ));
    } else if options.window > LONGEST_WINDOW {
        return Err(Error::Unsuitable("the window can be at most 1,000 generations".into()));
    }
    let wanted = options.makes.as_ref().map(|object| census_of(&space, object, stop_check)).transpose()?;

    let enumeration =
        Enumeration { space: &space, kinds: &kinds, gliders: directions, window: options.window.into(), stop_check };
    let threads = Threads::new(target.settings().threads);
    let collisions = all_collisions(&enumeration, gliders, threads)?;
    let front_names = FrontNames::default();
    let endings = in_parallel(
        threads,
        &collisions,
        || CensusTaker::new(&space, &front_names),
        |census_taker, parts| ending(census_taker, &cells_at(parts, 0), stop_check),
    )?;

    let mut results = BTreeMap::<_, (u64, Vec<Pattern>)>::new();
    let is_wanted = |census: &Option<Census>| match (&wanted, census) {
        (Some(wanted), Some(census)) if options.dirty => wanted.iter().all(|(code, count)| census.count(code) >= count),
        (wanted, census) => wanted.is_none() || wanted == census,
    };
    for (parts, ending) in collisions.iter().zip(endings).filter(|(_, ending)| is_wanted(&ending.1)) {
        let (count, patterns) = results.entry(ending).or_default();
        *count += 1;
        patterns.extend((patterns.len() < options.limit).then(|| before_contact(parts, directions, &home)));
    }
    let result = |((kind, census), (collisions, patterns))| CollisionResult { kind, census, collisions, patterns };
    let mut results = Vec::from_iter(results.into_iter().map(result));
    results.sort_by_key(|result| (Reverse(result.collisions), result.census.as_ref().map(Census::total)));
    Ok(Collisions { gliders, collisions: collisions.len() as u64, results })
}

/// Life's glider, in each direction in which it flies under the rule as it does in Life.
fn flying_gliders(space: &RuleOnGrid) -> Result<Vec<PlacedOrbit>, Error> {
    let life = RuleOnGrid::new(&Rule::default(), Topology::plane());
    let orbit_in = |space| Orbit::find(space, cells_of(&Pattern::from_cells(GLIDER))?, |generation, _| generation <= 4);
    let glider = orbit_in(&life).expect("the glider flies in Life");
    let turned = Symmetry::ALL[..4].iter().map(|&turn| glider.oriented(Cell::images(turn)));
    let flies =
        |orbit: &Orbit| (0..4).all(|time| space.step(&orbit.phases[time], 0).into_iter().eq(orbit.at(time as i64 + 1)));
    let has_table = space.rule.table().is_some_and(|table| !table.lives(0));
    let gliders = Vec::from_iter(turned.filter(|orbit| has_table && flies(orbit)).map(PlacedOrbit::new));
    let unfit = || space.rule.unfit("colliding needs a rule of two states in which Life's glider flies".into());
    Some(gliders).filter(|gliders| !gliders.is_empty()).ok_or_else(unfit)
}

fn target_orbit(space: &RuleOnGrid, target: &Universe) -> Result<Option<PlacedOrbit>, Error> {
    if !target.topology().is_plane() {
        return Err(Error::Unsuitable("gliders come from afar, so they collide on the plane and not on a grid".into()));
    } else if target.bounds().is_none() {
        return Ok(None);
    }
    let goes_on = |generation: usize, cells: &[Cell]| generation <= LONGEST_PERIOD && cells.len() <= LARGEST_TARGET;
    let orbit = cells_of(&target.snapshot()).and_then(|cells| Orbit::find(space, cells, goes_on));
    let unsuitable = "the target must be a still life or an oscillator, of at most 10,000 cells and period 1,024";
    let orbit = orbit.filter(|orbit| orbit.shift == Cell::ZERO).ok_or(Error::Unsuitable(unsuitable.into()))?;
    Ok(Some(PlacedOrbit::new(orbit)))
}

fn census_of(space: &RuleOnGrid, object: &Pattern, stop_check: StopCheck) -> Result<Census, Error> {
    let identity = identify(
        &AgedUniverse::on_one_thread(space, object.clone(), 0)?.universe,
        PATIENCE,
        Control::checking(stop_check),
    )?;
    stop_check.check()?;
    let census = identity.census.or((identity.kind == Kind::Dies).then(Census::default));
    census.ok_or(Error::Unsuitable("what is to be made has no census, since it does not settle".into()))
}

/// Each different collision once, in an order that does not depend on the threads.
fn all_collisions(enumeration: &Enumeration, gliders: usize, threads: Threads) -> Result<Vec<Vec<Part>>, Error> {
    let (glider, target) = (0..enumeration.gliders, enumeration.gliders..enumeration.kinds.len());
    let pairs = enumeration.pairs(if target.is_empty() { glider.clone() } else { target.clone() }, true)?;
    if gliders + target.len() == 2 {
        return Ok(pairs.into_iter().filter(|pair| pair.collides).map(|pair| pair.parts.into()).collect());
    }
    let mut tasks = Vec::from_iter(pairs.into_iter().map(|pair| (pair, glider.clone())));
    if !target.is_empty() {
        // The two gliders may meet first. The target is never turned, so they are.
        tasks.extend(enumeration.pairs(glider, false)?.into_iter().map(|pair| (pair, target.clone())));
    }
    let (count, limit) = (AtomicUsize::new(0), memory::default_limit());
    let named = in_parallel(
        threads,
        &tasks,
        || (),
        |(), (pair, third)| {
            let name = |parts: Vec<Part>| (enumeration.space.canonical_shape(&cells_at(&parts, 0)), parts);
            let triples = enumeration.triples(pair, third.clone())?;
            let cells = triples.first().map_or(0, |parts| cells_at(parts, 0).len());
            let bytes = triples.len() * (BYTES_FOR_A_COLLISION + cells * size_of::<Cell>());
            if count.fetch_add(bytes, Ordering::Relaxed) + bytes > limit {
                return Err(Error::OutOfMemory);
            }
            Ok(Vec::from_iter(triples.into_iter().map(name)))
        },
    )?;
    let mut seen = HashSet::default();
    Ok(named.into_iter().flatten().filter_map(|(name, parts)| seen.insert(name).then_some(parts)).collect())
}

fn ending(
    census_taker: &mut CensusTaker,
    cells: &[Cell],
    stop_check: StopCheck,
) -> Result<(Kind, Option<Census>), Error> {
    stop_check.check()?;
    let pieces = Vec::from_iter(cells.iter().map(|cell| RowPiece { x: cell.x, y: cell.y, bits: 1 }));
    match census_taker.run(&pieces, u64::MAX)? {
        Outcome::Settled { .. } => {
            let mut census = Census::default();
            census_taker.found().for_each(|object| census.add(census_taker.apgcode(object), 1));
            Ok((if census.total() == 0 { Kind::Dies } else { Kind::Settles }, Some(census)))
        }
        Outcome::Unsettled(names) if names.iter().any(|name| name.starts_with("yl")) => Ok((Kind::Grows, None)),
        Outcome::Unsettled(_) => Ok((Kind::Unknown, None)),
    }
}

/// The parts at a time when all that are closing on each other are well apart, and any target is as it was given.
fn before_contact(parts: &[Part], first_target: usize, (dx, dy): &(BigInt, BigInt)) -> Pattern {
    let target = parts.iter().find(|part| part.kind == first_target).map(|part| &part.orbit);
    let are_apart = |time: &i64| {
        let is_clear = |one: &Part, other: &Part| {
            let near = within(one.orbit.cells(*time), 3);
            one.kind == other.kind || other.orbit.cells(*time).all(|cell| near.binary_search(&cell).is_err())
        };
        (1..parts.len()).all(|one| parts[..one].iter().all(|other| is_clear(&parts[one], other)))
    };
    let (start, period) = target.map_or((0, 1), |target| (target.start, target.orbit.period() as i64));
    let time = (1..).map(|periods| start - periods * period).find(are_apart).expect("they have come from afar");
    let cells = pattern_of(cells_at(parts, time));
    target.map_or(cells.clone(), |target| cells.translate(-dx - target.place.x, -dy - target.place.y))
}

/// The result of `work` for each item, in their order. Each thread has a state of its own.
fn in_parallel<T: Sync, S, R: Send>(
    threads: Threads,
    items: &[T],
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let next = AtomicUsize::new(0);
    let mut results = threads.run(items.len(), |threads| {
        let mut shares = Vec::from_iter((0..threads).map(|_| Vec::new()));
        for_each_share(&mut shares, |results| {
            let mut state = state();
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indices.take_while(|&index| index < items.len()) {
                results.push((index, work(&mut state, &items[index])?));
            }
            Ok(())
        })?;
        Ok::<_, Error>(Vec::from_iter(shares.into_iter().flatten()))
    })?;
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
