//! Joins the layers when the library is loaded, and takes them down in order.

use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{Agent, Catalog, Definition, Inventory};

use crate::agent::NodeAgent;
use crate::debugger;
use crate::engine::in_editor;
use crate::inventory::{core_of_node, name_of_inventory};
use crate::items::catalog::{self, ProjectCatalog};
use crate::name_cache;
use crate::net::{Hub, HubHost};
use crate::save;
use crate::settings;
use crate::threads;
use crate::world::{self, pose_list};

pub fn start() {
    settings::register();
    if in_editor() {
        return;
    }
    Hub::set_host(&SceneNodes);
    // A client may load its level before the server has any inventory, and Godot logs an error for
    // an RPC to a node that is missing. So the main hub is there from the first frame.
    let add_nodes = |_: &[&Variant]| {
        Hub::main();
        // After the hub, so that each frame's saves see what the network has changed.
        save::start_driver();
        debugger::start();
    };
    Callable::from_fn("start_ns_backpack", add_nodes).call_deferred(&[]);
}

pub fn shut_down() {
    threads::drop_deferred();
    save::shut_down();
    Hub::forget_all();
    catalog::clear();
    name_cache::forget_converted();
}

struct SceneNodes;

impl HubHost for SceneNodes {
    fn catalog(&self) -> Rc<dyn Catalog> {
        Rc::new(NetworkCatalog)
    }

    fn role_changed(&self, root: &Gd<Node>) {
        world::update_role(root);
    }

    fn refresh_agent(&self, agent: &Agent) {
        NodeAgent::refresh_own(agent);
    }

    fn awaits_state(&self, node: &Gd<Node>) -> bool {
        core_of_node(node).is_some_and(|it| it.is_replicated() && !it.is_synced())
    }

    fn name_of(&self, inventory: &Inventory) -> String {
        name_of_inventory(inventory)
    }
}

/// The project's items, and the one that pose lists are made of.
struct NetworkCatalog;

impl Catalog for NetworkCatalog {
    fn find(&self, id: &str) -> Option<Definition> {
        pose_list::find_definition(id).or_else(|| ProjectCatalog.find(id))
    }
}
