//! Makes items from a description: a scoped, loaded rifle in one step.

use fastrand::Rng;

use super::delivery::Delivery;
use super::destination::Destination;
use super::placement::Scope;
use super::workbench::Workbench;
use crate::commit::{Inventory, Portion};
use crate::item::{AffixRoll, Data, Definition, ItemId, Location, Name, Quantity, Stack};
use crate::limits;
use crate::refusal::{Refusal, require};

/// Says what to make.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    /// The kind of item.
    pub definition: Definition,
    /// How many. Each gets contents and affixes of its own, unless they stack.
    pub quantity: u64,
    /// Its data.
    pub data: Data,
    /// The named slot that it goes to, on its parent or on the inventory.
    pub slot: Option<Name>,
    /// Mounted if they name a slot or it has no grids, loaded if they are its ammunition, and else packed.
    pub contents: Vec<Self>,
    /// The id of its rarity.
    pub rarity: Option<Name>,
    /// Its affixes.
    pub affixes: AffixRoll,
    /// The share of its durability that is gone, from 0 up to but without 1.
    pub wear: f64,
    /// If present, its affixes are rolled from this, whatever seed it is made with.
    pub seed: Option<u64>,
}

impl Preset {
    /// Plain items.
    pub fn new(definition: &Definition, quantity: u64) -> Self {
        Self {
            definition: definition.clone(),
            quantity,
            data: Data::default(),
            slot: None,
            contents: Vec::new(),
            rarity: None,
            affixes: AffixRoll::default(),
            wear: 0.0,
            seed: None,
        }
    }

    /// The same things in another number.
    pub fn with_quantity(&self, quantity: u64) -> Self {
        Self {
            quantity,
            ..self.clone()
        }
    }

    /// Whether two seeds could make different items of it.
    pub(crate) fn rolls_affixes(&self) -> bool {
        !self.affixes.pool.is_empty() || self.contents.iter().any(Self::rolls_affixes)
    }

    /// One unit, with its affixes rolled.
    fn roll(&self, random: &mut Rng) -> Result<Stack, Refusal> {
        require((0.0..1.0).contains(&self.wear), Refusal::Invalid)?;
        let mut stack = Stack::new(&self.definition, Quantity::ONE).with_data(self.data.clone());
        stack.drop_default_data()?;
        let affixes = self.affixes.roll(&stack, random);
        let durability = stack
            .durability()
            .filter(|_| self.wear > 0.0)
            .map(|most| (most * (1.0 - self.wear)).into());
        stack.state.change(|it| {
            (it.rarity, it.affixes, it.durability) = (self.rarity.clone(), affixes, durability)
        });
        Ok(stack)
    }

    /// The number of separate things that it makes, and the units of each.
    fn batches(&self) -> Result<(u64, u64), Refusal> {
        require(self.quantity > 0, Refusal::Invalid)?;
        let is_each_its_own = !self.contents.is_empty()
            || (!self.affixes.pool.is_empty() && self.definition.max_stack == Quantity::ONE);
        require(
            !is_each_its_own || self.quantity <= limits::ITEMS as u64,
            Refusal::TooManyItems,
        )?;
        Ok(if is_each_its_own {
            (self.quantity, 1)
        } else {
            (1, self.quantity)
        })
    }
}

impl Inventory {
    /// Makes all of `preset` or nothing, and places it as [`add`](Self::add) would. The same `seed`
    /// rolls the same affixes.
    pub fn add_preset(&self, preset: &Preset, seed: u64) -> Result<(), Refusal> {
        self.change(|| Destination::all_of([self]).make(preset, &mut Rng::with_seed(seed)))
    }

    /// As [`add_preset`](Self::add_preset), but placed as by [`stock`](Self::stock).
    pub fn stock_preset(&self, preset: &Preset, seed: u64) -> Result<(), Refusal> {
        let places = Destination::new([(self, Scope::Outer), (self, Scope::Tree)]);
        self.change(|| places.make(preset, &mut Rng::with_seed(seed)))
    }

