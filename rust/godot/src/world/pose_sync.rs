//! Replicates where a world item lies that no spawner has made.
//!
//! A hidden child hears when the item moves, so one at rest costs no time. That child has a
//! [pose list](super::pose_list) of one entry. The pose in it is local: the parent is the game's to sync.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::node::InternalMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use ns_backpack_core::{Event, Slots};

use super::body::{POSE_SECONDS, SyncedBody};
use super::pose_list;
use crate::inventory::{InventoryListener, NodeHost, OwnedInventory};
use crate::pose::Pose;
use crate::report::Report;
use crate::threads::ThreadBound;

pub struct PoseSync {
    body: RefCell<SyncedBody>,
    pose_list: ThreadBound<OwnedInventory>,
    is_publish_due: Cell<bool>,
}

impl InventoryListener for Weak<PoseSync> {
    fn on_event(&self, event: Event<'_>) {
        let (entry, seconds) = match event {
            Event::Added(state) => (&state.item, 0.0),
            Event::Altered(state) => (&state.item, POSE_SECONDS),
            _ => return,
        };
        let pose_sync = self.upgrade().filter(|it| !it.is_own());
        if let Some((pose_sync, pose)) = pose_sync.zip(pose_list::pose_of(entry)) {
            pose_sync.with_body(|body| body.interpolate("transform", pose, seconds));
        }
    }
}

impl PoseSync {
    /// It lasts as long as `item` does.
    pub fn attach(item: &mut Gd<Node>) -> Option<Rc<Self>> {
        let pose = Pose::local(item)?;
        let (probe, pose_sync) = match pose {
            Pose::In2D(_) => NsWorldItemProbe2D::start(SyncedBody::new(item, pose)),
            Pose::In3D(_) => NsWorldItemProbe3D::start(SyncedBody::new(item, pose)),
        };
        (item.add_child_ex(&probe).internal(InternalMode::BACK)).done();
        Some(pose_sync)
    }

    /// Has the item simulated here if it is this peer's own, and else follow the server.
    pub fn update_role(&self) {
        self.with_body(|body| body.simulate(self.is_own()));
        self.publish();
    }

    fn new(mut probe: Gd<Node>, body: SyncedBody) -> Rc<Self> {
        probe.set_name("NsWorldItemProbe");
        Rc::new_cyclic(|this| Self {
            body: RefCell::new(body),
            pose_list: pose_list::start(probe, Slots::SINGLE, this.clone()),
            is_publish_due: Cell::new(false),
        })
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

    fn publish_soon(self: &Rc<Self>, probe: &Gd<Node>) {
        // The engine tells of a move only if the last one has been read.
        Pose::of(probe);
        if self.is_publish_due.get() || !self.is_own() {
            return;
        }
        let tree = probe.get_tree_or_null();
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

macro_rules! probe {
    ($class:ident: $base:ident, $interface:ident, $notification:ident) => {
        /// Internal: hears when a placed world item moves. The item's own node is not told when
        /// physics moves it.
        #[derive(GodotClass)]
        #[class(init, internal, base = $base)]
        struct $class {
            pose_sync: Option<ThreadBound<Rc<PoseSync>>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                let is_allowed =
                    |it: &&ThreadBound<Rc<PoseSync>>| it.thread_pin().allows_this_thread();
                let Some(pose_sync) = self.pose_sync.as_ref().filter(is_allowed) else {
                    return;
                };
                let pose_list = &pose_sync.pose_list.0;
                match what {
                    $notification::ENTER_TREE | $notification::PATH_RENAMED => {
                        NodeHost::update_membership(pose_list, self.base().is_inside_tree());
                    }
                    $notification::EXIT_TREE => NodeHost::update_membership(pose_list, false),
                    $notification::TRANSFORM_CHANGED => {
                        pose_sync.publish_soon(&self.to_gd().upcast())
                    }
                    _ => {}
                }
            }
        }

        impl $class {
            fn start(body: SyncedBody) -> (Gd<Node>, Rc<PoseSync>) {
                let mut probe = Self::new_alloc();
                probe.set_notify_transform(true);
                let pose_sync = PoseSync::new(probe.clone().upcast(), body);
                let thread_pin = pose_sync.pose_list.thread_pin();
                probe.bind_mut().pose_sync = Some(ThreadBound::new(thread_pin, pose_sync.clone()));
                (probe.upcast(), pose_sync)
            }
        }
    };
}

probe!(NsWorldItemProbe3D: Node3D, INode3D, Node3DNotification);
probe!(NsWorldItemProbe2D: Node2D, INode2D, CanvasItemNotification);
