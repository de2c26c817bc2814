//! A player's hand: whose it is, what it owns, and what it has open.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use serde::{Deserialize, Serialize};

use super::activity::Activity;
use super::history::{History, ItemNamer};
use super::prediction::Prediction;
use super::views::Views;
use super::{AgentEvent, AgentHost, Answer, Reach, RequestNumber, Trader};
use crate::commit::{self, Actor, Inventory, Player};
use crate::item::{Item, ItemId, Name};
use crate::refusal::{Refusal, require};

/// One participant of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PeerId(pub i32);

impl PeerId {
    /// The server, and the only peer of an offline game.
    pub const SERVER: Self = Self(1);
}

pub(super) struct AgentData {
    this: WeakAgent,
    host: Box<dyn AgentHost>,
    peer: Cell<PeerId>,
    alive: Cell<bool>,
    reach: Cell<Reach>,
    own: RefCell<Vec<Inventory>>,
    pub views: Views,
    pub activity: RefCell<Activity>,
    pub history: RefCell<History>,
    /// While it carries out a request that can be predicted.
    pub namer: RefCell<Option<ItemNamer>>,
    pub prediction: Rc<Prediction>,
    trader: RefCell<Option<Trader>>,
    told_purchases: RefCell<Vec<(Name, u64)>>,
    is_replica: Cell<bool>,
    is_closed: Cell<bool>,
}

/// A shared handle to one agent. Two are equal only if they are the same agent.
#[derive(Clone)]
pub struct Agent(pub(super) Rc<AgentData>);

#[derive(Clone)]
pub(super) struct WeakAgent(Weak<AgentData>);

impl WeakAgent {
    pub fn upgrade(&self) -> Option<Agent> {
        self.0.upgrade().map(Agent)
    }
}

impl Agent {
    /// A living agent of the server's, which owns nothing.
    pub fn new(host: impl AgentHost) -> Self {
        Self(Rc::new_cyclic(|this| AgentData {
            this: WeakAgent(this.clone()),
            host: Box::new(host),
            peer: Cell::new(PeerId::SERVER),
            alive: Cell::new(true),
            reach: Cell::default(),
            own: RefCell::default(),
            views: Views::default(),
            activity: RefCell::default(),
            history: RefCell::default(),
            namer: RefCell::default(),
            prediction: Prediction::new(WeakAgent(this.clone())),
            trader: RefCell::default(),
            told_purchases: RefCell::default(),
            is_replica: Cell::new(false),
            is_closed: Cell::new(false),
        }))
    }

    /// The agent that an inventory knows as `actor`.
    pub fn of(actor: &Actor) -> Option<Self> {
        (actor.0.clone() as Rc<dyn Any>).downcast().ok().map(Self)
    }

    /// The host, if it is a `T`.
    pub fn host_as<T: AgentHost>(&self) -> Option<&T> {
        (self.host() as &dyn Any).downcast_ref()
    }

    /// The only peer whose requests it takes.
    pub fn peer(&self) -> PeerId {
        self.0.peer.get()
    }

    /// Hands it to another peer, who does not inherit its open view.
    pub fn set_peer(&self, peer: PeerId) {
        if self.0.peer.replace(peer) != peer {
            // Each peer numbers its own requests.
            self.0.history.take();
            self.tell_of(AgentEvent::PeerChanged);
        }
    }

    /// A dead agent takes no requests, and what it owns is loot.
    pub fn is_alive(&self) -> bool {
        self.0.alive.get()
    }

    /// See [`is_alive`](Self::is_alive).
    pub fn set_alive(&self, alive: bool) {
        if self.0.alive.replace(alive) == alive {
            return;
        }
        for inventory in self.own() {
            if let Some(link) = inventory.save_link() {
                link.owner_changed_life(&inventory, alive);
            }
        }
        self.tell_of(AgentEvent::AliveChanged);
    }

    /// Whether a server has said whose it is, and whether it lives.
    pub fn is_replica(&self) -> bool {
        self.0.is_replica.get()
    }

    pub(crate) fn become_replica(&self) {
        self.0.is_replica.set(true);
    }

    /// How far it can loot.
    pub fn set_reach(&self, reach: Reach) {
        self.0.reach.set(reach);
    }

    /// Its own inventories, in pick-up order.
    pub fn own(&self) -> Vec<Inventory> {
        let mut own = self.0.own.borrow().clone();
        own.retain(|inventory| !inventory.is_closed());
        own
    }

    /// See [`own`](Self::own).
    pub fn set_own(&self, inventories: Vec<Inventory>) {
        for old in self.0.own.replace(inventories) {
            self.leave(&old.sharing().owners);
            old.audience_changed();
        }
        for new in self.own() {
            new.sharing().owners.borrow_mut().push(self.downgrade());
            new.audience_changed();
        }
    }

