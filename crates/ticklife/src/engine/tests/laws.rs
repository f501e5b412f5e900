//! Random rules of every family, each as a notation for the library and as plain code for the naive stepper.

use std::sync::Arc;

use base64::Engine as _;
use proptest::prelude::*;
use proptest::sample::select;

use super::naive::{Around, Law, Place};
use crate::Rule;
use crate::pattern::splitmix64;

/// Whether a cell lives, for each neighbourhood read as a binary number in reading order.
type Lives = Vec<bool>;

fn counting(birth: u16, survival: u16) -> Lives {
    let lives = |cells: usize| if cells & 16 == 0 { birth } else { survival } >> (cells & !16).count_ones() & 1 == 1;
    (0..512).map(lives).collect()
}

fn conway() -> Lives {
    counting(0b1000, 0b1100)
}

/// One for each circuit: Conway's, any birth/survival rule, any table, and either of the first with exceptions.
fn any_lives() -> impl Strategy<Value = Lives> {
    let counted = || prop_oneof![Just(conway()), (0..512u16, 0..512u16).prop_map(|(b, s)| counting(b, s))];
    let excepted = (counted(), prop::collection::vec(1..512usize, 1..5)).prop_map(|(rule, flipped)| {
        rule.into_iter().enumerate().map(|(cells, lives)| lives != flipped.contains(&cells)).collect()
    });
    prop_oneof![
        5 => counted(),
        1 => any::<u64>().prop_map(|seed| (0..512).map(|cells| splitmix64(seed, cells) & 1 == 1).collect()),
        2 => excepted,
    ]
}

fn square(around: Around) -> impl Iterator<Item = u8> {
    (0..9).map(move |place| around(place % 3 - 1, place / 3 - 1))
}

