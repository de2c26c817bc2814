//! The state of one inventory: a tree of items, with the indexes that keep questions cheap.
//!
//! Only [`edit`] changes a tree, and it guards the structure alone. Whether a change is allowed is
//! decided by the rules.

mod ageing;
mod constraints;
mod edit;
mod grid;
mod growth;
mod holder;
mod index;
mod invariants;
mod layout;
mod nodes;
mod numbering;
mod overflow;
mod overlay;
mod own_state;
mod queries;
mod ranked_ids;
mod region;
mod sales;
mod suitability;
#[cfg(test)]
mod tests;
mod work;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub(crate) use edit::Edit;
pub(crate) use grid::Grid;
pub(crate) use growth::FutureGrid;
use holder::Holder;
pub(crate) use index::AlarmTime;
use index::Index;
pub use invariants::Violation;
pub use layout::{Fittings, Layout, Slots};
use nodes::{Node, Nodes};
pub(crate) use overflow::Leftovers;
pub use overflow::{Overflow, Waiting};
pub(crate) use own_state::{OwnDiff, OwnFields, OwnState};
pub(crate) use sales::Sales;
pub use work::Order;
pub(crate) use work::Work;

use crate::item::{
    Data, Definition, Footprint, GridSize, Item, ItemId, Location, Name, Place, Shape, Spot, Stack,
    Weight,
};
use crate::limits;
use crate::refusal::{Refusal, require};

/// Orders the places of one parent.
type Rank = (Option<Spot>, Option<usize>);
/// An item's level, parent, place and id.
pub(crate) type SearchOrder = (usize, ItemId, Rank, ItemId);

/// The items of one inventory, to be read.
#[derive(Debug)]
pub struct Tree {
    layout: Layout,
    overflow: Overflow,
    own_state: OwnState,
    root: Holder,
    nodes: Nodes,
    index: Index,
    /// The totals that were asked for since the last edit. Most inventories are never asked.
    worn_stats: OnceCell<Box<RefCell<FxHashMap<Name, f64>>>>,
    /// Items in numbered slots that do not cover their own corner, by that corner's cell.
    open_corners: BTreeSet<(usize, ItemId)>,
}

impl Tree {
    pub(crate) fn new(layout: Layout) -> Self {
        Self {
            root: root_holder(&layout),
            layout,
            overflow: Overflow::default(),
            own_state: OwnState::default(),
            nodes: Nodes::default(),
            index: Index::default(),
            worn_stats: OnceCell::new(),
            open_corners: BTreeSet::new(),
        }
    }

    /// The root's places and weight limit.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Saved items that wait for a place or a definition.
    pub fn overflow(&self) -> &Overflow {
        &self.overflow
    }

    /// The game's own values for the inventory itself, such as a chest's label.
    pub fn own_data(&self) -> &Data {
        &self.own_state.data
    }

    pub(crate) fn own_state(&self) -> &OwnState {
        &self.own_state
    }

    /// The number of items, at any depth.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item that has this id.
    pub fn item(&self, id: ItemId) -> Option<&Item> {
        self.nodes.get(id).map(|node| &node.item)
    }

    pub(crate) fn find(&self, id: ItemId) -> Result<&Item, Refusal> {
        self.item(id).ok_or(Refusal::NotFound)
    }

    /// Every item, each one followed by its contents.
    pub fn items(&self) -> Vec<&Item> {
        self.contents(ItemId::ROOT)
    }

    pub(crate) fn unordered_items(&self) -> impl Iterator<Item = &Item> {
        self.nodes.iter().map(|node| &node.item)
    }

    /// Everything inside `parent`, each item followed by its contents.
    pub fn contents(&self, parent: ItemId) -> Vec<&Item> {
        let mut found = Vec::new();
        self.collect_contents(parent, &mut found);
        found
    }

