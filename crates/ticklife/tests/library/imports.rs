//! Holds the source to the map in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module or an item, such as `engine::tiles`. The crate's root is the empty path.
type ItemPath = Vec<String>;

#[derive(Default)]
struct Module {
    /// The paths that its code depends on, as they are written.
    imports: Vec<ItemPath>,
    /// The paths of its `use` declarations, public ones too. Other modules may reach these items through it.
    in_scope: Vec<ItemPath>,
}

/// The paths in a `use` tree, such as `a::{b,c::{d,e}}`, which has no blanks.
fn expand(tree: &str) -> Vec<ItemPath> {
    let (mut paths, mut prefixes, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, mark) in format!("{tree},").match_indices(['{', '}', ',']) {
        let part = &tree[start..at];
        if mark == "{" {
            prefixes.push(part);
        } else if !part.is_empty() {
            paths.push((prefixes.concat() + part).split("::").map(String::from).collect());
        }
        if mark == "}" {
            prefixes.pop();
        }
        start = at + 1;
    }
    paths
}

fn parse(source: &str) -> Module {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let (mut module, mut lines) = (Module::default(), code.lines().map(|line| line.split("//").next().unwrap()));
    let mut is_in_inner_module = false;
    while let Some(line) = lines.next() {
        is_in_inner_module = is_in_inner_module && line != "}" || line.starts_with("mod ") && line.ends_with('{');
        if is_in_inner_module && line.contains("super::") {
            // This names the file itself.
        } else if let Some((visibility, tree)) = line.trim().split_once("use ")
            && matches!(visibility, "" | "pub " | "pub(crate) " | "pub(super) ")
        {
            let mut tree = tree.to_owned();
            while !tree.ends_with(';') {
                tree += lines.next().unwrap();
            }
            let paths = expand(&tree.replace(" as ", "::").replace([' ', ';'], ""));
            // A public `use` only passes an item on, and needs nothing from it.
            module.imports.extend(paths.iter().filter(|_| visibility.is_empty()).cloned());
            module.in_scope.extend(paths);
        } else {
            let words = line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            let paths = words.filter(|word| word.starts_with("crate::") || word.starts_with("super::"));
            module.imports.extend(paths.flat_map(expand));
        }
    }
    module
}

fn read_modules(folder: &Path, path: &ItemPath, modules: &mut BTreeMap<ItemPath, Module>) {
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let own =
            if matches!(name, "mod" | "lib" | "main") { path.clone() } else { [&path[..], &[name.into()]].concat() };
        if name == "tests" {
            continue;
        } else if file.is_dir() {
            read_modules(&file, &own, modules);
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            modules.insert(own, parse(&fs::read_to_string(&file).unwrap()));
        }
    }
}

/// The module that defines what `path` names in the module `from`, unless that is in another crate.
fn definer(modules: &BTreeMap<ItemPath, Module>, from: &ItemPath, path: &ItemPath) -> Option<ItemPath> {
    let mut module = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if modules.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let passed_on = modules[&module].in_scope.iter().find(|other| other.last() == Some(name));
                return passed_on.map_or(Some(module.clone()), |other| definer(modules, &module, other));
            }
        }
    }
    Some(module)
}

/// Each pair of a file of a crate and another that it imports from.
fn imports(name: &str) -> BTreeSet<(ItemPath, ItemPath)> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name).join("src"), &Vec::new(), &mut modules);
    let mut pairs = BTreeSet::new();
    for (from, module) in &modules {
        let imported = module.imports.iter().filter_map(|path| definer(&modules, from, path));
        pairs.extend(imported.filter(|to| to != from).map(|to| (from.clone(), to)));
    }
    pairs
}

#[test]
fn an_import_is_followed_to_the_file_that_defines_it() {
    let pair = |from, to| (expand(from).remove(0), expand(to).remove(0));
    // The first is written `crate::Pattern`, and the second `super::Square`.
    assert!(imports("ticklife").contains(&pair("engine::driver", "pattern")));
    assert!(imports("ticklife").contains(&pair("pattern::tree", "pattern::leaf")));
}

#[test]
fn a_module_imports_only_from_those_above_it_in_the_map() {
    let map = include_str!("../../../../docs/architecture.md").split("| Module | Job |").nth(1).unwrap();
    let rows = map.lines().skip(2).map_while(|row| row.split('|').nth(1));
    let order = Vec::from_iter(rows.flat_map(|names| names.split('`').skip(1).step_by(2)));
    let place = |module: &ItemPath| {
        order.iter().position(|name| *name == module[0]).unwrap_or_else(|| panic!("{module:?} is not in the map"))
    };
    let upward = Vec::from_iter(imports("ticklife").into_iter().filter(|(from, to)| place(to) > place(from)));
    assert_eq!(upward, []);
}

#[test]
fn engines_do_not_import_each_other() {
    let engine = |module: &ItemPath| {
        ["dense", "tiles", "hashlife"].into_iter().find(|name| module.starts_with(&["engine".into(), name.to_string()]))
    };
    let crosses = |(from, to): &(_, _)| engine(from).zip(engine(to)).is_some_and(|(from, to)| from != to);
    assert_eq!(Vec::from_iter(imports("ticklife").into_iter().filter(crosses)), []);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    ["ticklife", "ticklife-player", "ticklife-web", "ticklife-cli", "ticklife-py"]
        .into_iter()
        .for_each(assert_no_circle);
}

fn assert_no_circle(name: &str) {
    let mut left = imports(name);
    loop {
        // An import can be part of a circle only if one leads to it and another leads on from it.
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = left.iter().cloned().unzip();
        let before = left.len();
        left.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if left.len() == before {
            break;
        }
    }
    assert_eq!(left, BTreeSet::new(), "{name}");
}
