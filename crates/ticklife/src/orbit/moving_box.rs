//! When two things that each move at a steady speed come close to each other.

use std::ops::RangeInclusive;

use super::space::{Cell, FARTHEST};

/// Two cells this far apart have a neighbour in common.
pub(crate) const REACH: i128 = 2;

/// A rectangle that moves at a steady speed.
#[derive(Clone, Copy)]
pub(crate) struct MovingBox {
    /// Across and down: the least and the greatest coordinate at time 0, multiplied by `time`.
    pub spans: [[i128; 2]; 2],
    /// It moves by `step` in every `time` generations.
    pub step: Cell,
    pub time: i128,
}

impl MovingBox {
    /// The rectangle with these corners, which does not move.
    pub fn still([first, last]: [Cell; 2]) -> Self {
        Self {
            spans: [[first.x, last.x], [first.y, last.y]].map(|span| span.map(i128::from)),
            step: Cell::ZERO,
            time: 1,
        }
    }

    /// The same box, moved by `way` and delayed by so many generations.
    pub fn moved(self, way: Cell, delay: i64) -> Self {
        let offset = |way: i64, step: i64| i128::from(way) * self.time - i128::from(step) * i128::from(delay);
        let (dx, dy) = (offset(way.x, self.step.x), offset(way.y, self.step.y));
        Self { spans: [self.spans[0].map(|x| x + dx), self.spans[1].map(|y| y + dy)], ..self }
    }

    /// The smallest box that holds two of one velocity.
    pub fn hull(self, other: Self) -> Self {
        let wider = |ours: [i128; 2], theirs: [i128; 2]| [ours[0].min(theirs[0]), ours[1].max(theirs[1])];
        Self { spans: [0, 1].map(|axis| wider(self.spans[axis], other.spans[axis])), ..self }
    }

    /// The top left and the bottom right of the cells that it holds at time 0.
    pub fn corners(&self) -> [Cell; 2] {
        let [x, y] = self.spans.map(|[low, high]| [-(-low).div_euclid(self.time), high.div_euclid(self.time)]);
        [0, 1].map(|end| Cell::new(x[end] as i64, y[end] as i64))
    }

    /// Whether a cell could have a neighbour in common with one in this box, which does not move.
    pub fn is_within_reach_of(&self, cell: Cell) -> bool {
        self.spans
            .iter()
            .zip([cell.x, cell.y])
            .all(|([low, high], at)| (low - REACH..=high + REACH).contains(&at.into()))
    }

    /// The times, from `from` on, at which two moving boxes are within reach along each of the `axes` that is true.
    pub fn overlap(&self, other: &Self, from: i64, axes: [bool; 2]) -> Option<RangeInclusive<i64>> {
        let (mut first, mut last) = (i128::from(from), i128::MAX);
        for axis in (0..2).filter(|&axis| axes[axis]) {
            for (a, b) in [(self, other), (other, self)] {
                // The near side of `a` is within reach of the far side of `b` while closing * t <= room.
                let speed = |moving_box: &Self| i128::from([moving_box.step.x, moving_box.step.y][axis]);
                let closing = speed(a) * b.time - speed(b) * a.time;
                let room = b.spans[axis][1] * a.time - a.spans[axis][0] * b.time + REACH * a.time * b.time;
                match closing.signum() {
                    1 if room < closing * first => return None,
                    1 => last = last.min(room.div_euclid(closing)),
                    -1 => first = first.max(-room.div_euclid(-closing)),
                    _ if room < 0 => return None,
                    _ => {}
                }
            }
        }
        let bounded = |time: i128| time.min(FARTHEST.into()) as i64;
        (first <= last).then(|| bounded(first)..=bounded(last))
    }
}
