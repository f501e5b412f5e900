//! The library's front door: a pattern, its rule and its grid, at some generation.

mod control;
mod document;
mod fate;
mod lookahead;

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::OnceLock;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::engine::{Driver, Engine, Setup, Stopped, Threads};
use crate::kernel::Kernel;
use crate::stop_check::StopCheck;
use crate::{Bounds, EngineKind, Error, Pattern, Rule, Topology, memory};
pub use control::Control;
pub use fate::{CellFate, Reason};

/// A pattern that can be edited and advanced, to any generation and on any grid.
///
/// ```
/// use ticklife::{Pattern, Rule, Topology, Universe};
///
/// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
/// let mut universe = Universe::new(glider.clone(), Rule::default(), Topology::plane())?;
/// universe.advance(400)?;
/// assert_eq!(universe.snapshot(), glider.translate(100, 100));
/// # Ok::<(), ticklife::Error>(())
/// ```
pub struct Universe {
    rule: Rule,
    topology: Topology,
    generation: BigUint,
    settings: Settings,
    /// Holds the cells from the first advance until they are all replaced.
    driver: Option<Driver>,
    /// The engine that last held the cells, until the settings change.
    last_engine: Option<EngineKind>,
    /// Whether a deadline has cut short the start of the driver.
    was_start_cut: bool,
    /// The cells before `edits`. With a driver, this is filled only when somebody asks.
    pattern: OnceLock<Pattern>,
    /// Single cells that were set, kept apart because a pattern changes only as a whole.
    edits: BTreeMap<(i64, i64), u8>,
}

/// What a universe may use while it advances. None of it changes the result.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The engine.
    pub engine: EngineKind,
    /// The most threads. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes. The default is half of the memory that the process may use.
    pub memory: Option<usize>,
}

impl Universe {
    /// A universe at generation 0. Fails as [`set_pattern`](Self::set_pattern) does, or if the rule cannot run on the
    /// grid.
    pub fn new(pattern: Pattern, rule: Rule, topology: Topology) -> Result<Self, Error> {
        rule.check_grid(&topology)?;
        let mut universe = Self { rule, topology, ..Self::default() };
        universe.set_pattern(pattern)?;
        Ok(universe)
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Renumbers the present generation. The cells stay as they are.
    pub fn set_generation(&mut self, generation: impl Into<BigUint>) {
        self.release_engine();
        self.generation = generation.into();
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings. If they cannot be met, the next advance says so.
    pub fn set_settings(&mut self, settings: Settings) {
        self.release_engine();
        (self.settings, self.last_engine) = (settings, None);
    }

    /// The engine that holds the cells. Under [`EngineKind::Auto`] that is known from the first advance on.
    pub fn engine(&self) -> EngineKind {
        self.driver.as_ref().map(Driver::kind).or(self.last_engine).unwrap_or(self.settings.engine)
    }

    /// Takes the cells back from the engine and frees it, with all that it has learnt. The next advance starts a new one.
    pub fn release_engine(&mut self) {
        self.last_engine = self.driver.as_ref().map(Driver::kind).or(self.last_engine);
        self.replace_cells(self.snapshot());
    }

    /// The bytes that other work on the cells, such as a save, may take while the engine keeps its own.
    pub fn spare_memory(&self) -> usize {
        let (limit, used) = (memory::limit(self.settings.memory), self.driver.as_ref().map(|own| own.engine().bytes()));
        limit.saturating_sub(used.unwrap_or(0)).max(limit / 4)
    }

    /// The live cells now. Under a B0 rule, these are the cells that differ from the background.
    pub fn snapshot(&self) -> Pattern {
        if self.edits.is_empty() {
            return self.unedited().clone();
        }
        let (covered, drawn) = self.cells_set();
        self.unedited().difference(&covered).union(&drawn)
    }

    /// The live cells in a rectangle, with or without those around it. The work follows the rectangle, and not the
    /// whole pattern, so this is the way to draw a part of a large universe while it runs.
    pub fn snapshot_around(&self, region: &Bounds) -> Pattern {
        self.sole_holder().map_or_else(|| self.snapshot(), |engine| engine.snapshot_around(region))
    }

    /// Replaces every cell. Fails if a live cell lies outside the grid, or has a state that the rule lacks.
    pub fn set_pattern(&mut self, pattern: Pattern) -> Result<(), Error> {
        self.check_cells(&pattern)?;
        self.replace_cells(pattern);
        Ok(())
    }

    /// Kills the cells that are alive in `erased`, and then gives those that are alive in `drawn` their states there.
    ///
    /// The engine keeps what it has learnt. Fails, and changes nothing, as [`set_pattern`](Self::set_pattern) does.
    pub fn edit(&mut self, erased: &Pattern, drawn: &Pattern) -> Result<(), Error> {
        self.check_cells(drawn)?;
        self.apply_edits();
        let on_grid = erased.bounds().and_then(|bounds| self.topology.clip(&bounds));
        let erased = on_grid.map_or_else(Pattern::default, |bounds| erased.live().crop(&bounds));
        self.overwrite(&erased.union(&drawn.live()), drawn);
        Ok(())
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.sole_holder().map_or_else(|| self.snapshot().population(), Engine::population)
    }

    /// The smallest rectangle that holds the live cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.sole_holder().map_or_else(|| self.snapshot().bounds(), Engine::bounds)
    }

    /// The state of the cell at (`x`, `y`): 0 if it is dead or outside the grid.
    pub fn get(&self, x: i64, y: i64) -> u8 {
        self.edits.get(&(x, y)).copied().unwrap_or_else(|| self.unedited().get(x, y))
    }

    /// Sets the state of the cell at (`x`, `y`). Fails if the grid has no such cell or the rule no such state.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<(), Error> {
        self.check_state(state)?;
        self.topology.check_holds(&Bounds::new(x, y, x, y))?;
        self.edits.insert((x, y), state);
        Ok(())
    }

