//! No meal, piece of armour or round takes a player less time than it should.

use std::collections::{BTreeMap, BTreeSet};

use ns_backpack_core::*;

use super::World;
use crate::common::*;

pub const MEAL_SECONDS: f64 = 0.1;

/// What only time can change.
#[derive(Default)]
struct SlowThings {
    /// With the inventory that wears them.
    worn: BTreeSet<(Name, ItemId)>,
    rounds: BTreeMap<ItemId, u64>,
}

impl World<'_> {
    /// Whatever takes time in `tick` has a request behind it that began early enough.
    pub(super) fn keeping_time(&mut self, tick: impl FnOnce(&mut Self)) {
        let mut waited = BTreeMap::new();
        for (name, agent) in self.server.agents.borrow().iter() {
            if !agent.timed_requests().is_empty() {
                let time = self.game.now() - self.starts[name];
                waited.insert(name.clone(), time.as_secs_f64() + 1e-6);
            }
        }
        let before = self.slow_things();
        tick(self);
        let after = self.slow_things();

        for name in self.meals.take() {
            assert!(
                waited.get(&name) >= Some(&MEAL_SECONDS),
                "{name} ate too fast"
            );
        }
        let longest = waited.into_values().fold(0.0, f64::max);
        if !after.worn.is_subset(&before.worn) {
            assert!(longest >= EQUIP_SECONDS, "greaves went on too fast");
            self.tally.count("slow equipping");
        }
        for (id, count) in after.rounds {
            let added = count.saturating_sub(*before.rounds.get(&id).unwrap_or(&count));
            if added > 0 {
                assert!(
                    longest >= added as f64 * ROUND_SECONDS,
                    "rounds went in too fast"
                );
                self.tally.count("slow loading");
            }
        }
    }

    fn slow_things(&self) -> SlowThings {
        let mut things = SlowThings::default();
        for (name, page) in &self.ledger.borrow().pages {
            for item in &page.full.1 {
                if *item.definition() == *STIFF_MAGAZINE {
                    things.rounds.insert(item.id, item.rounds().count());
                } else if *item.definition() == *GREAVES && item.location.slot().is_some() {
                    things.worn.insert((name.clone(), item.id));
                }
            }
        }
        things
    }
}
