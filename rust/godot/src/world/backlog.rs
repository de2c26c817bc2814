//! Spreads the making of a joining client's world items over frames.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use godot::classes::Engine;
use godot::prelude::*;
use ns_backpack_core::ItemId;

/// With their looks and shapes, these take about half a frame.
const MOST_IN_A_FRAME: usize = 100;

/// The entries of one spawner that have no node yet.
#[derive(Default)]
pub struct Backlog {
    waiting: RefCell<BTreeSet<ItemId>>,
    /// A frame, and how many have had their turn in it.
    turns: Cell<(u64, usize)>,
    /// Something is going to call [`take_turns`](Self::take_turns).
    is_due: Cell<bool>,
}

impl Backlog {
    /// Whether its node may be made now. Otherwise it waits.
    pub fn admits(&self, id: ItemId) -> bool {
        let is_admitted = self.waiting.borrow().is_empty() && self.take_turn();
        if !is_admitted {
            self.waiting.borrow_mut().insert(id);
        }
        is_admitted
    }

    /// Whether the caller must see to a later call of [`take_turns`](Self::take_turns).
    pub fn needs_another_frame(&self) -> bool {
        !self.waiting.borrow().is_empty() && !self.is_due.replace(true)
    }

    /// Those that may be made in this frame, oldest first.
    pub fn take_turns(&self) -> Vec<ItemId> {
        self.is_due.set(false);
        let mut waiting = self.waiting.borrow_mut();
        std::iter::from_fn(|| self.take_turn().then(|| waiting.pop_first())?).collect()
    }

    fn take_turn(&self) -> bool {
        let (frame, (then, taken)) = (Engine::singleton().get_process_frames(), self.turns.get());
        let taken = if then == frame { taken } else { 0 };
        self.turns.set((frame, taken + 1));
        taken < MOST_IN_A_FRAME
    }
}
