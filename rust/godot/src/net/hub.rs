//! Joins one `MultiplayerAPI` to the core's [`Network`].

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{Engine, MultiplayerApi, MultiplayerPeer};
use godot::prelude::*;
use ns_backpack_core::{
    Address, Agent, Catalog, Definition, Frame, NetProblem, Network, PeerId, Role, Transport,
};

use super::channel::NsBackpackChannel;
use super::hub_node::{NsBackpackHub, RPC};
use crate::agent::NodeAgent;
use crate::convert::NodeRef;
use crate::items::catalog::ProjectCatalog;
use crate::report::Report;
use crate::settings;
use crate::world::{self, roster};

thread_local!(static HUBS: RefCell<Vec<Rc<Hub>>> = const { RefCell::new(Vec::new()) });

/// Counts additions to the catalogue, which any thread may make.
static CATALOG_CHANGES: AtomicU64 = AtomicU64::new(0);

fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// If any of this changes, the game is another one.
#[derive(Clone, Copy, PartialEq)]
struct Connection {
    api: InstanceId,
    peer: Option<InstanceId>,
    role: Role,
    /// Known once it is connected.
    local: Option<PeerId>,
}

pub struct Hub {
    pub network: Network,
    /// The agents whose `backpacks` are looked at each tick.
    pub agents: RefCell<Vec<Agent>>,
    root: NodeRef,
    node: Cell<NodeRef>,
    api: RefCell<Gd<MultiplayerApi>>,
    connection: Cell<Option<Connection>>,
    channels: RefCell<BTreeMap<PeerId, Gd<NsBackpackChannel>>>,
    catalog_changes: Cell<u64>,
    settings_read_at: Cell<Option<Duration>>,
}

/// The project's items, and the one that spawners list world items with.
struct NetworkCatalog;

impl Catalog for NetworkCatalog {
    fn find(&self, id: &str) -> Option<Definition> {
        roster::find_definition(id).or_else(|| ProjectCatalog.find(id))
    }
}

impl Hub {
    /// The hub of a node in the tree, and the node's address in it. `None` in the editor.
    pub fn locate(node: &Gd<Node>) -> Option<(Rc<Self>, Address)> {
        let hub = Self::of(node)?;
        let path = hub.root.get()?.get_path_to(node);
        Some((hub, Address::of(&path.to_string())))
    }

    /// The hub of the scene tree's own multiplayer.
    pub fn main() -> Option<Rc<Self>> {
        let tree = Engine::singleton()
            .get_main_loop()?
            .try_cast::<SceneTree>()
            .ok()?;
        Self::of(&tree.get_root()?.upcast())
    }

    /// What this process is, for an inventory that has never been in the tree.
    pub fn main_role() -> Role {
        // Another thread has no hubs. It cannot tell, so it makes ids that are safe anywhere.
        if !godot::sys::is_main_thread() {
            return Role::Client;
        }
        HUBS.with_borrow(|hubs| hubs.first().map_or(Role::Authority, |hub| hub.role()))
    }

    /// A client may load its level before the server has any inventory, and Godot logs an error for
    /// an RPC to a node that is missing. So the main hub is there from the first frame.
    pub fn start_main_soon() {
        Callable::from_fn("start_ns_backpack", |_| drop(Self::main())).call_deferred(&[]);
    }

    pub fn note_catalog_change() {
        CATALOG_CHANGES.fetch_add(1, Relaxed);
    }

    pub fn forget_all() {
        drop(HUBS.take());
    }

    pub(super) fn forget(self: &Rc<Self>) {
        HUBS.with_borrow_mut(|hubs| hubs.retain(|hub| !Rc::ptr_eq(hub, self)));
    }

