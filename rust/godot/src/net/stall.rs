//! Says why a game that is connected does not sync.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use godot::prelude::*;
use ns_backpack_core::{PeerId, Role};
use rustc_hash::FxHashSet;

use super::Hub;
use crate::report::name_of;

/// Longer than a greeting takes on a bad connection, or a level to follow its `root_path`.
const PATIENCE: Duration = Duration::from_secs(10);
/// The most that one tick counts for. A peer that is loading a level has not been listening.
const LONGEST_TICK: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
enum Stall {
    #[error(
        "SceneMultiplayer.root_path is {0}, and there is no such node, so nothing syncs: add that \
         node, or set root_path to the level that is loaded"
    )]
    NoRoot(NodePath),
    #[error(
        "this peer is connected, but not to a peer 1, so nothing syncs: the peer with id 1 owns \
         all inventories. In a mesh, give the host that id and add it to every other peer"
    )]
    NoServer,
    #[error(
        "the server has not answered this client's greeting, so nothing syncs: check that it runs \
         this addon, that its root_path names a node, and that it has a backpack or an agent under \
         the MultiplayerAPI that this client is connected to"
    )]
    NoAnswer,
    #[error(
        "{0} has not synced, and is outside SceneMultiplayer.root_path ({1}): move it under that \
         node, give it the same path outside the server's root, or turn `replicated` off"
    )]
    OutsideRoot(String, NodePath),
}

/// What has been waited for, since the connection or the endpoint last changed.
#[derive(Default)]
pub(super) struct StallWatch {
    last_tick: Cell<Duration>,
    waited: Cell<Duration>,
    was_told: Cell<bool>,
    /// On a client: a frame has arrived.
    pub has_heard_server: Cell<bool>,
    /// The members that are outside `root_path`.
    outsiders: RefCell<FxHashSet<InstanceId>>,
}

impl StallWatch {
    pub fn restart(&self) {
        self.waited.take();
        self.was_told.set(false);
        self.has_heard_server.set(false);
    }

    pub fn add_outsider(&self, member: InstanceId) {
        self.outsiders.borrow_mut().insert(member);
        if self.has_heard_server.get() {
            self.waited.take();
        }
    }

    pub fn remove_outsider(&self, member: InstanceId) {
        self.outsiders.borrow_mut().remove(&member);
    }
}

impl Hub {
    pub(super) fn report_stall(&self, now: Duration) {
        let watch = &self.stall_watch;
        let elapsed = now.saturating_sub(watch.last_tick.replace(now));
        if watch.was_told.get() || !self.is_waiting() {
            watch.waited.take();
            return;
        }
        (watch.waited).set(watch.waited.get() + elapsed.min(LONGEST_TICK));
        if watch.waited.get() >= PATIENCE {
            watch.waited.take();
            if let Some(stall) = self.find_stall() {
                watch.was_told.set(true);
                godot_warn!("NsBackpack: {stall}.");
            }
        }
    }

    fn is_waiting(&self) -> bool {
        let watch = &self.stall_watch;
        let known = self.connection.known.get();
        let Some(known) = known.filter(|_| !self.members.borrow().is_empty()) else {
            return false;
        };
        match known.role {
            Role::Authority => known.endpoint.is_none() && self.connection.has_any_peer(),
            Role::Client if watch.has_heard_server.get() => !watch.outsiders.borrow().is_empty(),
            Role::Client => known.local.is_some(),
            Role::Dropped => false,
        }
    }

    fn find_stall(&self) -> Option<Stall> {
        if self.node().is_none() {
            Some(Stall::NoRoot(self.root.path()))
        } else if !self.connection.has_peer(PeerId::SERVER) {
            Some(Stall::NoServer)
        } else if !self.stall_watch.has_heard_server.get() {
            Some(Stall::NoAnswer)
        } else {
            let outsiders = self.stall_watch.outsiders.borrow();
            let nodes = outsiders.iter().copied();
            let mut nodes = nodes.filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok());
            let unsynced = nodes.find(|node| self.host.awaits_state(node))?;
            Some(Stall::OutsideRoot(name_of(&unsynced), self.root.path()))
        }
    }
}
