//! `NsBackpackAgent`, a player's hand.

mod drop_target;
mod host;
pub mod pass_through;
mod plans;
mod prediction;
mod previews;
pub mod request_log;
mod requests;
mod setup_error;
mod timing;
mod views;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{Agent, PeerId, Reach, Refusal, Role, Standalone};

pub use self::drop_target::{DROP_TARGETS, DropTarget, FillFn, SpawnFn};
pub use self::host::NodeAgent;
use self::host::OwnedAgent;
pub use self::requests::RequestResult;
use crate::convert::{ExportedArray, IntoGd, NodeRef, from_lines};
use crate::engine::in_editor;
use crate::inventory::{NsInventory, NsItem, core_of_backpack};
use crate::items::NsRecipe;
use crate::report::Report;
use crate::threads::{self, ThreadBound};

/// A player's hand: it asks the server to move, loot, drop and use items.
///
/// Put one on each player, and have the server set `peer_id`. Its calls are the same offline, on
/// the host and on a client. Each `request_` call returns a number, and `request_finished` brings
/// the answer later.
///
/// The server checks every request: the sender is the agent's peer, the agent is alive, and each
/// inventory is the agent's own, or one that it has open and can still reach.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct NsBackpackAgent {
    /// Its own `NsBackpack` and `NsBackpackGrid` nodes, in the order in which a pick-up fills them.
    #[export]
    #[var(get = get_backpacks, set = set_backpacks)]
    backpacks: PhantomVar<ExportedArray<Option<Gd<Node>>>>,
    /// The 2D or 3D node that reach is measured from. By default it is the parent.
    #[export]
    #[var(get = get_body, set = set_body)]
    body: PhantomVar<NodeRef>,
    /// How far it can loot, in the body's units, to the target's nearest 2D or 3D ancestor. 0 is
    /// unlimited, and -1 is 3 m in 3D and 150 pixels in 2D.
    #[export(range = (-1.0, 500.0, 0.01, or_greater))]
    #[var(get = get_reach, set = set_reach)]
    reach: PhantomVar<f64>,
    /// Where dropped items appear. By default that is in front of a 3D body, and at a 2D one.
    #[export]
    #[var(get = get_drop_point, set = set_drop_point)]
    drop_point: PhantomVar<NodeRef>,
    /// The level that the player is in: a node in the group `ns_level`. By default it is the body's
    /// nearest such ancestor. Set it on the server, for a player whose node is outside every level.
    #[export]
    #[var(get = get_level_node, set = set_level_node)]
    level_node: PhantomVar<NodeRef>,
    /// How many inventories it can have open at once, as for the tabs of a stash. Opening one more closes
    /// the oldest.
    #[export(range = (1.0, 32.0))]
    #[var(get = get_max_open, set = set_max_open)]
    max_open: PhantomVar<i64>,
    /// The only peer whose requests it takes. The server sets it, and it replicates.
    #[var(get = get_peer_id, set = set_peer_id)]
    peer_id: PhantomVar<i64>,
    /// While false it takes no requests, and its backpacks can be looted. The server sets it, and it
    /// replicates.
    #[var(get = get_alive, set = set_alive)]
    alive: PhantomVar<bool>,
    /// Who the player is, for a vendor's limits per player. Set it on the server, to something that
    /// is the same each time that they join. It is not replicated. If it is empty, the key under
    /// which the server saves one of `backpacks` counts, or else `peer_id`.
    #[var(get = get_player_id, set = set_player_id)]
    player_id: PhantomVar<GString>,
    core: ThreadBound<OwnedAgent>,
    base: Base<Node>,
}

