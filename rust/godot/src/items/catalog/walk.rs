//! Lists the resource files under a folder.

use std::fs::{self, Metadata};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use godot::classes::{DirAccess, Os, ProjectSettings};
use godot::prelude::*;
use ns_backpack_tables::FileStamp;

/// Levels of subfolders. It also ends a loop of links that the disk cannot resolve.
const DEEPEST_FOLDER: usize = 32;
/// On the coarsest disks, two changes within this time can leave the same date.
const DATE_STEP: Duration = Duration::from_secs(2);
/// An export has a note of this kind in place of each file that it has converted.
pub(super) const REMAP: &str = ".remap";

/// A file's or a folder's name. Only a file has a stamp.
type FolderEntry = (String, Option<FileStamp>);

/// The `.tres` and `.res` files of it and its subfolders, in order, and under the names that they had before an
/// export. `ResourceLoader.list_directory()` would take a long look at each, icons too.
pub fn list_resources(folder: &str) -> Vec<(String, FileStamp)> {
    let mut files = Vec::new();
    if !folder.is_empty() {
        let list = if is_on_disk(folder) {
            list_on_disk
        } else {
            list_in_engine
        };
        walk(folder, list, &mut Vec::new(), &mut files);
    }
    // The engine follows a remap even if the file is there too, and its stamp is then the lesser.
    files.sort_by(|a, b| (&a.0, a.1 != FileStamp::Unknown).cmp(&(&b.0, b.1 != FileStamp::Unknown)));
    files.dedup_by(|a, b| a.0 == b.0);
    files
}

/// Once a pack is loaded, only the engine knows what `res://` has, and it reports no space left there.
pub(super) fn is_on_disk(folder: &str) -> bool {
    Os::singleton().has_feature("editor")
        && DirAccess::open(folder).is_some_and(|it| it.get_space_left() > 0)
}

fn walk(
    folder: &str,
    list: fn(&str) -> Vec<FolderEntry>,
    above: &mut Vec<Option<PathBuf>>,
    files: &mut Vec<(String, FileStamp)>,
) {
    let real = fs::canonicalize(to_disk_path(folder)).ok();
    // A link may lead back to a folder above it.
    if real.is_some() && above.contains(&real) {
        return;
    }
    if above.len() > DEEPEST_FOLDER {
        godot_warn!("{folder} is not read, as it is more than {DEEPEST_FOLDER} folders deep.");
        return;
    }
    above.push(real);
    let slash = if folder.ends_with('/') { "" } else { "/" };
    for (name, stamp) in list(folder) {
        match stamp {
            Some(stamp) => {
                let name = name.strip_suffix(REMAP).unwrap_or(&name);
                files.push(([folder, slash, name].concat(), stamp));
            }
            None => walk(&[folder, slash, &name].concat(), list, above, files),
        }
    }
    above.pop();
}

fn to_disk_path(folder: &str) -> PathBuf {
    String::from(&ProjectSettings::singleton().globalize_path(folder)).into()
}

fn is_resource(name: &str) -> bool {
    let name = name.strip_suffix(REMAP).unwrap_or(name);
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    extension.eq_ignore_ascii_case("tres") || extension.eq_ignore_ascii_case("res")
}

fn list_in_engine(folder: &str) -> Vec<FolderEntry> {
    let Some(mut access) = DirAccess::open(folder) else {
        return Vec::new();
    };
    let is_packed = folder.starts_with("res://");
    let stamp = if is_packed {
        FileStamp::Packed
    } else {
        FileStamp::Unknown
    };
    let mut entries = Vec::new();
    access.set_include_hidden(true);
    access.list_dir_begin();
    loop {
        match access.get_next().to_string() {
            name if name.is_empty() => return entries,
            name if access.current_is_dir() => entries.push((name, None)),
            name if is_resource(&name) => entries.push((name, Some(stamp))),
            _ => {}
        }
    }
}

fn list_on_disk(folder: &str) -> Vec<FolderEntry> {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    let describe = |entry: fs::DirEntry| {
        let (name, kind) = (
            entry.file_name().into_string().ok()?,
            entry.file_type().ok()?,
        );
        let metadata = match kind.is_symlink() {
            true => fs::metadata(entry.path()).ok()?,
            false if kind.is_dir() || is_resource(&name) => entry.metadata().ok()?,
            false => return None,
        };
        if metadata.is_dir() {
            return Some((name, None));
        }
        let bytes = metadata.len();
        let stamp = match last_change(&metadata).filter(|it| it.abs_diff(now) > DATE_STEP) {
            Some(changed) if !name.ends_with(REMAP) => FileStamp::Dated { bytes, changed },
            _ => FileStamp::Unknown,
        };
        is_resource(&name).then_some((name, Some(stamp)))
    };
    let entries = fs::read_dir(to_disk_path(folder)).into_iter().flatten();
    entries.filter_map(|it| describe(it.ok()?)).collect()
}

/// Unlike the date of modification, no tool that copies or unpacks a file can set this one back.
#[cfg(unix)]
fn last_change(metadata: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;
    let seconds = Duration::from_secs(metadata.ctime().try_into().ok()?);
    seconds.checked_add(Duration::from_nanos(metadata.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
fn last_change(metadata: &Metadata) -> Option<Duration> {
    metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()
}
