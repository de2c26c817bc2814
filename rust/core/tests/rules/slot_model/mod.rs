//! Random slot and grid calls, each compared with a naive model.

mod model;

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use fastrand::Rng;
use model::{Hooks, Kind, Model, Pile, Species};
use ns_backpack_core::{Data, Definition, Inventory, Item, Rotation, Slots, Stack, Value};

use crate::common::*;
use crate::seeds::{During, Tally, play, variant};

const fn species(name: &'static str, max_stack: u64, rows: &'static [&'static str]) -> Species {
    Species {
        name,
        max_stack,
        rows,
    }
}

static KINDS: [Species; 8] = [
    species("coin", 5, &["#"]),
    species("key", 1, &["#"]),
    species("plank", 3, &["###"]),
    species("square", 1, &["##", "##"]),
    species("ell", 2, &["#.", "#.", "##"]),
    species("rising", 2, &[".#", "#."]),
    species("cross", 1, &[".#.", "###", ".#."]),
    species("speck", 4, &["..", ".#"]),
];

fn definition(kind: Kind) -> &'static Definition {
    static DEFINITIONS: LazyLock<HashMap<&str, Definition>> = LazyLock::new(|| {
        let compile = |kind: Kind| {
            define(kind.name, |draft| {
                let cells = kind.cells(0).into_iter();
                draft.cells = cells.map(|(x, y)| (x as i32, y as i32)).collect();
                draft.size = Some((kind.rows[0].len() as i32, kind.rows.len() as i32));
                draft.max_stack = kind.max_stack as i64;
            })
        };
        KINDS.iter().map(|it| (it.name, compile(it))).collect()
    });
    &DEFINITIONS[kind.name]
}

fn real(pile: Pile) -> Stack {
    let mut stack = stack(definition(pile.kind), pile.units);
    if pile.data != 0 {
        stack.state.data = data("mark", pile.data);
    }
    stack
}

fn mark(data: &Data) -> i64 {
    match data.entries().0[..] {
        [(_, Value::Int(mark))] => mark,
        _ => 0,
    }
}

fn slots(count: usize, width: Option<usize>) -> Slots {
    Slots::new(count as i64, width.map(|it| it as i64)).unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Add(Kind, u64),
    Remove(Kind, u64),
    RemoveFromSlot(usize, u64),
    MoveSlot(usize, usize),
    SetSlot(usize, Option<Pile>, Option<u8>),
    Place(Pile, usize, u8),
    MoveItem(usize, usize, u8),
    Rotate(usize),
    Resize(usize, Option<usize>),
    Reset(usize, Option<usize>),
    /// The one tree call, which may take a corner that the slot calls treat as taken.
    FillGap(Pile, usize, u8),
}

struct Game {
    rng: Rng,
    model: Model,
    inventory: Inventory,
}

impl Game {
    fn kind(&mut self) -> Kind {
        match self.rng.choice(&self.model.items) {
            Some(item) if self.rng.bool() => item.pile.kind,
            _ => self.rng.choice(&KINDS).unwrap(),
        }
    }

    fn pile(&mut self) -> Pile {
        let kind = self.kind();
        let most = kind.max_stack + u64::from(self.rng.u8(..5) == 0);
        let (units, data) = (self.rng.u64(1..=most), self.rng.i64(-4..3).max(0));
        Pile { kind, units, data }
    }

    /// Often one with an item, and sometimes one past the end.
    fn slot(&mut self) -> usize {
        let taken = self.rng.choice(self.model.claims());
        let any = self.rng.usize(..self.model.count + 2);
        taken.filter(|_| self.rng.bool()).unwrap_or(any)
    }

    /// Some grids pass the 64 cells that are searched at a time, and some end in a part of a row.
    fn size(&mut self) -> (usize, Option<usize>) {
        let Some(old_width) = self.model.width else {
            return (self.rng.usize(..10), None);
        };
        let width = [old_width, self.rng.usize(1..13)][self.rng.usize(..2)];
        let spare = self.rng.usize(..width) * usize::from(self.rng.bool());
        (width * self.rng.usize(..9) + spare, Some(width))
    }

