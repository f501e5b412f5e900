//! The Rust side of `python.py`. For each job named on standard input, it prints the seconds and the answer.

use std::error::Error;
use std::io;
use std::time::Instant;

use ticklife::analysis::{Search, identify};
use ticklife::format::{self, Format, ReadOptions};
use ticklife::{Bounds, Control, EngineKind, Pattern, Rule, Settings, Topology, Universe};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn soup(side: u32) -> Result<Universe> {
    Ok(Universe::load(format!("random:{side}x{side}"))?)
}

fn torus(side: u32) -> Result<Universe> {
    let mut document = soup(side)?.to_document();
    document.place_on(Topology::torus(side, side)?)?;
    Ok(Universe::from_document(document)?)
}

fn advanced(mut universe: Universe, engine: EngineKind, calls: u32, generations: u64) -> Result<(f64, String)> {
    let mut settings = Settings::default();
    settings.engine = engine;
    universe.set_settings(settings);
    timed(|| {
        (0..calls).try_for_each(|_| universe.advance(generations))?;
        Ok(universe.population())
    })
}

fn rle(universe: &Universe) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    format::write(&universe.to_document(), Format::Rle, &mut text)?;
    Ok(text)
}

fn timed<T: ToString>(work: impl FnOnce() -> Result<T>) -> Result<(f64, String)> {
    let start = Instant::now();
    let answer = work()?;
    Ok((start.elapsed().as_secs_f64(), answer.to_string()))
}

fn run(job: &str) -> Result<(f64, String)> {
    const SIDE: u32 = 12_000;
    let square = Bounds::new(0, 0, SIDE - 1, SIDE - 1);
    match job {
        "dense" => advanced(torus(2048)?, EngineKind::Auto, 1, 1000),
        "tiles" => advanced(soup(512)?, EngineKind::Tiles, 1, 3000),
        "hashlife" => advanced(soup(384)?, EngineKind::HashLife, 1, 1 << 30),
        "steps" => advanced(torus(4096)?, EngineKind::Auto, 10, 200),
        "read" => {
            let text = rle(&soup(4000)?)?;
            timed(|| Ok(format::read(&text, &ReadOptions::default())?.pattern.population()))
        }
        "write" => soup(4000).and_then(|universe| timed(|| Ok(rle(&universe)?.len()))),
        "from-array" => {
            let bytes = soup(SIDE)?.snapshot().to_array(&square)?;
            let pattern = || Pattern::from_array(SIDE as usize, &bytes);
            timed(|| Ok(Universe::new(pattern(), Rule::default(), Topology::plane())?.population()))
        }
        "to-array" => soup(SIDE).and_then(|universe| timed(|| Ok(universe.snapshot().to_array(&square)?.len()))),
        "union" => {
            let pattern = soup(3000)?.snapshot();
            timed(|| Ok(pattern.union(&pattern.translate(5, 3)).population()))
        }
        "identify" => {
            let universe = soup(128)?;
            timed(|| Ok(identify(&universe, u64::MAX, Control::default())?.lifespan.ok_or("it should settle")?))
        }
        "search" => timed(|| Ok(Search::new("bench_", 2000).run(Control::default(), |_| {})?.census().total())),
        _ => Err(format!("there is no job {job:?}").into()),
    }
}

fn main() -> Result<()> {
    for job in io::stdin().lines() {
        let (seconds, answer) = run(&job?)?;
        println!("{seconds} {answer}");
    }
    Ok(())
}
