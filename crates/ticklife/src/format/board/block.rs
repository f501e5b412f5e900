//! The lines around a block of rows that are no cells: borders, brackets, and numbers that give its size.

use crate::format::text;

/// Whether a line is a frame's edge, a table's rule or a heading's underline.
pub fn is_border(line: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '─' | '━' | '═');
    let line = line.trim_ascii();
    line.chars().all(|c| is_stroke(c) || matches!(c, '+' | '|' | ':' | ' ' | '\u{2500}'..='\u{257f}'))
        && line.contains(is_stroke)
}

/// Whether a line outside a pattern needs no warning: it is a comment, a border, or the brackets around some rows.
pub fn is_comment_or_frame(line: &str) -> bool {
    let rest = line.trim_start_matches([']', '}', ')', ',', ';', ' ']);
    rest.is_empty() || text::is_comment(rest) || is_border(line) || line.ends_with(['[', '{', '('])
}

/// Whether a line gives a width and a height, as `4 8` and `3x3` do.
pub fn is_size(line: &str) -> bool {
    let is_side =
        |side: &str| side.len() < 6 && !side.starts_with('0') && side.parse::<u32>().is_ok_and(|side| side > 1);
    let sides =
        Some(line.trim_ascii()).filter(|line| line.len() < 20).and_then(|line| line.split_once([' ', ',', 'x', '×']));
    sides.is_some_and(|(width, height)| is_side(width) && is_side(height.trim_start_matches([' ', 'x', '×'])))
}

/// Whether a line is one number, such as a year, and not digits that are cells.
pub fn is_whole_number(line: &str) -> bool {
    line.trim().parse::<u32>().is_ok() && text::has_digit_above_one(line)
}

/// How many lines at the top give the size of the rows below them, as a course's `3 4 7`, or `3` above `5`, does.
pub fn size_lines(lines: &[&str], width_of: impl Fn(&str) -> usize) -> usize {
    const MOST_NUMBERS: usize = 4;
    let gives_size = |&count: &usize| {
        let Some((heading, rows @ [first, ..])) = lines.split_at_checked(count) else { return false };
        let words = heading.iter().flat_map(|line| line.split([' ', ',', ';', '\t'])).filter(|word| !word.is_empty());
        let number = |word: &str| word.parse::<usize>().ok().filter(|_| word.len() == 1 || !word.starts_with('0'));
        let numbers = words.take(MOST_NUMBERS + 1).map(number).collect::<Option<Vec<_>>>().unwrap_or_default();
        if !(1..=MOST_NUMBERS).contains(&numbers.len()) || numbers.iter().all(|&number| number < 2) {
            return false;
        }
        let (width, height) = (rows.iter().map(|row| width_of(row)).max().unwrap_or(0), rows.len());
        let has_sides = numbers.windows(2).any(|sides| sides == [width, height] || sides == [height, width]);
        // A line as wide as the rows is one of them, unless its numbers are of another kind.
        let are_cells = || rows.iter().all(|row| !text::has_digit_above_one(row));
        let stands_out = heading.iter().all(|line| width_of(line) != width_of(first)) || are_cells();
        let is_row = |line: &&str| width_of(line) == width && !text::has_digit_above_one(line);
        (has_sides || (numbers[0] == width && width == height && numbers.len() < 3))
            && stands_out
            && !heading[1..].iter().any(is_row)
    };
    (1..=3).rev().find(gives_size).unwrap_or(0)
}
