//! What can be wrong with a seed or a board.

/// Why a [`Grid`](crate::Grid), a [`Board`](crate::Board) or a [`GameOfLife`](crate::GameOfLife) cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// There are no rows, or no columns.
    #[error("the board is empty: it needs at least one row and one column")]
    Empty,
    /// The rows differ in length.
    #[error("the rows differ in length: row 0 has length {expected}, but row {row} has length {found}")]
    #[non_exhaustive]
    Ragged {
        /// The first row that differs from row 0.
        row: usize,
        /// Its length.
        found: usize,
        /// The length of row 0.
        expected: usize,
    },
    /// A seed is not the size of its board.
    #[error("the seed is {height} high and {width} wide, but the board is {dimension} by {dimension}")]
    #[non_exhaustive]
    WrongSize {
        /// The seed's rows.
        height: usize,
        /// The seed's columns.
        width: usize,
        /// The board's rows and columns.
        dimension: usize,
    },
    /// The cells would not fit in memory, or a side is over 2,000,000,000.
    #[error("a board {height} high and {width} wide is too large")]
    #[non_exhaustive]
    TooLarge {
        /// The rows asked for.
        height: usize,
        /// The columns asked for.
        width: usize,
    },
    /// A game was given room for no boards.
    #[error("n is 0, but a game needs room for at least one board: the one at tick 0")]
    NoRoom,
}
