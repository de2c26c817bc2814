//! What happens to items on the server: they wear out, spoil, and outlive their owners.

use ns_backpack_core::*;

use super::World;
use super::events::chest_name;
use crate::common::*;

/// In game seconds. No link delays a frame for that long.
pub const SHORTEST_SLEEP: f64 = 30.0;

pub(super) fn secure_case() -> Preset {
    holding(
        &SECURE_CASE,
        vec![Preset::new(&KEY, 1), Preset::new(&GEM, 2)],
    )
}

impl World<'_> {
    pub(super) fn supply_kit(&mut self, inventory: &Inventory, kit: &Preset) {
        if inventory.add_preset(kit, self.rng.u64(..)).is_ok() {
            for (definition, units) in made_by(kit) {
                self.ledger.borrow_mut().expect(definition, units);
            }
        }
    }

    pub(super) fn alter_item(&mut self) {
        let name = self.rng.choice(self.server.names()).unwrap();
        let inventory = self.server.inventory(&name);
        let mut durable = snapshot(&inventory).1;
        durable.retain(|it| it.stack.durability().is_some());
        match (self.rng.u8(..6), self.rng.choice(durable)) {
            (0 | 1, Some(item)) => self.wear(&inventory, &item),
            (2, Some(item)) => {
                let (rarity, seed) = (Some("rare".into()), self.rng.u64(..));
                inventory
                    .roll_affixes(item.id, rarity, &affixes(Some(2), 5), seed)
                    .unwrap();
                inventory.repair(item.id, 3.0).unwrap();
            }
            (..5, _) => {
                let kit = self.rng.choice(kits()).unwrap();
                self.supply_kit(&inventory, &kit);
            }
            _ => {
                let definition = self.rng.choice(gear()).unwrap();
                self.supply(&inventory, &definition);
            }
        }
    }

    fn wear(&mut self, inventory: &Inventory, item: &Item) {
        let amount = self.rng.choice([2.0, 100.0]).unwrap();
        inventory.wear(item.id, amount).unwrap();
        if inventory.tree().item(item.id).is_none() {
            let span = item.definition().abilities().durability.as_ref().unwrap();
            let mut ledger = self.ledger.borrow_mut();
            ledger.expect(item.definition(), -1);
            span.becomes
                .iter()
                .for_each(|it| ledger.expect(&it.resolve().unwrap(), 1));
            self.tally.count("item broken");
        }
    }

    pub(super) fn turn_clock(&mut self) {
        let clock = self.server.clock();
        let fish = || -> u64 {
            self.server
                .inventories
                .borrow()
                .values()
                .map(|it| total(it, &FISH))
                .sum()
        };
        let before = fish();
        match self.rng.u8(..4) {
            0 => clock.set_speed(self.rng.u8(..3).into()),
            1 => clock.set_paused(self.rng.bool()),
            _ => clock.advance(SHORTEST_SLEEP * (1.0 + self.rng.f64())),
        }
        if fish() < before {
            self.tally.count("item spoiled");
        }
        self.tally.count("change of the clock");
    }

    /// A chest stands in for the next body.
    pub(super) fn carry_case_on(&mut self, body: &Name) {
        let [old, new] = [body, &chest_name(0)].map(|name| self.server.inventory(name));
        let had_case = total(&old, &SECURE_CASE) > 0;
        if old.transfer_kept(&new).is_ok() && had_case {
            assert_eq!(total(&old, &SECURE_CASE), 0);
            self.tally.count("case carried on");
        }
        self.check_server();
    }

    /// Whatever players ask for in `step`, nothing leaves the secure case of a dead one.
    pub(super) fn keeping_cases(&mut self, step: impl FnOnce(&mut Self)) {
        let mut kept = Vec::new();
        for (name, agent) in self.server.agents.borrow().iter() {
            if agent.is_alive() {
                continue;
            }
            let (body, page) = (
                self.server.inventory(name),
                self.ledger.borrow().pages[name].full.clone(),
            );
            let is_case = |id| {
                page.1
                    .iter()
                    .any(|it| it.id == id && *it.definition() == *SECURE_CASE)
            };
            let lasting = page
                .1
                .iter()
                .filter(|it| it.definition().abilities().perishable.is_none());
            let cased = lasting.filter(|it| is_case(it.id) || is_case(it.location.parent));
            kept.extend(cased.map(|it| (body.clone(), it.id, it.quantity())));
        }
        step(self);
        let is_open = |body| {
            self.server
                .agents
                .borrow()
                .values()
                .any(|it| it.open_inventories().contains(body))
        };
        if kept.iter().any(|(body, ..)| is_open(body)) {
            self.tally.count("case kept from a looter");
        }
        for (body, id, quantity) in &kept {
            let left = body.tree().item(*id).map(Item::quantity);
            assert!(
                left >= Some(*quantity),
                "{id:?} was looted from a secure case"
            );
        }
    }
}
