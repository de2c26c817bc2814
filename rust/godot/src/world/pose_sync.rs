//! Replicates where a world item lies that no spawner has made.
//!
//! The item's [probe](super::probe) has a [pose list](super::pose_list) of one entry. The pose in it is
//! local: the parent is the game's to sync.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use ns_backpack_core::{Event, Slots};

use super::body::{POSE_SECONDS, SyncedBody};
use super::pose_list;
use crate::inventory::{InventoryListener, NodeHost, OwnedInventory};
use crate::pose::Pose;
use crate::report::Report;
use crate::threads::{ThreadBound, ThreadPin};

pub struct PoseSync {
    body: RefCell<SyncedBody>,
    pose_list: ThreadBound<OwnedInventory>,
    is_publish_due: Cell<bool>,
}

impl InventoryListener for Weak<PoseSync> {
    fn on_event(&self, event: Event<'_>) {
        let (Event::Added(state) | Event::Altered(state)) = event else {
            return;
        };
        let pose_sync = self.upgrade().filter(|it| !it.is_own());
        if let Some((pose_sync, pose)) = pose_sync.zip(pose_list::pose_of(&state.item)) {
            pose_sync.with_body(|body| match event {
                Event::Added(_) => body.jump("transform", pose),
                _ => body.interpolate("transform", pose),
            });
        }
    }
}

impl PoseSync {
    /// `pose` is that of `item` in its parent.
    pub fn new(probe: Gd<Node>, item: &Gd<Node>, pose: Pose) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            body: RefCell::new(SyncedBody::new(item, pose)),
            pose_list: pose_list::start(probe, Slots::SINGLE, this.clone()),
            is_publish_due: Cell::new(false),
        })
    }

    pub fn thread_pin(&self) -> ThreadPin {
        self.pose_list.thread_pin().clone()
    }

    pub fn update_membership(&self, is_in_tree: bool) {
        NodeHost::update_membership(&self.pose_list.0, is_in_tree);
    }

    /// Has the item simulated here if it is this peer's own, and else follow the server.
    pub fn update_role(&self) {
        self.with_body(|body| body.simulate(self.is_own()));
        self.publish();
    }

    fn is_own(&self) -> bool {
        self.pose_list.0.check_writable().is_ok()
    }

    /// Setting a node's property may run its script, so nothing is borrowed meanwhile.
    fn with_body<T>(&self, change: impl FnOnce(&mut SyncedBody) -> T) -> T {
        let mut body = *self.body.borrow();
        let result = change(&mut body);
        self.body.replace(body);
        result
    }

    pub fn publish_soon(self: &Rc<Self>) {
        if self.is_publish_due.get() || !self.is_own() {
            return;
        }
        let item = self.body.borrow().node.get();
        let tree = item.and_then(|it| it.get_tree_or_null());
        let Some(mut timer) = tree.and_then(|mut tree| tree.create_timer(POSE_SECONDS)) else {
            return;
        };
        self.is_publish_due.set(true);
        let this = Rc::downgrade(self);
        let publish = Callable::from_fn("publish_world_item_pose", move |_| {
            if let Some(pose_sync) = this.upgrade() {
                pose_sync.is_publish_due.set(false);
                pose_sync.publish();
            }
        });
        timer.connect("timeout", &publish);
    }

    fn publish(&self) {
        let item = self.body.borrow().node.get().filter(|_| self.is_own());
        let Some(pose) = item.as_ref().and_then(Pose::local) else {
            return;
        };
        let pose_list = &self.pose_list.0;
        let entry = pose_list.tree().slot(0).map(|entry| entry.id);
        let has_moved = self.with_body(|body| body.has_moved_to(pose));
        match entry {
            None => pose_list.done(pose_list::add_entry(pose_list, pose)),
            Some(id) => has_moved && pose_list.done(pose_list::set_pose(pose_list, id, pose)),
        };
    }
}
