//! The synchronizer that carries one client's stream.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::scene_replication_config::ReplicationMode;
use godot::classes::{MultiplayerSynchronizer, SceneReplicationConfig};
use godot::prelude::*;
use ns_backpack_core::{Frame, PeerId};

const PROPERTIES: [&str; 2] = ["replicated_bulk", "replicated_patch"];

/// An interval in seconds that never ends.
const NEVER: f64 = 1e9;

/// One client's channel, as the hub holds it. Its questions bind nothing, since each tick asks them
/// of every client.
pub struct Channel {
    node: Gd<NsBackpackChannel>,
    synchronizer: Gd<MultiplayerSynchronizer>,
    is_unread: Rc<Cell<bool>>,
    /// A synchronizer reads and compares its properties on every poll, unless its interval forbids.
    is_polling: bool,
    /// On the server: the size of what the client sent last.
    pub last_packet_bytes: usize,
}

/// Internal: holds the current frame of one client's updates, on the server and on that client.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct NsBackpackChannel {
    #[var(set = set_replicated_bulk)]
    replicated_bulk: PackedByteArray,
    #[var(get = get_replicated_patch, set = set_replicated_patch)]
    replicated_patch: PackedByteArray,
    /// On the server: the synchronizer has not read this frame yet. It skips frames until its
    /// handshake is done, and whenever the game does not poll.
    is_unread: Rc<Cell<bool>>,
    /// On a client: a new frame is being set.
    is_arriving: bool,
    arrived: Vec<Frame>,
    is_receiver: bool,
}

#[godot_api]
impl NsBackpackChannel {
    #[func]
    fn get_replicated_patch(&self) -> PackedByteArray {
        self.is_unread.set(false);
        self.replicated_patch.clone()
    }

    #[func]
    fn set_replicated_bulk(&mut self, bytes: PackedByteArray) {
        if self.is_receiver {
            self.replicated_bulk = bytes;
        }
    }

    /// Each frame's patch differs from the last. A synchronizer repeats itself when it restarts, as
    /// after a change of authority.
    #[func]
    fn set_replicated_patch(&mut self, patch: PackedByteArray) {
        if self.is_receiver && patch != self.replicated_patch {
            (self.replicated_patch, self.is_arriving) = (patch, true);
        }
    }

    /// A property that did not change is not sent again, so the one that is here is right.
    #[func]
    fn finish_frame(&mut self) {
        if std::mem::take(&mut self.is_arriving) {
            let (patch, bulk) = (
                self.replicated_patch.to_vec(),
                self.replicated_bulk.to_vec(),
            );
            self.arrived.push(Frame { patch, bulk });
        }
    }
}

impl Channel {
    /// Makes the channel of `client` under `hub`, on the server or on that client.
    pub fn open(hub: &mut Gd<Node>, client: PeerId, is_receiver: bool) -> Self {
        let mut config = SceneReplicationConfig::new_gd();
        for property in PROPERTIES {
            let path = NodePath::from(&format!(".:{property}"));
            config.add_property(&path);
            config.property_set_spawn(&path, false);
            config.property_set_replication_mode(&path, ReplicationMode::ON_CHANGE);
        }
        let mut channel = NsBackpackChannel::new_alloc();
        channel.set_name(&format!("Peer{}", client.0));
        channel.bind_mut().is_receiver = is_receiver;

        let mut synchronizer = MultiplayerSynchronizer::new_alloc();
        synchronizer.set_name("Synchronizer");
        synchronizer.set_replication_config(&config);
        synchronizer.set_replication_interval(NEVER);
        synchronizer.set_visibility_public(false);
        synchronizer.set_visibility_for(client.0, !is_receiver);
        synchronizer.connect("delta_synchronized", &channel.callable("finish_frame"));
        channel.add_child(&synchronizer);
        hub.add_child(&channel);
        let is_unread = channel.bind().is_unread.clone();
        Self {
            node: channel,
            synchronizer,
            is_unread,
            is_polling: true,
            last_packet_bytes: 0,
        }
    }

    pub fn close(self) {
        self.node.free();
    }

    pub fn is_ready(&self) -> bool {
        !self.is_unread.get()
    }

    pub fn send(&mut self, frame: Frame) {
        let mut node = self.node.bind_mut();
        node.replicated_bulk = frame.bulk.into();
        node.replicated_patch = frame.patch.into();
        self.is_unread.set(true);
    }

    /// Lets the synchronizer work only while there is a frame for it to read.
    pub fn update_interval(&mut self) {
        if self.is_polling != self.is_unread.get() {
            self.is_polling = self.is_unread.get();
            let interval = if self.is_polling { 0.0 } else { NEVER };
            self.synchronizer.set_delta_interval(interval);
        }
    }

    pub fn take_arrived(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.node.bind_mut().arrived)
    }
}
