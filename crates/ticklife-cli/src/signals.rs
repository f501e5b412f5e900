//! Ctrl-C and SIGTERM.
//!
//! A signal ends the program at once, unless there is work to lose. Then the first only asks the work to stop, and a
//! later one ends the program.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ticklife::{Control, Error};

use crate::status::Status;

/// Signals this close together count as one: `timeout` signals both the program and its process group.
const ECHO: Duration = Duration::from_millis(500);

static DEFERRED: AtomicBool = AtomicBool::new(false);
static RECEIVED: AtomicBool = AtomicBool::new(false);
static STATE: Mutex<State> = Mutex::new(State { first_at: None, unfinished: None, listener: None });

struct State {
    /// When the first signal came.
    first_at: Option<Instant>,
    /// The path of a half-written file.
    unfinished: Option<PathBuf>,
    /// Told of every signal, by a command that waits for messages and so cannot look at a flag.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has other signals"))]
    listener: Option<Box<dyn Fn(i32) + Send>>,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
static HANDLE: std::sync::OnceLock<signal_hook::iterator::Handle> = std::sync::OnceLock::new();

/// Starts the thread that receives signals. If that fails, they keep their usual effect.
#[cfg(unix)]
pub fn install() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([0; 0]) else { return };
    let handle = HANDLE.get_or_init(|| signals.handle());
    let receive = move || {
        for signal in &mut signals {
            if signal == SIGINT || signal == SIGTERM {
                interrupt();
            }
            state().listener.iter().for_each(|listener| listener(signal));
        }
    };
    if std::thread::Builder::new().name("signals".into()).stack_size(64 << 10).spawn(receive).is_ok() {
        let _ = handle.add_signal(SIGINT).and(handle.add_signal(SIGTERM));
    }
}

/// Windows has no signals that `signal-hook` can wait for.
#[cfg(windows)]
pub fn install() {
    let _ = ctrlc::set_handler(interrupt);
}

/// From now on `listener` is told of SIGINT, SIGTERM and these other signals.
#[cfg(unix)]
pub fn listen(others: &[i32], listener: impl Fn(i32) + Send + 'static) -> std::io::Result<()> {
    state().listener = Some(Box::new(listener));
    HANDLE.get().into_iter().try_for_each(|handle| others.iter().try_for_each(|&signal| handle.add_signal(signal)))
}

fn interrupt() {
    let mut state = state();
    let is_first = !RECEIVED.swap(true, SeqCst);
    if DEFERRED.load(SeqCst) && state.first_at.get_or_insert_with(Instant::now).elapsed() < ECHO {
        if is_first && state.unfinished.is_some() {
            crate::console::note("finishing a file; interrupt again to abandon it");
        }
        return;
    }
    // If the file has just been finished and renamed, there is nothing to remove.
    let _ = state.unfinished.as_ref().map(std::fs::remove_file);
    signal_hook::low_level::exit(Status::Interrupted as i32);
}

/// Says whether there is work to lose, so that a first signal should only set [`received`].
pub fn defer(deferred: bool) {
    DEFERRED.store(deferred, SeqCst);
}

pub fn received() -> &'static AtomicBool {
    &RECEIVED
}

/// Stops the library's work at a signal, or at `deadline`.
pub fn control<'a>(deadline: Option<Instant>) -> Control<'a> {
    deadline.into_iter().fold(Control::default().cancel_on(received()), Control::deadline)
}

/// Why work must stop now, if a signal has come or `deadline` has passed.
pub fn stop_cause(deadline: Option<Instant>) -> Option<Error> {
    let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
    if RECEIVED.load(SeqCst) { Some(Error::Cancelled) } else { is_late.then_some(Error::TimedOut) }
}

/// Names the half-written file, if there is one, to remove should a signal end the program.
pub fn remove_on_exit(unfinished: Option<&Path>) {
    state().unfinished = unfinished.map(Path::to_owned);
}
