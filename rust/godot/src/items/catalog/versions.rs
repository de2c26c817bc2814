//! Notices that a file has changed under a resource that the game holds. The engine does not read it
//! again, and a mod would otherwise fail in silence.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;

use super::index::stored_path;
use super::registry::key_of;
use crate::engine::in_editor;

/// The resource that each file gave, and a hash of the file at that time.
type FileVersions = BTreeMap<String, (InstanceId, String)>;

static VERSIONS: Mutex<FileVersions> = Mutex::new(BTreeMap::new());

fn lock() -> MutexGuard<'static, FileVersions> {
    VERSIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn forget_versions() {
    lock().clear();
}

/// The first call for a resource notes its version.
pub fn warn_if_replaced(resource: &Gd<Resource>) {
    let path = resource.get_path().to_string();
    if in_editor() || path.is_empty() || key_of(resource).is_none() {
        return;
    }
    let hash = FileAccess::get_md5(&stored_path(&path)).to_string();
    let version = (resource.instance_id(), hash);
    let before = lock().insert(path.clone(), version.clone());
    if before.is_some_and(|(instance, hash)| instance == version.0 && hash != version.1) {
        godot_warn!(
            "{path} has changed, but the game is using the old one, which stays. Load resource \
             packs before the scenes and scripts that use their items."
        );
    }
}

/// The files whose versions are noted, and that the engine would not read again.
pub(super) fn held_files() -> Vec<String> {
    let mut paths = Vec::from_iter(lock().keys().cloned());
    paths.retain(|path| ResourceLoader::singleton().has_cached(path));
    paths
}
