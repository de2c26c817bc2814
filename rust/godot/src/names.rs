//! The names that every change needs. Making a `StringName` takes a global lock and a lookup.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use godot::prelude::*;

use crate::hooks::Hook;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemSignal {
    Added,
    Removed,
    Moved,
    Changed,
}

pub struct Names {
    /// In the order of [`Hook`].
    pub hooks: [StringName; Hook::NAMES.len()],
    pub changed: StringName,
    item_added: StringName,
    item_removed: StringName,
    item_moved: StringName,
    item_changed: StringName,
    pub part_fitted: StringName,
    pub synced: StringName,
}

impl Names {
    pub fn of(&self, signal: ItemSignal) -> &StringName {
        match signal {
            ItemSignal::Added => &self.item_added,
            ItemSignal::Removed => &self.item_removed,
            ItemSignal::Moved => &self.item_moved,
            ItemSignal::Changed => &self.item_changed,
        }
    }

    /// Not a plain static, which would outlive the engine and be reported as a leak.
    pub fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<Names>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        shared.upgrade().unwrap_or_else(|| {
            let names = Arc::new(Self {
                hooks: std::array::from_fn(|hook| Hook::NAMES[hook].into()),
                changed: "changed".into(),
                item_added: "item_added".into(),
                item_removed: "item_removed".into(),
                item_moved: "item_moved".into(),
                item_changed: "item_changed".into(),
                part_fitted: "part_fitted".into(),
                synced: "synced".into(),
            });
            *shared = Arc::downgrade(&names);
            names
        })
    }
}
