//! Reading macrocell.

use super::{BLOCK_LEVEL, Block, corner};
use crate::Pattern;
use crate::bitmap::set_bits;
use crate::format::reader::Reader;
use crate::format::{Error, WarningKind, limits, text};
use crate::message::quoted;
use crate::pattern::{Leaf, Patch, Quad, Tree};

/// The most memory that a node takes on its way into a pattern.
const BYTES_FOR_A_NODE: u128 = 128;

#[derive(Clone, Copy)]
enum Square {
    Cells(Block),
    /// The states of a node of level 1.
    States([u8; 4]),
    Quarters(Quad),
}

struct Node {
    level: u32,
    is_used: bool,
    square: Square,
}

/// The nodes by their numbers. Node 0 is the empty square of every level.
struct Nodes(Vec<Node>);

pub fn is_announced_by(line: &str) -> bool {
    text::strip_prefix(line, "[M2]").is_some()
}

pub fn is_leaf(line: &str) -> bool {
    line.ends_with('$') && line.contains('*') && line.bytes().all(|byte| b".*$".contains(&byte))
}

pub fn is_branch(line: &str) -> bool {
    parse_numbers(line).is_some()
}

/// Reads the `[M2]` line, and the comments and nodes after it.
pub fn read<'a>(reader: &mut Reader<'a>, body: &'a str) -> Result<(), Error> {
    let mut lines = text::filled_lines(body);
    if !lines.next().is_some_and(is_announced_by) {
        return Err(reader.error(body, "the first line of a macrocell, [M2], is missing"));
    }
    let mut nodes = Nodes(vec![Node { level: 0, is_used: true, square: Square::Cells(0) }]);
    let (mut last, mut is_timeline) = (body, false);
    for line in lines {
        if line.starts_with('#') {
            is_timeline |= read_comment(reader, line)?;
        } else {
            let node = nodes.parse(line, reader).map_err(|cause| reader.error(line, cause))?;
            nodes.0.push(node);
            last = line;
            limits::check_memory(nodes.0.len() as u128 * BYTES_FOR_A_NODE)?;
        }
    }
    let root = nodes.0.len() - 1;
    if is_timeline {
        reader.warn(WarningKind::Omission, last, "the file is a timeline, of which only the last frame was read");
    } else if let Some(unused) = nodes.0[..root].iter().position(|node| !node.is_used) {
        return Err(reader.error(last, format!("the last node does not hold node {unused}; the file may be cut short")));
    }
    reader.document.pattern = nodes.into_pattern();
    Ok(())
}

/// Takes a `#` line, and says whether it belongs to a timeline.
fn read_comment(reader: &mut Reader, line: &str) -> Result<bool, Error> {
    let value = line.get(2..).unwrap_or_default().trim();
    let is_word = |after_tag: &[u8]| after_tag.len() > 1 && after_tag[..2].iter().all(u8::is_ascii_alphabetic);
    match line.as_bytes() {
        [_, b'R' | b'r', after @ ..] if !is_word(after) => reader.set_rule(value)?,
        [_, b'G' | b'g', after @ ..] if !is_word(after) => reader.set_generation(value)?,
        _ if text::strip_prefix(line, "#FRAME").is_some() => return Ok(true),
        _ => reader.add_tagged_comment(line),
    }
    Ok(false)
}

impl Nodes {
    fn parse(&mut self, line: &str, reader: &Reader) -> Result<Node, String> {
        if line.starts_with(['.', '*', '$']) {
            return Ok(Node { level: BLOCK_LEVEL as u32, is_used: false, square: Square::Cells(parse_leaf(line)?) });
        }
        let Some([level, quarters @ ..]) = parse_numbers(line) else {
            return Err(format!("{} is not a node, which is a level and four quarters", quoted(line)));
        };
        if !(1..=limits::LEVELS as u64).contains(&level) {
            return Err("a node's level must be from 1 to 1,000,000".into());
        }
        let level = level as u32;
        if level == 1 {
            let [nw, ne, sw, se] =
                quarters.map(|state| reader.state(state).map_err(|cause| format!("a cell has {cause}")));
            return Ok(Node { level, is_used: false, square: Square::States([nw?, ne?, sw?, se?]) });
        }
        for quarter in quarters {
            self.check_quarter(level, quarter)?;
        }
        Ok(Node { level, is_used: false, square: Square::Quarters(quarters.map(|quarter| quarter as u32)) })
    }