    fn of(node: &Gd<Node>) -> Option<Rc<Self>> {
        let api = node.get_multiplayer().filter(|_| !crate::in_editor())?;
        let has_api = |node: &Gd<Node>| node.get_multiplayer().as_ref() == Some(&api);
        let serves = |hub: &&Rc<Self>| hub.root.get().as_ref().is_some_and(has_api);
        if let Some(hub) = HUBS.with_borrow(|hubs| hubs.iter().find(serves).cloned()) {
            hub.api.replace(api);
            return Some(hub);
        }
        let ancestors = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        let root = ancestors.take_while(has_api).last()?;
        let hub = Rc::new(Self {
            network: Network::new(Rc::new(NetworkCatalog)),
            agents: RefCell::default(),
            root: NodeRef::new(Some(&root)),
            node: Cell::default(),
            api: RefCell::new(api),
            connection: Cell::new(None),
            channels: RefCell::default(),
            catalog_changes: Cell::new(0),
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

    /// Read afresh, since nothing tells of a game setting `multiplayer_peer`.
    pub fn role(&self) -> Role {
        self.read_connection().role
    }

    /// This program's peer id. A client that is not connected has none.
    pub fn local_peer(&self) -> Option<PeerId> {
        self.read_connection().local
    }

    fn read_connection(&self) -> Connection {
        let api = self.api.borrow();
        let peer = api.get_multiplayer_peer();
        let was_client = |old: Connection| old.role != Role::Authority;
        let id = peer.as_ref().map(Gd::instance_id_unchecked);
        let state = |peer: &MultiplayerPeer| match peer.get_connection_status() {
            ConnectionStatus::CONNECTING => (Role::Client, None),
            ConnectionStatus::CONNECTED => match PeerId(peer.get_unique_id()) {
                PeerId::SERVER => (Role::Authority, Some(PeerId::SERVER)),
                client => (Role::Client, Some(client)),
            },
            _ => match self
                .connection
                .get()
                .filter(|old| old.peer == id && was_client(*old))
            {
                Some(old) => (Role::Dropped, old.local),
                None => (Role::Authority, Some(PeerId::SERVER)),
            },
        };
        let (role, local) = peer
            .as_deref()
            .map_or((Role::Authority, Some(PeerId::SERVER)), state);
        Connection {
            api: api.instance_id_unchecked(),
            peer: id,
            role,
            local,
        }
    }

    /// Restarts the network if the game has connected, disconnected, or replaced its peer.
    fn follow_connection(&self) {
        let Some(mut node) = self.node.get().get() else {
            return;
        };
        if let Some(api) = node.get_multiplayer() {
            self.api.replace(api);
        }
        let new = self.read_connection();
        let old = self.connection.replace(Some(new));
        if old == Some(new) {
            return;
        }
        let (mut api, forget_peer) = (self.api.borrow().clone(), node.callable("forget_peer"));
        if !api.is_connected("peer_disconnected", &forget_peer) {
            api.connect("peer_disconnected", &forget_peer);
        }
        self.channels.take().into_values().for_each(Gd::free);
        if let Some(local) = new.local.filter(|_| new.role == Role::Client) {
            let channel = NsBackpackChannel::open(&mut node, local, true);
            self.channels.borrow_mut().insert(local, channel);
        }
        // Requests made while connecting, or before the first tick, are still good.
        let was_connecting = old.is_some_and(|old| old.peer == new.peer && old.local.is_none());
        let old_role = old.map_or(Role::Authority, |old| old.role);
        if old_role != new.role || (old.is_some() && !was_connecting) {
            self.network.restart(new.role);
            self.root.get().iter().for_each(world::follow_role);
        }
    }

    /// `peer_disconnected` is not emitted for `SceneMultiplayer.disconnect_peer()`, nor when the
    /// server closes its peer.
    fn forget_absent_peers(&self) {
        let mut known: Vec<_> = self.channels.borrow().keys().copied().collect();
        let api = self.api.borrow().clone();
        if known.is_empty() || self.role() != Role::Authority || !api.has_multiplayer_peer() {
            return;
        }
        let present = api.get_peers();
        known.retain(|peer| !present.as_slice().contains(&peer.0));
        known.into_iter().for_each(|peer| self.forget_peer(peer));
    }

    pub(super) fn tick(&self) {
        let now = now();
        // A server's last updates and its disconnect can arrive in one poll.
        if self.take_frames() {
            self.network.tick(now, &mut Link(self));
        }
        self.follow_connection();
        self.forget_absent_peers();
        self.keep_authority();
        let changes = CATALOG_CHANGES.load(Relaxed);
        if self.catalog_changes.replace(changes) != changes {
            self.network.catalog_changed();
        }
        self.agents.borrow().iter().for_each(NodeAgent::refresh_own);
        self.network.tick(now, &mut Link(self));
        crate::save::tick_all(now);
    }

    /// Whether frames of a connection that has since ended were among them.
    fn take_frames(&self) -> bool {
        let Some(known) = self.connection.get().filter(|it| it.role == Role::Client) else {
            return false;
        };
        let channel = self.channels.borrow().values().next().cloned();
        let frames = channel.map(|mut channel| channel.bind_mut().take_arrived());
        let frames = frames.unwrap_or_default();
        let has_ended = !frames.is_empty() && self.role() == Role::Dropped;
        if has_ended || self.read_connection() == known {
            frames
                .into_iter()
                .for_each(|it| self.network.receive_frame(it));
        }
        has_ended
    }

    /// A recursive `set_multiplayer_authority()` on the root itself reaches even the hub.
    fn keep_authority(&self) {
        let node = self.node.get().get();
        if let Some(mut node) = node.filter(|it| it.get_multiplayer_authority() != PeerId::SERVER.0)
        {
            node.set_multiplayer_authority(PeerId::SERVER.0);
        }
    }

    pub(super) fn receive(&self, packet: &[u8]) {
        if self
            .connection
            .get()
            .is_none_or(|it| it.role != Role::Authority)
        {
            return;
        }
        let now = now();
        let is_stale = |read_at| now > read_at + Duration::from_millis(10);
        if self.settings_read_at.get().is_none_or(is_stale) {
            self.settings_read_at.set(Some(now));
            self.network.configure(settings::network());
        }
        let sender = PeerId(self.api.borrow().get_remote_sender_id());
        self.network.receive_packet(sender, packet, now);
    }

    pub(super) fn forget_peer(&self, peer: PeerId) {
        if self
            .connection
            .get()
            .is_some_and(|it| it.role == Role::Authority)
        {
            let channel = self.channels.borrow_mut().remove(&peer);
            channel.into_iter().for_each(Gd::free);
            self.network.disconnect(peer);
        }
    }
}

struct Link<'a>(&'a Hub);

impl Transport for Link<'_> {
    fn is_ready(&self, peer: PeerId) -> bool {
        let hub = self.0;
        if peer == PeerId::SERVER {
            // It is not among the peers until authentication is done.
            let is_connected = hub.read_connection().role == Role::Client;
            return is_connected && hub.api.borrow().get_peers().contains(peer.0);
        }
        let channels = hub.channels.borrow();
        channels.get(&peer).is_none_or(|it| it.bind().is_ready())
    }

    fn send_frame(&mut self, peer: PeerId, frame: Frame) {
        let known = self.0.channels.borrow().get(&peer).cloned();
        let open = || {
            Some(NsBackpackChannel::open(
                &mut self.0.node.get().get()?,
                peer,
                false,
            ))
        };
        if let Some(mut channel) = known.or_else(open) {
            channel.bind_mut().send(frame);
            self.0.channels.borrow_mut().insert(peer, channel);
        }
    }

    fn send_packet(&mut self, packet: Vec<u8>) {
        if let Some(mut node) = self.0.node.get().get() {
            let packet = PackedByteArray::from(packet).to_variant();
            node.rpc_id(PeerId::SERVER.0.into(), RPC, &[packet]);
        }
    }

    fn report(&mut self, problem: NetProblem) {
        match problem.inventory {
            Some(inventory) => inventory.error(format!("{}.", problem.error)),
            None => godot_error!("NsBackpack: {}.", problem.error),
        }
    }
}
