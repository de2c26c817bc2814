//! Trade between two players.
//!
//! Offered items stay where they are until both have accepted, and then all move in one change. So a
//! trade holds nothing, and needs no saving: whatever ends it early leaves everything in its place.

mod exchange;
mod negotiation;
mod offer;
mod showing;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use self::negotiation::Negotiation;
use super::agent::WeakAgent;
use super::{Agent, Outcome};
use crate::commit::{Change, Inventory, Observer};
use crate::refusal::{Refusal, require};

/// What a trader tells its host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TradeEvent {
    /// This player would like to trade.
    Invited(Agent),
    /// A trade has begun.
    Began,
    /// Something in its [`TradeView`] is different.
    Changed,
    /// The items have been exchanged, or the trade is off for this reason.
    Ended(Outcome),
}

/// The engine's side of one trader.
#[allow(unused_variables)]
pub trait TraderHost: Any {
    /// A veto on trading with another player. It may read but not change.
    fn can_trade(&self, other: &Agent) -> Result<(), Refusal> {
        Ok(())
    }

    /// It may read, change or close anything.
    fn announce(&self, event: TradeEvent) {}
}

impl TraderHost for crate::commit::Standalone {}

/// A trade as one of its players sees it. `A` names agents.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TradeStatus<A = Agent> {
    /// `None` on a client that does not have the other's body.
    pub partner: Option<A>,
    /// Names both offers as they are. It is never used for other offers, even in another trade.
    pub revision: u64,
    /// Whether this player has accepted them, and whether the other has.
    pub accepted: [bool; 2],
    /// Why these offers could not be exchanged when both had accepted, or else OK.
    pub obstacle: Outcome,
}

/// All that one player knows of trading. `A` names agents.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TradeView<A = Agent> {
    /// Who would like to trade with this player.
    pub inviters: Vec<A>,
    /// Whom this player has invited.
    pub invitee: Option<A>,
    /// Present during a trade.
    pub trade: Option<TradeStatus<A>>,
}

impl<A> Default for TradeView<A> {
    fn default() -> Self {
        Self {
            inviters: Vec::new(),
            invitee: None,
            trade: None,
        }
    }
}

impl<A> TradeView<A> {
    /// The same with agents named another way, less those that have no such name.
    pub(crate) fn rename<B>(self, name: impl Fn(A) -> Option<B>) -> TradeView<B> {
        TradeView {
            inviters: self.inviters.into_iter().filter_map(&name).collect(),
            invitee: self.invitee.and_then(&name),
            trade: self.trade.map(|it| TradeStatus {
                partner: it.partner.and_then(&name),
                revision: it.revision,
                accepted: it.accepted,
                obstacle: it.obstacle,
            }),
        }
    }
}

struct TraderData {
    agent: WeakAgent,
    host: Box<dyn TraderHost>,
    displays: [Inventory; 2],
    /// The truth, which only the server has.
    negotiation: RefCell<Negotiation>,
    /// What its host has been told.
    view: RefCell<TradeView>,
    /// An inventory that has an offered item has changed.
    needs_review: Cell<bool>,
    /// The view is behind the negotiation.
    is_stale: Cell<bool>,
    /// How its last trade ended, until its host has been told, and until its client has.
    untold_endings: [Cell<Option<Outcome>>; 2],
}

/// A shared handle to the part of an agent that trades. An agent without one cannot be traded with.
#[derive(Clone)]
pub struct Trader(Rc<TraderData>);

impl Observer for TraderData {
    fn committed(&self, _: &[Change], _: usize) {
        self.needs_review.set(true);
    }
}

impl Trader {
    /// Lets `agent` trade. That is `Conflict` if it can already.
    ///
    /// The `displays` are two new lists of [`OFFERED_STACKS`](crate::limits::OFFERED_STACKS) slots,
    /// which are not replicated. From now on they show copies of its own offer and of its partner's,
    /// and take no other change.
    pub fn new(
        agent: &Agent,
        displays: [Inventory; 2],
        host: impl TraderHost,
    ) -> Result<Self, Refusal> {
        require(agent.trader().is_none(), Refusal::Conflict)?;
        for display in &displays {
            display.set_lootable(false);
            display.make_read_only();
        }
        let trader = Self(Rc::new(TraderData {
            agent: agent.downgrade(),
            host: Box::new(host),
            displays,
            negotiation: RefCell::default(),
            view: RefCell::default(),
            needs_review: Cell::default(),
            is_stale: Cell::default(),
            untold_endings: Default::default(),
        }));
        agent.set_trader(Some(trader.clone()));
        Ok(trader)
    }

    /// Ends its life, and runs no game code. Its partner hears that the trade is off in its next review.
    pub fn close(&self) {
        self.0.negotiation.take();
        self.0.view.take();
        if let Some(agent) = self.agent() {
            agent.set_trader(None);
        }
    }

    /// What its player knows.
    pub fn view(&self) -> TradeView {
        self.0.view.borrow().clone()
    }

    /// Copies of its own offer, and of its partner's. Each item has the id of the original.
    pub fn displays(&self) -> &[Inventory; 2] {
        &self.0.displays
    }

    /// `None` once either is closed.
    fn agent(&self) -> Option<Agent> {
        let agent = self.0.agent.upgrade()?;
        agent
            .trader()
            .filter(|it| Rc::ptr_eq(&it.0, &self.0))
            .and(Some(agent))
    }
}
