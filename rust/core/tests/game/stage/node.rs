//! Stand-ins for the engine's saved nodes: chests, bodies and grounds.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use ns_backpack_core::*;

use super::machine::Port;
use super::{Deal, Floor, Machine};
use crate::common::{COIN, book, define, list, pose, total};
use crate::harness::{Heard, Peer, add_trader, node};

/// The size of a new inventory, and the most drops on a ground.
pub const SLOTS: i64 = 10;

/// One machine's copy of a saved inventory.
pub struct Node {
    pub inventory: Inventory,
    pub saver: Saver,
    pub floor: Option<Rc<Floor>>,
    agent: Option<Agent>,
    /// The number of its parent; `None` while it is out of the tree.
    parent: Cell<Option<u32>>,
    has_loaded: Rc<Cell<bool>>,
    peer: Rc<Peer>,
}

struct SaveNode {
    port: Rc<Port>,
    key: String,
    has_loaded: Rc<Cell<bool>>,
}

impl SaverHost for SaveNode {
    fn local_peer(&self) -> PeerId {
        self.port.id.get()
    }

    fn channel(&self) -> Option<Rc<dyn SaveChannel>> {
        Some(self.port.clone())
    }

    fn announce(&self, event: SaverEvent) {
        (self.has_loaded).update(|it| it || matches!(event, SaverEvent::Loaded(_)));
        (self.port.events.borrow_mut()).push((self.key.clone(), event));
    }
}

/// Its one action takes an item into its own inventory, as a shop's script would.
struct Buyer {
    port: Rc<Port>,
    own: Inventory,
    /// How many signals its machine had heard when its last craft began.
    heard_before_craft: Cell<usize>,
}

impl AgentHost for Buyer {
    fn recipes(&self) -> Arc<RecipeBook> {
        book()
    }

    fn can_craft(&self, _: &Recipe, _: u64) -> Result<(), Refusal> {
        self.heard_before_craft
            .set(self.port.peer.heard.borrow().len());
        Ok(())
    }

    fn crafted(&self, recipe: &Recipe, times: u64) {
        let (peer, heard) = (&self.port.peer, self.port.peer.heard.borrow());
        let changed = heard[self.heard_before_craft.get()..]
            .iter()
            .filter_map(|it| match it {
                Heard::Changed(name) => peer.find(name),
                _ => None,
            });
        let deal = Deal::Crafted(recipe.id.clone(), times, changed.collect());
        self.port.deals.borrow_mut().push(deal);
    }

    fn handle_action(&self, _: &str, item: Option<&Portion>, _: &Data) -> Outcome {
        let buy = |(shop, it): (_, &Item)| transaction(|| hand_over(shop, it.id, &self.own));
        let bought = item
            .and_then(Portion::whole)
            .ok_or(Refusal::Invalid)
            .and_then(buy);
        bought.map_or_else(Outcome::from, |()| Outcome::OK)
    }

    fn spawn_drop(&self, fill: &dyn Fn(&Inventory) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let floor = self.port.floor.borrow().upgrade();
        floor.ok_or(Refusal::NotAllowed)?.lay(pose(0.0), fill)
    }
}

/// Moves what fits of a stack in two changes, by adding it there and removing it here.
pub fn hand_over(source: &Inventory, id: ItemId, target: &Inventory) -> Result<(), Refusal> {
    let stack = source.tree().item(id).map(|it| it.stack.clone());
    let stack = stack.filter(|_| source != target).ok_or(Refusal::Invalid)?;
    let units = stack.quantity.units();
    match units - target.add(&stack.definition, &stack.state.data, units)? {
        0 => source.remove(id),
        left => source.set_quantity(id, left),
    }
}

impl Machine {
    pub fn add_chest(&self, settings: SaverSettings) -> Node {
        let inventory = self.peer.add_inventory(&settings.key, list(SLOTS));
        self.add_node(inventory, None, settings)
    }

    /// Players drop things on the newest.
    pub fn add_floor(&self, settings: SaverSettings) -> Node {
        let floor = Floor::new(&self.peer, &settings.key);
        self.port.floor.replace(Rc::downgrade(&floor));
        self.add_node(floor.roster.clone(), Some(floor), settings)
    }

    /// The server names its peer, in the frame that it spawns.
    pub fn add_body(&self, name: &str, settings: SaverSettings, peer: Option<PeerId>) -> Node {
        let inventory = self.peer.add_private(name, list(SLOTS));
        let (port, own) = (self.port.clone(), inventory.clone());
        let agent = Agent::new(Buyer {
            port,
            own,
            heard_before_craft: Cell::new(0),
        });
        add_trader(&agent, &self.port.trade_events);
        let mut body = self.add_node(inventory.clone(), None, settings);
        agent.set_own(vec![inventory]);
        peer.into_iter().for_each(|peer| agent.set_peer(peer));
        self.peer.network.add_agent(Address::of(name), &agent);
        (self.peer.agents.borrow_mut()).insert(name.into(), agent.clone());
        body.agent = Some(agent);
        body
    }

    pub(super) fn add_node(
        &self,
        inventory: Inventory,
        floor: Option<Rc<Floor>>,
        settings: SaverSettings,
    ) -> Node {
        let has_loaded = Rc::<Cell<bool>>::default();
        let host = SaveNode {
            port: self.port.clone(),
            key: settings.key.clone(),
            has_loaded: has_loaded.clone(),
        };
        let saver = match floor.clone() {
            Some(floor) => Saver::start_on_ground(&self.saves, &inventory, floor, settings, host),
            None => Saver::start(&self.saves, &inventory, settings, host),
        };
        Node {
            inventory,
            saver: saver.unwrap(),
            floor,
            agent: None,
            parent: Cell::new(Some(0)),
            has_loaded,
            peer: self.peer.clone(),
        }
    }
}

impl Node {
    pub fn name(&self) -> &str {
        &node(&self.inventory).name
    }

    pub fn agent(&self) -> &Agent {
        self.agent.as_ref().expect("it is no body")
    }

    pub fn coins(&self) -> u64 {
        total(&self.inventory, &COIN)
    }

    pub fn add_coins(&self, units: u64) {
        assert_eq!(
            self.inventory.add(&COIN, &Data::default(), units),
            Ok(units)
        );
    }

    pub fn add_item_without_id(&self) {
        assert_eq!(
            self.inventory.add(&define("", |_| {}), &Data::default(), 1),
            Ok(1)
        );
    }

    pub fn has_loaded(&self) -> bool {
        self.has_loaded.get()
    }

    pub fn parent(&self) -> Option<u32> {
        self.parent.get()
    }

    /// Takes a body out of the tree, and puts it under `parent` if there is one.
    pub fn set_parent(&self, parent: Option<u32>) {
        let network = &self.peer.network;
        network.remove_agent(self.agent());
        network.remove_inventory(&self.inventory);
        self.saver.hurry();
        self.parent.set(parent);
        let address = match parent {
            None => return,
            Some(0) => Address::of(self.name()),
            Some(parent) => Address::of(&format!("{parent}/{}", self.name())),
        };
        network.add_inventory(address, &self.inventory);
        network.add_agent(address, self.agent());
    }
}

/// Dropping it is freeing it. The saver goes last, unless it has been closed before.
impl Drop for Node {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.floor.iter().for_each(|floor| floor.unload());
            self.peer.free(self.name());
            self.saver.close();
        }
    }
}
