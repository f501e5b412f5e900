//! A frame as characters.
//!
//! The player's pixels are the dots of braille, two across and four down in a character, which makes them about
//! square. Larger cells are drawn as half or whole blocks. Each block shows its top left pixel, so a view that is not
//! aligned to the characters still has every cell at the same size.
//!
//! For hexagons each row of characters starts one further left than the row above it, which is half of a block.

use num_traits::ToPrimitive;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ticklife::Tiling;
use ticklife::picture::{Viewport, Zoom};
use ticklife_player::{Frame, ImageContent, Place, Rectangle, Scene};

use super::colours::Paint;

/// The pixels across and down a character.
pub(super) const CHARACTER: (u16, u16) = (2, 4);
/// The width of the smallest cell that is made of whole characters.
pub(super) const BLOCK: u16 = 4;
/// Those that characters can show.
pub(super) const CELL_WIDTHS: &[u16] = &[1, 2, BLOCK, 8, 16];

/// The top left pixel of a character.
pub(super) fn pixel_at(column: u16, row: u16) -> (u16, u16) {
    (column.saturating_mul(CHARACTER.0), row.saturating_mul(CHARACTER.1))
}

/// How many characters a row is moved to the left.
pub(super) fn slant_of(row: u16, scene: &Scene) -> u16 {
    if scene.rule.tiling(&scene.topology) == Tiling::Hexagons { row } else { 0 }
}

/// Whether a character shows only one cell.
pub(super) fn has_blocks(viewport: &Viewport) -> bool {
    matches!(viewport.zoom, Zoom::In(BLOCK..))
}

/// The pixels of a cell, if any are on the screen.
pub(super) fn pixels_of(Place(x, y): &Place, viewport: &Viewport) -> Option<Rectangle> {
    let side = if let Zoom::In(side) = viewport.zoom { i32::from(side) } else { 1 };
    let first = |cell, origin, pixels: u16| {
        let first: ticklife::BigInt = viewport.zoom.pixel_of(cell) - origin;
        first.to_i32().filter(|first| (1 - side..pixels.into()).contains(first))
    };
    let (left, top) = (first(x, &viewport.left, viewport.width)?, first(y, &viewport.top, viewport.height)?);
    Some(Rectangle { left, top, right: left + side, bottom: top + side })
}

/// The characters that show any of these pixels.
fn characters_of(pixels: Rectangle, viewport: &Viewport) -> Rectangle {
    let (across, down) = match viewport.zoom {
        Zoom::In(side) => (side.min(CHARACTER.0), side.min(CHARACTER.1)),
        Zoom::Out(_) => (1, 1),
    };
    let span = |start: i32, end: i32, grain: u16, character: u16| {
        let (grain, character) = (i32::from(grain), i32::from(character));
        let last_shown_before = |pixel: i32| (pixel - 1).div_euclid(grain) * grain;
        ((last_shown_before(start) + grain).div_euclid(character), last_shown_before(end).div_euclid(character) + 1)
    };
    let (left, right) = span(pixels.left, pixels.right, across, CHARACTER.0);
    let (top, bottom) = span(pixels.top, pixels.bottom, down, CHARACTER.1);
    Rectangle { left, top, right, bottom }
}

pub(super) fn draw(frame: &Frame, paint: &Paint, cursor: Option<&Place>, area: Rect, buffer: &mut Buffer) {
    let mut upright =
        Buffer::empty(Rect { width: area.width.saturating_add(slant_of(area.height, &frame.scene)), ..area });
    draw_upright(frame, paint, cursor, upright.area, &mut upright);
    for row in area.rows() {
        let slant = slant_of(row.y, &frame.scene);
        row.positions().for_each(|at| buffer[at] = std::mem::take(&mut upright[(at.x.saturating_add(slant), at.y)]));
    }
}

fn draw_upright(frame: &Frame, paint: &Paint, cursor: Option<&Place>, area: Rect, buffer: &mut Buffer) {
    let (viewport, tiling) = (&frame.viewport, frame.scene.rule.tiling(&frame.scene.topology));
    let board = frame.board.map(|board| characters_of(board, viewport));
    let dots = (cursor.is_some() || board.is_some()).then(|| Dots::of(viewport)).flatten();
    for position in area.positions() {
        let (cell, (x, y)) = (&mut buffer[position], pixel_at(position.x, position.y));
        if let Some(edge) = board.and_then(|board| beyond(board, position.x.into(), position.y.into())) {
            cell.set_char(edge).set_style(paint.outside);
            continue;
        }
        cell.set_bg(paint.cells[0]);
        match viewport.zoom {
            Zoom::In(BLOCK..) => match frame.cells.at(x, y) {
                0 if dots.is_some_and(|dots| dots.has(x, y)) => _ = cell.set_char('·').set_fg(paint.faint),
                0 => {}
                byte => match tiling {
                    Tiling::Triangles { origin_points_up } => {
                        cell.set_char(part_of_triangle(viewport, (x, y), origin_points_up))
                            .set_fg(paint.cells[usize::from(byte)]);
                    }
                    _ => block(cell, byte, frame.content, paint),
                },
            },
            Zoom::In(2..) => halves(cell, [y, y + 2].map(|y| frame.cells.at(x, y)), paint),
            _ => braille(cell, frame, (x, y), paint),
        }
    }
    if let Some(pixels) = cursor.and_then(|cursor| pixels_of(cursor, viewport)) {
        draw_cursor(characters_of(pixels, viewport), frame, paint, area, buffer);
    }
}

