//! The node behind an inventory: its hooks, its signals, and its place in a multiplayer game.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use ns_backpack_core::{
    Actor, Agent, Clock, Data, Definition, Event, Host, Inventory, Item, ItemId, Location, Moment,
    Portion, Refusal, Role, Stack, Whereabouts,
};

use super::registry::{self, InventoryKind};
use super::signal_names::{ItemSignal, SignalNames};
use super::{NsInventory, NsItem, ServiceNode, fragment_hooks};
use crate::agent::{NodeAgent, NsBackpackAgent};
use crate::clock;
use crate::convert::{NodeRef, from_name};
use crate::hooks::{Hook, ScriptBridge};
use crate::items::resource_of;
use crate::net::{Hub, Membership, ids};
use crate::values::{NsBackpackSlot, NsLocation};

/// Lets a node that is not a backpack follow its own inventory.
pub trait InventoryListener {
    /// Runs before scripts hear of the event.
    fn on_event(&self, event: Event<'_>);
    /// It got or lost the server's state. It must not run game code.
    fn on_sync_changed(&self) {}
    /// Where the inventory or an entry of it is, unless that is where its node is.
    fn whereabouts(&self, _entry: Option<&Item>) -> Option<Whereabouts> {
        None
    }
}

pub struct NodeHost {
    pub script: ScriptBridge,
    pub(super) kind: InventoryKind,
    pub(super) signals: Arc<SignalNames>,
    /// It and the inventory keep each other alive until the node is freed.
    pub(super) wrapper: RefCell<Option<Gd<NsInventory>>>,
    pub(super) membership: Membership,
    listener: Option<Box<dyn InventoryListener>>,
    pub service: RefCell<Option<Rc<dyn ServiceNode>>>,
    pub(super) display_holder: Cell<NodeRef>,
    /// Asking a node about a signal that it lacks is an error.
    has_changed_signal: OnceCell<bool>,
    /// A signal that had no listener earlier in the change that is being announced.
    unconnected_signal: Cell<Option<ItemSignal>>,
    /// Whether the game has said what is in it, so that start items are not wanted.
    pub has_contents_set: Cell<bool>,
    pub has_loot_table: Cell<bool>,
    /// Whether a save has ever replaced its contents, so that loot is not wanted.
    was_restored: Cell<bool>,
    /// What must happen before anyone looks inside.
    postponed: RefCell<Option<Box<dyn FnOnce()>>>,
}

impl NodeHost {
    pub(super) fn new(
        node: Gd<Node>,
        kind: InventoryKind,
        listener: Option<Box<dyn InventoryListener>>,
    ) -> Self {
        Self {
            script: ScriptBridge::new(node),
            kind,
            signals: SignalNames::shared(),
            wrapper: RefCell::default(),
            membership: Membership::default(),
            listener,
            service: RefCell::default(),
            display_holder: Cell::default(),
            has_changed_signal: OnceCell::new(),
            unconnected_signal: Cell::new(None),
            has_contents_set: Cell::new(false),
            has_loot_table: Cell::new(false),
            was_restored: Cell::new(false),
            postponed: RefCell::default(),
        }
    }

    /// Drops what could keep the inventory alive after its node.
    pub(super) fn let_go(&self) {
        self.postponed.take();
        self.service.take();
        self.display_holder.take();
        self.wrapper.take();
        self.membership.end();
    }

    /// `None` for a detached inventory.
    pub fn of(inventory: &Inventory) -> Option<&Self> {
        inventory.host_as()
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        self.script.node()
    }

    /// `None` if the node has never been in the tree.
    pub fn hub(&self) -> Option<Rc<Hub>> {
        self.membership.hub()
    }

    pub(super) fn wrapper(&self, make: impl FnOnce() -> Gd<NsInventory>) -> Gd<NsInventory> {
        self.wrapper.borrow_mut().get_or_insert_with(make).clone()
    }

    /// Whether an author's items should go in now. True once at most, and only for an empty
    /// inventory that this peer may change and the game has not filled.
    pub fn claim_start_items(inventory: &Inventory) -> bool {
        inventory.check_writable().is_ok()
            && Self::of(inventory).is_some_and(|host| !host.has_contents_set.replace(true))
            && inventory.tree().is_empty()
    }

    /// Whether it has a loot table and no save, and this peer may change it.
    pub fn wants_loot(inventory: &Inventory) -> bool {
        let is_new = |host: &Self| host.has_loot_table.get() && !host.was_restored.get();
        Self::of(inventory).is_some_and(is_new) && inventory.check_writable().is_ok()
    }

