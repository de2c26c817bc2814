//! The simulated game, and the steps that it is made of.

mod events;
mod foresight;
mod item_events;
mod timing;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;
use ns_backpack_core::*;

pub use self::item_events::SHORTEST_SLEEP;
use super::Tally;
use super::ledger::Ledger;
use super::player::Player;
use super::sight::{may_loot, may_touch};
use super::wishes::{Wish, Wisher};
use crate::common::*;
use crate::harness::*;
use crate::stage::bulky_data;

const SEATS: usize = 8;
const CHESTS: usize = 4;
/// Nobody ever finds anything in it.
pub const VAULT: &str = "vault";
const MOST_WORLD_ITEMS: usize = 8;
/// It sends damaged copies of the players' packets, and has no agent.
const VANDAL: PeerId = PeerId(i32::MAX);

pub struct World<'a> {
    rng: Rng,
    game: Game,
    server: Rc<Peer>,
    seats: [Option<Player>; SEATS],
    ledger: Rc<RefCell<Ledger>>,
    /// The inventories that this step has changed, made or freed on the server.
    touched: BTreeSet<Name>,
    /// Plain, small, and large enough to fill frames and windows.
    data: [Data; 3],
    capacity: Capacity,
    interest: Interest,
    /// When each agent's last timed request began to run.
    starts: BTreeMap<Name, Duration>,
    /// The players who have eaten in this tick.
    meals: Rc<RefCell<Vec<Name>>>,
    tally: &'a mut Tally,
}

impl<'a> World<'a> {
    /// With an even seed the first player is the host. With an odd one the server is dedicated. The seed
    /// also chooses the size of packets, and whether there is interest.
    pub fn new(seed: u64, tally: &'a mut Tally) -> Self {
        let game = Game::with_clocks();
        let mut world = Self {
            rng: Rng::with_seed(seed),
            server: game.server.clone(),
            game,
            seats: Default::default(),
            ledger: Rc::default(),
            touched: BTreeSet::new(),
            data: [Data::default(), data("wear", 1), bulky_data(9_000, 0)],
            capacity: Capacity {
                message_bytes: [usize::MAX, 1170, 300][(seed % 3) as usize],
                window_bytes: [usize::MAX, 16 * 1024][usize::from(seed.is_multiple_of(5))],
            },
            interest: [Interest::Everything, Interest::Within(4.0)][(seed / 2 % 2) as usize],
            starts: BTreeMap::new(),
            meals: Rc::default(),
            tally,
        };
        world.server.capacity.set(world.capacity);
        world.server.network.configure(Settings {
            interest: world.interest,
            ..Settings::default()
        });
        world.build_vault();
        (0..CHESTS).for_each(|number| world.build_chest(number));
        for seat in 0..SEATS {
            let is_host = seat == 0 && seed.is_multiple_of(2);
            world.join(seat, is_host.then(|| world.server.clone()));
        }
        world.check_server();
        world
    }

    pub fn step(&mut self) {
        let seat = self.rng.usize(..SEATS);
        match self.rng.u32(..1000) {
            0..300 => self.keeping_cases(|world| world.ask(seat)),
            300..690 => self.run_client(seat),
            690..697 => self.alter_item(),
            697..700 => self.turn_clock(),
            700..860 => self.keeping_cases(Self::run_server),
            860..925 => self.load_level(seat),
            925..945 => self.walk(seat),
            945..950 => self.race(),
            950..975 => self.meddle(),
            975..983 => self.spoil_link(seat),
            983..990 => self.die_or_revive(seat),
            990..992 => self.reload_node(seat),
            992..993 => self.rebuild_chest(),
            993..994 => self.leave(seat),
            _ => self.join(seat, None),
        }
        self.check_server();
    }

    /// Mends every link and lets the traffic end. Then everyone must have all their answers, and
    /// exactly what they may see.
    pub fn go_quiet(&mut self) {
        for _ in 0..3 {
            self.game.wait(Duration::from_secs(1));
            (0..SEATS).for_each(|seat| self.load_level(seat));
            self.run_until_quiet();
        }
        let ledger = self.ledger.borrow();
        ledger.audit(&self.server);
        for player in self.seats.iter().flatten() {
            player.assert_answered();
            player.assert_nothing_is_guessed();
            if player.is_client() {
                player.assert_converged(&self.server, &ledger, self.interest, self.tally);
            }
        }
        drop(ledger);
        self.check_foresight();
    }

    fn run_until_quiet(&mut self) {
        let is_quiet = (0..5000).any(|_| !self.run_everyone());
        assert!(is_quiet, "the peers never stop talking");
    }

    /// Tells whether anything travelled, or is being timed.
    fn run_everyone(&mut self) -> bool {
        let mut is_busy = false;
        for player in self.seats.iter_mut().flatten().filter(|it| it.is_client()) {
            player.peer.link.is_blocked.set(false);
            player.peer.carry_frames(usize::MAX);
            self.game.tick(&player.peer);
            player.take_signals(self.tally);
            is_busy |= !player.peer.link.up.borrow().is_empty();
            self.game.carry_packets(&player.peer, usize::MAX);
        }
        self.tick_server();
        let (clients, agents) = (self.game.clients(), self.server.agents.borrow());
        is_busy |= agents.values().any(|it| !it.timed_requests().is_empty());
        is_busy || clients.iter().any(|it| !it.link.down.borrow().is_empty())
    }

