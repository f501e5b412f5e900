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
//!         let Question::Print(rows, ticks) = question else { return Ok(Answer::Nothing) };
//!         Ok(Answer::Text(format!("{rows:?}\n").repeat(ticks as usize + 1).into()))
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

use indexmap::IndexSet;

use crate::check::model::{Frame, Model};
use crate::check::region::Regions;
use crate::check::{self, Cause, Fault, Mistake, Options, Region, Verdict, inference};
pub use program::{Answer, Assignment, Failure, Program, Question, Rows};
use session::Session;
pub use starts::Start;
use starts::{MAIN_SIZE, TICKS};

/// The most cells of a start that a learner can be expected to follow by hand.
const SMALL: usize = 25;
/// The boards of one size from which a mistake is inferred.
const EVIDENCE: usize = 40;

/// The mark of one submission. It displays as feedback for its author.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Grade {
    /// The judgement.
    pub verdict: Verdict,
    /// The gravest first.
    findings: Vec<Finding>,
    /// Why the program could not be judged, or for a correct one what it was tried on.
    remark: String,
    assignment: Option<Assignment>,
}

/// One thing that is wrong, and a start that shows it.
#[derive(Debug, Clone)]
struct Finding {
    start: Start,
    flaw: Flaw,
}

#[derive(Debug, Clone)]
enum Flaw {
    Crash(String),
    /// A cell is wrong. The fault's causes are alternatives, the likeliest first.
    Cells(Box<Fault>, Regions),
    Other(Cause),
}

impl Grade {
    /// For the verdicts wrong and crashes, a start on which the program fails.
    pub fn start(&self) -> Option<&Start> {
        self.findings.first().map(|finding| &finding.start)
    }

    /// The two mistakes that matter most, or fewer.
    pub fn mistakes(&self) -> Vec<Mistake> {
        self.causes().map(|cause| cause.mistake).collect::<IndexSet<_>>().into_iter().take(2).collect()
    }

    /// If one of those mistakes keeps to a region, the narrowest that holds every cell that can come out wrong.
    pub fn region(&self) -> Option<Region> {
        let mistakes = self.mistakes();
        self.causes().filter(|cause| mistakes.contains(&cause.mistake)).find_map(|cause| cause.region)
    }

    /// The likeliest cause of each finding, and then any other that would do the same.
    fn causes(&self) -> impl Iterator<Item = &Cause> {
        let others = self.findings.iter().flat_map(|finding| match &finding.flaw {
            Flaw::Cells(fault, _) => &fault.causes[..],
            _ => &[],
        });
        self.findings.iter().flat_map(|finding| finding.flaw.likeliest_causes()).chain(others)
    }
}

impl Flaw {
    fn likeliest_causes(&self) -> &[Cause] {
        match self {
            Self::Crash(_) => &[],
            Self::Cells(fault, _) => fault.causes.get(..1).unwrap_or(&fault.combination),
            Self::Other(cause) => std::slice::from_ref(cause),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Other(own), Self::Other(other)) => own.mistake == other.mistake,
            _ => discriminant(self) == discriminant(other),
        }
    }
}

/// The grade of a submission that could not be put to the test.
impl From<Failure> for Grade {
    fn from(failure: Failure) -> Self {
        let (verdict, remark) = match failure {
            Failure::Crashed(message) => (Verdict::Crashes, message),
            Failure::TimedOut(message) => (Verdict::TimesOut, message),
            Failure::DoesNotCompile(message) => (Verdict::DoesNotCompile, message),
            Failure::Unreadable(message) => (Verdict::Unreadable, message),
        };
        Self { verdict, findings: Vec::new(), remark, assignment: None }
    }
}

/// Marks a program. It is asked only about boards that its assignment allows, and always about the same ones.
pub fn grade(program: &mut dyn Program, assignment: Assignment) -> Grade {
    let mut session = Session::new(program, assignment);
    let findings = match examine(&mut session) {
        Ok(findings) => findings,
        Err(failure) => return failure.into(),
    };
    let (verdict, remark) = match findings.first() {
        None => (Verdict::Correct, feedback::what_was_tried(&session)),
        Some(Finding { flaw: Flaw::Crash(_), .. }) => (Verdict::Crashes, String::new()),
        Some(_) => (Verdict::Wrong, String::new()),
    };
    Grade { verdict, findings, remark, assignment: Some(assignment) }
}

fn examine(session: &mut Session) -> Result<Vec<Finding>, Failure> {
    let mut findings = Vec::from_iter(examine_boards(session)?);
    let are_boards_right = findings.is_empty();
    if let Some(Finding { flaw: Flaw::Crash(_), .. }) = findings.first() {
        return Ok(findings);
    }
    for requirement in requirements::of(session.assignment) {
        for start in requirement.starts.into_iter().filter(|_| are_boards_right || !requirement.needs_right_boards) {
            let flaw = match (requirement.test)(session, &start) {
                Ok(cause) => cause.map(Flaw::Other),
                Err(Failure::Crashed(message)) => findings.is_empty().then_some(Flaw::Crash(message)),
                Err(failure) => return Err(failure),
            };
            let Some(flaw) = flaw else { continue };
            let named = Vec::from_iter(findings.iter().flat_map(|finding| finding.flaw.likeliest_causes()));
            if flaw.likeliest_causes().iter().all(|cause| named.iter().all(|other| other.mistake != cause.mistake)) {
                findings.push(Finding { start, flaw });
            }
            break;
        }
    }
    Ok(findings)
}

