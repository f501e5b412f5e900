//! The reasons for long work to stop that come from outside it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use crate::Error;

/// Long work checks this every millisecond or so.
#[derive(Clone, Copy, Default)]
pub(crate) struct StopCheck<'a> {
    pub cancel: Option<&'a AtomicBool>,
    pub deadline: Option<Instant>,
}

impl StopCheck<'_> {
    /// For work that is lost if it is stopped. It may pass the deadline by a little, which is enough for most. If it
    /// `was_cut` before, it ignores the deadline, so that it is sure to be finished.
    pub fn for_attempt(self, was_cut: bool) -> Self {
        let grace = Duration::from_millis(300);
        Self { deadline: self.deadline.filter(|_| !was_cut).and_then(|deadline| deadline.checked_add(grace)), ..self }
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            Err(Error::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::TimedOut)
        } else {
            Ok(())
        }
    }
}

/// A check that is cheap enough for any loop, since it looks only now and then.
pub(crate) struct SampledCheck<'a> {
    stop_check: StopCheck<'a>,
    calls: u32,
    /// Why the work was told to stop, if it was.
    pub outcome: Result<(), Error>,
}

impl<'a> SampledCheck<'a> {
    pub fn new(stop_check: StopCheck<'a>) -> Self {
        Self { stop_check, calls: 0, outcome: Ok(()) }
    }

    #[inline]
    pub fn goes_on(&mut self) -> bool {
        self.calls = self.calls.wrapping_add(1);
        if self.calls.is_multiple_of(4096) && self.outcome.is_ok() {
            self.outcome = self.stop_check.check();
        }
        self.outcome.is_ok()
    }
}
