//! Follows resources to all that they need in order to load.
//!
//! Godot lists no dependencies for a GDScript, so it would export a fragment's script without that
//! script's base class.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{FileAccess, ProjectSettings, ResourceLoader};
use godot::prelude::*;

use crate::engine::resolve_uid;

/// The file of each global class.
type ClassFiles = BTreeMap<String, String>;

/// `paths`, what they need, what that needs, and so on.
pub fn with_all(paths: Vec<String>) -> BTreeSet<String> {
    let classes = class_files();
    let (mut found, mut waiting) = (BTreeSet::new(), paths);
    while let Some(path) = waiting.pop() {
        if found.contains(&path) || !FileAccess::file_exists(&path) {
            continue;
        }
        waiting.extend(match path.ends_with(".gd") {
            true => of_script(&path, &classes),
            false => of_resource(&path),
        });
        found.insert(path);
    }
    found
}

fn class_files() -> ClassFiles {
    let classes = ProjectSettings::singleton().get_global_class_list();
    let text = |class: &VarDictionary, key: &str| class.get_or_nil(key).stringify().to_string();
    let entry = |class| (text(&class, "class"), text(&class, "path"));
    classes.iter_shared().map(entry).collect()
}

/// The engine gives each as a path, or as `uid::type::path`.
fn of_resource(path: &str) -> Vec<String> {
    let entries = ResourceLoader::singleton().get_dependencies(path);
    let file = |entry: &GString| {
        let entry = entry.to_string();
        let mut parts = entry.split("::");
        resolve_uid(parts.next()?).or_else(|| parts.last().map(String::from))
    };
    entries.as_slice().iter().filter_map(file).collect()
}

/// The classes that a script names, and the files that it preloads or extends.
fn of_script(path: &str, classes: &ClassFiles) -> Vec<String> {
    let source = FileAccess::get_file_as_string(path).to_string();
    let lines = source.lines().map(str::trim);
    let code: String = (lines.filter(|line| !line.starts_with('#')))
        .flat_map(|line| [line, " "])
        .collect();
    let words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let named = words.filter_map(|word| classes.get(word).cloned());

    let folder = GString::from(path).get_base_dir();
    let locate = |name: &str| match name.contains("://") {
        true => resolve_uid(name),
        false => Some(folder.path_join(name).simplify_path().to_string()),
    };
    let quoted = ["preload(", "extends "].map(|start| code.split(start).skip(1));
    let quoted = quoted.into_iter().flatten().filter_map(leading_string);
    named.chain(quoted.filter_map(locate)).collect()
}

/// The text of the string literal that `code` starts with.
fn leading_string(code: &str) -> Option<&str> {
    let code = code.trim_start();
    let quote = code.chars().next().filter(|it| ['"', '\''].contains(it))?;
    code.split(quote).nth(1)
}
