//! The *games* of Mirek's Cellebration, which are its families of rules.
//!
//! Where a game's rule can be said in Golly's terms it becomes that rule, so that a saved pattern opens in Golly too.

mod table;

use super::fields::Fields;
use super::{Rule, Table, margolus};

/// What a rule needs to know of the file that it came in.
pub(crate) struct Board {
    /// The width and the height, if the file gives them.
    pub size: Option<(u32, u32)>,
    /// The highest state that a cell is written with.
    pub highest_state: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Game {
    Vote,
    WeightedLife,
    WeightedGenerations,
    RulesTable,
    GeneralBinary,
    NeumannBinary,
    Cyclic,
    Margolus,
    OneDimensional,
}

impl Game {
    /// `None` for the games whose rules are in a notation that Golly has too, and for those that are programs.
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*String::from_iter(name.split([' ', '-'])).to_ascii_lowercase() {
            "voteforlife" | "vote" => Self::Vote,
            "weightedlife" => Self::WeightedLife,
            "weightedgenerations" => Self::WeightedGenerations,
            "rulestable" => Self::RulesTable,
            "generalbinary" => Self::GeneralBinary,
            "neumannbinary" => Self::NeumannBinary,
            "cyclicca" => Self::Cyclic,
            "margolus" => Self::Margolus,
            "1dbinary" | "1dtotalistic" => Self::OneDimensional,
            _ => return None,
        })
    }

    pub fn rule(self, text: &str, board: &Board) -> Result<Rule, String> {
        let text = &String::from_iter(text.split_whitespace()).to_ascii_lowercase();
        match self {
            Self::Vote => vote(text),
            Self::WeightedLife => weighted_life(text),
            Self::WeightedGenerations => weighted_generations(text),
            Self::RulesTable => table::of_counts(text, board.highest_state),
            Self::GeneralBinary => general_binary(text),
            Self::NeumannBinary => neumann_binary(text),
            Self::Cyclic => super::cyclic::parse(text),
            Self::Margolus => blocks(text, board),
            Self::OneDimensional => {
                let (_, height) = board.size.ok_or("a one-dimensional game needs a #BOARD line")?;
                super::line::parse(&format!("h{height},{text}"))
            }
        }
    }
}

fn spelled(notation: &str) -> Result<Rule, String> {
    Rule::from_notation(notation).map_err(|error| error.to_string())
}

/// The rule in which cells live by a table, and otherwise decay through so many states. MCell takes B0 literally.
fn decaying(lives: Table, states: usize) -> Result<Rule, String> {
    if lives.lives(0) {
        return table::of_neighbourhoods(&lives, states);
    }
    let digits = |counts: u16| String::from_iter(('0'..='8').filter(|&digit| counts >> (digit as u8 - b'0') & 1 == 1));
    let base = lives
        .counts()
        .map_or_else(|| lives.map(), |(birth, survival)| format!("B{}/S{}", digits(birth), digits(survival)));
    spelled(&if states > 2 { format!("{base}/{states}") } else { base })
}

/// The sum of the `weights`, which are in reading order, of a neighbourhood's live cells.
fn weighed(cells: usize, weights: &[i64]) -> i64 {
    weights.iter().rev().zip(0..).map(|(weight, bit)| weight * (cells >> bit & 1) as i64).sum()
}

fn vote(text: &str) -> Result<Rule, String> {
    let totals: Option<Vec<u32>> = text.chars().map(|digit| digit.to_digit(10)).collect();
    let totals = totals.ok_or("a rule of this game has only digits")?;
    decaying(Table::from_fn(|cells| totals.contains(&cells.count_ones())), 2)
}

fn weighted_life(text: &str) -> Result<Rule, String> {
    const KEYS: [&str; 12] = ["nw", "nn", "ne", "ww", "me", "ee", "sw", "ss", "se", "hi", "rs", "rb"];
    let fields = Fields::parse(text, &KEYS)?;
    let weights = KEYS[..9].iter().map(|key| fields.number(key, -9999..=9999)).collect::<Result<Vec<_>, _>>()?;
    let (birth, survival) = (fields.numbers("rb")?, fields.numbers("rs")?);
    let lives = |cells: usize| match weighed(cells, &weights).max(0) {
        sum if cells & Table::CENTRE != 0 => survival.contains(&sum),
        sum => sum > 0 && birth.contains(&sum),
    };
    decaying(Table::from_fn(lives), fields.states("hi")?)
}

