//! `Timeline`, against a plain list of every generation.

use std::sync::atomic::{AtomicBool, Ordering};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ticklife::{BigUint, Bounds, Control, Error, Pattern, Timeline, Topology, Universe};

const PLENTY: usize = 1 << 30;

fn universe(cells: Pattern, rule: &str, topology: Topology) -> Universe {
    Universe::new(cells, rule.parse().unwrap(), topology).unwrap()
}

fn soup(side: u32, seed: u64) -> Pattern {
    Pattern::random(side, side, 0.5, seed).unwrap().translate(-i64::from(side / 2), -i64::from(side / 2))
}

fn glider() -> Pattern {
    Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

fn glider_timeline(budget: usize) -> Timeline {
    Timeline::new(universe(glider(), "B3/S23", Topology::plane()), budget).unwrap()
}

/// Every generation, kept whole.
struct History {
    generations: Vec<Universe>,
    start: usize,
    now: usize,
}

impl History {
    fn seek(&mut self, generation: usize) {
        while self.generations.len() <= generation {
            let mut next = self.generations.last().unwrap().clone();
            next.advance(1).unwrap();
            self.generations.push(next);
        }
        self.now = generation;
    }

    fn present(&self) -> Pattern {
        self.generations[self.now].snapshot()
    }

    fn edit(&mut self, cells: Pattern) {
        if cells != self.present() {
            self.generations.truncate(self.now + 1);
            self.generations[self.now].set_pattern(cells).unwrap();
        }
    }
}

#[derive(Debug, Clone)]
enum Action {
    Seek(usize),
    Step(isize),
    /// Cancelled at the first report of progress.
    BrokenSeek(usize),
    Set(i64, i64, u8),
    Paste(u64),
    Replace(u64),
    ForgetPast,
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        6 => (0..90usize).prop_map(Action::Seek),
        10 => (-3..3isize).prop_map(Action::Step),
        3 => (0..90usize).prop_map(Action::BrokenSeek),
        5 => (-8..8i64, -8..8i64, 0..=1u8).prop_map(|(x, y, state)| Action::Set(x, y, state)),
        2 => any::<u64>().prop_map(Action::Paste),
        2 => any::<u64>().prop_map(Action::Replace),
        1 => Just(Action::ForgetPast),
    ]
}

