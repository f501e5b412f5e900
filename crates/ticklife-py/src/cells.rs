//! The cells of a universe that never changes, kept so that a loop of short advances is nearly as fast as one long one.
//!
//! The library's universe changes in place, and its engine learns as it goes. Starting a new engine for each call would
//! be slow, and keeping one in every value would hoard memory. So only the result of the latest advance keeps its engine,
//! and hands it on if it is the next to be advanced.
//!
//! Copying the cells out of the engine at each hand-over would be slow too, and the old value is seldom looked at again.
//! So a value only remembers an earlier copy, from which its own cells take little time to work out.
//!
//! Nothing here ever waits for a lock. Whoever finds one taken works from that copy instead, so a forked process cannot
//! hang on a lock that it has inherited.

use std::mem;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use ticklife::format::Document;
use ticklife::{BigUint, Control, Error, Pattern, Settings, Universe};

/// A new copy is made once the advances since the last have taken this many times as long as it did.
const WORK_FOR_A_COPY: u32 = 16;
/// Or after so many generations, since a new engine may need far longer for them than one that knows the pattern.
const GENERATIONS_FOR_A_COPY: u32 = 256;

static LATEST: Mutex<Weak<Cells>> = Mutex::new(Weak::new());

pub struct Cells {
    /// The rule, the grid and the cells, at this generation or an earlier one.
    copy: Arc<Document>,
    generation: BigUint,
    /// The time that may still be spent advancing before a new copy is due.
    until_copy: Duration,
    /// The universe at this generation, if that is at hand. Only that of the latest advance has an engine.
    present: Mutex<Option<Universe>>,
    /// What these were advanced from. If that is still in use, the caller is keeping the values that it passes.
    parent: Weak<Cells>,
}

/// An advance that is under way.
pub struct Advance {
    from: Arc<Cells>,
    universe: Universe,
    end: BigUint,
    copy: Arc<Document>,
    until_copy: Duration,
}

impl Cells {
    /// Fails if the cells do not suit the rule or the grid.
    pub fn new(document: Document) -> Result<Arc<Self>, Error> {
        let present = Some(Universe::from_document(document.clone())?).into();
        let (generation, copy) = (document.generation.clone(), Arc::new(document));
        Ok(Arc::new(Self { copy, generation, until_copy: Duration::ZERO, present, parent: Weak::new() }))
    }

    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The memory that the cells take, as of the last copy.
    pub fn bytes(&self) -> usize {
        self.copy.pattern.bytes()
    }

    pub fn pattern(&self) -> Pattern {
        if self.copy.generation == self.generation { self.copy.pattern.clone() } else { self.read(Universe::snapshot) }
    }

    pub fn read<T>(&self, look: impl FnOnce(&Universe) -> T) -> T {
        match self.present.try_lock() {
            Ok(mut present) => look(present.get_or_insert_with(|| self.worked_out())),
            Err(_) => look(&self.worked_out()),
        }
    }

    fn worked_out(&self) -> Universe {
        let mut universe = Universe::from_document(Document::clone(&self.copy)).expect("the copy is of a universe");
        if self.copy.generation != self.generation {
            let generations = &self.generation - &self.copy.generation;
            universe.advance_with(&generations, Control::default()).expect("it was advanced so far before");
            universe.release_engine();
        }
        universe
    }

    /// Takes the universe with its engine, if it has one.
    pub fn begin_advance(self: &Arc<Self>, generations: &BigUint, settings: Settings) -> Advance {
        let taken = self.present.try_lock().ok().and_then(|mut present| {
            let is_wanted_again = self.parent.strong_count() > 0;
            let left = present.as_ref().filter(|_| is_wanted_again).cloned();
            mem::replace(&mut *present, left)
        });
        replace_latest(Weak::new());
        let mut universe = taken.unwrap_or_else(|| self.worked_out());
        if *universe.settings() != settings {
            universe.set_settings(settings);
        }
        let (end, copy, until_copy) = (&self.generation + generations, self.copy.clone(), self.until_copy);
        Advance { from: self.clone(), universe, end, copy, until_copy }
    }
}

impl Advance {
    /// Goes on to the end, unless it is stopped. It can then be called again.
    pub fn go_on(&mut self, control: Control) -> Result<(), Error> {
        let left = &self.end - self.universe.generation();
        self.timed(|universe| universe.advance_with(&left, control))
    }

    fn timed<T>(&mut self, work: impl FnOnce(&mut Universe) -> T) -> T {
        let (began, result) = (Instant::now(), work(&mut self.universe));
        self.until_copy = self.until_copy.saturating_sub(began.elapsed());
        result
    }

    /// The cells of the last whole generation.
    pub fn finish(mut self) -> Arc<Cells> {
        // Cells are worked out again only under the default limit on memory, so that doing so cannot fail.
        let is_far = self.universe.generation() - &self.copy.generation > GENERATIONS_FOR_A_COPY.into();
        if self.until_copy.is_zero() || is_far || self.universe.settings().memory.is_some() {
            let began = Instant::now();
            self.copy = self.universe.to_document().into();
            self.until_copy = began.elapsed() * WORK_FOR_A_COPY;
        }
        let cells = Arc::new(Cells {
            copy: self.copy,
            generation: self.universe.generation().clone(),
            until_copy: self.until_copy,
            present: Some(self.universe).into(),
            parent: Arc::downgrade(&self.from),
        });
        replace_latest(Arc::downgrade(&cells));
        cells
    }
}

/// Frees the engine of the cells that were the latest.
fn replace_latest(cells: Weak<Cells>) {
    let before = LATEST.try_lock().ok().and_then(|mut latest| mem::replace(&mut *latest, cells).upgrade());
    if let Some(Ok(mut present)) = before.as_ref().map(|before| before.present.try_lock()) {
        present.iter_mut().for_each(Universe::release_engine);
    }
}
