//! `ticklife play` in a real terminal. Its screens are tested beside its code.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use crate::Folder;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// Whether the alternate screen is on, the cursor shows, and the mouse is reported.
const MODES: &str = "#{alternate_on} #{cursor_flag} #{mouse_any_flag}";

/// A shell in a tmux server of its own.
struct Shell(Folder);

impl Shell {
    fn new() -> Self {
        let shell = Self(Folder::new());
        // Unlike bash, dash neither edits lines nor repairs the terminal's settings after a job.
        shell.tmux(&["new-session", "-d", "-x", "80", "-y", "24", "env PS1='ready> ' dash -i"]);
        shell.waits_for("ready>");
        shell.enter("stty -g > before");
        shell
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path("socket")).args(arguments);
        tmux.current_dir(self.0.path("")).env_remove("TMUX").env("TICKLIFE", env!("CARGO_BIN_EXE_ticklife"));
        tmux.env("TICKLIFE_STATE", self.0.path("state"));
        tmux
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().expect("tmux is on PATH");
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn press(&self, key: &str) {
        self.tmux(&["send-keys", key]);
    }

    fn enter(&self, line: &str) {
        self.tmux(&["send-keys", line, "Enter"]);
    }

    #[track_caller]
    fn until(&self, is_done: impl Fn() -> bool) {
        let began = Instant::now();
        while !is_done() {
            assert!(began.elapsed() < PATIENCE, "{}", self.tmux(&["capture-pane", "-p"]));
            thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn waits_for(&self, words: &str) {
        self.until(|| self.tmux(&["capture-pane", "-p"]).contains(words));
    }

    /// Plays a glider that is piped in, with its process's id in a file.
    fn play(&self) {
        self.enter(r#"echo 'bo$2bo$3o!' | sh -c 'echo $$ > pid; exec "$TICKLIFE" play'"#);
        self.waits_for("gen 0  pop 5");
        assert_eq!(self.tmux(&["display-message", "-p", MODES]), "1 0 1\n");
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.read("pid"));
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Checks that the terminal is as it was, and returns the last job's status.
    #[track_caller]
    fn is_restored(&self) -> String {
        self.until(|| self.tmux(&["display-message", "-p", MODES]) == "0 1 0\n");
        self.until(|| self.tmux(&["capture-pane", "-p"]).trim_end().ends_with("ready>"));
        self.enter("echo $? > status; stty -g > after; : > done");
        self.until(|| std::fs::remove_file(self.0.path("done")).is_ok());
        assert_eq!(self.0.read("after"), self.0.read("before"));
        self.0.read("status").trim().into()
    }

    fn draft(&self) -> Option<String> {
        let mut files = std::fs::read_dir(self.0.path("state/unsaved")).ok()?.flatten().map(|entry| entry.path());
        std::fs::read_to_string(files.find(|path| path.extension().is_some())?).ok()
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        let _ = self.command(&["kill-server"]).output();
    }
}

#[test]
fn it_needs_a_terminal() {
    Folder::new().refuses("play glider", &["needs a terminal", "run --every 1"]);
}

#[test]
#[ignore = "needs tmux"]
fn every_way_out_restores_the_terminal() {
    let shell = Shell::new();
    for (key, status) in [("q", "0"), ("C-c", "130")] {
        shell.play();
        shell.press(key);
        assert_eq!(shell.is_restored(), status, "{key}");
    }
    for signal in ["INT", "TERM", "HUP", "QUIT"] {
        shell.play();
        shell.signal(signal);
        assert_eq!(shell.is_restored(), "130", "{signal}");
    }
    assert_eq!(shell.draft(), None);
}

#[test]
#[ignore = "needs tmux"]
fn it_suspends_resumes_and_follows_the_window() {
    let shell = Shell::new();
    shell.play();
    for (by_key, generation) in [(true, "gen 1"), (false, "gen 2")] {
        if by_key {
            shell.press("C-z")
        } else {
            shell.signal("TSTP")
        }
        shell.is_restored();
        shell.enter("fg");
        shell.waits_for("paused");
        shell.press(".");
        shell.waits_for(generation);
    }
    shell.tmux(&["resize-window", "-x", "20", "-y", "6"]);
    shell.until(|| shell.tmux(&["capture-pane", "-p"]).lines().nth(5) == Some(" gen 2  pop 5"));
    shell.press("q");
    assert_eq!(shell.is_restored(), "0");
}

#[test]
#[ignore = "needs tmux"]
fn edits_outlive_any_signal_and_the_terminal_itself() {
    for ending in ["TERM", "KILL", "hang-up"] {
        let shell = Shell::new();
        shell.play();
        shell.press("dx");
        shell.waits_for("pop 6");
        match ending {
            "TERM" => {
                shell.signal(ending);
                shell.waits_for("the unsaved edits are in");
            }
            "KILL" => {
                shell.until(|| shell.draft().is_some());
                shell.signal(ending);
            }
            _ => _ = shell.tmux(&["respawn-pane", "-k", "cat"]),
        }
        shell.until(|| shell.draft().is_some());
        assert!(shell.draft().unwrap().ends_with("\nbo$b2o$3o!\n"), "{:?}", shell.draft());
    }
}
