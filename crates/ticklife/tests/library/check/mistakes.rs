//! Programs with the bugs that learners write, and what is said about them.

use ticklife::Edges;
use ticklife::check::{Fault, Mistake, Mistake::*};

use super::*;

/// Life, with `cell(board, y, x)` in place of each neighbour.
fn seeing(cell: impl Fn(&Rows, i32, i32) -> u8) -> impl Fn(&Rows) -> Rows {
    move |b| each(b, |y, x| conway(at(b, y, x), around(y, x, |y, x| cell(b, y, x))))
}

/// Life, with `count(board, y, x)` for the number of neighbours.
fn counting(count: impl Fn(&Rows, i32, i32) -> u8) -> impl Fn(&Rows) -> Rows {
    move |b| each(b, |y, x| conway(at(b, y, x), count(b, y, x)))
}

/// Life for the rows and columns in a range only. The others are multiplied by `kept`.
fn looping(range: std::ops::Range<i32>, kept: u8) -> impl Fn(&Rows) -> Rows {
    move |b| {
        each(b, |y, x| if range.contains(&y) && range.contains(&x) { at(&life(b), y, x) } else { kept * at(b, y, x) })
    }
}

fn following(rule: fn(bool, u8) -> bool) -> impl Fn(&Rows) -> Rows {
    move |b| each(b, |y, x| rule(at(b, y, x) == 1, neighbours(b, y, x)).into())
}

fn transposed(board: &Rows) -> Rows {
    each(board, |y, x| at(board, x, y))
}

/// One step at a given tick, and another at the rest.
fn once(tick: usize, odd: fn(&Rows) -> Rows, usual: fn(&Rows) -> Rows) -> impl FnMut(&Rows) -> Rows {
    let mut ticks = 1..;
    move |board| if ticks.next() == Some(tick) { odd(board) } else { usual(board) }
}

fn wrapping(board: &Rows, y: i32, x: i32) -> u8 {
    at(board, (y + 8) % 8, (x + 8) % 8)
}

fn seed() -> Rows {
    check::suggest(8, 8, &Options::default()).unwrap().board.to_rows()
}

fn kinds(fault: &Fault) -> Vec<Mistake> {
    fault.causes.iter().map(|cause| cause.mistake).collect()
}

