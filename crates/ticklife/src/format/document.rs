//! What a pattern file holds, and the formats that it can be in.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use num_bigint::BigUint;

use super::{Error, Warning, WarningKind};
use crate::message::{closest, quoted};
use crate::rule::Marking;
use crate::{Bounds, Pattern, Rule, Topology};

/// A pattern with all that a file can say about it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Document {
    /// The live cells.
    pub pattern: Pattern,
    /// The rule, which is Life unless the input names another.
    pub rule: Rule,
    /// The grid. Every live cell of a document that was read lies on it.
    pub topology: Topology,
    /// The generation that the cells are at.
    pub generation: BigUint,
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// The other comments, a line each.
    pub comments: Vec<String>,
    /// The input's own size and place: the whole rectangle of a matrix, a picture or a soup, the box in an RLE header
    /// grown to hold the cells, or else the bounds of the live cells.
    pub frame: Option<Bounds>,
    /// The format that it was read from. A built-in pattern or a soup has none.
    pub format: Option<Format>,
    /// What the reader dropped or had to assume.
    pub warnings: Vec<Warning>,
    /// The file that it was opened from.
    pub source: Option<PathBuf>,
    /// Whether the input holds more than this, such as a second pattern or cells outside its grid.
    pub is_excerpt: bool,
}

impl Document {
    /// A matrix whose rows are `states`, cut into lengths of `width`: a board with dead edges, centred on (0, 0).
    ///
    /// Under a rule of two states any byte but 0 is alive. Under B0 it must go through [`place`](Self::place).
    pub fn from_array(width: usize, states: &[u8], rule: Rule) -> Result<Self, crate::Error> {
        let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        let height = states.len().div_ceil(width.max(1));
        let topology = Topology::board(side(width), side(height))?;
        let cells = Pattern::from_array_in_layers(width, states, if rule.states() == 2 { 1 } else { usize::MAX });
        let pattern = cells.translate(-(width as i64 / 2), -(height as i64 / 2));
        Ok(Self { pattern, rule, topology, frame: topology.bounds(), format: Some(Format::Matrix), ..Self::default() })
    }

    /// Puts the cells under another rule. From History, Super or Investigator to a rule of two states, just the live cells
    /// are kept: those in odd states, or under Investigator in state 1.
    ///
    /// Fails, and changes nothing, if a cell has a state that the rule lacks.
    pub fn change_rule(&mut self, rule: Rule) -> Result<(), crate::Error> {
        if rule.drops_history_of(&self.rule) {
            // The second layer holds the even states, and each later one more of those above 2.
            let layers = if self.rule.logic().marking().is_some_and(Marking::has_trail) {
                2
            } else {
                self.pattern.layer_count()
            };
            self.pattern =
                (1..layers).fold(self.pattern.live(), |cells, layer| cells.difference(&self.pattern.layer(layer)));
        } else if usize::from(self.pattern.highest_state()) >= rule.states() {
            return Err(crate::Error::NoSuchState(self.pattern.highest_state()));
        }
        self.rule = rule;
        Ok(())
    }

    /// The true state of every cell of a rectangle, in reading order. Under B0 that may be the opposite of the stored one.
    pub fn to_array(&self, region: &Bounds) -> Result<Vec<u8>, crate::Error> {
        let mut states = self.pattern.to_array(region)?;
        if self.rule.background(&self.generation) != 0 {
            states.iter_mut().for_each(|state| *state ^= 1);
        }
        Ok(states)
    }

    /// Other cells under the same rule, on the same grid and at the same generation. The name and the comments stay behind.
    #[must_use]
    pub fn with_other_cells(&self, pattern: Pattern) -> Self {
        let Self { rule, topology, generation, format, .. } = self;
        Self {
            pattern,
            rule: rule.clone(),
            topology: *topology,
            generation: generation.clone(),
            format: *format,
            ..Self::default()
        }
    }

    /// A copy with no cells. Kept beside a universe, it carries the notes without holding the first cells in memory.
    #[must_use]
    pub fn without_cells(&self) -> Self {
        Self { pattern: Pattern::default(), ..self.clone() }
    }

    /// Adds a warning that is about no one line.
    pub(super) fn warn(&mut self, kind: WarningKind, warning: impl fmt::Display) {
        self.is_excerpt |= kind == WarningKind::Omission;
        self.warnings.push(Warning::new(kind, warning));
    }
}

/// A way to write a pattern down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `matrix`: rows of numbers, which make a board with dead edges.
    Matrix,
    /// `rle`: run-length encoding, the usual way to share a pattern.
    Rle,
    /// `cells`: plaintext, a picture in `.` and `O`. Other pictures and dbLife are read as this.
    Cells,
    /// `life106`: Life 1.06, a list of coordinates.
    Life106,
    /// `macrocell`: Golly's quadtree, which stores repeated parts once.
    Macrocell,
    /// `life105`: Life 1.05, blocks of `.` and `*`. It is only read.
    Life105,
    /// `mcell`: the format of Mirek's Cellebration. It is only read.
    MCell,
    /// `apgcode`: the name of an object in Catagolue, such as `xq4_153`. It is only read.
    Apgcode,
    /// `image`: a PNG, GIF, BMP or PBM file, with a cell for each pixel. It is only read.
    Image,
}

impl Format {
    const WRITTEN: [Self; 5] = [Self::Matrix, Self::Rle, Self::Cells, Self::Life106, Self::Macrocell];

    /// The format to write that a path's extension names, looking through a final `.gz`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        Self::from_extension(name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1)
    }

    fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "matrix" | "txt" => Some(Self::Matrix),
            "rle" => Some(Self::Rle),
            "cells" => Some(Self::Cells),
            "lif" | "life" | "life106" => Some(Self::Life106),
            "mc" | "macrocell" => Some(Self::Macrocell),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Matrix => "matrix",
            Self::Rle => "rle",
            Self::Cells => "cells",
            Self::Life106 => "life106",
            Self::Macrocell => "macrocell",
            Self::Life105 => "life105",
            Self::MCell => "mcell",
            Self::Apgcode => "apgcode",
            Self::Image => "image",
        }
    }

    /// Whether the two have one parser.
    pub(super) fn is_read_like(self, other: Self) -> bool {
        self == other || [self, other].iter().all(|format| matches!(format, Self::Life105 | Self::Life106))
    }
}

/// Parses the name or an extension of a format that can be written, in any case.
impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let names = Self::WRITTEN.map(Self::name);
        let wanted = match text.to_ascii_lowercase().as_str() {
            "plaintext" => Some(Self::Cells),
            name => Self::from_extension(name),
        };
        wanted.ok_or_else(|| {
            let advice = match closest(text, names) {
                Some(name) => format!("did you mean {name}?"),
                None => format!("choose from {}", names.join(", ")),
            };
            Error::new(format!("{} is not a format that can be written; {advice}", quoted(text)))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
