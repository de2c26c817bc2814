//! The server's side of a trade, from the invitation until both have accepted.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::offer::{Offered, TradeOffer};
use super::{Trader, TraderData};
use crate::access::agent::WeakAgent;
use crate::access::{Agent, Outcome, PeerId};
use crate::commit::{self, Inventory, Portion};
use crate::item::ItemId;
use crate::refusal::{Refusal, require};

#[derive(Default)]
pub(super) struct Negotiation {
    /// Whom it has invited or trades with, and the peer that asked for that.
    pub invitation: Option<(WeakAgent, PeerId)>,
    /// Who has invited it. Some may have changed their minds.
    pub inviters: Vec<WeakAgent>,
    /// Present once each has invited the other.
    pub side: Option<Rc<TradeSide>>,
}

#[derive(Clone, Default)]
pub(super) struct TradeSide {
    pub offer: TradeOffer,
    /// The same on both sides.
    pub revision: u64,
    pub has_accepted: bool,
    pub obstacle: Option<Refusal>,
}

/// Never 0, which a client uses for offers that it cannot show.
fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

impl Trader {
    /// Whether it has invited someone, or trades.
    pub(crate) fn is_negotiating(&self) -> bool {
        self.0.negotiation.borrow().invitation.is_some()
    }

    /// On the server, follows changes to offered items, and ends what cannot go on. Only `in_full` does
    /// it ask the game, which is dear.
    pub(crate) fn review(&self, in_full: bool) {
        let invitee = self.invitee();
        if self.is_negotiating() {
            let is_checked = in_full || invitee.is_none();
            match if is_checked {
                self.check_negotiation()
            } else {
                Ok(())
            } {
                Ok(()) if self.0.needs_review.get() => self.review_offer(),
                Ok(()) => {}
                Err(reason) => self.end_negotiation(reason.into()),
            }
        }
        // An inviter that was freed could not say so.
        if self
            .0
            .view
            .borrow()
            .inviters
            .iter()
            .any(|it| it.trader().is_none())
        {
            self.0.is_stale.set(true);
        }
        self.show_with(invitee);
    }

    /// On the server, ends its trade and its own invitation, and declines all invitations to it.
    pub fn call_off(&self, reason: Refusal) {
        let (inviters, invitee) = (self.inviters(), self.invitee());
        for trader in inviters.iter().chain([self]) {
            trader.end_negotiation(reason.into());
        }
        self.show_with(inviters.into_iter().chain(invitee));
    }

    /// An unknown player gets the same answer as one out of reach.
    pub(in crate::access) fn find_partner(&self, inventory: &Inventory) -> Result<Self, Refusal> {
        let owners = inventory.owners().into_iter();
        let other = owners
            .filter(|it| Some(it) != self.agent().as_ref())
            .find_map(|it| it.trader());
        let other = other.ok_or(Refusal::NoAccess)?;
        self.check_can_trade(&other).and(Ok(other))
    }

    pub(in crate::access) fn invite(&self, other: &Self) -> Result<(), Refusal> {
        let (agent, other_agent) = self.check_can_trade(other)?;
        require(
            self.side().is_none() && other.side().is_none(),
            Refusal::NotAllowed,
        )?;
        let former = self.invitee();
        self.end_negotiation(Refusal::Cancelled.into());
        self.0.negotiation.borrow_mut().invitation = Some((other_agent.downgrade(), agent.peer()));
        if other.has_invited(self) && other.check_negotiation().is_ok() {
            self.forget_inviter(other);
            for trader in [self, other] {
                trader.0.negotiation.borrow_mut().side = Some(Rc::default());
            }
            self.revise(None);
        } else {
            other
                .0
                .negotiation
                .borrow_mut()
                .inviters
                .push(agent.downgrade());
        }
        other.0.is_stale.set(true);
        self.show_with(former.into_iter().chain([other.clone()]));
        Ok(())
    }

