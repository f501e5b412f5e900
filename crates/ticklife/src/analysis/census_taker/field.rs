//! A stretch of the plane on which one soup after another is run.
//!
//! A soup lasts some tens of microseconds, so nothing here allocates, hashes or follows a link. The field is cut into
//! columns of 24 cells, and each column into *bands* of four rows. A step computes four generations in a few
//! [`Window`]s of 32x32 cells, of which the middle 24x24 come out right. A window keeps to its column but may start
//! at any band, and windows go only where something differs from two generations before: still lifes and blinkers
//! cost nothing.

use fearless_simd::{prelude::*, u32x4, u32x8};

use crate::bitmap::set_bits;
use crate::kernel::Circuit;
use crate::kernel::window::{Window, WindowPair};
use crate::orbit::Cell;
use crate::pattern::RowPiece;

/// The generations in a step, the rows in a band, and the cells that a window spoils along each side.
pub(super) const STEP: usize = 4;
pub(super) const WIDTH: usize = 24;
/// The bands that a window gets right.
pub(super) const HEIGHT: usize = 6;
/// The bits of a window's rows that belong to its own column.
const OWN: u32 = 0x0fff_fff0;
const COLUMNS: usize = 64;
/// The words that it takes to hold a bit for each band of a column.
const BAND_WORDS: usize = 8;
const BANDS: usize = 64 * BAND_WORDS;
/// A soup that needs more windows in a step is left to the engines.
const MOST_VISITS: usize = 512;
/// The columns and bands along the edges that are never stepped, so that looking near a live cell stays in range.
const FRINGE: FieldArea = FieldArea { columns: [4, COLUMNS - 5], bands: [16, BANDS - 24] };
/// Where cell (0, 0) of a soup goes, so that one of 16x16 is in the middle of a column, and of the 64 bands that share a word.
pub(super) const ORIGIN: Cell = Cell::new((COLUMNS / 2 * WIDTH + 4) as i64, ((BANDS / 2 - 32) * STEP) as i64);

/// The first and the last of some columns and of some bands.
#[derive(Clone, Copy)]
pub(super) struct FieldArea {
    pub columns: [usize; 2],
    pub bands: [usize; 2],
}

impl FieldArea {
    const NONE: Self = Self { columns: [usize::MAX, 0], bands: [usize::MAX, 0] };

    #[inline(always)]
    fn include(&mut self, column: usize, [top, bottom]: [usize; 2]) {
        self.columns = [self.columns[0].min(column), self.columns[1].max(column)];
        self.bands = [self.bands[0].min(top), self.bands[1].max(bottom)];
    }

    #[inline(always)]
    fn is_inside(&self, outer: &Self) -> bool {
        let inside = |ours: [usize; 2], theirs: [usize; 2]| theirs[0] <= ours[0] && ours[1] <= theirs[1];
        inside(self.columns, outer.columns) && inside(self.bands, outer.bands)
    }

    /// The top left and bottom right cells.
    #[inline(always)]
    pub fn corners(&self) -> [Cell; 2] {
        let start = |column: usize, band: usize| Cell::new((column * WIDTH) as i64, (band * STEP) as i64);
        [start(self.columns[0], self.bands[0]), start(self.columns[1] + 1, self.bands[1] + 1) - Cell::new(1, 1)]
    }
}

/// A window of the latest step.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct SteppedWindow {
    rows: [[u32; 8]; STEP],
    /// For each of its bands, the cells that differ from two generations before.
    pub changes: [u32; 8],
    pub column: usize,
    /// The first band that it got right, which is in lane 1.
    pub band: usize,
}

impl SteppedWindow {
    #[inline(always)]
    fn record<S: Simd>(&mut self, simd: S, halfway: Window<S>, end: Window<S>) {
        let own = u32x8::from_slice(simd, &[0, OWN, OWN, OWN, OWN, OWN, OWN, 0]);
        let ([a, b, c, d], [e, f, g, h]) = (halfway.0, end.0);
        ((a ^ e | b ^ f | c ^ g | d ^ h) & own).store_array(&mut self.changes);
        for (rows, stored) in end.0.iter().zip(&mut self.rows) {
            (*rows & OWN).store_array(stored);
        }
    }
}

pub(super) struct SoupField {
    /// By column, row within the band, and band: the layout of a window, so that one load fetches eight bands.
    /// The spare columns and bands let any masked index pass without a check.
    cells: Box<[[[u32; BANDS + 8]; STEP]; COLUMNS + 2]>,
    awake: Awake,
    visits: Box<[SteppedWindow; MOST_VISITS]>,
    visited: usize,
    /// It holds every cell that has been alive.
    pub used: FieldArea,
}

/// The bands that the next step must compute.
struct Awake {
    /// For each column, a bit for each band, in words of 64 bands.
    bands: [[u64; BAND_WORDS]; COLUMNS + 2],
    /// For each of those words, a bit for each column in which it is not 0.
    columns: [u64; BAND_WORDS],
    /// A bit for each of those words that is not 0 in some column.
    words: u64,
}

