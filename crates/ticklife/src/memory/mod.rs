//! How much memory there is, and getting large amounts of it quickly.

mod pages;

use std::cell::Cell;
use std::sync::LazyLock;

use crate::Error;
pub(crate) use pages::{BigVec, HUGE_PAGE, empty, extend_with_zeroes, prefer_huge_pages, prefetch, touch, zeroed};

thread_local! {
    static NARROWED_LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// The limit when the caller names none: half of the memory that this process may use, or less inside [`within`].
pub(crate) fn default_limit() -> usize {
    static LIMIT: LazyLock<usize> = LazyLock::new(|| least(ceilings()).min(address_space()) / 2);
    NARROWED_LIMIT.get().min(*LIMIT)
}

/// Holds all that `work` makes on this thread to a limit, which no reader or builder then has to pass down.
pub(crate) fn within<T>(limit: Option<usize>, work: impl FnOnce() -> T) -> T {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            NARROWED_LIMIT.set(self.0);
        }
    }
    let outer = Restore(NARROWED_LIMIT.get());
    NARROWED_LIMIT.set(limit.map_or(outer.0, |limit| limit.min(outer.0)));
    work()
}

/// The limit for an engine. Past what the process may map, an allocation would end the program and save nothing.
pub(crate) fn limit(asked: Option<usize>) -> usize {
    asked.map_or_else(default_limit, |asked| asked.min(address_space() / 4 * 3))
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
