//! What the server does for a spawner's items: it sends their moves, merges them, and ends them.
//!
//! It visits only those that have given a reason, so items at rest cost no time.

use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{Inventory, ItemId, Piles, Refusal, transaction};

use super::spawned_items::SpawnedItems;
use super::{heap, pose_list, world_item};
use crate::clock;
use crate::convert::NodeRef;
use crate::pose::Pose;
use crate::report::Report;

impl SpawnedItems {
    /// For each physics frame. `is_pose_due` is true for a few of them.
    pub fn tick(self: &Rc<Self>, is_pose_due: bool) {
        heap::end_step();
        let mut piles = self.piles.borrow_mut();
        piles.follow_clock(clock::moment());
        let has_news = !self.touched.borrow().is_empty()
            || !self.crowd.is_empty()
            || !self.unconfirmed.borrow().is_empty();
        if piles.next_expired().is_some() || is_pose_due && has_news {
            self.update_soon();
        }
    }

    /// Game code runs in an update, and could not free the spawner from within its notification.
    pub fn update_soon(self: &Rc<Self>) {
        if !self.is_update_due.replace(true) {
            let this = Rc::downgrade(self);
            let update = move |_: &[&Variant]| this.upgrade().and_then(|it| it.update()).is_some();
            Callable::from_fn("update_world_items", update).call_deferred(&[]);
        }
    }

    fn update(&self) -> Option<()> {
        self.is_update_due.set(false);
        let pose_list = self.pose_list()?;
        self.discard_undone(&pose_list);
        pose_list.check_writable().ok()?;
        self.touched.borrow_mut().extend(self.crowd.poses());
        let moved = self.update_pose_list(&pose_list);
        let view_of = |id| world_item::view_of(&self.body(id)?.node.get()?);
        self.crowd.regroup(&moved, view_of);
        if pose_list.is_ready() {
            let may_merge = self.piles.borrow().rules().merge_radius > 0.0;
            // The newest gives way.
            for (id, pose) in moved.into_iter().rev().filter(|_| may_merge) {
                let drop = self.find(id).filter(|_| self.is_lying(id));
                drop.and_then(|(_, drop)| self.merge(&drop, pose));
            }
            self.despawn_each(Piles::next_expired);
        }
        Some(())
    }

    /// Frees the nodes whose transaction was undone.
    fn discard_undone(&self, pose_list: &Inventory) {
        let is_undone = |id: &ItemId| pose_list.tree().item(*id).is_none();
        let unconfirmed = self.unconfirmed.borrow();
        let undone: Vec<_> = unconfirmed.iter().copied().filter(is_undone).collect();
        drop(unconfirmed);
        undone.into_iter().for_each(|id| self.remove_node(id));
    }

    /// Notes which items have moved or gone, and gives those that have moved.
    fn update_pose_list(&self, pose_list: &Inventory) -> Vec<(ItemId, Pose)> {
        let mut moved = Vec::new();
        for (id, pose) in self.touched.take() {
            let Some(mut body) = self.body(id) else {
                continue;
            };
            if body.node.get().is_none() {
                // One that has gone with its level is asked about again, in case the spawner stays.
                if !self.removals.has(id, None) || pose_list.remove(id).is_err() {
                    self.touched.borrow_mut().insert(id, pose);
                }
            } else if let Some(pose) = pose.filter(|it| body.has_moved_to(*it)) {
                self.set_body(id, body);
                (self.piles.borrow_mut()).note_position(id, pose.origin().to_array());
                moved.push((id, pose));
            }
        }
        if !moved.is_empty() {
            self.is_writing_poses.set(true);
            pose_list.done(transaction(|| {
                for (id, pose) in &moved {
                    pose_list.done(pose_list::set_pose(pose_list, *id, *pose));
                }
                Ok::<_, Refusal>(())
            }));
            self.is_writing_poses.set(false);
        }
        moved
    }

    /// Moves what fits of `drop` onto the like stacks around `pose`. If that is all of it, gives the
    /// world item that took the last unit.
    pub fn merge(&self, drop: &Inventory, pose: Pose) -> Option<NodeRef> {
        let partners = (self.piles.borrow()).partners(drop, pose.origin().to_array());
        let (id, _) = partners.into_iter().find(|(id, pile)| {
            self.is_lying(*id) && drop.merge_into(pile).is_ok() && drop.tree().is_empty()
        })?;
        Some(self.body(id)?.node)
    }

    /// Whether it is in the level or about to enter it, and the game has not freed it.
    fn is_lying(&self, id: ItemId) -> bool {
        let is_new = self.unconfirmed.borrow().contains(&id);
        let node = self.body(id).and_then(|it| it.node.get());
        node.is_some_and(|it| !it.is_queued_for_deletion() && (is_new || it.is_inside_tree()))
    }

    /// Whether there may be one more item. If one must go for it, that happens once it is committed.
    pub fn make_room(&self, pose_list: &Inventory) -> Result<(), Refusal> {
        if self.piles.borrow().check_room().is_err() {
            self.discard_undone(pose_list);
        }
        let piles = self.piles.borrow();
        self.is_surplus_due.set(piles.rules().removes_oldest);
        piles.check_room()
    }

    /// For an entry that has been committed. A save may have more items than the limit, and they stay.
    pub fn remove_surplus(&self) {
        if self.is_surplus_due.take()
            && let Some(pose_list) = self.pose_list().filter(|it| it.check_writable().is_ok())
        {
            self.discard_undone(&pose_list);
            self.despawn_each(Piles::next_surplus);
        }
    }

    fn despawn_each(&self, next: fn(&Piles) -> Option<ItemId>) {
        let take_next = || {
            let mut piles = self.piles.borrow_mut();
            next(&piles).inspect(|id| piles.forget(*id))
        };
        while let Some(id) = take_next() {
            self.despawn(id);
        }
    }

    fn despawn(&self, id: ItemId) -> Option<()> {
        let (node, inventory) = self.find(id)?;
        let node = node.filter(|it| !it.is_queued_for_deletion())?;
        (self.spawner.get()?).emit_signal("despawning", &[node.to_variant()]);
        let pose_list = self.pose_list()?;
        let remove = || {
            // The node stays until the frame ends, and nobody must find it full.
            let item = inventory.tree().slot(0).map(|item| item.id);
            item.map(|item| inventory.remove(item));
            pose_list.remove(id)
        };
        transaction(remove).ok()
    }
}
