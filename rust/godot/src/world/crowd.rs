//! Looks at a crowd of moving world items a few times a second, instead of hearing of each in each step.
//!
//! A probe costs a call from the engine for each physics step. With thousands, a server that falls
//! behind runs more steps in each frame, and so falls further behind.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use ns_backpack_core::ItemId;

use super::item_view::WorldItemView;
use crate::pose::Pose;

/// Up to this many keep their probes, which also hear at once of a push or a move by a script.
const MOST_HEARD: usize = 128;

/// The items of one spawner whose probes are off.
#[derive(Default)]
pub struct Crowd(RefCell<BTreeMap<ItemId, Weak<WorldItemView>>>);

impl Crowd {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// Where each is now.
    pub fn poses(&self) -> Vec<(ItemId, Option<Pose>)> {
        let members = self.0.borrow();
        let look = |(id, view): (&ItemId, &Weak<WorldItemView>)| {
            Some((*id, Some(view.upgrade()?.pose()?)))
        };
        members.iter().filter_map(look).collect()
    }

    /// Takes in those that have `moved` since the last look, if they are many, and lets the rest go.
    pub fn regroup(
        &self,
        moved: &[(ItemId, Pose)],
        view_of: impl Fn(ItemId) -> Option<Rc<WorldItemView>>,
    ) {
        let (mut old, mut new) = (self.0.take(), BTreeMap::new());
        for &(id, pose) in moved.iter().filter(|_| moved.len() > MOST_HEARD) {
            let view = old.get(&id).map_or_else(|| view_of(id), Weak::upgrade);
            if let Some(view) = view.filter(|it| it.heap.look_ahead(pose)) {
                if old.remove(&id).is_none() {
                    view.set_probe_on(false);
                }
                new.insert(id, Rc::downgrade(&view));
            }
        }
        self.0.replace(new);
        for view in old.values().filter_map(Weak::upgrade) {
            view.set_probe_on(true);
        }
    }
}
