//! An item as a save states it. Every later release must read what this writes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Data, Item, ItemId, Location, Name, Place, Quantity, Rotation, Stack};
use super::{Real, RolledAffix, Uid};

/// An item cannot be named outside this program, since its definition has no id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an item's definition has no id")]
pub struct UnnamedDefinition;

/// Where a drop lies: the axes, and then the origin. The variants' names are part of the save format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GroundPose {
    /// In a flat world.
    Transform2D([f32; 2], [f32; 2], [f32; 2]),
    /// In space.
    Transform3D([f32; 3], [f32; 3], [f32; 3], [f32; 3]),
}

/// An item as a file states it. Nothing in it can be relied on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Item")]
pub(crate) struct SavedItem {
    /// Only for others of the same list to name as their parent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: u64,
    pub item: Name,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub quantity: Quantity,
    /// It was above its stack limit when it was saved, so the limit has not been lowered since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overfilled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grid: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<(i64, i64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: i64,
    /// Where it lies, if it is on the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pose: Option<Box<GroundPose>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Data,
    #[serde(
        default,
        skip_serializing_if = "is_default",
        deserialize_with = "super::bounded::deserialize"
    )]
    pub rounds: Vec<SavedRounds>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub uid: Option<Uid>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub folded: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub durability: Option<Real>,
    /// How fresh it was, and at what game time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub freshness: Option<(Real, Real)>,
    /// How fast it has aged from then on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spoil_rate: Option<Real>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rarity: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub affixes: Vec<RolledAffix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Rounds")]
pub(crate) struct SavedRounds {
    pub item: Name,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub quantity: Quantity,
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Data,
    #[serde(default, skip_serializing_if = "is_default")]
    pub freshness: Option<(Real, Real)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spoil_rate: Option<Real>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rarity: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub affixes: Vec<RolledAffix>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> Quantity {
    Quantity::ONE
}

fn is_one(quantity: &Quantity) -> bool {
    *quantity == Quantity::ONE
}

impl SavedRounds {
    pub(super) fn of(run: &Stack) -> Result<Self, UnnamedDefinition> {
        // No `..`, so that a new field must say whether a loaded round keeps it.
        let SavedItem {
            item,
            quantity,
            data,
            freshness,
            spoil_rate,
            rarity,
            affixes,
            uid: _,
            pinned: _,
            folded: _,
            durability: _,
            id: _,
            overfilled: _,
            parent: _,
            slot: _,
            grid: _,
            at: _,
            rotation: _,
            pose: _,
            rounds: _,
        } = SavedItem::of_stack(run)?;
        Ok(Self {
            item,
            quantity,
            data,
            freshness,
            spoil_rate,
            rarity,
            affixes,
        })
    }

    /// The same things as an item that has no place.
    pub fn into_item(self) -> SavedItem {
        let Self {
            item,
            quantity,
            data,
            freshness,
            spoil_rate,
            rarity,
            affixes,
        } = self;
        SavedItem {
            data,
            freshness,
            spoil_rate,
            rarity,
            affixes,
            ..SavedItem::plain(item, quantity)
        }
    }
}

impl SavedItem {
    pub(super) fn plain(item: Name, quantity: Quantity) -> Self {
        Self {
            id: 0,
            item,
            quantity,
            overfilled: false,
            parent: 0,
            slot: None,
            grid: 0,
            at: None,
            rotation: 0,
            pose: None,
            data: Data::default(),
            rounds: Vec::new(),
            uid: None,
            pinned: false,
            folded: false,
            durability: None,
            freshness: None,
            spoil_rate: None,
            rarity: None,
            affixes: Vec::new(),
        }
    }

    fn of_stack(stack: &Stack) -> Result<Self, UnnamedDefinition> {
        if stack.definition.id.is_empty() {
            return Err(UnnamedDefinition);
        }
        let mut saved = Self::plain(stack.definition.id.clone(), stack.quantity);
        stack.state.save(&mut saved)?;
        Ok(saved)
    }

    /// It states the freshness at the game time `now`, so that a later change of the item's lifetime
    /// applies only to what is left.
    pub fn of(item: &Item, id: u64, parent: u64, now: f64) -> Result<Self, UnnamedDefinition> {
        let mut stack = Cow::Borrowed(&item.stack);
        if stack.is_or_has_perishables() {
            (stack.to_mut()).change_decay(now, &|decay, lifetime| decay.as_of(now, lifetime));
        }
        let mut saved = Self::of_stack(&stack)?;
        (saved.id, saved.parent, saved.uid) = (id, parent, item.uid);
        saved.overfilled = item.quantity() > item.definition().max_stack;
        match &item.location.place {
            Place::Slot(name) => saved.slot = Some(name.clone()),
            Place::Grid(spot) => {
                saved.grid = spot.grid.into();
                saved.at = Some((spot.x.into(), spot.y.into()));
                saved.rotation = spot.rotation.turns().into();
            }
        }
        Ok(saved)
    }

    /// Its saved place on `parent`, if that is one that a parent can have.
    pub fn location(&self, parent: ItemId) -> Option<Location> {
        if let Some(slot) = &self.slot {
            return Some(Location::in_slot(parent, slot.clone()));
        }
        let (x, y) = self.at?;
        let corner = (x.try_into().ok()?, y.try_into().ok()?);
        let (grid, rotation) = (self.grid.try_into().ok()?, Rotation::new(self.rotation));
        Some(Location::on_grid(parent, grid, corner, rotation))
    }

    /// Whether it has a field that format 1 lacks.
    pub fn needs_version_2(&self) -> bool {
        let is_new = |it: &SavedRounds| {
            let ages = it.freshness.is_some() || it.spoil_rate.is_some();
            ages || it.rarity.is_some() || !it.affixes.is_empty()
        };
        self.uid.is_some() || self.has_extras() || self.rounds.iter().any(is_new)
    }

    /// Whether it has any state beside its data and its rounds.
    pub(super) fn has_extras(&self) -> bool {
        let Self {
            pinned,
            folded,
            durability,
            freshness,
            spoil_rate,
            rarity,
            affixes,
            id: _,
            item: _,
            quantity: _,
            overfilled: _,
            parent: _,
            slot: _,
            grid: _,
            at: _,
            rotation: _,
            pose: _,
            data: _,
            rounds: _,
            uid: _,
        } = self;
        *pinned
            || *folded
            || durability.is_some()
            || freshness.is_some()
            || spoil_rate.is_some()
            || rarity.is_some()
            || !affixes.is_empty()
    }

    /// Whether it names a game time.
    pub fn has_dates(&self) -> bool {
        self.freshness.is_some() || self.rounds.iter().any(|run| run.freshness.is_some())
    }

    /// The game times in it.
    pub fn times(&mut self) -> impl Iterator<Item = &mut Real> {
        let runs = self.rounds.iter_mut().map(|run| &mut run.freshness);
        runs.chain([&mut self.freshness])
            .flatten()
            .map(|(_, since)| since)
    }

    /// Makes it an item of the root that has no place.
    pub fn forget_place(&mut self) {
        (self.parent, self.slot, self.at) = (0, None, None);
        (self.grid, self.rotation) = (0, 0);
    }
}
