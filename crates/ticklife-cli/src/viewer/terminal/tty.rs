//! Taking over the terminal, and giving it back as it was however the program leaves it.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, PoisonError};
use std::{env, panic, thread};

use anyhow::{Result, ensure};
use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

use super::messages::{Control, Ending, Message};

/// Enough for most frames to go out in one write, so that they do not tear.
const BUFFER_BYTES: usize = 256 << 10;

/// Whether the terminal is ours. It is held while drawing, so that a panic's message is not drawn over.
static IS_TAKEN: Mutex<bool> = Mutex::new(false);

/// Its destructor would panic if the terminal had hung up.
type Surface = ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>;

/// Fails if there is no terminal to play in.
pub fn require() -> Result<()> {
    const INSTEAD: &str = "`ticklife run --every 1` prints generations as text";
    ensure!(io::stdout().is_terminal(), "play needs a terminal, and standard output is not one; {INSTEAD}");
    let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
    ensure!(!is_dumb, "play needs a terminal that can move its cursor, and TERM is dumb; {INSTEAD}");
    Ok(())
}

/// The terminal, until this is dropped.
pub(super) struct Tty(Surface);

impl Tty {
    /// From now on keys, signals and panics go to `sender`.
    pub fn open(sender: Sender<Message>) -> io::Result<Self> {
        #[cfg(unix)]
        jobs::forward_signals(sender.clone())?;
        let (report, panics, drawer) = (panic::take_hook(), sender.clone(), thread::current().id());
        panic::set_hook(Box::new(move |panic| {
            // The thread that draws may hold the lock itself.
            if thread::current().id() == drawer && IS_TAKEN.try_lock().is_err() {
                restore()
            } else {
                give_back()
            }
            report(panic);
            let _ = panics.send(Message::Control(Control::End(Ending::Panicked)));
        }));
        let tty = Self(take()?);
        thread::Builder::new().name("keys".into()).spawn(move || {
            while read().is_ok_and(|events| events.into_iter().all(|event| sender.send(Message::Input(event)).is_ok()))
            {
            }
            let _ = sender.send(Message::Control(Control::End(Ending::Interrupted)));
        })?;
        Ok(tty)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        let is_taken = IS_TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
        if !*is_taken {
            return Ok(());
        }
        self.0.draw(draw).map(drop)
    }

    /// Suspends or resumes. A shell may have used the terminal meanwhile, so either ends by taking it afresh.
    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has job control"))]
    pub fn obey(&mut self, control: Control) -> io::Result<()> {
        give_back();
        #[cfg(unix)]
        if control != Control::Retake {
            jobs::stop(control == Control::SuspendJob);
        }
        // A stopped job that is killed runs on in the background, where touching the terminal would stop it again.
        if !crate::signals::received().load(std::sync::atomic::Ordering::SeqCst) {
            drop(ManuallyDrop::into_inner(std::mem::replace(&mut self.0, take()?)));
        }
        Ok(())
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        give_back();
    }
}

#[cfg(not(windows))]
fn read() -> io::Result<[event::Event; 1]> {
    Ok([event::read()?])
}

#[cfg(windows)]
fn read() -> io::Result<Vec<event::Event>> {
    let next = |is_pasting: bool| {
        let patience = std::time::Duration::from_millis(if is_pasting { 500 } else { 10 });
        event::poll(patience).ok()?.then(event::read)?.ok()
    };
    Ok(super::clipboard::gather(event::read()?, next, || clipboard_win::get_clipboard_string().ok()))
}

fn take() -> io::Result<Surface> {
    terminal::enable_raw_mode()?;
    *IS_TAKEN.lock().unwrap_or_else(PoisonError::into_inner) = true;
    // Without bracketed paste, a pasted pattern would be taken for keys. Old Windows consoles lack it.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableMouseCapture)
        .and_then(|()| Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()))))
        .map(ManuallyDrop::new)
        .inspect_err(|_| give_back())
}

fn give_back() {
    let mut is_taken = IS_TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::take(&mut *is_taken) {
        restore();
    }
    drop(is_taken);
}

/// Each part is tried whatever became of the others.
fn restore() {
    // A panic while drawing comes here twice, and leaving the screen again would move the cursor over its message.
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(unix)]
mod jobs {
    use std::io;
    use std::sync::mpsc::Sender;

    use rustix::process::{Signal, getpgrp, getpid, getsid, kill_current_process_group, kill_process};
    use signal_hook::consts::{SIGCONT, SIGQUIT, SIGTSTP};

    use super::{Control, Ending, Message};

    pub fn forward_signals(sender: Sender<Message>) -> io::Result<()> {
        crate::signals::defer(true);
        crate::signals::listen(&[SIGQUIT, SIGTSTP, SIGCONT], move |signal| {
            let _ = sender.send(Message::Control(match signal {
                SIGTSTP => Control::Suspend,
                SIGCONT => Control::Retake,
                _ => Control::End(Ending::Interrupted),
            }));
        })
    }

    /// Returns when the process is continued.
    pub fn stop(whole_job: bool) {
        // A shell that can continue a job gives it a process group apart from that of the session's first process.
        if getsid(None).is_ok_and(|session| session != getpgrp()) {
            let _ =
                if whole_job { kill_current_process_group(Signal::STOP) } else { kill_process(getpid(), Signal::STOP) };
        }
    }
}
