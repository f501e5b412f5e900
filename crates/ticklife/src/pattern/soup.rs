//! The soups of apgsearch and Catagolue.
//!
//! The SHA-256 of a soup's ID gives a block of 256 cells. A symmetric soup has copies of that block, or of a part of it,
//! around a centre. Last, the whole is reflected from left to right.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::{Builder, Pattern};
use crate::Error;
use crate::bitmap::set_bits;
use crate::message::quoted;

/// The shape and the symmetry of a soup, by apgsearch's name for it. The default is `C1`: 16x16 cells with no symmetry.
///
/// ```
/// let symmetry: ticklife::SoupSymmetry = "D4_+1".parse()?;
/// assert_eq!(symmetry.size(), (31, 31));
/// # Ok::<(), ticklife::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SoupSymmetry(usize);

/// A block of 16x16 cells that is made from the hash.
#[derive(Clone, Copy)]
enum Block {
    Plain,
    Transposed,
    /// The cells on or above the diagonal, with their transposes.
    Upper,
    Lower,
}

#[derive(Clone, Copy)]
enum Layout {
    /// The hash in rows of this width.
    Strip(u32),
    Single(Block),
    /// The plain block and its reflection above it, which share a row or do not.
    Stacked {
        shares_row: bool,
    },
    /// A block and its half turn, and perhaps the two reflections of another. They share a column, a row, both or neither.
    Around(Block, Option<Block>, [bool; 2]),
}

const ON_A_CELL: [bool; 2] = [true, true];
const ON_AN_EDGE: [bool; 2] = [false, true];
const ON_A_CORNER: [bool; 2] = [false, false];

const LAYOUTS: [(&str, Layout); 20] = {
    use Block::{Lower, Plain, Transposed, Upper};
    [
        ("C1", Layout::Strip(16)),
        ("C2_1", Layout::Around(Plain, None, ON_A_CELL)),
        ("C2_2", Layout::Around(Transposed, None, ON_AN_EDGE)),
        ("C2_4", Layout::Around(Plain, None, ON_A_CORNER)),
        ("C4_1", Layout::Around(Plain, Some(Transposed), ON_A_CELL)),
        ("C4_4", Layout::Around(Plain, Some(Transposed), ON_A_CORNER)),
        ("D2_+1", Layout::Stacked { shares_row: true }),
        ("D2_+2", Layout::Stacked { shares_row: false }),
        ("D2_x", Layout::Single(Upper)),
        ("D4_+1", Layout::Around(Plain, Some(Plain), ON_A_CELL)),
        ("D4_+2", Layout::Around(Plain, Some(Plain), ON_AN_EDGE)),
        ("D4_+4", Layout::Around(Plain, Some(Plain), ON_A_CORNER)),
        ("D4_x1", Layout::Around(Upper, Some(Lower), ON_A_CELL)),
        ("D4_x4", Layout::Around(Upper, Some(Lower), ON_A_CORNER)),
        ("D8_1", Layout::Around(Upper, Some(Upper), ON_A_CELL)),
        ("D8_4", Layout::Around(Upper, Some(Upper), ON_A_CORNER)),
        ("8x32", Layout::Strip(32)),
        ("4x64", Layout::Strip(64)),
        ("2x128", Layout::Strip(128)),
        ("1x256", Layout::Strip(256)),
    ]
};

/// Up to 32 cells of a row, from (`x`, `y`) rightward, the lowest bit first.
#[derive(Clone, Copy)]
pub(crate) struct RowPiece {
    pub x: i64,
    pub y: i64,
    pub bits: u32,
}