#[test]
fn the_suggested_seed_exposes_each_mistake_however_it_is_written() {
    type Step = Box<dyn FnMut(&Rows) -> Rows>;
    let programs: Vec<(Mistake, &str, Step)> = vec![
        (InPlaceUpdate, "mixture", Box::new(in_place)),
        (InPlaceUpdate, "mixture", Box::new(|b| transposed(&in_place(&transposed(b))))),
        (InPlaceUpdate, "same object", Box::new(once(1, life, in_place))),
        (WrappedEdges, "each edge", Box::new(seeing(wrapping))),
        (WrappedEdges, "Python", Box::new(seeing(|b, y, x| if y < 8 && x < 8 { wrapping(b, y, x) } else { 0 }))),
        (WrappedEdges, "left and right edges count", Box::new(seeing(|b, y, x| at(b, y, (x + 8) % 8)))),
        (WrappedEdges, "top and bottom edges count", Box::new(seeing(|b, y, x| at(b, (y + 8) % 8, x)))),
        (WrappedEdges, "flat", Box::new(seeing(|b, y, x| *b.concat().get((8 * y + x) as usize).unwrap_or(&0)))),
        (FrozenBorder, "outermost", Box::new(looping(1..7, 1))),
        (FrozenBorder, "last row", Box::new(looping(0..7, 1))),
        (FrozenBorder, "first row", Box::new(looping(1..8, 1))),
        (DeadBorder, "outermost", Box::new(looping(1..7, 0))),
        (DeadBorder, "last row", Box::new(looping(0..7, 0))),
        (
            DeadBorder,
            "wiped",
            Box::new(|b| looping(1..7, 0)(&each(b, |y, x| at(b, y, x) * u8::from(y % 7 * (x % 7) > 0)))),
        ),
        (SwappedAxes, "Each new board", Box::new(|b| transposed(&life(b)))),
        (SwappedAxes, "first board", Box::new(once(1, |b| life(&transposed(b)), life))),
        (SwappedAxes, "Neighbours", Box::new(counting(|b, y, x| neighbours(b, x, y)))),
        (SwappedAxes, "own state", Box::new(|b| each(b, |y, x| conway(at(b, x, y), neighbours(b, y, x))))),
        (CountsItself, "its own", Box::new(counting(|b, y, x| neighbours(b, y, x) + at(b, y, x)))),
        (CountsItself, "nine", Box::new(counting(|b, y, x| (neighbours(b, y, x) + at(b, y, x)).wrapping_sub(1)))),
        (SharedBoard, "one array", Box::new(|b| vec![life(b)[7].clone(); 8])),
        (SkippedTick, "two steps", Box::new(|b| life(&life(b)))),
        (SkippedTick, "right one for tick 2", Box::new(once(1, |b| life(&life(b)), life))),
        (SkippedTick, "Tick 1 only repeats", Box::new(once(1, Rows::clone, life))),
        (SkippedTick, "never changes", Box::new(Rows::clone)),
        (MiscountedNeighbours, "> 0", Box::new(seeing(|b, y, x| if y > 0 && x > 0 { at(b, y, x) } else { 0 }))),
        (MiscountedNeighbours, "one short", Box::new(seeing(|b, y, x| if y < 7 && x < 7 { at(b, y, x) } else { 0 }))),
        (
            MiscountedNeighbours,
            "counts as alive",
            Box::new(seeing(|b, y, x| if (y | x) & !7 == 0 { at(b, y, x) } else { 1 })),
        ),
        (MiscountedNeighbours, "twice", Box::new(seeing(|b, y, x| at(b, y.clamp(0, 7), x.clamp(0, 7))))),
        (
            MiscountedNeighbours,
            "lower right neighbour are never",
            Box::new(counting(|b, y, x| at(b, y - 1, x - 1) + at(b, y - 1, x) + at(b, y, x - 1))),
        ),
        (MiscountedNeighbours, "lower left", Box::new(counting(|b, y, x| neighbours(b, y, x) - at(b, y + 1, x - 1)))),
        (WrongRule, "B3/S234 ", Box::new(following(|alive, n| n == 3 || (alive && (2..=4).contains(&n))))),
        (WrongRule, "B23/S23 ", Box::new(following(|_, n| n == 2 || n == 3))),
        (WrongRule, "B36/S23 ", Box::new(following(|alive, n| n == 3 || n == if alive { 2 } else { 6 }))),
        (WrongRule, "Live cells die with 2 or 3", Box::new(following(|alive, n| !alive && n == 3))),
    ];
    let seed = seed();
    for (mistake, words, step) in programs {
        let boards = run(seed.clone(), step);
        let fault = report(&print(&boards)).fault.expect(words);
        let others =
            if mistake == MiscountedNeighbours { &[MissedNeighbour, ExtraNeighbour][..] } else { &[WrongRule] };
        let is_named = matches!(&kinds(&fault)[..], [first, rest @ ..] if *first == mistake && rest.iter().all(|other| others.contains(other)));
        assert!(is_named && fault.causes.len() <= 2, "{words}: {:?}", fault.causes);
        assert!(fault.causes[0].description.contains(words), "{words}: {:?}", fault.causes);

        let tick = (1..5).find(|&tick| boards[tick] != life(&boards[tick - 1])).unwrap();
        let (before, given, expected) = (&boards[tick - 1], &boards[tick], life(&boards[tick - 1]));
        let cell = (0..64).find(|cell| given[cell / 8][cell % 8] != expected[cell / 8][cell % 8]).unwrap();
        assert_eq!((fault.tick, fault.row, fault.column, fault.line), (tick as u64, cell / 8, cell % 8, 9 * tick + 1));
        assert_eq!((&fault.given.to_rows(), fault.expected.to_rows()), (given, expected));
        assert_eq!(fault.fate.live_neighbours, neighbours(before, cell as i32 / 8, cell as i32 % 8));
    }
}

