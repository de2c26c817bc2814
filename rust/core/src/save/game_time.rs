//! Keeps a game's clock with its own values.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::{SaveError, Saves};
use crate::commit::{Clock, Host, Moment};

/// The most that a crash sets the time back by. Items lose nothing by it: a save from the future of
/// its game loads as if no time had passed.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// The host of the inventory that has the game's own values.
#[derive(Default)]
pub(super) struct GameTime {
    /// What the next text states.
    pub moment: Cell<Option<Moment>>,
    saved_at: Cell<Option<Duration>>,
    discontinuities: Cell<u64>,
    has_moved: Cell<bool>,
}

impl Host for GameTime {}

impl Saves {
    /// Has a game save `clock`, and set it when it [takes over](Self::take_over) or loads a slot.
    pub fn set_clock(&self, clock: Rc<Clock>) {
        self.clock.replace(Some(clock));
    }

    /// `None` while it shows a server's time.
    fn own_clock(&self) -> Option<Rc<Clock>> {
        self.clock
            .borrow()
            .clone()
            .filter(|clock| !clock.is_following())
    }

    fn with_time<T>(&self, body: impl FnOnce(&GameTime) -> T) -> Option<T> {
        let saver = self.values.saver.borrow().clone()?;
        saver.inventory().host_as().map(body)
    }

    /// Sets the clock to the game's saved time, or to the time that all servers share if that is later.
    pub(super) fn resume_time(&self, shared: Option<Moment>) {
        let saved = self.with_time(|time| time.moment.get()).flatten();
        let is_later = |saved: &Moment| {
            shared.is_none_or(|it| it.timeline == saved.timeline && it.time < saved.time)
        };
        self.go_to(saved.filter(is_later).or(shared));
    }

    /// For values that were loaded in mid-game: their time is not the one to go on from.
    pub(super) fn keep_present_time(&self) {
        self.with_time(|time| {
            time.moment
                .set(self.own_clock().map(|clock| clock.moment()))
        });
    }

    /// Runs `load` at the time of a slot, and goes back if that fails.
    pub(super) fn at_time<T>(
        &self,
        moment: Option<Moment>,
        load: impl FnOnce() -> Result<T, SaveError>,
    ) -> Result<T, SaveError> {
        self.note_time(false);
        let before = self.with_time(|time| time.moment.get()).flatten();
        self.go_to(moment);
        load().inspect_err(|_| self.go_to(before))
    }

    /// Without a moment, a new game begins.
    fn go_to(&self, moment: Option<Moment>) {
        let Some(clock) = self.clock.borrow().clone() else {
            return;
        };
        let moment = moment.unwrap_or_else(Moment::new_game);
        self.with_time(|time| time.moment.set(Some(moment)));
        if !clock.is_following() {
            clock.jump_to(moment);
        }
        self.with_time(|time| time.discontinuities.set(clock.discontinuities()));
    }

    /// Has the time written if it has jumped or has not been for long, or else if that `is_due`.
    pub(super) fn note_time(&self, is_due: bool) {
        let (Some(clock), Some(saver)) = (self.own_clock(), self.values.saver.borrow().clone())
        else {
            return;
        };
        let Some(time) = saver.inventory().host_as::<GameTime>() else {
            return;
        };
        // It has been following a server since the last look.
        if time
            .moment
            .get()
            .is_some_and(|own| own.timeline != clock.moment().timeline)
        {
            self.go_to(time.moment.get());
        }
        let (now, moment) = (self.now(), Some(clock.moment()));
        time.has_moved
            .update(|it| it || time.moment.get() != moment);
        time.moment.set(moment);
        let has_jumped =
            time.discontinuities.replace(clock.discontinuities()) != clock.discontinuities();
        let saved_at = time.saved_at.get().unwrap_or(now);
        time.saved_at.set(Some(saved_at));
        if (is_due || has_jumped || now >= saved_at + SAVE_INTERVAL)
            && time.has_moved.replace(false)
        {
            time.saved_at.set(Some(now));
            saver.0.mark_stale();
        }
    }
}
