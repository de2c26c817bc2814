//! The node behind a keeper: its veto, its signals, and its place in a multiplayer game.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{
    Agent, Inventory, KeeperEvent, KeeperHost, LoadReport, PeerId, Request, RequestNumber,
};

use super::NsLoadReport;
use crate::agent::NodeAgent;
use crate::convert::from_text;
use crate::hooks::{Hook, Scripted};
use crate::inventory::NsInventory;
use crate::net::Hub;
use crate::report::Report;

pub struct NodeKeeper {
    script: Scripted,
    /// Found late, since a script may load before the node is in the tree, and kept after it leaves.
    hub: RefCell<Option<Rc<Hub>>>,
}

impl NodeKeeper {
    pub fn new(node: Gd<Node>) -> Self {
        Self {
            hub: RefCell::default(),
            script: Scripted::new(node),
        }
    }

    pub fn fail(&self, message: &str) {
        match self.script.node() {
            Some(node) if !node.has_connections("failed") => node.error(message),
            _ => self
                .script
                .emit("failed", &[from_text(message).to_variant()]),
        }
    }
}

impl KeeperHost for NodeKeeper {
    fn local_peer(&self) -> PeerId {
        let peer = |hub: &Rc<Hub>| hub.local_peer().unwrap_or(PeerId(0));
        let mut hub = self.hub.borrow_mut();
        if hub.is_none() {
            *hub = self.script.node().and_then(|it| Some(Hub::locate(&it)?.0));
        }
        hub.as_ref().map_or(PeerId::SERVER, peer)
    }

    fn request(&self, agent: &Agent, request: Request<Inventory>) -> Option<RequestNumber> {
        Some(
            NodeAgent::hub_of(agent)?
                .network
                .request(agent, Ok(request)),
        )
    }

    fn accept_loadout(&self, copy: &Inventory, report: LoadReport) -> bool {
        self.script.allows(Hook::AcceptLoadout, || {
            let report = NsLoadReport::of(Ok(Some(report)));
            vec![NsInventory::face_of(copy).to_variant(), report.to_variant()]
        })
    }

    fn announce(&self, event: KeeperEvent) {
        match event {
            KeeperEvent::Saved => self.script.emit("saved", &[]),
            KeeperEvent::Loaded(report) => {
                let report = NsLoadReport::of(Ok(report));
                self.script.emit("loaded", &[report.to_variant()]);
            }
            KeeperEvent::Failed(error) => self.fail(&error.to_string()),
        }
    }
}