    /// Advances by exactly `generations`. [`advance_with`](Self::advance_with) takes larger numbers.
    ///
    /// Fails if the settings cannot be met. The universe is then on the last whole generation that it reached.
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.advance_with(&generations.into(), Control::default())
    }

    /// Advances by exactly `generations`, unless `control` or the limit on memory stops it.
    ///
    /// After any error the universe is on a whole generation, which [`generation`](Self::generation) names, and can
    /// be advanced further.
    pub fn advance_with(&mut self, generations: &BigUint, mut control: Control) -> Result<(), Error> {
        self.apply_edits();
        let (end, stop_check) = (&self.generation + generations, control.stop_check());
        // The engines that have run out of memory since the last stride that did not.
        let mut exhausted = Vec::new();
        loop {
            let remaining = &end - &self.generation;
            let driver = match &mut self.driver {
                Some(driver) => driver,
                None => {
                    let driver = self.start_driver(&exhausted, &stop_check)?;
                    self.driver.insert(driver)
                }
            };
            if remaining.is_zero() {
                return Ok(());
            }
            // Dropped first, so that a large board is not held twice.
            self.pattern.take();
            match driver.stride(&remaining, &stop_check) {
                Ok(done) => {
                    self.generation += done;
                    exhausted.clear();
                }
                Err(Stopped { done, cause }) => {
                    self.generation += done;
                    if cause != Error::OutOfMemory {
                        return Err(cause);
                    }
                    // Freeing the engine makes room for another, or else for saving the cells.
                    exhausted.push(driver.kind());
                    self.release_engine();
                    if self.generation == end {
                        return Ok(());
                    }
                }
            }
            control.report(self);
        }
    }

    /// Advances by `generations` as it is read, and gives the population at the start, after `every` so many, and at the
    /// end. It ends after any error. An `every` of 0 counts as 1.
    ///
    /// ```
    /// let mut diehard = ticklife::Universe::load("diehard")?;
    /// let series = diehard.populations(130u8.into(), 65u8.into(), Default::default());
    /// assert_eq!(series.collect::<Result<Vec<_>, _>>()?, [7u8, 23, 0].map(Into::into));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn populations(
        &mut self,
        generations: BigUint,
        every: BigUint,
        control: Control,
    ) -> impl Iterator<Item = Result<BigUint, Error>> {
        let (first, every, mut left) = (self.population(), every.max(1u8.into()), generations);
        let later = std::iter::from_fn(move || {
            let leg = Some((&left).min(&every).clone()).filter(|leg| !leg.is_zero())?;
            let advanced = self.advance_with(&leg, control.without_observer());
            left = if advanced.is_ok() { &left - leg } else { BigUint::zero() };
            Some(advanced.map(|()| self.population()))
        });
        std::iter::once(Ok(first)).chain(later)
    }

    fn start_driver(&mut self, exhausted: &[EngineKind], stop_check: &StopCheck) -> Result<Driver, Error> {
        let stop_check = stop_check.for_attempt(self.was_start_cut);
        let started = Driver::new(self.unedited(), self.setup(), self.settings.engine, exhausted, &stop_check);
        self.was_start_cut = matches!(started, Err(Error::TimedOut));
        started.map_err(|error| match error {
            Error::TooLarge { .. } | Error::Unsupported { .. } if !exhausted.is_empty() => Error::OutOfMemory,
            error => error,
        })
    }

    fn check_cells(&self, pattern: &Pattern) -> Result<(), Error> {
        if !self.topology.is_plane() {
            pattern.bounds().map_or(Ok(()), |bounds| self.topology.check_holds(&bounds))?;
        }
        // Its layers bound the states, and finding the highest takes a pass over them.
        if 1 << (pattern.layer_count() - 1) >= self.rule.states() {
            self.check_state(pattern.highest_state())?;
        }
        Ok(())
    }

    fn check_state(&self, state: u8) -> Result<(), Error> {
        if usize::from(state) < self.rule.states() { Ok(()) } else { Err(Error::NoSuchState(state)) }
    }

    fn setup(&self) -> Setup {
        let layers = self.rule.layers_reached_from(self.unedited().layer_count());
        Setup {
            rule: self.rule.clone(),
            kernel: Kernel::new(&self.rule, layers, fearless_simd::Level::new()),
            layers,
            topology: self.topology,
            phase: self.rule.phase_at(&self.generation, &self.topology),
            memory: memory::limit(self.settings.memory),
            threads: Threads::new(self.settings.threads),
        }
    }

    fn unedited(&self) -> &Pattern {
        self.pattern.get_or_init(|| self.driver.as_ref().map(|driver| driver.engine().snapshot()).unwrap_or_default())
    }

    /// The engine, unless the cells are to be had without it or have been changed since.
    fn sole_holder(&self) -> Option<&dyn Engine> {
        self.driver.as_ref().filter(|_| self.edits.is_empty() && self.pattern.get().is_none()).map(Driver::engine)
    }

    /// The single cells that were set, and those of them that are alive.
    fn cells_set(&self) -> (Pattern, Pattern) {
        let states = self.edits.iter().map(|(&(x, y), &state)| (x, y, state));
        (Pattern::from_cells(self.edits.keys().copied()), Pattern::from_states(states))
    }

    fn apply_edits(&mut self) {
        if !self.edits.is_empty() {
            let (covered, drawn) = self.cells_set();
            self.edits.clear();
            self.overwrite(&covered, &drawn);
        }
    }

    /// As [`Engine::edit`]. An engine that cannot take the edit gives way to a new one.
    fn overwrite(&mut self, covered: &Pattern, drawn: &Pattern) {
        if let Some(driver) = &mut self.driver {
            self.pattern.take();
            if driver.edit(covered, drawn).is_ok() {
                return;
            }
        }
        self.replace_cells(self.unedited().difference(covered).union(drawn));
    }

    fn replace_cells(&mut self, pattern: Pattern) {
        (self.driver, self.pattern, self.edits) = (None, pattern.into(), BTreeMap::new());
    }
}

/// An empty plane under Conway's rule.
impl Default for Universe {
    fn default() -> Self {
        Self {
            rule: Rule::default(),
            topology: Topology::plane(),
            generation: BigUint::zero(),
            settings: Settings::default(),
            driver: None,
            last_engine: None,
            was_start_cut: false,
            pattern: OnceLock::new(),
            edits: BTreeMap::new(),
        }
    }
}

/// The copy shares the cells, but not what an engine has learnt about their future.
impl Clone for Universe {
    fn clone(&self) -> Self {
        Self {
            rule: self.rule.clone(),
            topology: self.topology,
            generation: self.generation.clone(),
            settings: self.settings.clone(),
            pattern: self.snapshot().into(),
            ..Self::default()
        }
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &format_args!("{}", self.rule))
            .field("topology", &self.topology)
            .field("generation", &self.generation)
            .field("cells", &self.snapshot())
            .finish()
    }
}
