//! Notices edits of the resources that a cache was read from.
//!
//! A setter reports itself. An array or dictionary is changed in place without a word, but a script
//! must get it first. So its getter makes the resource a suspect, and hashes settle the matter.

use std::any::TypeId;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::obj::WithBaseField;
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A class that `resource!` has declared.
pub trait Watchable: WithBaseField<Base = Resource> {
    /// Of what its arrays and dictionaries hold.
    fn hash_collections(&self) -> u64;
}

struct WatchedResource {
    hash: u64,
    rehash: fn(InstanceId) -> Option<u64>,
    /// The count of edits at its last one.
    edited_at: u64,
    /// The [`EditWatch`]es that have it.
    holders: usize,
}

struct EditLog {
    watched: FxHashMap<InstanceId, WatchedResource>,
    suspects: FxHashSet<InstanceId>,
    count: u64,
}

/// The engine is never called while this is locked.
static LOG: Mutex<EditLog> = Mutex::new(EditLog {
    watched: FxHashMap::with_hasher(FxBuildHasher),
    suspects: FxHashSet::with_hasher(FxBuildHasher),
    count: 0,
});

fn log() -> MutexGuard<'static, EditLog> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a script that gets a property of this type shares it with the resource.
pub fn is_collection<T: GodotConvert<Via: 'static>>() -> bool {
    [TypeId::of::<AnyArray>(), TypeId::of::<AnyDictionary>()].contains(&TypeId::of::<T::Via>())
}

/// Watches it as it is now, and gives its id.
pub fn watch<T: Watchable>(resource: &Gd<T>) -> InstanceId {
    let id = resource.instance_id();
    let is_watched = log().watched.contains_key(&id);
    if !is_watched {
        let watched = WatchedResource {
            hash: resource.bind().hash_collections(),
            rehash: |id| {
                let resource = Gd::<T>::try_from_instance_id(id).ok()?;
                Some(resource.bind().hash_collections())
            },
            edited_at: 0,
            holders: 0,
        };
        log().watched.entry(id).or_insert(watched);
    }
    id
}

pub fn watch_only(ids: &FxHashSet<InstanceId>) {
    (log().watched).retain(|id, it| it.holders > 0 || ids.contains(id));
}

pub fn note_edit(id: InstanceId) {
    let log = &mut *log();
    if let Some(watched) = log.watched.get_mut(&id) {
        log.count += 1;
        watched.edited_at = log.count;
        // Its hash is out of date.
        log.suspects.insert(id);
    }
}

/// A script has got one of its collections.
pub fn suspect(id: InstanceId) {
    let mut log = log();
    if log.watched.contains_key(&id) {
        log.suspects.insert(id);
    }
}

/// How many edits there have been, those of the suspects included.
pub fn count() -> u64 {
    let suspects = std::mem::take(&mut log().suspects);
    for id in suspects {
        let rehash = log().watched.get(&id).map(|it| it.rehash);
        let hash = rehash.and_then(|rehash| rehash(id));
        let log = &mut *log();
        if let Some((watched, hash)) = log.watched.get_mut(&id).zip(hash)
            && watched.hash != hash
        {
            log.count += 1;
            (watched.hash, watched.edited_at) = (hash, log.count);
        }
    }
    log().count
}

/// Whether all of them are watched, and none was edited after [`count`] gave `since`.
pub fn are_unedited(ids: &[InstanceId], since: u64) -> bool {
    let log = log();
    (ids.iter()).all(|id| log.watched.get(id).is_some_and(|it| it.edited_at <= since))
}

/// Keeps resources watched for a cache other than the recipe book.
pub struct EditWatch {
    ids: Vec<InstanceId>,
    since: u64,
}

impl EditWatch {
    /// `ids` are what [`watch`] has just given.
    pub fn new(ids: Vec<InstanceId>) -> Self {
        let since = count();
        let watch = Self { ids, since };
        watch.count_holders(1);
        watch
    }

    pub fn is_unedited(&self) -> bool {
        count() == self.since || are_unedited(&self.ids, self.since)
    }

    fn count_holders(&self, change: isize) {
        let mut log = log();
        for id in &self.ids {
            if let Some(watched) = log.watched.get_mut(id) {
                watched.holders = watched.holders.saturating_add_signed(change);
            }
        }
    }
}

impl Drop for EditWatch {
    fn drop(&mut self) {
        self.count_holders(-1);
    }
}
