//! A request that has no answer yet, and the earlier ones that it depends on.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::access::execute::{Beneath, Expectation, Halt, Ticket};
use crate::access::history::ItemNamer;
use crate::access::{Agent, Request, RequestNumber};
use crate::commit::{self, Change, Inventory};
use crate::item::ItemId;

pub(super) struct Pending {
    pub number: RequestNumber,
    ticket: Ticket,
    /// What it expects is settled at its first rehearsal, when the state is what the player saw.
    is_new: bool,
    /// Present if it went through in its last rehearsal.
    touched: Option<Touched>,
}

/// What one request has changed.
#[derive(Default)]
struct Touched {
    items: FxHashSet<ItemId>,
    /// The items that those were or are in, at any depth.
    holders: FxHashSet<ItemId>,
    /// The inventories in which it has changed something that was there before.
    sources: Vec<Inventory>,
}

impl Touched {
    fn by(writes: &[Change]) -> Self {
        let mut touched = Self::default();
        for write in writes {
            let tree = write.inventory.tree();
            for change in &write.items {
                touched.items.insert(change.id);
                let before = change.before.as_ref().map(|it| &it.item);
                for item in before.into_iter().chain(tree.item(change.id)) {
                    let holders = tree.ancestors(item.location.parent);
                    touched.holders.extend(holders.map(|it| it.id));
                }
                if before.is_some() && !touched.sources.contains(&write.inventory) {
                    touched.sources.push(write.inventory.clone());
                }
            }
        }
        touched
    }
}

impl Pending {
    pub fn new(number: RequestNumber, request: Request<Inventory>) -> Self {
        Self {
            number,
            ticket: request.into(),
            is_new: true,
            touched: None,
        }
    }

    /// For a request that is about to leave, and so can expect nothing more.
    pub fn take_expectation(&mut self) -> Option<Expectation> {
        self.is_new = false;
        self.ticket.expectation.clone()
    }

    /// Carries it out within a rehearsal that has the `earlier` ones applied.
    pub fn rehearse(&mut self, agent: &Agent, earlier: &[Self]) {
        let is_new = std::mem::take(&mut self.is_new);
        self.touched = None;
        let has_succeeded =
            |number: &RequestNumber| match earlier.iter().find(|it| it.number == *number) {
                Some(pending) => pending.touched.is_some(),
                None => agent.check_succeeded(*number).is_ok(),
            };
        if !self.after().iter().all(has_succeeded) || agent.is_timed(self.number) {
            return;
        }
        let builds_on_others = is_new && earlier.iter().any(|it| it.touched.is_some());
        let mut expectation = builds_on_others.then(|| self.expect(agent, earlier));
        if self.ticket.request.handler().is_predictable() {
            let namer = ItemNamer::new(Some(self.number));
            let attempt = || agent.attempt(&mut self.ticket, namer, 0.0);
            match commit::with_writes_of(attempt, Touched::by) {
                (Ok(_), touched) => self.touched = Some(touched),
                (Err(Halt::Takes(_)), _) => {}
                // It is the server's to judge, since this peer may lack what an opening is about to bring.
                (Err(Halt::Refused(_)), _) => {
                    (expectation.iter_mut()).for_each(|it| it.beneath = Beneath::Unknown)
                }
            }
        }
        if expectation.is_some() {
            self.ticket.expectation = expectation;
        }
    }

    fn after(&self) -> &[RequestNumber] {
        self.ticket.expectation.as_ref().map_or(&[], |it| &it.after)
    }

    fn expect(&mut self, agent: &Agent, earlier: &[Self]) -> Expectation {
        let handler = self.ticket.request.handler_mut();
        agent.resolve_ids(handler.ids());
        let named = Vec::from_iter(handler.ids().into_iter().map(|id| *id));
        let beneath = agent.act(handler.name(), || handler.beneath());
        // It takes an item with whatever is in it, but does not mind what else lies where that goes.
        let destination = handler.destination();
        let emptied = handler.empties().filter(|it| agent.own().contains(it));
        let depends_on = |touched: &Touched| {
            let is_filled = |id: &ItemId| Some(*id) != destination && touched.holders.contains(id);
            (named.iter().chain(&beneath)).any(|id| touched.items.contains(id) || is_filled(id))
                || emptied.is_some_and(|it| touched.sources.contains(it))
        };
        // A request stands for all that it depends on itself.
        let (mut after, mut implied) = (Vec::new(), BTreeSet::new());
        for pending in earlier.iter().rev() {
            if !implied.contains(&pending.number) {
                if !pending.touched.as_ref().is_some_and(depends_on) {
                    continue;
                }
                after.push(pending.number);
            }
            implied.extend(pending.after().iter().copied());
        }
        after.reverse();
        Expectation {
            after,
            beneath: beneath.into(),
        }
    }
}
