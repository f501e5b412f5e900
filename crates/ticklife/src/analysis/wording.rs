//! What a pattern does, in words.

use std::time::Duration;

use num_bigint::BigUint;

use super::{Census, Identity, Kind, common_name};
use crate::Bounds;
use crate::count::{self, in_brief};
use crate::table::{self, counted};

/// The time that ticklife's own programs allow for identifying a pattern, when no limit is given.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// The lines of the answer for people, about a pattern that was identified at generation `start`.
pub fn in_words(identity: &Identity, start: &BigUint) -> Vec<String> {
    let end = match identity.lifespan.unwrap_or(0) {
        lifespan if *start == BigUint::ZERO => format!("at generation {lifespan}"),
        lifespan => {
            let generation = count::in_full(&(start + lifespan));
            format!("at generation {generation}, {} on", counted(lifespan, "generation"))
        }
    };
    let period = identity.period.unwrap_or(0);
    let headline = match identity.kind {
        Kind::Dies => format!("Dies {end}"),
        Kind::StillLife => "Still life".into(),
        Kind::Oscillator => format!("Oscillator of period {period}"),
        Kind::Spaceship => format!("Spaceship of period {period}"),
        Kind::Settles if identity.lifespan == Some(0) => "Has settled".into(),
        Kind::Settles => format!("Settles {end}"),
        Kind::Grows if identity.growth.is_none() => {
            format!("Grows quadratically, with period {period} in its population")
        }
        Kind::Grows if identity.stopped.is_some() => {
            format!("Grows linearly, with period {period} in its population; its own period was not found in time")
        }
        Kind::Grows => format!("Grows linearly, with period {period}"),
        _ => format!("Unknown after {}", counted(identity.followed.unwrap_or(0), "generation")),
    };
    let name = identity.apgcode.as_deref().and_then(common_name);
    let mut lines = vec![name.map_or(headline.clone(), |name| format!("{headline}: {name}"))];

    let settles = identity.kind == Kind::Settles;
    let range =
        |(least, most): (u64, u64)| if least == most { least.to_string() } else { format!("{least} to {most}") };
    let growth = |(cells, time): (u64, u64)| format!("{} in {}", counted(cells, "cell"), counted(time, "generation"));
    let rounded = |number: f64| ((number * 100.0).round() / 100.0).to_string();
    let measures = identity.measures.as_ref();
    let size = |bounds: &Bounds| format!("{}x{}", bounds.width(), bounds.height());
    let facts = [
        ("final population", identity.final_population.as_ref().filter(|_| settles).map(in_brief)),
        ("final period", identity.period.filter(|_| settles).map(|period| period.to_string())),
        ("speed", identity.speed()),
        ("displacement", identity.displacement.map(displacement)),
        ("population", identity.population_range.map(range)),
        ("heat", identity.heat.filter(|&heat| heat > 0.0).map(rounded)),
        ("temperature", measures.and_then(|measures| measures.temperature).map(rounded)),
        ("volatility", measures.and_then(|measures| measures.volatility).map(rounded)),
        ("strict volatility", measures.and_then(|measures| measures.strict_volatility).map(rounded)),
        ("mod", measures.filter(|_| period > 1).map(|measures| measures.modulus.to_string())),
        ("symmetry", measures.and_then(|measures| measures.symmetry).map(String::from)),
        ("bounding box", measures.map(|measures| size(&measures.period_bounds))),
        (
            "rules",
            measures.and_then(|measures| measures.rule_range.as_ref()).map(|(min, max)| format!("{min} to {max}")),
        ),
        ("apgcode", identity.apgcode.clone()),
        ("growth", identity.growth.map(growth)),
        ("growth code", identity.growth_code.clone()),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some([name.into(), value?]));
    lines.extend(table::lines(&Vec::from_iter(facts), 0));

    if let Some(census) = identity.census.as_ref().filter(|census| settles || census.total() > 1) {
        let verb = if settles { "leaves" } else { "consists of" };
        lines.extend([String::new(), format!("It {verb} {}:", counted(census.total(), "object"))]);
        lines.extend(table::lines(&rows(census), 1));
    }
    if let Some((emits, (_, generations))) = identity.emits.as_ref().zip(identity.growth) {
        lines.extend([
            String::new(),
            format!("It adds {} in {}:", counted(emits.total(), "object"), counted(generations, "generation")),
        ]);
        lines.extend(table::lines(&rows(emits), 1));
    }
    lines
}

fn displacement((dx, dy): (i64, i64)) -> String {
    let part =
        |by: i64, back: &str, on: &str| (by != 0).then(|| format!("{} {}", by.abs(), if by < 0 { back } else { on }));
    Vec::from_iter(part(dx, "left", "right").into_iter().chain(part(dy, "up", "down"))).join(", ")
}

fn rows(census: &Census) -> Vec<[String; 3]> {
    let row =
        |(code, count): (&str, u64)| [in_brief(&count.into()), common_name(code).unwrap_or("").into(), code.into()];
    census.iter().map(row).collect()
}
