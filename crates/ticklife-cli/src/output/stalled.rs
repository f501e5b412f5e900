//! Giving up on a reader of standard output that has stopped reading, such as a pager, when a run must stop and save.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Instant;

/// The run's deadline, once a stalled reader could keep it from saving a file.
static DEADLINE: OnceLock<Option<Instant>> = OnceLock::new();

/// From now on, a reader that stalls after a signal or after `deadline` counts as having gone away.
pub fn give_up_after(deadline: Option<Instant>) {
    DEADLINE.get_or_init(|| deadline);
}

pub fn standard_output() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Some(&deadline) = DEADLINE.get() {
        return Box::new(PolledOutput { deadline });
    }
    Box::new(io::stdout().lock())
}

/// Standard output without its buffer, so that no write waits anywhere but here.
#[cfg(unix)]
struct PolledOutput {
    deadline: Option<Instant>,
}

#[cfg(unix)]
impl Write for PolledOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        const PATIENCE: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };
        loop {
            match poll(&mut [PollFd::new(&io::stdout(), PollFlags::OUT)], Some(&PATIENCE)) {
                Ok(0) if crate::signals::stop_cause(self.deadline).is_some() => {
                    crate::console::warning("standard output is not being read, so it is cut short");
                    return Err(io::ErrorKind::BrokenPipe.into());
                }
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                // A pipe that is ready takes this much without waiting.
                _ => return Ok(rustix::io::write(io::stdout(), &bytes[..bytes.len().min(libc::PIPE_BUF)])?),
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
