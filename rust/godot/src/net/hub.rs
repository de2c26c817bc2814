//! Joins one `MultiplayerAPI` to the core's [`Network`].

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::Duration;

use godot::prelude::*;
use ns_backpack_core::{Address, Agent, Network, PeerId, Role};
use rustc_hash::FxHashSet;

use super::channel::Channel;
use super::connection::{Connection, ConnectionState};
use super::endpoint::Endpoint;
use super::host::HubHost;
use super::hub_node::NsBackpackHub;
use super::packet_limit::PacketLimit;
use super::root::GameRoot;
use super::stall::StallWatch;
use super::transport::HubTransport;
use crate::clock;
use crate::convert::NodeRef;
use crate::engine::{self, ancestry, in_editor, now};
use crate::items::catalog;
use crate::settings;
use crate::threads;

thread_local!(static HUBS: RefCell<Vec<Rc<Hub>>> = const { RefCell::new(Vec::new()) });

/// What the hubs know of the nodes around them.
static HOST: OnceLock<&dyn HubHost> = OnceLock::new();

pub struct Hub {
    pub network: Rc<Network>,
    /// The agents whose `backpacks` are looked at each tick.
    pub agents: RefCell<Vec<Agent>>,
    /// The nodes of the backpacks that are in the tree.
    pub backpacks: RefCell<FxHashSet<InstanceId>>,
    pub(super) host: &'static dyn HubHost,
    /// The nodes in the tree that have an address.
    pub(super) members: RefCell<FxHashSet<InstanceId>>,
    pub(super) root: GameRoot,
    /// The node that ticks.
    pub(super) own_node: Cell<NodeRef>,
    pub(super) endpoint: Endpoint,
    pub(super) stall_watch: StallWatch,
    /// On a client: the server has ended the session.
    pub(super) must_restart: Cell<bool>,
    pub(super) packet_limit: PacketLimit,
    /// On the server: the size of each client's packet that has not arrived.
    pub(super) losses: RefCell<BTreeMap<PeerId, usize>>,
    pub(super) connection: Connection,
    pub(super) channels: RefCell<BTreeMap<PeerId, Channel>>,
    catalog_revision: Cell<u64>,
    has_clock: Cell<bool>,
    settings_read_at: Cell<Option<Duration>>,
}

impl Hub {
    /// The hub of a node in the tree, and its address there. The node hears when that changes.
    pub(super) fn admit(node: &Gd<Node>) -> Option<(Rc<Self>, Address)> {
        let hub = Self::of(node)?;
        let (address, is_outside) = hub.root.address_of(node)?;
        hub.members.borrow_mut().insert(node.instance_id());
        if is_outside {
            hub.stall_watch.add_outsider(node.instance_id());
        }
        hub.follow_root_soon();
        Some((hub, address))
    }

    pub(super) fn dismiss(&self, member: InstanceId) {
        self.members.borrow_mut().remove(&member);
        self.stall_watch.remove_outsider(member);
    }

    /// The hub of the scene tree's own multiplayer. Only the main thread has hubs.
    pub fn main() -> Option<Rc<Self>> {
        Self::of(&threads::is_main_thread().then(engine::root)??)
    }

    /// What this process is, for an inventory that has never been in the tree.
    pub fn main_role() -> Role {
        // Another thread has no hubs. It cannot tell, so it makes ids that are safe anywhere.
        if !threads::is_main_thread() {
            return Role::Client;
        }
        HUBS.with_borrow(|hubs| hubs.first().map_or(Role::Authority, |hub| hub.role()))
    }

    /// There are no hubs before this call.
    pub fn set_host(host: &'static dyn HubHost) {
        HOST.get_or_init(|| host);
    }

    pub fn forget_all() {
        drop(HUBS.take());
    }

    pub(super) fn lose_node(self: &Rc<Self>, node: NodeRef) {
        self.note_freed(node);
        if node == self.own_node.get() {
            self.forget();
        }
    }

    fn forget(self: &Rc<Self>) {
        HUBS.with_borrow_mut(|hubs| hubs.retain(|hub| !Rc::ptr_eq(hub, self)));
    }

