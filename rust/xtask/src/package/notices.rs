//! The licences of other people's code in the library, gathered from its crates and the toolchain.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{MetadataCommand, Package};

use super::ZipEntries;
use crate::error::{Result, TaskError};
use crate::{cross, files, library, process, shipped, workspace};

pub const FILE: &str = "THIRD_PARTY_NOTICES.txt";
const RUST_FILE: &str = "THIRD_PARTY_NOTICES_RUST.html";

const LICENCE_FILES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];
const RULE: &str = "------------------------------------------------------------------------";
const HEADING: &str = "\
Third-party notices for NsBackpack

The libraries in bin hold the following code, unmodified. Licence texts follow the list.";
const RUST: &str = "\
The Rust standard library
  Licence: MIT OR Apache-2.0, with parts under other permissive licences
  Source: https://github.com/rust-lang/rust";
/// godot-rust's crates have no licence file. The MPL asks only that a reader can find its text.
const MPL: (&str, &str) = ("MPL-2.0", "https://mozilla.org/MPL/2.0/");
/// Nor have those for macOS. Of their licences, this one asks for no text beside a binary.
const ZLIB: (&str, &str) = ("Zlib", "https://spdx.org/licenses/Zlib.html");

struct Crate {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    manifest_path: PathBuf,
}

/// Licence texts, each once, in the order in which they were met.
#[derive(Default)]
struct LicenceTexts(Vec<String>);

pub fn entries() -> Result<ZipEntries> {
    let (mut entries, mut texts) = (ZipEntries::new(), LicenceTexts::default());
    let mut sections = vec![HEADING.to_owned()];
    if let Some(notices) = rust_notices()? {
        entries.insert(RUST_FILE.into(), notices);
        sections.push(format!("{RUST}\n  Text: {RUST_FILE}"));
    } else {
        eprintln!("note: this Rust lacks its library's notices, which rustup's has");
        sections.push(format!("{RUST}\n  Text: COPYRIGHT in that source"));
    }
    for linked in linked_crates()? {
        sections.push(linked.describe(&mut texts)?);
    }
    for (number, text) in (1..).zip(texts.0) {
        sections.push(format!("{RULE}\nText {number}\n{RULE}\n\n{text}"));
    }
    entries.insert(FILE.into(), (sections.join("\n\n") + "\n").into());
    Ok(entries)
}

impl Crate {
    fn new(package: Package) -> Self {
        Self {
            name: package.name.to_string(),
            version: package.version.to_string(),
            license: package.license,
            repository: package.repository,
            manifest_path: package.manifest_path.into(),
        }
    }

    fn describe(&self, texts: &mut LicenceTexts) -> Result<String> {
        let unlicensed = || TaskError::NoLicence(self.name.clone());
        let licence = self.license.as_deref().ok_or_else(unlicensed)?;
        let folder = self.manifest_path.with_file_name("");
        let mut places = Vec::new();
        for file in files::list(&folder)?.iter().filter(|it| is_licence(it)) {
            places.push(texts.number(&files::read_text(&folder.join(file))?));
        }
        if places.is_empty() && licence == MPL.0 {
            places.push(MPL.1.into());
        }
        if places.is_empty() && licence.split(" OR ").any(|choice| choice == ZLIB.0) {
            places.push(ZLIB.1.into());
        }
        if places.is_empty() {
            return Err(unlicensed());
        }
        let source = self.repository.as_deref().ok_or_else(unlicensed)?;
        let commit = commit_of(&folder).map(|commit| format!(", commit {commit}"));
        Ok(format!(
            "{} {}\n  Licence: {licence}\n  Source: {source}{}\n  Text: {}",
            self.name,
            self.version,
            commit.unwrap_or_default(),
            places.join(", ")
        ))
    }
}