#[test]
fn two_mistakes_are_found_together_and_a_stray_cell_is_blamed_on_none() {
    let step = |b: &Rows| each(b, |y, x| conway(at(b, y, x), around(y, x, |y, x| wrapping(b, y, x)) + at(b, y, x)));
    let fault = report(&print(&run(seed(), step))).fault.unwrap();
    assert_eq!(kinds(&fault), []);
    assert_eq!(Vec::from_iter(fault.combination.iter().map(|cause| cause.mistake)), [WrappedEdges, CountsItself]);

    let mut boards = run(seed(), life);
    boards[2][4][5] ^= 1;
    let report = report(&print(&boards));
    assert!(report.to_string().contains("None of the usual mistakes"));
    let fault = report.fault.unwrap();
    assert_eq!((fault.tick, fault.row, fault.column, fault.causes, fault.combination), (2, 4, 5, vec![], vec![]));
}

#[test]
fn the_edges_and_the_rule_say_what_is_right() {
    let causes = |boards: &[Rows], edges, rule: &str| {
        let mut options = Options::default();
        (options.edges, options.rule) = (edges, rule.parse().unwrap());
        check::trace(print(boards).as_bytes(), &options).map(|report| report.fault.as_ref().map(kinds))
    };
    let seed = seed();
    let (dead, torus) = (run(seed.clone(), life), run(seed.clone(), seeing(wrapping)));
    let padded = each(&vec![vec![0; 18]; 18], |y, x| at(&seed, y - 5, x - 5));
    let window = Vec::from_iter(run(padded, life).iter().map(|plane| each(&seed, |y, x| at(plane, y + 5, x + 5))));
    assert_eq!(causes(&torus, Edges::Wrap, "Life").unwrap(), None);
    assert_eq!(causes(&dead, Edges::Wrap, "Life").unwrap(), Some(vec![DeadEdges]));
    assert_eq!(causes(&window, Edges::Open, "Life").unwrap(), None);
    assert_eq!(causes(&dead, Edges::Open, "Life").unwrap(), Some(vec![DeadEdges]));
    assert_eq!(causes(&run(seed, following(|alive, n| !alive && n == 2)), Edges::Dead, "B2/S").unwrap(), None);
    assert_eq!(causes(&dead, Edges::Dead, "HighLife").unwrap(), Some(vec![WrongRule]));
    assert!(causes(&dead, Edges::Dead, "B2/S34H").unwrap_err().to_string().contains("eight neighbours"));
}

#[test]
fn a_tame_trace_names_what_it_cannot_show() {
    let block = report(&"....\n.##.\n.##.\n....\n\n".repeat(2));
    let all = [InPlaceUpdate, WrappedEdges, FrozenBorder, DeadBorder, SwappedAxes, SkippedTick];
    let all = [&all[..], &[MissedNeighbour, ExtraNeighbour, CellsNotUpdated, WrongRule]].concat();
    assert_eq!((block.fault.is_none(), block.untested), (true, all));
}

#[test]
fn a_suggestion_leaves_nothing_untested_unless_it_says_so() {
    for (width, height) in [(5, 5), (6, 6), (8, 6), (8, 8), (11, 8), (40, 20)] {
        let found = check::suggest(width, height, &Options::default()).unwrap();
        assert_eq!((found.board.width(), found.board.height(), found.untested), (width, height, vec![]));
        assert_eq!(report(&print(&run(found.board.to_rows(), life))).untested, []);
    }
    assert!(check::suggest(1, 1, &Options::default()).unwrap().untested.contains(&InPlaceUpdate));
    assert!(check::suggest(501, 5, &Options::default()).is_err());
}

/// Life, with `cell(board, y, x)` for the new state of the cells that `is_odd` picks on an 8x8 board.
fn in_region(is_odd: fn(i32, i32) -> bool, cell: impl Fn(&Rows, i32, i32) -> u8) -> impl Fn(&Rows) -> Rows {
    move |b| each(b, |y, x| if is_odd(y, x) { cell(b, y, x) } else { conway(at(b, y, x), neighbours(b, y, x)) })
}

