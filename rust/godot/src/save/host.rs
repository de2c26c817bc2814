//! The node behind a saver: its veto, its signals, and its place in a multiplayer game.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{
    Catalog, Inventory, LoadReport, PeerId, Refusal, SaveChannel, SaveError, SaverEvent, SaverHost,
};

use crate::backpack;
use crate::convert::from_text;
use crate::hooks::{Hook, ScriptBridge};
use crate::inventory::{NodeHost, NsInventory, NsItem};
use crate::items::catalog::ProjectCatalog;
use crate::net::Hub;
use crate::report::{Report, quote_some};
use crate::values::{NsLoadReport, NsRefusal};
use crate::world;

pub struct NodeSaver {
    script: ScriptBridge,
    inventory: Inventory,
    /// Found late, since a script may load before the node is in the tree, and kept after it leaves.
    hub: RefCell<Option<Rc<Hub>>>,
}

impl NodeSaver {
    pub fn new(node: Gd<Node>, inventory: Inventory) -> Self {
        Self {
            inventory,
            hub: RefCell::default(),
            script: ScriptBridge::new(node),
        }
    }

    fn hub(&self) -> Option<Rc<Hub>> {
        let mut hub = self.hub.borrow_mut();
        if hub.is_none() {
            // Asking a node makes the engine work out its path, and keep that.
            let of_backpack = NodeHost::of(&self.inventory).and_then(NodeHost::hub);
            *hub = of_backpack.or_else(|| Hub::of(&self.script.node()?));
        }
        hub.clone()
    }

    /// To a developer whose items are in the wrong folder, they would seem to vanish.
    fn warn_of_unknown_items(&self) {
        let overflow = self.inventory.tree().overflow().clone();
        let ids: BTreeSet<_> = overflow.iter().map(|(item, _)| item.definition).collect();
        let unknown = ids.iter().filter(|id| ProjectCatalog.find(id).is_none());
        let named = quote_some(unknown);
        if let Some(node) = self.script.node().filter(|_| !named.is_empty()) {
            node.warning(format!(
                "the catalogue has no item {named}, so it waits in the overflow list. Add its \
                 folder to the project setting ns_backpack/item_folders, or call NsCatalog.register()."
            ));
        }
    }
}

/// Emits `failed`, or logs the message if nothing would hear it.
pub fn fail(script: &ScriptBridge, message: &str) {
    match script.node() {
        Some(node) if !node.has_connections("failed") => node.error(message),
        _ => script.emit("failed", &[from_text(message).to_variant()]),
    }
}

impl SaverHost for NodeSaver {
    fn local_peer(&self) -> PeerId {
        let peer = |hub: Rc<Hub>| hub.local_peer().unwrap_or(PeerId(0));
        self.hub().map_or(PeerId::SERVER, peer)
    }

    fn channel(&self) -> Option<Rc<dyn SaveChannel>> {
        Some(self.hub()?.network.clone())
    }

    fn restock(&self) {
        let node = || NodeHost::of(&self.inventory).and_then(NodeHost::node);
        node().iter().for_each(world::restock);
        node().iter().for_each(backpack::restock);
    }

    fn accept_loadout(&self, copy: &Inventory, report: LoadReport) -> Result<(), Refusal> {
        self.script.veto(Hook::AcceptLoadout, || {
            let report = NsLoadReport::of(Ok(Some(report)));
            vec![
                NsInventory::wrapper_of(copy).to_variant(),
                report.to_variant(),
            ]
        })
    }

    fn announce(&self, event: SaverEvent) {
        match event {
            SaverEvent::Saved => self.script.emit("saved", &[]),
            SaverEvent::HandedOver => self.script.emit("handed_over", &[]),
            SaverEvent::MailReceived(stack) => self
                .script
                .emit("mail_received", &[NsItem::of_stack(&stack).to_variant()]),
            SaverEvent::Loaded(report) => {
                if report.is_some() {
                    self.warn_of_unknown_items();
                }
                let report = NsLoadReport::of(Ok(report));
                self.script.emit("loaded", &[report.to_variant()]);
            }
            SaverEvent::Failed(SaveError::RejectedFor(reason)) => {
                let reason = NsRefusal::describe(reason.code());
                fail(&self.script, &format!("{}: {reason}", SaveError::Rejected));
            }
            SaverEvent::Failed(error) => fail(&self.script, &error.to_string()),
            _ => {}
        }
    }
}
