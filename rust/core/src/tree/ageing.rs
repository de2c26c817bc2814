//! How fast a perishable item ages follows from where it lies.

use super::overlay::Overlay;
use super::{Edit, Tree};
use crate::item::{Decay, Item, ItemId, Real, SavedItem};

impl Tree {
    /// The game time at which its next item spoils.
    pub fn next_spoil_time(&self) -> Option<f64> {
        Some(self.index.perishables.as_ref()?.spoiling.first()?.0.0)
    }

    /// The items whose time has come, the first to spoil first.
    pub(crate) fn spoiled_by(&self, now: f64) -> Vec<ItemId> {
        let due = (self.index.perishables.iter().flat_map(|it| &it.spoiling))
            .take_while(|(time, _)| time.0 <= now);
        due.map(|(_, id)| *id).collect()
    }

    pub(crate) fn perishables(&self) -> impl Iterator<Item = &Item> {
        self.resolve(self.index.perishables.iter().flat_map(|it| &it.all))
    }

    /// Whether it has an item that spoils.
    pub fn has_perishables(&self) -> bool {
        self.index.perishables.is_some()
    }

    /// Whether its save names a game time.
    pub(crate) fn has_dates(&self) -> bool {
        let mut runs = self
            .stacks_of_kinds(|it| it.chambering().is_some())
            .flat_map(|it| it.rounds().runs());
        self.has_perishables()
            || runs.any(|it| it.state.extras().decay.is_some())
            || self.overflow().entries().iter().any(SavedItem::has_dates)
    }

    /// The first item that ages at another rate than its place has. One that has spoiled and has to
    /// wait where it is does not age.
    pub(super) fn find_wrong_rate(&self) -> Option<ItemId> {
        let mut nothing = Edit::default();
        let overlay = Overlay::new(self, &mut nothing);
        let is_right = |item: &Item| {
            item.stack.state.extras().decay.is_some_and(|it| {
                it.freshness.get() == 0.0 || it.rate == Some(overlay.spoil_rate(item).into())
            })
        };
        self.perishables()
            .find(|item| !is_right(item))
            .map(|item| item.id)
    }
}

impl Overlay<'_> {
    pub fn update_spoil_rates(&mut self, now: f64) {
        let mut affected: Vec<_> = self.edited().collect();
        if self.tree.has_perishables() {
            let moved = self
                .edited()
                .filter(|it| it.definition().has_places() && self.has_new_parent(it));
            affected.extend(moved.flat_map(|it| self.contents(it.id)));
            if self.layout().fittings.spoil_rate != self.tree.layout.fittings.spoil_rate {
                affected.extend(self.tree.perishables().filter_map(|it| self.item(it.id)));
            }
        }
        let changed: Vec<_> = affected
            .into_iter()
            .filter_map(|it| self.at_its_rate(it, now))
            .collect();
        changed.into_iter().for_each(|item| self.put(item));
    }

    /// `None` if it needs no change.
    fn at_its_rate(&self, item: &Item, now: f64) -> Option<Item> {
        let lifetime = item.definition().abilities().lifetime()?;
        let old = item.stack.state.extras().decay;
        let decay =
            old.unwrap_or(Decay::new(1.0, now, None))
                .at_rate(self.spoil_rate(item), now, lifetime);
        let mut item = (old != Some(decay)).then(|| item.clone())?;
        item.stack.state.change(|it| it.decay = Some(decay));
        Some(item)
    }

    fn spoil_rate(&self, item: &Item) -> f64 {
        let rates = self
            .containers(item)
            .filter_map(|it| it.definition().abilities().spoil_rate);
        let rates = rates.chain([self.layout().fittings.spoil_rate]);
        rates.fold(1.0, |all, rate| Real::from(all * rate.get().max(0.0)).get())
    }
}
