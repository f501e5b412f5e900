//! Following and stopping a long advance.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use web_time::Instant;

use super::Universe;

#[cfg(doc)]
use crate::Error;
use crate::stop_check::StopCheck;

/// Ways to follow and to stop [`Universe::advance_with`], and other long work.
///
/// ```
/// use std::time::Instant;
/// use ticklife::{Control, Error, Universe};
///
/// let mut acorn = Universe::load("acorn")?;
/// let stopped = acorn.advance_with(&5206u32.into(), Control::default().deadline(Instant::now()));
/// assert_eq!(stopped, Err(Error::TimedOut));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Control<'a> {
    stop_check: StopCheck<'a>,
    progress: Option<Observer<'a>>,
}

type Observer<'a> = Box<dyn FnMut(&Universe) + 'a>;

impl<'a> Control<'a> {
    /// Stops with [`Error::Cancelled`] soon after another thread or a signal handler sets `flag`.
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.stop_check.cancel = Some(flag);
        self
    }

    /// Stops with [`Error::TimedOut`] soon after `deadline`.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.stop_check.deadline = Some(deadline);
        self
    }

    /// Stops with [`Error::TimedOut`] soon after this much time from now.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.stop_check.deadline = Instant::now().checked_add(time);
        self
    }

    /// Shows the universe to `observer` at whole generations along the way, up to a thousand times a second.
    pub fn on_progress(mut self, observer: impl FnMut(&Universe) + 'a) -> Self {
        self.progress = Some(Box::new(observer));
        self
    }
}

impl fmt::Debug for Control<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StopCheck { cancel, deadline, .. } = self.stop_check;
        f.debug_struct("Control").field("cancel", &cancel).field("deadline", &deadline).finish_non_exhaustive()
    }
}

/// For a caller that makes several advances under one control.
impl<'a> Control<'a> {
    pub(crate) fn without_observer(&self) -> Self {
        Self::checking(self.stop_check)
    }

    pub(crate) fn checking(stop_check: StopCheck<'a>) -> Self {
        Self { stop_check, progress: None }
    }

    pub(crate) fn stop_check(&self) -> StopCheck<'a> {
        self.stop_check
    }

    pub(crate) fn report(&mut self, universe: &Universe) {
        if let Some(observer) = &mut self.progress {
            observer(universe);
        }
    }
}
