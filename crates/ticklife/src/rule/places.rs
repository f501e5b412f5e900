//! Finding the rule that a name stands for.

use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::file::{Contents, Definition};
use super::{Logic, Origin, Rule, RuleError, names, notation, without_grid};
use crate::Topology;
use crate::message::printable;

/// The longest `.rule` file.
pub(crate) const MOST_FILE_BYTES: u64 = 64 << 20;

/// Those of a rule's file, and of the two kinds that Golly had before it.
pub(crate) const RULE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Where Golly may be installed.
pub(crate) const GOLLY_FOLDERS: [&str; 3] = ["/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly"];

/// Where `.rule` files may be, besides an installed Golly, in the order in which they are tried.
#[derive(Clone, Default)]
pub(crate) struct Places {
    /// Definitions that came with a pattern, each with its name.
    pub enclosed: Vec<(String, Definition)>,
    /// Definitions that the caller has given.
    pub given: Vec<(String, Definition)>,
    pub folders: Vec<PathBuf>,
}

/// The folders in which Golly keeps its user's rules and its own, if they exist.
fn golly_folders() -> Vec<PathBuf> {
    let under = |variable: &str, path: &str| env::var_os(variable).map(|base| Path::new(&base).join(path));
    let own = [
        under("HOME", ".golly/Rules"),
        under("HOME", "Library/Application Support/Golly/Rules"),
        under("APPDATA", "Golly/Rules"),
    ];
    let supplied = GOLLY_FOLDERS.map(|folder| Path::new(folder).join("Rules"));
    own.into_iter().flatten().chain(supplied).filter(|folder| folder.is_dir()).collect()
}

/// A rule's file without its extension. With no separator left in it, it cannot name anything outside a folder.
pub(super) fn stem(name: &str) -> String {
    name.replace(['/', '\\', ':'], "_")
}

fn read_from(folders: &[PathBuf], name: &str) -> Result<Option<Definition>, RuleError> {
    let kinds = folders.iter().flat_map(|folder| RULE_EXTENSIONS.map(|extension| (folder, extension)));
    let mut paths = kinds.map(|(folder, extension)| (folder.join(format!("{}.{extension}", stem(name))), extension));
    let Some((path, extension)) = paths.find(|(path, _)| path.is_file()) else { return Ok(None) };
    let source = printable(&path.display().to_string());
    let bytes = match fs::metadata(&path) {
        Ok(metadata) if metadata.len() > MOST_FILE_BYTES => Err("a rule's file can be at most 64 MiB".into()),
        _ => fs::read(&path).map_err(|error| error.to_string()),
    };
    let bytes = bytes.map_err(|cause| RuleError::new(format!("{source}: {cause}")))?;
    let definition = Definition { source, text: Definition::decode(&bytes), first_line: 1, is_enclosed: false };
    Ok(Some(definition.of_kind(name, extension)))
}

/// Whether a name stands for another rule than the one in `file`, wherever that file is not at hand.
fn means_another(name: &str, built_in: Option<Rule>, file: &Definition, logic: &Logic) -> bool {
    let supplied = read_from(&golly_folders(), name).ok().flatten();
    // Golly's own file for a built-in name is that rule, though it may be spelled out as another kind of logic.
    match (supplied.map(|supplied| supplied.text == file.text), built_in) {
        (Some(true), _) => false,
        (_, Some(built_in)) => built_in.logic != *logic,
        (is_same, None) => is_same.is_some(),
    }
}

impl Places {
    /// The folders that were given, and then those in `TICKLIFE_RULES`.
    pub fn new(given: &[PathBuf]) -> Self {
        let listed = env::var_os("TICKLIFE_RULES");
        let listed = listed.iter().flat_map(env::split_paths).filter(|folder| *folder != PathBuf::new());
        Self { folders: given.iter().cloned().chain(listed).collect(), ..Self::default() }
    }

