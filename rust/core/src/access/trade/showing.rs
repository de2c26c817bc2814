//! Tells a trader's host of its trade: on the server from the negotiation, and on a client from the
//! server's word.

use super::{TradeEvent, TradeStatus, TradeView, Trader};
use crate::access::Outcome;
use crate::commit::{self, Inventory};
use crate::item::Item;
use crate::limits;
use crate::refusal::Refusal;
use crate::tree::{Edit, Slots};

const FOR_HOST: usize = 0;
const FOR_CLIENT: usize = 1;

impl Trader {
    /// On the server, how a trade has ended that its client has not been told of.
    pub(crate) fn take_ending(&self) -> Option<Outcome> {
        self.0.untold_endings[FOR_CLIENT].take()
    }

    /// Brings the hosts of these traders up to date, and its own.
    pub(super) fn show_with(&self, others: impl IntoIterator<Item = Self>) {
        self.show();
        others.into_iter().for_each(|it| it.show());
    }

    fn show(&self) {
        if commit::is_changing() || !self.0.is_stale.replace(false) {
            return;
        }
        if let Some(outcome) = self.0.untold_endings[FOR_HOST].take() {
            self.end_shown_trade(outcome);
        }
        let partner = self.partner();
        let sides = self.side().zip(partner.as_ref().and_then(Self::side));
        let view = TradeView {
            inviters: self.inviters().iter().filter_map(Self::agent).collect(),
            invitee: self
                .invitee()
                .and_then(|it| it.agent())
                .filter(|_| sides.is_none()),
            trade: sides.as_ref().map(|(ours, theirs)| TradeStatus {
                partner: partner.and_then(|it| it.agent()),
                revision: ours.revision,
                accepted: [ours.has_accepted, theirs.has_accepted],
                obstacle: ours.obstacle.map_or(Outcome::OK, Outcome::from),
            }),
        };
        let offers = sides.map(|(ours, theirs)| [ours, theirs].map(|it| it.offer.copies.clone()));
        self.adopt(view, offers);
    }

    /// The view and the displays change together, so that whoever hears of one finds the other.
    pub(crate) fn adopt(&self, mut view: TradeView, offers: Option<[Vec<Item>; 2]>) {
        let old = self.view();
        // What a player cannot see, they cannot accept.
        let blind =
            |view: &mut TradeView| view.trade.iter_mut().for_each(|trade| trade.revision = 0);
        let offers = offers.unwrap_or_else(|| {
            blind(&mut view);
            Default::default()
        });
        let shown = commit::act_as(None, || {
            commit::atomically(|| {
                self.0
                    .displays
                    .iter()
                    .zip(offers)
                    .try_for_each(|(display, items)| display.show(items))?;
                self.0.view.replace(view.clone());
                Ok(())
            })
        });
        if shown.is_err() {
            blind(&mut view);
            self.0.view.replace(view.clone());
        }
        let invited = view.inviters.iter().filter(|it| !old.inviters.contains(it));
        invited.for_each(|inviter| self.announce(TradeEvent::Invited(inviter.clone())));
        if old.trade.is_none() && view.trade.is_some() {
            self.announce(TradeEvent::Began);
        }
        if old != view {
            self.announce(TradeEvent::Changed);
        }
    }

    fn end_shown_trade(&self, outcome: Outcome) {
        self.adopt(
            TradeView {
                trade: None,
                ..self.view()
            },
            None,
        );
        self.announce_ending(outcome);
    }

    pub(crate) fn announce_ending(&self, outcome: Outcome) {
        self.announce(TradeEvent::Ended(outcome));
    }

    /// On a client, forgets what the server has said.
    pub(crate) fn lose_server(&self) {
        let was_trading = self.view().trade.is_some();
        self.adopt(TradeView::default(), None);
        if was_trading {
            self.announce_ending(Refusal::Disconnected.into());
        }
    }

    fn announce(&self, event: TradeEvent) {
        if self.agent().is_some() {
            commit::act_as(None, || self.0.host.announce(event));
        }
    }
}

impl Inventory {
    fn show(&self, items: Vec<Item>) -> Result<(), Refusal> {
        if items.is_empty() && self.tree().is_empty() {
            return Ok(());
        }
        let slots = Slots::list(limits::OFFERED_STACKS as i64).or(Err(Refusal::Invalid))?;
        let edit = Edit::replacing(&self.tree(), slots.into(), items);
        self.regardless_of_save(|| commit::write(self, edit))
    }
}
