//! Decoding runs of cells, which RLE and MCell spell alike.

use super::{dense, sparse};
use crate::Pattern;
use crate::format::canvas::Canvas;
use crate::format::reader::Reader;
use crate::format::{Error, WarningKind, limits, text};
use crate::message::quoted;
use crate::pattern::layers_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Rle,
    MCell,
}

/// A decoder, which can be fed a pattern in several pieces.
pub struct Runs {
    dialect: Dialect,
    /// The live cells.
    canvas: Canvas,
    /// The other layers, as far as they have been needed.
    bits: Vec<Canvas>,
    x: u64,
    y: u64,
    /// The count so far of the run to come.
    count: Option<u64>,
    /// The characters that last stood for a dead and a live cell, which the fast paths then look for.
    letters: [u8; 2],
}

impl Runs {
    pub fn new(dialect: Dialect, canvas: Canvas) -> Self {
        let letters = if dialect == Dialect::Rle { *b"bo" } else { *b".A" };
        Self { dialect, canvas, bits: Vec::new(), x: 0, y: 0, count: None, letters }
    }

    /// Decodes a slice of the reader's text that has only runs and blanks.
    pub fn decode(&mut self, reader: &mut Reader, body: &str) -> Result<(), Error> {
        let bytes = body.as_bytes();
        let mut capitals = reader.has_states().then(Capitals::default);
        let (mut at, mut next_fast, mut slow_stretch) = (0, 0, dense::STEP);
        while let Some(&byte) = bytes.get(at) {
            if at >= next_fast && self.count.is_none() {
                self.canvas.reconsider(self.y);
                self.canvas.check_memory(1 + self.bits.len())?;
                let end = dense::decode(bytes, at, self.letters, &mut self.x, self.y, &mut self.canvas);
                // A sparse pattern defeats this path every time, so it is tried less and less often.
                slow_stretch = if end == at { (2 * slow_stretch).min(1024) } else { dense::STEP };
                (at, next_fast) = (end, end + slow_stretch);
                continue;
            }
            if self.count.is_none() {
                let end = sparse::decode(bytes, at..next_fast, self.letters, &mut self.x, self.y, &mut self.canvas);
                if end > at {
                    at = end;
                    continue;
                }
            }
            let here = || &body[at..];
            match byte {
                b'0'..=b'9' => {
                    let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add(u64::from(byte - b'0'));
                    self.count = Some(count);
                }
                _ if byte == self.letters[0] => self.run(reader, here(), 0)?,
                _ if byte == self.letters[1] => self.run(reader, here(), 1)?,
                b'$' => (self.x, self.y) = (0, self.advance(reader, here(), self.y)?),
                b' ' | b'\t'..=b'\r' => {}
                _ => {
                    let has_prefixes = reader.document.rule.states() > 25;
                    let named =
                        self.state(here(), has_prefixes, || *capitals.get_or_insert_with(|| Capitals::of(body)));
                    let (state, length) = named.map_err(|cause| reader.error(here(), cause))?;
                    if self.dialect == Dialect::Rle
                        && matches!(byte, b'a' | b'p'..=b'w')
                        && length == 1
                        && !is_among_runs(bytes, at)
                    {
                        let words = text::first_line(here()).0;
                        return Err(reader.error(words, format!("{} looks like words, not cells", quoted(words))));
                    }
                    // What the other letters stand for depends on what is around them.
                    let is_steady =
                        b"bo.AO".contains(&byte) || (byte == b'B' && capitals.is_some_and(|all| all.throughout));
                    if is_steady && state < 2 {
                        self.letters[usize::from(state)] = byte;
                    }
                    let letters = &here()[..length];
                    let state = match reader.state(state.into()) {
                        Ok(state) => state,
                        // MCell colours cells by giving them states that the rule lacks.
                        Err(_) if self.dialect == Dialect::MCell => 1,
                        Err(cause) => return Err(reader.error(letters, format!("{} is {cause}", quoted(letters)))),
                    };
                    self.run(reader, here(), state)?;
                    at += length - 1;
                }
            }
            at += 1;
        }
        Ok(())
    }

