//! Laying out the grids of one parent afresh.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::delivery::Delivery;
use crate::commit::{self, Inventory, Portion};
use crate::item::{Definition, Footprint, Item, ItemId, Location, Name, Rules};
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

/// What a sort does beside ordering.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SortOptions {
    /// Like stacks are joined first.
    pub merges: bool,
    /// Only the items of these numbered slots move, and they stay in them.
    pub slots: Option<Range<u32>>,
    /// [`Tree::differently_named`], in the order of the names that the player reads. What it lacks
    /// comes last, by the name that its author wrote.
    pub name_order: Vec<ItemId>,
}

/// What an item's name is made of.
type NameParts<'a> = (&'a Definition, Vec<&'a Name>);

fn name_parts(item: &Item) -> NameParts<'_> {
    (
        item.definition(),
        item.stack.affixes().iter().map(|it| &it.id).collect(),
    )
}

/// Copied out, since comparing through the items would miss the cache.
struct SortKey<'a> {
    rules: &'a Rules,
    /// By its name in the player's language, or for [`SortMode::Size`] by its area.
    rank: usize,
    id: ItemId,
    item: &'a Item,
}

impl SortMode {
    fn compare(self, a: &SortKey, b: &SortKey) -> Ordering {
        match self == Self::Size || std::ptr::eq(a.rules, b.rules) {
            true => (a.rank, a.id).cmp(&(b.rank, b.id)),
            false => self.compare_kinds(a, b).then(a.id.cmp(&b.id)),
        }
    }

    /// Kept out of line, so that the sort's own loop stays short.
    #[inline(never)]
    fn compare_kinds(self, a: &SortKey, b: &SortKey) -> Ordering {
        let by_name = || (a.rank, &a.rules.sort_name).cmp(&(b.rank, &b.rules.sort_name));
        match self {
            Self::Type => (a.rules.sort_category.cmp(&b.rules.sort_category)).then_with(by_name),
            Self::Name | Self::Size => by_name(),
        }
    }
}

impl Tree {
    /// One item for each name on the grids of `parent`. Only the player's peer knows their language,
    /// so it puts these in order.
    pub fn differently_named(&self, parent: ItemId) -> Vec<&Item> {
        let mut named = FxHashMap::<_, &Item>::default();
        for item in self
            .unordered_children(parent)
            .filter(|it| it.location.spot().is_some())
        {
            named
                .entry(name_parts(item))
                .and_modify(|it| {
                    if item.id < it.id {
                        *it = item;
                    }
                })
                .or_insert(item);
        }
        let mut items: Vec<_> = named.into_values().collect();
        items.sort_unstable_by_key(|item| item.id);
        items
    }

    fn arrange(&self, parent: ItemId, mode: SortMode, name_order: &[ItemId]) -> Vec<&Item> {
        let named = name_order
            .iter()
            .filter_map(|id| self.item(*id))
            .filter(|it| it.location.parent == parent);
        let ranks: FxHashMap<_, _> = named
            .enumerate()
            .map(|(rank, it)| (name_parts(it), rank))
            .collect();
        let key = |item| SortKey {
            item,
            rules: Item::definition(item),
            rank: match mode {
                SortMode::Size => usize::MAX - item.shape().area(),
                _ if ranks.is_empty() => 0,
                _ => ranks.get(&name_parts(item)).copied().unwrap_or(usize::MAX),
            },
            id: item.id,
        };
        let on_grids = self
            .unordered_children(parent)
            .filter(|it| it.location.spot().is_some());
        let mut keys: Vec<_> = on_grids.map(key).collect();
        keys.sort_unstable_by(|a, b| mode.compare(a, b));
        keys.into_iter().map(|key| key.item).collect()
    }

    /// Whether a sort may move the item, as far as the game is not asked.
    fn is_sortable(&self, item: &Item, options: &SortOptions) -> bool {
        let is_within = |slots: &Range<u32>| {
            item.location.numbered_spot().is_some()
                && self
                    .item_cells(item)
                    .all(|cell| slots.contains(&(cell as u32)))
        };
        !item.stack.is_pinned() && options.slots.as_ref().is_none_or(is_within)
    }

    fn reserve(&self, grids: &mut [Grid], item: &Item, location: &Location) {
        if let Some(spot) = location.spot() {
            let footprint = self.footprint_at(item.shape(), location);
            grids[usize::from(spot.grid)].cover(footprint, (spot.x, spot.y), item.id);
        }
    }
}

