//! What it costs to run a pattern in slices of 16 ms, as a viewer does, over running it unbroken.
//!
//! Usage: `cargo run --release --example slices -- GOLLY_PATTERNS`, where that is Golly's `Patterns` folder.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use ticklife::{BigUint, Control, Topology, Universe, format};

const SLICE: Duration = Duration::from_millis(16);
const ROUNDS: usize = 3;

/// The chaotic and regular rows of `race.py`: an input, any torus, and the binary logarithm of the generations.
const ROWS: [(&str, Option<u32>, u32); 11] = [
    ("Life/Methuselahs/lidka-predecessor.rle", None, 15),
    ("random:2048x2048", None, 15),
    ("random:4096x4096", None, 12),
    ("random:896x896", Some(896), 16),
    ("Life/Puffers/line-puffer-unstable.rle", None, 16),
    ("HashLife/metapixel-galaxy.mc.gz", None, 30),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", None, 30),
    ("HashLife/metapixel-parity64.mc.gz", None, 22),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", None, 19),
    ("HashLife/metacatacryst.mc", None, 33),
    ("HashLife/unlimited-novelty.mc", None, 17),
];

/// The seconds that it takes to reach `end` in slices of this length, and the population there.
fn timed(mut universe: Universe, end: &BigUint, slice: Duration) -> Result<(f64, BigUint), ticklife::Error> {
    let start = Instant::now();
    loop {
        match universe.advance_with(&(end - universe.generation()), Control::default().deadline(Instant::now() + slice))
        {
            Err(ticklife::Error::TimedOut) => {}
            outcome => return outcome.map(|()| (start.elapsed().as_secs_f64(), universe.population())),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let patterns = std::env::args_os().nth(1).ok_or("give the path of Golly's Patterns folder")?;
    println!("{:52} unbroken   sliced  ratio", "pattern");
    for (input, torus, doublings) in ROWS {
        let path = if input.starts_with("random:") { input.into() } else { Path::new(&patterns).join(input) };
        let mut document = format::open(path, &Default::default())?;
        if let Some(side) = torus {
            document.place_on(Topology::torus(side, side)?)?;
        }
        let universe = Universe::from_document(document)?;
        let end = universe.generation() + (BigUint::from(1u8) << doublings);
        let (mut unbroken, mut sliced) = (f64::MAX, f64::MAX);
        for _ in 0..ROUNDS {
            let whole = timed(universe.clone(), &end, Duration::from_secs(3600))?;
            let cut = timed(universe.clone(), &end, SLICE)?;
            assert_eq!(whole.1, cut.1, "the populations differ");
            (unbroken, sliced) = (unbroken.min(whole.0), sliced.min(cut.0));
        }
        println!("{input:52} {unbroken:8.3} {sliced:8.3} {:6.2}", sliced / unbroken);
    }
    Ok(())
}
