//! Trying the usual mistakes against a whole trace.

use super::mistakes::{self, Form};
use super::program::{self, Program};
use super::{Cause, Frame, Mistake};
use crate::message::list;

/// Each mistake that reproduces a wrong trace by itself.
pub fn causes(frames: &[Frame], right: &Program) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    for form in mistakes::forms(right) {
        if causes.last().is_none_or(|cause| cause.mistake != form.mistake) && form.made_in(*right).prints(frames) {
            causes.push(form.cause());
        }
    }
    causes.extend(skipped_tick(frames, right));
    // Miscounting has so many forms that one often fits a small trace by chance.
    if causes.iter().any(|cause| cause.mistake != Mistake::MiscountedNeighbours) {
        causes.retain(|cause| cause.mistake != Mistake::MiscountedNeighbours);
    }
    causes.extend(wrong_rule(frames, right));
    causes
}

/// Whether a trace has so many cells that one guess among hundreds is unlikely to fit it by luck.
pub fn is_beyond_chance(frames: &[Frame]) -> bool {
    frames[0].cells.width() * frames[0].cells.height() * (frames.len() - 1) >= 48
}

/// The first two mistakes that reproduce a trace together.
pub fn combination(frames: &[Frame], right: &Program) -> Option<[Cause; 2]> {
    /// With more cells in a step than this, trying every pair would keep the user waiting.
    const MOST_CELLS: u64 = 1 << 16;
    let area = frames[0].cells.width() * frames[0].cells.height();
    if !is_beyond_chance(frames) || area as u64 * frames[1].tick > MOST_CELLS {
        return None;
    }
    let forms = mistakes::forms(right);
    forms.iter().enumerate().find_map(|(index, first)| {
        let program = first.made_in(*right);
        let fits = |second: &&Form| second.mistake != first.mistake && second.made_in(program).prints(frames);
        let second = forms[index + 1..].iter().find(fits).map(Form::cause);
        let second = second.or_else(|| skipped_tick(frames, &program)).or_else(|| wrong_rule(frames, &program))?;
        Some([first.cause(), second])
    })
}

/// The mistakes whose commonest form would have printed this right trace too.
pub fn untested(frames: &[Frame], right: &Program) -> Vec<Mistake> {
    /// The counts from 1 to 4, between which Life changes its mind.
    const TELLING_COUNTS: u16 = 0b11110;
    let mut forms = mistakes::forms(right);
    forms.dedup_by_key(|form| form.mistake);
    forms.retain(|form| form.mistake != Mistake::MiscountedNeighbours && form.made_in(*right).prints(frames));
    let mut untested = Vec::from_iter(forms.iter().map(|form| form.mistake));
    if frames.windows(2).all(|pair| right.run(&pair[0], 2 * (pair[1].tick - pair[0].tick)) == pair[1].cells) {
        untested.push(Mistake::SkippedTick);
    }
    if counts_met(frames, right).iter().any(|met| met & TELLING_COUNTS != TELLING_COUNTS) {
        untested.push(Mistake::WrongRule);
    }
    untested
}

/// For dead cells and live ones, a bit for each count of neighbours that the rule is asked about on the way.
pub fn counts_met(frames: &[Frame], program: &Program) -> [u16; 2] {
    let mut met = [0; 2];
    for pair in frames.windows(2) {
        let mut frame = pair[0].clone();
        loop {
            for place in program::places(&frame.cells) {
                met[usize::from(frame.cells[place].is_alive())] |= 1 << program.count(&frame.cells, place);
            }
            if frame.tick + 1 == pair[1].tick {
                break;
            }
            (frame.cells, frame.tick) = (program.run(&frame, 1), frame.tick + 1);
        }
    }
    met
}

