//! Random slot calls, tree calls and transactions over several inventories.

mod calls;
mod effects;
mod gear_calls;
mod gear_checks;
mod replicas;
mod state;

use std::hash::BuildHasher;
use std::rc::Rc;

use calls::{Call, Generator};
use fastrand::Rng;
use ns_backpack_core::*;
use replicas::{Client, Listener};
use rustc_hash::FxBuildHasher;
use state::State;

use crate::common::*;
use crate::seeds::{During, Tally, play, variant};

/// Hooks that refuse by a hash, so that a check and its call hear the same answer.
#[derive(Clone, Copy, Debug)]
struct Vetoes(Option<u64>);

impl Vetoes {
    fn allow(self, question: impl std::hash::Hash + Copy) -> bool {
        let hash = |salt| FxBuildHasher.hash_one((salt, question));
        self.0.is_none_or(|salt| !hash(salt).is_multiple_of(7))
    }

    fn may_enter(self, definition: &Definition, location: &Location) -> bool {
        self.allow((&definition.id, &location.place))
    }

    fn may_leave(self, item: &Item) -> bool {
        self.allow(&item.definition().id)
    }
}

struct Game<'a> {
    rng: Rng,
    inventories: Vec<Inventory>,
    clock: Rc<Clock>,
    has_gear: bool,
    vetoes: Vetoes,
    state: State,
    tally: &'a mut Tally,
}

