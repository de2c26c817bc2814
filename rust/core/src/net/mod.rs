//! Replication and requests, free of any transport.
//!
//! A client names what it watches and asks for changes, in small packets. The server answers each
//! client with one ordered stream of [`Frame`]s: snapshots, patches and replies. Because it is one
//! stream, a move between two inventories arrives as one update, and a reply after its result.

mod client;
mod directory;
mod error;
mod patch;
mod protocol;
mod server;
mod snapshot;
mod stream;
mod wire_item;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use self::client::Client;
use self::directory::Directory;
pub use self::error::NetError;
use self::protocol::Subject;
pub use self::protocol::{Address, PROTOCOL};
use self::server::{Incoming, Server};
pub use self::stream::Frame;
use crate::{
    Agent, Catalog, Inventory, Outcome, PeerId, Refusal, Request, RequestNumber, Role, commit,
};

/// Carries bytes, reliably and in order.
pub trait Transport {
    /// Whether the next frame for a client, or the next packet for the server, can be sent.
    fn is_ready(&self, peer: PeerId) -> bool;
    /// To be given to that client's [`Network::receive_frame`].
    fn send_frame(&mut self, peer: PeerId, frame: Frame);
    /// To be given to the server's [`Network::receive_packet`].
    fn send_packet(&mut self, packet: Vec<u8>);
    /// Something that the developer must fix.
    fn report(&mut self, problem: NetProblem);
}

/// An error, with the inventory that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetProblem {
    /// `None` if it is about the connection.
    pub inventory: Option<Inventory>,
    /// What is wrong.
    pub error: NetError,
}

impl NetProblem {
    fn general(error: NetError) -> Self {
        let inventory = None;
        Self { inventory, error }
    }

    fn about(inventory: &Inventory, error: NetError) -> Self {
        let inventory = Some(inventory.clone());
        Self { inventory, error }
    }
}

/// What a game may tune.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Requests a second from one client, which may also come in one burst. 0 is unlimited.
    pub request_rate: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { request_rate: 120 }
    }
}

enum Side {
    /// An offline game is a server without clients.
    Server(Server),
    Client(Box<Client>),
    Dropped,
}

/// A request that waits for the next tick, so that none is answered before its call returns.
struct Queued {
    sender: PeerId,
    number: RequestNumber,
    agent: Agent,
    request: Result<Request<Inventory>, Refusal>,
}

/// One peer's part in one game. Game code may call any method at any time, even from a handler.
pub struct Network {
    catalog: Rc<dyn Catalog>,
    settings: Cell<Settings>,
    directory: RefCell<Directory>,
    side: RefCell<Side>,
    queue: RefCell<Vec<Queued>>,
    problems: RefCell<Vec<NetProblem>>,
    last_request: Cell<RequestNumber>,
}

impl Network {
    /// Starts as the authority.
    pub fn new(catalog: Rc<dyn Catalog>) -> Self {
        Self {
            catalog,
            settings: Cell::default(),
            directory: RefCell::default(),
            side: RefCell::new(Side::Server(Server::default())),
            queue: RefCell::default(),
            problems: RefCell::default(),
            last_request: Cell::default(),
        }
    }

    /// Takes effect with the next packet.
    pub fn configure(&self, settings: Settings) {
        self.settings.set(settings);
    }

    /// Begins anew in `role`, because the connection was made, replaced or lost.
    pub fn restart(&self, role: Role) {
        let side = match role {
            Role::Authority => Side::Server(Server::default()),
            Role::Client => Side::Client(Box::new(Client::new(&self.directory.borrow()))),
            Role::Dropped => Side::Dropped,
        };
        for (_, inventory) in self.directory.borrow().inventories.iter() {
            inventory.audience_changed();
        }
        match self.side.replace(side) {
            Side::Client(client) => self.lose_server(client.unanswered),
            Side::Server(_) | Side::Dropped => {
                let is_stale = |peer| peer != PeerId::SERVER || role != Role::Authority;
                self.forget_peers(is_stale);
            }
        }
    }

    /// Replicates an inventory under `address`, in place of any other.
    pub fn add_inventory(&self, address: Address, inventory: &Inventory) {
        let former = self.directory.borrow().inventories.get(address).cloned();
        for leaving in former.iter().chain([inventory]) {
            self.remove_inventory(leaving);
        }
        let mut directory = self.directory.borrow_mut();
        directory.inventories.insert(address, inventory);
        self.arrived(Subject::Inventory(address), &directory);
    }

    /// Stops replicating an inventory. Its contents stay as they are.
    pub fn remove_inventory(&self, inventory: &Inventory) {
        let mut directory = self.directory.borrow_mut();
        if let Some(address) = directory.inventories.remove(inventory) {
            inventory.stop_following();
            self.left(Subject::Inventory(address), &directory);
        }
    }

    /// Replicates an agent under `address`, in place of any other.
    pub fn add_agent(&self, address: Address, agent: &Agent) {
        let former = self.directory.borrow().agents.get(address).cloned();
        for leaving in former.iter().chain([agent]) {
            self.remove_agent(leaving);
        }
        let mut directory = self.directory.borrow_mut();
        directory.agents.insert(address, agent);
        self.arrived(Subject::Agent(address), &directory);
    }

    /// Stops replicating an agent.
    pub fn remove_agent(&self, agent: &Agent) {
        let mut directory = self.directory.borrow_mut();
        if let Some(address) = directory.agents.remove(agent) {
            self.left(Subject::Agent(address), &directory);
        }
    }

