//! Replication and requests, free of any transport.
//!
//! A client names what it watches and asks for changes, in small packets. The server answers each
//! client with one ordered stream of [`Frame`]s: snapshots, patches and replies. Because it is one
//! stream, a move between two inventories arrives as one update, and a reply after its result.

mod client;
mod clock_sync;
mod directory;
mod error;
mod interest;
mod patch;
mod protocol;
mod queue;
mod save_channel;
mod server;
mod snapshot;
mod stream;
mod throttle;
mod transport;
mod wire_item;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use self::client::Client;
use self::directory::Directory;
pub use self::error::{NetError, NetProblem};
pub use self::interest::Interest;
use self::protocol::Subject;
pub use self::protocol::{Address, PROTOCOL};
use self::queue::Queued;
use self::server::{Incoming, Server, TickContext};
pub use self::stream::Frame;
use self::throttle::RoundRobin;
pub use self::transport::{Capacity, Transport};
use crate::access::{Agent, LoanId, PeerId, RequestNumber, SaveListener, Trader};
use crate::commit::{self, Clock, Inventory, Role};
use crate::item::Catalog;
use crate::refusal::Refusal;

/// What a game may tune.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Requests a second from one client, which may also come in one burst. 0 is unlimited.
    pub request_rate: u32,
    /// Which part of the world each client is sent.
    pub interest: Interest,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            request_rate: 120,
            interest: Interest::Everything,
        }
    }
}

enum Side {
    /// An offline game is a server without clients.
    Server(Box<Server>),
    Client(Box<Client>),
    Dropped,
}

/// One peer's part in one game. Game code may call any method at any time, even from a handler.
pub struct Network {
    catalog: Rc<dyn Catalog>,
    settings: Cell<Settings>,
    directory: RefCell<Directory>,
    side: RefCell<Side>,
    queue: RefCell<VecDeque<Queued>>,
    /// The requests that take time.
    timed: RefCell<VecDeque<Queued>>,
    /// Replicas that have left with placeholders. Dropping those runs game code, so it waits for a tick.
    unwatched: RefCell<Vec<Inventory>>,
    /// The time of the last tick.
    now: Cell<Duration>,
    problems: RefCell<Vec<NetProblem>>,
    save_listeners: RefCell<BTreeMap<LoanId, SaveListener>>,
    clock: RefCell<Option<Rc<Clock>>>,
    last_request: Cell<RequestNumber>,
    reach_checks: RoundRobin,
    /// Borrowed for the length of a tick, so that a handler cannot start another inside it.
    ticking: RefCell<()>,
}

impl Network {
    /// Starts as the authority.
    pub fn new(catalog: Rc<dyn Catalog>) -> Self {
        Self {
            catalog,
            settings: Cell::default(),
            directory: RefCell::default(),
            side: RefCell::new(Side::Server(Box::default())),
            queue: RefCell::default(),
            timed: RefCell::default(),
            unwatched: RefCell::default(),
            now: Cell::default(),
            problems: RefCell::default(),
            save_listeners: RefCell::default(),
            clock: RefCell::default(),
            last_request: Cell::default(),
            reach_checks: RoundRobin::default(),
            ticking: RefCell::default(),
        }
    }

    /// Takes effect with the next packet or tick.
    pub fn configure(&self, settings: Settings) {
        self.settings.set(settings);
    }

