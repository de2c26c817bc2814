//! How long a change takes a player. It is read off the change itself, so that no way of moving
//! items can load a magazine or put armour on in no time.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::commit::{Change, Inventory};
use crate::item::{Handling, Item};

/// What makes a change take time.
pub(super) struct Effort {
    pub seconds: f64,
    /// The first item that needs any, as it will be.
    pub item: (Inventory, Item),
}

/// `None` if these writes take no time. Rounds that leave count only when `is_unloading`, since a
/// reload takes one out too.
pub(super) fn measure(writes: &[Change], is_unloading: bool) -> Option<Effort> {
    let (mut effort, mut seen) = (None, FxHashSet::default());
    for write in writes
        .iter()
        .filter(|it| it.inventory.tree().has_abilities())
    {
        let tree = write.inventory.tree();
        let arrivals = LazyCell::new(|| {
            let new = write.items.iter().filter(|it| it.before.is_none());
            FxHashSet::from_iter(new.map(|it| it.id))
        });
        for change in &write.items {
            let is_timed = |it: &&Item| it.definition().abilities().handling != Handling::default();
            let Some(item) = tree
                .item(change.id)
                .filter(is_timed)
                .filter(|it| seen.insert(it.id))
            else {
                continue;
            };
            let handling = item.definition().abilities().handling;
            let before = change.before.as_ref().map(|it| &it.item);
            let came_along = || arrivals.contains(&item.location.parent);
            let is_put_on = item.location.slot().is_some()
                && before.map_or_else(|| !came_along(), |it| it.location != item.location);
            let (old, new) = (
                before.unwrap_or(item).rounds().count(),
                item.rounds().count(),
            );
            let seconds = handling.load.get() * new.saturating_sub(old) as f64
                + handling.unload.get()
                    * (u64::from(is_unloading) * old.saturating_sub(new)) as f64
                + handling.equip.get() * f64::from(is_put_on);
            if seconds > 0.0 {
                let first = || Effort {
                    seconds: 0.0,
                    item: (write.inventory.clone(), item.clone()),
                };
                effort.get_or_insert_with(first).seconds += seconds;
            }
        }
    }
    effort
}