    /// Asks again for inventories that named a definition which this peer did not have.
    pub fn catalog_changed(&self) {
        self.with_client(Client::retry_broken);
    }

    /// Makes a request, or with an `Err` only has it refused. The agent announces the answer exactly
    /// once, in a later [`tick`](Self::tick).
    pub fn request(
        &self,
        agent: &Agent,
        request: Result<Request<Inventory>, Refusal>,
    ) -> RequestNumber {
        let number = RequestNumber(self.last_request.get().0 + 1);
        self.last_request.set(number);
        self.queue.borrow_mut().push(Queued {
            sender: PeerId::SERVER,
            number,
            agent: agent.clone(),
            request,
        });
        number
    }

    /// On the server, takes a client's packet. Whatever is wrong with it is dropped quietly.
    pub fn receive_packet(&self, sender: PeerId, packet: &[u8], now: Duration) {
        if let Side::Server(server) = &mut *self.side.borrow_mut()
            && sender > PeerId::SERVER
        {
            let from = Incoming {
                sender,
                now,
                settings: self.settings.get(),
                directory: &self.directory.borrow(),
            };
            server.receive(&from, packet, &mut self.queue.borrow_mut());
        }
    }

    /// On a client, takes the server's next frame.
    pub fn receive_frame(&self, frame: Frame) {
        self.with_client(|client| client.receive(frame));
    }

    /// On the server, forgets a client that has gone.
    pub fn disconnect(&self, peer: PeerId) {
        if let Side::Server(server) = &mut *self.side.borrow_mut() {
            server.disconnect(peer);
        }
        self.forget_peers(|other| other == peer);
    }

    /// Carries out requests, applies updates and sends what is due. `now` never goes back.
    pub fn tick(&self, now: Duration, transport: &mut dyn Transport) {
        // What an open change has written may still be undone, so none of it may be sent.
        if commit::is_changing() {
            return;
        }
        self.follow_server();
        for queued in self.queue.take() {
            self.dispatch(&queued);
        }
        self.review_views();

        let (mut frames, mut packet) = (Vec::new(), None);
        match &mut *self.side.borrow_mut() {
            Side::Server(server) => {
                frames = server.publish(&self.directory.borrow(), |peer| transport.is_ready(peer));
                self.problems.borrow_mut().append(&mut server.problems);
            }
            Side::Client(client) if transport.is_ready(PeerId::SERVER) => {
                packet = client.next_packet(now);
            }
            Side::Client(_) | Side::Dropped => {}
        }
        for (peer, frame) in frames {
            transport.send_frame(peer, frame);
        }
        if let Some(packet) = packet {
            transport.send_packet(packet);
        }
        for problem in self.problems.take() {
            transport.report(problem);
        }
    }

    fn dispatch(&self, queued: &Queued) {
        let sent = match &mut *self.side.borrow_mut() {
            Side::Server(_) => None,
            Side::Client(client) => Some(client.ask(queued, &self.directory.borrow())),
            Side::Dropped => Some(Err(Refusal::Disconnected)),
        };
        let outcome: Outcome = match (sent, &queued.request) {
            (Some(Ok(())), _) => return,
            (Some(Err(refusal)), _) | (None, &Err(refusal)) => refusal.into(),
            (None, Ok(request)) => queued.agent.execute(queued.sender, request),
        };
        if queued.sender == PeerId::SERVER {
            queued.agent.finish(queued.number, outcome);
        } else if let Side::Server(server) = &mut *self.side.borrow_mut() {
            server.answer(queued.sender, queued.number, outcome);
        }
    }

    /// The server decides when a view closes. A client only notices that it has freed the target.
    fn review_views(&self) {
        let is_server = matches!(*self.side.borrow(), Side::Server(_));
        for agent in self.looting_agents() {
            if is_server {
                agent.review_loot();
            } else if agent.loot().is_some_and(|loot| loot.is_closed()) {
                agent.close_loot();
            }
        }
    }

    /// Drops what these peers have asked for, and closes what they have open.
    fn forget_peers(&self, is_gone: impl Fn(PeerId) -> bool) {
        let is_wanted = |it: &Queued| it.sender == PeerId::SERVER || !is_gone(it.sender);
        self.queue.borrow_mut().retain(is_wanted);
        for agent in self.looting_agents() {
            if is_gone(agent.peer()) {
                agent.close_loot();
            }
        }
    }

    fn looting_agents(&self) -> Vec<Agent> {
        let directory = self.directory.borrow();
        let agents = directory.agents.iter().map(|(_, agent)| agent);
        agents.filter(|it| it.loot().is_some()).cloned().collect()
    }

    fn arrived(&self, subject: Subject, directory: &Directory) {
        match &mut *self.side.borrow_mut() {
            Side::Server(server) => server.subject_changed(subject, directory),
            Side::Client(client) => client.watch(subject),
            Side::Dropped => {}
        }
    }

    fn left(&self, subject: Subject, directory: &Directory) {
        match &mut *self.side.borrow_mut() {
            Side::Server(server) => server.subject_changed(subject, directory),
            Side::Client(client) => client.unwatch(subject),
            Side::Dropped => {}
        }
    }

    fn report(&self, problem: NetProblem) {
        self.problems.borrow_mut().push(problem);
    }
}
