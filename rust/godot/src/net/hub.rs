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
use super::connection::Connection;
use super::host::HubHost;
use super::hub_node::NsBackpackHub;
use super::transport::HubTransport;
use crate::clock;
use crate::convert::NodeRef;
use crate::engine::{self, in_editor, now};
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
    root: NodeRef,
    node: Cell<NodeRef>,
    pub(super) connection: Connection,
    pub(super) channels: RefCell<BTreeMap<PeerId, Channel>>,
    catalog_revision: Cell<u64>,
    has_clock: Cell<bool>,
    settings_read_at: Cell<Option<Duration>>,
}

impl Hub {
    /// The hub of a node in the tree, and the node's address in it. `None` in the editor.
    pub fn locate(node: &Gd<Node>) -> Option<(Rc<Self>, Address)> {
        let hub = Self::of(node)?;
        let path = hub.root.get()?.get_path_to(node);
        Some((hub, Address::of(&path.to_string())))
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

    pub(super) fn forget(self: &Rc<Self>) {
        HUBS.with_borrow_mut(|hubs| hubs.retain(|hub| !Rc::ptr_eq(hub, self)));
    }

    fn of(node: &Gd<Node>) -> Option<Rc<Self>> {
        let api = node.get_multiplayer().filter(|_| !in_editor())?;
        let has_api = |node: &Gd<Node>| node.get_multiplayer().as_ref() == Some(&api);
        let serves = |hub: &&Rc<Self>| hub.root.get().as_ref().is_some_and(has_api);
        if let Some(hub) = HUBS.with_borrow(|hubs| hubs.iter().find(serves).cloned()) {
            hub.connection.api.replace(api);
            return Some(hub);
        }
        let ancestors = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        let root = ancestors.take_while(has_api).last()?;
        let host = *HOST.get()?;
        let hub = Rc::new(Self {
            network: Rc::new(Network::new(host.catalog())),
            host,
            agents: RefCell::default(),
            backpacks: RefCell::default(),
            root: NodeRef::new(Some(&root)),
            node: Cell::default(),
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
        match self.root.get() {
            Some(mut root) => {
                let node = NsBackpackHub::add_to(&mut root, self.clone());
                self.node.set(NodeRef::new(Some(&node)));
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

    pub(super) fn node(&self) -> Option<Gd<Node>> {
        self.node.get().get()
    }

    /// Restarts the network if the game has connected, disconnected, or replaced its peer.
    fn update_connection(&self) {
        let Some(mut node) = self.node() else {
            return;
        };
        if let Some(api) = node.get_multiplayer() {
            self.connection.api.replace(api);
        }
        let new = self.connection.read();
        let old = self.connection.known.replace(Some(new));
        if old == Some(new) {
            return;
        }
        let (mut api, forget_peer) = (
            self.connection.api.borrow().clone(),
            node.callable("forget_peer"),
        );
        if !api.is_connected("peer_disconnected", &forget_peer) {
            api.connect("peer_disconnected", &forget_peer);
        }
        self.channels.take().into_values().for_each(Channel::close);
        if let Some(local) = new.local.filter(|_| new.role == Role::Client) {
            let channel = Channel::open(&mut node, local, true);
            self.channels.borrow_mut().insert(local, channel);
        }
        // Requests made while connecting, or before the first tick, are still good.
        let was_connecting = old.is_some_and(|old| old.peer == new.peer && old.local.is_none());
        let old_role = old.map_or(Role::Authority, |old| old.role);
        if old_role != new.role || (old.is_some() && !was_connecting) {
            self.network.restart(new.role);
            if let Some(root) = self.root.get() {
                self.host.role_changed(&root);
            }
        }
    }

    /// `peer_disconnected` is not emitted for `SceneMultiplayer.disconnect_peer()`, nor when the
    /// server closes its peer.
    fn forget_absent_peers(&self) {
        let mut known: Vec<_> = self.channels.borrow().keys().copied().collect();
        let api = self.connection.api.borrow().clone();
        if known.is_empty() || self.role() != Role::Authority || !api.has_multiplayer_peer() {
            return;
        }
        let present = api.get_peers();
        known.retain(|peer| !present.as_slice().contains(&peer.0));
        known.into_iter().for_each(|peer| self.forget_peer(peer));
    }

    pub(super) fn tick(&self) {
        threads::drop_deferred();
        let now = now();
        // A server's last updates and its disconnect can arrive in one poll.
        if self.take_frames() {
            self.network.tick(now, &mut HubTransport(self));
        }
        self.update_connection();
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
        let has_ended = !frames.is_empty() && self.role() == Role::Dropped;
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
        if !self.connection.is_known_as(Role::Authority) {
            return;
        }
        let now = now();
        let is_stale = |read_at| now > read_at + Duration::from_millis(10);
        if self.settings_read_at.get().is_none_or(is_stale) {
            self.settings_read_at.set(Some(now));
            self.network.configure(settings::network());
        }
        let sender = PeerId(self.connection.api.borrow().get_remote_sender_id());
        self.network.receive_packet(sender, packet, now);
    }

    pub(super) fn forget_peer(&self, peer: PeerId) {
        if self.connection.is_known_as(Role::Authority) {
            let channel = self.channels.borrow_mut().remove(&peer);
            channel.into_iter().for_each(Channel::close);
            self.network.disconnect(peer);
        }
    }
}
