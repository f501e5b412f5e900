//! Opening, saving and leaving. Files are read and written on other threads, which report in a message.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::{env, thread};

use anyhow::{Result, anyhow, ensure};
use ticklife::count::in_brief;
use ticklife::format::{self, Format, ReadOptions};
use ticklife_player::{Inspection, Opened};

use super::app::{App, Dialog, Purpose, Question};
use super::dialogs::name_of;
use super::messages::{Control, Ending, Message, Saved};
use crate::console;
use crate::output::{Target, Unfit};
use crate::viewer::drafts::stem_for;

impl App {
    /// Takes what the command line does, or else the first pattern that `text` suggests.
    pub(super) fn open_named(&mut self, text: &str) {
        let (path, suggested) = (expanded(text), self.suggestions(text).into_iter().next().map(|(name, _)| name));
        let name = suggested.as_deref().filter(|_| !path.exists());
        if let Some(draft) = self.old_drafts.iter().find(|draft| name == Some(&name_of(draft))) {
            let (path, draft, mut options) = (draft.path.clone(), Some(draft.number), self.read_options.clone());
            // A draft has its own rule, which no folder may replace.
            options.rule_folders.clear();
            return self.read(move |_| {
                Ok(Opened {
                    document: format::open(path, &options).map_err(|error| anyhow!("{error}"))?,
                    source: None,
                    draft,
                })
            });
        }
        self.read(move |options| {
            ensure!(!path.exists() || path.is_file(), "{} is not an ordinary file", path.display());
            let is_file = path.is_file();
            let outcome = match (format::open(&path, options), suggested) {
                (Err(_), Some(name)) if !is_file => format::open(name, options),
                (outcome, _) => outcome,
            };
            let document = outcome.map_err(|error| anyhow!("{error}"))?;
            Ok(Opened::new(document, is_file.then_some(path)))
        });
    }

    pub(super) fn open_pasted(&mut self, text: String) {
        let rule = self.player.scene().rule.clone();
        self.read(move |options| {
            let mut options = options.clone();
            options.usual_rule = rule;
            Opened::pasted(text.as_bytes(), &options).map_err(|error| anyhow!("{}", error.in_file("the paste")))
        });
    }

    fn read(&mut self, read: impl FnOnce(&ReadOptions) -> Result<Opened> + Send + 'static) {
        let (sender, mut options) = (self.sender.clone(), self.read_options.clone());
        options.seed = self.player.new_seed();
        self.note("opening…");
        thread::spawn(move || drop(sender.send(Message::Opened(read(&options).map(Box::new)))));
    }

    pub(super) fn finish_opening(&mut self, opened: Result<Box<Opened>>) {
        self.notice = None;
        match opened {
            Ok(opened) if self.player.has_unsaved_edits() => {
                self.dialog = Some(Dialog::Asking(Question::Discard(opened)))
            }
            Ok(opened) => self.show(opened),
            Err(error) => self.fail(&format!("{error:#}")),
        }
    }

    pub(super) fn show(&mut self, opened: Box<Opened>) {
        (self.cursor, self.is_welcoming) = (None, false);
        self.old_drafts.retain(|draft| Some(draft.number) != opened.draft);
        self.player.open(*opened).unwrap_or_else(|why| self.fail(&why));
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
        let extension = if notes.header.format == Some(Format::Macrocell) { "mc" } else { "rle" };
        Path::new(&stem_for(notes.header.name.as_deref())).with_extension(extension)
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
        let (sender, cells) = (self.sender.clone(), self.player.inspect());
        thread::spawn(move || drop(sender.send(Message::Saved(write(path, cells)))));
    }

    pub(super) fn finish_saving(&mut self, saved: Result<Saved>) {
        let then_quit = self.saving.take() == Some(true);
        match saved {
            Ok(Saved { path, opening, is_whole, edition, report, warnings }) => {
                if is_whole {
                    self.saved_paths.insert(opening, path);
                    edition.into_iter().for_each(|edition| self.player.mark_saved(edition));
                }
                self.note(&report);
                if edition.is_none() {
                    self.add_note("your edits are in a later generation, and are still unsaved");
                }
                warnings.iter().for_each(|warning| self.add_note(&warning.to_string()));
                // The user should see what the file lacks while there is still time to save another.
                if then_quit && warnings.is_empty() && edition.is_some() {
                    self.quit();
                }
            }
            Err(error) => self.fail(&format!("{error:#}")),
        }
    }

    pub(super) fn quit(&mut self) {
        if let Some(then_quit) = &mut self.saving {
            *then_quit = true;
            self.note("saving, and then quitting…");
        } else if self.player.has_unsaved_edits() {
            self.dialog = Some(Dialog::Asking(Question::Quit));
        } else {
            self.control = Some(Control::End(Ending::Quit));
        }
    }

    /// Once the terminal is given back: lets a save finish, and says where any unsaved edits are.
    pub(super) fn close(mut self, messages: &Receiver<Message>) -> Result<()> {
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
        self.draft_writer.keep(self.player.take_draft_changes());
        self.draft_writer.finish()
    }
}

fn write(path: PathBuf, cells: Inspection) -> Result<Saved> {
    let document = cells.document();
    // A pipe would wait for a reader, and the terminal itself is in use.
    ensure!(!path.exists() || path.is_file(), "cannot write to {}: it is not an ordinary file", path.display());
    let inner = if path.extension().is_some_and(|end| end == "gz") { path.with_extension("") } else { path.clone() };
    let is_known = inner.extension().is_none() || Format::from_path(&path).is_some();
    ensure!(is_known, "{} names no format; end it with .rle, .mc, .cells, .lif or .txt", path.display());
    let target = Target::new(&path, None)?;
    // The user is there to name another file. Only a pattern that is too large goes into another format unasked.
    target.format_for(&document).losses(&document).map_err(|error| anyhow::anyhow!("{error}"))?;
    let written = target.save(&document, Unfit::UseOtherFormat)?;
    let report = format!("saved generation {} in {}", in_brief(&document.generation), path.display());
    let is_whole = written.format.holds_everything() || document.pattern.highest_state() <= 1;
    Ok(Saved { path, opening: cells.opening(), is_whole, edition: cells.edition(), report, warnings: written.warnings })
}

/// No shell has seen this path, so `~` is still in it.
fn expanded(text: &str) -> PathBuf {
    text.strip_prefix("~/").zip(env::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}
