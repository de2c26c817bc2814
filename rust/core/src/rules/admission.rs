//! Whether a portion may enter a place that is free.

use crate::commit::{Inventory, Portion};
use crate::item::{ItemId, Location, Weight};
use crate::refusal::{Refusal, require};
use crate::tree::Tree;

/// A weight that leaves a parent in the same step, as in a swap.
pub(crate) type Outgoing = Option<(ItemId, Weight)>;

impl Tree {
    /// The weight limits over `parent`, each with the item that sets it.
    fn weight_limits(&self, parent: ItemId) -> impl Iterator<Item = (ItemId, Weight)> {
        let fittings = &self.layout().fittings;
        let root_limit = fittings.max_weight.filter(|_| fittings.enforce_weight);
        self.ancestors(parent)
            .filter_map(|item| Some((item.id, item.definition().max_weight?)))
            .chain(root_limit.map(|limit| (ItemId::ROOT, limit)))
    }
}

impl Inventory {
    /// Nothing goes inside itself, or deeper than the limit.
    pub(crate) fn check_nesting(&self, portion: &Portion, parent: ItemId) -> Result<(), Refusal> {
        let tree = self.tree();
        let Some((source, container)) = portion.container() else {
            return tree.check_nesting(parent, 1);
        };
        let is_cycle = source == self && tree.is_within(parent, container.id);
        require(!is_cycle, Refusal::Cycle)?;
        tree.check_nesting(parent, source.tree().height(container.id))
    }

    /// How many units of `portion` every limit over `parent` still bears. A parent that carries them
    /// already does not mind where they lie.
    pub(crate) fn weight_room(&self, portion: &Portion, parent: ItemId, outgoing: Outgoing) -> u64 {
        let tree = self.tree();
        if portion.is_forced || (parent.is_root() && tree.layout().fittings.max_weight.is_none()) {
            return u64::MAX;
        }
        let carrier = portion.carrier_in(self);
        let gaining = |(holder, _): &_| !carrier.is_some_and(|at| tree.is_within(at, *holder));
        let room = |(holder, limit)| {
            let leaving = outgoing.filter(|(from, _)| tree.is_within(*from, holder));
            let leaving = leaving.map_or(Weight::ZERO, |(_, weight)| weight);
            let load = tree.contents_weight(holder);
            load.room_for(portion.unit_weight(), limit, leaving)
        };
        let rooms = tree.weight_limits(parent).filter(gaining).map(room);
        rooms.min().unwrap_or(u64::MAX)
    }

    /// Whether all of `portion` may be put at `location`, supposing that it is free.
    pub(crate) fn check_admission(
        &self,
        portion: &Portion,
        location: &Location,
        outgoing: Outgoing,
    ) -> Result<(), Refusal> {
        self.check_nesting(portion, location.parent)?;
        self.tree()
            .check_suits(&portion.stack.definition, location)?;
        let bearable = self.weight_room(portion, location.parent, outgoing);
        require(
            bearable >= portion.stack.quantity.units(),
            Refusal::TooHeavy,
        )?;
        self.check_hooks(portion, location)
    }
}
