//! Imports point one way: each module of `lib.rs` uses only those declared before it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] = ["util", "game", "step", "engine", "bots", "run", "play", "batch", "dynamic"];
/// Exported macros live at the root, whichever layer defines them.
const MACROS: [&str; 5] = ["ensure", "ids", "stored", "with_players", "zip_fields"];

fn source_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| source_files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The paths from the crate's root in a file `depth` modules below it that lead to no earlier layer.
///
/// `crate::{..}` and the root's re-exports count too, since they would hide where an import goes.
fn upward_paths(layer: &str, depth: usize, source: &str) -> Vec<String> {
    let allowed = &LAYERS[..=LAYERS.iter().position(|&known| known == layer).expect("a module is in LAYERS")];
    let code: String =
        source.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let first_names = code.split("crate::").skip(1).map(|path| {
        path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap().to_owned()
    });
    first_names.filter(|name| !allowed.contains(&name.as_str()) && !MACROS.contains(&name.as_str())).collect()
}

#[test]
fn no_import_runs_against_the_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in source_files(&root).into_iter().filter(|file| *file != root.join("lib.rs")) {
        let module = file.strip_prefix(&root).unwrap().with_extension("");
        let names: Vec<_> =
            module.iter().map(|name| name.to_str().unwrap()).filter(|&name| name != "mod").collect();
        let upward = upward_paths(names[0], names.len(), &fs::read_to_string(&file).unwrap());
        assert!(upward.is_empty(), "{} reaches up to {upward:?}", file.display());
    }
}

#[test]
fn the_check_sees_every_way_to_reach_up() {
    assert_eq!(upward_paths("step", 2, "use crate::game::Seat;\nuse super::History;"), [""; 0]);
    assert_eq!(upward_paths("step", 2, "use crate::bots::Bot;"), ["bots"]);
    assert_eq!(upward_paths("step", 2, "let bot = super::super::bots::Bot::RANDOM;"), ["bots"]);
    assert_eq!(upward_paths("game", 2, "use crate::AnyEngine;"), ["AnyEngine"]);
    assert_eq!(upward_paths("game", 2, "use crate::{run, util};"), [""]);
}
