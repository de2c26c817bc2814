//! Time passes: items spoil, and services do what is due.

use super::replacing::Replacement;
use crate::commit::{self, Clock, Inventory, Moment};
use crate::item::{Decay, Item, Stack};
use crate::refusal::Refusal;
use crate::tree::{Edit, Leftovers};

/// What spoils into something that spoils, and so on, is followed this far in one step. Items that
/// turn into each other would never end.
const GENERATIONS: usize = 16;
/// The game seconds until an inventory that could not change is tried again.
const RETRY_SECONDS: f64 = 1.0;

impl Clock {
    /// Lets `seconds` of real time pass, at its speed.
    pub fn tick(&self, seconds: f64) {
        if !self.is_paused() {
            self.add_seconds(seconds * self.speed());
        }
        self.wake_what_is_due();
    }

    /// Skips `seconds` of game time, as for a night's sleep.
    pub fn advance(&self, seconds: f64) {
        self.add_seconds(seconds);
        self.note_discontinuity();
        self.wake_what_is_due();
    }

    /// Goes to another moment, as when a game is loaded or a server is joined. No time passes for
    /// this peer's own items.
    pub fn jump_to(&self, moment: Moment) {
        let shift = moment.time.get() - self.time();
        self.set_moment(moment);
        self.note_discontinuity();
        // As one change, or a handler could add an item that is then shifted too.
        let _ = commit::atomically(|| {
            let waiting = self.waiting_until(f64::INFINITY);
            for inventory in waiting.iter().filter(|it| !it.is_replica()) {
                // Only a hook is refused, and that cannot set the clock.
                let shift = || commit::atomically(|| inventory.shift_times(shift));
                let _ = inventory.regardless_of_save(shift);
            }
            Ok(())
        });
    }

    /// What spoils inside a transaction could be undone with it, so that waits for the next tick.
    fn wake_what_is_due(&self) {
        if commit::is_changing() {
            return;
        }
        for inventory in self.waiting_until(self.time()) {
            let now = self.time();
            let wake = || match inventory.service() {
                Some(service) => service.wake(&inventory, now),
                None => inventory.change(|| inventory.spoil(now)),
            };
            match commit::act_as(None, wake) {
                Ok(()) => inventory.join_clock(),
                Err(_) => inventory.set_alarm(now + RETRY_SECONDS),
            }
        }
    }
}

impl Inventory {
    /// Replaces what has spoiled by now, without waiting for its clock's next tick.
    pub fn spoil_now(&self) -> Result<(), Refusal> {
        self.change(|| self.spoil(self.now()))
    }

    pub(crate) fn spoil(&self, now: f64) -> Result<(), Refusal> {
        let mut leftovers = Leftovers::default();
        for generation in 1..=GENERATIONS {
            let spoiled = self.tree().spoiled_by(now);
            if spoiled.is_empty() {
                break;
            }
            let dated = |due: f64| if generation == GENERATIONS { now } else { due };
            let replacement = |stack: &Stack| {
                let due = stack.spoils_at().filter(|at| *at <= now)?;
                let lifespan = stack.definition.abilities().perishable.as_ref()?;
                Some(Replacement::at_end_of(lifespan, dated(due)))
            };
            for id in spoiled {
                // The container that it was in may have spoiled first, and moved it.
                let Some(item) = self.tree().item(id).cloned() else {
                    continue;
                };
                let replaced = match replacement(&item.stack) {
                    Some(replacement) => self.replace_item(&item, &replacement, &mut leftovers),
                    None => self.replace_rounds(&item, replacement, &mut leftovers),
                };
                replaced.or_else(|_| self.leave_spoiled(item, now))?;
            }
        }
        self.keep_leftovers(leftovers)
    }

    /// It waits as it is, and is tried again when it next moves.
    fn leave_spoiled(&self, mut item: Item, now: f64) -> Result<(), Refusal> {
        let stop = |decay: Decay, lifetime| match decay.spoils_at(lifetime) {
            Some(due) if due <= now => Decay::new(0.0, now, Some(0.0)),
            _ => decay,
        };
        item.stack.change_decay(now, &stop);
        let mut edit = Edit::default();
        edit.put(item);
        commit::write(self, edit)
    }

    fn shift_times(&self, shift: f64) -> Result<(), Refusal> {
        let mut edit = self.tree().shift_times(shift)?;
        let mut state = self.own_state_to_save();
        state.change(|it| it.times().for_each(|time| time.shift(shift)));
        edit.own_state = Some(state);
        commit::write(self, edit)
    }
}
