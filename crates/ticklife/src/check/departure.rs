//! The ways in which a program's behaviour can depart from the right one, and how likely each is.
//!
//! A few boards can be explained in many ways, so each departure has a cost, and the cheapest that fits is believed.
//! A cost is roughly a number of bits: one more halves the odds that a learner makes this mistake.

use super::Mistake;
use super::behaviour::{
    Address, Behaviour, Beyond, Cells, Index, Leftover, NEIGHBOURHOOD, NewBoardReads, Offset, Order, ReadCells, Weights,
};
use super::region::{Region, Regions};

/// The most that a mistake costs if it is seen in every class.
pub const COMMON: u32 = 7;

/// Whether something holds for the top, the bottom, the left and the right.
pub type Sides = [bool; 4];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Departure {
    /// The cells nearby are counted so often.
    Counts(Weights),
    /// The cell is counted with its neighbours, and what is taken off to make up for that is this constant.
    CountsItself(u32),
    /// A cell at another address is counted, in place of one neighbour or as well as them all.
    CountsOther(Option<Offset>, Address),
    /// The neighbours are counted around the first address, and the cell's own state is read from the second.
    Moves {
        centre: Address,
        own_state: Address,
        once: bool,
    },
    FindsBeyond(Sides, Beyond),
    ReadsNewBoard(NewBoardReads),
    LeavesUnwritten(Cells, Leftover),
    /// The loops leave out the outermost cells. With `is_wiped`, those are not counted as neighbours either.
    SkipsBorder {
        sides: Sides,
        leftover: Leftover,
        is_wiped: bool,
    },
    /// These counts have the opposite outcome, for a dead cell and for a live one.
    FlipsRule([u16; 2]),
}

use Departure::*;

impl Departure {
    pub fn made_in(self, mut behaviour: Behaviour) -> Behaviour {
        let mut find_beyond = |sides: Sides, beyond| {
            (0..4).filter(|&side| sides[side]).for_each(|side| behaviour.sides[side] = beyond);
        };
        match self {
            Counts(weights) => {
                let change = |offset| weights.get(offset) - Weights::RIGHT.get(offset);
                behaviour.weights = Weights::from_fn(|offset| behaviour.weights.get(offset) + change(offset));
            }
            CountsItself(taken_off) => {
                behaviour.weights = behaviour.weights.plus((0, 0), 1);
                behaviour.rule = behaviour.rule.map(|counts| counts << taken_off);
            }
            CountsOther(replaced, address) => {
                behaviour.weights = replaced.map_or(behaviour.weights, |offset| behaviour.weights.plus(offset, -1));
                behaviour.also_counted = Some(address);
            }
            Moves { centre, own_state, once } => {
                (behaviour.centre, behaviour.own_state, behaviour.moves_once) = (centre, own_state, once);
            }
            FindsBeyond(sides, beyond) => find_beyond(sides, beyond),
            ReadsNewBoard(reads) => behaviour.new_board_reads = Some(reads),
            LeavesUnwritten(cells, leftover) => behaviour.unwritten = Some((cells, leftover)),
            SkipsBorder { sides, leftover, is_wiped } => {
                find_beyond(sides.map(|side| side && is_wiped), Beyond::Hidden);
                behaviour.unwritten = Some((Cells::Margins(sides.map(usize::from)), leftover));
            }
            FlipsRule(flips) => behaviour.rule = [0, 1].map(|state| behaviour.rule[state] ^ flips[state]),
        }
        behaviour
    }