impl SoupSymmetry {
    /// All twenty.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..LAYOUTS.len()).map(Self)
    }

    /// The width and the height of a soup.
    pub fn size(self) -> (u32, u32) {
        let doubled = |shares: bool| 32 - u32::from(shares);
        match LAYOUTS[self.0].1 {
            Layout::Strip(width) => (width, 256 / width),
            Layout::Single(_) => (16, 16),
            Layout::Stacked { shares_row } => (16, doubled(shares_row)),
            Layout::Around(.., [column, row]) => (doubled(column), doubled(row)),
        }
    }

    /// The cells of the soup with this ID, whose box has its top left at (0, 0).
    pub(crate) fn pieces(self, id: &str) -> Vec<RowPiece> {
        let (hash, (width, height)) = (Sha256::digest(id), self.size());
        let (block, reflected) = match LAYOUTS[self.0].1 {
            // Reflected, a row of the hash is a big-endian number with its lowest bit leftmost.
            Layout::Strip(width) => {
                let rows = hash.chunks(width as usize / 8).zip(0..);
                let words =
                    rows.flat_map(|(row, y)| row.rchunks(4).zip((0..).step_by(32)).map(move |(word, x)| (word, x, y)));
                let number = |word: &[u8]| word.iter().fold(0, |high, &byte| high << 8 | u32::from(byte));
                return words.map(|(word, x, y)| RowPiece { x, y, bits: number(word) }).collect();
            }
            // Catagolue's early soups of this symmetry, whose IDs begin like this, were not transposed.
            Layout::Around(Block::Transposed, None, _) if id.starts_with("l_") => (Block::Plain, None),
            Layout::Around(block, reflected, _) => (block, reflected),
            Layout::Single(block) => (block, None),
            Layout::Stacked { .. } => (Block::Plain, Some(Block::Plain)),
        };
        let mut pieces = Vec::from_iter((0..height.into()).map(|y| RowPiece { x: 0, y, bits: 0 }));
        let mut add = |x: u32, y: u32| pieces[y as usize].bits |= 1 << x;
        // The block itself lies at the bottom left, once all is reflected.
        let (near, far) =
            (|(x, y): (u32, u32)| (15 - x, height - 16 + y), |(x, y): (u32, u32)| (width - 16 + x, 15 - y));
        let is_wide = width > 16;
        for (own, opposite) in block.cells(&hash).map(|cell| (near(cell), far(cell))) {
            add(own.0, own.1);
            is_wide.then(|| add(opposite.0, opposite.1));
        }
        for (own, opposite) in reflected.iter().flat_map(|block| block.cells(&hash)).map(|cell| (near(cell), far(cell)))
        {
            add(own.0, opposite.1);
            is_wide.then(|| add(opposite.0, own.1));
        }
        pieces
    }
}

impl Block {
    fn cells(self, hash: &[u8]) -> impl Iterator<Item = (u32, u32)> {
        let bits = hash
            .iter()
            .zip((0..).step_by(8))
            .flat_map(|(&byte, first)| set_bits(byte.into()).map(move |bit| first + 7 - bit as u32));
        bits.map(|number| (number % 16, number / 16)).flat_map(move |(x, y)| {
            let [as_it_is, transposed] = match self {
                Self::Plain => [true, false],
                Self::Transposed => [false, true],
                Self::Upper => [x >= y; 2],
                Self::Lower => [x <= y; 2],
            };
            as_it_is.then_some((x, y)).into_iter().chain(transposed.then_some((y, x)))
        })
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        LAYOUTS.iter().position(|(name, _)| *name == text).map(Self).ok_or_else(|| {
            let names = LAYOUTS.map(|(name, _)| name).join(", ");
            Error::Unsuitable(format!("there is no symmetry {}; the symmetries are {names}", quoted(text)))
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(LAYOUTS[self.0].0)
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Pattern {
    /// The 16x16 soup that apgsearch makes from `id`, with its top left cell at (0, 0).
    ///
    /// The cells are the SHA-256 of `id`. Each row is two bytes, read as a big-endian number with its lowest bit leftmost.
    pub fn soup(id: &str) -> Self {
        Self::symmetric_soup(id, SoupSymmetry::default())
    }

    /// The soup of any symmetry that apgsearch makes from `id`, with the top left of its box at (0, 0).
    pub fn symmetric_soup(id: &str, symmetry: SoupSymmetry) -> Self {
        Self::from_pieces(&symmetry.pieces(id))
    }

    pub(crate) fn from_pieces(pieces: &[RowPiece]) -> Self {
        let mut builder = Builder::default();
        pieces.iter().for_each(|piece| builder.add_bits(piece.x, piece.y, piece.bits.into()));
        builder.finish()
    }
}
