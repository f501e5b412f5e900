//! Each engine and circuit on one thread, in cells a second, beside what the core's vector units could do at most.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use fearless_simd::{Level, dispatch, prelude::*};
use ticklife::{Board, EngineKind, Pattern, Rule, Settings, Topology, Universe};

/// A rule for each circuit.
const RULES: [(&str, &str); 4] =
    [("conway", "B3/S23"), ("counts", "B3678/S34678"), ("exceptions", "B3/S2-i34q"), ("lookup", "B2-a3/S23-a4i")];

/// The operations that a cell takes in the smallest circuit for Life. AVX-512 has gates of three inputs.
fn operations_a_cell() -> u64 {
    #[cfg(target_arch = "x86_64")]
    if Level::new().as_avx512().is_some() {
        return 8;
    }
    17
}

fn soup(side: u32, rule: &str, topology: Topology, engine: EngineKind, threads: Option<NonZeroUsize>) -> Universe {
    let half = i64::from(side / 2);
    let cells = Pattern::random(side, side, 0.5, 1).unwrap().translate(-half, -half);
    let mut universe = Universe::new(cells, rule.parse::<Rule>().unwrap(), topology).unwrap();
    let mut settings = Settings::default();
    (settings.engine, settings.threads) = (engine, threads);
    universe.set_settings(settings);
    universe
}

/// Independent logic operations on the widest vectors. Returns the bits that they produced.
#[inline(always)]
fn exercise<S: Simd>(simd: S) -> u64 {
    const VECTORS: usize = 12;
    const ROUNDS: usize = 100_000;
    let mut vectors = black_box([S::u32s::splat(simd, 1); VECTORS]);
    for _ in 0..ROUNDS {
        // With XOR alone, the compiler would cancel terms between rounds.
        for index in (0..VECTORS).step_by(2) {
            vectors[index] ^= vectors[index + 1];
            vectors[index + 1] &= vectors[(index + 2) % VECTORS];
        }
    }
    black_box(vectors);
    (ROUNDS * VECTORS * S::u32s::LEN * 32) as u64
}

fn ceiling(criterion: &mut Criterion) {
    let run = || dispatch!(Level::new(), simd => exercise(simd));
    let mut group = criterion.benchmark_group("ceiling");
    group
        .throughput(Throughput::Elements(run() / operations_a_cell()))
        .bench_function("logic", |bencher| bencher.iter(run));
}

fn dense(criterion: &mut Criterion) {
    const GENERATIONS: u64 = 64;
    let mut group = criterion.benchmark_group("dense");
    group.sampling_mode(SamplingMode::Flat);
    let sizes = [4096, 16384].map(|side| (side, RULES[0]));
    for (side, (circuit, rule)) in RULES.map(|rule| (1024, rule)).into_iter().chain(sizes) {
        let torus = Topology::torus(side, side).unwrap();
        let mut universe = soup(side, rule, torus, EngineKind::Dense, Some(NonZeroUsize::MIN));
        group.throughput(Throughput::Elements(u64::from(side).pow(2) * GENERATIONS));
        group.bench_function(format!("{circuit}/{side}"), |bencher| {
            bencher.iter(|| universe.advance(GENERATIONS).unwrap())
        });
    }
}

/// A fresh soup each time, since these engines speed up as it settles.
fn sparse(criterion: &mut Criterion) {
    const SIDE: u32 = 512;
    const GENERATIONS: u64 = 256;
    for engine in [EngineKind::Tiles, EngineKind::HashLife] {
        let mut group = criterion.benchmark_group(engine.name());
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(u64::from(SIDE).pow(2) * GENERATIONS));
        for (circuit, rule) in RULES {
            let start = soup(SIDE, rule, Topology::plane(), engine, Some(NonZeroUsize::MIN));
            group.bench_function(circuit, |bencher| {
                bencher.iter_batched_ref(
                    || start.clone(),
                    |soup| soup.advance(GENERATIONS).unwrap(),
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

/// The classroom's board beside the engine that it runs on, both with all cores.
fn one_generation(criterion: &mut Criterion) {
    const SIDE: u32 = 4096;
    let mut universe = soup(SIDE, "B3/S23", Topology::board(SIDE, SIDE).unwrap(), EngineKind::Dense, None);
    let half = i64::from(SIDE / 2);
    let rows = Vec::from_iter((-half..half).map(|y| Vec::from_iter((-half..half).map(|x| universe.get(x, y)))));
    let mut board = Board::new(SIDE as usize, &rows).unwrap();
    let mut group = criterion.benchmark_group("one-generation");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(u64::from(SIDE).pow(2)));
    group.bench_function("dense", |bencher| bencher.iter(|| universe.advance(1).unwrap()));
    group.bench_function("board", |bencher| bencher.iter(|| board.tick()));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = ceiling, dense, sparse, one_generation
}
criterion_main!(benches);
