//! Carries the core's replication over Godot's multiplayer.
//!
//! Each `MultiplayerAPI` gets one hidden hub under its root node. Clients reach it by one RPC, and
//! it answers each through a `MultiplayerSynchronizer` of that client's own. None of this is inside
//! a player's scene, so `set_multiplayer_authority()` there cannot hand it to a client, and an idle
//! inventory has no synchronizer to poll.

mod channel;
mod connection;
mod endpoint;
mod host;
mod hub;
mod hub_node;
pub mod ids;
mod link;
mod membership;
mod notice;
mod packet_limit;
mod root;
mod stall;
mod transport;

pub use host::HubHost;
pub use hub::Hub;
pub use membership::Membership;
