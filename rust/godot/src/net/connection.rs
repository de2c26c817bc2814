//! What this program is in the game of one `MultiplayerAPI`.

use std::cell::{Cell, RefCell};

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{MultiplayerApi, MultiplayerPeer};
use godot::prelude::*;
use ns_backpack_core::{PeerId, Role};

const OFFLINE: (Role, Option<PeerId>) = (Role::Authority, Some(PeerId::SERVER));

/// If any of this changes, the game is another one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ConnectionState {
    api: InstanceId,
    pub peer: Option<InstanceId>,
    pub role: Role,
    /// Known once it is connected.
    pub local: Option<PeerId>,
    /// The hub's, which [`Connection::read`] takes to be the same as before.
    pub endpoint: Option<InstanceId>,
}

pub(super) struct Connection {
    pub api: RefCell<Gd<MultiplayerApi>>,
    /// As the last tick found it.
    pub known: Cell<Option<ConnectionState>>,
    /// The peer that the API began with, if it is of the kind that never connects.
    offline_peer: Option<InstanceId>,
    server: Cell<ServerPresence>,
}

/// A peer in a mesh stays connected when peer 1 leaves, so its status does not tell.
#[derive(Clone, Copy, Default, PartialEq)]
enum ServerPresence {
    #[default]
    NotYet,
    /// With the `MultiplayerPeer` that this is about.
    Present(InstanceId),
    Gone(InstanceId),
}

impl Connection {
    pub fn new(api: Gd<MultiplayerApi>) -> Self {
        let offline = api
            .get_multiplayer_peer()
            .filter(|it| it.is_class("OfflineMultiplayerPeer"));
        Self {
            offline_peer: offline.as_ref().map(Gd::instance_id),
            api: RefCell::new(api),
            known: Cell::new(None),
            server: Cell::default(),
        }
    }

    /// Asks the engine, since nothing tells of a game setting `multiplayer_peer`.
    pub fn read(&self) -> ConnectionState {
        let api = self.api.borrow();
        let peer = api.get_multiplayer_peer();
        let id = peer.as_ref().map(Gd::instance_id_unchecked);
        let was_client = |old: &ConnectionState| old.peer == id && old.role != Role::Authority;
        let state = |peer: &MultiplayerPeer| match peer.get_connection_status() {
            ConnectionStatus::CONNECTING => (Role::Client, None),
            ConnectionStatus::CONNECTED => match PeerId(peer.get_unique_id()) {
                PeerId::SERVER => OFFLINE,
                client if id.map(ServerPresence::Gone) == Some(self.server.get()) => {
                    (Role::Dropped, Some(client))
                }
                client => (Role::Client, Some(client)),
            },
            _ => match self.known.get().filter(was_client) {
                Some(old) => (Role::Dropped, old.local),
                None => OFFLINE,
            },
        };
        let online = peer.as_ref().filter(|_| id != self.offline_peer);
        let (role, local) = online.map_or(OFFLINE, |peer| state(peer));
        ConnectionState {
            api: api.instance_id_unchecked(),
            peer: id,
            role,
            local,
            endpoint: self.known.get().and_then(|known| known.endpoint),
        }
    }

    /// Notices that peer 1 has come or gone. One that left and came back within one poll is gone
    /// until a tick has seen that, since it knows nothing of the old session.
    pub fn look_for_server(&self) {
        let is_client = |it: &ConnectionState| it.role != Role::Authority && it.local.is_some();
        let Some(known) = self.known.get().filter(is_client) else {
            return self.server.set(ServerPresence::NotYet);
        };
        let Some(peer) = known.peer.filter(|_| self.read().peer == known.peer) else {
            return;
        };
        let is_present = self.has_peer(PeerId::SERVER);
        match self.server.get() {
            ServerPresence::Present(on) if on == peer && !is_present => self.lose_server(),
            ServerPresence::Gone(on) if on == peer && known.role != Role::Dropped => {}
            _ if is_present => self.server.set(ServerPresence::Present(peer)),
            _ => {}
        }
    }

    pub fn lose_server(&self) {
        if let Some(peer) = self.known.get().and_then(|known| known.peer) {
            self.server.set(ServerPresence::Gone(peer));
        }
    }

    pub fn has_peer(&self, peer: PeerId) -> bool {
        self.peers().contains(peer.0)
    }

    pub fn has_any_peer(&self) -> bool {
        !self.peers().is_empty()
    }

    /// The engine logs an error if it is asked without a `MultiplayerPeer`.
    pub fn peers(&self) -> PackedInt32Array {
        let api = self.api.borrow();
        match api.has_multiplayer_peer() {
            true => api.get_peers(),
            false => PackedInt32Array::new(),
        }
    }

    pub fn is_known_as(&self, role: Role) -> bool {
        self.known.get().is_some_and(|known| known.role == role)
    }

    /// The server is not among the peers until authentication is done.
    pub fn reaches_server(&self) -> bool {
        let state = self.read();
        state.role == Role::Client && state.endpoint.is_some() && self.has_peer(PeerId::SERVER)
    }
}
