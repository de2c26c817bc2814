//! The zip's README and its copy of the manual.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::binary::Binary;
use super::{VERSION, ZipEntries};
use crate::error::Result;
use crate::{files, workspace};

const README: &str = include_str!("zip_readme.md");

pub fn entries(binaries: &[Binary]) -> Result<ZipEntries> {
    let docs = workspace::root().join("docs");
    let mut entries = ZipEntries::from([
        ("README.md".into(), readme(binaries).into()),
        // Keeps the pictures out of the user's imports and exports.
        ("docs/.gdignore".into(), Vec::new()),
    ]);
    for file in files::list(&docs)? {
        let path = docs.join(&file);
        let bytes = if files::has_extension(&file, "md") {
            without_links_to_the_repository(&files::read_text(&path)?).into()
        } else {
            files::read(&path)?
        };
        entries.insert(format!("docs/{}", files::with_slashes(&file)), bytes);
    }
    Ok(entries)
}

/// Each link and picture of a page: where it is in the text, and where it leads.
pub fn links(page: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    Parser::new(page)
        .into_offset_iter()
        .filter_map(|(event, range)| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some((range, dest_url.into_string()))
            }
            _ => None,
        })
}

fn readme(binaries: &[Binary]) -> String {
    let line = |binary: &Binary| format!("- {}: {}.", binary.library.name, binary.needs());
    let libraries: Vec<_> = binaries.iter().map(line).collect();
    README
        .replace("{version}", VERSION)
        .replace("{libraries}", &libraries.join("\n"))
}

/// The zip lacks the rest of the repository, so a link into it becomes a mention.
fn without_links_to_the_repository(page: &str) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for (range, target) in links(page) {
        let label = page[range.clone()].strip_prefix('[');
        let label = label.and_then(|rest| rest.split_once("]("));
        if let (Some(path), Some((label, _))) = (target.strip_prefix("../"), label) {
            text += &page[copied..range.start];
            text += &format!("{label} (`{path}` in the repository)");
            copied = range.end;
        }
    }
    text + &page[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_that_leave_the_manual_are_undone() {
        let kept = "[Guns](guns.md#reloading), `list[0](../a)`, ![a bag](images/bag.png)";
        assert_eq!(
            without_links_to_the_repository(&format!("[The fixture](../rust/a.ron), {kept}")),
            format!("The fixture (`rust/a.ron` in the repository), {kept}")
        );
    }
}
