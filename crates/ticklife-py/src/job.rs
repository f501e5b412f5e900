//! Long work that leaves the GIL free and obeys Ctrl-C.
//!
//! Python runs signal handlers only on its main thread, and only when asked. So the work gets a thread of its own, and
//! the caller wakes now and then to ask.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;
use ticklife::{Control, Settings};

use crate::errors::OrRaise;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// An exception for Python to raise once it has put away the partial result that comes with it.
pub type Stop = Option<Py<PyBaseException>>;

/// The arguments `engine`, `threads`, `memory` and `timeout`.
pub struct Resources {
    pub settings: Settings,
    pub timeout: Option<f64>,
}

impl FromPyObject<'_, '_> for Resources {
    type Error = PyErr;

    fn extract(tuple: Borrowed<PyAny>) -> PyResult<Self> {
        let (engine, threads, memory, timeout): (String, Option<NonZeroUsize>, _, _) = tuple.extract()?;
        let mut settings = Settings::default();
        (settings.engine, settings.threads, settings.memory) = (engine.parse().or_raise()?, threads, memory);
        Ok(Self { settings, timeout })
    }
}

/// On Ctrl-C this raises at once. Work that does not look at the flag then runs out unseen.
pub fn run<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    Job::start(work)?.wait(py)?
}

/// The same, but work that `is_quick` runs on this thread, since starting another would take longer.
pub fn run_unless_quick<T: Send + 'static>(
    py: Python,
    is_quick: bool,
    work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if is_quick { py.detach(|| work(&AtomicBool::new(false))) } else { run(py, work) }
}

/// For work that borrows an array. On Ctrl-C this waits for the work to stop, and then raises.
pub fn run_borrowing<T: Send>(py: Python, work: impl FnOnce(&AtomicBool) -> T + Send) -> PyResult<T> {
    let (mut job, work) = Job::new(work);
    thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        job.wait(py)
    })
}

/// On Ctrl-C this waits for the work to stop, and returns what it has done. A second Ctrl-C raises at once.
pub fn run_keeping_partial<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> T + Send + 'static,
) -> PyResult<(T, Option<PyErr>)> {
    let mut job = Job::start(work)?;
    match job.wait(py) {
        Ok(result) => Ok((result, None)),
        Err(interruption) => Ok((job.wait(py)?, Some(interruption))),
    }
}

/// Stops at the flag, or after so many seconds.
pub fn control(cancel: &AtomicBool, timeout: Option<f64>) -> Control<'_> {
    let deadline = timeout.and_then(|seconds| Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?));
    deadline.into_iter().fold(Control::default().cancel_on(cancel), Control::deadline)
}

struct Job<T> {
    cancel: Arc<AtomicBool>,
    /// The work's result, or its panic.
    result: Receiver<thread::Result<T>>,
}

impl<T: Send> Job<T> {
    /// The job, and what its thread is to run.
    fn new(work: impl FnOnce(&AtomicBool) -> T + Send) -> (Self, impl FnOnce() + Send) {
        let (cancel, (sender, result)) = (Arc::new(AtomicBool::new(false)), mpsc::sync_channel(1));
        let flag = cancel.clone();
        (Self { cancel, result }, move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&flag))))))
    }

    fn start(work: impl FnOnce(&AtomicBool) -> T + Send + 'static) -> PyResult<Self>
    where
        T: 'static,
    {
        let (job, work) = Self::new(work);
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
        Ok(job)
    }

    /// Fails, and cancels the work, if a signal's handler raises.
    fn wait(&mut self, py: Python) -> PyResult<T> {
        loop {
            let result = &mut self.result;
            match py.detach(move || result.recv_timeout(BETWEEN_LOOKS)) {
                Ok(result) => return Ok(result.unwrap_or_else(|panic| resume_unwind(panic))),
                Err(_) => py.check_signals().inspect_err(|_| self.cancel.store(true, Ordering::SeqCst))?,
            }
        }
    }
}
