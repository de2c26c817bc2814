//! The handle through which an inventory is read and changed.

use std::any::Any;
use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use super::clock::Alarm;
use super::{Change, Gate, Host, Role, Service, SharedGate, Standalone};
use crate::item::{Item, ItemId};
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Layout, Tree};

/// Follows an inventory from inside this library, as replication and saving do. It runs no game
/// code, so it hears of a change before any signal handler can make the next one.
#[allow(unused_variables)]
pub(crate) trait Observer {
    /// `commit[index]` is the change of the inventory that it follows.
    fn committed(&self, commit: &[Change], index: usize);

    /// Who owns it, sees it or may change it may be different now.
    fn audience_changed(&self) {}
}

struct Shared {
    tree: RefCell<Tree>,
    host: Box<dyn Host>,
    /// What the access layer keeps with it.
    attachment: OnceCell<Box<dyn Any>>,
    gate: RefCell<Option<SharedGate>>,
    alarm: Cell<Option<Alarm>>,
    /// While a hook is asked about a container that would move here: where it is, and where to.
    arrival: RefCell<Option<Box<(Inventory, Item)>>>,
    service: RefCell<Option<Rc<dyn Service>>>,
    is_world_item: Cell<bool>,
    is_replicated: Cell<bool>,
    observers: RefCell<Vec<Weak<dyn Observer>>>,
    is_replica: Cell<bool>,
    is_following: Cell<bool>,
    is_closed: Cell<bool>,
}

/// A shared handle to one inventory. Two are equal only if they are the same inventory.
///
/// Read it through [`tree`](Self::tree). Every other call is checked, and then happens whole or
/// not at all.
#[derive(Clone)]
pub struct Inventory(Rc<Shared>);

#[derive(Debug)]
pub(super) struct WeakInventory(Weak<Shared>);

impl WeakInventory {
    pub fn upgrade(&self) -> Option<Inventory> {
        self.0.upgrade().map(Inventory)
    }
}

/// Ends an arrival, even after a panic.
struct ArrivalGuard<'a>(&'a Inventory, Option<Box<(Inventory, Item)>>);

impl Drop for ArrivalGuard<'_> {
    fn drop(&mut self) {
        self.0.0.arrival.replace(self.1.take());
    }
}

impl Inventory {
    /// An empty inventory with no hooks.
    pub fn new(layout: impl Into<Layout>) -> Self {
        Self::with_host(layout, Standalone)
    }

    /// An empty inventory that asks and tells `host`.
    pub fn with_host(layout: impl Into<Layout>, host: impl Host) -> Self {
        Self(Rc::new(Shared {
            tree: RefCell::new(Tree::new(layout.into())),
            host: Box::new(host),
            attachment: OnceCell::new(),
            gate: RefCell::default(),
            alarm: Cell::default(),
            arrival: RefCell::default(),
            service: RefCell::default(),
            is_world_item: Cell::new(false),
            is_replicated: Cell::new(true),
            observers: RefCell::default(),
            is_replica: Cell::new(false),
            is_following: Cell::new(false),
            is_closed: Cell::new(false),
        }))
    }

