//! What a hub asks of the nodes around it.

use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{Agent, Catalog, Inventory};

/// Inventories, agents and world items are built on the hub, so it reaches them only through this.
pub trait HubHost: Sync {
    /// Every definition that a replica may hold.
    fn catalog(&self) -> Rc<dyn Catalog>;

    /// This peer has joined or left the game that is played under `root`.
    fn role_changed(&self, root: &Gd<Node>);

    /// Brings an agent up to date before a tick. It must not run game code.
    fn refresh_agent(&self, agent: &Agent);

    /// Whether a node's inventory is replicated, and does not have the server's state.
    fn awaits_state(&self, node: &Gd<Node>) -> bool;

    /// Names an inventory in a message.
    fn name_of(&self, inventory: &Inventory) -> String;
}