    /// Begins anew in `role`, because the connection was made, replaced or lost.
    pub fn restart(&self, role: Role) {
        let side = match role {
            Role::Authority => Side::Server(Box::default()),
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

    /// Stops replicating an inventory. Its contents stay as they are, but for placeholders.
    pub fn remove_inventory(&self, inventory: &Inventory) {
        let mut directory = self.directory.borrow_mut();
        if let Some(address) = directory.inventories.remove(inventory) {
            inventory.stop_following();
            self.left(Subject::Inventory(address), &directory);
            if inventory.has_placeholders() {
                self.unwatched.borrow_mut().push(inventory.clone());
            }
        }
    }

    /// Replicates an agent under `address`, in place of any other.
    pub fn add_agent(&self, address: Address, agent: &Agent) {
        let former = self.directory.borrow().agents.get(address).cloned();
        for leaving in former.iter().chain([agent]) {
            self.unlist_agent(leaving);
        }
        self.directory.borrow_mut().agents.insert(address, agent);
        self.arrived(Subject::Agent(address), &self.directory.borrow());
        if let Some(former) = former.filter(|former| former != agent) {
            former.close_loot();
        }
        // A client knows nothing yet of what is open at the new address.
        if !self.is_server() {
            agent.close_loot();
        }
    }

    /// Stops replicating an agent. Its views close, and its trade and timed requests end, since nothing
    /// checks its reach any more.
    pub fn remove_agent(&self, agent: &Agent) {
        self.unlist_agent(agent);
        agent.stop_activity();
        agent.close_loot();
        match agent.trader() {
            Some(trader) if agent.is_replica() => trader.lose_server(),
            Some(trader) => trader.call_off(Refusal::Disconnected),
            None => {}
        }
    }

    /// Asks again for inventories that named a definition which this peer did not have.
    pub fn catalog_changed(&self) {
        self.with_client(Client::retry_broken);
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
        let Ok(_ticking) = self.ticking.try_borrow_mut() else {
            return;
        };
        self.now.set(now);
        if !self.unwatched.borrow().is_empty() {
            (self.unwatched.take().iter()).for_each(Inventory::drop_placeholders);
        }
        self.follow_server();
        self.forget_old_sessions();
        self.work_off_queue();
        self.work_off_timed();
        if !self.directory.borrow().agents.is_empty() {
            self.review_agents(now);
            self.update_predictions();
        }

        let (mut frames, mut packet, capacity) = (Vec::new(), None, transport.capacity());
        match &mut *self.side.borrow_mut() {
            Side::Server(server) => {
                let is_ready = |peer| transport.is_ready(peer);
                self.clock
                    .borrow()
                    .iter()
                    .for_each(|clock| server.tell_time(clock, now));
                let (interest, directory) =
                    (self.settings.get().interest, &*self.directory.borrow());
                frames = server.publish(
                    &TickContext {
                        now,
                        capacity,
                        interest,
                        directory,
                    },
                    is_ready,
                );
                self.problems.borrow_mut().append(&mut server.problems);
            }
            Side::Client(client)
                if !client.is_quiet(now, capacity) && transport.is_ready(PeerId::SERVER) =>
            {
                packet = client.next_packet(now, capacity, &self.directory.borrow());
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

    fn is_server(&self) -> bool {
        matches!(*self.side.borrow(), Side::Server(_))
    }

    /// Ends the views and trades that could not begin now, and lets the others go on. A request is
    /// checked in any case.
    fn review_agents(&self, now: Duration) {
        if !self.is_server() {
            return;
        }
        let agents = self.agents_that(|_| true);
        let is_busy =
            |it: &&Agent| it.is_looting() || it.trader().is_some_and(|it| it.is_negotiating());
        let crowd = agents.iter().filter(is_busy).count();
        let has_turn = self.reach_checks.take_turns(now, agents.len(), crowd);
        for (index, agent) in agents.iter().enumerate() {
            if agent.is_looting() {
                if has_turn(index) {
                    agent.review_loot();
                }
                agent.set_time(now);
                agent.search();
            }
            if let Some(trader) = agent.trader() {
                trader.review(has_turn(index));
            }
        }
    }

    /// A change announces itself to them, but a closed view or a finished search does not.
    fn update_predictions(&self) {
        self.agents_that(Agent::has_mirrors)
            .iter()
            .for_each(Agent::update_prediction);
    }

    /// Drops what these peers have asked for, and closes what they have open.
    fn forget_peers(&self, is_gone: impl Fn(PeerId) -> bool) {
        let is_wanted = |it: &Queued| !it.sender().is_some_and(&is_gone);
        self.queue.borrow_mut().retain(is_wanted);
        self.timed.borrow_mut().retain(is_wanted);
        for agent in self.agents_that(|it| is_gone(it.peer())) {
            agent.stop_activity();
            agent.close_loot();
        }
        for (_, trader) in self.traders().iter().filter(|(peer, _)| is_gone(*peer)) {
            trader.call_off(Refusal::Disconnected);
        }
    }

    /// With their peers.
    fn traders(&self) -> Vec<(PeerId, Trader)> {
        let directory = self.directory.borrow();
        directory
            .agents
            .iter()
            .filter_map(|(_, it)| Some((it.peer(), it.trader()?)))
            .collect()
    }

    fn agents_that(&self, is_wanted: impl Fn(&Agent) -> bool) -> Vec<Agent> {
        let directory = self.directory.borrow();
        let agents = directory.agents.iter().map(|(_, agent)| agent);
        agents.filter(|it| is_wanted(it)).cloned().collect()
    }

    fn unlist_agent(&self, agent: &Agent) {
        let mut directory = self.directory.borrow_mut();
        if let Some(address) = directory.agents.remove(agent) {
            self.left(Subject::Agent(address), &directory);
        }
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
}