    pub fn mistake(self) -> Mistake {
        match self {
            Counts(weights) if weights.faults().any(|(_, weight)| weight < 1) => Mistake::MissedNeighbour,
            CountsOther(Some(_), _) | FindsBeyond(_, Beyond::Hidden) => Mistake::MissedNeighbour,
            Counts(_) | CountsOther(None, _) => Mistake::ExtraNeighbour,
            FindsBeyond(_, Beyond::Alive | Beyond::Clamped | Beyond::Reflected) => Mistake::ExtraNeighbour,
            CountsItself(_) => Mistake::CountsItself,
            Moves { centre: Address::MIRRORED, .. } | Moves { own_state: Address::MIRRORED, .. } => {
                Mistake::SwappedAxes
            }
            Moves { centre: Address::IN_LAST_ROW, own_state: Address::IN_LAST_ROW, .. } => Mistake::SharedBoard,
            Moves { centre: Address::HERE, .. } => Mistake::ExtraNeighbour,
            Moves { .. } => Mistake::MissedNeighbour,
            FindsBeyond(_, Beyond::Wrapped | Beyond::NextRow) => Mistake::WrappedEdges,
            FindsBeyond(_, Beyond::Dead) => Mistake::DeadEdges,
            ReadsNewBoard(_) => Mistake::InPlaceUpdate,
            LeavesUnwritten(..) => Mistake::CellsNotUpdated,
            SkipsBorder { leftover: Leftover::Kept, .. } => Mistake::FrozenBorder,
            SkipsBorder { .. } => Mistake::DeadBorder,
            FlipsRule(_) => Mistake::WrongRule,
        }
    }

    /// The cost of making this mistake in these regions and no others.
    pub fn cost_in(self, regions: Regions) -> u32 {
        // Counting and looping are often written out for each region. The rest is seldom got wrong in just a few.
        let surcharge = match self {
            _ if regions == Regions::ALL => return self.cost(),
            Counts(_) | CountsOther(..) | LeavesUnwritten(..) => 0,
            SkipsBorder { .. } => 20,
            Moves { .. } if !self.mistake().is_regional() => 12,
            CountsItself(_) | Moves { .. } => 3,
            FindsBeyond(..) | FlipsRule(_) | ReadsNewBoard(_) => 6,
        };
        self.cost() + surcharge + regions.len().min(3)
    }

    pub fn cost(self) -> u32 {
        match self {
            Counts(weights) => weights_cost(weights),
            CountsItself(taken_off) => 4 + 2 * taken_off,
            CountsOther(Some(offset), address) => 5 + address_cost(address, offset),
            CountsOther(None, _) => 12,
            Moves { centre, own_state, once } if !self.mistake().is_regional() => {
                5 + u32::from(once) + 2 * u32::from(centre != own_state)
            }
            Moves { centre, own_state, .. } => 6 + address_cost(centre, (0, 0)).max(address_cost(own_state, (0, 0))),
            FindsBeyond(sides, beyond) => {
                let of_kind = match beyond {
                    Beyond::Dead | Beyond::Wrapped => 4,
                    Beyond::Hidden | Beyond::NextRow => 5,
                    Beyond::Alive | Beyond::Clamped => 6,
                    Beyond::Reflected => 8,
                };
                of_kind + sides_cost(sides)
            }
            ReadsNewBoard(NewBoardReads { cells, order, at_first, first_tick }) => {
                let of_cells = [ReadCells::All, ReadCells::Neighbours].iter().position(|&usual| usual == cells);
                let of_order = [Order::Rows, Order::Columns, ORDER_OF_SHEET].iter().position(|&usual| usual == order);
                let of_board = if at_first == Leftover::Kept && of_cells.is_some() { 0 } else { 5 };
                3 + of_cells.unwrap_or(1) as u32 + of_order.unwrap_or(4) as u32 + of_board + 2 * first_tick as u32
            }
            LeavesUnwritten(cells, leftover) => {
                let of_cells = match cells {
                    Cells::All => 4,
                    Cells::Margins(depths) if depths.iter().sum::<usize>() == 1 => 6,
                    Cells::Margins(_) | Cells::Dead => 8,
                    Cells::AlternateRows(_) | Cells::AlternateColumns(_) => 10,
                };
                of_cells + leftover as u32
            }
            SkipsBorder { sides, is_wiped, .. } => 4 + sides_cost(sides) + 2 * u32::from(is_wiped),
            FlipsRule(flips) => 3 + 2 * (flips[0].count_ones() + flips[1].count_ones()).min(2),
        }
    }
}

fn weights_cost(weights: Weights) -> u32 {
    let of_fault = |(offset, weight): (Offset, i8)| match weight {
        0 => 2,
        2 if offset != (0, 0) && NEIGHBOURHOOD.contains(&offset) => 3,
        1 if offset == (0, 0) => 3,
        _ => 5,
    };
    // One slip in a loop spoils many cells at once.
    let of_loop = if loop_slips().any(|slip| slip == weights) { 7 } else { 16 };
    (3 + weights.faults().map(of_fault).sum::<u32>()).min(of_loop)
}

