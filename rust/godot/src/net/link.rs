//! Keeps a hub in step with its connection, and with the peers on it.

use godot::prelude::*;
use ns_backpack_core::{PeerId, Role};

use super::Hub;
use super::channel::Channel;
use super::connection::ConnectionState;

impl Hub {
    /// Restarts the network if the game has connected, disconnected, or replaced its peer or its root.
    pub(super) fn update_connection(&self) {
        let Some(node) = self.own_node.get().get() else {
            return;
        };
        if let Some(api) = node.get_multiplayer() {
            self.connection.api.replace(api);
        }
        self.connection.look_for_server();
        let mut endpoint = self.node();
        let mut new = self.connection.read();
        new.endpoint = endpoint.as_ref().map(Gd::instance_id_unchecked);
        let old = self.connection.known.replace(Some(new));
        let must_restart = self.must_restart.take();
        if old == Some(new) {
            if must_restart {
                self.restart(new.role);
            }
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
        if old.is_none_or(|old| (old.peer, old.role, old.local) != (new.peer, new.role, new.local))
        {
            self.packet_limit.restart();
        }
        let local = new.local.filter(|_| new.role == Role::Client);
        if let Some((local, endpoint)) = local.zip(endpoint.as_mut()) {
            let channel = Channel::open(endpoint, local, true);
            self.channels.borrow_mut().insert(local, channel);
        }
        // Requests made while connecting or without a root, or before the first tick, are still good.
        let had_no_link = |old: ConnectionState| old.local.is_none() || old.endpoint.is_none();
        let was_connecting = old.is_some_and(|old| old.peer == new.peer && had_no_link(old));
        let old_role = old.map_or(Role::Authority, |old| old.role);
        if old_role != new.role || (old.is_some() && !was_connecting) {
            self.restart(new.role);
        }
        self.stall_watch.restart();
    }

    fn restart(&self, role: Role) {
        self.stall_watch.restart();
        self.network.restart(role);
        if let Some(branch) = self.root.branch() {
            self.host.role_changed(&branch);
        }
    }

    /// `peer_disconnected` is not emitted for `SceneMultiplayer.disconnect_peer()`, nor when the
    /// server closes its peer.
    pub(super) fn forget_absent_peers(&self) {
        let mut known: Vec<_> = self.channels.borrow().keys().copied().collect();
        if known.is_empty() || self.role() != Role::Authority {
            return;
        }
        let present = self.connection.peers();
        known.retain(|peer| !present.as_slice().contains(&peer.0));
        known.into_iter().for_each(|peer| self.forget_peer(peer));
    }

    pub(super) fn forget_peer(&self, peer: PeerId) {
        if self.connection.is_known_as(Role::Authority) {
            self.close_channel(peer);
            self.network.disconnect(peer);
        } else if peer == PeerId::SERVER {
            self.connection.lose_server();
        }
    }

    pub(super) fn close_channel(&self, peer: PeerId) {
        let channel = self.channels.borrow_mut().remove(&peer);
        channel.into_iter().for_each(Channel::close);
    }
}