impl Game<'_> {
    fn change_vetoes(&mut self) {
        let vetoes = Vetoes(self.rng.bool().then(|| self.rng.u64(..)));
        self.vetoes = vetoes;
        for script in self.inventories.iter().map(script) {
            script.on_enter(move |portion, at| vetoes.may_enter(&portion.stack.definition, at));
            script.on_leave(move |item| vetoes.may_leave(item));
        }
    }

    /// One call or one transaction.
    fn step(&mut self, depth: usize) -> Result<(), Refusal> {
        let before = self.state.clone();
        let outcome = if depth < 3 && self.rng.u8(..8) == 0 {
            self.transact(depth)
        } else {
            self.call()
        };
        if outcome.is_err() {
            assert_eq!(self.state, before, "a refusal changed something");
        }
        outcome
    }

    fn transact(&mut self, depth: usize) -> Result<(), Refusal> {
        let mut undone = self.state.clone();
        let outcome = transaction(|| {
            let steps = (0..self.rng.u8(1..8)).try_for_each(|_| {
                // Some refusals end the transaction, and it goes on after others.
                let outcome = self.step(depth + 1);
                if self.rng.u8(..5) == 0 {
                    outcome
                } else {
                    Ok(())
                }
            });
            for inventory in &self.inventories {
                assert_eq!(script(inventory).heard(), [""; 0], "signals did not wait");
            }
            undone = self.state.clone();
            steps
        });
        self.state = State::of(&self.inventories);
        let name = ["Transaction", "Nested"][depth.min(1)];
        self.tally.note_call(name, outcome.is_ok());
        let differs = |owner: &usize| undone.inventory(*owner) != self.state.inventory(*owner);
        match (0..self.inventories.len()).filter(differs).count() {
            0 => {}
            _ if outcome.is_ok() => panic!("a commit changed something"),
            1 => self.tally.note(format!("{name} undone in one inventory")),
            _ => self.tally.note(format!("{name} undone in several")),
        }
        outcome
    }

    fn call(&mut self) -> Result<(), Refusal> {
        let owner = self.rng.usize(..self.inventories.len());
        let (rng, inventories) = (&mut self.rng, &self.inventories[..]);
        let call = Generator {
            rng,
            inventories,
            has_gear: self.has_gear,
        }
        .call(owner);
        let _during = During((owner, call.clone()));
        let preview = self.preview(owner, &call);
        let mut totals = self.state.totals();
        let outcome = self.run(owner, call.clone(), &mut totals);
        assert_eq!(preview.map_or(outcome, |it| it.map(drop)), outcome);

        let before = std::mem::replace(&mut self.state, State::of(&self.inventories));
        self.tally.note_call(&call.name(), outcome.is_ok());
        if let Err(refusal) = outcome {
            self.tally.note(format!("{refusal:?}"));
            return outcome;
        }
        assert_eq!(self.state.totals(), totals);
        self.state.check_sums(&self.inventories);
        if !call.is_forced() && self.state.check_weight_limits(&before) {
            self.tally.note("a change under a load that was too heavy");
        }
        if !call.is_forced() && !matches!(call, Call::Reset(_)) {
            self.check_vetoes(&before);
        }
        if self.has_gear {
            self.check_gear_call(owner, &call, &before);
        }
        if let (Some(Ok(Some(landing))), Call::Move(id, ..) | Call::Split(id, ..)) = (preview, call)
        {
            self.check_landing(landing, id, &before);
        }
        outcome
    }

    /// Whatever the call was, nothing has got past a hook or a lock.
    fn check_vetoes(&self, before: &State) {
        let place = |state: &State, id| {
            let (owner, item) = state.items.get(id)?;
            Some((*owner, item.location.clone()))
        };
        let units = |state: &State, id| state.items.get(id).map(|(_, item)| item.quantity());
        for id in before.items.keys().chain(self.state.items.keys()) {
            let has_moved = place(before, id) != place(&self.state, id);
            let growth = units(&self.state, id).cmp(&units(before, id));
            if let Some((_, old)) = before.items.get(id).filter(|_| has_moved || growth.is_lt()) {
                assert!(self.vetoes.may_leave(old), "{old:?} left");
                let is_locked = old.location.slot().is_some() && !old.definition().removable;
                assert!(
                    !is_locked || !self.state.items.contains_key(id),
                    "{old:?} came off"
                );
            }
            if let Some((_, new)) = self
                .state
                .items
                .get(id)
                .filter(|_| has_moved || growth.is_gt())
            {
                assert!(
                    self.vetoes.may_enter(new.definition(), &new.location),
                    "{new:?} entered"
                );
            }
        }
    }

    fn check_landing(&mut self, landing: Landing, id: ItemId, before: &State) {
        let units = |state: &State| {
            state
                .items
                .get(&id)
                .map_or(0, |(_, it)| it.quantity().units())
        };
        match landing {
            Landing::Stays => assert_eq!(self.state, *before),
            Landing::Settles => assert!(self.state != *before && units(&self.state) > 0),
            Landing::Joins(gone) | Landing::Loads(gone) => {
                assert_eq!(units(&self.state) + gone, units(before));
            }
        }
        self.tally.note(variant(&landing));
    }

    /// Each inventory that differs from `before` has said so once, and the others have been silent.
    fn check_signals(&mut self, before: &State, listeners: &[Listener]) {
        for (owner, inventory) in self.inventories.iter().enumerate() {
            let mut heard = script(inventory).heard();
            if heard.iter().any(|event| event.starts_with("fitted")) {
                self.tally.note("a part was fitted");
                // A transaction may fit a part again that it has taken out.
                heard.retain(|event| !event.starts_with("fitted"));
            }
            let (now, end) = (
                self.state.inventory(owner),
                heard.iter().position(|it| it == "changed"),
            );
            assert_eq!(heard.is_empty(), now == before.inventory(owner));
            assert_eq!(end, heard.len().checked_sub(1));
            assert_eq!(listeners[owner].items().iter().collect::<Vec<_>>(), now.1);
        }
    }
}

/// Chance alone would seldom bring like stacks, or a gun and loaded magazines, together.
fn arm(inventory: &Inventory) {
    let guns = [(&POUCH, 1), (&RIFLE, 1), (&MAGAZINE, 2), (&DRUM, 1)];
    let others = [(&COIN, 20), (&GEM, 2), (&CURSED_CROWN, 1)];
    for (definition, count) in guns.into_iter().chain(others) {
        inventory.add(definition, &Data::default(), count).unwrap();
    }
    for item in snapshot(inventory).1 {
        if item.definition().magazine.is_some() {
            put(inventory, &TRACER, 4, item.location);
        }
    }
    script(inventory).heard();
}

