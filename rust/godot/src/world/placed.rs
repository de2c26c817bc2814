//! Replicates where a world item lies that no spawner has made.
//!
//! A hidden child hears when the item moves, so one at rest costs no time. That child has a
//! [roster](super::roster) of one entry. The pose in it is local: the parent is the game's to sync.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::node::InternalMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use ns_backpack_core::{Event, Slots};

use super::body::{Body, POSE_SECONDS};
use super::{Pose, roster};
use crate::inventory::{Follower, NodeHost, OwnedInventory};
use crate::report::Report;

pub struct Placed {
    body: RefCell<Body>,
    roster: OwnedInventory,
    is_look_due: Cell<bool>,
}

impl Follower for Weak<Placed> {
    fn heard(&self, event: Event<'_>) {
        let (entry, seconds) = match event {
            Event::Added(state) => (&state.item, 0.0),
            Event::Altered(state) => (&state.item, POSE_SECONDS),
            _ => return,
        };
        let placed = self.upgrade().filter(|it| !it.is_own());
        if let Some((placed, pose)) = placed.zip(roster::pose_of(entry)) {
            placed.with_body(|body| body.glide("transform", pose, seconds));
        }
    }
}

impl Placed {
    /// It lasts as long as `item` does.
    pub fn attach(item: &mut Gd<Node>) -> Option<Rc<Self>> {
        let pose = Pose::local(item)?;
        let (probe, placed) = match pose {
            Pose::Flat(_) => NsWorldItemProbe2D::start(Body::new(item, pose)),
            Pose::Spatial(_) => NsWorldItemProbe3D::start(Body::new(item, pose)),
        };
        (item.add_child_ex(&probe).internal(InternalMode::BACK)).done();
        Some(placed)
    }

    /// Has the item simulated here if it is this peer's own, and else follow the server.
    pub fn follow_role(&self) {
        self.with_body(|body| body.simulate(self.is_own()));
        self.publish();
    }

    fn new(mut probe: Gd<Node>, body: Body) -> Rc<Self> {
        probe.set_name("NsWorldItemProbe");
        Rc::new_cyclic(|this| Self {
            body: RefCell::new(body),
            roster: roster::start(probe, Slots::SINGLE, this.clone()),
            is_look_due: Cell::new(false),
        })
    }

    fn is_own(&self) -> bool {
        self.roster.0.check_writable().is_ok()
    }

    /// Setting a node's property may run its script, so nothing is borrowed meanwhile.
    fn with_body<T>(&self, change: impl FnOnce(&mut Body) -> T) -> T {
        let mut body = *self.body.borrow();
        let result = change(&mut body);
        self.body.replace(body);
        result
    }

    fn look_soon(self: &Rc<Self>, probe: &Gd<Node>) {
        // The engine tells of a move only if the last one has been read.
        Pose::of(probe);
        if self.is_look_due.get() || !self.is_own() {
            return;
        }
        let tree = probe.get_tree_or_null();
        let Some(mut timer) = tree.and_then(|mut tree| tree.create_timer(POSE_SECONDS)) else {
            return;
        };
        self.is_look_due.set(true);
        let this = Rc::downgrade(self);
        let look = Callable::from_fn("look_at_world_item", move |_| {
            if let Some(placed) = this.upgrade() {
                placed.is_look_due.set(false);
                placed.publish();
            }
        });
        timer.connect("timeout", &look);
    }

    fn publish(&self) {
        let item = self.body.borrow().node.get().filter(|_| self.is_own());
        let Some(pose) = item.as_ref().and_then(Pose::local) else {
            return;
        };
        let roster = &self.roster.0;
        let entry = roster.tree().slot(0).map(|entry| entry.id);
        let has_moved = self.with_body(|body| body.has_moved_to(pose));
        match entry {
            None => roster.done(roster::enlist(roster, pose)),
            Some(id) => has_moved && roster.done(roster::set_pose(roster, id, pose)),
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
            placed: Option<Rc<Placed>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                let Some(placed) = &self.placed else {
                    return;
                };
                let roster = &placed.roster.0;
                match what {
                    $notification::ENTER_TREE | $notification::PATH_RENAMED => {
                        NodeHost::update_membership(roster, self.base().is_inside_tree());
                    }
                    $notification::EXIT_TREE => NodeHost::update_membership(roster, false),
                    $notification::TRANSFORM_CHANGED => placed.look_soon(&self.to_gd().upcast()),
                    _ => {}
                }
            }
        }

        impl $class {
            fn start(body: Body) -> (Gd<Node>, Rc<Placed>) {
                let mut probe = Self::new_alloc();
                probe.set_notify_transform(true);
                let placed = Placed::new(probe.clone().upcast(), body);
                probe.bind_mut().placed = Some(placed.clone());
                (probe.upcast(), placed)
            }
        }
    };
}

probe!(NsWorldItemProbe3D: Node3D, INode3D, Node3DNotification);
probe!(NsWorldItemProbe2D: Node2D, INode2D, CanvasItemNotification);
