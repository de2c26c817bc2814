//! What one side of a trade would give.

use rustc_hash::FxHashSet;

use crate::commit::Inventory;
use crate::item::{Item, ItemId, Location, Quantity};
use crate::limits;

/// Units of one stack, with all that is in it.
#[derive(Clone)]
pub(super) struct Offered {
    pub source: Inventory,
    pub id: ItemId,
    pub quantity: Quantity,
}

#[derive(Clone, Default)]
pub(super) struct TradeOffer {
    pub stacks: Vec<Offered>,
    /// As the partner sees them: side by side in a list, and without pins.
    pub copies: Vec<Item>,
}

impl TradeOffer {
    /// Both offers travel in one update, which must not be enough to end a player's session.
    pub fn is_small(&self) -> bool {
        let bytes: usize = self
            .copies
            .iter()
            .map(|it| it.stack.state.save_bytes())
            .sum();
        self.stacks.len() <= limits::OFFERED_STACKS
            && self.copies.len() <= limits::OFFERED_ITEMS
            && bytes <= limits::OFFERED_BYTES
    }

    /// What there is of `stacks` now, in the `own` inventories.
    pub fn of(stacks: &[Offered], own: &[Inventory]) -> Self {
        let (mut offer, ids) = (
            Self::default(),
            FxHashSet::from_iter(stacks.iter().map(|it| it.id)),
        );
        for Offered {
            source,
            id,
            quantity,
        } in stacks.iter().filter(|it| own.contains(&it.source))
        {
            let tree = source.tree();
            // What has been put into an offered bag goes with that.
            let is_alone = |item: &&Item| {
                !tree
                    .ancestors(item.location.parent)
                    .any(|it| ids.contains(&it.id))
            };
            let Some(item) = tree.item(*id).filter(is_alone) else {
                continue;
            };
            let quantity = item.quantity().min(*quantity);
            let outer = item
                .with_quantity(quantity)
                .moved_to(Location::in_list(offer.stacks.len()));
            let copies = [&outer].into_iter().chain(tree.contents(*id));
            (offer.copies).extend(copies.map(|it| Item {
                stack: it.stack.unpinned(),
                ..it.clone()
            }));
            offer.stacks.push(Offered {
                source: source.clone(),
                id: *id,
                quantity,
            });
        }
        offer
    }
}
