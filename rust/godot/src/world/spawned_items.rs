//! The nodes that stand for the entries of a spawner's pose list.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::iter::successors;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use ns_backpack_core::{Event, Inventory, Item, ItemId};

use super::body::{POSE_SECONDS, SyncedBody};
use super::removals::Removals;
use super::{NsWorldItemSpawner, pose_list, world_item};
use crate::convert::NodeRef;
use crate::inventory::{InventoryListener, thread_pin_of};
use crate::pose::Pose;
use crate::report::Report;

pub struct SpawnedItems {
    pub spawner: NodeRef,
    pub parent: Cell<NodeRef>,
    /// Each is outside the tree until its entry is committed.
    bodies: RefCell<BTreeMap<ItemId, SyncedBody>>,
    /// They outlast their nodes, so that a level can be saved as it is freed.
    inventories: RefCell<BTreeMap<ItemId, Inventory>>,
    pub removals: Removals,
    is_update_due: Cell<bool>,
}

impl InventoryListener for Weak<SpawnedItems> {
    fn on_event(&self, event: Event<'_>) {
        let Some(spawned) = self.upgrade() else {
            return;
        };
        match event {
            Event::Added(state) => drop(spawned.add_node(&state.item)),
            Event::Altered(state) => drop(spawned.interpolate(&state.item)),
            Event::Removed(state) => spawned.remove_node(state.item.id),
            _ => {}
        }
    }
}

impl SpawnedItems {
    pub fn new(spawner: &Gd<Node>) -> Self {
        Self {
            spawner: NodeRef::new(Some(spawner)),
            parent: Cell::default(),
            bodies: RefCell::default(),
            inventories: RefCell::default(),
            removals: Removals::new(NodeRef::new(Some(spawner))),
            is_update_due: Cell::new(false),
        }
    }

    /// Those that still exist, oldest first.
    pub fn nodes(&self) -> Vec<Gd<Node>> {
        let bodies = self.bodies.borrow();
        bodies.values().filter_map(|it| it.node.get()).collect()
    }

    /// Makes `node` the one of an entry.
    pub fn note(self: &Rc<Self>, id: ItemId, node: &Gd<Node>, pose: Pose) {
        self.removals.watch(id, node);
        let this = Rc::downgrade(self);
        let made = NodeRef::new(Some(node));
        world_item::mark_as_spawned(node, move || {
            this.upgrade().and_then(|it| it.note_freed(id, made));
        });
        self.bodies
            .borrow_mut()
            .insert(id, SyncedBody::new(node, pose));
        let inventory = world_item::core_of(node).map(|it| (id, it));
        self.inventories.borrow_mut().extend(inventory);
    }

    fn note_freed(self: &Rc<Self>, id: ItemId, node: NodeRef) -> Option<()> {
        self.body(id).filter(|body| body.node == node)?;
        self.removals.note_freed(id, &node.get()?);
        // Physics frames stop while the game is paused, and saves and peers must still hear of it.
        let is_pinned = thread_pin_of(self.inventories.borrow().get(&id)?).is_pinned();
        if is_pinned && !self.is_update_due.replace(true) {
            let this = Rc::downgrade(self);
            let update = move |_: &[&Variant]| this.upgrade().and_then(|it| it.update()).is_some();
            Callable::from_fn("update_pose_list", update).call_deferred(&[]);
        }
        Some(())
    }

    fn update(&self) -> Option<()> {
        self.is_update_due.set(false);
        let spawner = self.spawner.get()?.try_cast::<NsWorldItemSpawner>().ok()?;
        let (pose_list, _) = spawner.bind().ground();
        self.update_pose_list(&pose_list);
        Some(())
    }

    /// The node of an entry, unless it has been freed, and its inventory.
    pub fn find(&self, id: ItemId) -> Option<(Option<Gd<Node>>, Inventory)> {
        let inventory = self.inventories.borrow().get(&id)?.clone();
        Some((self.body(id)?.node.get(), inventory))
    }

    pub fn simulate(&self, is_own: bool) {
        let ids: Vec<_> = self.bodies.borrow().keys().copied().collect();
        for id in ids {
            self.simulate_one(id, is_own);
        }
    }