#[test]
fn the_suggested_seed_exposes_each_slip_in_each_region() {
    type IsIn = fn(i32, i32) -> bool;
    let regions: [(&str, IsIn); 9] = [
        ("top-left", |y, x| (y, x) == (0, 0)),
        ("top-right", |y, x| (y, x) == (0, 7)),
        ("bottom-left", |y, x| (y, x) == (7, 0)),
        ("bottom-right", |y, x| (y, x) == (7, 7)),
        ("top", |y, x| y == 0 && x % 7 > 0),
        ("bottom", |y, x| y == 7 && x % 7 > 0),
        ("left", |y, x| x == 0 && y % 7 > 0),
        ("right", |y, x| x == 7 && y % 7 > 0),
        ("middle", |y, x| y % 7 > 0 && x % 7 > 0),
    ];
    let seed = seed();
    for (name, is_in) in regions {
        let expect = |mistake, step: &dyn Fn(&Rows) -> Rows| {
            let report = report(&print(&run(seed.clone(), step)));
            // A corner is one cell, so in a few ticks several slips may leave it alike.
            let words = if mistake == ExtraNeighbour { "counted twice" } else { "never counted" };
            let is_rival = name.contains('-') && report.to_string().replace("\n    ", " ").contains(words);
            assert!(report.mistakes() == [mistake] || is_rival, "{name}: {report}");
            assert_eq!(report.region().unwrap().to_string(), name);
        };
        expect(CellsNotUpdated, &in_region(is_in, |_, _, _| 0));
        let (y, x) = (0..64).map(|cell| (cell / 8, cell % 8)).find(|&(y, x)| is_in(y, x)).unwrap();
        let offsets = (0..9).filter(|&place| place != 4).map(|place| (place / 3 - 1, place % 3 - 1));
        for (dy, dx) in offsets.filter(|(dy, dx)| (0..8).contains(&(y + dy)) && (0..8).contains(&(x + dx))) {
            let missing = |b: &Rows, y, x| conway(at(b, y, x), neighbours(b, y, x) - at(b, y + dy, x + dx));
            let doubling = |b: &Rows, y, x| conway(at(b, y, x), neighbours(b, y, x) + at(b, y + dy, x + dx));
            expect(MissedNeighbour, &in_region(is_in, missing));
            expect(ExtraNeighbour, &in_region(is_in, doubling));
        }
    }
}

#[test]
fn how_often_each_cell_counts_is_solved_for() {
    // The loop over the rows takes these offsets, as no list of mistakes would have it. Births alone do not settle the second.
    let cases: [(_, &[_]); 2] =
        [([-1, 0, 2], &["1  1  1", "1 (0) 1", "0  0  0", "1  1  1"]), ([1, 0, 1], &["0  0  0", "1 (0) 1", "2  2  2"])];
    for (rows, weights) in cases {
        let count = move |b: &Rows, y, x| {
            rows.map(|dy| (-1..=1).map(|dx| at(b, y + dy, x + dx)).sum()).iter().sum::<u8>() - at(b, y, x)
        };
        let text = report(&print(&run(soup(20, 20, 1), counting(count)))).to_string();
        let picture = text.lines().skip_while(|line| !line.contains("By you")).skip(1).take(weights.len());
        assert!(picture.map(|line| line[..14].trim()).eq(weights.iter().copied()), "{text}");
    }
}

#[test]
fn slips_in_different_regions_are_found_together() {
    let middle = in_region(|y, x| y % 7 > 0 && x % 7 > 0, at);
    let edge =
        in_region(|y, x| y == 7 && x % 7 > 0, |b, y, x| conway(at(b, y, x), neighbours(b, y, x) - at(b, y - 1, x)));
    let step = |b: &Rows| each(b, |y, x| at(&if y == 7 { edge(b) } else { middle(b) }, y, x));
    let fault = report(&print(&run(seed(), step))).fault.unwrap();
    let found = Vec::from_iter(
        fault.combination.iter().map(|cause| (cause.mistake, cause.description.split(',').next().unwrap())),
    );
    assert_eq!(found, [(MissedNeighbour, "On the bottom edge"), (CellsNotUpdated, "In the middle")]);
}

#[test]
fn a_right_trace_always_says_what_it_cannot_show() {
    let tame = report(&"....\n.##.\n.##.\n....\n\n".repeat(2)).to_string();
    assert!(
        tame.contains("  - wrapping the edges\n") && tame.contains("too many in the corners and on the edges"),
        "{tame}"
    );
    let busy = report(&print(&run(seed(), life))).to_string();
    assert!(!busy.contains("not ruled out") && busy.contains("One run cannot show"), "{busy}");
}
