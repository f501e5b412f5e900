//! Opening, saving and leaving. Files are read and written on other threads, which report in a message.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::{env, thread};

use anyhow::{Result, anyhow, ensure};
use ticklife::count::in_brief;
use ticklife::format::{self, Format, ReadOptions};
use ticklife_player::{Inspection, Opened};

use super::app::{App, Dialog, Purpose, Question};
use super::dialogs::suggestions;
use super::messages::{Control, Ending, Message, Saved};
use crate::console;
use crate::output::{self, Oversize, Target};
use crate::viewer::host::{random_number, read_pasted};

const LONGEST_STEM: usize = 40;

impl App {
    /// Takes what the command line does, or else the first pattern that `text` suggests.
    pub(super) fn open_named(&mut self, text: &str) {
        let (text, path) = (text.to_owned(), expanded(text));
        self.read(move |options| {
            ensure!(!path.exists() || path.is_file(), "{} is not an ordinary file", path.display());
            let is_file = path.is_file();
            let outcome = match (format::open(&path, options), suggestions(&text).first()) {
                (Err(_), Some((name, _))) if !is_file => format::open(name, options),
                (outcome, _) => outcome,
            };
            let document = outcome.map_err(|error| anyhow!("{error}"))?;
            Ok(Opened { document, source: is_file.then_some(path) })
        });
    }

    pub(super) fn open_pasted(&mut self, text: String) {
        self.read(move |options| {
            let document = read_pasted(text.as_bytes(), options);
            Ok(Opened { document: document.map_err(|error| anyhow!("{}", error.in_file("the paste")))?, source: None })
        });
    }

    fn read(&mut self, read: impl FnOnce(&ReadOptions) -> Result<Opened> + Send + 'static) {
        let (sender, mut options) = (self.sender.clone(), self.read_options.clone());
        options.seed = random_number();
        self.note("opening…");
        thread::spawn(move || drop(sender.send(Message::Opened(read(&options).map(Box::new)))));
    }

    pub(super) fn finish_opening(&mut self, opened: Result<Box<Opened>>) {
        self.notice = None;
        match opened {
            Ok(opened) if self.has_unsaved_edits() => self.dialog = Some(Dialog::Asking(Question::Discard(opened))),
            Ok(opened) => self.show(opened),
            Err(error) => self.fail(&format!("{error:#}")),
        }
    }

    pub(super) fn show(&mut self, opened: Box<Opened>) {
        (self.cursor, self.is_welcoming) = (None, false);
        self.player.open(*opened);
    }

    /// Pauses, so that what is saved is what is on the screen.
    pub(super) fn ask_for_path(&mut self, then_quit: bool) -> Dialog {
        self.hold_still();
        Dialog::typing(Purpose::Save { then_quit }, &self.suggested_path().to_string_lossy())
    }

    /// The pattern's own file, if its format can be written, or else a name made of the pattern's.
    fn suggested_path(&self) -> PathBuf {
        let notes = &self.player.scene().notes;
        if let Some(path) = self.saved_paths.get(&notes.opening).or(notes.source.as_ref()) {
            return if Format::from_path(path).is_some() { path.clone() } else { path.with_extension("rle") };
        }
        let name = notes.header.name.as_deref().unwrap_or_default();
        let name = String::from_iter(name.chars().take(LONGEST_STEM)).to_lowercase();
        let stem = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("-");
        let extension = if notes.header.format == Some(Format::Macrocell) { "mc" } else { "rle" };
        Path::new(if stem.is_empty() { "pattern" } else { &stem }).with_extension(extension)
    }

    pub(super) fn save_unless_there(&mut self, text: &str, then_quit: bool) -> Option<Dialog> {
        let path = expanded(text);
        if path.is_file() {
            return Some(Dialog::Asking(Question::Overwrite { path, then_quit }));
        }
        self.save(path, then_quit);
        None
    }

    pub(super) fn save(&mut self, path: PathBuf, then_quit: bool) {
        if self.saving.is_some() {
            return self.fail("another file is still being saved");
        }
        self.saving = Some(then_quit);
        self.note("saving…");
        let (sender, cells) = (self.sender.clone(), self.player.inspect(false));
        thread::spawn(move || drop(sender.send(Message::Saved(write(path, cells)))));
    }

    pub(super) fn finish_saving(&mut self, saved: Result<Saved>) {
        let then_quit = self.saving.take() == Some(true);
        match saved {
            Ok(Saved { path, opening, edition, report, warnings }) => {
                if let Some(edition) = edition {
                    self.saved_paths.insert(opening, path);
                    self.saved_edition = edition;
                }
                self.note(&report);
                warnings.iter().for_each(|warning| self.add_note(&warning.to_string()));
                // The user should see what the file lacks while there is still time to save another.
                if then_quit && warnings.is_empty() {
                    self.quit();
                }
            }
            Err(error) => self.fail(&format!("{error:#}")),
        }
    }

    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.is_unsaved(self.player.scene().edition)
    }

    pub(super) fn is_unsaved(&self, edition: u64) -> bool {
        edition != 0 && edition != self.saved_edition
    }

    pub(super) fn quit(&mut self) {
        if let Some(then_quit) = &mut self.saving {
            *then_quit = true;
            self.note("saving, and then quitting…");
        } else if self.has_unsaved_edits() {
            self.dialog = Some(Dialog::Asking(Question::Quit));
        } else {
            self.control = Some(Control::End(Ending::Quit));
        }
    }

    /// Once the terminal is given back: lets a save finish, and if it `rescues`, keeps unsaved edits in a new file.
    pub(super) fn close(mut self, messages: &Receiver<Message>, rescues: bool) -> Result<()> {
        while self.saving.is_some() {
            match messages.recv()? {
                Message::Saved(Ok(saved)) => self.finish_saving(Ok(saved)),
                Message::Saved(Err(error)) => {
                    console::error(&error);
                    break;
                }
                // A panic may have been the writer's.
                Message::Control(Control::End(Ending::Panicked)) => break,
                _ => {}
            }
        }
        if let Some(edit) = self.player.last_edit().filter(|_| rescues && self.has_unsaved_edits()) {
            let path = output::rescue(&edit.document, Some(&self.suggested_path()))?;
            console::note(format_args!("the unsaved edits are in {}", path.display()));
        }
        Ok(())
    }
}

fn write(path: PathBuf, Inspection { document, edition, opening, .. }: Inspection) -> Result<Saved> {
    // A pipe would wait for a reader, and the terminal itself is in use.
    ensure!(!path.exists() || path.is_file(), "cannot write to {}: it is not an ordinary file", path.display());
    let inner = if path.extension().is_some_and(|end| end == "gz") { path.with_extension("") } else { path.clone() };
    let is_known = inner.extension().is_none() || Format::from_path(&path).is_some();
    ensure!(is_known, "{} names no format; end it with .rle, .mc, .cells, .lif or .txt", path.display());
    let written = Target::new(&path, None)?.save(&document, Oversize::UseOtherFormat)?;
    let report = format!("saved generation {} in {}", in_brief(&document.generation), path.display());
    let edition = (!written.loses_states(&document)).then_some(edition);
    Ok(Saved { path, opening, edition, report, warnings: written.warnings })
}

/// No shell has seen this path, so `~` is still in it.
fn expanded(text: &str) -> PathBuf {
    text.strip_prefix("~/").zip(env::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}
