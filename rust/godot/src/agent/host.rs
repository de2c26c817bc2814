//! The node behind an agent: its body, its hooks and its signals.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use ns_backpack_core::{
    Agent, AgentEvent, AgentHost, Answer, Data, Distance, Inventory, Name, Outcome, PeerId,
    Portion, Recipe, RecipeBook, Refusal, Request, RequestNumber, Whereabouts,
};

use super::setup_error::SetupError;
use super::{DropTarget, NsBackpackAgent, pass_through, request_log};
use crate::convert::{ExportedArray, NodeRef, data_to_godot, from_count, from_name};
use crate::engine::{ancestry, in_editor};
use crate::hooks::{Factor, Hook, ScriptBridge};
use crate::inventory::{
    NodeHost, NsInventory, NsItem, core_of_backpack, mirror, service_of, thread_pin_of,
};
use crate::items::catalog;
use crate::level::Site;
use crate::net::{Hub, Membership};
use crate::pose::Pose;
use crate::report::Report;
use crate::script_errors;
use crate::threads;

pub struct NodeAgent {
    pub script: ScriptBridge,
    pub backpacks: RefCell<ExportedArray<Option<Gd<Node>>>>,
    /// The hash of `backpacks` as the core knows them. A script can change an array unannounced.
    known_backpacks: Cell<Option<u32>>,
    pub body: Cell<NodeRef>,
    pub drop_point: Cell<NodeRef>,
    pub level: Cell<NodeRef>,
    pub reach: Cell<f64>,
    pub player_id: RefCell<GString>,
    /// Its `NsTrade`.
    pub trade: Cell<NodeRef>,
    /// The physics body that world items let through.
    physics_body: Cell<NodeRef>,
    warned: RefCell<HashSet<Discriminant<SetupError>>>,
    pub membership: Membership,
}

/// A node's hold on its agent, which closes when the node is freed.
pub struct OwnedAgent(pub Agent);

impl Drop for OwnedAgent {
    fn drop(&mut self) {
        self.0.close();
        if let Some(host) = NodeAgent::of(&self.0) {
            host.membership.end();
        }
    }
}

impl NodeAgent {
    pub fn new(node: Gd<Node>) -> Self {
        Self {
            script: ScriptBridge::new(node),
            backpacks: RefCell::default(),
            known_backpacks: Cell::new(None),
            body: Cell::default(),
            drop_point: Cell::default(),
            level: Cell::default(),
            reach: Cell::new(-1.0),
            player_id: RefCell::default(),
            trade: Cell::default(),
            physics_body: Cell::default(),
            warned: RefCell::default(),
            membership: Membership::default(),
        }
    }

    pub fn of(agent: &Agent) -> Option<&Self> {
        agent.host_as()
    }

    /// The hub that it is or was last in. One that never was in the tree uses the main one.
    pub fn hub_of(agent: &Agent) -> Option<Rc<Hub>> {
        Self::of(agent)?.membership.hub().or_else(Hub::main)
    }

    pub fn body(&self) -> Option<Gd<Node>> {
        self.body.get().or_else(|| self.script.node()?.get_parent())
    }

    /// Its body, if both that and the agent are in the tree.
    fn present_body(&self) -> Option<Site> {
        self.script.node().filter(|it| it.is_inside_tree())?;
        Some(self.site(self.body().filter(|it| it.is_inside_tree())?))
    }

    /// A node that is in this player's level.
    fn site(&self, node: Gd<Node>) -> Site {
        let named_level = self.level.get().get();
        Site { node, named_level }
    }

    /// Where an inventory's `node` is. One that a player carries is in that player's level.
    pub fn site_of(inventory: &Inventory, node: Gd<Node>) -> Site {
        let is_carrying = |host: &&Self| {
            let body = host.level.get().get().and_then(|_| host.body());
            body.is_some_and(|body| ancestry(&node).any(|it| it == body))
        };
        let owners = inventory.owners();
        match owners.iter().filter_map(Self::of).find(is_carrying) {
            Some(carrier) => carrier.site(node),
            None => Site::of(node),
        }
    }

    fn agent(&self) -> Option<Agent> {
        Some(NsBackpackAgent::core(&self.script.node()?.try_cast().ok()?))
    }

    /// On a client, has the vendor that it has open emit `changed`.
    fn announce_purchases(&self) {
        let open = self
            .agent()
            .filter(Agent::is_replica)
            .map(|it| it.open_inventories());
        let shop = open.into_iter().flatten().find(|it| it.vendor().is_some());
        if let Some(vendor) = shop.as_ref().and_then(service_of) {
            vendor.announce_change();
        }
    }