/// The cost of writing this address where the cell at `offset` is meant.
fn address_cost(Address(row, column): Address, offset: Offset) -> u32 {
    let of_index = |index, meant: isize| match index {
        Index::Near(step) if step == meant => 0,
        Index::Near(step) if step.abs_diff(meant) == 1 => 3,
        Index::Swapped(step) if step != meant => 5,
        _ => 4,
    };
    of_index(row, offset.0) + of_index(column, offset.1)
}

fn sides_cost(sides: Sides) -> u32 {
    match sides {
        [true, true, true, true] => 0,
        // One axis, or one end of both axes.
        [top, bottom, left, right] if top == bottom && left == right || top == left && bottom == right => 1,
        _ => 4,
    }
}

/// What is counted by loops whose offsets stop at 0, or that skip more than the cell itself.
fn loop_slips() -> impl Iterator<Item = Weights> {
    let tests: [fn(Offset) -> bool; 6] = [
        |(down, right)| down < 1 && right < 1,
        |(down, _)| down < 1,
        |(_, right)| right < 1,
        |(down, right)| down != 0 && right != 0,
        |(down, right)| down == 0 || right == 0,
        |(down, right)| down != right,
    ];
    tests.into_iter().map(|is_counted| Weights::from_fn(|at| Weights::RIGHT.get(at) * i8::from(is_counted(at))))
}

/// The corners, then the top, bottom, left and right edges, and then the middle.
const ORDER_OF_SHEET: Order = Order::Regions([0, 1, 0, 3, 5, 4, 0, 2, 0]);

/// The corners, the edges and the middle in any order, with the edges in each of their usual ones.
fn orders() -> impl Iterator<Item = Order> {
    const OF_GROUPS: [[u8; 3]; 6] = [[0, 1, 5], [0, 2, 1], [4, 0, 5], [5, 0, 4], [1, 2, 0], [5, 1, 0]];
    const OF_EDGES: [[u8; 4]; 4] = [[0, 1, 2, 3], [2, 3, 0, 1], [0, 2, 3, 1], [0; 4]];
    let by_regions = OF_GROUPS.into_iter().flat_map(|[corners, edges, middle]| {
        OF_EDGES.map(|ranks| {
            let [top, bottom, left, right] = ranks.map(|rank| edges + rank);
            Order::Regions([corners, top, corners, left, middle, right, corners, bottom, corners])
        })
    });
    [Order::Rows, Order::Columns].into_iter().chain(by_regions)
}

fn neighbours() -> impl Iterator<Item = Offset> + Clone {
    NEIGHBOURHOOD.into_iter().filter(|&offset| offset != (0, 0))
}

/// Every departure from `right` that can be named without seeing the boards, the cheapest first.
pub fn all(right: &Behaviour) -> Vec<Departure> {
    let mut all = Vec::from_iter(miscounts().chain(wrong_addresses()).chain(at_sides()).chain(new_board_reads()));
    let alternate = [0, 1].into_iter().flat_map(|rest| [Cells::AlternateRows(rest), Cells::AlternateColumns(rest)]);
    let margins =
        all_sides().flat_map(|sides| [1, 2].map(|depth| Cells::Margins(sides.map(|is| depth * usize::from(is)))));
    all.extend([Cells::All].into_iter().chain(margins).chain(alternate).flat_map(unwritten));
    all.push(LeavesUnwritten(Cells::Dead, Leftover::Stale));
    all.retain(|departure| departure.made_in(*right) != *right);
    all.sort_by_cached_key(|departure| departure.cost());
    all
}

pub fn unwritten(cells: Cells) -> [Departure; 3] {
    [Leftover::Dead, Leftover::Kept, Leftover::Stale].map(|leftover| LeavesUnwritten(cells, leftover))
}

fn miscounts() -> impl Iterator<Item = Departure> {
    let right = Weights::RIGHT;
    let left_out = (1..256).map(move |set: u32| {
        neighbours().enumerate().fold(right, |weights, (bit, offset)| weights.plus(offset, -((set >> bit & 1) as i8)))
    });
    let subtracted = neighbours().map(move |offset| right.plus(offset, -2));
    let added = Weights::offsets().map(move |offset| right.plus(offset, 1));
    let replaced = added.clone().flat_map(|weights| neighbours().map(move |offset| weights.plus(offset, -1)));
    left_out.chain(subtracted).chain(added).chain(replaced).map(Counts).chain([CountsItself(0), CountsItself(1)])
}