/// Looks for a start from which the boards come out wrong, and then makes it small and explains it.
fn examine_boards(session: &mut Session) -> Result<Option<Finding>, Failure> {
    let first = Start::new(&starts::varied(MAIN_SIZE).next().expect("there are boards"), TICKS);
    let mut found = first_flaw(session, [first.clone()])?;
    // Of a program that prints only its last board, a single tick is all that can be seen whole.
    let shows_every_tick = session.run(&first).is_ok_and(|run| run.frames.len() > 2);
    let varied = |size| {
        starts::varied(size).take(EVIDENCE).map(|board| Start::new(&board, if shows_every_tick { TICKS } else { 1 }))
    };
    if found.is_none() {
        found = first_flaw(session, varied(MAIN_SIZE).chain(starts::others(session.assignment)))?;
    }
    let Some(Finding { start, flaw }) = found else { return Ok(None) };

    let mut runs = Vec::new();
    if let Flaw::Cells(..) = flaw {
        for start in [start.clone()].into_iter().chain(varied(start.size())) {
            match session.run(&start) {
                Ok(run) => runs.extend(Some(run.frames).filter(|frames| !frames.is_empty())),
                Err(Failure::Crashed(_)) => {}
                Err(failure) => return Err(failure),
            }
        }
    }
    let mut smallest = smallest_like(session, Finding { start, flaw })?;
    if let Flaw::Cells(fault, wrong_regions) = &mut smallest.flaw {
        *wrong_regions = inference::wrong_regions(&runs, &session.right);
        explain(fault, &runs, session);
        // The words must fit the start that is shown beside them.
        let own = inference::explanations(&[session.run(&smallest.start)?.frames], &session.right);
        for cause in &mut fault.causes {
            let again = own
                .iter()
                .find(|own| own.cause.mistake == Mistake::SkippedTick && cause.mistake == Mistake::SkippedTick);
            let (height, width) = (runs[0][0].cells.height(), runs[0][0].cells.width());
            if let Some(again) = again {
                cause.description = again.cause.description.clone();
            } else if (height, width) != MAIN_SIZE {
                cause.description += &format!(" This is so on a board of {height} rows and {width} columns.");
            }
        }
    }
    Ok(Some(smallest))
}

fn first_flaw(session: &mut Session, starts: impl IntoIterator<Item = Start>) -> Result<Option<Finding>, Failure> {
    for start in starts {
        if let Some(flaw) = flaw_from(session, &start)? {
            return Ok(Some(Finding { start, flaw }));
        }
    }
    Ok(None)
}

fn flaw_from(session: &mut Session, start: &Start) -> Result<Option<Flaw>, Failure> {
    let run = match session.run(start) {
        Err(Failure::Crashed(message)) => return Ok(Some(Flaw::Crash(message))),
        other => other?,
    };
    let spoils_boards =
        |fault: &Cause| run.frames.is_empty() || [Mistake::WrongStart, Mistake::SkippedTick].contains(&fault.mistake);
    if let Some(cause) = run.faults.iter().find(|fault| spoils_boards(fault)) {
        return Ok(Some(Flaw::Other(cause.clone())));
    } else if Model::uniform(session.right).prints(&run.frames) {
        return Ok(None);
    }
    let fault =
        check::first_fault(&run.frames, &Options::default()).map_err(|error| Failure::Unreadable(error.to_string()))?;
    Ok(fault.map(|fault| Flaw::Cells(Box::new(fault), Regions::default())))
}

/// The smallest start that can be found on which the program fails in the same way.
fn smallest_like(session: &mut Session, mut smallest: Finding) -> Result<Finding, Failure> {
    let (assignment, start) = (session.assignment, smallest.start.clone());
    let mut fails = |start: &Start| {
        let flaw = flaw_from(session, start)?.filter(|flaw| flaw.is_like(&smallest.flaw));
        Ok(flaw.map(|flaw| smallest = Finding { start: start.clone(), flaw }).is_some())
    };
    if shrink::shrink(start, assignment, &mut fails)?.area() > SMALL {
        // Shrinking can get stuck on a large board, though a small one would fail too.
        let sizes = [(5, 5), (4, 6), (6, 4), (3, 8), (8, 3)].into_iter().filter(|&size| assignment.allows(size));
        for small in sizes.flat_map(|size| starts::varied(size).take(EVIDENCE)).map(|board| Start::new(&board, TICKS)) {
            if fails(&small)? {
                shrink::shrink(small, assignment, &mut fails)?;
                break;
            }
        }
    }
    Ok(smallest)
}

/// Gives the fault the likeliest cause of all these runs, and any of another kind that is nearly as likely.
fn explain(fault: &mut Fault, runs: &[Vec<Frame>], session: &Session) {
    let found = inference::explanations(runs, &session.right);
    let least = found.first().map_or(0, |cheapest| cheapest.cost);
    fault.causes =
        found.into_iter().filter(|found| found.cost <= least + inference::NEARLY).map(|found| found.cause).collect();
    if fault.causes.is_empty() {
        fault.combination = inference::combination(runs, &session.right);
    }
    if fault.causes.is_empty() && fault.combination.is_empty() {
        fault.causes.extend(symptoms::cause(runs, &session.right));
    }
}