    pub fn refresh_own(agent: &Agent) {
        let Some(host) = Self::of(agent) else {
            return;
        };
        let backpacks = host.backpacks.borrow();
        let hash = Some(backpacks.0.hash_u32());
        if host.known_backpacks.get() == hash {
            return;
        }
        let find_all = || {
            let nodes = backpacks.values::<Gd<Node>>();
            nodes
                .filter_map(|node| core_of_backpack(&node))
                .collect::<Vec<_>>()
        };
        let (own, was_refused) = threads::watch_refusals(find_all);
        // A backpack that this thread may not use is found later, by the main thread.
        host.known_backpacks.set(hash.filter(|_| !was_refused));
        own.iter()
            .for_each(|inventory| host.share_thread_with(inventory));
        agent.set_own(own);
    }

    /// For an inventory that the agent may keep a handle of.
    fn share_thread_with(&self, inventory: &Inventory) {
        self.membership.thread_pin.link(&thread_pin_of(inventory));
    }

    /// Enters the game under the node's path, or leaves it.
    pub fn update_membership(agent: &Agent, is_in_tree: bool) {
        let Some(host) = Self::of(agent) else {
            return;
        };
        host.membership.update(
            host.script.node().filter(|_| is_in_tree),
            |hub| {
                hub.agents.borrow_mut().retain(|other| other != agent);
                hub.network.remove_agent(agent);
            },
            |hub, address| {
                hub.network.add_agent(address, agent);
                hub.agents.borrow_mut().push(agent.clone());
            },
        );
        Self::update_pass_through(agent, is_in_tree);
    }

    /// Has world items let its body through, for as long as it is in the tree.
    pub fn update_pass_through(agent: &Agent, is_in_tree: bool) {
        let Some(host) = Self::of(agent).filter(|_| !in_editor()) else {
            return;
        };
        let body = host.body().filter(|_| is_in_tree);
        let physics_body = NodeRef::new(body.and_then(pass_through::physics_body_of).as_ref());
        pass_through::replace_body(host.physics_body.replace(physics_body), physics_body);
    }

    pub fn physics_body(&self) -> Option<Gd<Node>> {
        self.physics_body.get().get()
    }

    /// Once for each kind, since a player can repeat a request at will.
    pub fn warn(&self, setup_error: SetupError) {
        let is_new = self.warned.borrow_mut().insert(discriminant(&setup_error));
        if let Some(node) = self.script.node().filter(|_| is_new) {
            node.warning(setup_error);
        }
    }

    /// The spawner that takes its drops, and where they appear.
    pub fn drop_target(&self) -> Option<(DropTarget, Pose)> {
        let body = self.body()?;
        let marked = self.drop_point.get().get().and_then(|it| Pose::near(&it));
        let pose = marked.or_else(|| Pose::near(&body).map(Pose::in_front))?;
        Some((DropTarget::nearest_to(&self.site(body), pose)?, pose))
    }
}

impl AgentHost for NodeAgent {
    fn distance_to(&self, inventory: &Inventory) -> Distance {
        let target = NodeHost::of(inventory).and_then(NodeHost::node);
        let is_in_tree = |node: &Gd<Node>| node.is_inside_tree();
        let agent = self.script.node().filter(is_in_tree);
        match (agent, self.body().filter(is_in_tree), target) {
            (_, _, None) => Distance::Gone,
            (None, _, Some(target)) if !target.is_inside_tree() => Distance::Irrelevant,
            (_, Some(body), Some(target)) if target.is_inside_tree() => {
                (self.site(body)).distance_to(&Self::site_of(inventory, target))
            }
            _ => Distance::Gone,
        }
    }

    fn distance_to_agent(&self, other: &Agent) -> Distance {
        let bodies = self
            .present_body()
            .zip(Self::of(other).and_then(Self::present_body));
        bodies.map_or(Distance::Gone, |(ours, theirs)| ours.distance_to(&theirs))
    }

    fn request_seconds(&self, action: &str, item: Option<&Portion>, seconds: f64) -> f64 {
        if !self.script.has_hook(Hook::GetRequestSeconds) {
            return seconds;
        }
        let arguments = || {
            vec![
                from_name(action).to_variant(),
                item.map(NsItem::of_portion).to_variant(),
                seconds.to_variant(),
            ]
        };
        match script_errors::watch(|| {
            self.script
                .call(Hook::GetRequestSeconds, Factor(seconds), arguments)
        }) {
            (Some(Factor(answer)), false) if !answer.is_nan() => answer,
            // A function that dies returns 0, which would take the wait away.
            _ => seconds,
        }
    }

