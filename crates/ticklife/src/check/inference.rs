//! Working out from a program's boards how it differs from the right one.

use std::collections::BTreeMap;

use super::behaviour::{Behaviour, Step};
use super::departure::{self, COMMON, Departure};
use super::evidence::Evidence;
use super::model::{self, Frame, Model};
use super::region::{self, Region, Regions};
use super::{Cause, Mistake, wording};

/// Cells times ticks. Up to this many, it is quick to run a program for each of some hundreds of guesses.
const QUICK: u64 = 1 << 18;

/// An explanation that costs no more than this above the cheapest is nearly as likely.
pub const NEARLY: u32 = 4;

/// One mistake that reproduces all the boards by itself.
pub struct Explanation {
    pub cause: Cause,
    pub cost: u32,
    /// Whether the program would make it in every region.
    pub is_uniform: bool,
}

/// For each kind of mistake, the cheapest forms that reproduce every run: a uniform one, and one in some regions only.
///
/// The cheapest of all comes first.
pub fn explanations(evidence @ Evidence { runs, assumed: right, .. }: &Evidence) -> Vec<Explanation> {
    let (model, wrong) = (Model::uniform(*right), evidence.wrong_regions());
    let has_gaps = runs.iter().any(|frames| model::steps(frames).count() + 1 < frames.len());
    let mut found =
        Vec::from_iter(skipped_tick(runs, &model).map(|cause| Explanation { cause, cost: 4, is_uniform: true }));
    let mut consider = |departure: Departure, regions: Regions| {
        let (cost, is_uniform) = (departure.cost_in(regions), regions == Regions::ALL);
        let is_rival = |other: &Explanation| other.cause.mistake == departure.mistake();
        if found.iter().any(|other| is_rival(other) && other.cost <= cost && (other.is_uniform || !is_uniform)) {
            return;
        }
        let faulty = model.with(departure, regions);
        if evidence.allows(departure, regions) && (!has_gaps || runs.iter().all(|frames| faulty.prints(frames))) {
            let cause = wording::cause(departure, regions, right).within(if has_gaps { regions } else { wrong });
            found.retain(|other| !is_rival(other) || other.is_uniform != is_uniform);
            found.push(Explanation { cause, cost, is_uniform });
        }
    };
    if !wrong.is_empty() {
        let mut departures = departure::all(right);
        departures.extend(evidence.estimates(wrong).into_iter().chain(evidence.estimates(Regions::ALL)));
        departures.sort_by_cached_key(|departure| departure.cost());
        for departure in departures {
            consider(departure, Regions::ALL);
            consider(departure, wrong);
        }
    } else if work(runs) <= QUICK {
        // The mistake is in ticks that were not printed, so there is no wrong cell to start from.
        departure::common_forms(right).into_iter().for_each(|(departure, regions)| consider(departure, regions));
    }
    found.sort_by_key(|explanation| (explanation.cost, explanation.cause.mistake));
    found
}

/// Mistakes that reproduce every run together, one cause for each kind. There are none if luck could explain the fit.
pub fn combination(plain @ Evidence { runs, assumed: right, .. }: &Evidence) -> Vec<Cause> {
    /// With a higher cost than this for each wrong cell, an explanation says no more than a list of those cells.
    const COST_OF_A_CELL: usize = 5;
    if !is_beyond_chance(runs) || work(runs) > QUICK {
        return Vec::new();
    }
    let (model, departures) = (Model::uniform(*right), departure::all(right));
    let common = departures.iter().copied().take_while(|departure| departure.cost() <= COMMON);
    let shared = Vec::from_iter(common.chain([plain.rule(Regions::from_iter([Region::Middle]))]));
    for &departure in shared.iter().filter(|departure| !departure.mistake().is_regional()) {
        if let Some(skipped) = skipped_tick(runs, &model.with(departure, Regions::ALL)) {
            return vec![wording::cause(departure, Regions::ALL, right), skipped];
        }
    }

    // Each candidate is one mistake that all regions share, or none, and then whatever each region still needs.
    let with_shared = shared.iter().filter_map(|&departure| {
        let evidence = Evidence::new(runs, departure.made_in(*right));
        let rest = (evidence.wrong_cells() < plain.wrong_cells()).then(|| cover(&evidence, &departures))??;
        Some([vec![(departure, Regions::ALL)], rest].concat())
    });
    let cost = |parts: &Vec<(Departure, Regions)>| parts.iter().map(|(part, at)| part.cost_in(*at) as usize).sum();
    let prints = |parts: &Vec<(Departure, Regions)>| {
        let faulty = parts.iter().fold(model, |model, &(departure, regions)| model.with(departure, regions));
        runs.iter().all(|frames| faulty.prints(frames))
    };
    let candidates = cover(plain, &departures).into_iter().chain(with_shared);
    let best = candidates.filter(|parts| COST_OF_A_CELL * plain.wrong_cells() >= cost(parts)).filter(prints);

    let mut causes: BTreeMap<Mistake, Cause> = BTreeMap::new();
    for (departure, regions) in best.min_by_key(cost).unwrap_or_default() {
        let mut cause = wording::cause(departure, regions, right).within(plain.wrong_regions());
        if let Some(earlier) = causes.remove(&cause.mistake) {
            let description = format!("{} {}", earlier.description, cause.description);
            cause = Cause { description, picture: String::new(), ..earlier };
        }
        causes.insert(cause.mistake, cause);
    }
    causes.into_values().collect()
}