    /// The items. While the guard lives, a change to this inventory is refused as `Busy`.
    pub fn tree(&self) -> Ref<'_, Tree> {
        self.0.tree.borrow()
    }

    /// The host, if it is a `T`.
    pub fn host_as<T: Host>(&self) -> Option<&T> {
        (self.host() as &dyn Any).downcast_ref()
    }

    /// Whether this peer may change the inventory. Only the server changes a replicated one.
    pub fn check_writable(&self) -> Result<(), Refusal> {
        require(!self.is_closed(), Refusal::NotFound)?;
        if !self.is_replica() && !self.is_replicated() {
            return Ok(());
        }
        let is_own = match self.host().role() {
            Role::Authority => true,
            Role::Client => false,
            Role::Dropped => !self.is_replica(),
        };
        if !is_own {
            return require(super::transaction::is_rehearsing(), Refusal::NotAuthority);
        }
        self.0.is_replica.set(false);
        Ok(())
    }

    /// Whether it holds a server's state.
    pub fn is_replica(&self) -> bool {
        self.0.is_replica.get()
    }

    /// Whether it shows the true state: a replica that follows the server, or this peer's own.
    pub fn is_synced(&self) -> bool {
        self.is_following() || self.check_writable().is_ok()
    }

    /// Ends its life, as when its node is freed: it takes no more changes, and views of it close.
    pub fn close(&self) {
        self.0.is_closed.set(true);
        self.set_alarm(0.0);
    }

    /// While [`Host::can_enter`] is asked about a container's contents: the container where it would
    /// be, or an item inside it, with the inventory that has it now. A veto can so walk up from them.
    pub fn arriving(&self, id: ItemId) -> Option<(Self, Item)> {
        let (source, container) = *self.0.arrival.borrow().clone()?;
        let tree = source.tree();
        let inner = tree
            .item(id)
            .filter(|_| tree.is_within(id, container.id))
            .cloned();
        let item = if id == container.id {
            container
        } else {
            inner?
        };
        drop(tree);
        Some((source, item))
    }

    pub(crate) fn with_arrival<T>(
        &self,
        source: &Self,
        container: Item,
        body: impl FnOnce() -> T,
    ) -> T {
        let _guard = ArrivalGuard(
            self,
            self.0
                .arrival
                .replace(Some(Box::new((source.clone(), container)))),
        );
        body()
    }

    #[inline]
    pub(crate) fn has_service(&self) -> bool {
        self.0.service.borrow().is_some()
    }

    pub(crate) fn service(&self) -> Option<Rc<dyn Service>> {
        self.0.service.borrow().clone()
    }

    pub(super) fn set_service(&self, service: Option<Rc<dyn Service>>) {
        self.0.service.replace(service);
    }

    pub(super) fn alarm(&self) -> &Cell<Option<Alarm>> {
        &self.0.alarm
    }

    pub(super) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(super) fn downgrade(&self) -> WeakInventory {
        WeakInventory(Rc::downgrade(&self.0))
    }

    /// Whether [`close`](Self::close) was called.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed.get()
    }

    pub(crate) fn host(&self) -> &dyn Host {
        &*self.0.host
    }

    /// Whether it belongs to the server in a multiplayer game. True at first.
    pub fn is_replicated(&self) -> bool {
        self.0.is_replicated.get()
    }

    /// See [`is_replicated`](Self::is_replicated).
    pub fn set_replicated(&self, replicated: bool) {
        self.0.is_replicated.set(replicated);
        self.audience_changed();
    }

    pub(crate) fn audience_changed(&self) {
        self.tell_observers(|observer| observer.audience_changed());
    }

    pub(crate) fn set_gate(&self, gate: Option<SharedGate>) {
        self.0.gate.replace(gate);
    }

    pub(super) fn gate(&self) -> Gate {
        self.0
            .gate
            .borrow()
            .as_ref()
            .map_or(Gate::Open, |gate| gate.get())
    }

    pub(super) fn shared_gate(&self) -> Option<SharedGate> {
        self.0.gate.borrow().clone()
    }

    /// Whether it is one item lying in the world, which can be picked up without opening it.
    pub fn is_world_item(&self) -> bool {
        self.0.is_world_item.get()
    }

    /// See [`is_world_item`](Self::is_world_item).
    pub fn set_world_item(&self, is_world_item: bool) {
        self.0.is_world_item.set(is_world_item);
    }

    pub(crate) fn attachment(&self, make: fn() -> Box<dyn Any>) -> &dyn Any {
        &**self.0.attachment.get_or_init(make)
    }

    /// Notes that it follows a server, and tells whether it did not before.
    pub(crate) fn start_following(&self) -> bool {
        self.0.is_replica.set(true);
        self.audience_changed();
        !self.0.is_following.replace(true)
    }

    pub(crate) fn is_following(&self) -> bool {
        self.0.is_following.get()
    }

    pub(crate) fn stop_following(&self) {
        if self.0.is_following.replace(false) {
            self.host().unsynced();
        }
        self.audience_changed();
    }

    /// Runs `body` as one change, if this peer may make it.
    pub(crate) fn change<T>(
        &self,
        body: impl FnOnce() -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.check_writable()?;
        super::atomically(body)
    }

    /// For the journal, and for an inventory that nobody has seen yet. Everything else goes through [`write`](super::write).
    pub(crate) fn apply(&self, edit: &mut Edit) -> Result<(), Refusal> {
        let tree = self.0.tree.try_borrow_mut();
        tree.map_err(|_| Refusal::Busy)?.apply(edit)
    }

    /// An observer is listed once, until it is gone.
    pub(crate) fn observe(&self, observer: Weak<dyn Observer>) {
        let mut observers = self.0.observers.borrow_mut();
        observers.retain(|old| old.strong_count() > 0 && !old.ptr_eq(&observer));
        observers.push(observer);
    }

    /// False once nothing could hear of a change, as with the draft of a restore.
    pub(crate) fn has_audience(&self) -> bool {
        !self.is_closed() || !self.0.observers.borrow().is_empty()
    }

    pub(crate) fn tell_observers(&self, tell: impl Fn(&dyn Observer)) {
        for observer in self.0.observers.borrow().iter().filter_map(Weak::upgrade) {
            tell(&*observer);
        }
    }
}

impl PartialEq for Inventory {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Inventory {}

impl Hash for Inventory {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Inventory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inventory({:p})", self.0)
    }
}