/// Does the same to both. `origin` is the generation that the history counts as 0.
fn perform(action: Action, timeline: &mut Timeline, history: &mut History, origin: &BigUint) {
    let fitted = |outcome: Result<(), Error>| match outcome {
        Err(Error::TooLarge { .. }) => false,
        other => other.map(|()| true).unwrap(),
    };
    match action {
        Action::Seek(to) | Action::BrokenSeek(to) if to < history.start => {
            let refusal = Err(Error::BeforeStart(origin + history.start));
            assert_eq!(timeline.seek_with(&(origin + to), Control::default()), refusal);
        }
        Action::Seek(to) => {
            let check = |seen: &Universe| {
                history.seek((seen.generation() - origin).try_into().unwrap());
                assert_eq!(seen.snapshot(), history.present());
            };
            timeline.seek_with(&(origin + to), Control::default().on_progress(check)).unwrap();
            history.seek(to);
        }
        Action::Step(by) => {
            let to = history.now.saturating_add_signed(by).max(history.start);
            timeline.seek_with(&(origin + to), Control::default()).unwrap();
            history.seek(to);
        }
        Action::BrokenSeek(to) => {
            let flag = AtomicBool::new(false);
            let control = Control::default().cancel_on(&flag).on_progress(|_| flag.store(true, Ordering::Relaxed));
            let outcome = timeline.seek_with(&(origin + to), control);
            history.seek((timeline.universe().generation() - origin).try_into().unwrap());
            assert!(if outcome == Err(Error::Cancelled) { history.now <= to } else { history.now == to });
        }
        Action::Set(x, y, state) => {
            let (old, cell) = (history.present(), Pattern::from_cells([(x, y)]));
            if fitted(timeline.set(x, y, state)) {
                history.edit(if state == 1 { old.union(&cell) } else { old.difference(&cell) });
            }
        }
        Action::Paste(seed) | Action::Replace(seed) => {
            let cells = match action {
                Action::Paste(_) => history.present().difference(&soup(4, !seed)).union(&soup(4, seed)),
                _ => soup(20, seed),
            };
            if fitted(timeline.set_pattern(cells.clone())) {
                history.edit(cells);
            }
        }
        Action::ForgetPast => {
            if fitted(timeline.forget_past()) {
                history.start = history.now;
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_timeline_finds_the_cells_that_were_there(
        seed: u64,
        rule in prop::sample::select(vec!["B3/S23", "B36/S23", "B017/S01"]),
        topology in prop::sample::select(vec![
            Topology::plane(), Topology::board(97, 83).unwrap(), Topology::torus(80, 131).unwrap(),
        ]),
        origin in prop::sample::select(vec![BigUint::ZERO, 7u8.into(), BigUint::from(10u8).pow(30)]),
        spare in prop::sample::select(vec![0, 2_000, 15_000, 60_000, PLENTY]),
        actions in prop::collection::vec(action(), 40),
    ) {
        let mut start = universe(soup(80, seed), rule, topology);
        start.set_generation(origin.clone());
        let budget = Timeline::new(start.clone(), PLENTY).unwrap().bytes() + spare;
        let mut timeline = Timeline::new(start.clone(), budget).unwrap();
        let mut history = History { generations: vec![start], start: 0, now: 0 };
        for action in actions {
            perform(action, &mut timeline, &mut history, &origin);
            prop_assert!(timeline.bytes() <= budget);
            let places = [history.start, history.now, history.generations.len() - 1].map(|place| &origin + place);
            prop_assert_eq!([timeline.start(), timeline.universe().generation(), timeline.end()], places.each_ref());
            prop_assert_eq!(timeline.universe().snapshot(), history.present());
        }
    }
}

#[test]
fn an_edit_in_the_past_discards_the_future() {
    let mut timeline = glider_timeline(PLENTY);
    timeline.seek(40).unwrap();
    timeline.set(-20, -20, 1).unwrap();
    timeline.seek(20).unwrap();
    timeline.set(-30, -30, 0).unwrap();
    assert_eq!(timeline.end(), &40u8.into(), "that changed no cell");
    timeline.set(-30, -30, 1).unwrap();
    assert_eq!(timeline.end(), &20u8.into());
    timeline.seek(40).unwrap();
    assert_eq!(timeline.universe().snapshot(), glider().translate(10, 10));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut timeline = Timeline::new(universe(glider(), "B3/S23", Topology::torus(8, 8).unwrap()), PLENTY).unwrap();
    timeline.seek(32).unwrap();
    timeline.seek(0).unwrap();
    assert_eq!(timeline.set(0, 0, 2), Err(Error::NoSuchState(2)));
    for outcome in [timeline.set(9, 0, 0), timeline.set(9, 0, 1), timeline.set_pattern(glider().translate(9, 0))] {
        assert!(matches!(outcome, Err(Error::OutsideGrid { .. })));
    }
    assert_eq!((timeline.end(), timeline.universe().snapshot()), (&32u8.into(), glider()));
}

#[test]
fn edits_past_the_budget_are_refused_until_the_past_is_forgotten() {
    assert!(matches!(Timeline::new(Universe::default(), 1), Err(Error::TooLarge { .. })));
    let mut timeline = glider_timeline(20_000);
    let refused =
        (1..1000).find(|&generation| timeline.seek(generation).and(timeline.set(-9, -9, 1)).is_err()).unwrap();
    assert!(refused > 50 && timeline.bytes() <= 20_000);
    assert!(matches!(timeline.set(-9, -9, 1), Err(Error::TooLarge { .. })));
    assert_eq!(timeline.universe().get(-9, -9), 0);
    timeline.forget_past().unwrap();
    timeline.set(-9, -9, 1).unwrap();
    assert_eq!(timeline.seek(0), Err(Error::BeforeStart(refused.into())));
}

#[test]
fn a_small_change_to_a_large_pattern_takes_little_room() {
    let start = universe(soup(512, 1), "B3/S23", Topology::plane());
    let budget = Timeline::new(start.clone(), PLENTY).unwrap().bytes() + 10_000;
    let mut timeline = Timeline::new(start, budget).unwrap();
    timeline.seek(1).unwrap();
    let cells = timeline.universe().snapshot();
    let edited = cells.difference(&cells.crop(&Bounds::new(0, 0, 9, 9))).union(&glider());
    timeline.set_pattern(edited.clone()).unwrap();
    timeline.seek(0).unwrap();
    timeline.seek(1).unwrap();
    assert_eq!(timeline.universe().snapshot(), edited);
}

#[test]
fn a_drawing_is_kept_as_few_edits() {
    let mut timeline = glider_timeline(64 << 10);
    for x in 0..2000 {
        timeline.edit(&Pattern::from_cells([(x - 7, 20 + x % 3)]), &Pattern::from_cells([(x, 20 + x % 2)])).unwrap();
    }
    let drawing = timeline.universe().snapshot();
    timeline.seek(1).unwrap();
    timeline.seek(0).unwrap();
    assert_eq!(timeline.universe().snapshot(), drawing);
}

#[test]
fn stepping_back_often_lands_on_a_keyframe() {
    let mut timeline = glider_timeline(PLENTY);
    timeline.seek(500).unwrap();
    let replays = (0..500u32).rev().filter(|&generation| {
        let mut replayed = false;
        timeline.seek_with(&generation.into(), Control::default().on_progress(|_| replayed = true)).unwrap();
        replayed
    });
    assert!(replays.count() <= 250);
}

#[test]
fn far_generations_and_their_edits_are_found_again() {
    let mut timeline = Timeline::new(Universe::load("gosper-gun").unwrap(), 1 << 20).unwrap();
    let far = BigUint::from(10u8).pow(30);
    timeline.seek_with(&far, Control::default()).unwrap();
    let mut expected = timeline.universe().clone();
    timeline.set(-100, -100, 1).unwrap();
    expected.set(-100, -100, 1).unwrap();
    for generation in [&far * 2u8, &far - 1u8, &far - 2u8, 30u8.into()] {
        timeline.seek_with(&generation, Control::default()).unwrap();
        let mut unbroken = Universe::load("gosper-gun").unwrap();
        unbroken.advance_with(&generation, Control::default()).unwrap();
        assert_eq!(timeline.universe().snapshot(), unbroken.snapshot());
    }
    timeline.seek_with(&far, Control::default()).unwrap();
    assert_eq!(timeline.universe().snapshot(), expected.snapshot());
    assert!(timeline.bytes() <= 1 << 20);
}
