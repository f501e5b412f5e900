//! What every format's reader shares: the text, the document so far, and the means to say what is wrong and where.

use std::fmt;

use super::{Document, Error, Format, Warning, WarningKind, clean, limits, text};
use crate::message::quoted;
use crate::rule::{Marking, Places, parse_notation, without_grid};
use crate::{Rule, RuleError};

#[derive(Clone, Default)]
pub struct Reader<'a> {
    /// The whole of the text, of which every other piece is a slice.
    pub text: &'a str,
    /// The format that the caller says it is in.
    pub wanted: Option<Format>,
    /// The size that the caller gives a flat list of cells.
    pub size: Option<(u32, u32)>,
    /// The text as it was before any cleaning.
    original: &'a str,
    pub document: Document,
    /// Whether the caller's rule replaces the input's.
    pub rule_is_given: bool,
    /// Whether the input has a field for its rule.
    pub rule_is_read: bool,
    /// The name of the rule that applies if it has none, and what came of looking for that.
    presumed: Option<(String, Result<Rule, RuleError>)>,
    /// The caller's two-state rule, while a History pattern is read under its own.
    deferred_rule: Option<Rule>,
    places: Places,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, given: Option<Rule>, usual: &Rule, places: Places) -> Self {
        let rule_is_given = given.is_some();
        let document = Document { rule: given.unwrap_or_else(|| usual.clone()), ..Document::default() };
        Self { text, original: text, document, rule_is_given, places, ..Self::default() }
    }

    /// The same reader for the text that cleaning made of its own.
    pub fn with_text(&self, text: &'a str) -> Self {
        Self { text, ..self.clone() }
    }

    /// The width that the caller gives the rows, if the caller's size has so many cells.
    pub fn width_of_flat_list(&self, cells: usize) -> Option<usize> {
        let (width, height) = self.size?;
        (u64::from(width) * u64::from(height) == cells as u64).then_some(width as usize)
    }

    /// The line on which a slice of the text starts. This counts lines, so it is for messages only.
    pub fn line_of(&self, part: &str) -> usize {
        let ending = if self.text.contains('\n') { b'\n' } else { b'\r' };
        1 + memchr::memchr_iter(ending, text::before(self.text, part).as_bytes()).count()
    }

    /// An error about a slice of the text.
    pub fn error(&self, part: &str, cause: impl fmt::Display) -> Error {
        Error::new(cause).on_line(self.line_of(part))
    }

    /// Adds a warning about a slice of the text. A flood of them is cut off.
    pub fn warn(&mut self, kind: WarningKind, part: &str, warning: impl fmt::Display) {
        self.document.is_excerpt |= kind == WarningKind::Omission;
        if self.document.warnings.len() < 10 {
            self.document.warnings.push(Warning::new(kind, warning).on_line(self.line_of(part)));
        }
    }

    /// Takes this rule in place of Life, unless the caller or the input names another.
    pub fn presume_rule(&mut self, name: String) {
        if !self.rule_is_given {
            let rule = self.places.rule(&name);
            self.document.rule = rule.clone().unwrap_or_default();
            self.presumed = Some((name, rule));
        }
    }

    /// The rule that the input means by some text, without any grid.
    pub fn rule_named(&self, notation: &str) -> Result<Rule, RuleError> {
        match &self.presumed {
            Some((name, rule)) if name == without_grid(notation) => rule.clone(),
            _ => self.places.rule(notation),
        }
    }

    /// Takes the rule and any grid from a slice of the text.
    pub fn set_rule(&mut self, notation: &str) -> Result<(), Error> {
        self.set_rule_at(notation, notation)
    }

    /// Likewise, from a notation that was put together from the slice `place` and others.
    pub fn set_rule_at(&mut self, place: &str, notation: &str) -> Result<(), Error> {
        let rule = if self.rule_is_given { Ok(self.document.rule.clone()) } else { self.rule_named(notation) };
        let rule = rule.map_err(|error| self.error(place, error))?;
        let grid = rule.grid_in(notation).map_err(|error| self.error(place, error))?;
        (self.document.rule, self.document.topology) = (rule, grid.unwrap_or_default());
        self.rule_is_read = true;
        let own = self.rule_is_given.then(|| Rule::from_notation(without_grid(notation)).ok()).flatten();
        if let Some(own) = own.filter(|own| self.document.rule.drops_history_of(own)) {
            self.deferred_rule = Some(std::mem::replace(&mut self.document.rule, own));
            let family = self.document.rule.logic().marking().map_or("other", Marking::suffix);
            let warning = format!("the rule that was given has two states, so the {family} states were dropped");
            self.warn(WarningKind::Omission, place, warning);
        }
        Ok(())
    }

    /// Takes a rule that the input spells out in a form of its own.
    pub fn adopt_rule(&mut self, rule: Rule) {
        (self.document.rule, self.rule_is_read) = (rule, true);
    }

    /// Whether cells may be written with states above 1.
    pub fn has_states(&self) -> bool {
        self.document.rule.states() > 2
    }

    /// The state that a cell written with this one has, or why the rule has none such.
    pub fn state(&self, written: u64) -> Result<u8, String> {
        match self.document.rule.states() as u64 {
            states if written < states => Ok(written as u8),
            2 => Err(format!("state {written}, and the rule has only states 0 and 1")),
            states => Err(format!("state {written}, and the rule has only states 0 to {}", states - 1)),
        }
    }

    /// If the rule is Life only by default, looks for another near the top of the text. A field such as `Rule: B36/S23`
    /// among the text around the pattern sets the rule. A mere mention, or any in a comment, gets a warning.
    fn look_for_rule_in_text(&mut self) {
        if self.rule_is_given || self.rule_is_read || self.document.rule != Rule::default() {
            return;
        }
        let is_in_rule = |c: char| c.is_ascii_alphanumeric() || "/-".contains(c);
        let top = &self.original[..(0..=4096).rfind(|&end| self.original.is_char_boundary(end)).unwrap_or(0)];
        let words =
            Vec::from_iter([""].into_iter().chain(top.split(|c| !is_in_rule(c)).filter(|word| !word.is_empty())));
        let is_rule = |pair: &&[&str]| {
            let is_labelled = ["r", "rule"].iter().any(|label| pair[0].eq_ignore_ascii_case(label));
            let is_lettered = pair[1].starts_with(['B', 'b']) && pair[1].contains(['S', 's']);
            pair[1].contains(char::is_numeric) && (is_lettered || (is_labelled && pair[1].contains('/')))
        };
        let mut rules =
            words.windows(2).filter(is_rule).filter_map(|pair| Some((pair, parse_notation(pair[1])?.ok()?)));
        let Some((pair, rule)) = rules.next().filter(|(_, rule)| *rule != Rule::default()) else { return };
        let line = text::before(top, pair[1]).rsplit(['\n', '\r']).next().unwrap_or_default();
        let is_field =
            pair[0].eq_ignore_ascii_case("rule") && line.trim_end_matches([' ', '"', '\'']).ends_with([':', '=']);
        if is_field && !line.trim_start().starts_with(['#', '!']) && self.document.pattern.highest_state() <= 1 {
            self.document
                .warn(WarningKind::Guess, format!("the rule {rule} was taken from the text around the pattern"));
            self.document.rule = rule;
        } else {
            let warning = format!("the text mentions {rule}, but has no rule field, so the rule is Life");
            self.document.warn(WarningKind::Suspicion, warning);
        }
    }

    /// Warns if the comments hold a script, between `[[` and `]]`, with which LifeViewer would change the cells.
    fn warn_of_script(&mut self) {
        let comments = self.document.comments.join(" ").to_ascii_uppercase();
        let scripts = comments.split("[[").skip(1).filter_map(|rest| rest.split("]]").next());
        // A script's own strings are only shown.
        let mut commands = scripts.flat_map(|script| script.split('"').step_by(2)).flat_map(str::split_whitespace);
        if let Some(command) = commands.find(|word| ["PASTE", "RANDOMIZE", "RANDOMISE"].contains(word)) {
            let warning = format!("the script's {command} was not run, so LifeViewer would show other cells");
            self.document.warn(WarningKind::Suspicion, warning);
        }
    }

    /// Takes the generation from a slice of the text.
    pub fn set_generation(&mut self, digits: &str) -> Result<(), Error> {
        if digits.len() > limits::DIGITS {
            return Err(self.error(digits, "the generation is past the limit of 400,000 digits"));
        }
        let generation = text::big_number(digits);
        self.document.generation =
            generation.ok_or_else(|| self.error(digits, format!("{} is not a generation", quoted(digits))))?;
        Ok(())
    }

    /// Keeps what follows a comment's marker.
    pub fn add_comment(&mut self, comment: &str) {
        self.document.comments.push(notes(comment.strip_prefix(' ').unwrap_or(comment)));
    }

    /// Keeps a comment of a format that has no fields, in which `Name:` and `Author:` stand in for them.
    pub fn add_labelled_comment(&mut self, comment: &str) {
        let labelled = |label| text::strip_prefix(comment.trim(), label).map(|value| notes(value.trim()));
        match (labelled("name:"), labelled("author:")) {
            (Some(name), _) if self.document.name.is_none() => self.document.name = Some(name),
            (_, Some(author)) if self.document.author.is_none() => self.document.author = Some(author),
            _ => self.add_comment(comment),
        }
    }

    /// Keeps a `#` line of RLE or macrocell: `#N` is the name, `#O` the author, and any other a comment.
    pub fn add_tagged_comment(&mut self, line: &str) {
        let (tag, value) = text::first_word(line);
        match tag {
            "#N" | "#n" if self.document.name.is_none() => self.document.name = Some(notes(value)),
            "#O" | "#o" if self.document.author.is_none() => self.document.author = Some(notes(value)),
            "#N" | "#n" | "#O" | "#o" | "#C" | "#c" | "#D" | "#d" => self.add_comment(text::after(line, tag)),
            _ => self.add_comment(&text::from(line, tag)[1..]),
        }
    }

    /// Keeps a line that follows the end of the cells, where nothing counts but as a comment.
    pub fn add_closing_comment(&mut self, line: &str) {
        if line.starts_with("#r ") {
            self.warn(WarningKind::Omission, line, "a rule after the end of the cells is a comment, as in Golly");
        }
        if line.starts_with('#') {
            self.add_tagged_comment(line);
        } else if line.contains(char::is_alphanumeric) {
            self.add_comment(line);
        }
    }

    /// The document, with its frame settled. Cells may still lie off its grid.
    pub fn finish(mut self) -> Result<Document, Error> {
        // A faulty presumed rule is refused only now that no other has taken its place.
        if let (Some((_, Err(fault))), false) = (&self.presumed, self.rule_is_read) {
            return Err(Error::new(fault));
        }
        self.look_for_rule_in_text();
        self.warn_of_script();
        let mut document = self.document;
        // Dropping the history leaves no state to refuse.
        self.deferred_rule.into_iter().for_each(|rule| _ = document.change_rule(rule));
        for field in [&mut document.name, &mut document.author] {
            field.take_if(|text| text.is_empty());
        }
        // RLE and a matrix say how empty they are. Any other file may have lost its cells.
        if document.pattern.is_empty() && !matches!(document.format, Some(Format::Rle | Format::Matrix)) {
            document.warn(WarningKind::Suspicion, "there are no live cells");
        }
        document.frame = match (document.frame, document.pattern.bounds()) {
            (Some(frame), Some(bounds)) => Some(frame.hull(&bounds)),
            (frame, bounds) => frame.or(bounds),
        };
        Ok(document)
    }
}

/// A name or a comment without the blanks at its end, or anything that a terminal would act on.
fn notes(words: &str) -> String {
    clean::visible(words).trim_end().into()
}
