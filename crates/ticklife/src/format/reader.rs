//! What every format's reader shares: the text, the document so far, and the means to say what is wrong and where.

use std::fmt;

use super::{Document, Error, Format, Warning, WarningKind, limits, text};
use crate::message::quoted;
use crate::rule::{Places, parse_notation, without_grid};
use crate::{Rule, RuleError};

pub struct Reader<'a> {
    /// The whole of the cleaned text.
    pub text: &'a str,
    pub document: Document,
    /// Whether the caller's rule replaces the input's.
    pub rule_is_given: bool,
    /// Whether the input has a field for its rule.
    rule_is_read: bool,
    /// The name of the rule that applies if it has none, and what came of looking for that.
    presumed: Option<(String, Result<Rule, RuleError>)>,
    /// The caller's two-state rule, while a History pattern is read under its own.
    deferred_rule: Option<Rule>,
    places: Places,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, given: Option<Rule>, places: Places) -> Self {
        let rule_is_given = given.is_some();
        let document = Document { rule: given.unwrap_or_default(), ..Document::default() };
        Self { text, document, rule_is_given, rule_is_read: false, presumed: None, deferred_rule: None, places }
    }

    /// The line on which a slice of the text starts. This counts lines, so it is for messages only.
    pub fn line_of(&self, part: &str) -> usize {
        1 + memchr::memchr_iter(b'\n', text::before(self.text, part).as_bytes()).count()
    }

    /// An error about a slice of the text.
    pub fn error(&self, part: &str, cause: impl fmt::Display) -> Error {
        Error::new(cause).on_line(self.line_of(part))
    }

    /// Adds a warning about a slice of the text. A flood of them is cut off.
    pub fn warn(&mut self, kind: WarningKind, part: &str, warning: impl fmt::Display) {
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

    /// Refuses a faulty presumed rule, now that no other has taken its place.
    pub fn check_presumed_rule(&self) -> Result<(), Error> {
        match &self.presumed {
            Some((_, Err(fault))) if !self.rule_is_read => Err(Error::new(fault)),
            _ => Ok(()),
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
        let rule = if self.rule_is_given { Ok(self.document.rule.clone()) } else { self.rule_named(notation) };
        let rule = rule.map_err(|error| self.error(notation, error))?;
        let grid = rule.grid_in(notation).map_err(|error| self.error(notation, error))?;
        (self.document.rule, self.document.topology) = (rule, grid.unwrap_or_default());
        self.rule_is_read = true;
        let own = self.rule_is_given.then(|| parse_notation(without_grid(notation))?.ok()).flatten();
        if let Some(own) = own.filter(|own| self.document.rule.drops_history_of(own)) {
            self.deferred_rule = Some(std::mem::replace(&mut self.document.rule, own));
            self.warn(
                WarningKind::Omission,
                notation,
                "the rule that was given has two states, so the History states were dropped",
            );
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

    /// Warns if a file overrules the rule that the input came with. Likewise if the rule is Life only by default, while
    /// a title or a comment near the top of `original` names another.
    pub fn warn_of_unused_rule(&mut self, original: &str) {
        if let Some(file) = self.places.overruling_file(&self.document.rule) {
            self.document.warnings.push(Warning::new(
                WarningKind::Guess,
                format!("the rule was taken from {file}, and differs from the input's own"),
            ));
        }
        if self.rule_is_given || self.rule_is_read || self.document.rule != Rule::default() {
            return;
        }
        let is_in_rule = |c: char| c.is_ascii_alphanumeric() || "/-".contains(c);
        let top = &original[..(0..=4096).rfind(|&end| original.is_char_boundary(end)).unwrap_or(0)];
        let words =
            top.split(|c| !is_in_rule(c)).filter(|word| word.starts_with(['B', 'b']) && word.contains(['S', 's']));
        let mut rules =
            words.filter(|word| word.contains(char::is_numeric)).filter_map(|word| parse_notation(word)?.ok());
        if let Some(rule) = rules.next().filter(|rule| *rule != Rule::default()) {
            self.document.warnings.push(Warning::new(
                WarningKind::Suspicion,
                format!("the text mentions {rule}, but has no rule field, so the rule is Life"),
            ));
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
        self.document.comments.push(comment.strip_prefix(' ').unwrap_or(comment).trim_end().into());
    }

    /// Keeps a comment of a format that has no fields, in which `Name:` and `Author:` stand in for them.
    pub fn add_labelled_comment(&mut self, comment: &str) {
        let labelled = |label| text::strip_prefix(comment.trim(), label).map(|value| value.trim().to_owned());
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
            "#N" | "#n" if self.document.name.is_none() => self.document.name = Some(value.into()),
            "#O" | "#o" if self.document.author.is_none() => self.document.author = Some(value.into()),
            "#N" | "#n" | "#O" | "#o" | "#C" | "#c" | "#D" | "#d" => self.add_comment(text::after(line, tag)),
            _ => self.add_comment(&text::from(line, tag)[1..]),
        }
    }

    /// The document, with its frame settled and no cell off its grid.
    pub fn finish(self) -> Document {
        let mut document = self.document;
        // Dropping the history leaves no state to refuse.
        self.deferred_rule.into_iter().for_each(|rule| _ = document.change_rule(rule));
        for field in [&mut document.name, &mut document.author] {
            field.take_if(|text| text.is_empty());
        }
        // RLE and a matrix say how empty they are. Any other file may have lost its cells.
        if document.pattern.is_empty() && !matches!(document.format, Some(Format::Rle | Format::Matrix)) {
            document.warnings.push(Warning::new(WarningKind::Suspicion, "there are no live cells"));
        }
        if let Some(bounds) = document.pattern.bounds()
            && document.topology.check_holds(&bounds).is_err()
        {
            let kept = document.pattern.crop(&document.topology.spanning(&bounds));
            let (dropped, grid) = (document.pattern.population() - kept.population(), document.topology);
            document.warnings.push(Warning::new(
                WarningKind::Omission,
                format!("live cells outside the grid {grid} were dropped: {dropped} of them"),
            ));
            document.pattern = kept;
        }
        document.frame = match (document.frame, document.pattern.bounds()) {
            (Some(frame), Some(bounds)) => Some(frame.hull(&bounds)),
            (frame, bounds) => frame.or(bounds),
        };
        document
    }
}
