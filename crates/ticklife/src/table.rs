//! Columns of text, lined up, as the reports for people have them.

use crate::count::in_brief;

/// A line for each row. The first `numeric` columns are set to the right, and the others to the left.
pub fn lines<const N: usize>(rows: &[[String; N]], numeric: usize) -> impl Iterator<Item = String> {
    /// One very long entry pushes only its own row out of line.
    const WIDEST: usize = 32;
    let lengths = |column: usize| rows.iter().map(move |row| row[column].chars().count());
    let widths: [usize; N] = std::array::from_fn(|column| lengths(column).filter(|&n| n <= WIDEST).max().unwrap_or(0));
    rows.iter().map(move |row| {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (text, width))| match column < numeric {
            true => format!("  {text:>width$}"),
            false => format!("  {text:width$}"),
        });
        String::from_iter(cells).trim_end().into()
    })
}

/// As in `1 cell` and `1,234 cells`.
pub fn counted(count: u64, thing: &str) -> String {
    format!("{} {thing}{}", in_brief(&count.into()), if count == 1 { "" } else { "s" })
}