    fn call(&mut self) -> Call {
        let (slot, other, turns) = (self.slot(), self.slot(), self.rng.u8(..4));
        let (pile, (count, width)) = (self.pile(), self.size());
        match self.rng.u8(..100) {
            0..12 => Call::Add(pile.kind, self.rng.u64(..12)),
            12..14 => Call::Add(pile.kind, 90),
            14..22 => Call::Remove(pile.kind, self.rng.u64(..8)),
            22..30 => Call::RemoveFromSlot(slot, self.rng.u64(..4)),
            30..48 => Call::MoveSlot(slot, other),
            48..58 => Call::SetSlot(slot, Some(pile), self.rng.bool().then_some(turns)),
            58..62 => Call::SetSlot(slot, None, None),
            62..70 => Call::Place(pile, slot, turns),
            70..80 => Call::MoveItem(slot, other, turns),
            80..86 => Call::Rotate(slot),
            86..90 => Call::Resize(count, width),
            90..92 => Call::Reset(count, width),
            _ if self.model.takes(pile.kind, slot, turns, &[]) => {
                Call::FillGap(Pile { units: 1, ..pile }, slot, turns)
            }
            _ => self.call(),
        }
    }

    fn change_hooks(&mut self) {
        let (kind, rng) = (self.kind(), &mut self.rng);
        let hooks = Hooks {
            refusal_period: rng.bool().then(|| rng.usize(2..6)),
            // A script's hook cannot be taken away again.
            joinable_from: (rng.u8(..4) == 0)
                .then(|| rng.i64(0..2))
                .or(self.model.hooks.joinable_from),
            pinned: (rng.u8(..3) == 0).then_some(kind.name),
        };
        self.model.hooks = hooks;
        let script = script(&self.inventory);
        script.on_accept(move |definition, slot| hooks.accepts(&definition.id, slot));
        script.on_leave(move |item| hooks.may_leave(&item.definition().id));
        if let Some(least) = hooks.joinable_from {
            script.on_stack(move |stack| mark(&stack.state.data) >= least);
        }
    }

    fn run_on_library(&self, call: Call) -> bool {
        let it = &self.inventory;
        match call {
            Call::Add(kind, units) => {
                let before = total(it, definition(kind));
                let added = it.add_to_slots(definition(kind), units);
                assert_eq!(added.unwrap_or(0), total(it, definition(kind)) - before);
                added.map(drop)
            }
            Call::Remove(kind, units) => it.remove_from_slots(definition(kind), units),
            Call::RemoveFromSlot(slot, units) => it.remove_from_slot(slot, units),
            Call::MoveSlot(from, to) => it.move_slot(from, to),
            Call::SetSlot(slot, pile, turns) => {
                it.set_slot(slot, pile.map(real), turns.map(Rotation::from))
            }
            Call::Place(pile, slot, turns) => it.place(real(pile), slot, turns.into()),
            Call::MoveItem(from, to, turns) => it.move_on_grid(from, to, turns.into()),
            Call::Rotate(slot) => it.rotate(slot),
            Call::Resize(count, width) => it.set_layout(slots(count, width).into()),
            Call::Reset(count, width) => it.reset_slots(slots(count, width)),
            Call::FillGap(pile, slot, turns) => {
                let location = it.tree().slot_location(slot, turns.into()).unwrap();
                it.add_at(real(pile), &location).map(drop)
            }
        }
        .is_ok()
    }

    /// The model after the call, unless it refuses.
    fn run_on_model(&self, call: Call) -> Option<Model> {
        let mut it = self.model.clone();
        match call {
            Call::Add(kind, units) => it.add(kind, units),
            Call::Remove(kind, units) => it.remove(kind, units),
            Call::RemoveFromSlot(slot, units) => it.remove_from_slot(slot, units),
            Call::MoveSlot(from, to) => it.move_slot(from, to),
            Call::SetSlot(slot, pile, turns) => it.set_slot(slot, pile, turns),
            Call::Place(pile, slot, turns) => it.place(pile, slot, turns),
            Call::MoveItem(from, to, turns) => it.move_item(from, to, turns),
            Call::Rotate(slot) => it.move_item(slot, slot, (it.turns_at(slot) + 1) % 4),
            Call::Resize(count, width) => it.resize(count, width),
            Call::Reset(count, width) => {
                it.items.clear();
                it.resize(count, width)
            }
            Call::FillGap(pile, slot, turns) => it.insert(pile, slot, turns),
        }?;
        it.drop_empty_stacks();
        Some(it)
    }

