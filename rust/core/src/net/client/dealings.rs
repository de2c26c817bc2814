//! Takes the server's word on a player's purchases and trade.

use crate::access::Agent;
use crate::item::Item;
use crate::net::protocol::Dealings;
use crate::net::snapshot::decode_snapshot;
use crate::net::{NetProblem, Network};
use crate::tree::{Slots, Tree};

impl Network {
    pub(super) fn decode_offers(&self, snapshots: [&[u8]; 2]) -> Option<[Vec<Item>; 2]> {
        let [ours, theirs] = snapshots.map(|bytes| {
            let decoded = decode_snapshot(bytes, &Tree::new(Slots::NONE.into()), &*self.catalog);
            let (edit, _) = decoded
                .map_err(|error| self.complain(NetProblem::general(error)))
                .ok()?;
            Some(
                edit.items
                    .into_iter()
                    .filter_map(|(_, item)| item)
                    .collect(),
            )
        });
        Some([ours?, theirs?])
    }

    pub(super) fn adopt_dealings(
        &self,
        agent: &Agent,
        dealings: Dealings,
        offers: Option<[Vec<Item>; 2]>,
    ) {
        agent.adopt_purchases(dealings.purchases);

        let Some(trader) = agent.trader() else {
            return;
        };
        let view = dealings
            .trading
            .rename(|at| self.directory.borrow().agents.get(at).cloned());

        trader.adopt(view, offers);
    }
}