/// This is HROT with a weight for each place and each state.
fn weighted_generations(text: &str) -> Result<Rule, String> {
    let fields = Fields::parse(text, &["weightedgen", "c", "sw", "pw", "rs", "rb"])?;
    let (states, mut worths, mut weights) = (fields.states("c")?, fields.numbers("sw")?, fields.numbers("pw")?);
    worths.resize(states, 0);
    if weights.len() != 8
        || weights.iter().any(|weight| weight.abs() > 127)
        || worths.iter().any(|worth| !(0..16).contains(worth))
    {
        return Err("PW takes 8 weights from -127 to 127, and SW one from 0 to 15 for each state".into());
    }
    weights.insert(4, 0);
    let most = weights.iter().map(|&weight| weight.max(0)).sum::<i64>() * worths.iter().max().unwrap_or(&0);
    let listed = |key: &str| {
        let possible = fields.numbers(key)?.into_iter().filter(|&sum| sum <= most);
        Ok::<_, String>(Vec::from_iter(possible.map(|sum| sum.to_string())).join(","))
    };
    let weights = String::from_iter(
        weights.iter().map(|&weight| format!("{:02x}", if weight < 0 { 128 - weight } else { weight })),
    );
    let worths = String::from_iter(worths.iter().map(|worth| format!("{worth:x}")));
    spelled(&format!("R1,C{states},S{},B{},NW{weights},{worths}", listed("rs")?, listed("rb")?))
}

fn general_binary(text: &str) -> Result<Rule, String> {
    let fields = Fields::parse(text, &["c", "nm", "nn", "s", "b"])?;
    let weights =
        if fields.text("nn").is_some() { [0, 1, 0, 8, 0, 2, 0, 4, 0] } else { [128, 1, 2, 64, 0, 4, 32, 16, 8] };
    let answers = |key: &str| {
        let mut answers = Vec::new();
        for run in fields.text(key).unwrap_or_default().split_inclusive(['a', 'b']) {
            let count = run
                .strip_suffix(['a', 'b'])
                .and_then(|count| if count.is_empty() { Some(1) } else { count.parse().ok() });
            let count: u16 = count.ok_or("S and B take the letters a and b, each perhaps with a count before it")?;
            answers.resize((answers.len() + usize::from(count)).min(256), run.ends_with('b'));
        }
        Ok::<_, String>(answers)
    };
    let lives = [answers("b")?, answers("s")?];
    let lives =
        |cells| lives[usize::from(cells & Table::CENTRE != 0)].get(weighed(cells, &weights) as usize) == Some(&true);
    decaying(Table::from_fn(lives), fields.states("c")?)
}

fn neumann_binary(text: &str) -> Result<Rule, String> {
    let digits = Vec::from_iter(text.bytes().map(|digit| digit.wrapping_sub(b'0')));
    let is_whole =
        |states: u8, next: &[u8]| next.len() == usize::from(states).pow(5) && next.iter().all(|&state| state < states);
    match &digits[..] {
        [2, next @ ..] if is_whole(2, next) => {
            decaying(Table::from_fn(|cells| next[weighed(cells, &[0, 8, 0, 1, 16, 4, 0, 2, 0]) as usize] == 1), 2)
        }
        [3, next @ ..] if is_whole(3, next) => table::of_three_states(next),
        _ => Err("a rule of this game is 2 and 32 digits below that, or 3 and 243".into()),
    }
}

/// It is the usual Margolus rule unless the board or the cells tell the two apart.
fn blocks(text: &str, Board { size, highest_state }: &Board) -> Result<Rule, String> {
    let table = margolus::sixteen(text.strip_prefix("ms,d").ok_or("a rule of this game starts with MS,D")?)?;
    let is_corner_even = size.is_none_or(|(width, height)| width / 2 % 2 == 0 && height / 2 % 2 == 0);
    let states = usize::from(*highest_state.max(&1)) + 1;
    let start =
        if is_corner_even && states == 2 && table[0] == 0 { "M".into() } else { format!("MCellMargolus,C{states},") };
    spelled(&format!("{start}{}", margolus::spelling(&table)))
}