    pub(super) fn make(
        &self,
        preset: &Preset,
        parent: ItemId,
        places: &Destination,
        random: &mut Rng,
        level: usize,
    ) -> Result<(), Refusal> {
        require(level <= limits::NESTING, Refusal::TooDeep)?;
        let (batches, units) = preset.batches()?;
        let mut own = preset.seed.map(Rng::with_seed);
        let random = own.as_mut().unwrap_or(random);
        for _ in 0..batches {
            let model = places.dated(preset.roll(random)?);
            if preset.contents.is_empty() {
                self.deliver(preset, parent, places, units, &|quantity| {
                    Ok(Portion::new(model.with_quantity(quantity)))
                })?;
                continue;
            }
            // Its size and weight are known only once it is whole.
            let bench = Workbench::new(self, 1)?;
            let id = bench.0.add_at(model, &Location::in_list(0))?;
            // A magazine must be in its gun before the rounds come.
            let (mounted, others): (Vec<_>, Vec<_>) =
                preset.contents.iter().partition(|it| it.slot.is_some());
            let (rounds, packed): (Vec<_>, Vec<_>) = others
                .into_iter()
                .partition(|it| it.definition.ammo_caliber.is_some());
            for inner in [mounted, packed, rounds].concat() {
                bench.0.make(
                    inner,
                    id,
                    &Destination::new([(&bench.0, Scope::Within(id))]),
                    random,
                    level + 1,
                )?;
            }
            self.deliver(preset, parent, places, 1, &|_| {
                Portion::take(&bench.0, id, None)
            })?;
        }
        Ok(())
    }

    fn deliver<'a>(
        &'a self,
        preset: &Preset,
        parent: ItemId,
        places: &Destination<'a>,
        units: u64,
        next: &dyn Fn(Quantity) -> Result<Portion<'a>, Refusal>,
    ) -> Result<(), Refusal> {
        let holder = self.tree().item(parent).cloned();
        let magazine_slot = || {
            holder
                .as_ref()?
                .definition()
                .firearm
                .as_ref()
                .map(|gun| &gun.magazine_slot)
                .filter(|_| preset.definition.magazine.is_some())
        };
        // What has no grids can only have meant a mount.
        let free_mount = || {
            let host = holder
                .as_ref()
                .filter(|it| it.definition().grids.is_empty())?;
            let is_free = |slot: &Name| {
                let location = Location::in_slot(parent, slot.clone());
                self.tree().item_at(&location).is_none()
            };
            let mut slots = host.definition().slots.iter();
            slots.find(|slot| preset.definition.worn_in.contains(slot) && is_free(slot))
        };
        let all = || next(Quantity::new(units).ok_or(Refusal::NoRoom)?);
        if let Some(slot) = preset
            .slot
            .as_ref()
            .or_else(magazine_slot)
            .or_else(free_mount)
        {
            let location = Location::in_slot(parent, slot.clone());
            self.tree()
                .check_free(&preset.definition.shape, &location, &[])?;
            return Delivery::settling(all()?, self, location)?
                .carry_out()
                .map(drop);
        }
        if preset.definition.ammo_caliber.is_some()
            && holder.is_some_and(|it| it.definition().chambering().is_some())
        {
            return self.load_all(parent, all()?);
        }
        places.fill(units, next)
    }

    /// One round more than a gun's magazine holds goes into its chamber.
    fn load_all(&self, id: ItemId, mut rounds: Portion) -> Result<(), Refusal> {
        loop {
            let holder = self.tree().find(id)?.clone();
            let delivery = Delivery::loading(rounds.clone(), self, &holder)?;
            let rest = rounds.stack.quantity.less(delivery.quantity);
            delivery.carry_out()?;
            let Some(rest) = rest else {
                return Ok(());
            };
            rounds.stack.quantity = rest;
            self.feed_chamber(id).or(Err(Refusal::NoRoom))?;
        }
    }
}
