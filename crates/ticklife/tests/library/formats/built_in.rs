//! Each built-in pattern does what its description says. The numbers are read from the description itself.

use ticklife::{BigInt, BigUint, Rule, Topology, Universe};

use super::*;

fn advanced(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern.clone(), Rule::default(), Topology::plane()).unwrap();
    universe.advance(generations).unwrap();
    universe.snapshot()
}

/// The populations at `count` generations in a row.
fn populations(pattern: &Pattern, first: u64, count: usize) -> Vec<BigUint> {
    let phases = std::iter::successors(Some(advanced(pattern, first)), |phase| Some(advanced(phase, 1)));
    phases.take(count).map(|phase| phase.population()).collect()
}

/// When a pattern first has its shape again, and how far it has then moved across and down.
fn recurrence(pattern: &Pattern) -> (u64, [BigUint; 2]) {
    let period = (1..=30).find(|&period| shape(&advanced(pattern, period)) == shape(pattern)).unwrap();
    let [before, after] = [0, period].map(|at| advanced(pattern, at).bounds().unwrap());
    (period, [after.left - before.left, after.top - before.top].map(|moved: BigInt| moved.into_parts().1))
}

/// The cells gained in each of two periods, long after the start.
fn growth(pattern: &Pattern, period: u64) -> [BigUint; 2] {
    let [first, second, third] = [20, 21, 22].map(|periods| advanced(pattern, periods * period).population());
    [&second - first, third - second]
}

#[test]
fn each_does_what_it_is_said_to() {
    assert!(format::built_in().len() >= 30);
    for built_in in format::built_in() {
        let (name, description) = (built_in.name(), built_in.description());
        let pattern = format::open(name, &ReadOptions::default()).unwrap().pattern;
        let numbers = Vec::from_iter(description.split([' ', '/', ',']).filter_map(|word| word.parse::<u64>().ok()));
        let moved = |across: u64, down: u64| [across.into(), down.into()];
        match (description.split(' ').next().unwrap(), &numbers[..]) {
            ("still", &[cells]) => {
                assert_eq!((recurrence(&pattern), pattern.population()), ((1, moved(0, 0)), cells.into()), "{name}");
            }
            ("oscillator", &[period]) => assert_eq!(recurrence(&pattern), (period, moved(0, 0)), "{name}"),
            ("spaceship", &[period, slowness]) => {
                let (found, mut distances) = recurrence(&pattern);
                distances.sort();
                let sideways = u64::from(description.contains("diagonal"));
                assert_eq!((found, distances), (period, moved(sideways, period / slowness)), "{name}");
            }
            ("methuselah", &[lifespan, cells]) => {
                let found = populations(&pattern, lifespan - 1, 60);
                assert_eq!(found[1], cells.into(), "{name}");
                assert!(found[1..].windows(3).all(|three| three[0] == three[2]), "{name} goes on changing");
                let repeats = |at: u64| advanced(&pattern, at) == advanced(&pattern, at + 2);
                assert!(found[0] != found[2] || (repeats(lifespan) && !repeats(lifespan - 1)), "{name} settles sooner");
            }
            ("methuselah", &[lifespan]) => {
                assert!(
                    !advanced(&pattern, lifespan - 1).is_empty() && advanced(&pattern, lifespan).is_empty(),
                    "{name}"
                );
            }
            ("gun", &[period]) => {
                let fired = advanced(&pattern, period);
                assert_eq!(fired.union(&pattern), fired, "{name} does not come back");
                assert_eq!(growth(&pattern, period), [5u8.into(), 5u8.into()], "{name}");
            }
            ("puffer", &[cells, blocks, period]) => {
                assert_eq!(pattern.population(), cells.into(), "{name}");
                assert_eq!(growth(&pattern, period), [(4 * blocks).into(), (4 * blocks).into()], "{name}");
            }
            _ => panic!("nothing checks that {name} is a {description}"),
        }
    }
}

#[test]
fn the_eater_swallows_a_glider() {
    let [eater, glider] = ["eater", "glider"].map(|name| format::open(name, &ReadOptions::default()).unwrap().pattern);
    let is_eaten = |lane: i64| advanced(&eater.union(&glider.translate(lane - 10, -10)), 60) == eater;
    assert!((-3..=3).any(is_eaten));
}
