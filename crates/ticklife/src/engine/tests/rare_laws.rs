//! Random rules of the families with other cells, blocks or states than Life's, as notations and as plain code.

use proptest::prelude::*;
use proptest::sample::select;

use super::laws::{decayed, in_turn};
use super::marked_laws;
use super::naive::Law;
use crate::Rule;
use crate::rule::Logic;

pub fn any_family() -> impl Strategy<Value = Law> {
    let without_b0 = |law: &Law| (law.next)(&|_, _| 0, Default::default()) == 0;
    let pair = |[even, odd]: [_; 2]| [even, odd].map(|laws: BoxedStrategy<Law>| laws.prop_filter("B0", without_b0));
    prop_oneof![
        3 => (0..7usize, 2..5usize).prop_flat_map(|(shape, states)| triangular(shape, states)),
        1 => pair([triangular(0, 2).boxed(), triangular(0, 2).boxed()]).prop_map(in_turn),
        3 => margolus(),
        1 => pair([margolus().boxed(), margolus().boxed()]).prop_map(in_turn),
        1 => mcells_margolus(),
        2 => cyclic(),
        2 => isotropic_hexagonal(),
        2 => marked_laws::on_hrot(),
        1 => marked_laws::of(triangular(1, 2).prop_filter("B0", without_b0), &[(0, -1), (-1, 0), (1, 0)]),
        2 => von_neumanns(),
    ]
}

fn listed(numbers: &[u8]) -> String {
    Vec::from_iter(numbers.iter().map(u8::to_string)).join(",")
}

fn triangular(shape: usize, states: usize) -> impl Strategy<Value = Law> {
    // For a cell that points down: the columns of its neighbours in the rows above, beside and below it, to the right.
    const SHAPES: [(&str, [&[i64]; 3]); 7] = [
        ("L", [&[0, 1, 2], &[1, 2], &[0, 1]]),
        ("LE", [&[0], &[1], &[]]),
        ("LV", [&[1, 2], &[2], &[0, 1]]),
        ("LI", [&[0, 2], &[1], &[0]]),
        ("LO", [&[1], &[2], &[1]]),
        ("LB", [&[0, 1], &[1, 2], &[1]]),
        ("LR", [&[2], &[], &[0]]),
    ];
    let (suffix, rows) = SHAPES[shape];
    let places = (-1..=1).flat_map(|dy: i64| (-2..=2).map(move |dx: i64| (dx, dy)));
    let neighbours = Vec::from_iter(places.filter(|&(dx, dy)| rows[(dy + 1) as usize].contains(&dx.abs())));
    any::<[u16; 2]>().prop_map(move |[birth, survival]| {
        let (neighbours, counts) = (neighbours.clone(), [birth & !u16::from(states > 2), survival]);
        let [birth, survival] = counts.map(|counts| {
            let digits = "0123456789xyz".char_indices().take(neighbours.len() + 1);
            String::from_iter(digits.filter(|&(count, _)| counts >> count & 1 == 1).map(|(_, digit)| digit))
        });
        let notation =
            if states > 2 { format!("{survival}/{birth}/{states}") } else { format!("B{birth}/S{survival}") };
        Law::new(&(notation + suffix), 2, move |around, place| {
            let down = if (place.x + place.y) % 2 == 0 { 1 } else { -1 };
            let count = neighbours.iter().filter(|&&(dx, dy)| around(dx, down * dy) == 1).count();
            decayed(around(0, 0), counts[usize::from(around(0, 0) != 0)] >> count & 1 == 1, states)
        })
    })
}