fn map_notation(lives: &[bool]) -> String {
    let bytes = lives.chunks(8).map(|bits| bits.iter().fold(0, |byte, &bit| 2 * byte + u8::from(bit)));
    format!("MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(Vec::from_iter(bytes)))
}

/// `next` is given a cell's state, and whether the cell lives when those in state 1 are counted.
fn on_table(lives: Lives, suffix: &str, next: impl Fn(u8, bool) -> u8 + Send + Sync + 'static) -> Law {
    Law::new(&(map_notation(&lives) + suffix), 1, move |around, _| {
        next(around(0, 0), lives[square(around).fold(0, |number, state| 2 * number + usize::from(state == 1))])
    })
}

fn two_states(lives: Lives) -> Law {
    on_table(lives, "", |_, lives| lives.into())
}

pub fn by_counts(birth: u16, survival: u16) -> Law {
    two_states(counting(birth, survival))
}

pub fn life() -> Law {
    two_states(conway())
}

pub fn binary() -> impl Strategy<Value = Law> {
    prop_oneof![7 => any_lives().prop_map(two_states), 1 => alternating(2)]
}

pub fn without_b0() -> impl Strategy<Value = Law> {
    lives_without_b0().prop_map(two_states)
}

fn lives_without_b0() -> impl Strategy<Value = Lives> {
    any_lives().prop_map(|lives| [&[false], &lives[1..]].concat())
}

pub fn in_turn([even, odd]: [Law; 2]) -> Law {
    Law::new(&format!("{}|{}", even.rule, odd.rule), even.reach, move |around, place| {
        (if place.generation % 2 == 0 { &even.next } else { &odd.next })(around, place)
    })
}

fn alternating(states: usize) -> impl Strategy<Value = Law> {
    [lives_without_b0(), lives_without_b0()].prop_map(move |pair| in_turn(pair.map(|lives| generations(lives, states))))
}

fn generations(lives: Lives, states: usize) -> Law {
    on_table(lives, &format!("/{states}"), move |state, lives| decayed(state, lives, states))
}

pub fn decayed(state: u8, lives: bool, states: usize) -> u8 {
    match state {
        0 => lives.into(),
        1 if lives => 1,
        _ => ((usize::from(state) + 1) % states) as u8,
    }
}

/// A table with a bound variable, which is expanded here the long way.
fn table(states: u8, is_moore: bool, symmetry: &'static str, seed: u64) -> Law {
    const MOORE: [(i64, i64); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    let ring = Vec::from_iter(MOORE.into_iter().step_by(if is_moore { 1 } else { 2 }));
    let mut draws = (1..).map(|count| splitmix64(seed, count));
    let mut draw = |below: usize| draws.next().unwrap() as usize % below;
    // An entry is a state, `BOUND` for the variable v, or `ANY`.
    const BOUND: u8 = 254;
    const ANY: u8 = 255;
    let values = Vec::from_iter((1..states).rev());
    let transitions = Vec::from_iter((0..12).map(|_| {
        let mut entries =
            Vec::from_iter((0..=ring.len()).map(|_| [ANY, ANY, 0, BOUND, draw(states.into()) as u8][draw(5)]));
        let output = if entries.contains(&BOUND) && draw(2) == 0 { BOUND } else { draw(states.into()) as u8 };
        entries.push(output);
        entries
    }));
    let list = |values: &[u8]| Vec::from_iter(values.iter().map(u8::to_string)).join(",");
    let neighbourhood = if is_moore { "Moore" } else { "vonNeumann" };
    let mut text =
        format!("@RULE Trial\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
    text += &format!("var v={{{}}}\n", list(&values));
    (0..9).for_each(|place| text += &format!("var any{place}={{0,v}}\n"));
    for entries in &transitions {
        let word = |(place, &entry): (usize, &u8)| match entry {
            BOUND => "v".into(),
            ANY => format!("any{place}"),
            state => state.to_string(),
        };
        text += &(Vec::from_iter(entries.iter().enumerate().map(word)).join(",") + "\n");
    }
    let next = move |around: Around, _| {
        let (cells, size) = (Vec::from_iter(ring.iter().map(|&(x, y)| around(x, y))), ring.len());
        let fits = |entries: &[u8], value: u8| {
            let wanted = Vec::from_iter(entries.iter().map(|&entry| if entry == BOUND { value } else { entry }));
            let fits = |place: usize, state: u8| [ANY, state].contains(&wanted[place]);
            let turned = |turn: usize, way: usize| (0..size).all(|at| fits(1 + at, cells[(turn + way * at) % size]));
            let enough = |state: &u8| {
                wanted[1..=size].iter().filter(|&entry| entry == state).count()
                    <= cells.iter().filter(|&cell| cell == state).count()
            };
            let is_around = match symmetry {
                "none" => turned(0, 1),
                "reflect_horizontal" => turned(0, 1) || turned(0, size - 1),
                "rotate4" => (0..4).any(|turn| turned(turn * size / 4, 1)),
                "rotate4reflect" => (0..4).any(|turn| turned(turn * size / 4, 1) || turned(turn * size / 4, size - 1)),
                _ => wanted[1..=size].iter().filter(|&&entry| entry != ANY).all(enough),
            };
            (fits(0, around(0, 0)) && is_around).then(|| wanted[size + 1])
        };
        transitions
            .iter()
            .find_map(|entries| values.iter().find_map(|&value| fits(entries, value)))
            .unwrap_or(around(0, 0))
    };
    Law { rule: Rule::from_definition(&text).unwrap(), reach: 1, outside: 0, next: Arc::new(next) }
}

/// Those of more than two states on the 3x3 neighbourhood.
pub fn with_states() -> impl Strategy<Value = Law> {
    let decaying = (lives_without_b0(), select(&[3, 4, 5, 6, 17, 25, 256][..]));
    prop_oneof![
        3 => decaying.prop_map(|(lives, states)| generations(lives, states)),
        1 => alternating(4),
        5 => super::marked_laws::on_the_square(),
        3 => tables(),
        1 => super::rare_laws::partitioned(),
    ]
}

/// With these numbers of states, a decision diagram branches on three cells at once, on two and on one.
pub fn tables() -> impl Strategy<Value = Law> {
    let symmetry = select(&["none", "reflect_horizontal", "rotate4", "rotate4reflect", "permute"][..]);
    (select(&[2, 3, 3, 4, 4, 10, 28][..]), any::<bool>(), symmetry, any::<u64>())
        .prop_map(|(states, moore, symmetry, seed)| table(states, moore, symmetry, seed))
}

/// The weight of a neighbour in a named shape.
pub fn weight(letter: char, range: i64, x: i64, y: i64) -> i64 {
    let (across, down) = (x.abs(), y.abs());
    let is_neighbour = match letter {
        'G' => return (range + 1 - across) * (range + 1 - down),
        'L' => return (down <= range && across + (2 * y + 1).abs() / 2 <= 2 * range).into(),
        'M' => true,
        'N' => across + down <= range,
        'C' => 4 * (x * x + y * y) < (2 * range + 1).pow(2),
        '2' => x * x + y * y <= range * range,
        '+' => x * y == 0,
        'X' => across == down,
        '*' => x * y == 0 || across == down,
        '#' => across == 1 || down == 1,
        'B' => (across + down) % 2 == 1,
        'D' => (across + down) % 2 == 0,
        'H' => (x - y).abs() <= range,
        'A' => x * y == 0 || x == y,
        _ => [(0, -1), (-1, 0), (1, 1)].contains(&(x.signum(), y.signum())) && (x * y == 0 || x == y),
    };
    is_neighbour.into()
}

/// HROT with every neighbourhood, and Larger than Life.
pub fn wide() -> impl Strategy<Value = Law> {
    let letters = Vec::from_iter("MMNC2+X*#BDHA3LG@W".chars());
    (select(letters), 1..4i64, 2..5usize, any::<(u64, bool)>()).prop_map(|(letter, range, states, (seed, has_m))| {
        let (side, reach) = (2 * range + 1, if letter == 'L' { 2 * range } else { range });
        let draw = |count: i64, below: i64| (splitmix64(seed, count as u64) % below as u64) as i64;
        let has_m = has_m && letter != 'W';
        let weight = |x: i64, y: i64| match (letter, (y + range) * side + x + range) {
            _ if (x, y) == (0, 0) && !"GW".contains(letter) => has_m.into(),
            ('G', _) if (x, y) == (0, 0) => weight(letter, range, x, y) + i64::from(has_m),
            ('@', place) => draw(place, 2),
            ('W', place) => draw(place, 10) - 2,
            _ => weight(letter, range, x, y),
        };
        let places = || (-range..=range).flat_map(move |y| (-reach..=reach).map(move |x| (x, y)));
        let weights = Vec::from_iter(places().map(|(x, y)| (x, y, weight(x, y))));
        let worths = Vec::from_iter(
            (0..states as i64).map(|state| if letter == 'W' { draw(-state - 9, 3) } else { (state == 1).into() }),
        );
        let hex = |digits: Vec<i64>| String::from_iter(digits.iter().map(|digit| format!("{digit:x}")));
        let data = match letter {
            '@' => {
                let bits = Vec::from_iter(weights.iter().filter(|cell| (cell.0, cell.1) != (0, 0)).map(|cell| cell.2));
                hex(bits.chunks(4).map(|bits| bits.iter().fold(0, |digit, bit| 2 * digit + bit)).collect())
            }
            'W' => {
                hex(weights.iter().map(|cell| if cell.2 < 0 { 8 - cell.2 } else { cell.2 }).collect())
                    + ","
                    + &hex(worths.clone())
            }
            _ => String::new(),
        };
        let most = weights.iter().map(|cell| cell.2.max(0)).sum::<i64>() * worths.iter().max().unwrap();
        let [birth, survival] = [-1, -3].map(|count| {
            let first = draw(count, most / 3 + 1);
            [first, first + draw(count - 1, most - first + 1)]
        });
        let ([b0, b1], [s0, s1]) = (birth, survival);
        let counts = if has_m { format!("M1,S{s0}..{s1},B{b0}..{b1}") } else { format!("S{s0}-{s1},B{b0}-{b1}") };
        let next = move |around: Around, place: Place| {
            let down = if letter == 'L' && (place.column + place.row) % 2 != 0 { -1 } else { 1 };
            let count = weights.iter().map(|&(x, y, weight)| weight * worths[usize::from(around(x, down * y))]).sum();
            let [first, last] = if around(0, 0) == 0 { birth } else { survival };
            decayed(around(0, 0), (first..=last).contains(&count), states)
        };
        Law::new(&format!("R{range},C{states},{counts},N{letter}{data}"), reach, next)
    })
}
