//! Some units of one definition.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{Data, Definition, ItemState, Weight};
use super::{Modifier, Name, Outline, RolledAffix, Shape, StatSum};
use crate::limits;
use crate::refusal::Refusal;

/// The size of a stack: 1 to [`limits::STACK`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct Quantity(NonZeroU32);

/// A number that is no [`Quantity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a stack holds 1 to 2,147,483,647, not {0}")]
pub struct BadQuantity(u64);

impl Quantity {
    /// A single unit.
    pub const ONE: Self = Self(NonZeroU32::MIN);

    /// `None` for zero, or for more than a stack can hold.
    pub fn new(units: u64) -> Option<Self> {
        let units = u32::try_from(units).ok()?;
        NonZeroU32::new(units)
            .filter(|units| units.get() <= limits::STACK)
            .map(Self)
    }

    /// The nearest quantity to any number.
    pub fn clamped(units: i64) -> Self {
        Self::new(units.clamp(1, limits::STACK.into()) as u64).unwrap_or(Self::ONE)
    }

    /// The number of units.
    pub fn get(self) -> u32 {
        self.0.get()
    }

    /// The number of units, wide enough to add up.
    pub fn units(self) -> u64 {
        self.get().into()
    }

    /// No more than `most`; `None` if that is zero.
    pub fn at_most(self, most: u64) -> Option<Self> {
        Self::new(self.units().min(most))
    }

    /// What remains after taking `taken`; `None` if nothing does.
    pub fn less(self, taken: Self) -> Option<Self> {
        Self::new(self.units().saturating_sub(taken.units()))
    }

    /// Both together; `None` if a stack cannot hold that.
    pub fn plus(self, added: Self) -> Option<Self> {
        Self::new(self.units() + added.units())
    }
}

impl TryFrom<u64> for Quantity {
    type Error = BadQuantity;

    fn try_from(units: u64) -> Result<Self, BadQuantity> {
        Self::new(units).ok_or(BadQuantity(units))
    }
}

impl From<Quantity> for u64 {
    fn from(quantity: Quantity) -> Self {
        quantity.units()
    }
}

/// What an item is, apart from its id and place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack {
    /// The kind of item.
    pub definition: Definition,
    /// How many.
    pub quantity: Quantity,
    /// The state that these units share.
    pub state: ItemState,
}

impl Stack {
    /// A stack without data.
    pub fn new(definition: &Definition, quantity: Quantity) -> Self {
        Self {
            definition: definition.clone(),
            quantity,
            state: ItemState::default(),
        }
    }

    /// The same things with other data.
    pub fn with_data(mut self, data: Data) -> Self {
        self.state.data = data;
        self
    }

    /// The game's own values.
    pub fn data(&self) -> &Data {
        &self.state.data
    }

    /// The same things in another number.
    pub fn with_quantity(&self, quantity: Quantity) -> Self {
        Self {
            quantity,
            ..self.clone()
        }
    }

    /// Whether the two can merge: the same definition and a like state.
    pub fn is_like(&self, other: &Self) -> bool {
        self.definition == other.definition
            && self.data().is_like(other.data())
            && self.state.is_compatible(&other.state)
    }

    /// Whether the two are alike, or differ only in data that the game can merge.
    pub(crate) fn may_join(&self, other: &Self) -> bool {
        match self.has_merge_hook() {
            true => self.definition == other.definition && self.state.is_compatible(&other.state),
            false => self.is_like(other),
        }
    }

    /// The same for stacks of one definition that [may join](Self::may_join).
    pub(crate) fn digest(&self) -> u64 {
        match self.has_merge_hook() {
            true => self.state.digest(),
            false => self.state.digest() ^ self.data().likeness() as u64,
        }
    }

    fn has_merge_hook(&self) -> bool {
        self.definition
            .abilities
            .as_ref()
            .is_some_and(|it| it.has_merge_hook)
    }

    /// Its data, with the defaults that its definition declares.
    pub fn full_data(&self) -> Data {
        self.data()
            .with_defaults(&self.definition.abilities().default_data)
    }

    /// Leaves out of its data what equals a declared default. A value of another type is `Invalid`.
    #[inline]
    pub fn drop_default_data(&mut self) -> Result<(), Refusal> {
        if let Some(abilities) = &self.definition.abilities {
            let data = self.data().without_defaults(&abilities.default_data);
            self.state.data = data.or(Err(Refusal::Invalid))?;
        }
        Ok(())
    }

    /// Whether a player has asked that sorting and bulk transfers leave it alone.
    pub fn is_pinned(&self) -> bool {
        self.state.extras().is_pinned
    }

    pub(crate) fn unpinned(&self) -> Self {
        let mut stack = self.clone();
        if self.is_pinned() {
            stack.state.change(|it| it.is_pinned = false);
        }
        stack
    }

    /// Whether it is folded itself.
    pub fn is_folded(&self) -> bool {
        self.state.extras().is_folded
    }

    /// What is left of it; `None` if it does not wear out.
    pub fn durability(&self) -> Option<f64> {
        let most = self.definition.abilities().durability.as_ref()?.length;
        Some(self.state.extras().durability.unwrap_or(most).get())
    }

    /// The durability that it has lost.
    pub(crate) fn damage(&self) -> f64 {
        let most = self
            .definition
            .abilities()
            .durability
            .as_ref()
            .map(|it| it.length.get());
        most.zip(self.durability())
            .map_or(0.0, |(most, left)| most - left)
    }

    /// The share of its durability that is left; 1 if it does not wear out.
    pub(crate) fn condition(&self) -> f64 {
        self.durability()
            .map_or(1.0, |left| left / (left + self.damage()))
    }