    pub fn has_postponed(&self) -> bool {
        self.postponed.borrow().is_some()
    }

    /// Has `work` done by the next [`run_postponed`](Self::run_postponed).
    pub fn postpone(&self, work: impl FnOnce() + 'static) {
        self.postponed.replace(Some(Box::new(work)));
    }

    /// Gives the inventory, once any postponed work on it is done.
    pub fn run_postponed(inventory: Inventory) -> Inventory {
        // What a rehearsal does is undone.
        let is_due = |host: &&Self| host.has_postponed() && !ns_backpack_core::is_rehearsing();
        if let Some(work) = Self::of(&inventory)
            .filter(is_due)
            .and_then(|host| host.postponed.take())
        {
            work();
        }
        inventory
    }

    /// Enters the game under the node's path, or leaves it, as the node and `replicated` demand.
    pub fn update_membership(inventory: &Inventory, is_in_tree: bool) {
        let Some(host) = Self::of(inventory) else {
            return;
        };
        inventory.join_clock();
        let node = host.node();
        let backpack = node.as_ref().map(Gd::instance_id_unchecked);
        let backpack = backpack.filter(|_| host.kind == InventoryKind::Backpack);
        host.membership.update(
            node.filter(|_| is_in_tree),
            |hub| {
                backpack.map(|id| hub.backpacks.borrow_mut().remove(&id));
                hub.network.remove_inventory(inventory);
            },
            |hub, address| {
                hub.backpacks.borrow_mut().extend(backpack);
                if inventory.is_replicated() {
                    hub.network.add_inventory(address, inventory);
                }
            },
        );
    }

    /// Tells whether anything was connected.
    fn emit_from_wrapper(
        &self,
        signal: &StringName,
        arguments: impl FnOnce() -> Vec<Variant>,
    ) -> bool {
        let has_connections = |it: &&Gd<NsInventory>| self.script.has_connections_on(it, signal);
        let Some(mut wrapper) = self
            .wrapper
            .borrow()
            .as_ref()
            .filter(has_connections)
            .cloned()
        else {
            return false;
        };
        let arguments = arguments();
        (self.script).outside_hooks(|| wrapper.emit_signal(signal, &arguments));
        true
    }

    /// A sort or a restore has hundreds of these in a row, and the engine is asked about them once.
    fn emit_for_item(&self, signal: ItemSignal, arguments: impl FnOnce() -> Vec<Variant>) {
        if self.unconnected_signal.get() != Some(signal)
            && !self.emit_from_wrapper(self.signals.of(signal), arguments)
        {
            self.unconnected_signal.set(Some(signal));
        }
    }
}

impl Host for NodeHost {
    fn role(&self) -> Role {
        let hub = self.membership.hub();
        hub.map_or(Role::Authority, |hub| hub.role())
    }

    fn next_id(&self, inventory: &Inventory) -> ItemId {
        // A replicated inventory in a game makes items only on the server.
        let is_shared = inventory.is_replicated()
            && (self.membership.hub().is_some() || Hub::main_role() == Role::Authority);
        ids::next(is_shared)
    }

    fn clock(&self) -> Option<Rc<Clock>> {
        clock::shared()
    }

    fn moment(&self) -> Option<Moment> {
        clock::moment()
    }

    fn awaits_clock(&self, inventory: &Inventory) {
        registry::thread_pin_of(inventory).pin();
    }

    fn reserve_id(&self, id: ItemId) {
        ids::reserve(id);
    }

    fn can_accept(&self, definition: &Definition, slot: usize) -> Result<(), Refusal> {
        let arguments = || {
            vec![
                resource_of(definition).to_variant(),
                (slot as i64).to_variant(),
            ]
        };
        self.script.veto(Hook::CanAccept, arguments)
    }

    fn can_stack(&self, id: ItemId, stack: &Stack) -> Option<bool> {
        self.script.call(Hook::CanStack, false, || {
            let slot = NsBackpackSlot::of_stack(id, stack);
            vec![
                slot.to_variant(),
                resource_of(&stack.definition).to_variant(),
            ]
        })
    }

    fn can_enter(&self, portion: &Portion, location: &Location) -> Result<(), Refusal> {
        self.script.veto(Hook::CanEnter, || {
            let (item, location) = (NsItem::of_portion(portion), NsLocation::of(location));
            vec![item.to_variant(), location.to_variant()]
        })
    }

