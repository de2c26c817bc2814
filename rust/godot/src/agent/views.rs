//! Whose an agent is, what it owns, and what it has open.

use godot::prelude::*;
use ns_backpack_core::Refusal;

use super::host::OwnedAgent;
use super::{NodeAgent, NsBackpackAgent, check_authority, is_local};
use crate::convert::Arg;
use crate::inventory::NsInventory;
use crate::threads;

#[godot_api(secondary)]
impl NsBackpackAgent {
    /// Whether it belongs to this peer. A client learns `peer_id` after the node's `_ready()`, so
    /// ask again on `peer_id_changed`.
    #[func]
    fn is_local(&self) -> bool {
        threads::require_main("NsBackpackAgent.is_local()") && is_local(&self.core.0)
    }

    /// The inventories of `backpacks`.
    #[func]
    fn get_inventories(&self) -> Array<Gd<NsInventory>> {
        let Some(OwnedAgent(agent)) = self.core.get() else {
            return Array::new();
        };
        NodeAgent::refresh_own(agent);
        agent.own().iter().map(NsInventory::wrapper_of).collect()
    }

    /// All that it has open, in the order of opening. See `max_open`.
    #[func]
    fn get_open_inventories(&self) -> Array<Gd<NsInventory>> {
        let open = self
            .core
            .get()
            .into_iter()
            .flat_map(|it| it.0.open_inventories());
        open.filter(|it| !it.is_closed())
            .map(|it| NsInventory::wrapper_of(&it))
            .collect()
    }

    /// The inventory that it opened last, or null. Only the server and its own peer know it.
    #[func]
    fn get_loot(&self) -> Option<Gd<NsInventory>> {
        let loot = self.core.get()?.0.loot().filter(|loot| !loot.is_closed());
        loot.as_ref().map(NsInventory::wrapper_of)
    }

    /// On the server, opens `target` for this agent at once, by the rules of `request_open()`.
    /// Returns `OK` or a refusal.
    #[func(gd_self)]
    fn open(this: Gd<Self>, target: Arg<NsInventory>) -> i64 {
        if !threads::require_main("NsBackpackAgent.open()") {
            return Refusal::NoAccess.code();
        }
        let agent = Self::core(&this);
        let opened = check_authority(&agent).and_then(|()| agent.open(&target.original()?));
        ns_backpack_core::Outcome::from(opened).0
    }

    /// On the server, closes its view of `target` at once.
    #[func(gd_self)]
    fn close_one(this: Gd<Self>, target: Arg<NsInventory>) {
        let agent = threads::require_main("NsBackpackAgent.close_one()").then(|| Self::core(&this));
        if let Some((agent, target)) = agent
            .filter(|it| check_authority(it).is_ok())
            .zip(target.original().ok())
        {
            agent.close_one(&target);
        }
    }

    /// On the server, closes all its views at once.
    #[func(gd_self)]
    fn close(this: Gd<Self>) {
        if !threads::require_main("NsBackpackAgent.close()") {
            return;
        }
        let agent = Self::core(&this);
        if check_authority(&agent).is_ok() {
            agent.close_loot();
        }
    }
}
