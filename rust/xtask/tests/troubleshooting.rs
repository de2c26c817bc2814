//! Keeps the messages that docs/troubleshooting.md quotes in step with the source.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const SOURCES: [&str; 4] = [
    "rust/core/src",
    "rust/godot/src",
    "rust/postgres/src",
    "addons/ns_backpack",
];

fn in_repository(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    root.join(path)
}

/// The lines of code that have a string. One that a string continues on is joined to the last.
fn lines_with_strings() -> Vec<String> {
    let files = (SOURCES.iter())
        .flat_map(|folder| WalkDir::new(in_repository(folder)))
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "rs" || it == "gd"));
    let mut found = Vec::new();
    for file in files {
        let text = fs::read_to_string(file).unwrap();
        let code: Vec<_> = (text.lines().map(str::trim))
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !["//", "##", "# "].iter().any(|it| line.starts_with(it)))
            .collect();
        let joined = code.join("\n").replace("\\\n", "");
        let with_strings = joined.lines().filter(|line| line.contains('"'));
        found.extend(with_strings.map(String::from));
    }
    found
}

/// In `message`, `…` stands for any text.
fn says(line: &str, message: &str) -> bool {
    let mut parts = ["\""].into_iter().chain(message.split('…'));
    (parts.try_fold(line, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[test]
fn each_quoted_message_is_in_the_source() {
    let page = fs::read_to_string(in_repository("docs/troubleshooting.md")).unwrap();
    let entries: Vec<_> = page.lines().filter(|it| it.starts_with("- ")).collect();
    assert!(!entries.is_empty());
    let lines = lines_with_strings();
    for entry in entries {
        let message = entry.split('`').nth(1).expect(entry);
        let is_logged = lines.iter().any(|line| says(line, message));
        assert!(is_logged, "nothing logs {message:?}");
    }
}

#[test]
fn a_message_that_has_changed_is_noticed() {
    let line = r#"godot_error!("Item {name} cannot be used.");"#;
    assert!(says(line, "Item … cannot be used"));
    for other in ["Item … cannot be eaten", "used … Item", "godot_error"] {
        assert!(!says(line, other), "{other}");
    }
}
