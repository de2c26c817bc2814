//! Stand-ins for the engine's nodes. The world is a line, measured in meters.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use ns_backpack_core::*;

use super::{Heard, Peer, TradeLog};

/// The name for an inventory whose entries have places of their own.
pub const ROSTER: &str = "roster";

type Veto = dyn Fn(&Agent, &str, Option<&Location>) -> bool;
type Handler = dyn Fn(&str, Option<&Portion>, &Data) -> Outcome;

/// The host of an inventory.
pub struct Node {
    pub name: Name,
    pub position: Cell<f64>,
    pub level: Cell<Option<u64>>,
    /// Takes the place of its peer's ids, and counts up.
    pub next_id: Cell<Option<u64>>,
    veto: RefCell<Option<Box<Veto>>>,
    peer: Weak<Peer>,
}

/// The host of an agent.
pub struct Hand {
    pub name: Name,
    pub position: Cell<f64>,
    pub level: Cell<Option<u64>>,
    /// How long the game's own actions take.
    pub action_seconds: Cell<f64>,
    pub recipes: RefCell<Arc<RecipeBook>>,
    /// The name of an inventory that its `can_access` vetoes.
    pub shuns: Cell<&'static str>,
    /// How often it has been told of a craft.
    pub crafts: Cell<u32>,
    pub trade_events: TradeLog,
    handler: RefCell<Option<Box<Handler>>>,
    peer: Weak<Peer>,
}

/// The host of a predicted copy.
struct Glass(Name, Weak<Peer>);

impl Host for Glass {
    fn announce(&self, _: &Inventory, event: Event<'_>) {
        if let (Event::Changed, Some(peer)) = (event, self.1.upgrade()) {
            peer.hear(Heard::Predicted(self.0.clone()));
        }
    }
}

fn on_the_line(meters: f64, level: Option<u64>) -> Whereabouts {
    Whereabouts {
        level,
        world: None,
        position: Some(Position::Meters([meters as f32, 0.0, 0.0])),
    }
}

pub fn node(inventory: &Inventory) -> &Node {
    inventory.host_as().unwrap()
}

pub fn hand(agent: &Agent) -> &Hand {
    agent.host_as().unwrap()
}

impl Node {
    pub(super) fn new(peer: Weak<Peer>, name: &str) -> Self {
        Self {
            name: name.into(),
            position: Cell::new(0.0),
            level: Cell::new(None),
            next_id: Cell::new(None),
            veto: RefCell::default(),
            peer,
        }
    }

    pub fn on_request(&self, veto: impl Fn(&Agent, &str, Option<&Location>) -> bool + 'static) {
        self.veto.replace(Some(Box::new(veto)));
    }

    fn peer(&self) -> Rc<Peer> {
        self.peer.upgrade().unwrap()
    }
}

impl Host for Node {
    fn role(&self) -> Role {
        self.peer().role.get()
    }

    fn next_id(&self, _: &Inventory) -> ItemId {
        let own = self.next_id.replace(self.next_id.get().map(|it| it + 1));
        own.map_or_else(|| self.peer().ids.next(), ItemId::new)
    }

    /// A roster's entry lies as many meters away as it has units, and the roster itself nowhere.
    fn whereabouts(&self, entry: Option<&Item>) -> Whereabouts {
        match entry {
            Some(entry) => on_the_line(entry.quantity().get().into(), self.level.get()),
            None if *self.name == *ROSTER => Whereabouts::default(),
            None => on_the_line(self.position.get(), self.level.get()),
        }
    }

    fn reserve_id(&self, id: ItemId) {
        self.peer().ids.skip(id);
    }

    fn can_request(
        &self,
        actor: &Actor,
        action: &str,
        _: Option<&Portion>,
        location: Option<&Location>,
    ) -> Result<(), Refusal> {
        crate::common::verdict(
            (self.veto.borrow().as_ref())
                .is_none_or(|veto| veto(&Agent::of(actor).unwrap(), action, location)),
        )
    }

