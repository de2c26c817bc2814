//! What is in the zip.

use std::fs::File;
use std::path::Path;

use zip::ZipArchive;

use crate::error::{At, Result};
use crate::files;
use crate::package::{self, manual, notices};
use crate::scoreboard::TestResults;
use crate::workspace::ADDON;

const REQUIRED: [&str; 9] = [
    "LICENSE",
    "README.md",
    notices::FILE,
    "csharp/NsObject.cs",
    "csharp/generated/NsBackpack.cs",
    "docs/.gdignore",
    "ns_backpack.gdextension",
    "plugin.cfg",
    "editor/plugin.gd",
];
/// Among them are a crate that Windows does without, and words from the crates' own files.
const CREDITED: [&str; 8] = [
    "\nThe Rust standard library\n",
    "\ngodot-core ",
    "Licence: MPL-2.0\n  Source: https://github.com/godot-rust/gdext, commit ",
    "\nlibc ",
    "\nron ",
    "Apache License",
    "Boost Software License",
    "Permission is hereby granted",
];
/// A macro, a crate of the tests, one of xtask, and the addon's own.
const NOT_CREDITED: [&str; 4] = ["\nsyn ", "\nproptest ", "\nclap ", "\nns-backpack"];

pub fn check(zip: &Path) -> Result<TestResults> {
    let project = files::scratch()?;
    files::unzip(zip, project.path())?;
    let addon = project.path().join(ADDON);
    let mut results = TestResults::default();
    results.add("package/contents::layout", layout(zip, &addon)?);
    results.add("package/contents::libraries", libraries(&addon)?);
    results.add("package/contents::notices", credits(&addon)?);
    results.add("package/contents::links", dead_links(&addon)?);
    Ok(results)
}

fn layout(zip: &Path, addon: &Path) -> Result<Vec<String>> {
    let archive = ZipArchive::new(File::open(zip).at(zip)?).at(zip)?;
    let strays = (archive.file_names())
        .filter(|name| !Path::new(name).starts_with(ADDON) || name.contains('\\'))
        .map(|name| format!("{name} is not in {ADDON}"));
    let missing = (REQUIRED.iter())
        .filter(|file| !addon.join(file).is_file())
        .map(|file| format!("{file} is missing"));
    Ok(strays.chain(missing).collect())
}

fn libraries(addon: &Path) -> Result<Vec<String>> {
    let (folder, mut problems) = (addon.join("bin"), Vec::new());
    let readme = files::read_text(&addon.join("README.md"))?;
    let binaries = package::gather(&folder)?;
    if files::list(&folder)?.len() != binaries.len() {
        problems.push("bin has a file that is no platform's library".into());
    }
    for binary in binaries {
        let (library, needs) = (binary.library.file, binary.needs());
        if binary.has_symbols {
            problems.push(format!("{library} is not stripped"));
        }
        if !readme.contains(&format!("{}: {needs}", binary.library.name)) {
            problems.push(format!("the README does not say that {library} {needs}"));
        }
    }
    Ok(problems)
}

fn credits(addon: &Path) -> Result<Vec<String>> {
    let text = files::read_text(&addon.join(notices::FILE))?;
    let absent = CREDITED.iter().filter(|words| !text.contains(*words));
    let present = NOT_CREDITED.iter().filter(|words| text.contains(*words));
    let absent = absent.map(|words| format!("the notices lack {words:?}"));
    let present = present.map(|words| format!("the notices have {words:?}"));
    Ok(absent.chain(present).collect())
}

fn dead_links(addon: &Path) -> Result<Vec<String>> {
    let mut problems = Vec::new();
    for page in files::list(addon)? {
        if !files::has_extension(&page, "md") {
            continue;
        }
        let path = addon.join(&page);
        for (_, target) in manual::links(&files::read_text(&path)?) {
            if !target.contains("://") && !leads_somewhere(&path, &target) {
                problems.push(format!("{} has a dead link to {target}", page.display()));
            }
        }
    }
    Ok(problems)
}

fn leads_somewhere(page: &Path, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = match file {
        "" => page.into(),
        file => page.with_file_name(file),
    };
    if anchor.is_empty() {
        return path.exists();
    }
    let text = files::read_text(&path).unwrap_or_default();
    let mut headings = text.lines().filter(|line| line.starts_with('#'));
    headings.any(|heading| anchor_of(heading) == anchor)
}

fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase();
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
    words.replace(is_dropped, "").replace(' ', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_to_a_missing_page_or_heading_is_dead() {
        let addon = files::scratch().unwrap();
        let links = "[a](docs/b.md#loot-and-drops) [b](docs/b.md#loot) ![c](c.png) [d](#title)";
        files::write(&addon.path().join("a.md"), format!("# Title\n{links}")).unwrap();
        files::write(&addon.path().join("docs/b.md"), "## Loot, and `drops`").unwrap();
        assert_eq!(
            dead_links(addon.path()).unwrap(),
            ["docs/b.md#loot", "c.png"].map(|to| format!("a.md has a dead link to {to}"))
        );
    }
}