fn isotropic_hexagonal() -> impl Strategy<Value = Law> {
    const RING: [(i64, i64); 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    const KINDS: [(&str, &str); 13] = [
        ("0", "......"),
        ("1", "o....."),
        ("2o", "oo...."),
        ("2m", "o.o..."),
        ("2p", "o..o.."),
        ("3o", "ooo..."),
        ("3m", "oo.o.."),
        ("3p", "o.o.o."),
        ("4o", "oooo.."),
        ("4m", "ooo.o."),
        ("4p", "oo.oo."),
        ("5", "ooooo."),
        ("6", "oooooo"),
    ];
    let kinds = || prop::sample::subsequence(&KINDS[..], 0..9);
    [kinds(), kinds()].prop_map(|kinds| {
        let [birth, survival] = kinds.each_ref().map(|kinds| {
            let letters = |count: char| kinds.iter().filter_map(move |kind| kind.0.strip_prefix(count));
            let counts = ('0'..='6').filter(|&count| letters(count).next().is_some());
            String::from_iter(counts.map(|count| format!("{count}{}", String::from_iter(letters(count)))))
        });
        Law::new(&format!("B{birth}/S{survival}H"), 1, move |around, _| {
            let twice = RING.iter().chain(&RING).map(|&(dx, dy)| if around(dx, dy) == 1 { 'o' } else { '.' });
            let rings = [String::from_iter(twice.clone()), String::from_iter(twice.rev())];
            kinds[usize::from(around(0, 0))].iter().any(|kind| rings.iter().any(|ring| ring.contains(kind.1))).into()
        })
    })
}

/// `is_mcells` cuts the blocks from the grid's corner.
fn blocks(notation: &str, table: [u8; 16], is_mcells: bool) -> Law {
    Law::new(notation, 1, move |around, place| {
        let within = if is_mcells { [place.column, place.row] } else { [place.x, place.y] };
        let [x, y] = within.map(|at| (at + place.generation).rem_euclid(2));
        let block = [0, 1, 2, 3].map(|cell| around(cell % 2 - x, cell / 2 - y));
        if block.iter().any(|&state| state > 1) {
            return around(0, 0);
        }
        table[usize::from(block[0] + 2 * block[1] + 4 * block[2] + 8 * block[3])] >> (x + 2 * y) & 1
    })
}

fn sixteen() -> impl Strategy<Value = [u8; 16]> {
    prop::array::uniform16(0..16u8)
}

pub fn margolus() -> impl Strategy<Value = Law> {
    (sixteen(), 0..4).prop_map(|(mut table, kind)| {
        (table[0], table[15]) = if kind == 0 { (15, 0) } else { (0, table[15]) };
        blocks(&format!("M{}", listed(&table)), table, false)
    })
}

fn mcells_margolus() -> impl Strategy<Value = Law> {
    (sixteen(), 2..4, 0..2u8).prop_map(|(mut table, states, fills_space)| {
        table[0] *= fills_space;
        blocks(&format!("MCellMargolus,C{states},{}", listed(&table)), table, true)
    })
}

pub fn partitioned() -> impl Strategy<Value = Law> {
    sixteen().prop_map(|mut table| {
        table[0] = 0;
        Law::new(&format!("2PCA4,{}", listed(&table)), 1, move |around, _| {
            let arrivals = [around(0, 1) & 4, around(-1, 0) & 8, around(0, -1) & 1, around(1, 0) & 2];
            table[(0..4).map(|way| usize::from(arrivals[way] != 0) << way).sum::<usize>()]
        })
    })
}

/// Their transitions have a test of their own, so these are read from the library one cell at a time.
fn von_neumanns() -> impl Strategy<Value = Law> {
    select(&["JvN29", "Nobili32", "Hutton32"][..]).prop_map(|name| {
        let Logic::Cells(transitions) = Rule::from_notation(name).unwrap().logic().clone() else { unreachable!() };
        Law::new(name, 1, move |around, _| {
            transitions.stepper().next(std::array::from_fn(|at| around(at as i64 % 3 - 1, at as i64 / 3 - 1)))
        })
    })
}

fn cyclic() -> impl Strategy<Value = Law> {
    (1..4i64, 1..6usize, 2..7u8, any::<[bool; 2]>()).prop_map(
        |(range, threshold, states, [is_diamond, is_excitable])| {
            let (shape, model) = (if is_diamond { "NN" } else { "NM" }, if is_excitable { "/GH" } else { "" });
            let law =
                Law::new(&format!("Cyclic,R{range}/T{threshold}/C{states}/{shape}{model}"), range, move |around, _| {
                    let (state, next) = (around(0, 0), (around(0, 0) + 1) % states);
                    let square = (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)));
                    let eaters = square
                        .filter(|&(dx, dy)| (!is_diamond || dx.abs() + dy.abs() <= range) && around(dx, dy) == next);
                    if eaters.count() >= threshold || (is_excitable && state > 0) { next } else { state }
                });
            Law { outside: u8::MAX, ..law }
        },
    )
}

pub fn one_dimensional(rows: u32) -> impl Strategy<Value = Law> {
    (1..3i64, 1..5usize, any::<(u32, bool)>()).prop_map(move |(range, states, (bits, has_middle))| {
        let listed = |letter: char, first: i64| {
            let counts = (0..=2 * range + 1).filter(|count| bits >> (first + count) & 1 == 1);
            String::from_iter(counts.map(|count| format!(",{letter}{count}")))
        };
        let fields = match states {
            1 => format!("W{:X}", if range == 1 { bits & 255 } else { bits }),
            _ => format!("C{states},M{}{}{}", u8::from(has_middle), listed('S', 8), listed('B', 0)),
        };
        Law::new(&format!("OneDimensional,H{rows},R{range},{fields}"), range, move |around, place| {
            if (place.generation + 1) % i64::from(rows) != place.row {
                return around(0, 0);
            }
            let above = if place.row == 0 { i64::from(rows) - 1 } else { -1 };
            let (state, is_live) = (around(0, above), |dx: &i64| around(*dx, above) == 1);
            if states == 1 {
                return (bits >> (-range..=range).fold(0, |number, dx| 2 * number + u32::from(is_live(&dx))) & 1) as u8;
            }
            let count = (-range..=range).filter(|&dx| dx != 0 || has_middle).filter(is_live).count();
            decayed(state, bits >> (count + if state == 0 { 0 } else { 8 }) & 1 == 1, states)
        })
    })
}
