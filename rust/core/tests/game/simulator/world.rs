//! One episode's machines and nodes, and the frames that they run.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use ns_backpack_core::*;

use super::Tally;
use super::contents::{Contents, Lot};
use super::history::Account;
use super::ledger::{Ledger, Standing};
use super::market::{FURNACE, SHOP};
use crate::disk::Disk;
use crate::stage::{Machine, Node, SERVER, Setup, Stage};

/// The server, whose host plays too, and the clients. A player has their machine's number.
pub const MACHINES: usize = 4;

/// What must come of the events now and then.
pub const OUTCOMES: [&str; 9] = [
    "Saved",
    "a crash loses a change",
    "a key is in use by another program",
    "a key is taken",
    "a partner is held back",
    "a request moves an item",
    "a write fails",
    "an item is left out",
    "an unready inventory refuses",
];

/// A player's body, with a copy on each machine that has spawned it and not freed it.
pub struct Body {
    pub player: usize,
    pub name: String,
    pub copies: [Option<Node>; MACHINES],
    /// Its player has had a later one, so its key is not its own for a second life.
    pub is_superseded: bool,
    /// Its player's node had lent the file to it when the link last broke.
    pub was_lent: bool,
}

impl Body {
    pub fn is_alive(&self) -> bool {
        self.copies[SERVER].iter().any(|it| it.agent().is_alive())
    }
}

/// What a slot must bring back.
pub type Snapshot = BTreeMap<Account, Contents>;

pub struct World {
    pub rng: Rng,
    pub tally: Tally,
    pub ledger: Ledger,
    pub bodies: Vec<Body>,
    /// The ground and the chests of each level that is loaded.
    pub levels: BTreeMap<usize, Vec<Node>>,
    /// A second program in the server's folder, and its one chest.
    pub visitor: Option<(Node, Machine)>,
    pub stage: Stage,
    pub slot: (SaveSlot, Option<Snapshot>),
    pub setup: Setup,
    pub file_owners: [FileOwner; MACHINES],
    /// The first chest of each level does not autosave.
    pub has_manual_chests: bool,
    pub erases_on_death: bool,
    /// One level has a crowd of chests.
    pub has_city: bool,
    pub has_automatic_station: bool,
    /// Since the server started.
    pub has_disk_failed: bool,
    /// They have had no tick, so they take start items, which a load replaces.
    pub in_setup: Vec<Inventory>,
    last_number: Lot,
    is_traced: bool,
}

impl World {
    pub fn new(seed: u64, tally: Tally) -> Self {
        let mut rng = Rng::with_seed(seed);
        let has_city = seed % 32 == 23;
        let scale = if has_city { 30 } else { 1 };
        let setup = Setup {
            opens_game: rng.bool(),
            budget: rng.usize(1..8) * scale,
            disk_speed: rng.usize(1..12) * scale,
        };
        let owners = [FileOwner::Server, FileOwner::Player, FileOwner::Player];
        let world = Self {
            file_owners: [(); MACHINES].map(|()| owners[rng.usize(..3)]),
            has_manual_chests: rng.bool(),
            has_automatic_station: seed.is_multiple_of(3),
            erases_on_death: rng.usize(..4) > 0,
            rng,
            tally,
            ledger: Ledger::default(),
            bodies: Vec::new(),
            levels: BTreeMap::new(),
            visitor: None,
            stage: Stage::new(MACHINES - 1, setup),
            slot: (SaveSlot::new(Disk::default()), None),
            setup,
            has_city,
            has_disk_failed: false,
            in_setup: Vec::new(),
            last_number: 0,
            is_traced: std::env::var_os("NS_SIM_TRACE").is_some(),
        };
        world.start_clock(0.0);
        world.trace(format_args!("{setup:?}, {:?}", world.file_owners));
        world
    }

    /// The server's. It always has the same timeline, so that a seed gives the same saves.
    pub fn start_clock(&self, time: f64) {
        let (peer, time) = (&self.stage.server().peer, time.into());
        peer.start_clock(self.stage.now);
        peer.clock().jump_to(Moment { timeline: 1, time });
    }

    pub fn count(&mut self, what: &'static str) {
        self.tally.count(what);
    }

    pub fn trace(&self, what: std::fmt::Arguments) {
        if self.is_traced {
            println!("{:?} {what}", self.stage.now);
        }
    }

    /// For a lot, a body or a parent.
    pub fn next_number(&mut self) -> Lot {
        self.last_number += 1;
        self.last_number
    }

    pub fn pick<T>(&mut self, mut choices: Vec<T>) -> Option<T> {
        (!choices.is_empty()).then(|| choices.swap_remove(self.rng.usize(..choices.len())))
    }

    pub fn settings(&mut self, key: &str) -> SaverSettings {
        let mut settings = SaverSettings::new(key);
        settings.delay = Duration::from_millis([0, 100, 1000][self.rng.usize(..3)]);
        settings.autosave = self.is_autosaved(key);
        settings.erase_on_death = self.erases_on_death;
        settings
    }

