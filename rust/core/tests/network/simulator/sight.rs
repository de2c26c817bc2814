//! What each peer may see and touch, worked out a second time, from the manual's words.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::{item, put, snapshot};
use crate::harness::*;

const REACH: f64 = 3.0;

/// An inventory at one moment.
pub type View = Rc<(Layout, Vec<Item>)>;

/// Checks its invariants too.
pub fn full_view(inventory: &Inventory) -> View {
    Rc::new(snapshot(inventory))
}

/// What is worn and mounted, as large as it is, and folded or not, but with no other state.
pub fn outward_view(full: &View) -> View {
    // Only the rules give an item its outline, so a dummy wears new items of the same kinds.
    let dummy = Inventory::new(full.0.clone());
    let mut copies = BTreeMap::from([(ItemId::ROOT, ItemId::ROOT)]);
    let mut shown = Vec::new();
    for worn in full.1.iter().filter(|it| it.location.slot().is_some()) {
        if let Some(&parent) = copies.get(&worn.location.parent) {
            let place = Location {
                parent,
                ..worn.location.clone()
            };
            let copy = put(&dummy, worn.definition(), worn.quantity().units(), place);
            if worn.stack.is_folded() {
                dummy.set_folded(copy, true).unwrap();
            }
            copies.insert(worn.id, copy);
            shown.push(Item {
                uid: None,
                ..worn.clone()
            });
        }
    }
    for worn in &mut shown {
        worn.stack = item(&dummy, copies[&worn.id]).stack;
    }
    Rc::new((full.0.clone(), shown))
}

/// Whether an agent may open or pick up an inventory. A body has its agent's name.
pub fn may_loot(server: &Peer, agent: &Agent, target: &Inventory) -> bool {
    let place = node(target);
    let owner = server.agents.borrow().get(&place.name).cloned();
    agent.is_alive()
        && target.is_lootable()
        && !owner.is_some_and(|owner| owner.is_alive())
        && (hand(agent).position.get() - place.position.get()).abs() <= REACH
        && !target.is_closed()
        && !(target.is_world_item() && target.tree().is_empty())
}

/// Whether a request of this name may get as far as the inventory's own veto.
pub fn may_touch(server: &Peer, agent: &Agent, action: &str, target: &Inventory) -> bool {
    if hand(agent).name == node(target).name {
        return agent.is_alive();
    }
    let is_at_hand = match action {
        "pick_up" => target.is_world_item(),
        _ => agent.open_inventories().contains(target),
    };
    is_at_hand && may_loot(server, agent, target)
}

/// Whether a client must follow an inventory that it neither owns nor has open. `None` at the edge.
pub fn is_in_interest(interest: Interest, agent: &Agent, target: &Inventory) -> Option<bool> {
    let Interest::Within(radius) = interest else {
        return Some(true);
    };
    let meters = (hand(agent).position.get() - node(target).position.get()).abs();
    (meters <= radius || meters > 1.25 * radius).then_some(meters <= radius)
}

/// The states that one client has been entitled to, from the one that it shows now on.
#[derive(Default)]
pub struct Entitlements(BTreeMap<Name, VecDeque<View>>);

impl Entitlements {
    pub fn grant(&mut self, name: &Name, view: &View) {
        let views = self.0.entry(name.clone()).or_default();
        if !views
            .back()
            .is_some_and(|last| Rc::ptr_eq(last, view) || last == view)
        {
            views.push_back(view.clone());
        }
    }

    pub fn forget(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// However late a replica is, it shows one of those states, and they come in their order.
    pub fn check(&mut self, name: &Name, replica: &Inventory) {
        let shown = full_view(replica);
        let views = self.0.entry(name.clone()).or_default();
        let Some(index) = views.iter().position(|view| *view == shown) else {
            panic!("a client may not see {name} as {shown:?}");
        };
        views.drain(..index);
    }
}
