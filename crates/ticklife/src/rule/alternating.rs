//! Two rules that take turns, as in `B3/S23|B2/S`. The first is applied to even generations.

use num_bigint::BigUint;

use super::{Logic, Rule};

pub(super) fn of([even, odd]: [Rule; 2]) -> Result<Rule, String> {
    for part in [&even, &odd] {
        if matches!(part.logic, Logic::Cells(_) | Logic::Cyclic(_) | Logic::Line(_) | Logic::Alternating(_)) {
            return Err(format!("{part} cannot alternate with another rule"));
        } else if part.fills_space() || part.background(&BigUint::from(1u8)) != 0 {
            return Err("rules that alternate cannot have B0".into());
        }
    }
    let family = |rule: &Rule| {
        let shape = rule.logic.wide().map(|wide| wide.shape.clone());
        (rule.states(), rule.neighbours, shape, rule.logic.marking(), rule.period())
    };
    if family(&even) != family(&odd) {
        return Err("rules that alternate must have the same neighbourhood and the same states".into());
    }
    let name = [&even, &odd].map(|part| match part.name.strip_prefix("Life") {
        Some(suffix) => format!("B3/S23{suffix}"),
        None => part.to_string(),
    });
    let logic = Logic::Alternating([even.logic, odd.logic].into());
    Ok(Rule { neighbours: even.neighbours, ..Rule::extended(logic, &name.join("|")) })
}
