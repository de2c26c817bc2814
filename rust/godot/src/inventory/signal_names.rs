//! The names of an inventory's signals.

use std::sync::Arc;

use godot::prelude::*;

use crate::name_cache::NameCache;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemSignal {
    Added,
    Removed,
    Moved,
    Changed,
}

pub struct SignalNames {
    pub changed: StringName,
    item_added: StringName,
    item_removed: StringName,
    item_moved: StringName,
    item_changed: StringName,
    pub part_fitted: StringName,
    pub synced: StringName,
}

impl SignalNames {
    pub fn of(&self, signal: ItemSignal) -> &StringName {
        match signal {
            ItemSignal::Added => &self.item_added,
            ItemSignal::Removed => &self.item_removed,
            ItemSignal::Moved => &self.item_moved,
            ItemSignal::Changed => &self.item_changed,
        }
    }

    /// Those that tell of contents.
    pub fn of_contents(&self) -> [&StringName; 5] {
        [
            &self.changed,
            &self.item_added,
            &self.item_removed,
            &self.item_moved,
            &self.item_changed,
        ]
    }

    pub fn shared() -> Arc<Self> {
        static CACHE: NameCache<SignalNames> = NameCache::new();
        CACHE.get_or_init(|| Self {
            changed: "changed".into(),
            item_added: "item_added".into(),
            item_removed: "item_removed".into(),
            item_moved: "item_moved".into(),
            item_changed: "item_changed".into(),
            part_fitted: "part_fitted".into(),
            synced: "synced".into(),
        })
    }
}
