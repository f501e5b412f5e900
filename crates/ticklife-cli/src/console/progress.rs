//! The progress bar. It appears only on a terminal, and only once the work has taken a second.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use num_traits::ToPrimitive;
use ticklife::BigUint;
use ticklife::count::in_brief;

const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);
/// The length of the bar, in its own units.
const FULL: u64 = 1_000_000;
/// A longer estimate says nothing: on a far future the engine speeds up as it goes.
const LONGEST_ESTIMATE: Duration = Duration::from_secs(24 * 3600);

static BAR: OnceLock<Option<ProgressBar>> = OnceLock::new();

fn bar() -> Option<&'static ProgressBar> {
    let start = || {
        let bar = ProgressBar::with_draw_target(Some(FULL), ProgressDrawTarget::hidden());
        let shown = bar.clone();
        // A thread keeps the clock going through a step or a file that takes long.
        let draw = move || {
            thread::sleep(DELAY);
            shown.set_draw_target(ProgressDrawTarget::stderr());
            while !shown.is_finished() {
                shown.tick();
                thread::sleep(REFRESH);
            }
        };
        thread::Builder::new().spawn(draw).ok().map(|_| bar)
    };
    BAR.get_or_init(|| io::stderr().is_terminal().then(start).flatten()).as_ref()
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

/// Names work whose length is not known.
pub fn activity(name: &'static str) {
    if let Some(bar) = bar() {
        bar.set_style(style("{elapsed_precise} {wide_msg}"));
        bar.set_message(name);
    }
}

/// Takes the bar off the screen while `print` runs.
pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
    match BAR.get() {
        Some(Some(bar)) => bar.suspend(print),
        _ => print(),
    }
}

pub fn finish() {
    if let Some(Some(bar)) = BAR.get() {
        bar.finish_and_clear();
    }
}

/// Shows how far a run has come from one generation to another, or how many soups a search has done.
pub struct Gauge {
    unit: &'static str,
    start: BigUint,
    end: BigUint,
    began: Instant,
    due: Instant,
}

impl Gauge {
    pub fn new(unit: &'static str, start: &BigUint, end: &BigUint) -> Self {
        let now = Instant::now();
        let mut gauge = Self { unit, start: start.clone(), end: end.clone(), began: now, due: now };
        if let Some(bar) = bar() {
            bar.set_style(style("{elapsed_precise} [{bar:16}] {percent:>2}% {wide_msg}"));
        }
        gauge.show(start);
        gauge
    }

    pub fn show(&mut self, generation: &BigUint) {
        let Some(bar) = bar().filter(|_| Instant::now() >= self.due && self.end > self.start) else { return };
        self.due = Instant::now() + REFRESH;
        let done = ((generation - &self.start) * FULL / (&self.end - &self.start)).to_u64().unwrap_or(FULL);
        let left = (done > 0).then(|| self.began.elapsed().mul_f64((FULL - done) as f64 / done as f64));
        let left = left.filter(|left| *left < LONGEST_ESTIMATE).map(|left| format!(", {:#} left", HumanDuration(left)));
        let (generation, end) = (in_brief(generation), in_brief(&self.end));
        bar.set_position(done);
        bar.set_message(format!("{} {generation} of {end}{}", self.unit, left.unwrap_or_default()));
    }
}
