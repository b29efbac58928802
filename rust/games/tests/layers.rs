//! Imports point one way: no game uses another, and no file of a game leads back to itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// For each module, by its path from the crate's root, its source or the modules that it uses.
type ByModule<T> = BTreeMap<Vec<String>, T>;

fn read_sources(path: &Path, module: &[String], sources: &mut ByModule<String>) {
    for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let name = entry.file_stem().unwrap().to_str().unwrap();
        let inner = [module, &[name.to_owned()]].concat();
        if entry.is_dir() {
            read_sources(&entry, &inner, sources);
        } else {
            let module = if ["mod", "lib"].contains(&name) { module.to_vec() } else { inner };
            sources.insert(module, fs::read_to_string(&entry).unwrap());
        }
    }
}

/// Every path in `source` outside its comments and unit tests, with `a::{b, c}` as `a::b` and `a::c`.
fn paths(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|&line| line != "#[cfg(test)]");
    let code = lines.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
    let code = code.replace("pub(super)", "pub");
    let (mut paths, mut groups) = (Vec::new(), vec![String::new()]);
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    for piece in code.split_inclusive(|letter| !is_in_path(letter)) {
        let path = groups.last().unwrap().clone() + piece.trim_end_matches(|letter| !is_in_path(letter));
        if piece.ends_with("::{") {
            groups.push(path);
            continue;
        }
        if piece.ends_with('}') && groups.len() > 1 {
            groups.pop();
        }
        if path.contains("::") && !path.ends_with("::") {
            paths.push(path);
        }
    }
    paths
}

fn imports(sources: &ByModule<String>) -> ByModule<BTreeSet<Vec<String>>> {
    let resolve = |from: &Vec<String>, path: &str| {
        let mut module = from.clone();
        for name in path.split("::") {
            match name {
                "self" => {}
                "super" => drop(module.pop()),
                "crate" => module.clear(),
                _ if sources.contains_key(&[&module[..], &[name.into()]].concat()) => {
                    module.push(name.into())
                }
                _ => break,
            }
        }
        module
    };
    let used = |from, source| paths(source).into_iter().map(move |path| resolve(from, &path));
    (sources.iter())
        .map(|(from, source)| (from.clone(), used(from, source).filter(|to| to != from).collect()))
        .collect()
}

/// The modules that are in a circle of imports, or use one that is.
fn tangled(sources: &ByModule<String>) -> Vec<String> {
    let mut left = imports(sources);
    while let Some((lowest, _)) = left.iter().find(|(_, used)| !used.iter().any(|to| left.contains_key(to))) {
        left.remove(&lowest.clone());
    }
    left.keys().map(|module| module.join("::")).collect()
}

fn sources() -> ByModule<String> {
    let mut sources = ByModule::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    sources
}

#[test]
fn no_imports_form_a_circle() {
    assert_eq!(tangled(&sources()), [""; 0]);
}

#[test]
fn no_game_uses_another() {
    for (from, used) in imports(&sources()).iter().filter(|(from, _)| !from.is_empty()) {
        for to in used {
            assert!(to.first() == from.first() || *to == ["setup"], "{from:?} uses {to:?}");
        }
    }
}

#[test]
fn the_check_sees_every_way_to_close_a_circle() {
    let with_board = |source: &str| {
        let files =
            [("pig", "mod board;"), ("pig::rules", "use super::board::Board;"), ("pig::board", source)];
        tangled(&files.map(|(path, code)| (path.split("::").map(Into::into).collect(), code.into())).into())
    };
    assert_eq!(with_board("use super::{GOAL, Pig}; // super::rules::World"), [""; 0]);
    for source in [
        "use super::rules::World;",
        "use super::{\n    GOAL, rules,\n};",
        "fn play() { super::rules::play() }",
        "use crate::pig::{rules::{Next, World}, GOAL};",
    ] {
        assert_eq!(with_board(source), ["pig::board", "pig::rules"], "{source}");
    }
}
