//! Text that a program did not print itself: the report of its crash, or its source code.

use crate::format::text;
use crate::message::quoted;

/// A program's end in an error, as its language reported it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crash {
    /// The line of the trace on which the report starts, from 1.
    pub line: usize,
    /// The report's line that names the error, in quotation marks and safe to print.
    pub message: String,
}

/// The first report of a crash in the text.
pub fn crash(all: &str) -> Option<Crash> {
    /// What someone who stops an endless program, or reads only its start, makes it say.
    const HARMLESS: [&str; 3] = ["KeyboardInterrupt", "BrokenPipeError", "Broken pipe"];
    let start = text::lines(all).find(|line| starts_crash_report(line.trim()))?;
    let report = || text::lines(text::from(all, start)).take(200);
    // Python names the error last, on the first line that is not indented.
    let last = report().skip(1).find(|line| !line.starts_with(' ')).filter(|_| start.starts_with("Traceback"));
    let is_harmless = report().any(|line| HARMLESS.iter().any(|words| line.contains(words)));
    let message = last.unwrap_or(start).trim();
    let message = message.split_once("java.lang.").map_or(message, |(_, exception)| exception);
    (!is_harmless).then(|| Crash { line: line_number(all, start), message: quoted(message) })
}

fn starts_crash_report(line: &str) -> bool {
    const STARTS: [&str; 8] = [
        "Exception in thread \"",
        "Traceback (most recent call last):",
        "Unhandled exception",
        "Unhandled Exception",
        "terminate called after",
        "panic: ",
        "Fatal error: ",
        "Uncaught ",
    ];
    const PARTS: [&str; 7] = [
        "' panicked at ",
        ") panicked at ",
        "Segmentation fault",
        "(core dumped)",
        "stack smashing detected",
        "ERROR: AddressSanitizer",
        ": Assertion `",
    ];
    // Java, JavaScript and Ruby name the error's class, as in `java.lang.NullPointerException` and `TypeError: ...`.
    let class = line.split([':', ' ']).next().unwrap_or(line);
    let is_class = |name: &str| ["Exception", "Error"].iter().any(|end| name.len() > end.len() && name.ends_with(end));
    let names_class = is_class(class) && (class.contains('.') || line[class.len()..].starts_with(':'));
    STARTS.iter().any(|start| line.starts_with(start))
        || PARTS.iter().any(|part| line.contains(part))
        || names_class
        || (line.contains(":in ") && line.strip_suffix(')').is_some_and(is_class))
}

/// The number of the first line that is a statement of a programming language.
pub fn source_code(all: &str) -> Option<usize> {
    text::lines(all).find(|line| is_statement(line.trim())).map(|line| line_number(all, line))
}

fn is_statement(line: &str) -> bool {
    const CALLS: [&str; 7] =
        ["print(", "printf(", "println!(", "console.log(", "System.out.", "assert(", "assert_eq!("];
    let (word, rest) = text::first_word(line);
    match word {
        "public" | "private" | "static" | "class" | "package" | "using" | "fn" | "func" | "function" | "void" => {
            line.ends_with([';', '{']) || (word == "class" && line.ends_with(':'))
        }
        "int" | "int[][]" | "boolean[][]" | "bool" | "let" | "var" | "val" | "const" => rest.contains(" = "),
        "def" => rest.contains('(') && line.ends_with(':'),
        "for" => rest.contains(" in ") && rest.ends_with("):"),
        "import" => !rest.contains(' ') || rest.contains(" as ") || rest.contains(" from "),
        "from" => rest.contains(" import "),
        "assert" => rest.contains("=="),
        "#include" => true,
        _ => CALLS.iter().any(|call| line.starts_with(call)),
    }
}

fn line_number(all: &str, line: &str) -> usize {
    1 + text::before(all, line).matches('\n').count()
}
