//! Makes a forest of whatever a file says about parents.

use std::collections::HashMap;

use super::format::SavedItem;

/// What holds an entry of a list.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parent {
    Root,
    Entry(usize),
    /// It is missing from the list, or is its own ancestor.
    Lost,
}

/// The parent of each item. Of several items with one id, the first is the parent.
pub(super) fn parents(items: &[SavedItem]) -> Vec<Parent> {
    // The keys are a stranger's, so the hash must be one that cannot be made to collide.
    let mut by_id = HashMap::new();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| item.id != 0) {
        by_id.entry(item.id).or_insert(index);
    }
    let parent = |item: &SavedItem| match item.parent {
        0 => Parent::Root,
        id => by_id.get(&id).map_or(Parent::Lost, |at| Parent::Entry(*at)),
    };
    let mut parents: Vec<_> = items.iter().map(parent).collect();
    break_cycles(&mut parents);
    parents
}

/// Walks up from each entry, and cuts the link at which a walk meets itself.
fn break_cycles(parents: &mut [Parent]) {
    let mut first_walk = vec![None; parents.len()];
    for walk in 0..parents.len() {
        let mut at = walk;
        while first_walk[at].is_none() {
            first_walk[at] = Some(walk);
            let Parent::Entry(parent) = parents[at] else {
                break;
            };
            if first_walk[parent] == Some(walk) {
                parents[parent] = Parent::Lost;
            }
            at = parent;
        }
    }
}
