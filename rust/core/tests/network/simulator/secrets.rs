//! What a player has not found stays from them: in the bytes that they receive, and for as long as it should.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ns_backpack_core::*;

use super::sight::View;
use crate::common::SECRET_KIND;
use crate::harness::wire;

/// A key in the data of the items that nobody ever finds.
pub const SECRET_KEY: &str = "the combination";
/// Their ids count up from here. On the wire each ends in the same five bytes, and so does its
/// distance from an ordinary id, which is what a snapshot has.
pub const SECRET_IDS: u64 = 0x15_a3c7_e930_0000;

/// Reads all that one client receives.
#[derive(Default)]
pub struct Wiretap {
    /// Of each lane, in case a frame ends within a secret.
    tails: [Vec<u8>; 2],
}

impl Wiretap {
    const TAIL_BYTES: usize = 32;

    pub fn listen(&mut self, lanes: [Vec<u8>; 2]) {
        let id = wire::encode(&SECRET_IDS);
        let secrets = [
            ("kind", SECRET_KIND.as_bytes()),
            ("data", SECRET_KEY.as_bytes()),
            ("id", &id[3..]),
        ];
        for (bytes, new) in self.tails.iter_mut().zip(lanes) {
            bytes.extend(new);
            for (what, secret) in secrets {
                let is_sent = wire::contains(bytes, secret);
                assert!(!is_sent, "the {what} of an unsearched item was sent");
            }
            bytes.drain(..bytes.len().saturating_sub(Self::TAIL_BYTES));
        }
    }
}

/// How far one player has got with each inventory that must be searched.
#[derive(Default)]
pub struct Finds(BTreeMap<Name, Search>);

#[derive(Default)]
struct Search {
    /// On the grids of the root.
    hidden: BTreeSet<ItemId>,
    /// The last tick, if they had it open and something left to find.
    searching_at: Option<Duration>,
    /// How many finds they have spent the time for.
    earned: f64,
}

impl Finds {
    pub fn pause(&mut self, name: &Name, full: &View) {
        if let Some(search) = self.0.get_mut(name) {
            (search.searching_at, search.earned) = (None, 0.0);
            (search.hidden).retain(|id| full.1.iter().any(|it| it.id == *id));
        }
    }

    /// `shown` has each item or its placeholder, and no more finds than there was time for. Gives the new ones.
    pub fn check(
        &mut self,
        name: &Name,
        [full, shown]: [&View; 2],
        seconds: f64,
        now: Duration,
    ) -> usize {
        let (placeholders, found): (Vec<_>, Vec<_>) =
            shown.1.iter().partition(|it| it.id.is_placeholder());
        assert!(found.iter().all(|it| full.1.contains(it)));
        let is_found = |id: ItemId| id.is_root() || found.iter().any(|it| it.id == id);
        let mut hidden = Vec::from_iter(&full.1);
        hidden.retain(|it| !is_found(it.id) && is_found(it.location.parent));
        let corners = |items: &[&Item]| {
            let corner = |it: &&Item| {
                let spot = it.location.spot().expect("what is mounted is seen");
                (it.location.parent, spot.grid, spot.x, spot.y, items.len())
            };
            BTreeSet::from_iter(items.iter().map(corner))
        };
        assert_eq!(corners(&placeholders), corners(&hidden));

        let search = self.0.entry(name.clone()).or_default();
        let is_new = |it: &&&Item| it.location.spot().is_some() && search.hidden.contains(&it.id);
        let new = found.iter().filter(is_new).count();
        let earned = (search.searching_at)
            .map_or(0.0, |at| search.earned + (now - at).as_secs_f64() / seconds);
        assert!(
            new as f64 <= earned + 1e-6,
            "an item of {name} was found too soon"
        );
        search.earned = (earned - new as f64).min(1.0);
        search.searching_at = (!hidden.is_empty()).then_some(now);
        hidden.retain(|it| it.location.parent.is_root());
        search.hidden = hidden.iter().map(|it| it.id).collect();
        new
    }
}
