//! One player: what they wait for, and what they may see.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use ns_backpack_core::*;

use super::Tally;
use super::ledger::Ledger;
use super::sight::{Entitlements, View, full_view};
use super::wishes::Wish;
use super::world::SHORTEST_SLEEP;
use crate::harness::*;

pub struct Player {
    /// Of their body and their agent.
    pub name: Name,
    pub peer: Rc<Peer>,
    /// While above 0, no frame reaches them.
    pub lag: u32,
    pending: BTreeMap<RequestNumber, Wish>,
    entitlements: Rc<RefCell<Entitlements>>,
}

impl Player {
    pub fn new(name: Name, peer: Rc<Peer>) -> Self {
        let player = Self {
            name,
            peer,
            lag: 0,
            pending: BTreeMap::new(),
            entitlements: Rc::default(),
        };
        let entitlements = player.entitlements.clone();
        if player.is_client() {
            // In the signal, since one tick can take a replica through several states.
            player.peer.listen(move |peer, heard| {
                if let Heard::Changed(name) | Heard::Synced(name) = heard {
                    (entitlements.borrow_mut()).check(name, &peer.inventory(name));
                }
            });
        }
        player
    }

    pub fn is_client(&self) -> bool {
        self.peer.id != PeerId::SERVER
    }

    pub fn ask(&mut self, wish: Wish) {
        let number = self.peer.request(&wish.agent, wish.request.clone());
        self.pending.insert(number, wish);
    }

    /// Each answer must be the first to a request that was made.
    pub fn hear(&mut self, heard: &Heard, tally: &mut Tally) {
        match heard {
            Heard::Agent(_, AgentEvent::Finished(number, Answer { outcome, .. })) => {
                let wish = self.pending.remove(number).expect("a second answer");
                if *outcome == Outcome::OK {
                    assert_eq!(wish.agent, self.name, "another's agent obeyed");
                }
                wish.count(*outcome, tally);
            }
            Heard::Fitted { .. } if self.is_client() => tally.count("fit heard"),
            _ => {}
        }
    }

    pub fn take_signals(&mut self, tally: &mut Tally) {
        for heard in self.peer.heard.take() {
            self.hear(&heard, tally);
        }
        self.peer.link.arrived.take();
        // Another player's body may be freed before its state arrives. Nothing else goes missing.
        let is_anothers_body = |it: &Inventory| {
            let name = &node(it).name;
            name.starts_with("body") && *name != self.name
        };
        self.peer.problems.borrow_mut().retain(|it| {
            it.error != NetError::Unmatched || !it.inventory.as_ref().is_some_and(is_anothers_body)
        });
        assert_eq!(self.peer.errors(), []);
    }

    pub fn assert_answered(&self) {
        assert!(self.pending.is_empty(), "no answer: {:?}", self.pending);
    }

    /// A freed agent has no signals, so its requests have nobody to answer to.
    pub fn unload(&mut self, name: &str) {
        self.pending.retain(|_, wish| *wish.agent != *name);
        self.peer.free(name);
        self.entitlements.borrow_mut().forget(name);
    }

    /// What they may see of each of the server's inventories now.
    fn sights<'a>(&self, server: &Peer, ledger: &'a Ledger) -> Vec<(&'a Name, &'a View)> {
        let loot = server.agent(&self.name).loot();
        let inventories = server.inventories.borrow();
        let pages = ledger.pages.iter().zip(inventories.values());
        let sights = pages.map(|((name, page), inventory)| {
            let sees_all = inventory.visibility() == Visibility::All
                || *name == self.name
                || loot.as_ref() == Some(inventory);
            (name, if sees_all { &page.full } else { &page.outward })
        });
        sights.collect()
    }

    /// After each of the server's ticks, which is when it sends.
    pub fn entitle(&self, server: &Peer, ledger: &Ledger) {
        let mut entitlements = self.entitlements.borrow_mut();
        for (name, view) in self.sights(server, ledger) {
            entitlements.grant(name, view);
        }
    }

    /// They have exactly what they may see, of inventories and of agents.
    pub fn assert_converged(&self, server: &Peer, ledger: &Ledger) {
        for (name, view) in self.sights(server, ledger) {
            let replica = self.peer.inventory(name);
            assert!(replica.is_synced(), "{name} is not synced");
            assert_eq!(full_view(&replica), *view, "{}'s {name}", self.name);
        }
        // A client is behind by as long as the last reading took, and a skipped sleep is longer.
        let (ours, theirs) = (self.peer.clock(), server.clock());
        let flow = |it: &Clock| (it.moment().timeline, it.speed(), it.is_paused());
        assert_eq!(flow(ours), flow(theirs));
        let lag = theirs.time() - ours.time();
        assert!(
            (-1e-6..SHORTEST_SLEEP).contains(&lag),
            "a clock is {lag} s behind"
        );
        let loot = |agent: &Agent| agent.loot().map(|loot| node(&loot).name.clone());
        for (name, agent) in server.agents.borrow().iter() {
            let copy = self.peer.agent(name);
            let known_loot = loot(agent).filter(|_| *name == self.name);
            let expected = (agent.peer(), agent.is_alive(), known_loot);
            assert_eq!((copy.peer(), copy.is_alive(), loot(&copy)), expected);
        }
    }
}