    fn make_mirror(&self, original: &Inventory) -> Inventory {
        self.share_thread_with(original);
        mirror::make(original)
    }

    fn uses_mirror(&self, mirror: &Inventory) -> bool {
        mirror::is_used(mirror)
    }

    fn whereabouts(&self) -> Whereabouts {
        let agent = || Some(self.site(self.script.node().filter(|it| it.is_inside_tree())?));
        let site = self.present_body().or_else(agent);
        site.map(|it| it.whereabouts()).unwrap_or_default()
    }

    fn player_id(&self) -> Option<Name> {
        let id = self.player_id.borrow();
        (!id.is_empty()).then(|| id.to_string().into())
    }

    fn recipes(&self) -> Arc<RecipeBook> {
        catalog::recipe_book()
    }

    fn can_craft(&self, recipe: &Recipe, times: u64) -> Result<(), Refusal> {
        (self.script).veto(Hook::CanCraft, || describe_craft(recipe, times))
    }

    fn crafted(&self, recipe: &Recipe, times: u64) {
        self.script.emit("crafted", &describe_craft(recipe, times));
    }

    fn can_access(&self, inventory: &Inventory) -> Result<(), Refusal> {
        self.share_thread_with(inventory);
        let arguments = || vec![NsInventory::wrapper_of(inventory).to_variant()];
        self.script
            .veto_as(Hook::CanAccess, Refusal::NoAccess, arguments)
    }

    fn handle_action(&self, action: &str, item: Option<&Portion>, args: &Data) -> Outcome {
        let invalid = Refusal::Invalid.code();
        let arguments = || {
            vec![
                from_name(action).to_variant(),
                item.map(NsItem::of_portion).to_variant(),
                data_to_godot(args).to_variant(),
            ]
        };
        let handle = || self.script.call(Hook::HandleAction, invalid, arguments);
        // An action that has died half way must not keep what it has taken from the player.
        let answer = script_errors::undo_on_error(handle).unwrap_or_else(|failure| {
            if let Some(node) = self.script.node() {
                node.error(format!(
                    "_handle_action() hit a script error, so {action:?} is refused. {failure}"
                ));
            }
            Some(invalid)
        });
        if answer.is_none() {
            self.warn(SetupError::NoHandler(action.to_owned()));
        }
        Outcome(answer.unwrap_or(invalid))
    }

    fn spawn_drop(&self, fill: &dyn Fn(&Inventory) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let (spawner, pose) = self.drop_target().ok_or(Refusal::NotAllowed)?;
        // A client may have set its own position.
        pose.is_finite().then_some(()).ok_or(Refusal::Invalid)?;
        spawner.spawn(pose, fill)
    }

    fn note_request(&self, from: Option<PeerId>, number: RequestNumber, it: &Request<Inventory>) {
        request_log::add_request(&self.script, from, number, it);
    }

    fn note_answer(&self, sender: PeerId, number: RequestNumber, answer: Answer) {
        request_log::add_answer(&self.script, Some(sender), number, answer);
    }

    fn announce(&self, event: AgentEvent) {
        match event {
            AgentEvent::LootChanged => {
                self.script.emit("loot_changed", &[]);
                // A client is told of its purchases just before the view opens.
                self.announce_purchases();
            }
            AgentEvent::PurchasesChanged => self.announce_purchases(),
            AgentEvent::Started(number, seconds) => {
                self.script.emit(
                    "request_started",
                    &[(number.0 as i64).to_variant(), seconds.get().to_variant()],
                );
            }
            AgentEvent::SearchChanged => self.script.emit("search_changed", &[]),
            AgentEvent::PeerChanged => self.script.emit("peer_id_changed", &[]),
            AgentEvent::AliveChanged => self.script.emit("alive_changed", &[]),
            AgentEvent::Finished(number, answer @ Answer { outcome, .. }) => {
                request_log::add_answer(&self.script, None, number, answer);
                let agent = self.agent();
                if let Some(setup_error) = agent.and_then(|it| SetupError::in_answer(&it, outcome))
                {
                    self.warn(setup_error);
                }
                let arguments = [number.0 as i64, outcome.0].map(|it| it.to_variant());
                self.script.emit("request_finished", &arguments);
            }
        }
    }
}

fn describe_craft(recipe: &Recipe, times: u64) -> Vec<Variant> {
    let recipe = catalog::recipe_by_id(&recipe.id);
    vec![recipe.to_variant(), from_count(times).to_variant()]
}
