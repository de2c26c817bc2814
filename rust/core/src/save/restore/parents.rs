//! Makes a forest of whatever a file says about parents.

use std::collections::HashMap;

use crate::item::SavedItem;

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

/// Splits a list into its outermost items, each with all that is inside it.
pub(super) fn families(mut items: Vec<SavedItem>) -> Vec<Vec<SavedItem>> {
    let mut children = vec![Vec::new(); items.len()];
    let mut families = Vec::new();
    for (index, parent) in parents(&items).into_iter().enumerate() {
        // The numbers of a file may repeat, and these cannot.
        items[index].id = index as u64 + 1;
        items[index].parent = match parent {
            Parent::Entry(parent) => {
                children[parent].push(index);
                parent as u64 + 1
            }
            Parent::Root | Parent::Lost => {
                families.push(vec![index]);
                0
            }
        };
    }
    let gather = |mut members: Vec<usize>| {
        let mut next = 0;
        while let Some(member) = members.get(next) {
            members.extend(&children[*member]);
            next += 1;
        }
        members.into_iter().map(|at| items[at].clone()).collect()
    };
    families.into_iter().map(gather).collect()
}

/// Adds `items` to a list that is numbered from 1, and numbers them on.
pub(super) fn append(list: &mut Vec<SavedItem>, items: Vec<SavedItem>) {
    let first = list.len() as u64 + 1;
    for (index, (parent, item)) in parents(&items).into_iter().zip(items).enumerate() {
        let parent = match parent {
            Parent::Entry(parent) => first + parent as u64,
            Parent::Root | Parent::Lost => 0,
        };
        let id = first + index as u64;
        list.push(SavedItem { id, parent, ..item });
    }
}
