//! Game code that panics leaves nothing behind that affects later calls.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::*;

/// Vetoes every player, and panics once where it is told to.
#[derive(Default)]
struct Faulty {
    panics_in_hook: Cell<bool>,
    panics_in_listener: Cell<bool>,
    changes: Cell<usize>,
}

struct Shared(Rc<Faulty>);

fn panic_once(flag: &Cell<bool>) {
    if flag.take() {
        resume_unwind(Box::new(()));
    }
}

impl Host for Shared {
    fn can_request(
        &self,
        _: &Actor,
        _: &str,
        _: Option<&Portion>,
        _: Option<&Location>,
    ) -> Result<(), Refusal> {
        panic_once(&self.0.panics_in_hook);
        Err(Refusal::NotAllowed)
    }

    fn announce(&self, _: &Inventory, event: Event<'_>) {
        panic_once(&self.0.panics_in_listener);
        let is_change = matches!(event, Event::Changed);
        self.0
            .changes
            .update(|count| count + usize::from(is_change));
    }
}

fn faulty() -> (Rc<Faulty>, Inventory) {
    let game = Rc::new(Faulty::default());
    (game.clone(), Inventory::with_host(list(2), Shared(game)))
}

#[track_caller]
fn panics<T>(call: impl FnOnce() -> T) {
    assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
}

#[test]
fn after_a_panic_in_a_request_the_game_is_neither_busy_nor_taken_for_the_player() {
    let (game, inventory) = faulty();
    let agent = Agent::new(Standalone);
    agent.set_own(vec![inventory.clone()]);
    let (target, mode) = (inventory.clone(), SortMode::Name);
    let sort = request::Sort {
        options: SortOptions::default(),
        target,
        parent: ROOT,
        mode,
    };

    game.panics_in_hook.set(true);
    panics(|| agent.execute(PeerId::SERVER, &sort.into()));

    assert_eq!(inventory.add(&COIN, &Data::default(), 1), Ok(1));
}

#[test]
fn after_a_panic_in_a_listener_later_changes_are_announced() {
    let (game, inventory) = faulty();
    game.panics_in_listener.set(true);
    panics(|| inventory.add(&COIN, &Data::default(), 1));

    inventory.add(&COIN, &Data::default(), 1).unwrap();

    assert_eq!((game.changes.get(), total(&inventory, &COIN)), (1, 2));
}

#[test]
fn a_panic_in_a_transaction_undoes_and_closes_it() {
    let (_, inventory) = faulty();
    panics(|| {
        transaction::<(), Refusal>(|| {
            inventory.add(&COIN, &Data::default(), 1)?;
            resume_unwind(Box::new(()))
        })
    });
    assert_eq!((is_changing(), total(&inventory, &COIN)), (false, 0));
}
