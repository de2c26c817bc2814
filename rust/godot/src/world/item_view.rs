//! Keeps a world item's node in step with its inventory: shown, disabled, or freed.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use ns_backpack_core::{Event, Host, Inventory, Role, Slots};

use super::heap::HeapMembership;
use super::pose_sync::PoseSync;
use super::probe::{self, ProbeListener};
use super::visuals::Visuals;
use super::world_item::core_of;
use crate::convert::NodeRef;
use crate::engine::in_editor;
use crate::inventory::{InventoryKind, InventoryListener, NodeHost, OwnedInventory, thread_pin_of};
use crate::items::{ItemDefinition, NsItemPreset, resource_of};
use crate::pose::Pose;
use crate::report::Report;
use crate::threads::ThreadBound;

struct ShownItem {
    /// The item, and `show_item`.
    what: (Gd<ItemDefinition>, bool),
    nodes: Vec<NodeRef>,
    /// The physics frame in which the nodes were made.
    frame: u64,
}

/// What a spawned item tells its spawner, which runs no game code meanwhile.
pub enum ItemNews {
    Moved(Pose),
    Changed,
    Freed,
}

/// What the 2D and the 3D node share.
pub struct WorldItemView {
    node: NodeRef,
    make_visuals: fn(&ItemDefinition) -> Visuals,
    shown: RefCell<Option<ShownItem>>,
    /// The body's own values of [`WorldItemView::DISABLED`], while it is disabled.
    disabled: RefCell<Option<[Variant; 3]>>,
    /// It was filled, here or by a server. Until then, being empty does not mean being picked up.
    pub was_filled: Cell<bool>,
    has_changed: Cell<bool>,
    is_refresh_due: Cell<bool>,
    /// Set if a spawner has made it, which then replicates its pose.
    pub tell_spawner: OnceCell<Box<dyn Fn(ItemNews)>>,
    pub heap: HeapMembership,
    /// A spawned item has one once this peer simulates it.
    probe: OnceCell<NodeRef>,
    pub is_solid: Cell<bool>,
    pose_sync: RefCell<Weak<PoseSync>>,
}

impl InventoryListener for Rc<WorldItemView> {
    fn on_event(&self, event: Event<'_>) {
        if matches!(event, Event::Changed) {
            self.was_filled.set(true);
            self.has_changed.set(true);
            self.tell(ItemNews::Changed);
            self.refresh_soon();
        }
    }

    fn on_sync_changed(&self) {
        self.refresh_soon();
    }
}

impl ProbeListener for WorldItemView {
    fn on_moved(&self, pose: Pose) {
        self.heap.update(pose);
        self.tell(ItemNews::Moved(pose));
    }
}

impl WorldItemView {
    /// A body that waits for its item has no shape yet, and would fall through the floor.
    const DISABLED: [&str; 3] = ["visible", "collision_layer", "process_mode"];

    pub fn start(
        node: Gd<Node>,
        make_visuals: fn(&ItemDefinition) -> Visuals,
    ) -> (ThreadBound<Rc<Self>>, ThreadBound<OwnedInventory>) {
        let view = Rc::new(Self {
            node: NodeRef::new(Some(&node)),
            make_visuals,
            shown: RefCell::default(),
            disabled: RefCell::default(),
            was_filled: Cell::new(false),
            has_changed: Cell::new(false),
            is_refresh_due: Cell::new(false),
            tell_spawner: OnceCell::new(),
            heap: HeapMembership::default(),
            probe: OnceCell::new(),
            is_solid: Cell::new(false),
            pose_sync: RefCell::default(),
        });
        let core = OwnedInventory::new(
            node,
            InventoryKind::WorldItem,
            Slots::SINGLE.into(),
            Some(Box::new(view.clone())),
        );
        core.0.set_world_item(true);
        (ThreadBound::new(core.thread_pin(), view), core)
    }

    /// A change may come from a physics callback, where shapes cannot change.
    pub fn refresh_soon(self: &Rc<Self>) {
        // Outside the tree this may be any thread, and entering the tree refreshes it.
        let is_in_tree = self.node.get().is_some_and(|node| node.is_inside_tree());
        if !is_in_tree || self.is_refresh_due.replace(true) {
            return;
        }
        let view = Rc::downgrade(self);
        let refresh = move |_: &[&Variant]| view.upgrade().iter().for_each(|it| it.refresh());
        Callable::from_fn("refresh_world_item", refresh).call_deferred(&[]);
    }

    pub fn tell(&self, news: ItemNews) {
        if let Some(tell) = self.tell_spawner.get() {
            tell(news);
        }
    }

    pub fn pose(&self) -> Option<Pose> {
        Pose::of(&self.node.get()?)
    }

    pub fn set_probe_on(&self, is_on: bool) {
        let probe = self.probe.get().and_then(|it| it.get());
        if let Some(pose) = probe.and_then(|it| probe::set_on(it, is_on)) {
            self.on_moved(pose);
        }
    }

    fn is_spawned(&self) -> bool {
        self.tell_spawner.get().is_some()
    }

