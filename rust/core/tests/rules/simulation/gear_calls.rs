//! The calls for items that have rules and state of their own: how they are aimed, and made.

use ns_backpack_core::*;

use super::Game;
use super::calls::{Call, Generator};
use super::state::Totals;
use crate::common::*;

/// A `usize` is the number of the other inventory.
#[derive(Clone, Debug)]
pub enum GearCall {
    Pin(ItemId, bool),
    Fold(ItemId, bool),
    Wear(ItemId, f64),
    Repair(ItemId, f64),
    Roll(ItemId, AffixRoll, u64),
    Make(Preset, u64),
    TransferAll(usize, bool),
    TransferKept(usize),
    SortWith(ItemId, SortMode, SortOptions),
    ConsumeWhere(Filter, u64),
    Reclaim,
}

pub fn filters() -> [Filter; 4] {
    let marked = Filter {
        data: data("mark", 0),
        ..Filter::default()
    };
    let small_food = Filter {
        all_tags: names(&["food"]),
        no_tags: names(&["bulky"]),
        ..Filter::default()
    };
    [tagged(&["ammo", "optic"]), only(&COIN), marked, small_food]
}

impl Generator<'_> {
    pub fn gear_call(&mut self, owner: usize) -> Call {
        let target = self.rng.usize(..self.inventories.len());
        let any = self.id(owner, |_| true);
        let wearing = self.id(owner, |it| it.abilities().durability.is_some());
        Call::Gear(match self.rng.u8(..100) {
            0..6 => GearCall::Pin(any, !self.one_in(4)),
            6..13 => {
                let id = self.id(owner, |it| matches!(&*it.id, "carbine" | "stock"));
                GearCall::Fold(id, self.rng.bool())
            }
            13..18 | 50..54 => {
                GearCall::Wear(wearing, self.rng.choice([1.0, 8.0, 100.0, 100.0]).unwrap())
            }
            18..20 => GearCall::Repair(
                if self.rng.bool() { any } else { wearing },
                self.rng.u8(..10).into(),
            ),
            20..23 => {
                let roll = affixes(Some(self.rng.usize(..3)), self.rng.i64(0..10));
                GearCall::Roll(
                    if self.rng.bool() { any } else { wearing },
                    roll,
                    self.rng.u64(..),
                )
            }
            23..31 => GearCall::Make(self.rng.choice(kits()).unwrap(), self.rng.u64(..)),
            31..34 => GearCall::TransferAll(target, self.rng.bool()),
            34..36 => GearCall::TransferKept(target),
            36..42 | 46..50 => {
                let (start, length) = (self.rng.u32(..8), self.rng.u32(..30));
                let options = SortOptions {
                    merges: !self.one_in(3),
                    slots: self.one_in(3).then_some(start..start + length),
                    name_order: vec![wearing, any],
                };
                let mode = self.rng.choice([SortMode::Name, SortMode::Size]).unwrap();
                GearCall::SortWith(self.parent(owner), mode, options)
            }
            42..45 => {
                GearCall::ConsumeWhere(self.rng.choice(filters()).unwrap(), self.rng.u64(..6))
            }
            45..46 => GearCall::Reclaim,
            54..76 => return self.fitting(owner, target),
            _ => return self.tempting(owner),
        })
    }

    /// Aims at a rule that chance would seldom meet.
    fn tempting(&mut self, owner: usize) -> Call {
        let berries = stack(&BERRY, self.rng.u64(1..3))
            .with_data(data("mark", self.rng.choice([0, 0, 1, 2, 2]).unwrap()));
        let inventory = &self.inventories[owner];
        let pile = self.pick(owner, |it| *it.definition() == *BERRY);
        let duffel = self.pick(owner, |it| *it.definition() == *DUFFEL);
        let shrine = self.id(owner, |it| it.id == SHRINE.id);
        match (self.rng.u8(..8), pile, duffel) {
            (0 | 1, Some(pile), _) => Call::AddAt(berries, pile.location),
            (2 | 3, _, Some(duffel)) if duffel.location.parent.is_root() => {
                Call::Move(duffel.id, owner, cell(shrine, 1, 1))
            }
            (2 | 3, _, Some(duffel)) => Call::AddAt(berries, cell(duffel.id, 2, 2)),
            (4, ..) => Call::AddAt(stack(&COIN, 1), cell(shrine, 1, 0)),
            // Beside others of its kind, for a sort to merge.
            _ => Call::AddAt(
                berries,
                inventory
                    .find_free_location(&BERRY)
                    .unwrap_or(cell(ROOT, 0, 0)),
            ),
        }
    }

    /// Something goes to a named slot that is meant for it.
    fn fitting(&mut self, owner: usize, target: usize) -> Call {
        let mut wearable = gear();
        wearable.retain(|it| !it.worn_in.is_empty());
        wearable.extend(
            [&BARREL, &SUPPRESSOR, &SHIELD, &LAMP, &GREATSWORD]
                .repeat(3)
                .into_iter()
                .map(|it| Definition::clone(it)),
        );
        let definition = self.rng.choice(wearable).unwrap();
        let slot = &definition.worn_in[0];
        let at_hand = self.pick(owner, |it| *it.definition() == definition);
        let host = self.pick(at_hand.as_ref().map_or(owner, |_| target), |it| {
            it.definition().slots.contains(slot)
        });
        let location = Location::in_slot(host.map_or(ROOT, |it| it.id), slot.clone());
        match at_hand {
            Some(item) => Call::Move(item.id, target, location),
            None => Call::AddAt(stack(&definition, 1), location),
        }
    }
}

