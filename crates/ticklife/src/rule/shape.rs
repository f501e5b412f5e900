//! The neighbourhoods of Larger than Life, as a weight for each cell around the middle one.

use crate::Tiling;

/// A step across and down.
type Direction = (isize, isize);

const EAST: Direction = (1, 0);
const SOUTH: Direction = (0, 1);
const SOUTH_EAST: Direction = (1, 1);
const SOUTH_WEST: Direction = (-1, 1);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Shape {
    pub range: usize,
    /// The character after the `N`, in lower case. It is `t` for a rule in triangular notation, which has none.
    pub letter: char,
    /// For `@`, `w` and `t`, the weights in reading order.
    drawn: Vec<i8>,
    pub tiling: Tiling,
}

impl Shape {
    /// Parses what follows the `N`, in lower case.
    pub fn parse(text: &str, range: usize) -> Result<Self, String> {
        let mut characters = text.chars();
        let (letter, data, cells) = (characters.next().unwrap_or(' '), characters.as_str(), (2 * range + 1).pow(2));
        let (data, drawn_as) = match data.strip_suffix(['h', 'l']) {
            Some(digits) if "@w".contains(letter) => (digits, data.chars().next_back().unwrap_or(letter)),
            _ => (data, letter),
        };
        let tiling = match drawn_as {
            'h' | 'a' | '3' => Tiling::Hexagons,
            'l' => Tiling::Triangles { origin_points_up: false },
            _ => Tiling::Squares,
        };
        let digits = || hexadecimal(data);
        let drawn = match letter {
            '@' if data.len() == cells / 4 => {
                let bits = digits()?.into_iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8));
                let mut bits = Vec::from_iter(bits);
                bits.insert(cells / 2, 0);
                bits
            }
            '@' => return Err(format!("at range {range}, N@ takes {} hexadecimal digits", cells / 4)),
            'w' if data.len() == cells || data.len() == 2 * cells => {
                let signed = |digits: &[u8]| {
                    let (value, sign) =
                        (digits.iter().fold(0, |high, low| high << 4 | low), 1 << (4 * digits.len() - 1));
                    if value & sign == 0 { value as i8 } else { -((value ^ sign) as i8) }
                };
                digits()?.chunks(data.len() / cells).map(signed).collect()
            }
            'w' => return Err(format!("at range {range}, NW takes {cells} or {} hexadecimal digits", 2 * cells)),
            _ if data.is_empty() && "mnc2+x*#bdha3lg".contains(letter) => Vec::new(),
            _ => return Err("N must be followed by one of M N C 2 + X * # B D H A 3 L G @ W".into()),
        };
        Ok(Self { range, letter, drawn, tiling })
    }

    /// From three rows of five cells, with an `o` for each neighbour of a triangle that points down.
    pub fn triangular(picture: &str) -> Self {
        let drawn = picture.split(' ').flat_map(str::bytes).map(|cell| (cell == b'o').into()).collect();
        Self { range: 1, letter: 't', drawn, tiling: Tiling::Triangles { origin_points_up: false } }
    }

    pub fn is_triangular_notation(&self) -> bool {
        self.letter == 't'
    }

    /// How far across or down it extends.
    pub fn reach(&self) -> usize {
        if self.flips() { 2 * self.range } else { self.range }
    }

    /// Whether it is turned upside down for the cells whose x + y is odd.
    pub fn flips(&self) -> bool {
        matches!(self.letter, 'l' | 't')
    }

    /// Whether the middle cell has a weight that the rule's counts allow for.
    pub fn is_weighted(&self) -> bool {
        matches!(self.letter, 'g' | 'w')
    }

    /// The weight of the cell this far across and down. The middle one counts wherever the shape covers it.
    pub fn weight(&self, x: isize, y: isize) -> i32 {
        let (range, reach) = (self.range as isize, self.reach() as isize);
        if y.abs() > range || x.abs() > reach {
            return 0;
        }
        let (on_axis, on_diagonal) = (x == 0 || y == 0, x.abs() == y.abs());
        i32::from(match self.letter {
            'n' => x.abs() + y.abs() <= range,
            'c' => x * x + y * y <= range * range + range,
            '2' => x * x + y * y <= range * range,
            '+' => on_axis,
            'x' => on_diagonal,
            '*' => on_axis || on_diagonal,
            '#' => x.abs() == 1 || y.abs() == 1,
            'b' => (x + y) % 2 != 0,
            'd' => (x + y) % 2 == 0,
            'h' => (x - y).abs() <= range,
            'a' => on_axis || x == y,
            '3' => (on_axis && x + y < 0) || (x == y && x >= 0),
            'l' => x.abs() <= 2 * range - if y < 0 { -1 - y } else { y },
            'g' => return ((range + 1 - x.abs()) * (range + 1 - y.abs())) as i32,
            '@' | 'w' | 't' => return self.drawn[((y + range) * (2 * reach + 1) + x + reach) as usize].into(),
            _ => true,
        })
    }

    /// The weights of the square that it reaches over, in reading order.
    pub fn weights(&self) -> impl Iterator<Item = i32> {
        let reach = self.reach() as isize;
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| self.weight(x, y)))
    }

    pub fn total_and_positive_weight(&self) -> (i64, i64) {
        self.weights()
            .map(i64::from)
            .fold((0, 0), |(total, positive), weight| (total + weight, positive + weight.max(0)))
    }

    /// The directions in which its weights seldom change, or change steadily if one is named twice.
    pub fn grain(&self) -> &'static [Direction] {
        match self.letter {
            'm' | '+' | '#' => &[EAST, SOUTH],
            'n' | 'x' | 'b' | 'd' => &[SOUTH_EAST, SOUTH_WEST],
            'h' | 'a' | '3' => &[EAST, SOUTH, SOUTH_EAST],
            'l' => &[EAST, SOUTH_EAST, SOUTH_WEST],
            '*' => &[EAST, SOUTH, SOUTH_EAST, SOUTH_WEST],
            'g' => &[EAST, EAST, SOUTH, SOUTH],
            _ => &[SOUTH],
        }
    }
}

pub(super) fn hexadecimal(text: &str) -> Result<Vec<u8>, String> {
    let digits = text.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
    digits.collect::<Option<_>>().ok_or_else(|| "weights take only the digits 0 to 9 and a to f".into())
}
