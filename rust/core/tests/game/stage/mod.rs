//! A server and its clients, each with a disk, stepped by hand.

mod deals;
mod floor;
mod machine;
mod node;
mod witness;

use std::time::Duration;

use ns_backpack_core::*;

pub use self::deals::Deal;
pub use self::floor::Floor;
pub use self::machine::{Machine, Setup};
pub use self::node::{Node, SLOTS, hand_over};
use crate::disk::Disk;

/// The server's place among the machines.
pub const SERVER: usize = 0;

pub struct Stage {
    pub machines: Vec<Machine>,
    pub now: Duration,
    last_peer: i32,
}

/// What one machine sends in one tick.
struct Wires<'a>(&'a Stage, usize);

impl Transport for Wires<'_> {
    fn is_ready(&self, _: PeerId) -> bool {
        true
    }

    fn send_frame(&mut self, peer: PeerId, frame: Frame) {
        let mut clients = self.0.machines.iter().filter(|it| it.is_connected());
        if let Some(client) = clients.find(|it| it.id() == peer) {
            client.peer.link.down.borrow_mut().push_back(frame);
        }
    }

    fn send_packet(&mut self, packet: Vec<u8>) {
        let link = &self.0.machines[self.1].peer.link;
        link.up.borrow_mut().push_back(packet);
    }

    fn report(&mut self, problem: NetProblem) {
        let is_expected = matches!(
            problem.error,
            NetError::UnnamedDefinition | NetError::Unmatched
        );
        assert!(is_expected, "{}", problem.error);
    }
}

impl Stage {
    /// Every client is connected.
    pub fn new(clients: usize, setup: Setup) -> Self {
        let machines = (0..=clients).map(|_| Machine::new(Disk::default(), setup));
        let mut stage = Self {
            machines: machines.collect(),
            now: Duration::ZERO,
            last_peer: PeerId::SERVER.0,
        };
        (1..=clients).for_each(|client| stage.connect(client));
        stage
    }

    pub fn server(&self) -> &Machine {
        &self.machines[SERVER]
    }

    /// Each connection has a new peer id.
    pub fn connect(&mut self, client: usize) {
        self.last_peer += 1;
        self.machines[client].set_id(PeerId(self.last_peer));
        self.machines[client].restart_network(Role::Client);
    }

    /// What is on its way is lost.
    pub fn disconnect(&self, client: usize) {
        let client = &self.machines[client];
        self.server().peer.network.disconnect(client.id());
        client.peer.link.up.take();
        client.peer.link.down.take();
        client.restart_network(Role::Dropped);
    }

    /// Frames of a tenth of a second on every machine, over links that do not lag.
    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.now += Duration::from_millis(100);
            for (number, machine) in self.machines.iter().enumerate() {
                self.tick_network(number, usize::MAX);
                assert_eq!(machine.saves.tick(self.now), []);
            }
        }
    }

    /// Long enough for anything to be sent and saved.
    pub fn settle(&mut self) {
        self.run(40);
    }

    /// A machine takes up to `most` messages off each of its links, and ticks its network.
    pub fn tick_network(&self, machine: usize, most: usize) {
        let peer = &self.machines[machine].peer;
        peer.carry_frames(most);
        for client in self.machines.iter().filter(|_| machine == SERVER) {
            let next = || client.peer.link.up.borrow_mut().pop_front();
            for packet in std::iter::from_fn(next).take(most) {
                peer.network.receive_packet(client.id(), &packet, self.now);
            }
        }
        peer.network.tick(self.now, &mut Wires(self, machine));
        peer.link.arrived.take();
        peer.heard.take();
    }
}
