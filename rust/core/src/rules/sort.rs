//! Laying out the grids of one parent afresh.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::commit::{self, Inventory, Portion};
use crate::item::{Item, ItemId, Location, Rules, Shape};
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Grid, Tree};

/// The order of a sort. Case is ignored, and the item's id breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SortMode {
    /// By display name.
    Name,
    /// By category, then by display name.
    Type,
    /// The most cells first.
    Size,
}

impl SortMode {
    fn arrange<'a>(self, items: impl Iterator<Item = &'a Item>) -> impl Iterator<Item = &'a Item> {
        // The keys are copied out, since comparing through the items would miss the cache.
        let mut keyed: Vec<_> = items
            .map(|it| ((&**it.definition(), it.shape()), it.id, it))
            .collect();
        keyed.sort_unstable_by(|a, b| self.compare(a.0, b.0).then(a.1.cmp(&b.1)));
        keyed.into_iter().map(|(.., item)| item)
    }

    fn compare(self, (a, a_shape): (&Rules, &Shape), (b, b_shape): (&Rules, &Shape)) -> Ordering {
        match self {
            Self::Size => b_shape.area().cmp(&a_shape.area()),
            _ if std::ptr::eq(a, b) => Ordering::Equal,
            Self::Name => a.sort_name.cmp(&b.sort_name),
            Self::Type => (&a.sort_category, &a.sort_name).cmp(&(&b.sort_category, &b.sort_name)),
        }
    }
}

impl Inventory {
    /// Lays the items on the grids of `parent` out in order, each at the first place that fits and
    /// agrees. Items that may not leave keep their places. If the order does not fit, nothing moves.
    pub fn sort(&self, parent: ItemId, mode: SortMode) -> Result<(), Refusal> {
        self.change(|| {
            let edit = self.plan_sort(parent, mode)?;
            commit::write(self, edit)
        })
    }

    fn plan_sort(&self, parent: ItemId, mode: SortMode) -> Result<Edit, Refusal> {
        let tree = self.tree();
        if !parent.is_root() {
            let grids = &tree.find(parent)?.definition().grids;
            require(!grids.is_empty(), Refusal::Invalid)?;
        }
        let mut grids: Vec<_> = tree.grid_sizes(parent).into_iter().map(Grid::new).collect();
        let on_grids = |item: &&Item| item.location.spot().is_some();
        let items = mode.arrange(tree.unordered_children(parent).filter(on_grids));
        let (loose, pinned): (Vec<_>, Vec<_>) =
            items.partition(|item| self.check_leave(item).is_ok());
        for item in pinned {
            tree.reserve(&mut grids, item, &item.location);
        }

        let mut edit = Edit::default();
        edit.items.reserve(loose.len());
        for item in loose {
            let portion = Portion::of(self, item);
            let agrees =
                |at: &Location| *at == item.location || self.check_hooks(&portion, at).is_ok();
            let location = (grids.iter().enumerate())
                .flat_map(|grid| tree.free_locations(item.shape(), parent, grid))
                .find(agrees)
                .ok_or(Refusal::NoRoom)?;
            tree.reserve(&mut grids, item, &location);
            if location != item.location {
                edit.put(item.moved_to(location));
            }
        }
        Ok(edit)
    }
}

impl Tree {
    fn reserve(&self, grids: &mut [Grid], item: &Item, location: &Location) {
        if let Some(spot) = location.spot() {
            let footprint = self.footprint_at(item.shape(), location);
            grids[usize::from(spot.grid)].cover(footprint, (spot.x, spot.y), item.id);
        }
    }
}
