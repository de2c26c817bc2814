//! Holds what docs/demo.md says of the homestead's scripts, by reading them.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

const OWN_FOLDER: &str = "res://examples/homestead/";

/// The path and the text of each of its files that has one of these extensions.
fn read(extensions: &[&str]) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files: Vec<_> = WalkDir::new(root.join("godot-project/examples/homestead"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| (path.extension()).is_some_and(|own| extensions.iter().any(|it| own == *it)))
        .map(|path| {
            (
                path.display().to_string(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect();
    assert!(!files.is_empty());
    files
}

#[test]
fn its_scripts_have_under_400_lines_with_blank_ones_and_comments() {
    let scripts = read(&["gd"]);
    let lines: usize = scripts.iter().map(|(_, text)| text.lines().count()).sum();
    assert!(lines < 400, "{lines} lines");
}

#[test]
fn it_has_no_rpc_and_calls_nothing_private() {
    for (path, text) in read(&["gd"]) {
        for banned in ["rpc", "send_bytes", "put_packet", "._", "\"_"] {
            assert!(!text.contains(banned), "{path} has {banned}");
        }
    }
}

#[test]
fn it_has_no_script_but_those_and_the_addons_public_ones() {
    for (path, text) in read(&["gd", "tscn", "tres"]) {
        for banned in ["type=\"GDScript\"", "/internal/"] {
            assert!(!text.contains(banned), "{path} has {banned}");
        }
        for (at, _) in text.match_indices("res://") {
            let is_in = |folder| text[at..].starts_with(folder);
            let is_allowed = is_in(OWN_FOLDER) || is_in("res://addons/ns_backpack/");
            assert!(is_allowed, "{path} needs a file of another game");
        }
    }
}
