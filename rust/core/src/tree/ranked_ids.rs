//! Items in the order of a number.

use std::collections::BTreeSet;

use crate::item::ItemId;

type RankedId = (u64, ItemId);

/// A chest has one stack of most kinds, and even the smallest `BTreeSet` takes 192 bytes.
#[derive(Debug)]
pub(crate) enum RankedIds {
    Single(Option<RankedId>),
    Several(BTreeSet<RankedId>),
}

impl Default for RankedIds {
    fn default() -> Self {
        Self::Single(None)
    }
}

impl PartialEq for RankedIds {
    fn eq(&self, other: &Self) -> bool {
        self.entries().eq(other.entries())
    }
}

impl RankedIds {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Single(only) => only.is_none(),
            Self::Several(all) => all.is_empty(),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &ItemId> {
        self.entries().map(|(_, id)| id)
    }

    pub fn ids_of_rank(&self, rank: u64) -> impl Iterator<Item = &ItemId> {
        let (only, all) = self.parts();
        let ranked = all.map(|it| it.range((rank, ItemId::ROOT)..=(rank, ItemId::UNBORN)));
        let only = only.filter(|it| it.0 == rank).into_iter();
        only.chain(ranked.unwrap_or_default()).map(|(_, id)| id)
    }

    /// Follows one item's change. `before` must be in it.
    pub fn update(&mut self, before: Option<RankedId>, after: Option<RankedId>) {
        match (&mut *self, after) {
            _ if before == after => {}
            (Self::Single(only), _) if *only == before => *only = after,
            (Self::Single(_), None) => {}
            (Self::Single(only), Some(new)) => {
                *self = Self::Several(only.iter().copied().chain([new]).collect());
            }
            (Self::Several(all), _) => {
                before.map(|old| all.remove(&old));
                all.extend(after);
            }
        }
    }

    fn entries(&self) -> impl Iterator<Item = &RankedId> {
        let (only, all) = self.parts();
        let all = all.map(BTreeSet::iter).unwrap_or_default();
        only.into_iter().chain(all)
    }

    fn parts(&self) -> (Option<&RankedId>, Option<&BTreeSet<RankedId>>) {
        match self {
            Self::Single(only) => (only.as_ref(), None),
            Self::Several(all) => (None, Some(all)),
        }
    }
}
