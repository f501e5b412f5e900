use std::collections::BTreeMap;
use std::time::Duration;

use ticklife::analysis::{Predecessor, PredecessorOptions, Verdict, predecessor};
use ticklife::{Control, Error, Pattern, Universe};

use super::{after, cells, universe};

fn back(universe: &Universe, generations: u32, margin: u32, fewest: bool) -> Predecessor {
    let mut options = PredecessorOptions::default();
    (options.generations, options.margin, options.fewest) = (generations, margin, fewest);
    predecessor(universe, &options, Control::default()).unwrap()
}

#[test]
fn on_a_small_grid_the_answer_is_that_of_trying_every_board() {
    let board =
        |bits: u32| Pattern::from_cells((0..9).filter(|at| bits >> at & 1 == 1).map(|at| (at % 3 - 1, at / 3 - 1)));
    let number = |pattern: Pattern| pattern.cells().unwrap().map(|(x, y, _)| 1 << (3 * y + x + 4)).sum::<u32>();
    for (rule, generations) in
        [("B3/S23:P3,3", 1), ("B3/S23:T3,3", 2), ("B2-a/S12:K3*,3", 1), ("B013/S2:T3,3", 3), ("B2/S34H:S3", 1)]
    {
        let mut fewest = BTreeMap::new();
        for bits in 0..512u32 {
            let least = fewest.entry(number(after(generations.into(), rule, board(bits)))).or_insert(9);
            *least = bits.count_ones().min(*least);
        }
        for bits in (0..512).step_by(7).chain(fewest.keys().copied().step_by(3)) {
            let found = back(&universe(board(bits), rule), generations, 0, true);
            let population = found.universe.map(|earlier| u32::try_from(earlier.population()).unwrap());
            let verdict = if fewest.contains_key(&bits) { Verdict::Found } else { Verdict::None };
            assert_eq!((found.verdict, population), (verdict, fewest.get(&bits).copied()), "{rule} {bits}");
        }
    }
}

#[test]
fn a_predecessor_lies_within_the_margin_and_is_so_many_generations_earlier() {
    let mut later = universe(Pattern::random(9, 9, 0.5, 3).unwrap().translate(1i128 << 90, -4), "B3/S23");
    later.advance(5).unwrap();
    let mut earlier = back(&later, 2, 2, false).universe.unwrap();
    assert!(later.bounds().unwrap().grown(2).contains(&earlier.bounds().unwrap()));
    assert_eq!(*earlier.generation(), 3u8.into());
    earlier.advance(2).unwrap();
    assert_eq!(earlier.snapshot(), later.snapshot());
}

#[test]
fn too_small_a_margin_is_told_from_a_garden_of_eden() {
    assert_eq!(back(&universe(cells("3o!"), "B3/S23"), 1, 0, false).verdict, Verdict::NoneWithinMargin);
    assert_eq!(back(&universe(cells("3o!"), "B3/S23"), 1, 1, false).verdict, Verdict::Found);
    // Under this rule a cell survives only in the middle of a solid square, and two such squares would fill the gap.
    assert_eq!(back(&universe(cells("obo!"), "B/S8"), 1, 2, false).verdict, Verdict::None);
}

#[test]
fn a_limit_leaves_the_verdict_unknown() {
    let hard = universe(after(4, "B3/S23", Pattern::random(40, 40, 0.5, 1).unwrap()), "B3/S23");
    let mut options = PredecessorOptions::default();
    options.generations = 4;
    let found = predecessor(&hard, &options, Control::default().time_limit(Duration::from_millis(50))).unwrap();
    assert_eq!((found.verdict, found.stopped), (Verdict::Unknown, Some(Error::TimedOut)));
    let vast = universe(Pattern::from_cells([(0, 0), (1 << 40, 1 << 40)]), "B3/S23");
    assert!(matches!(predecessor(&vast, &options, Control::default()), Err(Error::TooLarge { .. })));
}