/// Whether every board is a right one, but not always for its tick.
fn skipped_tick(frames: &[Frame], program: &Program) -> Option<Cause> {
    if program.swap.is_some() && frames[0].cells.width() != frames[0].cells.height() {
        return None;
    }
    let gap = |pair: &[Frame]| pair[1].tick - pair[0].tick;
    let takes = |pair: &[Frame], ticks| program.run(&pair[0], ticks) == pair[1].cells;
    let mut first_odd = None;
    for pair in frames.windows(2).filter(|pair| !takes(pair, gap(pair))) {
        let ticks = [0, gap(pair) - 1, gap(pair) + 1, 2 * gap(pair)].into_iter().find(|&ticks| takes(pair, ticks))?;
        first_odd = first_odd.or(Some((pair, ticks)));
    }
    let (pair, ticks) = first_odd?;
    let (tick, once) = (pair[1].tick, "Step exactly once between one print and the next.");
    let (description, advice) = if frames.iter().all(|frame| frame.cells == frames[0].cells) {
        let advice = "Keep the result of each step, as in `board = step(board)`, and print that board.";
        ("The board never changes.".into(), advice)
    } else if frames.len() > 2 && frames.windows(2).all(|pair| takes(pair, 2 * gap(pair))) {
        ("The program takes two steps for every tick that it prints.".into(), once)
    } else if ticks == 0 {
        (format!("Tick {tick} only repeats the board before it."), once)
    } else {
        let true_tick = pair[0].tick + ticks;
        (format!("The board printed for tick {tick} is the right one for tick {true_tick}."), once)
    };
    Some(Cause { mistake: Mistake::SkippedTick, description, advice: advice.into(), rule: None })
}

/// The birth/survival rule under which `program` prints the trace, if there is one and it is not the right one.
pub fn wrong_rule(frames: &[Frame], program: &Program) -> Option<Cause> {
    if program.swap.is_some() || program.in_place.is_some() {
        return None;
    }
    let mut inferred = *program;
    let mut met = [0u16; 2];
    for pair in frames.windows(2).filter(|pair| pair[1].tick == pair[0].tick + 1) {
        let (before, after) = (&pair[0].cells, &pair[1].cells);
        let is_inside = |&(row, column): &(usize, usize)| {
            (1..before.height() - 1).contains(&row) && (1..before.width() - 1).contains(&column)
        };
        for place in program::places(before).filter(|place| program.border.is_none() || is_inside(place)) {
            let (state, count) = (usize::from(before[place].is_alive()), 1 << program.count(before, place));
            if (inferred.rule[state] & count != 0) != after[place].is_alive() {
                if met[state] & count != 0 {
                    return None;
                }
                inferred.rule[state] ^= count;
            }
            met[state] |= count;
        }
    }
    if inferred.rule == program.rule || !inferred.prints(frames) {
        return None;
    }
    let counts = |bits: u16| (0..=8).filter(move |count| bits >> count & 1 == 1).map(|count| count.to_string());
    let name = |[birth, survival]: [u16; 2]| {
        format!("B{}/S{}", String::from_iter(counts(birth)), String::from_iter(counts(survival)))
    };
    let with =
        |bits: u16| format!("with {} live neighbour{}", list(counts(bits), "or"), if bits == 2 { "" } else { "s" });
    let ([birth, survival], [right_birth, right_survival]) = (inferred.rule, program.rule);
    let slips = [
        ("dead cells are born", birth & !right_birth),
        ("dead cells are not born", right_birth & !birth),
        ("live cells survive", survival & !right_survival),
        ("live cells die", right_survival & !survival),
    ];
    let slips = slips.into_iter().filter(|(_, bits)| *bits != 0).map(|(slip, bits)| format!("{slip} {}", with(bits)));
    let (rule, right) = (name(inferred.rule), name(program.rule));
    let only = |bits: u16| if bits == 0 { "never".into() } else { format!("only {}", with(bits)) };
    let opening = match frames[1..].iter().all(|frame| frame.cells.population() == 0) {
        true => "Every board after the first is empty, so see that you fill in the new board and print that. Then look",
        false => "Look",
    };
    Some(Cause {
        mistake: Mistake::WrongRule,
        description: format!("The boards follow {rule} instead of {right}: {}.", Vec::from_iter(slips).join("; ")),
        advice: format!(
            "{opening} at your conditions. A dead cell is born {}, a live cell survives {}, and every other cell is \
            dead on the new board.",
            only(right_birth),
            only(right_survival)
        ),
        rule: rule.parse().ok(),
    })
}