impl Awake {
    const NONE: Self = Self { bands: [[0; _]; _], columns: [0; _], words: 0 };

    /// Wakes bands from `band` on, in three columns from `column` on: those that the column's byte of `bytes` names.
    #[inline(always)]
    fn wake(&mut self, column: usize, band: usize, bytes: u32) {
        let (word, offset) = (band / 64, band % 64);
        if offset <= 56 {
            return self.add(column, word, offset, bytes);
        }
        let lower = 0x01_0101 * (0xff >> (offset - 56));
        self.add(column, word, offset, bytes & lower);
        self.add(column, word + 1, 0, (bytes & !lower) >> (64 - offset));
    }

    /// No branch here depends on the cells.
    #[inline(always)]
    fn add(&mut self, column: usize, word: usize, offset: usize, bytes: u32) {
        let (column, word) = (column % COLUMNS, word % BAND_WORDS);
        let mut touched = 0;
        for (side, &byte) in bytes.to_le_bytes()[..3].iter().enumerate() {
            self.bands[column + side][word] |= u64::from(byte) << offset;
            touched |= u64::from(byte != 0) << side;
        }
        self.columns[word] |= touched << column;
        self.words |= u64::from(bytes != 0) << word;
    }
}

impl SoupField {
    pub fn new() -> Self {
        Self {
            cells: vec![[[0; _]; _]; COLUMNS + 2].try_into().expect("the length is right"),
            awake: Awake::NONE,
            visits: vec![SteppedWindow::default(); MOST_VISITS].try_into().expect("the length is right"),
            visited: 0,
            used: FieldArea::NONE,
        }
    }

    /// Replaces everything with a soup, whose places count from [`ORIGIN`]. Returns `None` if it does not fit.
    pub fn start(&mut self, soup: &[RowPiece]) -> Option<()> {
        let FieldArea { columns: [left, right], bands: [top, bottom] } =
            std::mem::replace(&mut self.used, FieldArea::NONE);
        for column in left..=right {
            self.cells[column].iter_mut().for_each(|rows| rows[top..=bottom].fill(0));
        }
        if !self.is_asleep() {
            self.awake = Awake::NONE;
        }
        self.used.include(ORIGIN.x as usize / WIDTH, [ORIGIN.y as usize / STEP; 2]);
        for &RowPiece { x, y, bits } in soup.iter().filter(|piece| piece.bits != 0) {
            let first = ORIGIN + Cell::new(x, y);
            Self::holds([first, first + Cell::new(31, 0)]).then_some(())?;
            let (x, y) = (first.x as usize, first.y as usize);
            let mut bits = u64::from(bits) << (x % WIDTH);
            for column in (x / WIDTH..).take(3) {
                self.flip_in_row(column, y, (bits << STEP) as u32 & OWN);
                bits >>= WIDTH;
            }
        }
        Some(())
    }

    /// Whether everything on the field has period 1 or 2.
    pub fn is_asleep(&self) -> bool {
        self.awake.words == 0
    }

    pub fn visits(&self) -> &[SteppedWindow] {
        &self.visits[..self.visited]
    }

