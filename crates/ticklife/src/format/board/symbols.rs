//! Which characters draw a picture, and which of them are the live cells.

use crate::message::quoted;

/// Characters by how much they stand out, the faintest first. Of two, the bolder is alive.
const WEIGHTS: [&str; 4] = [".,_-~·∙⋅˙░▫◦bF", "0Oo○◯□◻☐⚪⬜🔲", "⬛⚫", "*#@Xx1+T█▓▒■▪◼●•◉⬤☒"];

/// What may be mixed for live cells, as in a file that marks some of them out.
const CLASSIC: &str = "Oo*Xx";

/// The place of a character in [`WEIGHTS`]. One that is not there is as bold as any.
fn weight(symbol: char) -> Option<usize> {
    WEIGHTS.iter().position(|symbols| symbols.contains(symbol))
}

/// Whether a character is one of those that are never dead beside a faint one.
pub fn is_bold(symbol: char) -> bool {
    weight(symbol).is_some_and(|weight| weight > 0)
}

/// Whether a character is neither faint nor blank.
pub fn may_be_alive(symbol: char) -> bool {
    weight(symbol) != Some(0) && !symbol.is_whitespace()
}

/// The distinct characters of a row, apart from blanks, if they are few enough to be a picture's.
pub fn distinct(row: &str) -> Option<Vec<char>> {
    const MOST: usize = 8;
    let mut found = Vec::new();
    let (mut rest, mut latest) = (row, [b' '; 2]);
    loop {
        // Most of a row is its two latest characters again, and those are skipped many at a time.
        let is_old =
            |chunk: &&[u8; 32]| chunk.iter().fold(true, |all, &byte| all & ((byte == latest[0]) | (byte == latest[1])));
        rest = &rest[32 * rest.as_bytes().as_chunks().0.iter().take_while(is_old).count()..];
        if rest.is_empty() {
            return Some(found);
        }
        let mut characters = rest.chars();
        for symbol in characters.by_ref().take(32) {
            if symbol.is_ascii() && !latest.contains(&(symbol as u8)) {
                latest = [latest[1], symbol as u8];
            }
            if !symbol.is_whitespace() && !found.contains(&symbol) {
                found.push(symbol);
            }
        }
        if found.len() > MOST {
            return None;
        }
        rest = characters.as_str();
    }
}

/// Whether these could be all the characters of a row.
pub fn could_draw(symbols: &[char]) -> bool {
    let is_classic = |&symbol: &char| CLASSIC.contains(symbol) || ".,$".contains(symbol);
    let strange = Vec::from_iter(symbols.iter().filter(|&&symbol| weight(symbol).is_none()));
    let is_word = symbols.len() == 2 && symbols.iter().all(|symbol| symbol.is_alphabetic()) && !strange.is_empty();
    let is_code = strange.iter().any(|symbol| symbol.is_control() || "()[]{}<>;:\"'`|/\\=".contains(**symbol));
    let are_few = symbols.len() <= 2 && strange.len() <= 1 && !is_word && !is_code;
    !symbols.is_empty() && (are_few || symbols.iter().all(is_classic))
}

/// How to read a picture's characters.
pub struct CellSymbols {
    /// The characters for dead cells, apart from blanks.
    pub dead: Vec<char>,
    /// Where the choice was not plain, a sentence that says what it was.
    pub doubt: Option<String>,
}

impl CellSymbols {
    /// Decides from all the characters of a picture.
    pub fn choose(symbols: &[char]) -> Result<Self, String> {
        let name = |symbol: &char| quoted(symbol.encode_utf8(&mut [0; 4]));
        let boldness = |symbol: char| weight(symbol).unwrap_or(WEIGHTS.len() - 1);
        let (faint, bold): (Vec<char>, Vec<char>) = symbols.iter().partition(|&&symbol| boldness(symbol) == 0);
        let are_classic = bold.iter().all(|&symbol| CLASSIC.contains(symbol));
        match (&faint[..], &bold[..]) {
            // This stands for every stray byte alike, so it may be the live cells, the dead ones or both.
            _ if symbols.contains(&char::REPLACEMENT_CHARACTER) => {
                Err("some cells are drawn in characters of another encoding; save the file as UTF-8".into())
            }
            ([], &[only]) if weight(only).is_none() && only.is_ascii() && !only.is_ascii_digit() => {
                Err(format!("not a pattern: it has only the character {}", name(&only)))
            }
            ([] | [_], [] | [_]) => Ok(Self { dead: faint, doubt: None }),
            (['.'] | ['.', ','] | [',', '.'], _) if are_classic => Ok(Self { dead: faint, doubt: None }),
            ([], &[first, second]) if boldness(first) != boldness(second) => {
                let (dead, alive) = if boldness(first) < boldness(second) { (first, second) } else { (second, first) };
                Ok(Self {
                    dead: vec![dead],
                    doubt: Some(format!("{} was read as alive and {} as dead", name(&alive), name(&dead))),
                })
            }
            _ => {
                let names = Vec::from_iter(symbols.iter().map(name)).join(", ");
                Err(format!(
                    "cannot tell which of {names} is a live cell; draw live cells as \"O\" and dead ones as \".\""
                ))
            }
        }
    }
}