    /// The rule in text such as `WireWorld:T64,64`.
    ///
    /// A notation always means itself. The user's file goes before any name, and Golly's before all but the best known.
    pub fn rule(&self, text: &str) -> Result<Rule, RuleError> {
        let name = without_grid(text);
        if name.is_empty() || name.contains(|c: char| c.is_control() && !c.is_whitespace()) {
            return Err(RuleError::invalid(
                "rule",
                name,
                if name.is_empty() { "it is empty" } else { "it is not text" },
            ));
        }
        let spelled = notation::parse(name);
        let mut given = self.definition(name)?;
        let known = spelled.clone().and_then(Result::ok);
        let is_spelled = known.is_some();
        let known = known.or_else(|| super::notation::rule_named(name));
        if !is_spelled && given.is_none() && !names::is_well_known(name) {
            given = read_from(&golly_folders(), name)?;
        }
        let Contents { logic, colours, neighbours } =
            given.as_ref().map(Definition::parse).transpose()?.unwrap_or_default();
        // Logic of another kind may be the same rule spelled out, as Golly's `LifeHistory.rule` is.
        let contradicts = |own: &Logic, spelled: &Logic| discriminant(own) == discriminant(spelled) && own != spelled;
        if let (Some(own), Some(spelled), Some(file), true) = (&logic, &known, &given, is_spelled)
            && contradicts(own, &spelled.logic)
        {
            return Err(file.error(0, &format!("its name is the notation of {spelled}, but it holds another rule")));
        }
        let mut rule = match (logic.filter(|_| !is_spelled).zip(given.clone()), known) {
            (Some((logic, mut file)), known) => {
                file.is_enclosed |= means_another(name, known, &file, &logic);
                Rule { origin: Origin::File(file.into()), neighbours, ..Rule::extended(logic, name) }
            }
            (None, Some(known)) => known,
            (None, None) => return Err(self.refusal(name, given, spelled.and_then(Result::err))),
        };
        let colours = colours.or_else(|| rule.definition().and_then(|_| self.shared_colours(name)));
        rule.colours = colours.map(Into::into).or(rule.colours);
        Ok(rule)
    }

    /// The rule in such text, and its grid if it names one.
    pub fn rule_and_grid(&self, text: &str) -> Result<(Rule, Option<Topology>), RuleError> {
        let rule = self.rule(text)?;
        rule.grid_in(text).map(|grid| (rule, grid))
    }

    fn enclosed(&self, name: &str) -> Option<&Definition> {
        self.enclosed.iter().find(|(own, _)| stem(own) == stem(name)).map(|(_, definition)| definition)
    }

    fn definition(&self, name: &str) -> Result<Option<Definition>, RuleError> {
        let given = self.given.iter().find(|(own, _)| stem(own).eq_ignore_ascii_case(&stem(name)));
        match self.enclosed(name).or(given.map(|(_, definition)| definition)) {
            Some(definition) => Ok(Some(definition.clone())),
            None => read_from(&self.folders, name),
        }
    }

    /// `Foo-bar` borrows from `Foo-shared`. Colours are not worth failing for.
    fn shared_colours(&self, name: &str) -> Option<super::colours::Given> {
        let shared = format!("{}-shared", name.rsplit_once('-')?.0);
        let definition = self.definition(&shared).ok()?.or_else(|| read_from(&golly_folders(), &shared).ok()?)?;
        definition.parse().ok()?.colours
    }

    fn refusal(&self, name: &str, file: Option<Definition>, misspelling: Option<String>) -> RuleError {
        if let Some(file) = file {
            file.error(0, "it has neither a @TABLE nor a @TREE")
        } else if name.ends_with(".rule") {
            RuleError::invalid("rule", name, "give its name without .rule, and its folder apart from that")
        } else if let Some(cause) = misspelling {
            RuleError::invalid("rule", name, &cause)
        } else {
            let folders = [&self.folders[..], &golly_folders()].concat();
            let files = folders.iter().flat_map(fs::read_dir).flatten().flatten();
            let files = Vec::from_iter(
                files.filter_map(|file| Some(printable(file.file_name().to_str()?.strip_suffix(".rule")?))),
            );
            let shown = folders.iter().map(|folder| printable(&folder.display().to_string()));
            let enclosed = (!self.enclosed.is_empty()).then(|| "the input itself".into());
            RuleError::unknown(name, names::suggestion(name, &files), &Vec::from_iter(shown.chain(enclosed)))
        }
    }
}
