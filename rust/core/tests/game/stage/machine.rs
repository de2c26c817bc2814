//! One running program, with its network and its saves.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ns_backpack_core::*;

use super::witness::{Witness, Written};
use super::{Deal, Floor, SLOTS};
use crate::common::{COIN, catalog, list, total};
use crate::disk::Disk;
use crate::harness::{Game, Peer, TradeLog};

/// How a program keeps its saves.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub opens_game: bool,
    /// Inventories in a tick.
    pub budget: usize,
    /// Files in a tick.
    pub disk_speed: usize,
}

impl Setup {
    /// No game is opened, and nothing is slow.
    pub const PLAIN: Self = Self {
        opens_game: false,
        budget: 100,
        disk_speed: 100,
    };
}

pub struct Machine {
    pub peer: Rc<Peer>,
    pub disk: Disk,
    pub saves: Rc<Saves>,
    pub written: Written,
    pub(super) port: Rc<Port>,
}

/// What a machine's savers and agents reach it by.
pub(super) struct Port {
    pub peer: Rc<Peer>,
    pub id: Cell<PeerId>,
    is_connected: Cell<bool>,
    /// By key.
    pub events: RefCell<Vec<(String, SaverEvent)>>,
    pub deals: RefCell<Vec<Deal>>,
    pub trade_events: TradeLog,
    /// Where players drop things.
    pub floor: RefCell<std::rc::Weak<Floor>>,
}

impl Machine {
    pub fn new(disk: Disk, setup: Setup) -> Self {
        let (peer, written) = (Game::new().server, Written::default());
        let port = Rc::new(Port {
            peer: peer.clone(),
            id: Cell::new(PeerId::SERVER),
            is_connected: Cell::new(false),
            events: RefCell::default(),
            deals: RefCell::default(),
            trade_events: TradeLog::default(),
            floor: RefCell::default(),
        });
        let store = FolderStore::new(disk.clone()).without_thread(setup.disk_speed);
        let store = Witness::new(store, written.clone());
        let saves = match setup.opens_game {
            true => Saves::open(store, Rc::new(catalog())),
            false => Saves::new(store, Rc::new(catalog())),
        };
        saves.set_budget(Budget::Inventories(setup.budget));
        Self {
            peer,
            disk,
            saves,
            written,
            port,
        }
    }

    pub fn id(&self) -> PeerId {
        self.port.id.get()
    }

    pub(super) fn set_id(&self, id: PeerId) {
        self.port.id.set(id);
    }

    /// Whether it is a client that has a server.
    pub fn is_connected(&self) -> bool {
        self.port.is_connected.get()
    }

    pub fn restart_network(&self, role: Role) {
        self.port.is_connected.set(role == Role::Client);
        self.peer.restart(role);
    }

    /// The coins in a key's file; `None` if there is none.
    pub fn saved_coins(&self, key: &str) -> Option<u64> {
        let text = FolderStore::new(self.disk.fork())
            .read(&Key::new(key))
            .unwrap()?;
        let inventory = Inventory::new(list(SLOTS));
        inventory.deserialize(&text, &catalog()).unwrap();
        Some(total(&inventory, &COIN))
    }

    /// What its savers have told since the last call, each with its key.
    pub fn take_events(&self) -> Vec<(String, SaverEvent)> {
        self.port.events.take()
    }
}

impl SaveChannel for Port {
    fn send_loadout(
        &self,
        agent: &Agent,
        target: &Inventory,
        part: LoadoutPart,
        listener: LoadoutListener,
    ) {
        (self.peer.network).send_loadout(agent, target, part, listener);
    }

    fn listen(&self, loan: LoanId, listener: Option<SaveListener>) {
        self.peer.network.listen(loan, listener);
    }

    fn is_watched(&self, inventory: &Inventory, peer: PeerId) -> bool {
        self.peer.network.is_watched(inventory, peer)
    }

    fn send_update(&self, peer: PeerId, update: SaveUpdate) {
        self.peer.network.send_update(peer, update);
    }
}