    /// Ends its life, as when its node is freed. It lets go of everything, and announces nothing.
    pub fn close(&self) {
        self.0.is_closed.set(true);
        self.0.prediction.end();
        self.stop_activity();
        self.close_loot();
        self.trader().iter().for_each(Trader::close);
        self.set_own(Vec::new());
    }

    /// Whether it could open or pick up an inventory, as far as this peer knows.
    pub fn check_lootable(&self, target: &Inventory) -> Result<(), Refusal> {
        self.check_can_act()?;
        let was_picked_up = target.is_world_item() && target.tree().is_empty();
        let may_loot = target.is_lootable()
            && !target.is_closed()
            && !was_picked_up
            && !target.owners().iter().any(Self::is_alive)
            && self.0.reach.get().covers(self.host().distance_to(target));
        require(may_loot, Refusal::NoAccess)?;
        commit::ask(|| self.host().can_access(target))
    }

    /// Whether a request may touch an inventory: its own, or an open one while it is in reach,
    /// unless that is a vendor.
    pub(crate) fn check_access(&self, inventory: &Inventory) -> Result<(), Refusal> {
        if !self.own().contains(inventory) {
            self.check_open(inventory)?;
            require(inventory.vendor().is_none(), Refusal::NotAllowed)?;
        }
        require(inventory.is_ready(), Refusal::NotReady)
    }

    pub(super) fn check_open(&self, inventory: &Inventory) -> Result<(), Refusal> {
        require(self.has_open(inventory), Refusal::NoAccess)?;
        self.check_lootable(inventory)
    }

    pub(super) fn can_reach(&self, other: &Self) -> bool {
        self.0
            .reach
            .get()
            .covers(self.host().distance_to_agent(other))
    }

    /// Its own inventories, but for those that wait for a save.
    pub(super) fn ready_own(&self) -> Vec<Inventory> {
        self.own().into_iter().filter(Inventory::is_ready).collect()
    }

    /// Where things go that it makes, buys or is given.
    pub(super) fn targets(&self) -> Vec<Inventory> {
        self.ready_own()
            .into_iter()
            .filter(Inventory::takes_pick_ups)
            .collect()
    }

    /// Present if it can trade with other players.
    pub fn trader(&self) -> Option<Trader> {
        self.0.trader.borrow().clone()
    }

    pub(super) fn set_trader(&self, trader: Option<Trader>) {
        self.0.trader.replace(trader);
    }

    pub(super) fn required_trader(&self) -> Result<Trader, Refusal> {
        self.trader().ok_or(Refusal::NotAllowed)
    }

    pub(super) fn told_purchases(&self) -> &RefCell<Vec<(Name, u64)>> {
        &self.0.told_purchases
    }

    pub(crate) fn adopt_purchases(&self, purchases: Vec<(Name, u64)>) {
        if self.0.told_purchases.replace(purchases.clone()) != purchases {
            self.announce(AgentEvent::PurchasesChanged);
        }
    }

    pub(crate) fn check_can_act(&self) -> Result<(), Refusal> {
        require(
            self.is_alive() && !self.0.is_closed.get(),
            Refusal::NoAccess,
        )
    }

    pub(crate) fn actor(&self) -> Actor {
        Actor(self.0.clone())
    }

    pub(crate) fn host(&self) -> &dyn AgentHost {
        &*self.0.host
    }

    pub(crate) fn finish(&self, number: RequestNumber, answer: Answer) {
        self.update_prediction();
        self.announce(AgentEvent::Finished(number, answer));
    }

    pub(super) fn announce(&self, event: AgentEvent) {
        if !self.0.is_closed.get() {
            commit::act_as(None, || self.host().announce(event));
        }
    }

    fn tell_of(&self, event: AgentEvent) {
        self.own().iter().for_each(Inventory::audience_changed);
        self.stop_activity();
        self.0.prediction.invalidate();
        self.close_loot();
        self.announce(event);
    }

    pub(super) fn downgrade(&self) -> WeakAgent {
        self.0.this.clone()
    }

    pub(super) fn leave(&self, agents: &RefCell<Vec<WeakAgent>>) {
        let is_other = |agent: &WeakAgent| agent.upgrade().is_some_and(|agent| agent != *self);
        agents.borrow_mut().retain(is_other);
    }
}

impl Player for AgentData {
    fn has_missed(&self, inventory: &Inventory, id: ItemId) -> bool {
        self.this
            .upgrade()
            .is_some_and(|agent| inventory.hides_from(&agent, id))
    }

    fn name_new_item(&self, item: &Item, real: &dyn Fn() -> ItemId) -> ItemId {
        match &mut *self.namer.borrow_mut() {
            Some(namer) => namer.name(item, real),
            None => real(),
        }
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Agent {}

impl Hash for Agent {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Agent({:?})", self.peer())
    }
}
