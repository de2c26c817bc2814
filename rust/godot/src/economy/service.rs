//! What a station and a vendor have in common: how the node finds its backpack, follows edits to
//! its set-up, and lets go.
//!
//! A node takes its backpack as soon as it knows it, which for a scene is before any node is in the
//! tree. So no order of `_ready()` calls lets a save load, a clock tick or a player in before it.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal};

use crate::convert::{NodeRef, from_lines};
use crate::engine::in_editor;
use crate::hooks::ScriptBridge;
use crate::inventory::{
    NodeHost, ServiceNode, core_of_backpack, core_of_node, service_of, thread_pin_of,
};
use crate::items::edits::EditWatch;
use crate::report::Report;
use crate::threads::{self, ThreadPin};

/// The exported properties of one kind of node.
pub trait ServiceSetup: Clone + Default + 'static {
    /// Whether nothing has been set, as in a node that a script has only just made.
    fn is_blank(&self) -> bool;
    /// Of its arrays, which a script can change unannounced.
    fn hash_arrays(&self) -> u64;
    /// Watches the resources that it reads, and has the catalogue know the items that it can make.
    fn watch(&self) -> Vec<InstanceId>;
    /// What is wrong with it, as sentences.
    fn problems(&self, inventory: &Inventory) -> Vec<String>;
    /// Starts or updates the core's service. It tells whether players would see a difference.
    fn apply(&self, service: &NodeService<Self>, inventory: &Inventory) -> bool;
    /// The node has gone, and `inventory` may stay.
    fn abandon(inventory: &Inventory, is_in_tree: bool);
    /// Whether players' requests are taken, whatever has become of the node.
    fn check_open(service: &NodeService<Self>) -> Result<(), Refusal>;
}

#[derive(Debug, thiserror::Error)]
enum PlacementError {
    #[error("It has no backpack. Set backpack, or make it a child of one.")]
    NoBackpack,
    #[error("Its backpack has another station or vendor already.")]
    Taken,
}

/// The state of a station's or a vendor's node.
pub struct NodeService<S> {
    pub script: ScriptBridge,
    pub thread_pin: ThreadPin,
    setup: RefCell<S>,
    chosen_backpack: Cell<NodeRef>,
    /// The backpack whose inventory holds this.
    served: Cell<NodeRef>,
    has_left: Cell<bool>,
    /// What the core's settings were made from: the resources, and the hash of the arrays.
    sources: RefCell<Option<(EditWatch, u64)>>,
    may_have_new_problems: Cell<bool>,
    is_review_due: Cell<bool>,
    has_untold_change: Cell<bool>,
    /// Whether its set-up could be used when it was last applied.
    pub is_sound: Cell<bool>,
    reported: RefCell<Vec<String>>,
}

/// How the core's service finds the node that stands for it now.
#[derive(Clone, Copy)]
pub struct ServiceLink(NodeRef);

impl ServiceLink {
    pub fn to(inventory: &Inventory) -> Self {
        let backpack = NodeHost::of(inventory).and_then(NodeHost::node);
        Self(NodeRef::new(backpack.as_ref()))
    }

    pub fn inventory(self) -> Option<Inventory> {
        core_of_backpack(&self.0.get()?)
    }

    pub fn service<S: ServiceSetup>(self) -> Option<Rc<NodeService<S>>> {
        NodeService::of(&self.inventory()?)
    }
}

/// Makes an inventory a plain one again.
pub fn end_service(inventory: &Inventory) {
    inventory.station().inspect(|it| it.close());
    inventory.vendor().inspect(|it| it.close());
    NodeHost::of(inventory).map(|host| host.service.take());
}

impl<S: ServiceSetup> NodeService<S> {
    pub fn new(node: Gd<Node>) -> Rc<Self> {
        Rc::new(Self {
            script: ScriptBridge::new(node),
            thread_pin: ThreadPin::default(),
            setup: RefCell::default(),
            chosen_backpack: Cell::default(),
            served: Cell::default(),
            has_left: Cell::new(false),
            sources: RefCell::default(),
            may_have_new_problems: Cell::new(false),
            is_review_due: Cell::new(false),
            has_untold_change: Cell::new(false),
            is_sound: Cell::new(false),
            reported: RefCell::default(),
        })
    }

    /// `None` if it has no such node, or that has gone.
    pub fn of(inventory: &Inventory) -> Option<Rc<Self>> {
        let service: Rc<dyn Any> = service_of(inventory).filter(|it| it.is_present())?;
        service.downcast().ok()
    }