impl LicenceTexts {
    fn number(&mut self, text: &str) -> String {
        let text = text.trim_end().replace("\r\n", "\n");
        let known = self.0.iter().position(|known| *known == text);
        let index = known.unwrap_or_else(|| {
            self.0.push(text);
            self.0.len() - 1
        });
        (index + 1).to_string()
    }
}

fn is_licence(file: &Path) -> bool {
    let name = files::with_slashes(file).to_uppercase();
    LICENCE_FILES.iter().any(|start| name.starts_with(start))
}

/// What a published crate says that it was made from.
fn commit_of(folder: &Path) -> Option<String> {
    let origin = files::read(&folder.join(".cargo_vcs_info.json")).ok()?;
    let origin: serde_json::Value = serde_json::from_slice(&origin).ok()?;
    origin["git"]["sha1"].as_str().map(String::from)
}

/// The crates that are linked on any platform. The metadata alone cannot tell: it counts
/// the features of the whole workspace.
fn linked_crates() -> Result<Vec<Crate>> {
    let (mut tree, mut platforms) = (workspace::cargo(), Vec::new());
    tree.args(["tree", "--quiet", "--package", library::PACKAGE]);
    tree.args(["--edges=normal,no-proc-macro", "--prefix=none"]);
    for target in shipped::ALL.iter().flat_map(|library| library.targets) {
        tree.args(["--target", target]);
        platforms.push(format!("--filter-platform={target}"));
    }
    let tree = process::run_quietly(tree)?;
    let linked: BTreeSet<_> = (tree.iter())
        .filter_map(|line| line.trim_end_matches(" (*)").split_once(" v"))
        .collect();

    let mut metadata = MetadataCommand::new();
    metadata
        .current_dir(workspace::root())
        .other_options(platforms);
    let packages = metadata.exec()?.packages.into_iter();
    // The workspace's own crates have no source.
    let mut crates: Vec<_> = packages
        .filter(|it| it.source.is_some())
        .map(Crate::new)
        .collect();
    crates.retain(|it| linked.contains(&(&it.name, &it.version)));
    Ok(crates)
}

fn rust_notices() -> Result<Option<Vec<u8>>> {
    let sysroot = cross::sysroot(Command::new("rustc")).unwrap_or_default();
    let path = sysroot.join("share/doc/rust/COPYRIGHT-library.html");
    path.exists().then(|| files::read(&path)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(
        licence: &str,
        contents: &[(&str, &str)],
        texts: &mut LicenceTexts,
    ) -> Result<String> {
        let folder = files::scratch().unwrap();
        for (file, text) in contents {
            files::write(&folder.path().join(file), text).unwrap();
        }
        let linked = Crate {
            name: "gear".into(),
            version: "1.0.0".into(),
            license: Some(licence.into()),
            repository: Some("https://example.org/gear".into()),
            manifest_path: folder.path().join("Cargo.toml"),
        };
        linked.describe(texts)
    }

    #[test]
    fn every_licence_file_is_given_and_each_text_once() {
        let mut texts = LicenceTexts::default();
        let first = [("LICENSE-A", "a"), ("License.md", "b"), ("src/lib.rs", "c")];
        let first = describe("MIT", &first, &mut texts).unwrap();
        let second = describe("MIT", &[("COPYING", "b\r\n")], &mut texts).unwrap();
        assert!(first.ends_with("Text: 1, 2") && second.ends_with("Text: 2"));
        assert_eq!(texts.0, ["a", "b"]);
    }

    #[test]
    fn only_a_licence_that_allows_it_may_come_without_its_text() {
        let bare = |licence| describe(licence, &[], &mut LicenceTexts::default());
        assert!(bare("MPL-2.0").unwrap().ends_with(MPL.1));
        assert!(bare("Zlib OR MIT").unwrap().ends_with(ZLIB.1));
        assert!(bare("Zlib AND MIT").is_err());
        assert!(matches!(bare("MIT"), Err(TaskError::NoLicence(_))));
    }
}
