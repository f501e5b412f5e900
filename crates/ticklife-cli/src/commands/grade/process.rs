//! Starting a submission's processes within limits, and seeing that none outlives its turn.

use std::io;
use std::process::{Child, Command};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};
use ticklife::grade::Failure;

use super::workspace::Workspace;
use crate::signals;

/// Without `--timeout`, how long a submission may take in all, and over one answer.
const DEFAULT_TIMEOUTS: [Duration; 2] = [Duration::from_secs(120), Duration::from_secs(10)];

/// The limits on one submission.
#[derive(Clone, Copy)]
pub struct Limits {
    began: Instant,
    in_all: Duration,
    for_an_answer: Duration,
    memory: usize,
}

impl Limits {
    /// The time is counted from now.
    pub fn new(timeout: Option<Duration>, memory: usize) -> Self {
        let [in_all, for_an_answer] = timeout.map_or(DEFAULT_TIMEOUTS, |timeout| [timeout; 2]);
        Self { began: Instant::now(), in_all, for_an_answer, memory }
    }

    /// The same, for work that may take all the time that is left, as compiling may.
    pub fn unhurried(self) -> Self {
        Self { for_an_answer: self.in_all, ..self }
    }

    /// Calls `poll`, which should wait a moment, until it has a result or the submission must be stopped.
    pub fn wait<T>(&self, mut poll: impl FnMut() -> Result<Option<T>, Failure>) -> Result<T, Failure> {
        let asked = Instant::now();
        let stopped = |limit: Duration, what| Failure::TimedOut(format!("It was stopped after {limit:?}{what}."));
        loop {
            if signals::received().load(Relaxed) {
                return Err(Failure::TimedOut("The marking was interrupted.".into()));
            } else if self.began.elapsed() > self.in_all {
                return Err(stopped(self.in_all, ""));
            } else if asked.elapsed() > self.for_an_answer {
                return Err(stopped(self.for_an_answer, " on one board"));
            } else if let Some(result) = poll()? {
                return Ok(result);
            }
        }
    }

    /// A command that runs `program` in a workspace, which also takes its temporary files.
    pub fn command(&self, program: &str, workspace: &Workspace) -> Command {
        let mut command = if cfg!(unix) {
            // The shell sets the limits on memory, on the size of a file, and on dumps of memory after a crash.
            let limits = format!("ulimit -d {}; ulimit -f 524288; ulimit -c 0", self.memory / 1024);
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("{{ {limits}; }} 2>/dev/null; exec \"$@\""), "sh", program]);
            shell
        } else {
            Command::new(program)
        };
        command.current_dir(&workspace.folder).env("TMPDIR", workspace.scratch());
        command
    }
}

/// A process, which is killed when this is dropped. On Unix, so are the processes that it has started.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(Self)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// While this lives, processes that have left their group and lost their parent become ours. Dropping it kills them.
#[cfg(target_os = "linux")]
pub struct Orphans {
    /// A shell may have handed us children of its own.
    earlier: Vec<Pid>,
}

#[cfg(target_os = "linux")]
impl Orphans {
    pub fn adopt() -> Self {
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self { earlier: Self::children() }
    }

    fn children() -> Vec<Pid> {
        let own = std::process::id().to_string();
        let child = |entry: io::Result<std::fs::DirEntry>| {
            // A process's line has its number, its name in brackets, its state and its parent's number.
            let line = std::fs::read_to_string(entry.ok()?.path().join("stat")).ok()?;
            let parent = line.rsplit_once(") ")?.1.split(' ').nth(1)?;
            Pid::from_raw(line.split(' ').next()?.parse().ok()?).filter(|_| parent == own)
        };
        std::fs::read_dir("/proc").into_iter().flatten().filter_map(child).collect()
    }
}

#[cfg(target_os = "linux")]
impl Drop for Orphans {
    fn drop(&mut self) {
        use rustix::process::{WaitOptions, kill_process, waitpid};
        let end = |&child: &_| {
            kill_process(child, Signal::KILL).and_then(|()| waitpid(Some(child), WaitOptions::empty())).is_ok()
        };
        // Killing an orphan makes its own children ours.
        while Self::children().iter().filter(|child| !self.earlier.contains(child) && end(child)).count() > 0 {}
    }
}
