//! The classic patterns that can be opened by name.

/// A pattern that [`open`](super::open) knows by name.
#[derive(Debug)]
pub struct BuiltIn {
    name: &'static str,
    description: &'static str,
    /// The body of its RLE.
    pub(super) cells: &'static str,
}

impl BuiltIn {
    /// The name to open it by, such as `gosper-gun`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does under Life, in a few words.
    pub fn description(&self) -> &'static str {
        self.description
    }
}

/// The built-in patterns: still lifes, oscillators, spaceships, methuselahs, and patterns that grow for ever.
pub fn built_in() -> &'static [BuiltIn] {
    PATTERNS
}

/// What is left of a name without its case and punctuation.
pub(super) fn key(name: &str) -> String {
    name.replace(['-', '_', ' ', '\'', '’'], "").to_lowercase()
}

/// The pattern with this name or one of its other names, whatever their case and punctuation.
pub(super) fn find(name: &str) -> Option<&'static BuiltIn> {
    let typed = key(name);
    let wanted = OTHER_NAMES.iter().find(|(other, _)| key(other) == typed).map_or(typed, |(_, name)| key(name));
    PATTERNS.iter().find(|pattern| key(pattern.name) == wanted)
}

const OTHER_NAMES: &[(&str, &str)] = &[
    ("gosper-glider-gun", "gosper-gun"),
    ("glider-gun", "gosper-gun"),
    ("simkin-glider-gun", "simkin-gun"),
    ("lightweight-spaceship", "lwss"),
    ("middleweight-spaceship", "mwss"),
    ("heavyweight-spaceship", "hwss"),
    ("galaxy", "koks-galaxy"),
    ("figure-8", "figure-eight"),
];

const fn pattern(name: &'static str, description: &'static str, cells: &'static str) -> BuiltIn {
    BuiltIn { name, description, cells }
}

#[rustfmt::skip]
const PATTERNS: &[BuiltIn] = &[
    pattern("block", "still life of 4 cells, the commonest", "2o$2o!"),
    pattern("beehive", "still life of 6 cells", "b2o$o2bo$b2o!"),
    pattern("loaf", "still life of 7 cells", "b2o$o2bo$bobo$2bo!"),
    pattern("boat", "still life of 5 cells", "2o$obo$bo!"),
    pattern("ship", "still life of 6 cells", "2o$obo$b2o!"),
    pattern("tub", "still life of 4 cells", "bo$obo$bo!"),
    pattern("pond", "still life of 8 cells", "b2o$o2bo$o2bo$b2o!"),
    pattern("eater", "still life of 7 cells that can swallow a glider", "2o$obo$2bo$2b2o!"),
    pattern("blinker", "oscillator of period 2, the smallest", "3o!"),
    pattern("toad", "oscillator of period 2", "b3o$3o!"),
    pattern("beacon", "oscillator of period 2", "2o$2o$2b2o$2b2o!"),
    pattern("clock", "oscillator of period 2", "2bo$obo$bobo$bo!"),
    pattern("pulsar", "oscillator of period 3",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
    pattern("figure-eight", "oscillator of period 8", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    pattern("koks-galaxy", "oscillator of period 8", "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    pattern("pentadecathlon", "oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
    pattern("queen-bee-shuttle", "oscillator of period 30",
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    pattern("glider", "spaceship of period 4 and speed c/4, diagonal", "bo$2bo$3o!"),
    pattern("lwss", "spaceship of period 4 and speed c/2, the lightweight one", "bo2bo$o$o3bo$4o!"),
    pattern("mwss", "spaceship of period 4 and speed c/2, the middleweight one", "3bo$bo3bo$o$o4bo$5o!"),
    pattern("hwss", "spaceship of period 4 and speed c/2, the heavyweight one", "3b2o$bo4bo$o$o5bo$6o!"),
    pattern("loafer", "spaceship of period 7 and speed c/7",
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    pattern("copperhead", "spaceship of period 10 and speed c/10",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    pattern("r-pentomino", "methuselah that settles at generation 1103 with 116 cells", "b2o$2o$bo!"),
    pattern("b-heptomino", "methuselah that settles at generation 148 with 28 cells", "ob2o$3o$bo!"),
    pattern("pi-heptomino", "methuselah that settles at generation 173 with 55 cells", "3o$obo$obo!"),
    pattern("thunderbird", "methuselah that settles at generation 243 with 46 cells", "3o2$bo$bo$bo!"),
    pattern("acorn", "methuselah that settles at generation 5206 with 633 cells", "bo$3bo$2o2b3o!"),
    pattern("rabbits", "methuselah that settles at generation 17331 with 1744 cells", "o3b3o$3o2bo$bo!"),
    pattern("diehard", "methuselah that vanishes at generation 130", "6bo$2o$bo3b3o!"),
    pattern("gosper-gun", "gun that fires a glider every 30 generations",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    pattern("simkin-gun", "gun that fires a glider every 120 generations",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"),
    pattern("switch-engine", "puffer that grows from 10 cells and lays 8 blocks every 288 generations",
        "6bo$4bob2o$4bobo$4bo$2bo$obo!"),
];
