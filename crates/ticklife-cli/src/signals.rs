//! Ctrl-C, SIGTERM, and the SIGHUP of a closed terminal.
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
static WAS_CTRL_C: AtomicBool = AtomicBool::new(false);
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
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([0; 0]) else { return };
    let handle = HANDLE.get_or_init(|| signals.handle());
    let receive = move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            if [SIGINT, SIGTERM, SIGHUP].contains(&signal) {
                WAS_CTRL_C.fetch_or(signal == SIGINT, SeqCst);
                interrupt();
            }
            state().listener.iter().for_each(|listener| listener(signal));
        }
    };
    if std::thread::Builder::new().name("signals".into()).stack_size(64 << 10).spawn(receive).is_ok() {
        // Once SIGXFSZ is caught, a file that passes `ulimit -f` is a failed write like any other.
        let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
        wanted.for_each(|signal| drop(handle.add_signal(signal)));
    }
}

/// `nohup` and a script's `&` start a program with a signal ignored, and it must stay so.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads what a signal does")]
fn is_ignored(signal: i32) -> bool {
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills in the old one, and all zeroes are a valid action if it fails.
    let action = unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init()
    };
    action.sa_sigaction == libc::SIG_IGN
}

/// After Ctrl-C the program must die by that signal, or a shell that runs it in a loop would go on to the next round.
pub fn die_if_ctrl_c() {
    if WAS_CTRL_C.load(SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
}

/// Windows has no signals that `signal-hook` can wait for.
#[cfg(windows)]
pub fn install() {
    let _ = ctrlc::set_handler(interrupt);
}

/// From now on `listener` is told of SIGINT, SIGTERM, SIGHUP and these other signals.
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
    die_if_ctrl_c();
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
