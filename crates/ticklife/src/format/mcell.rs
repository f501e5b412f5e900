//! The format of Mirek's Cellebration: `#` fields, with runs of cells in the `#L` ones.

use num_bigint::BigInt;

use super::canvas::Canvas;
use super::reader::Reader;
use super::rle::runs::{Dialect, Runs};
use super::{Error, WarningKind, rle, text};
use crate::Topology;
use crate::message::quoted;
use crate::rule::{MCellBoard, MCellGame, parse_notation};

pub fn is_version(line: &str) -> bool {
    text::strip_prefix(line, "#MCell").is_some()
}

pub fn is_announced_by(line: &str) -> bool {
    let line = line.trim_start();
    is_version(line) || text::strip_prefix(line, "#GAME ").is_some() || line.starts_with("#RULE ")
}

pub fn is_cells(line: &str) -> bool {
    text::strip_prefix(line, "#L").is_some()
}

/// Reads the fields, and the cells in the `#L` ones or in RLE after them. Returns what follows the end of that RLE.
pub fn read<'a>(reader: &mut Reader<'a>, body: &'a str) -> Result<&'a str, Error> {
    let (mut game, mut golly_rule, mut board, mut wraps) = (None, None, None, false);
    let (mut data, mut rule, mut rest) = (Vec::new(), Vec::new(), text::after(body, body));
    for line in text::filled_lines(body) {
        let (tag, value) = text::first_word(line);
        match tag.to_ascii_uppercase().as_str() {
            "#GAME" => game = Some(value),
            "#RULE" => rule.push(value),
            "#GOLLY" if rule.is_empty() || game.and_then(MCellGame::named).is_some() => {
                golly_rule = golly_rule.or(Some(value))
            }
            "#BOARD" => board = Some(value),
            "#WRAP" => wraps = value == "1",
            "#DIV" if !value.to_ascii_lowercase().contains("act=0") => {
                reader.warn(
                    WarningKind::Omission,
                    line,
                    "MCell would add cells as the pattern runs, and ticklife does not",
                );
            }
            "#D" | "#C" => reader.add_labelled_comment(text::after(line, tag)),
            "#N" | "#O" => reader.add_tagged_comment(line),
            "#MCELL" if !data.is_empty() => return Err(reader.error(line, "a second pattern starts here")),
            _ if is_cells(line) => data.push(line[2..].trim_start()),
            // The other fields are about how MCell shows the pattern.
            _ if line.starts_with('#') => {}
            _ if data.is_empty() && rle::is_announced_by(text::from(body, line)) => {
                rest = text::from(body, line);
                break;
            }
            // A mail program may have wrapped a long line.
            _ if data.is_empty() && text::is_prose(line) && !line.contains('$') => reader.add_comment(line),
            _ => data.push(line),
        }
    }
    let size = board.map(|size| size_of_board(reader, size)).transpose()?;
    let own_game =
        game.and_then(MCellGame::named).filter(|_| golly_rule.is_none() && !rule.is_empty() && !reader.rule_is_given);
    if let Some(game) = own_game {
        let board = MCellBoard { size, highest_state: highest_state(&data) };
        let own = game.rule(&rule.concat(), &board).map_err(|cause| reader.error(rule[0], cause))?;
        reader.adopt_rule(own);
    } else {
        read_rule(reader, game, golly_rule.as_ref().map_or(&rule[..], std::slice::from_ref))?;
    }
    if rest.is_empty() {
        let mut runs = Runs::new(Dialect::MCell, Canvas::new(0, 0, 0));
        for (index, &piece) in data.iter().enumerate() {
            let cells = piece.strip_suffix('!').filter(|_| index + 1 == data.len()).unwrap_or(piece);
            if cells.contains('!') {
                return Err(reader.error(piece, "there is a \"!\" among the cells"));
            }
            runs.decode(reader, cells)?;
        }
        reader.document.pattern = runs.finish(reader, data.last().unwrap_or(&body))?;
    } else {
        rest = rle::read(reader, "", rest)?;
    }
    if let Some((line, size)) = board.zip(size).filter(|_| !data.is_empty() || reader.document.topology.is_plane()) {
        place_on_board(reader, own_game, size, wraps).map_err(|error| reader.error(line, error))?;
    }
    Ok(rest)
}

/// The highest that these runs name. A letter from `a` to `j` before a capital adds 24 for each step.
fn highest_state(data: &[&str]) -> u8 {
    let (mut highest, mut prefix) = (0, 0u8);
    for letter in data.iter().flat_map(|runs| runs.bytes()) {
        if let b'A'..=b'X' = letter {
            highest = highest.max(prefix.saturating_add(letter - b'A' + 1));
        }
        prefix = if let b'a'..=b'j' = letter { 24 * (letter - b'a' + 1) } else { 0 };
    }
    highest
}

/// Takes the rule, which may go on over several lines. A `#GOLLY` line names one, whatever the game.
fn read_rule(reader: &mut Reader, game: Option<&str>, lines: &[&str]) -> Result<(), Error> {
    let is_whole =
        |line: &str| line.trim_matches('/').contains('/') && parse_notation(line).is_some_and(|rule| rule.is_ok());
    let notation = match lines {
        [] => {
            let other = game.filter(|game| !game.eq_ignore_ascii_case("life") && !reader.rule_is_given);
            return other.map_or(Ok(()), |game| {
                Err(reader.error(game, format!("the game {} has no #RULE line", quoted(game))))
            });
        }
        [first, second, ..] if is_whole(first) && is_whole(second) => {
            reader.warn(WarningKind::Omission, second, "this is a second rule, and only the first counts");
            first.to_string()
        }
        _ => lines.concat(),
    };
    reader.set_rule_at(lines[0], &notation).map_err(|error| {
        let is_known = |game: &&str| ["life", "generations", "larger than life"].contains(&&*game.to_lowercase());
        let other = game.filter(|game| !is_known(game) && notation.contains([',', '/']));
        other.map_or(error, |game| reader.error(game, format!("the game {} is not supported", quoted(game))))
    })
}

fn size_of_board(reader: &Reader, size: &str) -> Result<(u32, u32), Error> {
    let sides = size
        .split_once(['x', 'X'])
        .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
    sides.ok_or_else(|| reader.error(size, format!("{} is not a size, such as 80x60", quoted(size))))
}

/// Makes the grid that `#BOARD` names, and centres the cells on it as Golly does, or as MCell does where that matters.
fn place_on_board(
    reader: &mut Reader,
    game: Option<MCellGame>,
    (width, height): (u32, u32),
    wraps: bool,
) -> Result<(), crate::Error> {
    let grid = if wraps { Topology::torus(width, height) } else { Topology::board(width, height) }?;
    reader.document.topology = reader.document.rule.fitted(grid).unwrap_or(grid);
    reader.document.frame = None;
    if let Some(cells) = reader.document.pattern.bounds() {
        let shift = |side: u32, length| (BigInt::from(side + 1) - BigInt::from(length)) / 2 - side / 2;
        let (dx, dy) = match game {
            Some(MCellGame::Margolus) => {
                (-BigInt::from(cells.width() / 2u8) - &cells.left, -BigInt::from(cells.height() / 2u8) - &cells.top)
            }
            Some(MCellGame::OneDimensional) => (shift(width, cells.width()), -&cells.top - height / 2),
            _ => (shift(width, cells.width()), shift(height, cells.height())),
        };
        reader.document.pattern = reader.document.pattern.translate(dx, dy);
    }
    Ok(())
}
