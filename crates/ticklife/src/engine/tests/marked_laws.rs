//! History, Super and Investigator as plain code, on any law of two states.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::laws;
use super::naive::Law;

type Offset = (i64, i64);

/// The edges first, then the corners that a hexagon has, and then the others.
pub const MOORE: [Offset; 8] = [(0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, 1), (1, -1), (-1, 1)];

fn history(state: u8, near: &BTreeSet<u8>, lives: bool) -> u8 {
    match state {
        1 | 3 | 5 if lives && !near.contains(&6) => state,
        1 => 2,
        3 | 5 => 4,
        0 | 2 if lives => 1,
        4 if lives => 3,
        state => state,
    }
}

fn super_state(state: u8, near: &BTreeSet<u8>, lives: bool) -> u8 {
    let parents = Vec::from_iter(near.iter().copied().filter(|state| state % 2 == 1));
    let beside = |states: &[u8]| states.iter().any(|state| near.contains(state));
    let child = match parents[..] {
        [only @ (9..)] | [3, only @ (13..)] | [7, only @ (9 | 11)] => only,
        [_, ..] if parents.iter().all(|&parent| parent == 7 || parent >= 13) => 13,
        _ => 1,
    };
    match (state, lives) {
        (7 | 8 | 13.., _) if beside(&[6]) => 0,
        (9 | 11, _) if beside(&[6]) => state + 1,
        (1 | 3..=6, _) => history(state, near, lives),
        (7 | 9 | 11, false) => state + 1,
        (_, false) if state % 2 == 1 => 0,
        (_, true) if state % 2 == 1 => state,
        (8, true) => 7,
        (_, true) => child,
        (14, _) => 0,
        (16, _) if !parents.is_empty() || beside(&[14]) => 14,
        (24, _) if !parents.is_empty() || beside(&[14, 18]) => 18,
        (18, _) if beside(&[22]) => 22,
        (20, _) if beside(&[18]) => 18,
        (22, _) if beside(&[20]) => 20,
        _ => state,
    }
}

fn investigator(state: u8, near: &BTreeSet<u8>, lives: bool) -> u8 {
    let beside = |states: &[u8]| states.iter().any(|state| near.contains(state));
    let pair = [[6, 7], [10, 11], [12, 13], [19, 20]].into_iter().find(|pair| pair.contains(&state));
    match state {
        0 => (beside(&[8, 9, 12, 13, 14]) || lives && (beside(&[1]) || !beside(&[15, 16]))).into(),
        1 => (lives && !beside(&[2, 3, 6, 7, 14, 16])).into(),
        _ => pair.map_or(state, |[one, other]| one + other - state),
    }
}

pub fn marked(base: Law, neighbours: Vec<Offset>, suffix: &'static str) -> Law {
    let is_triangular = base.rule.period().columns == 2;
    Law::new(&format!("{}{suffix}", base.rule), base.reach, move |around, place| {
        let own = around(0, 0);
        let is_alive = |state: u8| match (suffix, state) {
            ("Investigator", 17..) => state % 2 != own,
            ("Investigator", _) => [1, 2, 4, 6, 8, 10, 12, 15, 16].contains(&state),
            _ => state % 2 == 1,
        };
        let lives = (base.next)(&|dx, dy| is_alive(around(dx, dy)).into(), place) == 1;
        let down = if is_triangular && (place.x + place.y) % 2 != 0 { -1 } else { 1 };
        let near = neighbours.iter().map(|&(dx, dy)| around(dx, down * dy)).collect();
        match suffix {
            "History" => history(own, &near, lives),
            "Super" => super_state(own, &near, lives),
            _ => investigator(own, &near, lives),
        }
    })
}

pub fn of<S: Strategy<Value = Law>>(base: S, neighbours: &[Offset]) -> impl Strategy<Value = Law> + use<S> {
    let (suffix, neighbours) = (select(&["History", "Super", "Investigator"][..]), neighbours.to_vec());
    (base, suffix).prop_map(move |(base, suffix)| marked(base, neighbours.clone(), suffix))
}

/// A law that counts some neighbours. `notation` is given the counts for birth and for survival.
fn counting(neighbours: Vec<Offset>, notation: fn([Vec<usize>; 2]) -> String) -> impl Strategy<Value = Law> {
    let (all, most) = (neighbours.clone(), neighbours.len());
    let counts = |least| prop::collection::btree_set(least..=most.min(7), 1..4).prop_map(Vec::from_iter);
    let base = [counts(1), counts(0)].prop_map(move |counts| {
        let (neighbours, reach) = (all.clone(), all.iter().map(|offset| offset.0).max().unwrap());
        Law::new(&notation(counts.clone()), reach, move |around, _| {
            let count = neighbours.iter().filter(|&&(dx, dy)| around(dx, dy) == 1).count();
            counts[usize::from(around(0, 0))].contains(&count).into()
        })
    });
    of(base, &neighbours)
}

fn listed(counts: &[usize], separator: &str) -> String {
    Vec::from_iter(counts.iter().map(usize::to_string)).join(separator)
}

pub fn on_the_square() -> impl Strategy<Value = Law> {
    prop_oneof![
        4 => of(laws::without_b0(), &MOORE),
        1 => of([laws::without_b0(), laws::without_b0()].prop_map(laws::in_turn), &MOORE),
        1 => counting(MOORE[..4].to_vec(), |[birth, survival]| format!("B{}/S{}V", listed(&birth, ""), listed(&survival, ""))),
        1 => counting(MOORE[..6].to_vec(), |[birth, survival]| format!("B{}/S{}H", listed(&birth, ""), listed(&survival, ""))),
    ]
}

/// On a diamond of range 2, whose corners do not count as beside a cell.
pub fn on_hrot() -> impl Strategy<Value = Law> {
    let diamond = [&MOORE[..], &[(0, -2), (2, 0), (0, 2), (-2, 0)]].concat();
    counting(diamond, |[birth, survival]| format!("R2,C2,S{},B{},NN", listed(&survival, ","), listed(&birth, ",")))
}
