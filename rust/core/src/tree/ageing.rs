//! How fast a perishable item ages follows from where it lies.

use super::overlay::Overlay;
use super::{Edit, Tree};
use crate::item::{Decay, Item, ItemId, Real};
use crate::refusal::Refusal;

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

    fn perishables(&self) -> impl Iterator<Item = &Item> {
        self.resolve(self.index.perishables.iter().flat_map(|it| &it.all))
    }

    /// Whether it has an item or a loaded round that spoils.
    pub fn has_perishables(&self) -> bool {
        self.index.perishables.is_some()
    }

    /// Whether any of its items, waiting ones too, names a game time.
    #[inline]
    pub(crate) fn has_dates(&self) -> bool {
        self.has_perishables() || self.overflow.has_dates()
    }

    /// The edit that adds `seconds` to each of those times.
    pub(crate) fn shift_times(&self, seconds: f64) -> Result<Edit, Refusal> {
        let mut edit = self.change_decays(0.0, |mut decay, _| {
            decay.since.shift(seconds);
            decay
        });
        if self.overflow.has_dates() {
            edit.overflow = Some(self.overflow.with_times_shifted(seconds)?);
        }
        Ok(edit)
    }

    /// The edit that changes the decay of all that spoils. What has none yet is fresh at `now`.
    pub(crate) fn change_decays(&self, now: f64, change: impl Fn(Decay, f64) -> Decay) -> Edit {
        let mut edit = Edit::default();
        for mut item in self.perishables().cloned() {
            item.stack.change_decay(now, &change);
            edit.put(item);
        }
        edit
    }

    /// The first item that ages at another rate than its place has. One that has spoiled and has to
    /// wait where it is does not age.
    pub(super) fn find_wrong_rate(&self) -> Option<ItemId> {
        let mut nothing = Edit::default();
        let overlay = Overlay::new(self, &mut nothing);
        let is_right = |item: &Item| {
            let rate = Some(overlay.spoil_rate(item).into());
            let mut stacks = item.stack.with_rounds();
            stacks.all(|stack| match stack.state.extras().decay {
                Some(decay) => decay.freshness.get() == 0.0 || decay.rate == rate,
                None => stack.definition.abilities().perishable.is_none(),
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
        let mut changed = item.stack.is_or_has_perishables().then(|| item.clone())?;
        let rate = self.spoil_rate(item);
        (changed.stack).change_decay(now, &|decay, lifetime| decay.at_rate(rate, now, lifetime));
        (changed.stack.state != item.stack.state).then_some(changed)
    }

    fn spoil_rate(&self, item: &Item) -> f64 {
        let rates = self
            .containers(item)
            .filter_map(|it| it.definition().abilities().spoil_rate);
        let rates = rates.chain([self.layout().fittings.spoil_rate]);
        rates.fold(1.0, |all, rate| Real::from(all * rate.get().max(0.0)).get())
    }
}