    /// The state that the start of `cells` names, and the bytes that name it.
    fn state(
        &self,
        cells: &str,
        has_prefixes: bool,
        mut capitals: impl FnMut() -> Capitals,
    ) -> Result<(u8, usize), String> {
        let is_rle = self.dialect == Dialect::Rle;
        let first_prefix = if is_rle { b'p' } else { b'a' };
        if let [prefix, rest @ ..] = cells.as_bytes()
            && (first_prefix..first_prefix + 10).contains(prefix)
        {
            // A mail program may have broken the line between the two letters.
            let after = if has_prefixes { rest.trim_ascii_start() } else { rest };
            if let [letter @ b'A'..=b'X', ..] = after {
                let state = (24 * (prefix - first_prefix + 1)).checked_add(letter - b'A' + 1);
                let past = || format!("\"{}{}\" is past the last state, 255", *prefix as char, *letter as char);
                return Ok((state.ok_or_else(past)?, 2 + rest.len() - after.len()));
            } else if has_prefixes && !is_rle {
                return Err(format!("\"{}\" is only the first half of a state", *prefix as char));
            }
        }
        match *cells.as_bytes() {
            [b'.', ..] => Ok((0, 1)),
            [b'b', ..] if is_rle => Ok((0, 1)),
            [b'O', ..] if is_rle && capitals().are_two_state => Ok((1, 1)),
            [b'B', ..] if is_rle && capitals().b_is_dead(cells) => Ok((0, 1)),
            [letter @ b'A'..=b'X', ..] => Ok((letter - b'A' + 1, 1)),
            [b'o'..=b'y' | b'a' | b'*', ..] => Ok((1, 1)),
            _ => Err(format!(
                "{} is not a cell, a count, \"$\" or \"!\"",
                quoted(&String::from_iter(cells.chars().next()))
            )),
        }
    }

    /// Takes the run whose letter starts `here`.
    #[inline(always)]
    fn run(&mut self, reader: &mut Reader, here: &str, state: u8) -> Result<(), Error> {
        let end = self.advance(reader, here, self.x)?;
        for layer in layers_of(state) {
            while self.bits.len() < layer {
                self.bits.push(self.canvas.blank_copy());
            }
            let canvas = if layer == 0 { &mut self.canvas } else { &mut self.bits[layer - 1] };
            canvas.add_run(self.x, self.y, end - self.x).map_err(|cause| reader.error(here, cause))?;
        }
        self.x = end;
        Ok(())
    }

    /// A coordinate moved on by the count, which is used up.
    #[inline(always)]
    fn advance(&mut self, reader: &mut Reader, here: &str, from: u64) -> Result<u64, Error> {
        let count = self.count.take().unwrap_or(1);
        if count == 0 {
            reader.warn(WarningKind::Guess, here, "a count of 0 was read as 1, as Golly reads it");
        }
        let to = from.saturating_add(count.max(1));
        if to > limits::REACH {
            return Err(reader.error(here, limits::PAST_REACH));
        }
        Ok(to)
    }

    /// How many rows the cells have reached.
    pub fn rows(&self) -> u64 {
        self.y + 1
    }

    /// Forgets a count that has no run yet, and says whether there was one.
    pub fn drop_count(&mut self) -> bool {
        self.count.take().is_some()
    }

    /// The cells, once `last`, the final piece, has been decoded.
    pub fn finish(self, reader: &Reader, last: &str) -> Result<Pattern, Error> {
        match self.count {
            Some(_) => Err(reader.error(text::after(last, last.trim_end()), "the cells are cut short after a count")),
            None => {
                self.canvas.check_memory(1 + self.bits.len())?;
                Ok(Pattern::from_layers([self.canvas].into_iter().chain(self.bits).map(Canvas::finish)))
            }
        }
    }
}

/// Whether there is a count or a `$` near a byte, on its line. Golly takes many letters for live cells, and
/// words can be spelled in them.
fn is_among_runs(bytes: &[u8], at: usize) -> bool {
    fn has_run<'a>(side: impl Iterator<Item = &'a u8>) -> bool {
        let mut near = side.take(70).take_while(|byte| !(b'\n'..=b'\r').contains(byte));
        near.any(|&byte| byte.is_ascii_digit() || byte == b'$')
    }
    has_run(bytes[at..].iter()) || has_run(bytes[..at].iter().rev())
}

/// Whether a body's `B` and `O` are `b` and `o` in the wrong case, and not the states 2 and 15.
#[derive(Clone, Copy, Default)]
struct Capitals {
    are_two_state: bool,
    throughout: bool,
    /// The length of the body from its first letter on. A phone makes that one a capital.
    from_first: usize,
}

impl Capitals {
    fn of(body: &str) -> Self {
        let are_two_state = !body.contains('A') && body.contains(['o', 'O']);
        let throughout = are_two_state && !body.contains(['b', '.']);
        Self { are_two_state, throughout, from_first: body.trim_start().len() }
    }

    fn b_is_dead(&self, cells: &str) -> bool {
        self.throughout || (self.are_two_state && cells.len() == self.from_first)
    }
}