    /// What is spent first comes first: pinned units last, and before that the plain ones first, then
    /// the least fresh, then the most worn.
    pub(crate) fn spending_rank(&self, now: f64) -> impl Ord + use<> {
        let is_special =
            !self.data().is_empty() || self.rarity().is_some() || !self.affixes().is_empty();
        // The bits of numbers from 0 up are in their order.
        let age = [self.freshness(now), self.condition()].map(|it| it.abs().to_bits());
        (self.is_pinned(), is_special, age)
    }

    /// From 1 down to 0, at the game time `now`. It stays 1 if it does not spoil.
    pub fn freshness(&self, now: f64) -> f64 {
        let decay = self
            .state
            .extras()
            .decay
            .zip(self.definition.abilities().lifetime());
        decay.map_or(1.0, |(decay, lifetime)| decay.freshness_at(now, lifetime))
    }

    /// The game time at which it spoils, if it stays where it is.
    pub fn spoils_at(&self) -> Option<f64> {
        self.state
            .extras()
            .decay?
            .spoils_at(self.definition.abilities().lifetime()?)
    }

    /// The id of its rarity.
    pub fn rarity(&self) -> Option<&Name> {
        self.state.extras().rarity.as_ref()
    }

    /// Its affixes, in the order in which they were rolled.
    pub fn affixes(&self) -> &[RolledAffix] {
        &self.state.extras().affixes
    }

    /// Its outline, with its parts and as it is folded.
    pub fn shape(&self) -> &Shape {
        self.state
            .extras()
            .outline
            .as_ref()
            .map_or(&self.definition.shape, |it| &it.shape)
    }

    /// One of its stats without any parts. [`Tree::stat`](crate::Tree::stat) counts those too.
    pub fn stat(&self, stat: &str) -> f64 {
        self.stat_sum(stat).value()
    }

    /// One of its stats, with the modifiers that its parts had at some moment.
    pub fn stat_with(&self, stat: &str, of_parts: &[Modifier]) -> f64 {
        self.stat_sum_with(stat, of_parts).value()
    }

    /// Its own stats, and then those that only its affixes or parts name.
    pub fn stat_names(&self, of_parts: &[Modifier]) -> Vec<Name> {
        let own = self.definition.abilities().stats.iter();
        let modified = self.rolled_modifiers().chain(of_parts).map(|it| &it.stat);
        distinct(own.map(|(name, _)| name).chain(modified))
    }

    /// Those of its definition, and then the rolled ones.
    pub fn modifiers(&self) -> impl Iterator<Item = &Modifier> {
        let fixed = self.definition.abilities().modifiers.iter();
        fixed.chain(self.rolled_modifiers())
    }

    /// What its affixes add to a stat, without their percentages.
    pub fn rolled_flat(&self, stat: &str) -> f64 {
        let mut sum = StatSum::default();
        sum.add(stat, self.rolled_modifiers());
        sum.flat
    }

    /// What wearing it does to [`Tree::worn_stat`](crate::Tree::worn_stat), one for each stat.
    pub fn wearer_modifiers(&self, of_parts: &[Modifier]) -> Vec<Modifier> {
        let fixed = self.definition.abilities().modifiers.iter();
        let own = self.stat_names(of_parts);
        let names = distinct(own.iter().chain(fixed.map(|it| &it.stat)));
        let to_modifier = |stat: Name| {
            let mut total = StatSum::default();
            self.add_to_wearer(&stat, self.stat_sum_with(&stat, of_parts), &mut total);
            Modifier {
                stat,
                flat: total.flat.into(),
                percent: total.percent.into(),
            }
        };
        names.into_iter().map(to_modifier).collect()
    }

    /// Where its definition's own shape lies within its unrotated [`shape`](Self::shape).
    pub fn base_offset(&self) -> (i16, i16) {
        let [left, top, ..] = Outline::margins_of(&self.state.extras().outline);
        (left, top)
    }

    pub(crate) fn stat_sum(&self, stat: &str) -> StatSum {
        let base = self
            .definition
            .abilities()
            .stats
            .iter()
            .find(|(name, _)| **name == *stat);
        let mut sum = StatSum {
            flat: base.map_or(0.0, |(_, value)| value.get()),
            percent: 0.0,
        };
        sum.add(stat, self.rolled_modifiers());
        sum
    }

    /// `own` is its sum of that stat, with its parts.
    pub(crate) fn add_to_wearer(&self, stat: &str, own: StatSum, total: &mut StatSum) {
        total.flat += own.value();
        if own.flat == 0.0 {
            total.percent += self.stat_sum(stat).percent;
        }
        total.add(stat, &self.definition.abilities().modifiers);
    }

    fn stat_sum_with(&self, stat: &str, of_parts: &[Modifier]) -> StatSum {
        let mut sum = self.stat_sum(stat);
        sum.add(stat, of_parts);
        sum
    }

    fn rolled_modifiers(&self) -> impl Iterator<Item = &Modifier> {
        self.affixes().iter().flat_map(|it| &it.modifiers)
    }

    /// Units that can still join. A stack that a script overfilled has none.
    pub fn room(&self) -> u64 {
        let most = self.definition.max_stack.units();
        most.saturating_sub(self.quantity.units())
    }

    /// The weight of all its units, with their rounds.
    pub fn weight(&self) -> Weight {
        self.definition.weight * self.quantity.get() + self.state.weight()
    }

    /// An upper bound of its text in a save.
    pub(crate) fn save_bytes(&self) -> usize {
        const FIELDS: usize = 64;
        FIELDS + self.definition.id_bytes + self.state.save_bytes()
    }
}

/// In the order of their first mention.
fn distinct<'a>(names: impl Iterator<Item = &'a Name>) -> Vec<Name> {
    let mut found = Vec::new();
    for name in names {
        if !found.contains(name) {
            found.push(name.clone());
        }
    }
    found
}
