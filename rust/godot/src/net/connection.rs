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
}

pub(super) struct Connection {
    pub api: RefCell<Gd<MultiplayerApi>>,
    /// As the last tick found it.
    pub known: Cell<Option<ConnectionState>>,
    /// The peer that the API began with, if it is of the kind that never connects.
    offline_peer: Option<InstanceId>,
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
        }
    }

    pub fn is_known_as(&self, role: Role) -> bool {
        self.known.get().is_some_and(|known| known.role == role)
    }

    /// The server is not among the peers until authentication is done.
    pub fn reaches_server(&self) -> bool {
        self.read().role == Role::Client && self.api.borrow().get_peers().contains(PeerId::SERVER.0)
    }
}