    pub(in crate::access) fn offer(
        &self,
        source: &Inventory,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<(), Refusal> {
        let portion = Portion::take(source, id, units)?;
        // Where it would go does not matter, as long as that is elsewhere.
        portion.check_departure(&self.0.displays[0])?;
        let mut stacks = self.side().ok_or(Refusal::NotFound)?.offer.stacks.clone();
        source.observe(Rc::<TraderData>::downgrade(&self.0));
        let offered = Offered {
            source: source.clone(),
            id,
            quantity: portion.stack.quantity,
        };
        match stacks.iter_mut().find(|it| it.id == id) {
            Some(known) => *known = offered,
            None => stacks.push(offered),
        }
        self.change_offer(&stacks)
    }

    pub(in crate::access) fn withdraw(&self, id: ItemId) -> Result<(), Refusal> {
        let mut stacks = self.side().ok_or(Refusal::NotFound)?.offer.stacks.clone();
        let position = stacks.iter().position(|it| it.id == id);
        stacks.remove(position.ok_or(Refusal::NotFound)?);
        self.change_offer(&stacks)
    }

    /// Everything is looked at afresh, since anything may have happened since the last review.
    pub(in crate::access) fn accept(&self, revision: u64) -> Result<(), Refusal> {
        let partner = self.partner().ok_or(Refusal::NotFound)?;
        let accept = || {
            for trader in [self, &partner] {
                trader
                    .check_negotiation()
                    .inspect_err(|reason| self.end_negotiation((*reason).into()))?;
                trader.review_offer();
            }
            require(
                self.side().is_some_and(|it| it.revision == revision),
                Refusal::DealChanged,
            )?;
            self.change_side(|side| side.has_accepted = true);
            partner.0.is_stale.set(true);
            if partner.side().is_some_and(|it| it.has_accepted) {
                self.exchange_with(&partner)?;
            }
            Ok(())
        };
        let accepted = accept();
        self.show_with([partner]);
        accepted
    }

    fn change_offer(&self, stacks: &[Offered]) -> Result<(), Refusal> {
        let offer = TradeOffer::of(stacks, &self.agent().ok_or(Refusal::NotFound)?.own());
        require(offer.is_small(), Refusal::NoRoom)?;
        self.set_offer(offer);
        self.show_with(self.partner());
        Ok(())
    }

    fn review_offer(&self) {
        self.0.needs_review.set(false);
        if let Some((side, agent)) = self.side().zip(self.agent()) {
            let offer = TradeOffer::of(&side.offer.stacks, &agent.own());
            // An offered bag may have been filled beyond what can be shown.
            self.set_offer(Some(offer).filter(TradeOffer::is_small).unwrap_or_default());
        }
    }

    fn set_offer(&self, offer: TradeOffer) {
        let is_different = self
            .side()
            .is_some_and(|side| side.offer.copies != offer.copies);
        self.change_side(|side| side.offer = offer);
        if is_different {
            self.revise(None);
        }
    }

    /// Takes both acceptances back.
    pub(super) fn revise(&self, obstacle: Option<Refusal>) {
        let revision = next_revision();
        for trader in self.partner().iter().chain([self]) {
            trader.change_side(|side| {
                (side.revision, side.has_accepted, side.obstacle) = (revision, false, obstacle)
            });
        }
    }

    /// Ends its trade on both sides, or else its invitation.
    pub(super) fn end_negotiation(&self, outcome: Outcome) {
        let (invitee, partner) = (self.invitee(), self.partner());
        if let Some(invitee) = invitee {
            invitee.forget_inviter(self);
        }
        for trader in partner.iter().chain([self]) {
            let mut negotiation = trader.0.negotiation.borrow_mut();
            negotiation.invitation = None;
            if negotiation.side.take().is_some() {
                trader
                    .0
                    .untold_endings
                    .iter()
                    .for_each(|it| it.set(Some(outcome)));
            }
            trader.0.is_stale.set(true);
        }
    }

    fn forget_inviter(&self, inviter: &Self) {
        let is_other = |it: &WeakAgent| {
            it.upgrade()
                .is_some_and(|it| Some(it) != inviter.0.agent.upgrade())
        };
        self.0.negotiation.borrow_mut().inviters.retain(is_other);
        self.0.is_stale.set(true);
    }

    fn check_negotiation(&self) -> Result<(), Refusal> {
        let other = self.invitee().ok_or(Refusal::Disconnected)?;
        require(
            self.side().is_none() || self.partner().is_some(),
            Refusal::Disconnected,
        )?;
        let (agent, _) = self.check_can_trade(&other)?;
        let invitation = self.0.negotiation.borrow().invitation.clone();
        require(
            invitation.is_some_and(|(_, peer)| peer == agent.peer()),
            Refusal::Disconnected,
        )
    }

    /// Gives both agents.
    fn check_can_trade(&self, other: &Self) -> Result<(Agent, Agent), Refusal> {
        let (ours, theirs) = self.agent().zip(other.agent()).ok_or(Refusal::NoAccess)?;
        for (trader, agent, other) in [(self, &ours, &theirs), (other, &theirs, &ours)] {
            agent.check_can_act()?;
            require(agent.can_reach(other), Refusal::NoAccess)?;
            commit::ask(|| trader.0.host.can_trade(other))?;
        }
        Ok((ours, theirs))
    }

    pub(super) fn invitee(&self) -> Option<Self> {
        self.0
            .negotiation
            .borrow()
            .invitation
            .as_ref()?
            .0
            .upgrade()?
            .trader()
    }

    fn has_invited(&self, other: &Self) -> bool {
        self.invitee().is_some_and(|it| Rc::ptr_eq(&it.0, &other.0))
    }

    pub(super) fn partner(&self) -> Option<Self> {
        let is_trading = |it: &Self| it.0.negotiation.borrow().side.is_some();
        self.invitee()
            .filter(|it| is_trading(self) && is_trading(it) && it.has_invited(self))
    }

    pub(super) fn inviters(&self) -> Vec<Self> {
        let negotiation = self.0.negotiation.borrow();
        let traders = negotiation
            .inviters
            .iter()
            .filter_map(|it| it.upgrade()?.trader());
        traders
            .filter(|it| it.has_invited(self) && it.side().is_none())
            .collect()
    }

    pub(super) fn side(&self) -> Option<Rc<TradeSide>> {
        self.0.negotiation.borrow().side.clone()
    }

    fn change_side(&self, change: impl FnOnce(&mut TradeSide)) {
        if let Some(side) = &mut self.0.negotiation.borrow_mut().side {
            change(Rc::make_mut(side));
            self.0.is_stale.set(true);
        }
    }
}