impl Inventory {
    /// Lays the items on the grids of `parent` out in order, each at the first place that fits and
    /// agrees. Items that are pinned or may not leave keep their places. If the order does not fit,
    /// nothing moves.
    pub fn sort(&self, parent: ItemId, mode: SortMode) -> Result<(), Refusal> {
        self.sort_with(parent, mode, &SortOptions::default())
    }

    /// [`sort`](Self::sort), with options. A range of slots is for the root only.
    pub fn sort_with(
        &self,
        parent: ItemId,
        mode: SortMode,
        options: &SortOptions,
    ) -> Result<(), Refusal> {
        self.change(|| {
            if !parent.is_root() {
                let has_grids = !self.tree().find(parent)?.definition().grids.is_empty();
                require(has_grids && options.slots.is_none(), Refusal::Invalid)?;
            }
            let tree = self.tree();
            let order: Vec<_> = tree.arrange(parent, mode, &options.name_order);
            if !options.merges {
                let edit = self.plan_sort(&tree, parent, order, options)?;
                drop(tree);
                return commit::write(self, edit);
            }
            let ids: Vec<_> = order.into_iter().map(|item| item.id).collect();
            drop(tree);
            self.merge_stacks(&ids, options)?;
            let tree = self.tree();
            let edit = self.plan_sort(
                &tree,
                parent,
                ids.iter().filter_map(|id| tree.item(*id)).collect(),
                options,
            )?;
            drop(tree);
            commit::write(self, edit)
        })
    }

    /// Pours each stack into the like ones before it that still have room.
    fn merge_stacks(&self, ids: &[ItemId], options: &SortOptions) -> Result<(), Refusal> {
        let mut open = FxHashMap::<_, Vec<ItemId>>::default();
        let item = |id: ItemId| {
            self.tree()
                .item(id)
                .filter(|it| it.stack.room() > 0)
                .cloned()
        };
        for &id in ids {
            let Some(source) = item(id)
                .filter(|it| self.tree().is_sortable(it, options) && self.check_leave(it).is_ok())
            else {
                continue;
            };
            let like = open
                .entry((
                    source.definition().clone(),
                    source.stack.digest(),
                    self.binding_grid(&source.location),
                ))
                .or_default();
            like.retain(|other| item(*other).is_some());
            for target in like.iter().filter_map(|it| item(*it)) {
                let Some(rest) = item(id) else {
                    break;
                };
                if target.stack.may_join(&rest.stack) {
                    // A pair that the game keeps apart is sorted as it is.
                    let _ = commit::atomically(|| {
                        Delivery::joining(Portion::of(self, &rest), self, &target)?.carry_out()
                    });
                }
            }
            like.push(id);
        }
        Ok(())
    }

    fn plan_sort(
        &self,
        tree: &Tree,
        parent: ItemId,
        order: Vec<&Item>,
        options: &SortOptions,
    ) -> Result<Edit, Refusal> {
        let mut grids: Vec<_> = tree.grid_sizes(parent).into_iter().map(Grid::new).collect();
        let is_loose =
            |item: &&Item| tree.is_sortable(item, options) && self.check_leave(item).is_ok();
        let (loose, fixed): (Vec<_>, Vec<_>) = order.into_iter().partition(is_loose);
        for item in fixed {
            tree.reserve(&mut grids, item, &item.location);
        }
        if let Some(slots) = &options.slots {
            grids.truncate(1);
            cover_all_but(&mut grids[0], slots);
        }
        let mut edit = Edit::default();
        edit.items.reserve(loose.len());
        for item in loose {
            let agrees = |at: &Location| {
                *at == item.location || self.check_hooks(&Portion::of(self, item), at).is_ok()
            };
            let bound = self.binding_grid(&item.location).map(usize::from);
            let location = (grids.iter().enumerate())
                .filter(|(index, _)| bound.is_none_or(|bound| bound == *index))
                .filter(|(index, _)| tree.grid_takes(parent, *index, &item.stack))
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

fn cover_all_but(grid: &mut Grid, slots: &Range<u32>) {
    let size = grid.size();
    let outside = (0..size.cells()).filter(|cell| !slots.contains(&(*cell as u32)));
    for corner in outside.filter_map(|cell| size.position(cell)) {
        if grid.fits(Footprint::SINGLE, corner, &[]) {
            grid.cover(Footprint::SINGLE, corner, ItemId::UNBORN);
        }
    }
}