    pub fn is_autosaved(&self, key: &str) -> bool {
        !(self.has_manual_chests && key.ends_with("/chest0"))
    }

    pub fn account_of(&self, player: usize) -> Account {
        let machine = match self.file_owners[player] {
            FileOwner::Player => player,
            _ => SERVER,
        };
        (machine, format!("player{player}"))
    }

    pub fn standing(&self, body: &Body) -> Option<Standing> {
        self.ledger.standing(body.copies[SERVER].as_ref()?)
    }

    /// The place of a body that the server has, and that `is_wanted`.
    pub fn pick_body(&mut self, is_wanted: impl Fn(&Body, Standing) -> bool) -> Option<usize> {
        let fits = |body: &Body| self.standing(body).is_some_and(|it| is_wanted(body, it));
        let places = (0..self.bodies.len()).filter(|at| fits(&self.bodies[*at]));
        let place = self.pick(places.collect())?;
        self.trace(format_args!("  {}", self.bodies[place].name));
        Some(place)
    }

    /// The server's copy of a body.
    pub fn body(&self, place: usize) -> &Node {
        self.bodies[place].copies[SERVER].as_ref().unwrap()
    }

    /// The server's bodies, and a few chests of each level.
    pub fn backpacks(&self) -> impl Iterator<Item = &Node> {
        let chests = self
            .levels
            .values()
            .flat_map(|it| it.iter().skip(1).take(3))
            .filter(|it| ![FURNACE, SHOP].contains(&it.name()));
        let bodies = self.bodies.iter().flat_map(|it| &it.copies[SERVER]);
        let is_used =
            |it: &&Node| !matches!(self.ledger.standing(it), None | Some(Standing::Stillborn));
        chests.chain(bodies).filter(is_used)
    }

    /// One frame of one machine, in which up to `most` messages arrive on each link.
    pub fn frame(&mut self, machine: usize, most: usize) {
        self.stage.tick_network(machine, most);
        if machine == SERVER {
            let changes = self.ledger.changes;
            self.note_deals();
            self.ledger.check();
            if self.ledger.changes > changes {
                self.count("a request moves an item");
            }
        }
        for error in self.stage.machines[machine].saves.tick(self.stage.now) {
            self.count_failure(&error);
        }
        if machine == SERVER {
            self.in_setup.clear();
            self.ledger.check();
            let is_overdue = |it: Station| it.is_working() && it.progress() == 1.0;
            if self.station().is_some_and(is_overdue) {
                self.count("a station catches up after a load");
            }
            let server = &self.stage.server().peer;
            server.heard.take();
            server.clock().tick(0.0);
            if !server.heard.take().is_empty() {
                self.note_deals();
                self.ledger.check();
            }
        }
        self.hear(machine);
    }

    /// Frames on every machine, over links that do not lag.
    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.stage.now += Duration::from_millis(100);
            (0..MACHINES).for_each(|machine| self.frame(machine, usize::MAX));
        }
    }

    /// Takes note of what a machine's savers have told.
    pub fn hear(&mut self, machine: usize) {
        for (key, event) in self.stage.machines[machine].take_events() {
            self.trace(format_args!("  machine {machine}, {key}: {event:?}"));
            match event {
                SaverEvent::Saved => {
                    let written = &self.stage.machines[machine].written;
                    let saved = Contents::of_save(&written.borrow()[&Key::new(&key)]);
                    self.ledger.history.acknowledge(&(machine, key), &saved);
                    self.count("Saved");
                }
                SaverEvent::Failed(error) => self.count_failure(&error),
                _ => {}
            }
        }
    }

    pub fn count_failure(&mut self, error: &SaveError) {
        self.count(match error {
            SaveError::Unreadable { cause, .. } => return self.count_failure(cause),
            SaveError::HeldBack { .. } => "a partner is held back",
            SaveError::Io { .. } | SaveError::UnnamedDefinition => "a write fails",
            SaveError::KeyInUse(_) => "a key is in use by another program",
            SaveError::KeyTaken(_) => "a key is taken",
            SaveError::LeftOut(_) => "an item is left out",
            SaveError::NotSaving => "a node is not saving",
            SaveError::Rejected => "a loadout is rejected",
            other => panic!("unexpected: {other}"),
        });
    }

    /// What a program that starts on `disk` finds under a machine's keys.
    pub fn read_disk(&self, machine: usize, disk: &Disk) -> Snapshot {
        let store = FolderStore::new(disk.fork()).without_thread(1);
        let read = |account: Account| {
            let std::task::Poll::Ready(record) = store.load(&Key::new(&account.1)) else {
                panic!("a folder loads at once");
            };
            (account, Contents::of_save(&record.unwrap().text.unwrap()))
        };
        let accounts = self.ledger.history.accounts(machine);
        accounts.into_iter().map(read).collect()
    }
}
