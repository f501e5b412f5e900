//! Writing macrocell, a level at a time.

use std::io::{self, Write};

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::{BLOCK_LEVEL, Block, corner};
use crate::format::{Document, Error, limits, writer};
use crate::pattern::{Leaf, Patch, Quadtree, Square, Tree};
use crate::{Bounds, Pattern};

pub fn write(document: &Document, out: &mut impl Write) -> Result<(), Error> {
    let level = document.pattern.bounds().map_or(Leaf::LEVEL, |bounds| level_around(&bounds));
    if level > limits::LEVELS {
        return Err(Error::new("the pattern reaches past the limit of 1,000,000 levels in a macrocell"));
    }
    let has_blocks = document.rule.is_classic() && document.pattern.highest_state() <= 1;
    limits::check_memory(peak_bytes(&document.pattern, has_blocks))
        .map_err(|error| error.reworded(|cause| format!("as a macrocell {cause}; write it as RLE instead")))?;
    let (left, top) = corner(level);
    writeln!(out, "[M2] (ticklife {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", document.rule.to_string_with_grid(&document.topology))?;
    if !document.generation.is_zero() {
        writeln!(out, "#G {}", document.generation)?;
    }
    writer::write_notes(document, ["#N ", "#O ", "#C "], out)?;
    if has_blocks {
        write_blocks(&document.pattern.window(&left, &top, level), out)?;
    } else {
        write_states(&document.pattern.patches(&left, &top, level), out)?;
    }
    Ok(())
}

/// Roughly the most memory that the pattern, its tree about the origin and the numbers of that tree's nodes take.
fn peak_bytes(pattern: &Pattern, has_blocks: bool) -> u128 {
    let for_a_leaf = if has_blocks { 256 } else { 2048 };
    let leaves = |layer: &Pattern| layer.distinct_leaves().map_or_else(|| layer.leaf_count(), |leaves| leaves as u64);
    let unhashed = pattern.layers().filter(|layer| layer.distinct_leaves().is_none());
    let trees = unhashed.map(|layer| u128::from(leaves(&layer)) * size_of::<Leaf>() as u128 * 3 / 2).sum::<u128>();
    pattern.bytes() as u128
        + trees
        + for_a_leaf * u128::from(pattern.layers().map(|layer| leaves(&layer)).max().unwrap_or(0))
}

/// The level of the smallest root that holds `bounds`.
fn level_around(bounds: &Bounds) -> usize {
    let bits = |at: BigInt| if at.is_negative() { (!at).bits() } else { at.bits() };
    let sides = [bounds.left.clone(), bounds.right.clone(), &bounds.top - 1, &bounds.bottom - 1];
    sides.into_iter().map(|at| bits(at) as usize + 1).fold(Leaf::LEVEL, usize::max)
}

/// The form for two states, whose leaves are blocks.
fn write_blocks(tree: &Tree, out: &mut impl Write) -> io::Result<()> {
    let mut numbers = HashMap::<Block, u64>::default();
    numbers.insert(0, 0);
    for block in tree.leaves().iter().flat_map(blocks) {
        let next = numbers.len() as u64;
        if *numbers.entry(block).or_insert(next) == next {
            write_leaf(block, out)?;
        }
    }
    for leaf in &tree.leaves()[1..] {
        write_node(Leaf::LEVEL, blocks(leaf).map(|block| numbers[&block]), out)?;
    }
    write_branches(tree, numbers.len() as u64 - 1, out)
}

/// The form for any states, whose leaves are 2x2 cells.
fn write_states(tree: &Tree<Patch<8>>, out: &mut impl Write) -> io::Result<()> {
    let mut numbers = HashMap::<(usize, [u64; 4]), u64>::default();
    let mut number = |level: usize, quarters: [u64; 4]| {
        let next = numbers.len() as u64 + 1;
        let number = if quarters == [0; 4] { 0 } else { *numbers.entry((level, quarters)).or_insert(next) };
        if number == next { write_node(level, quarters, out).map(|()| number) } else { Ok(number) }
    };
    let mut patches = Vec::new();
    for patch in &tree.leaves()[1..] {
        let mut squares = patch.0.map(|row| row.map(u64::from));
        // Each round leaves a quarter as many squares, in the top left.
        let quarters = |squares: &[[u64; 8]; 8], x: usize, y: usize| {
            [0, 1, 2, 3].map(|at| squares[2 * y + at / 2][2 * x + at % 2])
        };
        for (level, side) in [(1, 4), (2, 2)] {
            for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
                squares[y][x] = number(level, quarters(&squares, x, y))?;
            }
        }
        patches.push(quarters(&squares, 0, 0));
    }
    patches.into_iter().try_for_each(|quarters| write_node(BLOCK_LEVEL, quarters, out))?;
    write_branches(tree, numbers.len() as u64, out)
}

/// Each level's nodes are numbered in one stretch: `before` nodes precede those of the level below, at first the leaves.
fn write_branches<L: Square>(tree: &Tree<L>, mut before: u64, out: &mut impl Write) -> io::Result<()> {
    let mut count = tree.leaves().len() as u64 - 1;
    for level in L::LEVEL + 1..=tree.level() {
        let quads = &tree.branches(level)[1..];
        for quad in quads {
            write_node(level, quad.map(|id| if id == 0 { 0 } else { before + u64::from(id) }), out)?;
        }
        (before, count) = (before + count, quads.len() as u64);
    }
    Ok(())
}

fn blocks(leaf: &Leaf) -> [Block; 4] {
    std::array::from_fn(|quarter| {
        Block::from_le_bytes(std::array::from_fn(|y| leaf.0[quarter / 2 * 8 + y].to_le_bytes()[quarter % 2]))
    })
}

fn write_leaf(block: Block, out: &mut impl Write) -> io::Result<()> {
    let (mut line, mut length) = ([0; 8 * 9 + 1], 0);
    for row in &block.to_le_bytes()[..block.ilog2() as usize / 8 + 1] {
        line[length..][..8].copy_from_slice(&std::array::from_fn::<_, 8, _>(|x| b".*"[usize::from(row >> x & 1)]));
        length += 8 - row.leading_zeros() as usize + 1;
        line[length - 1] = b'$';
    }
    line[length] = b'\n';
    out.write_all(&line[..=length])
}

fn write_node(level: usize, [nw, ne, sw, se]: [u64; 4], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{level} {nw} {ne} {sw} {se}")
}
