//! The usual mistakes, and the forms in which learners make them.

use std::fmt;

use super::Cause;
use super::program::{Beyond, Border, InPlace, NEIGHBOURS, Program, Sides, Swap};

/// A kind of mistake that Life programs often have. It displays as a phrase, such as "updating in place".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mistake {
    /// Cells are changed while their neighbours still need the old state.
    InPlaceUpdate,
    /// Cells on an edge see the opposite edge.
    WrappedEdges,
    /// Everything beyond the edges is dead, though they should wrap or be open.
    DeadEdges,
    /// The outermost cells are never updated.
    FrozenBorder,
    /// The outermost cells are always dead.
    DeadBorder,
    /// Rows and columns are exchanged.
    SwappedAxes,
    /// A cell is counted among its own neighbours.
    CountsItself,
    /// A board is not one tick after the one before.
    SkippedTick,
    /// Some neighbours are not counted, or are counted twice.
    MiscountedNeighbours,
    /// Cells are born or survive with the wrong numbers of neighbours.
    WrongRule,
}

impl Mistake {
    /// The name for scripts, as in `in-place-update`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::InPlaceUpdate => ("in-place-update", "updating in place"),
            Self::WrappedEdges => ("wrapped-edges", "wrapping the edges"),
            Self::DeadEdges => ("dead-edges", "stopping at the edges"),
            Self::FrozenBorder => ("frozen-border", "never updating the border"),
            Self::DeadBorder => ("dead-border", "forcing the border dead"),
            Self::SwappedAxes => ("swapped-axes", "swapping rows and columns"),
            Self::CountsItself => ("counts-itself", "counting the cell itself"),
            Self::SkippedTick => ("skipped-tick", "skipping a tick"),
            Self::MiscountedNeighbours => ("miscounted-neighbours", "miscounting the neighbours"),
            Self::WrongRule => ("wrong-rule", "following a different rule"),
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words().1)
    }
}

/// One way to make a mistake.
pub struct Form {
    pub mistake: Mistake,
    change: Change,
    description: String,
    advice: &'static str,
}

#[derive(Clone, Copy)]
enum Change {
    InPlace(InPlace),
    /// Beyond the rows, and beyond the columns.
    Edges(Beyond, Beyond),
    Border(Border, Sides),
    Swap(Swap),
    /// These bits of [`Program::counted`] are flipped, and this is taken off each count.
    Count(u16, u32),
}

impl Form {
    /// The program with this mistake added.
    pub fn made_in(&self, mut program: Program) -> Program {
        match self.change {
            Change::InPlace(order) => program.in_place = Some(order),
            Change::Edges(rows, columns) => (program.rows, program.columns, program.is_window) = (rows, columns, false),
            Change::Border(border, sides) => program.border = Some((border, sides)),
            Change::Swap(swap) => program.swap = Some(swap),
            Change::Count(flipped, discount) => {
                program.counted ^= flipped;
                program.discount += discount;
            }
        }
        program
    }

    pub fn cause(&self) -> Cause {
        Cause { mistake: self.mistake, description: self.description.clone(), advice: self.advice.into(), rule: None }
    }
}

/// Every form that would be a mistake in `right`, in the order of [`Mistake`]. The commonest of each kind is first.
pub fn forms(right: &Program) -> Vec<Form> {
    let mut forms = Vec::from_iter(in_place().chain(edges(right)).chain(borders()).chain(swaps()).chain(counts()));
    forms.retain(|form| form.made_in(*right) != *right);
    forms.sort_by_key(|form| form.mistake);
    forms
}

fn form(mistake: Mistake, change: Change, description: impl Into<String>, advice: &'static str) -> Form {
    Form { mistake, change, description: description.into(), advice }
}

fn in_place() -> impl Iterator<Item = Form> {
    let always = (
        "Each cell is changed while its neighbours still need its old state, so later cells count a mixture of two \
        ticks.",
        "Read from the old board and write to a separate new one. If you already make a copy, copy every row too: a \
        copy of the outer list alone shares its rows with the original.",
    );
    let later = (
        "The first tick is right. After it the old board and the new one are the same object, so cells change while \
        their neighbours still need them.",
        "An assignment such as `board = next` copies nothing. Make a fresh board for every tick, or swap the two.",
    );
    [
        (InPlace::ByRows, always),
        (InPlace::ByColumns, always),
        (InPlace::RowsAfterFirstTick, later),
        (InPlace::ColumnsAfterFirstTick, later),
    ]
    .into_iter()
    .map(|(order, (description, advice))| form(Mistake::InPlaceUpdate, Change::InPlace(order), description, advice))
}