    /// The hub of a node in the tree. `None` in the editor.
    pub fn of(node: &Gd<Node>) -> Option<Rc<Self>> {
        let api = node.get_multiplayer().filter(|_| !in_editor())?;
        let has_api = |node: &Gd<Node>| node.get_multiplayer().as_ref() == Some(&api);
        let serves = |hub: &&Rc<Self>| hub.root.branch().as_ref().is_some_and(has_api);
        if let Some(hub) = HUBS.with_borrow(|hubs| hubs.iter().find(serves).cloned()) {
            hub.connection.api.replace(api);
            return Some(hub);
        }
        let root = ancestry(node).take_while(has_api).last()?;
        let host = *HOST.get()?;
        let hub = Rc::new(Self {
            network: Rc::new(Network::new(host.catalog())),
            host,
            agents: RefCell::default(),
            backpacks: RefCell::default(),
            members: RefCell::default(),
            root: GameRoot::new(&root, &api),
            own_node: Cell::default(),
            endpoint: Endpoint::default(),
            stall_watch: StallWatch::default(),
            must_restart: Cell::new(false),
            packet_limit: PacketLimit::default(),
            losses: RefCell::default(),
            connection: Connection::new(api),
            channels: RefCell::default(),
            catalog_revision: Cell::new(0),
            has_clock: Cell::new(false),
            settings_read_at: Cell::new(None),
        });
        HUBS.with_borrow_mut(|hubs| hubs.push(hub.clone()));
        // The root may be in the middle of adding children.
        let arriving = Rc::downgrade(&hub);
        let add_node = move |_: &[&Variant]| arriving.upgrade().iter().for_each(Self::add_node);
        Callable::from_fn("add_ns_backpack_hub", add_node).call_deferred(&[]);
        Some(hub)
    }

    fn add_node(self: &Rc<Self>) {
        match self.root.branch() {
            Some(mut root) => {
                let node = NsBackpackHub::add_to(&mut root, self.clone());
                self.own_node.set(NodeRef::new(Some(&node)));
                self.follow_root();
            }
            None => self.forget(),
        }
    }

    pub fn role(&self) -> Role {
        self.connection.read().role
    }

    /// This program's peer id. A client that is not connected has none.
    pub fn local_peer(&self) -> Option<PeerId> {
        self.connection.read().local
    }

    pub(super) fn tick(self: &Rc<Self>) {
        threads::drop_deferred();
        let now = now();
        // A server's last updates and its disconnect can arrive in one poll.
        if self.take_frames() {
            self.network.tick(now, &mut HubTransport(self));
        }
        self.follow_root();
        self.update_connection();
        self.announce_endpoint();
        self.announce_losses();
        let api = self.connection.api.borrow().clone();
        let is_server = self.connection.is_known_as(Role::Authority);
        self.packet_limit.review(&api, is_server, now);
        self.share_clock();
        self.forget_absent_peers();
        self.keep_authority();
        let revision = catalog::revision();
        if self.catalog_revision.replace(revision) != revision {
            self.network.catalog_changed();
        }
        for agent in self.agents.borrow().iter() {
            self.host.refresh_agent(agent);
        }
        self.network.tick(now, &mut HubTransport(self));
        (self.channels.borrow_mut().values_mut()).for_each(Channel::update_interval);
        self.report_stall(now);
    }

    /// A client in the same program as a server has that server's time already.
    fn share_clock(&self) {
        let is_serving = |hub: &Rc<Self>| {
            hub.connection.is_known_as(Role::Authority) && !hub.channels.borrow().is_empty()
        };
        let is_beside_server = self.connection.is_known_as(Role::Client)
            && HUBS.with_borrow(|hubs| hubs.iter().any(is_serving));
        if self.has_clock.replace(!is_beside_server) == is_beside_server {
            self.network
                .set_clock(clock::shared().filter(|_| !is_beside_server));
        }
    }

    /// Whether frames of a connection that has since ended were among them.
    fn take_frames(&self) -> bool {
        let Some(known) = self
            .connection
            .known
            .get()
            .filter(|it| it.role == Role::Client)
        else {
            return false;
        };
        let frames = (self.channels.borrow_mut().values_mut().next()).map(Channel::take_arrived);
        let frames = frames.unwrap_or_default();
        if frames.is_empty() {
            return false;
        }
        self.stall_watch.has_heard_server.set(true);
        let has_ended = self.role() == Role::Dropped;
        if has_ended || self.connection.read() == known {
            frames
                .into_iter()
                .for_each(|it| self.network.receive_frame(it));
        }
        has_ended
    }

    /// A recursive `set_multiplayer_authority()` on the root itself reaches even the hub.
    fn keep_authority(&self) {
        let node = self.node();
        if let Some(mut node) = node.filter(|it| it.get_multiplayer_authority() != PeerId::SERVER.0)
        {
            node.set_multiplayer_authority(PeerId::SERVER.0);
        }
    }

    pub(super) fn receive(&self, packet: &[u8]) {
        let is_serving = |it: ConnectionState| it.role == Role::Authority && it.endpoint.is_some();
        if !self.connection.known.get().is_some_and(is_serving) {
            return;
        }
        let now = now();
        let is_stale = |read_at| now > read_at + Duration::from_millis(10);
        if self.settings_read_at.get().is_none_or(is_stale) {
            self.settings_read_at.set(Some(now));
            self.network.configure(settings::network());
        }
        let sender = PeerId(self.connection.api.borrow().get_remote_sender_id());
        if let Some(channel) = self.channels.borrow_mut().get_mut(&sender) {
            channel.last_packet_bytes = packet.len();
        }
        self.network.receive_packet(sender, packet, now);
    }
}
