//! The pages, prompts and questions that take the keys while they are open.

use crossterm::event::{Event, KeyCode, KeyEvent};
use indicatif::HumanDuration;
use ticklife::format;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use super::app::{App, Dialog, Purpose, Question, harmless};
use super::messages::{Control, Ending};
use crate::viewer::drafts::Draft;

/// A longer paste is not a name or a number.
const LONGEST_LINE: usize = 4096;

/// What a draft is opened by. The end of its number tells two of one pattern apart.
pub(super) fn name_of(draft: &Draft) -> String {
    format!("unsaved:{:04x}", draft.number as u16)
}

impl App {
    /// The names and descriptions that have `text` in them.
    pub(super) fn suggestions(&self, text: &str) -> Vec<(String, String)> {
        let text = text.trim().to_lowercase();
        let age = |draft: &Draft| HumanDuration(draft.edited.elapsed().unwrap_or_default());
        let drafts = self
            .old_drafts
            .iter()
            .map(|draft| (name_of(draft), harmless(&format!("{}, edited {} ago", draft.title, age(draft)))));
        let built_in = format::built_in().iter().map(|pattern| (pattern.name(), pattern.description()));
        let stock = [("random:64x64", "a new random soup")].into_iter().chain(built_in);
        let all = drafts.chain(stock.map(|(name, about)| (name.into(), about.into())));
        let mut found = Vec::from_iter(all.filter(|(name, about)| name.contains(&text) || about.contains(&text)));
        found.sort_by_key(|(name, _)| (*name != text, !name.contains(&text)));
        found
    }

    /// Gives a key to a dialog, and returns the one that is then open.
    pub(super) fn answer(&mut self, dialog: Dialog, key: KeyEvent) -> Option<Dialog> {
        let page = isize::try_from(self.canvas.height.saturating_sub(3).max(1)).unwrap_or(1);
        let is_reading = matches!(dialog, Dialog::Reading(..));
        let lines = match key.code {
            KeyCode::Up | KeyCode::BackTab => -1,
            KeyCode::Down | KeyCode::Tab => 1,
            KeyCode::Char('k') if is_reading => -1,
            KeyCode::Char('j') if is_reading => 1,
            KeyCode::PageUp => -page,
            KeyCode::PageDown => page,
            _ => 0,
        };
        match (dialog, key.code) {
            (dialog, _) if lines != 0 => Some(self.scrolled(dialog, lines)),
            (Dialog::Reading(..), _) | (_, KeyCode::Esc) => None,
            (Dialog::Typing(purpose, line), KeyCode::Enter) => self.enter(purpose, line),
            (Dialog::Typing(mut purpose, mut line), _) => {
                let change = line.handle_event(&Event::Key(key));
                if let (Purpose::Open { chosen }, Some(true)) = (&mut purpose, change.map(|change| change.value)) {
                    *chosen = None;
                }
                Some(Dialog::Typing(purpose, line))
            }
            (Dialog::Asking(question), KeyCode::Char('y' | 'Y')) => self.decide(question, true),
            (Dialog::Asking(question), KeyCode::Char('n' | 'N')) => self.decide(question, false),
            (asking, _) => Some(asking),
        }
    }

    pub(super) fn scroll(&mut self, lines: isize) {
        self.dialog = self.dialog.take().map(|dialog| self.scrolled(dialog, lines));
    }

    /// One line goes into a prompt. Anything else is a pattern.
    pub(super) fn paste(&mut self, text: String) {
        self.notice = None;
        let is_line = text.len() <= LONGEST_LINE && !text.trim().contains(char::is_control);
        match &mut self.dialog {
            Some(Dialog::Typing(_, line)) if is_line => {
                text.trim().chars().for_each(|character| _ = line.handle(InputRequest::InsertChar(character)));
            }
            None | Some(Dialog::Reading(..) | Dialog::Typing(Purpose::Open { .. }, _)) => {
                self.dialog = None;
                self.open_pasted(text);
            }
            Some(_) => {}
        }
    }

    fn enter(&mut self, purpose: Purpose, line: Input) -> Option<Dialog> {
        let text = line.value().trim();
        match purpose {
            Purpose::Open { chosen } => {
                let chosen = chosen.and_then(|index| self.suggestions(text).into_iter().nth(index));
                self.open_named(chosen.as_ref().map_or(text, |(name, _)| name));
                None
            }
            _ if text.is_empty() => None,
            Purpose::Save { then_quit } => self.save_unless_there(text, then_quit),
            Purpose::Generation => match self.player.go_to(text) {
                Ok(()) => None,
                Err(reason) => {
                    self.fail(&reason);
                    Some(Dialog::Typing(purpose, line))
                }
            },
        }
    }

    fn decide(&mut self, question: Question, is_yes: bool) -> Option<Dialog> {
        match (question, is_yes) {
            (Question::Quit, true) => return Some(self.ask_for_path(true)),
            (Question::Quit, false) => {
                self.player.give_up_edits();
                self.control = Some(Control::End(Ending::Quit));
            }
            (Question::Overwrite { path, then_quit }, true) => self.save(path, then_quit),
            (Question::Overwrite { path, then_quit }, false) => {
                return Some(Dialog::typing(Purpose::Save { then_quit }, &path.to_string_lossy()));
            }
            (Question::Discard(opened), true) => {
                self.player.give_up_edits();
                self.show(opened);
            }
            (Question::Discard(_), false) => {}
        }
        None
    }

    fn scrolled(&self, mut dialog: Dialog, lines: isize) -> Dialog {
        match &mut dialog {
            Dialog::Reading(_, first) => *first = first.saturating_add_signed(lines),
            Dialog::Typing(Purpose::Open { chosen }, line) => {
                let last = self.suggestions(line.value()).len().checked_sub(1);
                *chosen = last.map(|last| chosen.map_or(0, |chosen| chosen.saturating_add_signed(lines).min(last)));
            }
            _ => {}
        }
        dialog
    }
}