    /// Checks what a node of this level gives as a quarter.
    fn check_quarter(&mut self, level: u32, quarter: u64) -> Result<(), String> {
        let own = self.0.len();
        match self.0.get_mut(usize::try_from(quarter).unwrap_or(usize::MAX)) {
            None => Err(format!("node {own} refers to node {quarter}, which does not come before it")),
            Some(node) if quarter != 0 && node.level != level - 1 => Err(format!(
                "node {own} is of level {level}, but its quarter, node {quarter}, is of level {}",
                node.level
            )),
            Some(node) => {
                node.is_used = true;
                Ok(())
            }
        }
    }

    /// A node's quarters. One that is no more than a block lies in its own north-west quarter.
    fn quarters(&self, number: u32) -> Quad {
        match self.0[number as usize] {
            Node { level, square: Square::Quarters(quarters), .. } if level as usize > BLOCK_LEVEL => quarters,
            _ => [number, 0, 0, 0],
        }
    }

    /// Draws a node that is no more than a block, from (`left`, `top`).
    fn draw(&self, number: u32, left: usize, top: usize, patch: &mut Patch<8>) {
        let Node { level, square, .. } = self.0[number as usize];
        match square {
            Square::Cells(block) => set_bits(block).for_each(|cell| patch.0[cell / 8][cell % 8] = 1),
            Square::States(states) => (0..4).for_each(|at| patch.0[top + at / 2][left + at % 2] = states[at]),
            Square::Quarters(quarters) => {
                let half = 1 << (level - 1);
                (0..4).for_each(|at| self.draw(quarters[at], left + at % 2 * half, top + at / 2 * half, patch));
            }
        }
    }

    fn into_pattern(self) -> Pattern {
        let root = self.0.len() - 1;
        let level = (self.0[root].level as usize).max(1);
        let ((left, top), level, split) = (corner(level), level.max(Leaf::LEVEL), |_, number| self.quarters(number));
        if self.0[1..]
            .iter()
            .any(|node| (node.level as usize) <= BLOCK_LEVEL && !matches!(node.square, Square::Cells(_)))
        {
            let patch = |number: u32| {
                let mut patch = Patch::default();
                self.draw(number, 0, 0, &mut patch);
                patch
            };
            return Pattern::from_patches(&Tree::unfold(level, root as u32, split, patch), &left, &top);
        }
        let block = |number: u32| if let Square::Cells(block) = self.0[number as usize].square { block } else { 0 };
        let leaf = |number: u32| {
            let [nw, ne, sw, se] = self.quarters(number).map(|quarter| block(quarter).to_le_bytes());
            Leaf::from_rows(|y| u16::from_le_bytes(if y < 8 { [nw[y], ne[y]] } else { [sw[y - 8], se[y - 8]] }))
        };
        Pattern::from_tree(Tree::unfold(level, root as u32, split, leaf), left, top)
    }
}

fn parse_leaf(line: &str) -> Result<Block, String> {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    let mut is_valid = line.bytes().fold(true, |all, byte| all & ((byte == b'.') | (byte == b'*') | (byte == b'$')));
    let (mut block, mut y, mut rest) = (0, 0, line.as_bytes());
    // A row is taken as one word. Of the three characters, only `$` lacks bit 3, and only `*` lacks bit 2.
    while is_valid && !rest.is_empty() {
        let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(b'$'));
        let lacking = !u64::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
        let width = (lacking >> 3 & LOW_BITS).trailing_zeros() as usize / 8;
        // The product gathers the low bit of each byte in its top byte.
        let row = (lacking >> 2 & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56 & ((1 << width) - 1);
        let end = width + rest[width..].iter().take_while(|&&byte| byte == b'.').count();
        is_valid = rest.get(end) != Some(&b'*') && (y < 8 || row == 0);
        (block, y, rest) = (block | row << (y % 8 * 8), y + 1usize, rest.get(end + 1..).unwrap_or_default());
    }
    if is_valid {
        Ok(block)
    } else {
        Err(format!("{} is not a leaf node of 8x8 cells in \".\", \"*\" and \"$\"", quoted(line)))
    }
}

/// Exactly five numbers. One that overflows becomes the greatest.
fn parse_numbers(line: &str) -> Option<[u64; 5]> {
    let mut words = line.split_ascii_whitespace();
    let mut numbers = [0; 5];
    for number in &mut numbers {
        *number = words.next()?.bytes().try_fold(0u64, |number, byte| {
            byte.is_ascii_digit().then(|| number.saturating_mul(10).saturating_add(u64::from(byte - b'0')))
        })?;
    }
    words.next().is_none().then_some(numbers)
}