/// The edge of a board, or the blank outside it. `None` on the board.
fn beyond(board: Rectangle, x: i32, y: i32) -> Option<char> {
    const BOX: [[char; 3]; 3] = [['┌', '─', '┐'], ['│', ' ', '│'], ['└', '─', '┘']];
    let part = |at, start: i32, end| {
        (start - 1..=end).contains(&at).then_some(usize::from(at >= start) + usize::from(at == end))
    };
    match part(x, board.left, board.right).zip(part(y, board.top, board.bottom)) {
        Some((1, 1)) => None,
        Some((column, row)) => Some(BOX[row][column]),
        None => Some(' '),
    }
}

/// One character in each cell, which is dotted so that dead cells can be counted.
#[derive(Clone, Copy)]
struct Dots {
    side: u16,
    /// How far into its cell the screen's first pixel is.
    phase: (u16, u16),
}

impl Dots {
    fn of(viewport: &Viewport) -> Option<Self> {
        let Zoom::In(side @ BLOCK..) = viewport.zoom else { return None };
        let first = pixels_of(&viewport.cell_at(0, 0).into(), viewport)?;
        Some(Self { side, phase: (first.left.unsigned_abs() as u16, first.top.unsigned_abs() as u16) })
    }

    fn has(self, x: u16, y: u16) -> bool {
        let is_middle =
            |at: u16, character: u16| at % self.side / character == (self.side / character).saturating_sub(1) / 2;
        is_middle(x.wrapping_add(self.phase.0), CHARACTER.0) && is_middle(y.wrapping_add(self.phase.1), CHARACTER.1)
    }
}

/// The background is coloured too, since many fonts leave a gap between rows.
fn block(cell: &mut Cell, byte: u8, content: ImageContent, paint: &Paint) {
    let is_textured = content == ImageContent::States && !paint.has_colours() && byte > 1;
    let colour = paint.cells[usize::from(byte)];
    cell.set_char(if is_textured { ['▓', '▒', '░'][usize::from(byte - 2) % 3] } else { '█' });
    cell.set_fg(colour).set_bg(colour);
}

/// The character at a pixel of a triangle that fills its cell's square from side to side.
fn part_of_triangle(viewport: &Viewport, (x, y): (u16, u16), origin_points_up: bool) -> char {
    let (column, row) = viewport.cell_at(x, y);
    let points_up = (&column + &row).bit(0) != origin_points_up;
    let Some(Rectangle { left, top, right, bottom }) = pixels_of(&(column, row).into(), viewport) else { return ' ' };
    let (x, y, across, down) = (i32::from(x), i32::from(y), i32::from(CHARACTER.0), i32::from(CHARACTER.1));
    let (from_left, from_right) = ((x - left) / across, (right - 1 - x) / across);
    let from_base = if points_up { bottom - 1 - y } else { y - top } / down;
    match from_left.min(from_right) - from_base {
        ..0 => ' ',
        0 => [['◤', '◥'], ['◣', '◢']][usize::from(points_up)][usize::from(from_left < from_right)],
        _ => '█',
    }
}

fn halves(cell: &mut Cell, bytes: [u8; 2], paint: &Paint) {
    let [top, bottom] = bytes.map(|byte| paint.cells[usize::from(byte)]);
    match bytes {
        [0, 0] => cell,
        [0, _] => cell.set_char('▄').set_fg(bottom),
        [_, 0] => cell.set_char('▀').set_fg(top),
        _ => cell.set_char(if top == bottom { '█' } else { '▀' }).set_fg(top).set_bg(bottom),
    };
}

/// A character has one colour: that of its commonest state, or of its mean shade.
fn braille(cell: &mut Cell, frame: &Frame, (x, y): (u16, u16), paint: &Paint) {
    /// In the order of Unicode's bits.
    const DOTS: [(u16, u16); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let bytes = DOTS.map(|(dx, dy)| frame.cells.at(x.saturating_add(dx), y.saturating_add(dy)));
    let bits = bytes.iter().rev().fold(0, |bits, &byte| (bits << 1) | u32::from(byte != 0));
    let live = bytes.into_iter().filter(|&byte| byte != 0).map(usize::from);
    let byte = match frame.content {
        ImageContent::Shades => live.sum::<usize>().checked_div(bits.count_ones() as usize),
        _ => live.clone().max_by_key(|&state| live.clone().filter(|&other| other == state).count()),
    };
    if let Some((dots, byte)) = char::from_u32(0x2800 + bits).zip(byte) {
        cell.set_char(dots).set_fg(paint.cells[byte]);
    }
}

/// Brackets or corners, which leave it plain whether the cell lives.
fn draw_cursor(place: Rectangle, frame: &Frame, paint: &Paint, area: Rect, buffer: &mut Buffer) {
    for position in area.positions().filter(|at| beyond(place, at.x.into(), at.y.into()).is_none()) {
        let ends = |at: u16, start, end| (i32::from(at) == start, i32::from(at) + 1 == end);
        let mark = match (ends(position.x, place.left, place.right), ends(position.y, place.top, place.bottom)) {
            ((false, false), _) | (_, (false, false)) => continue,
            ((true, true), _) => '+',
            ((is_left, _), (true, true)) => [']', '['][usize::from(is_left)],
            ((is_left, _), (is_top, _)) => [['┛', '┗'], ['┓', '┏']][usize::from(is_top)][usize::from(is_left)],
        };
        let (x, y) = pixel_at(position.x, position.y);
        let style = match frame.cells.at(x, y) {
            0 => paint.accent.bg(paint.cells[0]),
            byte => paint.mark_on(frame.palette[usize::from(byte)]),
        };
        buffer[position].set_char(mark).set_style(style);
    }
}