    pub fn setup(&self) -> Ref<'_, S> {
        self.setup.borrow()
    }

    /// For an array that a script gets, and may change unannounced.
    pub fn setup_to_lend(&self) -> Ref<'_, S> {
        self.review_soon();
        self.setup()
    }

    pub fn change_setup(&self, change: impl FnOnce(&mut S)) {
        change(&mut self.setup.borrow_mut());
        self.sources.take();
        self.may_have_new_problems.set(true);
        self.review_soon();
        self.refresh();
    }

    pub fn chosen_backpack(&self) -> NodeRef {
        self.chosen_backpack.get()
    }

    pub fn choose_backpack(self: &Rc<Self>, backpack: NodeRef) {
        self.chosen_backpack.set(backpack);
        self.take_backpack();
    }

    /// The inventory that it serves, with its set-up as it is now.
    pub fn inventory(&self) -> Option<Inventory> {
        self.refresh();
        self.held_inventory().filter(|_| !self.has_left.get())
    }

    pub fn on_notification(self: &Rc<Self>, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED | NodeNotification::READY => self.take_backpack(),
            NodeNotification::ENTER_TREE if !in_editor() => {
                self.thread_pin.pin();
                self.take_backpack();
                // A scene that was built on another thread had no clock to join.
                self.inventory().inspect(Inventory::join_clock);
            }
            NodeNotification::UNPARENTED if self.chosen_backpack() == NodeRef::default() => {
                self.leave()
            }
            NodeNotification::PREDELETE => self.leave(),
            _ => {}
        }
    }

    pub fn warnings(&self) -> PackedStringArray {
        from_lines(self.problems())
    }

    /// At the end of a frame in which it was edited, since a script sets one property at a time.
    pub fn review(self: &Rc<Self>) {
        self.is_review_due.set(true);
        if self.may_have_new_problems.get() {
            self.take_backpack();
        }
        self.refresh();
        self.is_review_due.set(false);
        if self.may_have_new_problems.replace(false) {
            self.report_problems();
        }
        if self.has_untold_change.replace(false) {
            self.announce_change();
        }
    }

    fn report_problems(&self) {
        let problems = match self.wanted_inventory() {
            _ if self.is_queued_for_deletion() => Vec::new(),
            None if self.setup().is_blank() => Vec::new(),
            // A backpack that goes before its node is no mistake.
            None if self.served.get() != NodeRef::default() => Vec::new(),
            _ => self.problems(),
        };
        let known = self.reported.replace(problems.clone());
        if let Some(node) = self.script.node() {
            let new = problems.iter().filter(|it| !known.contains(it));
            new.for_each(|problem| node.error(problem));
        }
    }

    fn review_soon(&self) {
        let Some(mut node) = self.script.node().filter(|_| threads::is_main_thread()) else {
            return;
        };
        if !in_editor() && node.is_inside_tree() && !self.is_review_due.replace(true) {
            node.call_deferred("_review_setup", &[]);
        }
    }

    fn problems(&self) -> Vec<String> {
        let Some(inventory) = self.wanted_inventory() else {
            return vec![PlacementError::NoBackpack.to_string()];
        };
        let setup = self.setup().clone();
        let mut problems = setup.problems(&inventory);
        if !in_editor() && !self.is_held_by(&inventory) {
            problems.push(PlacementError::Taken.to_string());
        }
        problems
    }

    fn wanted_inventory(&self) -> Option<Inventory> {
        let parent = || self.script.node()?.get_parent();
        core_of_node(&self.chosen_backpack().or_else(parent)?).filter(|it| !it.is_world_item())
    }

    fn held_inventory(&self) -> Option<Inventory> {
        core_of_backpack(&self.served.get().get()?).filter(|it| self.is_held_by(it))
    }

    fn is_held_by(&self, inventory: &Inventory) -> bool {
        service_of(inventory).is_some_and(|it| std::ptr::addr_eq(&*it, self))
    }

    fn take_backpack(self: &Rc<Self>) {
        if in_editor() || self.is_queued_for_deletion() {
            return;
        }
        self.may_have_new_problems.set(true);
        self.review_soon();
        let (held, wanted) = (self.held_inventory(), self.wanted_inventory());
        let Some(inventory) = wanted else {
            return self.leave();
        };
        // It has been given another, so this one was not meant.
        held.filter(|it| *it != inventory).inspect(end_service);
        let is_taken = service_of(&inventory).is_some_and(|it| !it.gives_way());
        if let Some(host) = NodeHost::of(&inventory).filter(|_| !is_taken) {
            self.thread_pin.link(&thread_pin_of(&inventory));
            host.service.replace(Some(self.clone()));
            self.served.set(NodeRef::new(host.node().as_ref()));
            self.has_left.set(false);
            self.sources.take();
        }
        self.refresh();
    }

    /// True too once it is freed.
    fn is_queued_for_deletion(&self) -> bool {
        (self.script.node()).is_none_or(|it| it.is_queued_for_deletion())
    }

    fn leave(&self) {
        if let Some(inventory) = self.held_inventory()
            && !self.has_left.replace(true)
        {
            let backpack = self.served.get().get();
            S::abandon(&inventory, backpack.is_some_and(|it| it.is_inside_tree()));
        }
    }

    /// Gives the core the set-up again, if it or any resource has been edited.
    pub fn refresh(&self) {
        let hash = self.setup().hash_arrays();
        let holds = |(watch, old_hash): &(EditWatch, u64)| *old_hash == hash && watch.is_unedited();
        if self.has_left.get() || self.sources.borrow().as_ref().is_some_and(holds) {
            return;
        }
        let Some(inventory) = self.held_inventory() else {
            return;
        };
        // Applying it may run a fragment's script, which may call this node.
        let setup = self.setup().clone();
        let watch = EditWatch::new(setup.watch());
        self.sources.replace(Some((watch, hash)));
        self.may_have_new_problems.set(true);
        self.review_soon();
        let is_ready = || self.script.node().is_some_and(|it| it.is_node_ready());
        if setup.apply(self, &inventory) && is_ready() {
            self.has_untold_change.set(true);
        }
    }
}

impl<S: ServiceSetup> ServiceNode for NodeService<S> {
    fn is_present(&self) -> bool {
        !self.has_left.get() && self.script.node().is_some()
    }

    fn gives_way(&self) -> bool {
        self.has_left.get() || self.is_queued_for_deletion()
    }

    fn check_ready(&self) -> Result<(), Refusal> {
        self.refresh();
        S::check_open(self)
    }

    fn announce_change(&self) {
        if self.is_present() {
            self.script.emit("changed", &[]);
        }
    }
}
