//! The reasons for long work to stop that come from outside it.

use std::sync::atomic::{AtomicBool, Ordering};

use web_time::Instant;

use crate::Error;

/// Long work checks this every millisecond or so.
#[derive(Clone, Copy, Default)]
pub(crate) struct StopCheck<'a> {
    pub cancel: Option<&'a AtomicBool>,
    pub deadline: Option<Instant>,
}

impl StopCheck<'_> {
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