    /// Advances by [`STEP`] generations, and returns a sum of what changed, which repeats when the cells do.
    ///
    /// Returns `None`, with the cells as they were, if the soup has become too large or too busy. It cannot go on then.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, [even, odd]: &[impl Circuit; 2]) -> Option<u32x8<S>> {
        self.place_windows()?;
        if WindowPair::<S>::FITS {
            for first in (0..self.visited).step_by(2) {
                // An odd one out is paired with itself.
                let second = (first + 1).min(self.visited - 1);
                let pair = WindowPair::new(self.window_to_visit(simd, first), self.window_to_visit(simd, second));
                let halfway = pair.step(even).step(odd);
                let (halfway, end) = (halfway.windows(), halfway.step(even).step(odd).windows());
                self.visits[first % MOST_VISITS].record(simd, halfway[0], end[0]);
                self.visits[second % MOST_VISITS].record(simd, halfway[1], end[1]);
            }
        } else {
            for index in 0..self.visited {
                let halfway = self.window_to_visit(simd, index).step(even).step(odd);
                self.visits[index % MOST_VISITS].record(simd, halfway, halfway.step(even).step(odd));
            }
        }
        let mut sum = u32x8::splat(simd, 0);
        for &SteppedWindow { ref rows, ref changes, column, band } in &self.visits[..self.visited] {
            for (stored, rows) in self.cells[column % COLUMNS].iter_mut().zip(rows) {
                // Two halves that overlap take fewer moves than six words.
                let stored = &mut stored[band % BANDS..][..HEIGHT];
                u32x4::from_slice(simd, &rows[1..5]).store_slice(&mut stored[..4]);
                u32x4::from_slice(simd, &rows[3..7]).store_slice(&mut stored[2..]);
            }
            let changes = u32x8::load_array_ref(simd, changes);
            let (west, east) = ((changes & 0xf << STEP).simd_ne(0), (changes & 0xf << WIDTH).simd_ne(0));
            let bands = (west.to_bitmask() | changes.simd_ne(0).to_bitmask() << 8 | east.to_bitmask() << 16) as u32;
            self.awake.wake(column - 1, band - 1, bands | bands << 1 | bands >> 1);
            sum += changes;
        }
        Some(sum)
    }

    /// Covers the bands that are awake.
    #[inline(always)]
    fn place_windows(&mut self) -> Option<()> {
        let (mut used, mut visited) = (self.used, 0);
        for word in set_bits(self.awake.words).map(|word| word % BAND_WORDS) {
            for column in set_bits(std::mem::take(&mut self.awake.columns[word])) {
                let mut bands = std::mem::take(&mut self.awake.bands[column][word]);
                while bands != 0 {
                    let offset = bands.trailing_zeros() as usize;
                    bands &= !(((1 << HEIGHT) - 1) << offset);
                    let (visit, band) = (self.visits.get_mut(visited)?, 64 * word + offset);
                    (visit.column, visit.band, visited) = (column, band, visited + 1);
                    used.include(column, [band, band + HEIGHT - 1]);
                }
            }
        }
        used.is_inside(&FRINGE).then(|| (self.used, self.visited, self.awake.words) = (used, visited, 0))
    }

    #[inline(always)]
    fn window_to_visit<S: Simd>(&self, simd: S, index: usize) -> Window<S> {
        let SteppedWindow { column, band, .. } = self.visits[index % MOST_VISITS];
        self.window(simd, column, band - 1)
    }

    /// A column with four cells of each neighbour, from `band` down.
    #[inline(always)]
    pub fn window<S: Simd>(&self, simd: S, column: usize, band: usize) -> Window<S> {
        let mut window = Window([u32x8::splat(simd, 0); STEP]);
        for (row, rows) in window.0.iter_mut().enumerate() {
            let [west, middle, east] = self.three_columns(simd, column - 1, row, band);
            *rows = west >> WIDTH as u32 | middle | east << WIDTH as u32;
        }
        window
    }

    /// The cells from `x` rightward and from `band` down.
    #[inline(always)]
    pub fn window_at<S: Simd>(&self, simd: S, x: usize, band: usize) -> Window<S> {
        let (offset, width, halo) = ((x % WIDTH) as u32, WIDTH as u32, STEP as u32);
        let mut window = Window([u32x8::splat(simd, 0); STEP]);
        for (row, rows) in window.0.iter_mut().enumerate() {
            let [first, second, third] = self.three_columns(simd, x / WIDTH, row, band);
            *rows = first >> (halo + offset) | (second >> halo | third << (width - halo)) << (width - offset);
        }
        window
    }

    #[inline(always)]
    fn three_columns<S: Simd>(&self, simd: S, first: usize, row: usize, band: usize) -> [u32x8<S>; 3] {
        let (columns, band) = (&self.cells[first % COLUMNS..][..3], band % BANDS);
        [
            u32x8::from_slice(simd, &columns[0][row][band..band + 8]),
            u32x8::from_slice(simd, &columns[1][row][band..band + 8]),
            u32x8::from_slice(simd, &columns[2][row][band..band + 8]),
        ]
    }

    /// Whether the rectangle with these corners lies where cells can be stepped.
    pub fn holds([first, last]: [Cell; 2]) -> bool {
        let [near, far] = FRINGE.corners();
        near.x <= first.x && near.y <= first.y && last.x <= far.x && last.y <= far.y
    }

    /// Kills a cell that is alive, or the reverse.
    pub fn flip(&mut self, cell: Cell) {
        let (x, y) = (cell.x as usize, cell.y as usize);
        self.flip_in_row(x / WIDTH, y, 1 << (STEP + x % WIDTH));
    }

    /// Likewise for some of a column's own cells.
    #[inline]
    fn flip_in_row(&mut self, column: usize, y: usize, bits: u32) {
        if bits != 0 {
            self.cells[column][y % STEP][y / STEP] ^= bits;
            self.used.include(column, [y / STEP; 2]);
            let [west, east] = [STEP, WIDTH].map(|rim| u32::from(bits & 0xf << rim != 0));
            self.awake.wake(column - 1, y / STEP - 1, 0b111 * (west | 1 << 8 | east << 16));
        }
    }

    /// The live cells, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let FieldArea { columns: [left, right], bands: [top, bottom] } = self.used;
        let rows = (left..=right).flat_map(move |column| (top * STEP..(bottom + 1) * STEP).map(move |y| (column, y)));
        rows.flat_map(|(column, y)| {
            let bits = set_bits((self.cells[column][y % STEP][y / STEP] >> STEP).into());
            bits.map(move |bit| Cell::new((column * WIDTH + bit) as i64, y as i64))
        })
    }
}
