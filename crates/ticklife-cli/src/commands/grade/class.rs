//! Finding the submissions in what a course system exports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::java;
use super::workspace::{self, Allowance, Workspace};
use crate::console;
use crate::output::has_extension;

const FOR_AN_EXPORT: Allowance = Allowance(4 << 30, 1_000_000);

/// One student's work.
pub struct Submission {
    pub name: String,
    /// Each name in the copy, and the file or folder that gets it. A folder whose name is empty gives its contents.
    pub parts: BTreeMap<PathBuf, PathBuf>,
}

impl Submission {
    /// A folder, or one file such as a zip archive.
    pub fn whole(name: String, path: &Path) -> Self {
        let own_name = path.file_name().filter(|_| path.is_file()).unwrap_or_default();
        Self { name, parts: [(own_name.into(), path.into())].into() }
    }
}

/// The submissions in a folder or a zip archive, and the folder into which the archive was unpacked for them.
pub fn submissions(export: &Path) -> Result<(Vec<Submission>, Option<Workspace>)> {
    let mut unpacked = None;
    if export.is_file() {
        unpacked.insert(Workspace::with(FOR_AN_EXPORT)?).unpack(export)?;
    }
    let mut entries = workspace::entries_of(unpacked.as_ref().map_or(export, |unpacked| &unpacked.folder))?;
    while let Some(inner) = unwrapped(&entries)? {
        entries = inner;
    }

    let (mut found, mut strays) = (Vec::new(), Vec::new());
    let mut groups: BTreeMap<(String, String), Vec<(PathBuf, PathBuf)>> = BTreeMap::new();
    let title = title_of(&entries);
    for path in entries {
        let name = name_of(&path);
        match Upload::named(&name) {
            _ if path.is_dir() => found.push(Submission::whole(name, &path)),
            Some(Upload { student, id, file, has_title }) => {
                let student = student.strip_prefix(&title).filter(|_| has_title).unwrap_or(&student);
                groups.entry((student.into(), id)).or_default().push((path, file.into()));
            }
            None if has_extension(&path, "zip") => found.push(Submission::whole(name[..name.len() - 4].into(), &path)),
            None => strays.push(name),
        }
    }
    for ((student, id), uploads) in &groups {
        let has_namesake = groups.keys().filter(|(other, _)| other == student).count() > 1;
        let name = if has_namesake { format!("{student}_{id}") } else { student.clone() };
        found.push(Submission { name, parts: latest(uploads) });
    }
    ensure!(
        !found.is_empty(),
        "it has no subfolders, and no files with a student's prefix; for one submission, leave out --class"
    );
    if !strays.is_empty() {
        console::note(format_args!("these files belong to no student, and are left out: {}", strays.join(", ")));
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok((found, unpacked))
}

/// The words, each with its `_`, that come before every student's name in Blackboard's files.
fn title_of(entries: &[PathBuf]) -> String {
    let uploads = entries.iter().filter_map(|path| Upload::named(&name_of(path))).filter(|upload| upload.has_title);
    let prefixes = Vec::from_iter(uploads.map(|upload| upload.student));
    let mut titles = prefixes.iter().take(1).flat_map(|first| first.rmatch_indices('_').map(|(at, _)| &first[..=at]));
    titles.find(|title| prefixes.iter().all(|prefix| prefix.starts_with(title))).unwrap_or_default().into()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The entries of the one folder among these, if that holds the whole class and is not one student's.
fn unwrapped(entries: &[PathBuf]) -> Result<Option<Vec<PathBuf>>> {
    let is_work =
        |path: &&PathBuf| path.is_dir() || has_extension(path, "zip") || Upload::named(&name_of(path)).is_some();
    let [only] = Vec::from_iter(entries.iter().filter(is_work))[..] else { return Ok(None) };
    if !only.is_dir() || only.join("src").is_dir() || java::sheet_classes(&workspace::files_in(only)).len() == 1 {
        return Ok(None);
    }
    let inner = workspace::entries_of(only)?;
    Ok((2 * inner.iter().filter(is_work).count() > inner.len()).then_some(inner))
}

/// A file that a course system has renamed.
#[derive(Debug, PartialEq)]
struct Upload {
    student: String,
    /// What tells two students of one name apart.
    id: String,
    /// The name that follows the prefix.
    file: String,
    /// Whether `student` starts with the assignment's title. Only other students' files show where that ends.
    has_title: bool,
}

impl Upload {
    fn named(name: &str) -> Option<Self> {
        let words = Vec::from_iter(name.split('_'));
        let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        let upload = |student: &[&str], id: &str, file: &[&str]| {
            let student = student.strip_suffix(&["LATE"]).or(student.strip_suffix(&["late"])).unwrap_or(student);
            Some(Self { student: student.join("_"), id: id.into(), file: file.join("_"), has_title: false })
                .filter(|own| !own.file.is_empty())
        };
        let position =
            |word: &str| words.iter().position(|own| *own == word).filter(|&at| at >= 2 && at + 1 < words.len());
        let by_system = if let Some(at) = position("assignsubmission") {
            // Moodle: Jane Doe_4711_assignsubmission_file_Board.java
            upload(&words[..at - 1], words[at - 1], &words[at + 2..])
        } else if let Some(at) = position("attempt").filter(|&at| words[at + 1].contains('-')) {
            // Blackboard: Homework 4_jdoe_attempt_2026-01-31-12-00-00_Board.java
            return upload(&words[..at], "", &words[at + 2..]).map(|upload| Self { has_title: true, ..upload });
        } else {
            // Canvas: doejane_1234_5678_Board-1.java
            let at = (1..words.len() - 1).find(|&at| is_number(words[at]) && is_number(words[at + 1]));
            at.and_then(|at| upload(&words[..at], words[at], &words[at + 2..]))
        };
        let (file, student) = words.split_last()?;
        by_system.or_else(|| upload(student, "", &[file]).filter(|_| !student.is_empty() && file.ends_with(".java")))
    }
}

/// Each file under its own name, without the number that a second upload gets. Of several uploads the last counts.
fn latest(uploads: &[(PathBuf, PathBuf)]) -> BTreeMap<PathBuf, PathBuf> {
    let mut numbered = Vec::from_iter(uploads.iter().map(|(path, file)| {
        let whole = file.file_stem().unwrap_or_default().to_string_lossy();
        let (mut stem, mut numbers) = (&*whole, Vec::new());
        while let Some((rest, number)) = without_number(stem) {
            (stem, numbers) = (rest, [vec![number], numbers].concat());
        }
        let extension = file.extension().map_or(String::new(), |extension| format!(".{}", extension.display()));
        (numbers, path.clone(), PathBuf::from(format!("{stem}{extension}")))
    }));
    numbered.sort();
    numbered.into_iter().map(|(_, path, file)| (file, path)).collect()
}

/// A name such as `Board-2` or `Board (2)`, and its number apart.
fn without_number(stem: &str) -> Option<(&str, u64)> {
    let (stem, number) = stem.strip_suffix(')').map_or(stem.rsplit_once('-'), |open| open.rsplit_once('('))?;
    Some((stem.trim_end(), number.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_course_systems_prefix_is_taken_off() {
        for (name, student, file) in [
            ("doejane_1234_5678_Board-1.java", "doejane", "Board-1.java"),
            ("doejane_LATE_1234_5678_my_life.py", "doejane", "my_life.py"),
            ("Jane Doe_4711_assignsubmission_file_Board.java", "Jane Doe", "Board.java"),
            ("Homework 4_jdoe_attempt_2026-01-31-12-00-00_Board.java", "Homework 4_jdoe", "Board.java"),
            ("doe_jane_Board.java", "doe_jane", "Board.java"),
        ] {
            let upload = Upload::named(name).unwrap();
            assert_eq!((upload.student.as_str(), upload.file.as_str()), (student, file));
        }
        for stray in ["index.html", "submission_metadata.yml", "Board.java", "Homework 4_jdoe_attempt_2026-01-31.txt"] {
            assert_eq!(Upload::named(stray), None);
        }
    }

    #[test]
    fn the_last_upload_of_a_file_counts() {
        let uploads = ["Board-10.java", "Board-2.java", "Board.java", "Cell (1)-1.java", "two-words.txt"];
        let kept = latest(&uploads.map(|name| (name.into(), name.into())));
        let expected =
            [("Board-10.java", "Board.java"), ("Cell (1)-1.java", "Cell.java"), ("two-words.txt", "two-words.txt")];
        assert_eq!(kept, expected.map(|(path, file)| (file.into(), path.into())).into());
    }
}
