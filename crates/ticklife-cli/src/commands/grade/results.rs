//! A class's grades, in each form that a teacher needs.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Component, Path};

use anyhow::Result;
use serde_json::{Value, json};
use ticklife::check::{Mistake, Verdict};
use ticklife::grade::Grade;
use ticklife::table;

use crate::console::escaped;
use crate::output::Destination;

/// A submission's name and its grade.
pub type Marked<'a> = (&'a str, Grade);

fn mistakes(grade: &Grade) -> Vec<&'static str> {
    grade.mistakes().into_iter().map(Mistake::name).collect()
}

pub fn json_line((name, grade): &Marked) -> Value {
    let mut line = json!({"submission": name, "verdict": grade.verdict});
    if let Some(start) = grade.start() {
        line["board"] = start.rows.iter().map(|row| String::from_iter(row.iter().map(i32::to_string))).collect();
        line["ticks"] = start.ticks.into();
    }
    if grade.verdict == Verdict::Wrong {
        line["causes"] = mistakes(grade).into();
    }
    if let Some(region) = grade.region() {
        line["region"] = json!(region);
    }
    if grade.verdict != Verdict::Correct {
        line["summary"] = grade.summary().into();
    }
    line
}

/// A line for each submission, and under them how many got each verdict.
pub fn table(class: &[Marked]) -> String {
    let row = |(name, grade): &Marked| {
        let place = grade.region().map_or(String::new(), |region| format!(" ({region})"));
        let detail = if grade.mistakes().is_empty() { grade.summary() } else { mistakes(grade).join(", ") + &place };
        [escaped(name), grade.verdict.to_string(), detail.chars().take(70).collect()]
    };
    let heading = ["Submission", "Verdict", "Why"].map(String::from);
    let mut counts = BTreeMap::new();
    class.iter().for_each(|(_, grade)| *counts.entry(grade.verdict).or_insert(0) += 1);
    let counts = Vec::from_iter(counts.into_iter().map(|(verdict, count)| format!("{count} {verdict}")));
    let lines = Vec::from_iter(table::lines(&Vec::from_iter([heading].into_iter().chain(class.iter().map(row))), 0));
    format!("{}\n\n{}: {}", lines.join("\n"), table::counted(class.len() as u64, "submission"), counts.join(", "))
}

pub fn write_csv(class: &[Marked], out: &mut dyn Write) -> Result<()> {
    // A spreadsheet would take text that starts with one of these for a formula, and run it.
    let inert =
        |text: &str| if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.into() };
    // Without this mark, Excel does not read names as UTF-8.
    out.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["submission", "verdict", "causes", "region", "summary"])?;
    for (name, grade) in class {
        let (verdict, region) = (grade.verdict.to_string(), grade.region().map_or(String::new(), |at| at.to_string()));
        csv.write_record([name, &*verdict, &mistakes(grade).join(" "), &region, &grade.summary()].map(inert))?;
    }
    Ok(csv.flush()?)
}

/// What Gradescope's autograder reads from `results.json`. Each submission is one test, worth one point.
pub fn write_gradescope(class: &[Marked], out: &mut dyn Write) -> Result<()> {
    let score = |grade: &Grade| u32::from(grade.verdict == Verdict::Correct);
    let test = |(name, grade): &Marked| {
        json!({
            "name": if class.len() == 1 { "Game of Life" } else { name },
            "score": score(grade),
            "max_score": 1,
            "status": if score(grade) == 1 { "passed" } else { "failed" },
            "output": grade.to_string(),
            "output_format": "text",
        })
    };
    let total: u32 = class.iter().map(|(_, grade)| score(grade)).sum();
    Ok(writeln!(out, "{:#}", json!({"score": total, "tests": Value::from_iter(class.iter().map(test))}))?)
}

pub fn page((name, grade): &Marked) -> String {
    format!("{}: {}\n\n{grade}", escaped(name), grade.verdict)
}

pub fn write_pages(class: &[Marked], folder: &Path) -> Result<()> {
    for (marked, file) in class.iter().zip(file_names(&Vec::from_iter(class.iter().map(|(name, _)| *name)))) {
        Destination::open(&folder.join(file))?.write(|out| Ok(writeln!(out, "{}", page(marked))?))?;
    }
    Ok(())
}

/// A different file for each name. It is named after the last folder of each path, if that tells them apart.
fn file_names(names: &[&str]) -> Vec<String> {
    let folders = |name: &str| {
        let parts = Path::new(name).components().filter(|part| matches!(part, Component::Normal(_)));
        Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy().into_owned()))
    };
    let is_last_enough = HashSet::<_>::from_iter(names.iter().map(|name| folders(name).pop())).len() == names.len();
    let mut taken = HashSet::new();
    let file_name = |name: &&str| {
        let stem = if is_last_enough { folders(name).pop().unwrap_or_default() } else { folders(name).join("_") };
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "_");
        let stem = if stem.is_empty() { "submission".into() } else { String::from_iter(stem.chars().take(60)) };
        let mut candidates =
            (1..).map(|number| if number == 1 { format!("{stem}.txt") } else { format!("{stem}-{number}.txt") });
        // Some file systems do not tell upper case from lower.
        candidates.find(|file| taken.insert(file.to_lowercase())).expect("the numbers do not end")
    };
    names.iter().map(file_name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_students_share_a_page() {
        assert_eq!(super::file_names(&["in/Ann B", "in/ann b", "."]), ["Ann B.txt", "ann b-2.txt", "submission.txt"]);
        assert_eq!(super::file_names(&["../a/src", "/b/src"]), ["a_src.txt", "b_src.txt"]);
    }
}