fn edges(right: &Program) -> impl Iterator<Item = Form> {
    use Beyond::*;
    let should_wrap = right.rows == Wrapped;
    let wrap = "Take each neighbour's row as (row + height) % height, and its column likewise.";
    let unwrap = "Count a neighbour only if its row and its column are both on the board. If you meant the edges to \
        wrap, check again with --edges wrap.";
    let partly = |rows, columns, description: &str, advice| {
        let (mistake, advice) = if should_wrap { (Mistake::DeadEdges, wrap) } else { (Mistake::WrappedEdges, advice) };
        form(mistake, Change::Edges(rows, columns), description, advice)
    };
    let miscounts = |beyond, description: &str, advice| {
        let advice = if should_wrap { wrap } else { advice };
        form(Mistake::MiscountedNeighbours, Change::Edges(beyond, beyond), description, advice)
    };
    let in_range = "A neighbour is on the board if 0 <= row < height and 0 <= column < width; skip any other.";
    [
        form(
            Mistake::DeadEdges,
            Change::Edges(Dead, Dead),
            "Everything beyond the printed board counts as dead.",
            if should_wrap { wrap } else { "Keep the cells that leave the printed area, and go on updating them." },
        ),
        partly(Wrapped, Wrapped, "Cells on each edge count the opposite edge as their neighbours.", unwrap),
        partly(
            WrappedBackward,
            WrappedBackward,
            "The top row and the left column see the opposite edge, but not the other way round. In Python, the \
            index -1 means the last item and raises no error.",
            "Skip a neighbour whose row or column is below 0.",
        ),
        partly(Dead, Wrapped, "The left and right edges are joined, though the top and bottom are not.", unwrap),
        partly(Wrapped, Dead, "The top and bottom edges are joined, though the left and right are not.", unwrap),
        partly(
            Dead,
            NextRow,
            "The end of each row touches the start of the next, as it does in memory or in one flat array.",
            "Check that a neighbour's column is from 0 to width - 1 before you read it.",
        ),
        miscounts(HidesFirst, "Row 0 and column 0 are never counted, as if a test said > 0 for >= 0.", in_range),
        miscounts(HidesLast, "The last row and column are never counted, as if a test stopped one short.", in_range),
        miscounts(Clamped, "A place beyond the edge is moved onto the board, so edge cells count twice.", in_range),
    ]
    .into_iter()
}

fn borders() -> impl Iterator<Item = Form> {
    let advice = "Loop over every row from 0 to height - 1 and every column from 0 to width - 1, and skip only the \
        neighbours that are off the board. If the border is just padding, leave it out when you print.";
    let sides = [
        (Sides::All, "The outermost rows and columns"),
        (Sides::BottomAndRight, "The last row and the last column"),
        (Sides::TopAndLeft, "The first row and the first column"),
    ];
    let kinds = [
        (Mistake::FrozenBorder, Border::Frozen, "keep the state that they started with."),
        (Mistake::DeadBorder, Border::Dead, "are dead after every tick, whatever their neighbours."),
        (Mistake::DeadBorder, Border::Cleared, "are wiped before the neighbours are counted."),
    ];
    kinds.into_iter().flat_map(move |(mistake, border, fate)| {
        sides.map(|(sides, cells)| form(mistake, Change::Border(border, sides), format!("{cells} {fate}"), advice))
    })
}

fn swaps() -> impl Iterator<Item = Form> {
    let advice = "Index the board as [row][column] everywhere, which is [y][x]. On a board that is not square, the \
        place that differs will soon go out of range.";
    [
        (Swap::EveryBoard, "Each new board is mirrored along its diagonal: its rows have become its columns."),
        (Swap::FirstBoard, "The first board is mirrored along its diagonal, compared with all the others."),
        (Swap::Neighbours, "Neighbours are counted around [column][row], for the cell at [row][column]."),
        (Swap::OwnState, "A cell's own state is read from [column][row], though its neighbours are counted rightly."),
    ]
    .into_iter()
    .map(move |(swap, description)| form(Mistake::SwappedAxes, Change::Swap(swap), description, advice))
}

fn counts() -> impl Iterator<Item = Form> {
    let skip = "Skip the cell itself, where both offsets are 0, and add up the other eight.";
    let all = "Let both offsets run through -1, 0 and 1, and skip only the pair in which both are 0.";
    let only = move |counted: u16, description: String| {
        form(Mistake::MiscountedNeighbours, Change::Count(NEIGHBOURS ^ counted, 0), description, all)
    };
    let sides = ["upper left", "upper", "upper right", "left", "", "right", "lower left", "lower", "lower right"];
    let forgotten = sides.into_iter().enumerate().filter(|(_, side)| !side.is_empty());
    [
        form(
            Mistake::CountsItself,
            Change::Count(0o020, 0),
            "A live cell is counted as one of its own neighbours.",
            skip,
        ),
        form(
            Mistake::CountsItself,
            Change::Count(0o020, 1),
            "All nine cells are added up and 1 is taken off, even when the middle one is dead.",
            skip,
        ),
        only(0o640, "The offsets stop at 0, as range(-1, 1) does, so nothing below or to the right counts.".into()),
        only(0o505, "Only the diagonal neighbours count: a cell is skipped if either of its offsets is 0.".into()),
        only(0o252, "The four diagonal neighbours are not counted.".into()),
        only(0o356, "The upper left and lower right neighbours, whose offsets are equal, are skipped.".into()),
    ]
    .into_iter()
    .chain(
        forgotten.map(move |(place, side)| {
            only(NEIGHBOURS ^ 0o400 >> place, format!("The {side} neighbour is never counted."))
        }),
    )
}
