//! The threads that engines share.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, memory};

/// A number of threads. None is started until some work is large enough to gain from them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Threads(usize);

impl Threads {
    /// `wanted` threads, or one for each core.
    pub fn new(wanted: Option<NonZeroUsize>) -> Self {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        // Threads beyond the cores would only slow things down; a few are allowed so that any machine can test them.
        // Each maps a stack, which must not use up a small address space.
        Self(wanted.map_or_else(|| *CORES, |wanted| wanted.get().min(CORES.max(8))))
            .at_most(memory::address_space() / (32 << 20))
    }

    /// No more than so many, but at least one.
    pub fn at_most(self, most: usize) -> Self {
        Self(self.0.min(most).max(1))
    }

    /// Calls `work` with the number of threads that it should use, which is at most `useful`. If that is more than
    /// one, `work` runs inside a pool that it has to itself, so that long work keeps no other universe waiting.
    pub fn run<R: Send>(self, useful: usize, work: impl FnOnce(usize) -> R + Send) -> R {
        /// The pools that are not in use, each with the process that started it. A fork, such as Python's
        /// `multiprocessing` makes, has none of its parent's threads.
        static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());
        let threads = useful.min(self.0);
        if threads <= 1 {
            return work(1);
        }
        let (idle, process) = (|| IDLE.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
        let suits = |(owner, pool): &mut (u32, ThreadPool)| (*owner, pool.current_num_threads()) == (process, self.0);
        let kept = idle().extract_if(.., suits).next().map(|(_, pool)| pool);
        // The system may refuse to start threads.
        let Some(pool) = kept.or_else(|| ThreadPoolBuilder::new().num_threads(self.0).build().ok()) else {
            return work(1);
        };
        let result = pool.install(|| work(threads));
        idle().push((process, pool));
        result
    }
}

/// Does the work of each thread's share, from within [`Threads::run`]. A single share runs here, where there is no pool.
pub(crate) fn for_each_share<T: Send>(
    shares: &mut [T],
    work: impl Fn(&mut T) -> Result<(), Error> + Sync + Send,
) -> Result<(), Error> {
    match shares {
        [own] => work(own),
        _ => shares.par_iter_mut().try_for_each(work),
    }
}