    fn compare_items(&self) {
        let (model, tree) = (&self.model, self.inventory.tree());
        let (claims, owners) = (model.claims(), model.owners());
        let id = |item: &Item| item.id;
        assert_eq!((tree.slot_count(), tree.len()), (model.count, claims.len()));
        assert_eq!(tree.filled_cells(), owners.iter().flatten().count());
        for slot in 0..model.count + 2 {
            let owner = owners.get(slot).and_then(|it| model.items[(*it)?].id);
            assert_eq!(tree.cell_owner(slot).map(id), owner, "cell {slot}");
            assert_eq!(tree.slot(slot).is_some(), claims.contains(&slot));
        }
        for (expected, slot) in model.items.iter().zip(claims) {
            let item = tree.slot(slot).unwrap();
            assert_eq!(Some(item.id), expected.id);
            assert_eq!(item.stack, real(expected.pile));
            assert_eq!(self.inventory.rotation_at(slot).turns(), expected.turns);
            assert_eq!(
                tree.item_cells(item).collect::<Vec<_>>(),
                model.cells(expected)
            );
        }
    }

    fn compare_answers(&mut self) {
        let (kind, slot, other, turns) = (self.kind(), self.slot(), self.slot(), self.rng.u8(..4));
        let (model, it, wanted) = (&self.model, &self.inventory, definition(kind));
        let (stacks, lifted) = (model.stacks(kind), [model.at(slot), model.at(other)]);
        let units = stacks.iter().map(|it| model.items[*it].pile.units).sum();
        let first = stacks.first().map(|it| model.claims()[*it]);
        assert_eq!(it.tree().count_in_slots(wanted), units);
        assert_eq!(it.tree().find_slot(wanted), first);
        assert_eq!(it.tree().find_empty_slot(), model.find_empty_slot());
        assert_eq!(
            it.room(slot, wanted),
            lifted[0].map_or(0, |it| model.room(it, kind))
        );
        assert_eq!(
            it.can_accept(wanted, slot),
            model.takes(kind, slot, model.turns_at(slot), &lifted[..1])
        );
        assert_eq!(
            it.can_place(wanted, slot, turns.into(), Some(other)),
            model.takes(kind, slot, turns, &lifted)
        );
        let placement = it
            .find_placement(wanted)
            .map(|(at, turn)| (at, turn.turns()));
        assert_eq!(placement, model.find_placement(kind));
    }
}

fn play_game(rng: Rng, width: Option<usize>, tally: &mut Tally) {
    let count = width.map_or(6, |width| width * 5);
    let mut game = Game {
        rng,
        model: Model {
            count,
            width,
            ..Model::default()
        },
        inventory: scripted(slots(count, width).into()),
    };
    let mut used_ids = BTreeSet::new();
    for _ in 0..200 {
        if game.rng.u8(..40) == 0 {
            game.change_hooks();
        }
        let call = game.call();
        let _during = During((call, game.model.clone()));
        let before = snapshot(&game.inventory);
        let (succeeded, expected) = (game.run_on_library(call), game.run_on_model(call));
        assert_eq!(succeeded, expected.is_some());
        tally.note_call(&variant(&call), succeeded);

        let has_changed = snapshot(&game.inventory) != before;
        let heard = script(&game.inventory).heard();
        let signals = heard.iter().filter(|it| *it == "changed").count();
        assert_eq!(
            (signals, !heard.is_empty()),
            (has_changed.into(), has_changed)
        );

        game.model = expected.unwrap_or(game.model);
        let id_in = |slot| game.inventory.tree().slot(slot).unwrap().id;
        game.model.adopt_ids(&mut used_ids, id_in);
        game.compare_items();
        game.compare_answers();
        let corners = game.model.items.iter().map(|item| item.corner);
        if !corners.eq(game.model.claims()) {
            tally.note("an item lost its corner");
        }
        if game.model.owners().iter().skip(64).any(Option::is_some) {
            tally.note("an item lay past cell 64");
        }
    }
}

const CALLS: &str = "Add Remove RemoveFromSlot MoveSlot SetSlot Place MoveItem Rotate Resize";

#[test]
fn a_list_behaves_as_the_naive_model() {
    let tally = play(25, |rng, tally| play_game(rng, None, tally));
    tally.assert_both_ways(CALLS);
    tally.assert_reached(&["Reset done"]);
}

#[test]
fn a_grid_behaves_as_the_naive_model() {
    let tally = play(30, |rng, tally| play_game(rng, Some(5), tally));
    tally.assert_both_ways(CALLS);
    tally.assert_reached(&[
        "Reset done",
        "FillGap done",
        "an item lost its corner",
        "an item lay past cell 64",
    ]);
}