    fn ask(&mut self, seat: usize) {
        let Some(player) = &mut self.seats[seat] else {
            return;
        };
        // A script may well make requests without ever asking for a prediction.
        let predicts = seat % 4 != 3;
        if predicts {
            player.look();
        }
        let mut wisher = Wisher {
            predicts,
            is_honest: self.rng.u8(..5) > 0,
            rng: &mut self.rng,
            peer: &player.peer,
            server: &self.server,
            name: &player.name,
        };
        if let Some(wish) = wisher.wish() {
            player.ask(wish);
        }
    }

    /// Everyone goes for one world item.
    fn race(&mut self) {
        let grounds = self.world_items();
        let Some(ground) = self.rng.choice(grounds) else {
            return;
        };
        let place = node(&self.server.inventory(&ground)).position.get();
        for player in self.seats.iter_mut().flatten() {
            let here = hand(&self.server.agent(&player.name)).position.get();
            let has_loaded = |name| player.peer.find(name).is_some();
            if (here - place).abs() <= 3.0 && has_loaded(&ground) && has_loaded(&player.name) {
                player.ask(Wish::grab(&player.peer, &player.name, &ground));
            }
        }
    }

    fn run_client(&mut self, seat: usize) {
        let Some(player) = self.seats[seat].as_mut().filter(|it| it.is_client()) else {
            return;
        };
        player.lag = player.lag.saturating_sub(1);
        if player.lag == 0 {
            player.peer.link.is_blocked.set(false);
            player.peer.carry_frames(self.rng.usize(..8));
        }
        self.game.tick(&player.peer);
        player.take_signals(self.tally);
    }

    fn run_server(&mut self) {
        for client in self.game.clients() {
            let next = client.link.up.borrow().front().cloned();
            match (next, self.rng.u8(..20)) {
                // It arrives twice.
                (Some(packet), 0) => {
                    self.game.forge(&client, &packet);
                    self.game.carry_packets(&client, 1);
                }
                (Some(mut packet), 1 | 2) => {
                    let index = self.rng.usize(..packet.len());
                    packet[index] ^= self.rng.u8(..) & self.rng.u8(..);
                    (self.server.network).receive_packet(VANDAL, &packet, self.game.now());
                }
                _ => self.game.carry_packets(&client, self.rng.usize(..3)),
            }
        }
        self.tick_server();
    }

    fn tick_server(&mut self) {
        self.game.wait(2 * TICK);
        self.keeping_time(|world| {
            world.game.tick(&world.server);
            world.check_server();
        });
        for agent in self.server.agents.borrow().values() {
            let is_allowed = |loot| may_loot(&self.server, agent, loot);
            let open = agent.open_inventories();
            assert!(open.iter().all(is_allowed), "a view stays open");
            assert!(open.len() <= agent.max_open());
            if open.len() > 1 {
                self.tally.count("several views");
            }
        }
        for player in self.seats.iter_mut().flatten().filter(|it| it.is_client()) {
            player.entitle(
                &self.server,
                &self.ledger.borrow(),
                self.game.now(),
                self.tally,
            );
        }
        let mut grounds = self.world_items();
        let excess = grounds.len().saturating_sub(MOST_WORLD_ITEMS);
        self.rng.shuffle(&mut grounds);
        for (index, name) in grounds.iter().enumerate() {
            if index < excess || self.server.inventory(name).tree().is_empty() {
                self.free(name);
            }
        }
    }

    fn check_server(&mut self) {
        for heard in self.server.heard.take() {
            match (&heard, &mut self.seats[0]) {
                (Heard::Changed(name), _) => drop(self.touched.insert(name.clone())),
                (Heard::Agent(name, AgentEvent::Started(..)), _) => {
                    self.starts.insert(name.clone(), self.game.now());
                }
                (_, Some(host)) if !host.is_client() => host.hear(&heard, self.tally),
                _ => {}
            }
        }
        let touched = std::mem::take(&mut self.touched);
        for inventory in touched.iter().filter_map(|name| self.server.find(name)) {
            self.guard(&inventory);
        }
        self.ledger.borrow_mut().update(&self.server, &touched);
        for error in self.server.errors() {
            assert!(matches!(error, NetError::Protocol { peer: VANDAL, .. }));
        }
    }

    /// Every request asks the veto of what it touches, so that is where access is checked again.
    fn guard(&self, inventory: &Inventory) {
        let (server, name) = (Rc::downgrade(&self.server), node(inventory).name.clone());
        node(inventory).on_request(move |agent, action, _| {
            let server = server.upgrade().unwrap();
            let is_allowed = may_touch(&server, agent, action, &server.inventory(&name));
            assert!(
                is_allowed,
                "{} may not {action} in {name}",
                hand(agent).name
            );
            true
        });
    }

    /// The client loads and frees nodes, as its spawners would in their own time.
    fn load_level(&mut self, seat: usize) {
        if let Some(player) = self.seats[seat].as_mut().filter(|it| it.is_client()) {
            let is_gone = |name: &Name| self.server.find(name).is_none();
            for name in player.peer.names().into_iter().filter(is_gone) {
                player.unload(&name);
            }
            player.peer.mirror(&self.server);
        }
    }

    fn reload_node(&mut self, seat: usize) {
        let Some(player) = self.seats[seat].as_mut().filter(|it| it.is_client()) else {
            return;
        };
        if let Some(name) = self.rng.choice(player.peer.names()) {
            player.unload(&name);
            self.tally.count("reload of a node");
        }
    }

    fn spoil_link(&mut self, seat: usize) {
        if let Some(player) = self.seats[seat].as_mut().filter(|it| it.is_client()) {
            player.lag = self.rng.u32(1..20);
            player.peer.link.is_blocked.set(self.rng.bool());
        }
    }
}
