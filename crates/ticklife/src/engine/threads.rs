//! The threads that engines share.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A number of threads. None is started until some work is large enough to gain from them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Threads(usize);

impl Threads {
    /// `wanted` threads, or one for each core.
    pub fn new(wanted: Option<NonZeroUsize>) -> Self {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        // Threads beyond the cores would only slow things down; a few are allowed so that any machine can test them.
        Self(wanted.map_or_else(|| *CORES, |wanted| wanted.get().min(CORES.max(8))))
    }

    /// Calls `work` with the number of threads that it should use, which is at most `useful`. If that is more than
    /// one, `work` runs inside their pool.
    pub fn run<R: Send>(self, useful: usize, work: impl FnOnce(usize) -> R + Send) -> R {
        let threads = useful.min(self.0);
        match (threads > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| work(threads)),
            None => work(1),
        }
    }

    /// As [`Self::run`], on threads of its own: for work so long that it must not keep others out of the pool.
    pub fn run_apart<R: Send>(self, useful: usize, work: impl FnOnce(usize) -> R + Send) -> R {
        let threads = useful.min(self.0);
        match (threads > 1).then(|| start_pool(threads)).flatten() {
            Some(pool) => pool.install(|| work(threads)),
            None => work(1),
        }
    }

    fn pool(self) -> Option<Arc<ThreadPool>> {
        /// By process and size. A fork, such as Python's `multiprocessing` makes, has none of its parent's threads.
        type Pools = BTreeMap<(u32, usize), Option<Arc<ThreadPool>>>;
        static POOLS: Mutex<Pools> = Mutex::new(BTreeMap::new());
        let key = (std::process::id(), self.0);
        let start = || start_pool(self.0).map(Arc::new);
        POOLS.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(start).clone()
    }
}

/// `None` if the system will not start the threads.
fn start_pool(threads: usize) -> Option<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().ok()
}