fn equip(inventory: &Inventory, rng: &mut Rng) {
    for kit in rng.choose_multiple(kits(), 3) {
        inventory.add_preset(&kit, rng.u64(..)).unwrap();
    }
    inventory.add(&SHRINE, &Data::default(), 1).unwrap();
    inventory.add(&DUFFEL, &Data::default(), 1).unwrap();
    // At the edge of a grid, a gun has to make room when it grows.
    let corner = cell(ROOT, 4, 5);
    if inventory.check_add(stack(&CARBINE, 1), &corner).is_ok() {
        put(inventory, &CARBINE, 1, corner);
    }
    script(inventory).heard();
}

fn play_game(mut rng: Rng, tally: &mut Tally, has_gear: bool) {
    let (body, clock) = (if has_gear { geared_body() } else { body() }, Rc::default());
    let layouts = [limited(body, 40.0), grid(6, 6), limited(list(6), 20.0)];
    let inventories = layouts.map(|it| timed(it, &clock)).to_vec();
    let listeners: Vec<_> = inventories.iter().map(Listener::of).collect();
    match has_gear {
        true => inventories.iter().for_each(|it| equip(it, &mut rng)),
        false => inventories.iter().for_each(arm),
    }
    let client = Client::of(&inventories);
    let mut game = Game {
        rng,
        state: State::of(&inventories),
        inventories,
        clock,
        has_gear,
        vetoes: Vetoes(None),
        tally,
    };
    for _ in 0..200 {
        if game.rng.u8(..30) == 0 {
            game.change_vetoes();
        }
        let before = game.state.clone();
        if has_gear && game.rng.u8(..12) == 0 {
            game.pass_time();
            if game.rng.bool() {
                game.check_saves();
            }
        } else if game.step(0).is_err() {
            let mut scripts = game.inventories.iter().map(script);
            assert!(
                scripts.all(|it| it.heard().is_empty()),
                "a refusal was announced"
            );
        }
        game.check_signals(&before, &listeners);
        // Now and then several commits travel together.
        if game.rng.u8(..8) > 0 {
            client.catch_up();
            assert_eq!(State::of(&client.replicas), game.state);
        }
        let level = |id: &ItemId| game.state.lineage(*id).count();
        if game.state.items.keys().any(|id| level(id) >= 4) {
            game.tally.note("four levels deep");
        }
    }
}

#[test]
fn random_calls_and_transactions_keep_every_promise() {
    let tally = play(40, |rng, tally| play_game(rng, tally, false));
    tally.assert_both_ways(
        "Add AddAt Move Split Transfer Swap Remove SetQuantity SetData Consume Sort Fire Reload \
         Unload AddToSlots RemoveFromSlots RemoveFromSlot MoveSlot SetSlot Place MoveItem Rotate \
         SetLayout Transaction Nested",
    );
    tally.assert_reached(&[
        "Settles",
        "Joins",
        "Loads",
        "Reset done",
        "a part was fitted",
    ]);
    tally.assert_reached(&["Invalid", "NotFound", "NoRoom", "NotAllowed", "Locked"]);
    tally.assert_reached(&["TooHeavy", "Cycle", "WrongCaliber", "NoAmmo"]);
    tally.assert_reached(&[
        "Transaction undone in several",
        "Nested undone in several",
        "a change under a load that was too heavy",
        "four levels deep",
    ]);
}

#[test]
fn random_calls_keep_the_rules_that_travel_with_items() {
    let tally = play(48, |rng, tally| play_game(rng, tally, true));
    tally.assert_both_ways(
        "Pin Fold Wear Repair Roll Make TransferAll TransferKept SortWith ConsumeWhere Transaction",
    );
    tally.assert_reached(&["Conflict", "NotEmpty", "NotAllowed", "Reclaim done"]);
    tally.assert_reached(&[&format!("{NO_COINS:?}"), &format!("{TOO_DIFFERENT:?}")]);
    tally.assert_reached(&[
        "an outline changed in place",
        "an item made room for its outline",
        "an item broke with others in it",
        "an item spoiled",
        "a container spoiled with items in it",
        "something spilt into the overflow list",
        "an item was kept on death",
        "a pin held",
        "a sort merged stacks",
        "a save came back the same",
    ]);
}
