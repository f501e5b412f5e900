//! How much memory there is, and getting large amounts of it quickly.

mod pages;

use std::cell::Cell;
use std::sync::LazyLock;

use crate::Error;
pub(crate) use pages::{BigVec, HUGE_PAGE, empty, extend_with_zeroes, prefer_huge_pages, prefetch, touch, zeroed};

/// What a process needs for its code, its threads and all that is too small to be estimated.
const OVERHEAD: usize = 32 << 20;
/// So little memory is allowed without asking the system for its limits.
const UNCOUNTED: usize = OVERHEAD / 8;

thread_local! {
    static SCOPED_LIMIT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The limit when the caller names none: that of [`within_memory`], or else half of what this process may use.
pub(crate) fn default_limit() -> usize {
    SCOPED_LIMIT.get().unwrap_or_else(|| (ceiling() / 2).min(highest_limit()))
}

/// Holds all that `work` does on this thread to so many bytes: reading, advancing, drawing and writing.
///
/// What would pass the limit fails with an error of the kind [`Memory`](crate::ErrorKind::Memory). An inner call can
/// only lower the limit, and `None` leaves it as it is. A universe with a limit in its settings keeps to that one.
///
/// ```
/// let opened = ticklife::within_memory(Some(10 << 20), || ticklife::Universe::load("random:20000x20000"));
/// assert_eq!(opened.unwrap_err().kind(), ticklife::ErrorKind::Memory);
/// ```
pub fn within_memory<T>(bytes: Option<usize>, work: impl FnOnce() -> T) -> T {
    let outer = SCOPED_LIMIT.get();
    with_limit(bytes.map(|bytes| bytes.min(outer.unwrap_or_else(highest_limit))).or(outer), work)
}

/// Lets `work` use all that is safe, whatever limit was asked for.
pub(crate) fn past_any_limit<T>(work: impl FnOnce() -> T) -> T {
    with_limit(Some(highest_limit()), work)
}

fn with_limit<T>(limit: Option<usize>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<usize>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SCOPED_LIMIT.set(self.0);
        }
    }
    let _outer = Restore(SCOPED_LIMIT.replace(limit));
    work()
}

/// Leaves `work` only what is left of the limit while so many bytes are held.
pub(crate) fn beside<T>(held: usize, work: impl FnOnce() -> T) -> T {
    if held < UNCOUNTED { work() } else { with_limit(Some(default_limit().saturating_sub(held)), work) }
}

/// The limit for an engine.
pub(crate) fn limit(asked: Option<usize>) -> usize {
    asked.map_or_else(default_limit, |asked| asked.min(highest_limit()))
}

/// The highest limit that is safe. Work may pass its limit by a quarter, and past the ceiling the system would end the
/// program with nothing saved.
pub(crate) fn highest_limit() -> usize {
    ceiling().saturating_sub(OVERHEAD).max(OVERHEAD / 8) / 4 * 3
}

/// The most memory that this process may use.
fn ceiling() -> usize {
    static CEILING: LazyLock<usize> = LazyLock::new(|| least(ceilings()).min(address_space()));
    *CEILING
}

/// The most that this process may map, whether or not it touches it.
pub(crate) fn address_space() -> usize {
    static SPACE: LazyLock<usize> = LazyLock::new(|| least(process_ceilings()));
    *SPACE
}

fn least(ceilings: Vec<u64>) -> usize {
    ceilings.into_iter().min().and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}

/// The machine's memory and the limits of the control groups around this process.
#[cfg(target_os = "linux")]
fn ceilings() -> Vec<u64> {
    use std::{fs::read_to_string, path::Path};

    let machine = read_to_string("/proc/meminfo").ok().and_then(|text| text.split_whitespace().nth(1)?.parse().ok());
    let mut found = Vec::from_iter(machine.map(|kibibytes: u64| kibibytes * 1024));
    for line in read_to_string("/proc/self/cgroup").unwrap_or_default().lines() {
        let (mount, files, group): (_, &[_], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", &["memory.max", "memory.high"], group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"], group),
            _ => continue,
        };
        for (group, file) in Path::new(group).ancestors().flat_map(|group| files.iter().map(move |file| (group, file)))
        {
            let limit = read_to_string(format!("{mount}{}/{file}", group.display())).unwrap_or_default();
            found.extend(limit.trim().parse::<u64>());
        }
    }
    found
}

/// A browser tells nothing of the machine, and a phone's may refuse more than this.
#[cfg(target_family = "wasm")]
fn ceilings() -> Vec<u64> {
    vec![1 << 30]
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn ceilings() -> Vec<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Vec::from_iter(Some(system.total_memory()).filter(|&bytes| bytes > 0))
}

/// What `ulimit -v` and `ulimit -d` allow.
#[cfg(unix)]
fn process_ceilings() -> Vec<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).collect()
}

#[cfg(not(unix))]
fn process_ceilings() -> Vec<u64> {
    Vec::new()
}

/// Refuses `needed` bytes if they are more than `limit`.
pub(crate) fn check(needed: u128, limit: usize) -> Result<(), Error> {
    let limit = limit as u128;
    if needed > limit { Err(Error::TooLarge { needed, limit }) } else { Ok(()) }
}

/// Refuses to allocate more than the limit. A small amount is allowed without asking the system.
pub(crate) fn check_default(needed: u128) -> Result<(), Error> {
    if needed < UNCOUNTED as u128 { Ok(()) } else { check(needed, default_limit()) }
}