fn wrong_addresses() -> impl Iterator<Item = Departure> {
    let ends = [0, 1].into_iter().flat_map(|step| [Index::FromFirst(step), Index::FromLast(step)]);
    let indices = (-2..=2).map(Index::Near).chain((-1..=1).map(Index::Swapped)).chain(ends);
    let addresses = indices.clone().flat_map(move |row| indices.clone().map(move |column| Address(row, column)));
    let is_far = |address: &Address| !matches!(address, Address(Index::Near(_), Index::Near(_)));
    let counted = addresses.clone().filter(is_far).flat_map(|address| {
        let replaced = neighbours().filter(move |&offset| address_cost(address, offset) <= 8);
        replaced.map(Some).chain([None]).map(move |replaced| CountsOther(replaced, address))
    });
    let moves = |centre, own_state| Moves { centre, own_state, once: false };
    let moved = addresses.flat_map(move |to| [moves(to, to), moves(to, Address::HERE), moves(Address::HERE, to)]);
    counted.chain(moved).chain([Moves { centre: Address::MIRRORED, own_state: Address::MIRRORED, once: true }])
}

fn all_sides() -> impl Iterator<Item = Sides> {
    (1..16).rev().map(|set| std::array::from_fn(|side| set >> side & 1 == 1))
}

fn at_sides() -> impl Iterator<Item = Departure> {
    use Beyond::*;
    let found = [Dead, Alive, Wrapped, Hidden, Clamped, Reflected].into_iter();
    let found = found.flat_map(|beyond| all_sides().map(move |sides| FindsBeyond(sides, beyond)));
    let borders = [[true; 4], [false, true, false, true], [true, false, true, false]].into_iter().flat_map(|sides| {
        [(Leftover::Kept, false), (Leftover::Dead, false), (Leftover::Dead, true)]
            .map(|(leftover, is_wiped)| SkipsBorder { sides, leftover, is_wiped })
    });
    found.chain([FindsBeyond([false, false, true, true], NextRow)]).chain(borders)
}

fn new_board_reads() -> impl Iterator<Item = Departure> {
    orders().flat_map(|order| {
        let reads =
            move |cells, at_first, first_tick| ReadsNewBoard(NewBoardReads { cells, order, at_first, first_tick });
        let cells = [ReadCells::All, ReadCells::Neighbours].into_iter().chain(NEIGHBOURHOOD.map(ReadCells::One));
        let always = cells.flat_map(move |cells| [reads(cells, Leftover::Kept, 0), reads(cells, Leftover::Dead, 0)]);
        always.chain([reads(ReadCells::All, Leftover::Kept, 1)])
    })
}

/// The plain forms, and every other common mistake that all regions share.
pub fn common_forms(right: &Behaviour) -> Vec<(Departure, Regions)> {
    let common = all(right).into_iter().take_while(|departure| departure.cost() <= COMMON);
    common.map(|departure| (departure, Regions::ALL)).chain(plain_forms(right)).collect()
}

/// The plainest form of each mistake, in each place where it can be made. A good test exposes all of these.
pub fn plain_forms(right: &Behaviour) -> Vec<(Departure, Regions)> {
    let mut forms: Vec<(Departure, Regions)> = Vec::new();
    for departure in all(right) {
        if !departure.mistake().is_regional() && forms.iter().all(|form| form.0.mistake() != departure.mistake()) {
            forms.push((departure, Regions::ALL));
        }
    }
    // A program that should wrap cannot wrap by mistake.
    forms.retain(|(departure, _)| right.sides[0] == Beyond::Dead || departure.mistake() != Mistake::WrappedEdges);
    for region in Region::PARTS {
        let neighbours = neighbours().filter(|&offset| region.has_neighbour(offset));
        let counts = neighbours.flat_map(|offset| [-1, 1].map(|times| Counts(Weights::RIGHT.plus(offset, times))));
        let left_out = unwritten(Cells::All).into_iter().take(2);
        forms.extend(counts.chain(left_out).map(|departure| (departure, Regions::from_iter([region]))));
    }
    forms
}