    fn collect_contents<'a>(&'a self, parent: ItemId, found: &mut Vec<&'a Item>) {
        for child in self.children(parent) {
            found.push(child);
            if child.definition().has_places() {
                self.collect_contents(child.id, found);
            }
        }
    }

    /// The items directly inside `parent`: named slots first, then grid by grid and row by row.
    pub fn children<'a>(&'a self, parent: ItemId) -> Vec<&'a Item> {
        // The keys are copied out, since comparing through the items would miss the cache.
        let ranked = |child: &'a Item| ((self.rank(&child.location), child.id), child);
        let mut children: Vec<_> = self.unordered_children(parent).map(ranked).collect();
        children.sort_unstable_by_key(|(rank, _)| *rank);
        children.into_iter().map(|(_, child)| child).collect()
    }

    pub(crate) fn unordered_children(&self, parent: ItemId) -> impl Iterator<Item = &Item> {
        self.resolve(self.holder(parent).into_iter().flat_map(|h| &h.children))
    }

    /// The items in the named slots of `parent`.
    pub fn mounted(&self, parent: ItemId) -> impl Iterator<Item = &Item> {
        let slots = self.holder(parent).into_iter().flat_map(|h| &h.slots);
        self.resolve(slots.filter_map(|(_, occupant)| occupant.as_ref()))
    }

    /// The item in a named slot, or the one that covers a cell.
    pub fn item_at(&self, location: &Location) -> Option<&Item> {
        let holder = self.holder(location.parent)?;
        self.item(match &location.place {
            Place::Slot(name) => holder.occupant(name),
            Place::Grid(spot) => holder
                .grid(spot.grid)?
                .owner_at(spot.x.into(), spot.y.into()),
        }?)
    }

    /// The items that share an edge with this one, row by row.
    pub fn neighbors(&self, id: ItemId) -> Vec<&Item> {
        let Some((item, spot, grid)) = self.on_grid(id) else {
            return Vec::new();
        };
        let cells = self.footprint(item).cells();
        let mut ids = BTreeSet::new();
        for &(dx, dy) in cells {
            let x = u32::from(spot.x) + u32::from(dx);
            let y = u32::from(spot.y) + u32::from(dy);
            let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
            let around = [(x, up), (left, y), (x + 1, y), (x, y + 1)];
            ids.extend(around.into_iter().filter_map(|(x, y)| grid.owner_at(x, y)));
        }
        ids.remove(&id);
        let mut neighbors: Vec<_> = ids.into_iter().filter_map(|id| self.item(id)).collect();
        neighbors.sort_by_key(|item| item.location.spot());
        neighbors
    }

    /// The grids of `parent`.
    pub fn grid_sizes(&self, parent: ItemId) -> Vec<GridSize> {
        self.grids(parent).iter().map(Grid::size).collect()
    }

    /// The named slots of `parent`.
    pub fn slot_names(&self, parent: ItemId) -> impl Iterator<Item = &Name> {
        let slots = self.holder(parent).into_iter().flat_map(|h| &h.slots);
        slots.map(|(name, _)| name)
    }

    /// The weight of an item with its contents and rounds, or of everything for the root.
    pub fn weight(&self, id: ItemId) -> Weight {
        let node = self.nodes.get(id);
        node.map_or_else(|| self.contents_weight(id), Node::weight)
    }

    pub(crate) fn contents_weight(&self, id: ItemId) -> Weight {
        self.holder(id).map_or(Weight::ZERO, |holder| holder.weight)
    }

    /// Whether items or rounds are inside `item`.
    pub fn has_contents(&self, item: &Item) -> bool {
        !item.rounds().is_empty() || self.has_children(item.id)
    }

    fn has_children(&self, id: ItemId) -> bool {
        self.holder(id).is_some_and(|h| !h.children.is_empty())
    }

    /// Units that could be spent: not worn, mounted or loaded, and with nothing inside.
    pub fn count(&self, definition: &Definition) -> u64 {
        self.index
            .of(definition)
            .map_or(0, |kind| match definition.can_hold() {
                true => kind.spare.len() as u64,
                false => kind.loose,
            })
    }

    pub(crate) fn is_spendable(&self, item: &Item) -> bool {
        item.location.spot().is_some() && !self.has_contents(item)
    }

    /// Every stack of a definition: those in the numbered slots row by row, then the others.
    pub fn stacks(&self, definition: &Definition) -> impl Iterator<Item = &Item> {
        let kind = self.index.of(definition);
        self.resolve(kind.into_iter().flat_map(|it| it.stacks.ids()))
    }

    pub(crate) fn has_stack_with_room(&self, definition: &Definition) -> bool {
        (self.index.of(definition)).is_some_and(|it| !it.open.is_empty())
    }

    pub(crate) fn stacks_with_room(&self, definition: &Definition) -> impl Iterator<Item = &Item> {
        let kind = self.index.of(definition);
        self.resolve(kind.into_iter().flat_map(|it| it.open.ids()))
    }

    /// The stacks that have room and that `stack` can merge with.
    pub(crate) fn like_stacks_with_room(&self, stack: &Stack) -> impl Iterator<Item = &Item> {
        let kind = self.index.of(&stack.definition);
        let candidates = kind.into_iter().flat_map(|it| it.open_like(stack));
        self.resolve(candidates)
            .filter(|it| it.stack.may_join(stack))
    }

    pub(crate) fn auto_containers(&self) -> impl Iterator<Item = &Item> {
        self.resolve(&self.index.auto_containers)
    }

    pub(crate) fn auto_container_count(&self) -> usize {
        self.index.auto_containers.len()
    }

    pub(crate) fn magazines(&self) -> impl Iterator<Item = &Item> {
        self.resolve(&self.index.magazines)
    }

    /// `id`, its parent, and so on up to but without the root.
    pub(crate) fn ancestors(&self, id: ItemId) -> impl Iterator<Item = &Item> {
        std::iter::successors(self.item(id), |item| self.item(item.location.parent))
    }

    /// 0 for the root, 1 for an item directly in it.
    pub(crate) fn level(&self, id: ItemId) -> usize {
        self.ancestors(id).count()
    }

    /// Whether `inner` is `outer`, or is somewhere inside it.
    pub(crate) fn is_within(&self, inner: ItemId, outer: ItemId) -> bool {
        outer.is_root() || self.ancestors(inner).any(|item| item.id == outer)
    }

    /// The levels that an item takes with its contents: 1 if it has none.
    pub(crate) fn height(&self, id: ItemId) -> usize {
        let Some(holder) = self.holder(id).filter(|h| !h.children.is_empty()) else {
            return 1;
        };
        let branches = holder.branches.iter().map(|branch| self.height(*branch));
        1 + branches.max().unwrap_or(1)
    }

    /// Whether something of this [`height`](Self::height) may go into `parent`.
    pub(crate) fn check_nesting(&self, parent: ItemId, height: usize) -> Result<(), Refusal> {
        // Bounded, since a bad edit can make a cycle.
        let level = self.ancestors(parent).take(limits::NESTING).count();
        require(level + height <= limits::NESTING, Refusal::TooDeep)
    }

    /// Orders items as a player finds them: the outermost first, then by place.
    pub(crate) fn search_order(&self, item: &Item) -> SearchOrder {
        let location = &item.location;
        let level = self.level(location.parent);
        (level, location.parent, self.rank(location), item.id)
    }

    fn rank(&self, location: &Location) -> Rank {
        let slot_index = |name: &Name| self.holder(location.parent)?.slot_index(name);
        (location.spot(), location.slot().and_then(slot_index))
    }

    /// Whether shapes and rotations count at `location`. They do not in a plain list of slots.
    pub(crate) fn is_shaped(&self, location: &Location) -> bool {
        self.layout.slots.is_shaped(location)
    }

    /// The cells that an item covers where it lies.
    pub fn footprint<'a>(&self, item: &'a Item) -> &'a Footprint {
        self.layout.slots.footprint_of(item)
    }

    /// The cells that something of this shape would cover at `location`.
    pub(crate) fn footprint_at<'a>(&self, shape: &'a Shape, location: &Location) -> &'a Footprint {
        self.layout.slots.footprint(shape, location)
    }

    /// `location` as it would be stored.
    pub(crate) fn normalize(&self, location: &Location) -> Location {
        self.layout.slots.normalize(location)
    }

    /// Whether the place exists and is free, once the `ignored` items have left it.
    pub(crate) fn check_free(
        &self,
        shape: &Shape,
        location: &Location,
        ignored: &[ItemId],
    ) -> Result<(), Refusal> {
        let Some(holder) = self.holder(location.parent) else {
            return self.find(location.parent).and(Err(Refusal::Invalid));
        };
        let footprint = self.footprint_at(shape, location);
        holder.check_free(&location.place, footprint, ignored)
    }

    pub(crate) fn grids(&self, parent: ItemId) -> &[Grid] {
        self.holder(parent).map_or(&[], |holder| &holder.grids)
    }

    fn on_grid(&self, id: ItemId) -> Option<(&Item, Spot, &Grid)> {
        let item = self.item(id)?;
        let spot = item.location.spot()?;
        let grid = self.holder(item.location.parent)?.grid(spot.grid)?;
        Some((item, spot, grid))
    }

    fn holder(&self, id: ItemId) -> Option<&Holder> {
        match id {
            ItemId::ROOT => Some(&self.root),
            _ => self.nodes.get(id)?.holder.as_deref(),
        }
    }

    fn resolve<'a>(
        &'a self,
        ids: impl IntoIterator<Item = &'a ItemId>,
    ) -> impl Iterator<Item = &'a Item> {
        ids.into_iter().filter_map(|id| self.item(*id))
    }
}

fn root_holder(layout: &Layout) -> Holder {
    let slots = crate::item::distinct_names(&layout.fittings.equipment_slots);
    Holder::new(layout.grid_sizes(), &slots)
}