#[godot_api]
impl INode for NsBackpackAgent {
    fn init(base: Base<Node>) -> Self {
        let node = base.to_init_gd();
        let host = NodeAgent::new(node.clone());
        let thread_pin = host.membership.thread_pin.clone();
        Self {
            backpacks: PhantomVar::default(),
            body: PhantomVar::default(),
            reach: PhantomVar::default(),
            drop_point: PhantomVar::default(),
            level_node: PhantomVar::default(),
            max_open: PhantomVar::default(),
            peer_id: PhantomVar::default(),
            alive: PhantomVar::default(),
            player_id: PhantomVar::default(),
            core: ThreadBound::for_node(&node, &thread_pin, OwnedAgent(Agent::new(host))),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if !self.core.thread_pin().allows_this_thread() => {}
            NodeNotification::ENTER_TREE | NodeNotification::PATH_RENAMED => {
                NodeAgent::refresh_own(&self.core.0);
                let is_in_tree = self.base().is_inside_tree();
                self.while_unbound(|agent| NodeAgent::update_membership(agent, is_in_tree));
            }
            NodeNotification::EXIT_TREE => {
                self.while_unbound(|agent| NodeAgent::update_membership(agent, false));
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.setup_problems()
    }
}

#[godot_api]
impl NsBackpackAgent {
    /// The answer to a request: `OK`, an `NsRefusal` constant, or what `_handle_action()` returned.
    /// It comes exactly once, never before the call returns, and after this peer shows the result.
    #[signal]
    fn request_finished(request: i64, result: i64);
    /// A request that takes `seconds` has begun to run, on the server and on the agent's own peer. See
    /// `get_request_progress()`.
    #[signal]
    fn request_started(request: i64, seconds: f64);
    /// It has begun to search another item, or has stopped. See `get_searched_id()`.
    #[signal]
    fn search_changed();
    /// It has opened an inventory, or a view has closed. See `get_loot()`.
    #[signal]
    fn loot_changed();
    /// `peer_id` changed. On a client, `is_local()` is right from then on.
    #[signal]
    fn peer_id_changed();
    /// `alive` changed.
    #[signal]
    fn alive_changed();
    /// This peer has asked for something that would fit a part into `slot` of `host`. Start the
    /// animation here, and stop it if `request` is refused.
    #[signal]
    fn fit_requested(request: i64, host: Gd<NsItem>, slot: StringName);
    /// `NsInventory.part_fitted` for a part that this agent has fitted, in any inventory.
    #[signal]
    fn part_fitted(host: Gd<NsItem>, part: Gd<NsItem>);
    /// On the server, it has crafted by hand or on a grid.
    #[signal]
    fn crafted(recipe: Gd<NsRecipe>, times: i64);

    /// A veto on opening or picking up an inventory that is not its own. The server asks it on every
    /// request, and every frame while the view is open. It may read but not change.
    #[func(virtual, rename = _can_access)]
    #[allow(dead_code, unused_variables)]
    fn can_access_hook(&self, inventory: Gd<NsInventory>) -> bool {
        true
    }

    /// A veto on crafting or ordering a recipe, as for one that has not been learnt. A client asks it
    /// for its previews and lists. It may read but not change.
    #[func(virtual, rename = _can_craft)]
    #[allow(dead_code, unused_variables)]
    fn can_craft_hook(&self, recipe: Gd<NsRecipe>, times: i64) -> bool {
        true
    }

    /// Carries out `request_action()` on the server, once access to `item` is checked. `item` is null
    /// for id 0. `action` and `args` come from the player, so check them. Return `OK`, an `NsRefusal`
    /// constant, or a code of your own from `NsRefusal.register()`. If Godot reports a script error
    /// meanwhile, the answer is `INVALID`, and what it did to inventories is undone.
    #[func(virtual, rename = _handle_action)]
    #[allow(dead_code, unused_variables)]
    fn handle_action_hook(&self, action: StringName, item: Gd<NsItem>, args: VarDictionary) -> i64 {
        Refusal::Invalid.code()
    }

    /// How long a request takes, in real seconds. It is asked for each `request_action()`, with 0
    /// `seconds`, and for any request that the items or the recipe give a time. `item` is the action's, or
    /// the one that is loaded, unloaded or put on. A client asks it too. It may read but not change.
    #[func(virtual, rename = _get_request_seconds)]
    #[allow(dead_code, unused_variables)]
    fn request_seconds_hook(&self, action: StringName, item: Gd<NsItem>, seconds: f64) -> f64 {
        seconds
    }

    // For the inspector. A doc comment would put it in the help.
    #[func(gd_self, rename = _get_setup_problems)]
    fn get_setup_problems(this: Gd<Self>) -> PackedStringArray {
        threads::guard(this)
            .map(|it| it.bind().setup_problems())
            .unwrap_or_default()
    }

    #[func]
    fn get_backpacks(&self) -> ExportedArray<Option<Gd<Node>>> {
        let backpacks = self.host().map(|host| host.backpacks.borrow().clone());
        backpacks.unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_backpacks(
        this: impl IntoGd<NsBackpackAgent>,
        backpacks: ExportedArray<Option<Gd<Node>>>,
    ) {
        if let Some(mut this) = threads::guard(this) {
            let agent = this.bind().core.0.clone();
            NodeAgent::of(&agent).map(|host| host.backpacks.replace(backpacks));
            NodeAgent::refresh_own(&agent);
            this.update_configuration_warnings();
        }
    }

    #[func]
    fn get_body(&self) -> NodeRef {
        // In the editor, the default must not be saved as a choice.
        let body = |host: &NodeAgent| match in_editor() {
            true => host.body.get(),
            false => NodeRef::new(host.body().as_ref()),
        };
        self.host().map(body).unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_body(this: impl IntoGd<NsBackpackAgent>, body: NodeRef) {
        if let Some(this) = threads::guard(this) {
            let agent = this.bind().core.0.clone();
            NodeAgent::of(&agent).map(|host| host.body.replace(body));
            NodeAgent::update_pass_through(&agent, this.is_inside_tree());
        }
    }

    #[func]
    fn get_drop_point(&self) -> NodeRef {
        self.host()
            .map(|it| it.drop_point.get())
            .unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_drop_point(this: impl IntoGd<NsBackpackAgent>, drop_point: NodeRef) {
        if let Some(this) = threads::guard(this) {
            this.bind()
                .host()
                .map(|host| host.drop_point.replace(drop_point));
        }
    }

    #[func]
    fn get_level_node(&self) -> NodeRef {
        self.host().map(|it| it.level.get()).unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_level_node(this: impl IntoGd<NsBackpackAgent>, level: NodeRef) {
        if let Some(this) = threads::guard(this) {
            this.bind().host().map(|host| host.level.replace(level));
        }
    }

    #[func]
    fn get_reach(&self) -> f64 {
        self.host().map_or(0.0, |it| it.reach.get())
    }

    #[func(gd_self)]
    fn set_reach(this: impl IntoGd<NsBackpackAgent>, reach: f64) {
        if let Some(this) = threads::guard(this) {
            let agent = this.bind().core.0.clone();
            NodeAgent::of(&agent).map(|host| host.reach.replace(reach));
            agent.set_reach(Reach::new(reach));
        }
    }

    #[func]
    fn get_max_open(&self) -> i64 {
        self.core.get().map_or(0, |it| it.0.max_open() as i64)
    }

    #[func(gd_self)]
    fn set_max_open(this: impl IntoGd<NsBackpackAgent>, count: i64) {
        Self::core(&this.into_gd()).set_max_open(usize::try_from(count).unwrap_or(0));
    }

    #[func]
    fn get_peer_id(&self) -> i64 {
        self.core.get().map_or(0, |it| it.0.peer().0.into())
    }

    #[func(gd_self)]
    fn set_peer_id(this: impl IntoGd<NsBackpackAgent>, peer_id: i64) {
        let Some(this) = threads::guard(this) else {
            return;
        };
        let agent = Self::core(&this);
        match i32::try_from(peer_id).map(PeerId) {
            Ok(peer) if peer == agent.peer() => {}
            Ok(peer) if Self::may_set(&this, "peer_id") => agent.set_peer(peer),
            Ok(_) => {}
            Err(_) => (this.upcast::<Node>()).error(format!("{peer_id} is not a peer id.")),
        }
    }

    #[func]
    fn get_player_id(&self) -> GString {
        let player_id = self.host().map(|it| it.player_id.borrow().clone());
        player_id.unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_player_id(this: impl IntoGd<NsBackpackAgent>, player_id: GString) {
        NodeAgent::of(&Self::core(&this.into_gd())).map(|host| host.player_id.replace(player_id));
    }

    #[func]
    fn get_alive(&self) -> bool {
        self.core.get().is_some_and(|it| it.0.is_alive())
    }

    #[func(gd_self)]
    fn set_alive(this: impl IntoGd<NsBackpackAgent>, alive: bool) {
        let Some(this) = threads::guard(this) else {
            return;
        };
        let agent = Self::core(&this);
        if alive != agent.is_alive() && Self::may_set(&this, "alive") {
            agent.set_alive(alive);
        }
    }
}

impl NsBackpackAgent {
    pub fn node_of(agent: &Agent) -> Option<Gd<Node>> {
        NodeAgent::of(agent)?.script.node()
    }

    /// The agent for a script's call, with no bind held. A call from the wrong thread gets a closed
    /// one, which has access to nothing.
    pub fn core(this: &Gd<Self>) -> Agent {
        let Some(this) = threads::guard(this.clone()) else {
            let closed = Agent::new(Standalone);
            closed.close();
            return closed;
        };
        let agent = this.bind().core.0.clone();
        NodeAgent::refresh_own(&agent);
        agent
    }

    /// `None`, with an error, on the wrong thread.
    fn host(&self) -> Option<&NodeAgent> {
        NodeAgent::of(&self.core.get()?.0)
    }

    fn setup_problems(&self) -> PackedStringArray {
        let entries = self.get_backpacks().entries::<Gd<Node>>();
        let mut problems = Vec::new();
        if entries.is_empty() {
            problems.push("It has no backpack. Add one to backpacks.".to_owned());
        }
        for (index, node) in entries.iter().enumerate() {
            if node.as_ref().and_then(core_of_backpack).is_none() {
                problems.push(format!(
                    "Backpack {index} is not an NsBackpack or NsBackpackGrid."
                ));
            }
        }
        from_lines(problems)
    }

    /// A spawn function runs on every peer, so a client may set these until the server's word comes.
    fn may_set(this: &Gd<Self>, property: &str) -> bool {
        let agent = Self::core(this);
        let may_set = !agent.is_replica() || check_authority(&agent).is_ok();
        if !may_set {
            (this.clone().upcast::<Node>()).warning(format!("only the server can set {property}."));
        }
        may_set
    }

    /// Lets handlers read the node while `body` runs.
    fn while_unbound(&mut self, body: impl FnOnce(&Agent)) {
        let agent = self.core.0.clone();
        let _reentrant = self.base_mut();
        body(&agent);
    }
}

pub fn is_local(agent: &Agent) -> bool {
    let local = NodeAgent::hub_of(agent).map_or(Some(PeerId::SERVER), |hub| hub.local_peer());
    local == Some(agent.peer())
}

pub fn check_authority(agent: &Agent) -> Result<(), Refusal> {
    match NodeAgent::hub_of(agent).map_or(Role::Authority, |hub| hub.role()) {
        Role::Authority => Ok(()),
        Role::Client | Role::Dropped => Err(Refusal::NotAuthority),
    }
}