/// A departure for each wrong region. Those that account for the most regions at the least cost are taken first.
fn cover(evidence: &Evidence, departures: &[Departure]) -> Option<Vec<(Departure, Regions)>> {
    let mut open = evidence.wrong_regions();
    let alone = |region| Regions::from_iter([region]);
    let estimates = open.iter().map(alone).chain([open]).flat_map(|regions| evidence.estimates(regions));
    let fits = Vec::from_iter(departures.iter().copied().chain(estimates).filter_map(|departure| {
        let regions = Regions::from_iter(open.iter().filter(|&region| evidence.allows(departure, alone(region))));
        let is_uniform = regions == open && evidence.allows(departure, Regions::ALL);
        (!regions.is_empty()).then_some((departure, if is_uniform { Regions::ALL } else { regions }))
    }));
    let mut parts = Vec::new();
    while !open.is_empty() {
        let useful = fits.iter().filter_map(|&(departure, regions)| {
            let gained = open.without(open.without(regions));
            let regions = if parts.is_empty() { regions } else { gained };
            let cost_of_each = (100 * departure.cost_in(regions)).checked_div(gained.len())?;
            Some((cost_of_each, departure, regions))
        });
        let (_, departure, regions) = useful.min_by_key(|&(cost_of_each, ..)| cost_of_each)?;
        parts.push((departure, regions));
        open = open.without(regions);
    }
    Some(parts)
}

/// Whether every board is one that `model` makes, but not always for its tick.
pub fn skipped_tick(runs: &[Vec<Frame>], model: &Model) -> Option<Cause> {
    let pairs = || runs.iter().flat_map(|frames| frames.windows(2));
    let gap = |pair: &[Frame]| pair[1].tick - pair[0].tick;
    let takes = |pair: &[Frame], ticks| model.suits(&pair[0].cells) && model.run(&pair[0], ticks) == pair[1].cells;
    let mut first_odd = None;
    for pair in pairs().filter(|pair| !takes(pair, gap(pair))) {
        let ticks =
            [0, 1, gap(pair) - 1, gap(pair) + 1, 2 * gap(pair)].into_iter().find(|&ticks| takes(pair, ticks))?;
        first_odd = first_odd.or(Some((pair, ticks)));
    }
    let (pair, ticks) = first_odd?;
    let (tick, once) = (pair[1].tick, "Step exactly once between one print and the next.");
    let (description, advice) = if pairs().all(|pair| pair[0].cells == pair[1].cells) {
        let advice = "Keep the result of each step, as in `board = step(board)`, and print that board.";
        ("The board never changes.".into(), advice)
    } else if pairs().count() > 1 && pairs().all(|pair| takes(pair, 2 * gap(pair))) {
        ("The program takes two steps for every tick that it prints.".into(), once)
    } else if ticks == 0 {
        (format!("Tick {tick} only repeats the board before it."), once)
    } else {
        let true_tick = pair[0].tick + ticks;
        (format!("The board printed for tick {tick} is the right one for tick {true_tick}."), once)
    };
    Some(Cause::new(Mistake::SkippedTick, description, advice))
}

/// The mistakes whose plainest form would have printed these right boards too, and the regions where it would.
pub fn untested(frames: &[Frame], right: &Behaviour) -> Vec<(Mistake, Regions)> {
    // Later boards could only shorten the list, so leaving them out claims nothing false.
    let area = (frames[0].cells.width() * frames[0].cells.height()) as u64;
    let frames = &frames[..frames.partition_point(|frame| frame.tick <= 1 || frame.tick * area <= 4 * QUICK)];
    let model = Model::uniform(*right);
    let mut untested: BTreeMap<Mistake, Regions> = BTreeMap::new();
    for (departure, regions) in departure::plain_forms(right) {
        if regions.occur_on(&frames[0].cells) && model.with(departure, regions).prints_in(regions, frames) {
            let known = untested.entry(departure.mistake()).or_default();
            *known = known.union(regions);
        }
    }
    if frames.windows(2).all(|pair| model.run(&pair[0], 2 * (pair[1].tick - pair[0].tick)) == pair[1].cells) {
        untested.insert(Mistake::SkippedTick, Regions::ALL);
    }
    /// The counts from 1 to 4, between which Life changes its mind.
    const TELLING_COUNTS: u16 = 0b11110;
    if counts_met(frames, right).iter().any(|met| met & TELLING_COUNTS != TELLING_COUNTS) {
        untested.insert(Mistake::WrongRule, Regions::ALL);
    }
    untested.into_iter().collect()
}

/// For dead cells and for live ones, a bit for each count of neighbours that occurs on a board that has a next one.
pub fn counts_met(frames: &[Frame], right: &Behaviour) -> [u16; 2] {
    let mut met = [0; 2];
    for Frame { cells, tick, .. } in &frames[..frames.len() - 1] {
        let step = Step { before: cells, after: cells, earlier: None, tick: *tick };
        for (is_alive, count) in region::places(cells).map(|place| right.state_and_count(&step, place)) {
            met[usize::from(is_alive)] |= 1 << count;
        }
    }
    met
}

/// Whether there are so many cells that one guess among hundreds is unlikely to fit them by luck.
pub fn is_beyond_chance(runs: &[Vec<Frame>]) -> bool {
    work(runs) >= 48
}

/// The cells that a program works out in making these runs.
fn work(runs: &[Vec<Frame>]) -> u64 {
    let of_run = |last: &Frame| (last.cells.width() * last.cells.height()) as u64 * last.tick;
    runs.iter().filter_map(|frames| frames.last()).map(of_run).sum()
}
