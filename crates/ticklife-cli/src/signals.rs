//! Ctrl-C and SIGTERM.
//!
//! A signal ends the program at once, unless there is work to lose. Then the first only asks the work to stop, and a
//! later one ends the program. No thread is needed for either.

#![allow(unsafe_code, reason = "a signal handler, which spares every run the thread that a safe one needs")]

use std::ffi::{CString, c_char};
use std::path::Path;
use std::ptr;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use ticklife::Control;

use crate::commands::Status;

/// Signals this close together count as one: `timeout` signals both the program and its process group.
const ECHO_MILLISECONDS: u64 = 500;

static DEFERRED: AtomicBool = AtomicBool::new(false);
static RECEIVED: AtomicBool = AtomicBool::new(false);
static FIRST_AT: AtomicU64 = AtomicU64::new(u64::MAX);
/// The path of a half-written file, or null.
static UNFINISHED: AtomicPtr<c_char> = AtomicPtr::new(ptr::null_mut());

pub fn install() {
    let origin = Instant::now();
    for signal in [SIGINT, SIGTERM] {
        // SAFETY: the handler uses only atomics, `clock_gettime`, `write`, `unlink` and `_exit`, all safe in a signal
        // handler. If it cannot be installed, the signal keeps its usual effect.
        let _ = unsafe { signal_hook::low_level::register(signal, move || handle(origin)) };
    }
}

fn handle(origin: Instant) {
    let now = origin.elapsed().as_millis() as u64;
    let first_at = FIRST_AT.fetch_min(now, SeqCst);
    RECEIVED.store(true, SeqCst);
    if DEFERRED.load(SeqCst) && now.saturating_sub(first_at) < ECHO_MILLISECONDS {
        #[cfg(unix)]
        if first_at == u64::MAX && !UNFINISHED.load(SeqCst).is_null() {
            const NOTE: &str = "note: finishing a file; interrupt again to abandon it\n";
            // SAFETY: the call only reads the bytes of the note.
            unsafe { libc::write(libc::STDERR_FILENO, NOTE.as_ptr().cast(), NOTE.len()) };
        }
        return;
    }
    #[cfg(unix)]
    if let Some(path) = ptr::NonNull::new(UNFINISHED.swap(ptr::null_mut(), SeqCst)) {
        // SAFETY: the pointer came from a `CString`, which the swap has made ours alone.
        unsafe { libc::unlink(path.as_ptr()) };
    }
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

/// Calls `write`. If a signal ends the program meanwhile, the file at `path` is removed.
pub fn removing_on_exit<T>(path: &Path, write: impl FnOnce() -> T) -> T {
    let path = CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
    UNFINISHED.store(path.as_ptr().cast_mut(), SeqCst);
    let result = write();
    if UNFINISHED.swap(ptr::null_mut(), SeqCst).is_null() {
        // A handler on another thread is using the path, and is about to end the program.
        std::mem::forget(path);
    }
    result
}
