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

pub fn standard_output() -> io::Result<Box<dyn Write>> {
    #[cfg(unix)]
    if let Some(&deadline) = DEADLINE.get() {
        return Ok(Box::new(unix::Impatient::new(deadline)?));
    }
    Ok(Box::new(io::stdout().lock()))
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, ErrorKind, Write};
    use std::os::fd::AsFd;
    use std::sync::atomic::Ordering;
    use std::time::Instant;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::Errno;

    use crate::{console, signals};

    const PATIENCE: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };

    /// Unbuffered, so that no write waits anywhere but here.
    pub struct Impatient {
        out: File,
        deadline: Option<Instant>,
    }

    impl Impatient {
        pub fn new(deadline: Option<Instant>) -> io::Result<Self> {
            Ok(Self { out: io::stdout().as_fd().try_clone_to_owned()?.into(), deadline })
        }

        fn must_stop(&self) -> bool {
            signals::received().load(Ordering::Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end)
        }
    }

    impl Write for Impatient {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            loop {
                match poll(&mut [PollFd::new(&self.out, PollFlags::OUT)], Some(&PATIENCE)) {
                    Ok(0) if self.must_stop() => {
                        console::warning("standard output is not being read, so it is cut short");
                        return Err(ErrorKind::BrokenPipe.into());
                    }
                    Ok(0) | Err(Errno::INTR) => {}
                    // A pipe that is ready takes this much without waiting.
                    _ => return self.out.write(&bytes[..bytes.len().min(libc::PIPE_BUF)]),
                }
            }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
}
