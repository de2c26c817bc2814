//! Joins real [`Network`]s in memory, and steps them by hand.

#![allow(dead_code, reason = "the tests and the fuzzers each use a part")]

mod dealings;
mod hosts;
mod peer;
pub mod requests;
pub mod wire;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

pub use dealings::*;
pub use hosts::*;
use ns_backpack_core::*;
pub use peer::*;

use crate::common::snapshot;

pub const TICK: Duration = Duration::from_millis(10);

/// A server, its clients and their clock.
pub struct Game {
    pub server: Rc<Peer>,
    clients: RefCell<Vec<Rc<Peer>>>,
    last_peer: Cell<i32>,
    now: Cell<Duration>,
}

/// What one tick sends.
struct Wires<'a> {
    game: &'a Game,
    from: &'a Peer,
}

impl Transport for Wires<'_> {
    fn capacity(&self) -> Capacity {
        self.from.capacity.get()
    }

    fn is_ready(&self, peer: PeerId) -> bool {
        let client = self.game.client(peer);
        client.is_none_or(|client| !client.link.is_blocked.get())
    }

    fn send_frame(&mut self, peer: PeerId, frame: Frame) {
        if let Some(client) = self.game.client(peer) {
            self.assert_fits(frame.size());
            client.link.down.borrow_mut().push_back(frame);
        }
    }

    fn send_packet(&mut self, packet: Vec<u8>) {
        self.assert_fits(packet.len());
        self.from.link.up.borrow_mut().push_back(packet);
    }

    fn report(&mut self, problem: NetProblem) {
        self.from.problems.borrow_mut().push(problem);
    }
}

impl Wires<'_> {
    fn assert_fits(&self, bytes: usize) {
        let most = (self.capacity().message_bytes).max(Capacity::LEAST.message_bytes);
        assert!(bytes <= most, "{bytes} bytes do not fit the transport");
    }
}

impl Game {
    pub fn new() -> Self {
        Self {
            server: Peer::new(PeerId::SERVER),
            clients: RefCell::default(),
            last_peer: Cell::new(PeerId::SERVER.0),
            now: Cell::default(),
        }
    }

    /// Each peer has a game clock of its own, which runs as it ticks.
    pub fn with_clocks() -> Self {
        let game = Self::new();
        game.server.start_clock(game.now());
        game
    }

    pub fn now(&self) -> Duration {
        self.now.get()
    }

    pub fn wait(&self, time: Duration) {
        self.now.set(self.now() + time);
    }

    pub fn clients(&self) -> Vec<Rc<Peer>> {
        self.clients.borrow().clone()
    }

    fn client(&self, id: PeerId) -> Option<Rc<Peer>> {
        self.clients.borrow().iter().find(|it| it.id == id).cloned()
    }

    /// A new client, which has loaded nothing and said nothing.
    pub fn connect(&self) -> Rc<Peer> {
        self.last_peer.set(self.last_peer.get() + 1);
        self.connect_as(PeerId(self.last_peer.get()))
    }

    /// It takes over the connection of a client that has this id, unknown to the server.
    pub fn connect_as(&self, id: PeerId) -> Rc<Peer> {
        self.clients.borrow_mut().retain(|it| it.id != id);
        let client = Peer::new(id);
        if self.server.clock.get().is_some() {
            client.start_clock(self.now());
        }
        client.restart(Role::Client);
        self.clients.borrow_mut().push(client.clone());
        client
    }

    /// A new client that has loaded the server's level, and is up to date.
    pub fn join(&self) -> Rc<Peer> {
        let client = self.connect();
        self.sync();
        client
    }

    /// What is on its way is lost.
    pub fn disconnect(&self, client: &Peer) {
        self.clients.borrow_mut().retain(|it| it.id != client.id);
        self.server.network.disconnect(client.id);
        client.restart(Role::Dropped);
    }

    /// Hands the server a packet in a client's name.
    pub fn forge(&self, client: &Peer, packet: &[u8]) {
        (self.server.network).receive_packet(client.id, packet, self.now());
    }

    /// Hands the server up to `most` of a client's packets.
    pub fn carry_packets(&self, client: &Peer, most: usize) {
        let next = || client.link.up.borrow_mut().pop_front();
        for packet in std::iter::from_fn(next).take(most) {
            self.forge(client, &packet);
        }
    }

    pub fn tick(&self, peer: &Peer) {
        if let Some(clock) = peer.clock.get() {
            clock.tick((self.now() - peer.last_tick.replace(self.now())).as_secs_f64());
        }
        let (game, from) = (self, peer);
        peer.network.tick(self.now(), &mut Wires { game, from });
    }

    /// One frame of the game: the clients, then the server. Tells whether anything travelled.
    pub fn step(&self) -> bool {
        self.wait(TICK);
        let mut is_busy = false;
        let running = || {
            self.clients()
                .into_iter()
                .filter(|it| !it.link.is_frozen.get())
        };
        for client in running() {
            client.carry_frames(usize::MAX);
            self.tick(&client);
            is_busy |= !client.link.up.borrow().is_empty();
            self.carry_packets(&client, usize::MAX);
        }
        self.tick(&self.server);
        is_busy || running().any(|client| !client.link.down.borrow().is_empty())
    }

    /// Steps until nothing travels.
    pub fn settle(&self) {
        let is_quiet = (0..100_000).any(|_| !self.step());
        assert!(is_quiet, "the peers never stop talking");
    }

    /// Steps for this many seconds.
    pub fn play(&self, seconds: f64) {
        for _ in 0..(seconds / TICK.as_secs_f64()).round() as u32 {
            self.step();
        }
    }

    /// Settles, and again once greetings and retries are due.
    pub fn settle_patiently(&self) {
        self.settle();
        self.wait(Duration::from_secs(1));
        self.settle();
    }

    /// Has every client load and free what the server has, as spawners would, and settles.
    pub fn sync(&self) {
        for client in self.clients() {
            client.mirror(&self.server);
        }
        self.settle();
    }

    /// Makes a request through one of `peer`'s agents, and gives its one answer.
    #[track_caller]
    pub fn ask(&self, peer: &Peer, agent: &str, request: Request<Inventory>) -> Verdict {
        let number = peer.request(agent, request);
        self.settle();
        peer.answer(number)
    }

    /// The client follows the inventory, and has all that the server has in it.
    #[track_caller]
    pub fn assert_mirrored(&self, client: &Peer, name: &str) {
        let replica = client.inventory(name);
        assert!(replica.is_synced(), "{name} is not synced");
        assert_eq!(snapshot(&replica), snapshot(&self.server.inventory(name)));
    }
}