    fn can_enter_item(
        &self,
        _: &Inventory,
        _: &Item,
        portion: &Portion,
        _: &Location,
    ) -> Result<(), Refusal> {
        crate::common::shrine_admits(portion)
    }

    fn merge_data(&self, _: &Inventory, stack: &Item, portion: &Portion) -> Result<Data, Refusal> {
        crate::common::merge_berries(stack, portion)
    }

    fn clock(&self) -> Option<Rc<Clock>> {
        self.peer.upgrade()?.clock.get().cloned()
    }

    fn synced(&self) {
        self.peer().hear(Heard::Synced(self.name.clone()));
    }

    fn announce(&self, _: &Inventory, event: Event<'_>) {
        match event {
            Event::Changed => self.peer().hear(Heard::Changed(self.name.clone())),
            Event::Fitted { host, part, actor } => self.peer().hear(Heard::Fitted {
                host: host.item.id,
                part: part.item.id,
                agent: actor
                    .and_then(Agent::of)
                    .map(|agent| hand(&agent).name.clone()),
            }),
            _ => {}
        }
    }
}

impl Hand {
    pub(super) fn new(peer: Weak<Peer>, name: &str) -> Self {
        Self {
            name: name.into(),
            position: Cell::new(0.0),
            level: Cell::new(None),
            action_seconds: Cell::new(0.0),
            recipes: crate::common::book().into(),
            shuns: Cell::new(""),
            crafts: Cell::new(0),
            trade_events: TradeLog::default(),
            handler: RefCell::default(),
            peer,
        }
    }

    pub fn on_action(&self, handler: impl Fn(&str, Option<&Portion>, &Data) -> Outcome + 'static) {
        self.handler.replace(Some(Box::new(handler)));
    }
}

impl AgentHost for Hand {
    fn distance_to(&self, inventory: &Inventory) -> Distance {
        Distance::Meters((self.position.get() - node(inventory).position.get()).abs())
    }

    fn distance_to_agent(&self, other: &Agent) -> Distance {
        Distance::Meters((self.position.get() - hand(other).position.get()).abs())
    }

    fn whereabouts(&self) -> Whereabouts {
        on_the_line(self.position.get(), self.level.get())
    }

    fn request_seconds(&self, _: &str, _: Option<&Portion>, seconds: f64) -> f64 {
        match seconds {
            0.0 => self.action_seconds.get(),
            _ => seconds,
        }
    }

    fn make_mirror(&self, original: &Inventory) -> Inventory {
        let host = Glass(node(original).name.clone(), self.peer.clone());
        Inventory::with_host(Slots::NONE, host)
    }

    fn recipes(&self) -> Arc<RecipeBook> {
        self.recipes.borrow().clone()
    }

    fn crafted(&self, _: &Recipe, _: u64) {
        self.crafts.update(|it| it + 1);
    }

    fn can_access(&self, inventory: &Inventory) -> Result<(), Refusal> {
        let is_welcome = *node(inventory).name != *self.shuns.get();
        is_welcome.then_some(()).ok_or(Refusal::NoAccess)
    }

    fn handle_action(&self, action: &str, item: Option<&Portion>, args: &Data) -> Outcome {
        (self.handler.borrow().as_ref()).map_or(Outcome::OK, |handle| handle(action, item, args))
    }

    fn spawn_drop(&self, fill: &dyn Fn(&Inventory) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let peer = self.peer.upgrade().unwrap();
        let ground = peer.add_ground();
        node(&ground).position.set(self.position.get());
        fill(&ground).inspect_err(|_| peer.free(&node(&ground).name))
    }

    fn announce(&self, event: AgentEvent) {
        if let Some(peer) = self.peer.upgrade() {
            peer.hear(Heard::Agent(self.name.clone(), event));
        }
    }
}