impl GearCall {
    /// No veto or weight limit stops it.
    pub fn is_forced(&self) -> bool {
        matches!(self, Self::Wear(..) | Self::TransferKept(_))
    }
}

impl Game<'_> {
    /// Makes the call, and books on `totals` what it may make or destroy.
    pub(super) fn run_gear(
        &self,
        owner: usize,
        call: GearCall,
        totals: &mut Totals,
    ) -> Result<(), Refusal> {
        let (it, all) = (&self.inventories[owner], &self.inventories);
        match call {
            GearCall::Pin(id, is_pinned) => it.set_pinned(id, is_pinned),
            GearCall::Fold(id, is_folded) => it.set_folded(id, is_folded),
            GearCall::Wear(id, amount) => {
                it.wear(id, amount)?;
                let old = &self.state.items[&id].1;
                if amount >= old.stack.durability().unwrap() {
                    let span = old.definition().abilities().durability.as_ref().unwrap();
                    let units = i64::from(old.quantity().get());
                    totals.add(old.definition(), -units);
                    span.becomes
                        .iter()
                        .for_each(|it| totals.add(&it.resolve().unwrap(), units));
                }
                Ok(())
            }
            GearCall::Repair(id, amount) => it.repair(id, amount),
            GearCall::Roll(id, roll, seed) => it.roll_affixes(id, Some("rare".into()), &roll, seed),
            GearCall::Make(preset, seed) => {
                for (definition, units) in made_by(&preset) {
                    totals.add(definition, units);
                }
                it.add_preset(&preset, seed)
            }
            GearCall::TransferAll(to, only_matching) => {
                it.transfer_all(&all[to], only_matching).map(drop)
            }
            GearCall::TransferKept(to) => it.transfer_kept(&all[to]),
            GearCall::SortWith(parent, mode, options) => it.sort_with(parent, mode, &options),
            GearCall::ConsumeWhere(filter, units) => {
                it.consume_where(&filter, units)?;
                let mut spent = 0;
                for old in self
                    .state
                    .inventory(owner)
                    .1
                    .into_iter()
                    .filter(|old| meets(&filter, &old.stack))
                {
                    let left = it.tree().item(old.id).map_or(0, |it| it.quantity().get());
                    let taken = old.quantity().get() - left;
                    totals.add(old.definition(), -i64::from(taken));
                    spent += u64::from(taken);
                }
                assert_eq!(spent, units);
                Ok(())
            }
            GearCall::Reclaim => {
                it.reclaim_overflow(&catalog()).unwrap();
                Ok(())
            }
        }
    }
}
