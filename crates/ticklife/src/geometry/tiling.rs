//! The shapes that cells are drawn with.

/// How a rule's cells lie beside each other. It changes how they are drawn, and nothing else.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tiling {
    /// Rows and columns of squares.
    #[default]
    Squares,
    /// Each row lies half a cell to the left of the row above it.
    Hexagons,
    /// They point down and up in turn, both along a row and along a column.
    Triangles {
        /// Whether cell (0, 0) points up.
        origin_points_up: bool,
    },
}

impl Tiling {
    /// How far each row lies to the left of the one above it, as a share of the distance between two columns.
    pub fn slant(self) -> f64 {
        if self == Self::Hexagons { 0.5 } else { 0.0 }
    }

    /// The distance between two rows over that between two columns, at which the shapes are regular.
    pub fn row_height(self) -> f64 {
        match self {
            Self::Squares => 1.0,
            Self::Hexagons => 3f64.sqrt() / 2.0,
            Self::Triangles { .. } => 3f64.sqrt(),
        }
    }

    /// The corners of a cell, clockwise, in columns and rows from its middle. The slant is not yet applied.
    ///
    /// `is_odd` says whether the cell's x + y is odd.
    pub fn corners(self, is_odd: bool) -> &'static [[f64; 2]] {
        const A: f64 = 1.0 / 3.0;
        const B: f64 = 2.0 / 3.0;
        match self {
            Self::Squares => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
            Self::Hexagons => &[[-A, -B], [A, -A], [B, A], [A, B], [-A, A], [-B, -A]],
            Self::Triangles { origin_points_up } if origin_points_up == is_odd => {
                &[[-1.0, -0.5], [1.0, -0.5], [0.0, 0.5]]
            }
            Self::Triangles { .. } => &[[0.0, -0.5], [1.0, 0.5], [-1.0, 0.5]],
        }
    }
}
