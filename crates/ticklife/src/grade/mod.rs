//! Marking a submission: choosing boards until one shows a fault, shrinking that board, and explaining it.
//!
//! Nothing here starts a process. A submission is anything that implements [`Program`].
//!
//! ```
//! use ticklife::check::{Mistake, Verdict};
//! use ticklife::grade::{self, Answer, Assignment, Failure, Program, Question};
//!
//! /// A program that prints its start again at every tick.
//! struct Idle;
//!
//! impl Program for Idle {
//!     fn ask(&mut self, question: Question) -> Result<Answer, Failure> {
//!         let Question::Print(start) = question else { return Ok(Answer::Nothing) };
//!         Ok(Answer::Text(format!("{:?}\n", start.rows).repeat(start.ticks as usize + 1).into()))
//!     }
//! }
//!
//! let grade = grade::grade(&mut Idle, Assignment::Printing);
//! assert_eq!((grade.verdict, grade.mistakes()[0]), (Verdict::Wrong, Mistake::SkippedTick));
//! println!("{grade}");
//! ```

mod feedback;
mod program;
mod requirements;
mod session;
mod shrink;
mod starts;
mod symptoms;

use std::mem::discriminant;

use crate::check::evidence::Evidence;
use crate::check::model::Model;
use crate::check::{Cause, Fault, Mistake, inference};
use feedback::Finding;
pub use feedback::Grade;
pub use program::{Answer, Assignment, Failure, Program, Question, Rows, Start};
use requirements::{Test, right_boards};
use session::{Flaw, Outcome, Session};
use starts::{MAIN_SIZE, TICKS};

/// The most cells of a start that a learner can be expected to follow by hand.
const SMALL: usize = 25;

/// Marks a program. It is asked only about boards that its assignment allows, and always about the same ones.
pub fn grade(program: &mut dyn Program, assignment: Assignment) -> Grade {
    let mut session = Session::new(program, assignment);
    examine(&mut session).map_or_else(Grade::from, |findings| Grade::of(findings, &session))
}

fn examine(session: &mut Session) -> Result<Vec<Finding>, Failure> {
    let mut findings = Vec::from_iter(examine_boards(session)?);
    let are_boards_right = findings.is_empty();
    if let [Finding { flaw: Flaw::NoAnswer(_), .. }] = findings[..] {
        return Ok(findings);
    }
    for requirement in requirements::of(session.assignment) {
        let starts = requirement.starts.into_iter().filter(|_| are_boards_right || !requirement.needs_right_boards);
        // A crash is worth a finding only if there is no other.
        let is_wanted = |flaw: &Flaw| findings.is_empty() || !matches!(flaw, Flaw::NoAnswer(_));
        let found = first_finding(session, requirement.test, starts, is_wanted)?;
        let is_named =
            |cause: &Cause| findings.iter().flat_map(Finding::causes).any(|own| own.mistake == cause.mistake);
        findings.extend(found.filter(|found| !found.causes().iter().any(is_named)));
    }
    Ok(findings)
}

/// Looks for a start from which the boards come out wrong, and then makes it small and explains it.
fn examine_boards(session: &mut Session) -> Result<Option<Finding>, Failure> {
    let first = starts::varied(MAIN_SIZE, TICKS).next().expect("there are boards");
    let mut found = first_finding(session, right_boards, [first.clone()], |_| true)?;
    // Of a program that prints only its last board, a single tick is all that can be seen whole.
    let ticks = if session.run(&first).is_ok_and(|run| run.frames.len() > 2) { TICKS } else { 1 };
    if found.is_none() {
        let starts = starts::varied(MAIN_SIZE, ticks).chain(starts::others(session.assignment));
        found = first_finding(session, right_boards, starts, |_| true)?;
    }
    let Some(found) = found else { return Ok(None) };

    let (size @ (height, width), mut runs) = (found.start.size(), Vec::new());
    if let Flaw::Cells(_) = found.flaw {
        for start in [found.start.clone()].into_iter().chain(starts::varied(size, ticks)) {
            runs.extend(unless_fatal(session.run(&start))?.map(|run| run.frames));
        }
    }
    let mut smallest = smallest_like(session, found)?;
    let Flaw::Cells(fault) = &mut smallest.flaw else { return Ok(Some(smallest)) };
    explain(fault, &Evidence::new(&runs, session.right));
    for cause in &mut fault.causes {
        // The words for a skipped tick name the tick, so they must fit the start that is shown beside them.
        if cause.mistake == Mistake::SkippedTick
            && let Ok(run) = session.run(&smallest.start)
            && let Some(own) = inference::skipped_tick(&[run.frames], &Model::uniform(session.right))
        {
            cause.description = own.description;
        } else if size != MAIN_SIZE {
            cause.description += &format!(" This is so on a board of {height} rows and {width} columns.");
        }
    }
    Ok(Some(smallest))
}

/// Gives the fault the likeliest cause of all the runs, and any of another kind that is nearly as likely.
fn explain(fault: &mut Fault, evidence: &Evidence) {
    fault.wrong_regions = evidence.wrong_regions();
    let found = inference::explanations(evidence);
    let most = found.first().map_or(0, |cheapest| cheapest.cost) + inference::NEARLY;
    fault.causes = found.into_iter().filter(|found| found.cost <= most).map(|found| found.cause).collect();
    if fault.causes.is_empty() {
        fault.combination = inference::combination(evidence);
    }
    if fault.causes.is_empty() && fault.combination.is_empty() {
        fault.causes.extend(symptoms::cause(evidence));
    }
}

/// Separates the failures that end the marking from the flaws after which it can go on, such as a crash.
fn unless_fatal<T>(outcome: Outcome<T>) -> Result<Outcome<T>, Failure> {
    match outcome {
        Err(Flaw::NoAnswer(failure)) if !matches!(failure, Failure::Crashed(_)) => Err(failure),
        other => Ok(other),
    }
}

/// The first of these starts on which the program fails a test, with a flaw that is wanted.
fn first_finding(
    session: &mut Session,
    test: Test,
    starts: impl IntoIterator<Item = Start>,
    is_wanted: impl Fn(&Flaw) -> bool,
) -> Result<Option<Finding>, Failure> {
    for start in starts {
        if let Some(flaw) = unless_fatal(test(session, &start))?.err().filter(&is_wanted) {
            return Ok(Some(Finding { start, flaw }));
        }
    }
    Ok(None)
}

/// The smallest start that can be found on which the program fails in the same way.
fn smallest_like(session: &mut Session, mut smallest: Finding) -> Result<Finding, Failure> {
    let (assignment, Finding { start, flaw }) = (session.assignment, smallest.clone());
    let is_alike = |other: &Flaw| match (&flaw, other) {
        (Flaw::Other(own), Flaw::Other(other)) => own.mistake == other.mistake,
        _ => discriminant(&flaw) == discriminant(other),
    };
    let mut fails = |start: &Start| {
        let found = first_finding(session, right_boards, [start.clone()], is_alike)?;
        Ok(found.map(|found| smallest = found).is_some())
    };
    if shrink::shrink(start, assignment, &mut fails)?.area() > SMALL {
        // Shrinking can get stuck on a large board, though a small one would fail too.
        let sizes = [(5, 5), (4, 6), (6, 4), (3, 8), (8, 3)].into_iter().filter(|&size| assignment.allows(size));
        for small in sizes.flat_map(|size| starts::varied(size, TICKS)) {
            if fails(&small)? {
                shrink::shrink(small, assignment, &mut fails)?;
                break;
            }
        }
    }
    Ok(smallest)
}