    pub fn age(&self) -> f64 {
        let engine = Engine::singleton();
        let since = |shown: &ShownItem| engine.get_physics_frames() - shown.frame;
        let frames = self.shown.borrow().as_ref().map_or(0, since);
        frames as f64 / f64::from(engine.get_physics_ticks_per_second())
    }

    fn refresh(self: &Rc<Self>) {
        self.is_refresh_due.set(false);
        let Some(mut node) = self.node.get().filter(|node| node.is_inside_tree()) else {
            return;
        };
        let item = match in_editor() {
            true => authored_item(&node),
            false => self.update_from_inventory(&mut node),
        };
        let wanted = item.map(|item| (item, node.get("show_item").booleanize()));
        if self.shown.borrow().as_ref().map(|shown| &shown.what) != wanted.as_ref() {
            self.show(&mut node, wanted);
        }
        self.update_heap();
    }

    fn update_heap(&self) {
        let is_simulated = |node: &Gd<Node>| {
            let is_own = core_of(node).is_some_and(|it| it.check_writable().is_ok());
            is_own && node.is_inside_tree() && self.shown.borrow().is_some() && !in_editor()
        };
        match self.node.get().filter(is_simulated) {
            Some(node) => drop(self.heap.join(&node, !self.is_spawned())),
            None => self.heap.leave(),
        }
    }

    fn show(&self, node: &mut Gd<Node>, wanted: Option<(Gd<ItemDefinition>, bool)>) {
        for made in self.shown.take().into_iter().flat_map(|shown| shown.nodes) {
            made.get().into_iter().for_each(Gd::free);
        }
        self.shown
            .replace(wanted.map(|what| self.add_visuals(node, what)));
    }

    /// Gives the item to show.
    fn update_from_inventory(self: &Rc<Self>, node: &mut Gd<Node>) -> Option<Gd<ItemDefinition>> {
        let inventory = core_of(node)?;
        let item = (inventory.tree().slot(0)).and_then(|it| resource_of(it.definition()));
        // A save slot can tell that it was taken, and bring it back, only while it exists.
        let must_stay = inventory.has_saver() && !self.is_spawned();
        if item.is_none() && self.was_filled.get() && !must_stay && !node.is_queued_for_deletion() {
            if !self.has_changed.get() && authored_item(node).is_none() {
                node.warning("it has no item, so it frees itself. Set its definition.");
            }
            node.queue_free();
        }
        self.watch_pose(node, &inventory);
        // A late joiner's level has items that the server has long since lost.
        let is_client = NodeHost::of(&inventory).is_some_and(|it| it.role() == Role::Client);
        let item = item.filter(|_| !is_client || inventory.is_synced());
        self.set_disabled(node, item.is_none());
        item
    }

    fn watch_pose(self: &Rc<Self>, node: &mut Gd<Node>, inventory: &Inventory) {
        let listener = Rc::downgrade(self);
        if self.is_spawned() {
            if inventory.check_writable().is_ok() && self.probe.get().is_none() {
                let probe = probe::attach(node, &thread_pin_of(inventory), listener);
                self.probe.get_or_init(|| NodeRef::new(Some(&probe)));
            }
            return;
        }
        let known = self.pose_sync.borrow().upgrade();
        if let Some(pose_sync) = known.or_else(|| probe::attach_with_sync(node, listener)) {
            self.pose_sync.replace(Rc::downgrade(&pose_sync));
            pose_sync.update_role();
        }
    }

    fn set_disabled(&self, node: &mut Gd<Node>, is_disabled: bool) {
        let values = match (is_disabled, self.disabled.take()) {
            (true, kept) => {
                let own = kept.unwrap_or_else(|| Self::DISABLED.map(|it| node.get(it)));
                self.disabled.replace(Some(own));
                [
                    false.to_variant(),
                    0.to_variant(),
                    ProcessMode::DISABLED.to_variant(),
                ]
            }
            (false, Some(own)) => own,
            (false, None) => return,
        };
        for (property, value) in Self::DISABLED.into_iter().zip(values) {
            node.set(property, &value);
        }
    }

    fn add_visuals(&self, node: &mut Gd<Node>, what: (Gd<ItemDefinition>, bool)) -> ShownItem {
        let Visuals { visual, shape } = (self.make_visuals)(&what.0.bind());
        let children = node.get_children();
        let is_shape = |child: Gd<Node>| child.get_class().begins_with("Collision");
        let wanted = [
            (visual, what.1),
            (shape, !children.iter_shared().any(is_shape)),
        ];
        let mut nodes = Vec::new();
        for (part, is_wanted) in wanted {
            if is_wanted {
                node.add_child_ex(&part).internal(InternalMode::BACK).done();
                nodes.push(NodeRef::new(Some(&part)));
            } else {
                part.free();
            }
        }
        let frame = Engine::singleton().get_physics_frames();
        ShownItem { what, nodes, frame }
    }
}

fn authored_item(node: &Gd<Node>) -> Option<Gd<ItemDefinition>> {
    match node.get("preset").try_to::<Gd<NsItemPreset>>() {
        Ok(preset) => preset.bind().definition.clone(),
        Err(_) => node.get("definition").try_to().ok(),
    }
}
