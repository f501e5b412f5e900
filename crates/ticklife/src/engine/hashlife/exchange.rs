//! Where work passes from a busy worker to an idle one.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::store::FutureSpan;
use super::table::PaddedCounter;
use super::task::Task;
use crate::pattern::Id;

/// Half of a shorter queue is done sooner than it is handed over.
const SHORTEST_SHARED: usize = 8;

/// Holds at most one offer.
#[derive(Default)]
pub(super) struct WorkExchange {
    /// The highest level on which an idle worker would take work, or 0. It is only a hint.
    wanted: PaddedCounter,
    /// The level of the offer, or 0.
    offered: PaddedCounter,
    offer: Mutex<(FutureSpan, Vec<Id>)>,
}

impl WorkExchange {
    /// Offers half of a new task, if someone wants it.
    #[inline(always)]
    pub fn share(&self, task: &mut Task) {
        if task.queue.len() >= SHORTEST_SHARED
            && self.wanted.0.load(Relaxed) >= task.level
            && let Some(mut offer) = self.offer.try_lock().ok().filter(|offer| offer.1.is_empty())
        {
            let kept = task.queue.len() / 2;
            offer.0 = task.span;
            offer.1.extend_from_slice(&task.queue[kept..]);
            task.queue.set_len(kept);
            self.stop_asking();
            self.offered.0.store(task.level, Relaxed);
        }
    }

    /// Makes `task` of the offer, if there is one on the `highest` level or below.
    pub fn take(&self, highest: usize, task: &mut Task) -> bool {
        let suits = || (1..=highest).contains(&self.offered.0.load(Relaxed));
        let Some(mut offer) = suits().then(|| self.offer.try_lock().ok()).flatten().filter(|_| suits()) else {
            return false;
        };
        (task.level, task.span) = (self.offered.0.swap(0, Relaxed), offer.0);
        task.queue.set_len(offer.1.len()).copy_from_slice(&offer.1);
        offer.1.clear();
        true
    }

    /// Asks for work on the `highest` level or below. It lapses when anyone stops asking, so it must be repeated.
    pub fn ask(&self, highest: usize) {
        if self.wanted.0.load(Relaxed) < highest {
            self.wanted.0.store(highest, Relaxed);
        }
    }

    pub fn stop_asking(&self) {
        self.wanted.0.store(0, Relaxed);
    }
}
