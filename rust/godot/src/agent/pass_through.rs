//! Lets the bodies of agents pass through world items that are not `solid`.
//!
//! Collision exceptions do that on any layer, and leave the items for rays and areas to find.

use godot::prelude::*;

use super::NodeAgent;
use crate::convert::NodeRef;
use crate::engine::ancestry;
use crate::net::Hub;

/// The group of the world items that are not `solid`.
const PASSABLE: &str = "_ns_passable_world_items";
const KINDS: [&str; 2] = ["PhysicsBody3D", "PhysicsBody2D"];

pub fn is_physics_body(node: &Gd<Node>) -> bool {
    KINDS.into_iter().any(|kind| node.is_class(kind))
}

/// The node, or else its nearest ancestor, that is a physics body.
pub fn physics_body_of(node: Gd<Node>) -> Option<Gd<Node>> {
    ancestry(&node).find(is_physics_body)
}

/// For an agent that has come, gone, or got another body.
pub fn replace_body(old: NodeRef, new: NodeRef) {
    if old == new {
        return;
    }
    for (body, may_pass) in [(old.get(), false), (new.get(), true)] {
        let Some((tree, body)) = body.and_then(|body| body.get_tree_or_null().zip(Some(body)))
        else {
            continue;
        };
        for mut item in tree.get_nodes_in_group(PASSABLE).iter_shared() {
            set_exception(&mut item, &body, may_pass);
        }
    }
}

/// For an item that has come, or whose `solid` has changed.
pub fn let_agents_pass(item: &mut Gd<Node>, may_pass: bool) {
    if may_pass {
        item.add_to_group(PASSABLE);
    } else if item.is_in_group(PASSABLE) {
        item.remove_from_group(PASSABLE);
    }
    let agents = Hub::of(item).map(|hub| hub.agents.borrow().clone());
    for agent in agents.unwrap_or_default() {
        if let Some(body) = NodeAgent::of(&agent).and_then(NodeAgent::physics_body) {
            set_exception(item, &body, may_pass);
        }
    }
}

fn set_exception(item: &mut Gd<Node>, body: &Gd<Node>, may_pass: bool) {
    let is_same_world = |kind| item.is_class(kind) && body.is_class(kind);
    if KINDS.into_iter().any(is_same_world) {
        // An item that enters the tree again must not get a second entry.
        item.call("remove_collision_exception_with", &[body.to_variant()]);
        if may_pass {
            item.call("add_collision_exception_with", &[body.to_variant()]);
        }
    }
}