    fn has_entry_veto(&self) -> bool {
        self.script.has_hook(Hook::CanEnter)
    }

    fn can_enter_item(
        &self,
        inventory: &Inventory,
        container: &Item,
        portion: &Portion,
        location: &Location,
    ) -> Result<(), Refusal> {
        fragment_hooks::can_enter(inventory, container, portion, location)
    }

    fn merge_data(
        &self,
        inventory: &Inventory,
        stack: &Item,
        portion: &Portion,
    ) -> Result<Data, Refusal> {
        fragment_hooks::merge_data(inventory, stack, portion)
    }

    fn can_leave(&self, inventory: &Inventory, item: &Item) -> Result<(), Refusal> {
        let arguments = || vec![NsItem::of(inventory, item).to_variant()];
        self.script.veto(Hook::CanLeave, arguments)
    }

    fn can_request(
        &self,
        actor: &Actor,
        action: &str,
        portion: Option<&Portion>,
        location: Option<&Location>,
    ) -> Result<(), Refusal> {
        let service = self.service.borrow().clone();
        service.map_or(Ok(()), |it| it.check_ready())?;
        self.script.veto(Hook::CanRequest, || {
            vec![
                Agent::of(actor)
                    .as_ref()
                    .and_then(NsBackpackAgent::node_of)
                    .to_variant(),
                from_name(action).to_variant(),
                portion.map(NsItem::of_portion).to_variant(),
                location.map(NsLocation::of).to_variant(),
            ]
        })
    }

    fn whereabouts(&self, entry: Option<&Item>) -> Whereabouts {
        let of_node = || {
            let node = self.node().filter(|it| it.is_inside_tree())?;
            Some(NodeAgent::site_of(&registry::find(&node)?, node).whereabouts())
        };
        let own = self.listener.as_ref().and_then(|it| it.whereabouts(entry));
        own.or_else(of_node).unwrap_or_default()
    }

    fn synced(&self) {
        self.listener.iter().for_each(|it| it.on_sync_changed());
        let names = &self.signals;
        if self
            .node()
            .is_some_and(|node| node.has_signal(&names.synced))
        {
            self.script.emit(&names.synced, &[]);
        }
        self.emit_from_wrapper(&names.synced, Vec::new);
    }

    fn unsynced(&self) {
        self.listener.iter().for_each(|it| it.on_sync_changed());
    }

    fn discarded(&self) {
        self.let_go();
    }

    fn restored(&self) {
        self.has_contents_set.set(true);
        self.was_restored.set(true);
    }

    fn starts_by_chance(&self) -> bool {
        self.has_loot_table.get()
    }

    fn announce(&self, inventory: &Inventory, event: Event<'_>) {
        self.listener.iter().for_each(|it| it.on_event(event));
        let names = &self.signals;
        let item = |state| NsItem::of_snapshot(inventory, state).to_variant();
        match event {
            Event::Removed(state) => self.emit_for_item(ItemSignal::Removed, || vec![item(state)]),
            Event::Added(state) => self.emit_for_item(ItemSignal::Added, || vec![item(state)]),
            Event::Altered(state) => self.emit_for_item(ItemSignal::Changed, || vec![item(state)]),
            Event::Moved { item: state, from } => self.emit_for_item(ItemSignal::Moved, || {
                vec![item(state), NsLocation::of(from).to_variant()]
            }),
            Event::Fitted { host, part, actor } => {
                let agent = actor.and_then(Agent::of);
                let agent = agent.as_ref();
                self.emit_from_wrapper(&names.part_fitted, || {
                    let agent = agent.and_then(NsBackpackAgent::node_of);
                    vec![item(host), item(part), agent.to_variant()]
                });
                if let Some(agent) = agent.and_then(NodeAgent::of) {
                    agent.script.emit("part_fitted", &[item(host), item(part)]);
                }
            }
            Event::Changed => {
                self.unconnected_signal.set(None);
                self.emit_from_wrapper(&names.changed, Vec::new);
                let has_signal = || self.node().is_some_and(|it| it.has_signal(&names.changed));
                if *self.has_changed_signal.get_or_init(has_signal)
                    && self.script.has_connections(&names.changed)
                {
                    self.script.emit(&names.changed, &[]);
                }
                let service = self.service.borrow().clone();
                service.inspect(|it| it.announce_change());
            }
        }
    }
}
