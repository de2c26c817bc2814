//! One player: what they wait for, and what they may see.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use ns_backpack_core::*;

use super::Tally;
use super::ledger::Ledger;
use super::secrets::{Finds, Wiretap};
use super::sight::{Entitlements, View, full_view, is_in_interest};
use super::wishes::Wish;
use super::world::{SHORTEST_SLEEP, VAULT};
use crate::harness::*;

pub struct Player {
    /// Of their body and their agent.
    pub name: Name,
    pub peer: Rc<Peer>,
    /// While above 0, no frame reaches them.
    pub lag: u32,
    pending: BTreeMap<RequestNumber, Wish>,
    entitlements: Rc<RefCell<Entitlements>>,
    /// The predicted inventories that they hold on to, as a UI would.
    shown: BTreeMap<Name, Inventory>,
    finds: Finds,
    wiretap: Wiretap,
    /// With interest, an inventory that the server has may never arrive.
    has_interest: bool,
}

impl Player {
    pub fn new(name: Name, peer: Rc<Peer>, interest: Interest) -> Self {
        let player = Self {
            name,
            peer,
            lag: 0,
            pending: BTreeMap::new(),
            entitlements: Rc::default(),
            shown: BTreeMap::new(),
            finds: Finds::default(),
            wiretap: Wiretap::default(),
            has_interest: interest != Interest::Everything,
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

    /// Holds on to the prediction of their body and of what they have open.
    pub fn look(&mut self) {
        let Some(body) = self.peer.find(&self.name) else {
            return;
        };
        let agent = self.peer.agent(&self.name);
        let inventories = agent.open_inventories().into_iter().chain([body]);
        for inventory in inventories.filter(|it| !it.is_closed()) {
            let name = node(&inventory).name.clone();
            self.shown.insert(name, agent.predicted(&inventory));
        }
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
        self.wiretap.listen(self.peer.lanes());
        self.assert_nothing_is_guessed();
        // Another player's body may be freed before its state arrives. Nothing else goes missing.
        let may_be_missing = |it: &Inventory| {
            let name = &node(it).name;
            (self.has_interest || name.starts_with("body")) && *name != self.name
        };
        self.peer.problems.borrow_mut().retain(|it| {
            it.error != NetError::Unmatched || !it.inventory.as_ref().is_some_and(may_be_missing)
        });
        assert_eq!(self.peer.errors(), []);
    }

    pub fn assert_answered(&self) {
        assert!(self.pending.is_empty(), "no answer: {:?}", self.pending);
    }

    /// A freed agent has no signals, so its requests have nobody to answer to.
    pub fn unload(&mut self, name: &str) {
        self.pending.retain(|_, wish| *wish.agent != *name);
        (self.shown).retain(|shown, _| **shown != *name && *self.name != *name);
        self.peer.free(name);
        self.entitlements.borrow_mut().forget(name);
    }

    /// While they wait for no answer, what they predict is what their peer has.
    pub fn assert_nothing_is_guessed(&self) {
        for copy in self.shown.values().filter(|_| self.pending.is_empty()) {
            let original = copy.original();
            if !original.needs_search() {
                assert_eq!(full_view(copy), full_view(&original), "a guess stays");
            }
        }
    }

    /// Once they have lost the server.
    pub fn assert_no_placeholders(&self) {
        for inventory in self.peer.inventories.borrow().values() {
            let view = full_view(inventory);
            assert!(!view.1.iter().any(|it| it.id.is_placeholder()));
        }
    }

    /// What they may see of each of the server's inventories now.
    fn sights<'a>(&self, server: &Peer, ledger: &'a Ledger) -> Vec<(&'a Name, Sight, View)> {
        let agent = server.agent(&self.name);
        let (open, inventories) = (agent.open_inventories(), server.inventories.borrow());
        let pages = ledger.pages.iter().zip(inventories.values());
        let sights = pages.map(|((name, page), inventory)| {
            let is_public = inventory.visibility() == Visibility::All;
            match (inventory.search_seconds() > 0.0, open.contains(inventory)) {
                _ if *name == self.name => (name, Sight::Full, page.full.clone()),
                // `Finds` checks this view, which a client's must then equal.
                (true, true) => (
                    name,
                    Sight::Searching,
                    full_view(&agent.predicted(inventory)),
                ),
                (false, is_open) if is_open || is_public => (name, Sight::Full, page.full.clone()),
                _ => (name, Sight::Outward, page.outward.clone()),
            }
        });
        sights.collect()
    }

    /// After each of the server's ticks, which is when it sends.
    pub fn entitle(&mut self, server: &Peer, ledger: &Ledger, now: Duration, tally: &mut Tally) {
        for (name, sight, view) in self.sights(server, ledger) {
            self.entitlements.borrow_mut().grant(name, &view);
            let full = &ledger.pages[name].full;
            if sight != Sight::Searching {
                self.finds.pause(name, full);
                continue;
            }
            let seconds = server.inventory(name).search_seconds();
            if self.finds.check(name, [full, &view], seconds, now) > 0 {
                tally.count("item found");
            }
            if **name == *VAULT {
                tally.count("vault in view");
            }
        }
    }

    /// They have exactly what they may see, of inventories and of agents.
    pub fn assert_converged(
        &self,
        server: &Peer,
        ledger: &Ledger,
        interest: Interest,
        tally: &mut Tally,
    ) {
        let agent = server.agent(&self.name);
        for (name, _, view) in self.sights(server, ledger) {
            let (original, replica) = (server.inventory(name), self.peer.inventory(name));
            let is_due = match *name == self.name || agent.open_inventories().contains(&original) {
                true => Some(true),
                false => is_in_interest(interest, &agent, &original),
            };
            let is_synced = replica.is_synced();
            assert!(
                is_due.is_none_or(|it| it == is_synced),
                "{name} is synced: {is_synced}"
            );
            match is_synced {
                true => assert_eq!(full_view(&replica), view, "{}'s {name}", self.name),
                false => tally.count("far inventory left out"),
            }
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
        let loot = |agent: &Agent| {
            Vec::from_iter(
                agent
                    .open_inventories()
                    .iter()
                    .map(|it| node(it).name.clone()),
            )
        };
        for (name, agent) in server.agents.borrow().iter() {
            let copy = self.peer.agent(name);
            let mut known_loot = loot(agent);
            known_loot.retain(|_| *name == self.name);
            let expected = (agent.peer(), agent.is_alive(), known_loot);
            assert_eq!((copy.peer(), copy.is_alive(), loot(&copy)), expected);
        }
    }
}
