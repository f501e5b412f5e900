//! The format of Mirek's Cellebration: `#` fields, with runs of cells in the `#L` ones.

use num_bigint::BigInt;

use super::canvas::Canvas;
use super::reader::Reader;
use super::rle::runs::{Dialect, Runs};
use super::{Error, Format, text};
use crate::Topology;
use crate::message::quoted;
use crate::rule::parse_mcell_table;

/// Reads the pattern whose first `#` line is at `start`, a slice that runs to the text's end.
pub fn read<'a>(reader: &mut Reader<'a>, start: &'a str) -> Result<(), Error> {
    reader.document.format = Some(Format::MCell);
    let (mut game, mut rule, mut board, mut wraps) = (None, None, None, false);
    // A table of transitions may take several #RULE lines.
    let (mut data, mut table) = (Vec::new(), Vec::new());
    for line in text::lines(start).map(str::trim) {
        let (tag, value) = text::first_word(line);
        match tag.to_ascii_uppercase().as_str() {
            "#GAME" => game = Some(value),
            "#RULE" if game.is_some_and(|game: &str| game.eq_ignore_ascii_case("rules table")) => table.push(value),
            "#RULE" | "#GOLLY" => rule = rule.or(Some(value)),
            "#BOARD" => board = Some(value),
            "#WRAP" => wraps = value == "1",
            "#D" | "#C" => reader.add_labelled_comment(text::after(line, tag)),
            "#N" | "#O" => reader.add_tagged_comment(line),
            "#L" => data.push(value),
            _ if text::strip_prefix(line, "#L").is_some() => data.push(&line[2..]),
            // A mail program may have wrapped a long line.
            _ if !data.is_empty() && !line.starts_with('#') && is_data(line) => data.push(line),
            _ => {}
        }
    }
    match (rule, game) {
        (None, _) if !table.is_empty() && !reader.rule_is_given => {
            let rule = parse_mcell_table(&table.concat()).map_err(|cause| reader.error(table[0], cause))?;
            reader.adopt_rule(rule);
        }
        (Some(rule), game) => reader.set_rule(rule).map_err(|error| {
            let is_known = |game: &&str| ["life", "generations", "larger than life"].contains(&&*game.to_lowercase());
            // A #GOLLY line names a rule, whatever the game.
            let other = game.filter(|game| !is_known(game) && rule.contains([',', '/']));
            other.map_or(error, |game| reader.error(game, format!("the game {} is not supported", quoted(game))))
        })?,
        (None, Some(game)) if !game.eq_ignore_ascii_case("life") && !reader.rule_is_given => {
            return Err(reader.error(game, format!("the game {} has no #RULE line", quoted(game))));
        }
        _ => {}
    }
    let mut runs = Runs::new(Dialect::MCell, Canvas::new(0, 0, 0));
    for (index, piece) in data.iter().enumerate() {
        if runs.decode(reader, piece)?.is_some_and(|rest| !rest.is_empty() || index + 1 < data.len()) {
            return Err(reader.error(piece, "there is a \"!\" among the cells"));
        }
    }
    reader.document.pattern = runs.finish(reader, data.last().unwrap_or(&start))?;
    board.map_or(Ok(()), |size| place_on_board(reader, size, wraps))
}

fn is_data(line: &str) -> bool {
    let is_one_run = || line.trim_matches(|c: char| c.is_ascii_digit()).eq_ignore_ascii_case("A");
    (line.contains(['$', '.']) && !text::is_prose(line)) || is_one_run()
}

/// Makes the grid that `#BOARD` names, and centres the cells on it as Golly does.
fn place_on_board(reader: &mut Reader, size: &str, wraps: bool) -> Result<(), Error> {
    let sides = size
        .split_once(['x', 'X'])
        .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
    let (width, height) =
        sides.ok_or_else(|| reader.error(size, format!("{} is not a size, such as 80x60", quoted(size))))?;
    let grid = if wraps { Topology::torus(width, height) } else { Topology::board(width, height) };
    let grid = grid.map_err(|error| reader.error(size, error))?;
    reader.document.topology = reader.document.rule.fitted(grid).unwrap_or(grid);
    if let Some(cells) = reader.document.pattern.bounds() {
        let shift = |side: u32, length| (BigInt::from(side + 1) - BigInt::from(length)) / 2 - side / 2;
        reader.document.pattern =
            reader.document.pattern.translate(shift(width, cells.width()), shift(height, cells.height()));
    }
    Ok(())
}