    /// Setting a node's property may run its script, so nothing is borrowed meanwhile.
    fn simulate_one(&self, id: ItemId, is_own: bool) -> Option<()> {
        let mut body = self.body(id)?;
        body.simulate(is_own);
        *self.bodies.borrow_mut().get_mut(&id)? = body;
        Some(())
    }

    fn body(&self, id: ItemId) -> Option<SyncedBody> {
        self.bodies.borrow().get(&id).copied()
    }

    fn add_node(self: &Rc<Self>, entry: &Item) -> Option<()> {
        let id = entry.id;
        if self.body(id).is_none() {
            let (spawner, pose) = (
                self.spawner.get()?.try_cast().ok()?,
                pose_list::pose_of(entry)?,
            );
            self.note(id, &NsWorldItemSpawner::instantiate(&spawner, pose)?, pose);
            self.simulate_one(id, false)?;
        }
        if !is_readying_children(&self.parent_node()?) {
            return self.attach(id);
        }
        let this = Rc::downgrade(self);
        let attach = move |_: &[&Variant]| this.upgrade().and_then(|it| it.attach(id)).is_some();
        Callable::from_fn("attach_world_item", attach).call_deferred(&[]);
        Some(())
    }

    fn parent_node(&self) -> Option<Gd<Node>> {
        self.parent.get().get().or_else(|| self.spawner.get())
    }

    fn attach(&self, id: ItemId) -> Option<()> {
        let (body, mut parent) = (self.body(id)?, self.parent_node()?);
        let mut node = body.node.get().filter(|it| it.get_parent().is_none())?;
        node.set_name(&format!("WorldItem{}", id.get()));
        node.set("transform", &body.pose.under(&parent).to_variant());
        parent.add_child(&node);
        let arguments = [body.node.get()?.to_variant()];
        self.spawner.get()?.emit_signal("spawned", &arguments);
        Some(())
    }

    /// On a client, follows the server's item.
    fn interpolate(self: &Rc<Self>, entry: &Item) -> Option<()> {
        let (pose, mut body) = (pose_list::pose_of(entry)?, self.body(entry.id)?);
        if body.pose == pose {
            return None;
        }
        if body.node.get().is_none() {
            // Another server has given this id to another item.
            self.remove_node(entry.id);
            return self.add_node(entry);
        }
        body.interpolate("global_transform", pose, POSE_SECONDS);
        self.bodies.borrow_mut().insert(entry.id, body);
        Some(())
    }

    fn remove_node(&self, id: ItemId) {
        let body = self.bodies.borrow_mut().remove(&id);
        self.inventories.borrow_mut().remove(&id);
        self.removals.forget(id);
        if let Some(mut node) = body.and_then(|it| it.node.get()) {
            node.queue_free();
            // Its name may be needed again in this frame.
            let name = format!("Gone{}", node.instance_id());
            node.set_name(&name);
        }
    }

    /// On the server, notes which items have moved or gone.
    pub fn update_pose_list(&self, pose_list: &Inventory) {
        if self.bodies.borrow().is_empty() || pose_list.check_writable().is_err() {
            return;
        }
        let bodies = self.bodies.borrow().clone();
        for (id, mut body) in bodies {
            let is_listed = pose_list.tree().item(id).is_some();
            match body.node.get().as_ref().map(Pose::of) {
                // The transaction that made it was undone.
                _ if !is_listed => self.remove_node(id),
                None if self.removals.has(id, None) => drop(pose_list.remove(id)),
                Some(Some(pose)) if body.has_moved_to(pose) => {
                    self.bodies.borrow_mut().insert(id, body);
                    pose_list.done(pose_list::set_pose(pose_list, id, pose));
                }
                _ => {}
            }
        }
    }

    /// For the spawner's last notification.
    pub fn end(&self) {
        self.removals.make_final();
        let is_orphan = |node: &Gd<Node>| node.get_parent().is_none();
        self.nodes()
            .into_iter()
            .filter(is_orphan)
            .for_each(Gd::free);
    }
}

/// A node takes no new child while `_ready()` runs in its present ones, and the first is first.
fn is_readying_children(node: &Gd<Node>) -> bool {
    let first_child = |node: &Gd<Node>| (node.get_child_count() > 0).then(|| node.get_child(0))?;
    node.is_inside_tree()
        && !node.is_node_ready()
        && successors(first_child(node), first_child).any(|it| it.is_node_ready())
}
