//! Game time, and which inventories wait for it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

use super::Inventory;
use super::inventory::WeakInventory;
use crate::item::Real;
use crate::limits;
use crate::tree::AlarmTime;

/// One moment of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moment {
    /// Tells one game's time from another's. Between two games, no time passes.
    pub timeline: u32,
    /// Seconds since the game began.
    pub time: Real,
}

/// Why a game may not change its [`Clock`] in that way.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum ClockError {
    /// It follows a server.
    #[error("only the server can change the time")]
    NotAuthority,
    /// The number is negative, infinite or NaN.
    #[error("it needs a finite number that is 0 or more, and got {0}")]
    BadNumber(f64),
    /// The number is past a limit.
    #[error("it takes {most:.0} at most, and got {number:?}")]
    TooLarge {
        /// What was given.
        number: f64,
        /// The greatest that would do.
        most: f64,
    },
}

/// An inventory's place among those that wait: when it is due, and who it is.
pub(super) type Alarm = (AlarmTime, usize);

/// The time of one game. It costs nothing for an inventory until something is due in it.
#[derive(Debug)]
pub struct Clock {
    timeline: Cell<u32>,
    time: Cell<f64>,
    speed: Cell<f64>,
    is_paused: Cell<bool>,
    is_following: Cell<bool>,
    /// Counts what a steady flow would not foresee, which clients must be told.
    discontinuities: Cell<u64>,
    /// Every inventory that names a game time or has a service. One with nothing due waits for ever.
    alarms: RefCell<BTreeMap<Alarm, WeakInventory>>,
}

impl Default for Clock {
    /// At 0, on a timeline of its own.
    fn default() -> Self {
        Self {
            timeline: Cell::new(Moment::new_game().timeline),
            time: Cell::new(0.0),
            speed: Cell::new(1.0),
            is_paused: Cell::new(false),
            is_following: Cell::new(false),
            discontinuities: Cell::new(0),
            alarms: RefCell::default(),
        }
    }
}

impl Moment {
    /// The start of a timeline that no other game has.
    pub fn new_game() -> Self {
        Self {
            timeline: RandomState::new().hash_one(()) as u32,
            time: Real::default(),
        }
    }
}

impl Clock {
    /// Seconds since the game began.
    pub fn time(&self) -> f64 {
        self.time.get()
    }

    /// The time, and whose it is.
    pub fn moment(&self) -> Moment {
        Moment {
            timeline: self.timeline.get(),
            time: self.time().into(),
        }
    }

    /// Game seconds for each real one.
    pub fn speed(&self) -> f64 {
        self.speed.get()
    }

    /// Time never runs backwards, so under 0 counts as 0.
    pub fn set_speed(&self, speed: f64) {
        self.speed.set(Real::from(speed).get().max(0.0));
        self.note_discontinuity();
    }

    /// Whether the game may [set](Self::set_speed) this speed.
    pub fn check_speed(&self, speed: f64) -> Result<(), ClockError> {
        self.check_number(speed, limits::CLOCK_SPEED)
    }

    /// Whether the game may [skip](Self::advance) this many seconds.
    pub fn check_advance(&self, seconds: f64) -> Result<(), ClockError> {
        self.check_number(seconds, (limits::GAME_SECONDS - self.time()).max(0.0))
    }

    fn check_number(&self, number: f64, most: f64) -> Result<(), ClockError> {
        match number {
            _ if self.is_following() => Err(ClockError::NotAuthority),
            0.0..=f64::MAX if number > most => Err(ClockError::TooLarge { number, most }),
            0.0..=f64::MAX => Ok(()),
            _ => Err(ClockError::BadNumber(number)),
        }
    }

    /// Whether it stands still, whatever its speed.
    pub fn is_paused(&self) -> bool {
        self.is_paused.get()
    }

    /// See [`is_paused`](Self::is_paused).
    pub fn set_paused(&self, is_paused: bool) {
        if self.is_paused.replace(is_paused) != is_paused {
            self.note_discontinuity();
        }
    }

    /// Whether a server sets its time, speed and pauses.
    pub fn is_following(&self) -> bool {
        self.is_following.get()
    }

    pub(crate) fn set_following(&self, is_following: bool) {
        self.is_following.set(is_following);
    }

    /// Whether any inventory depends on it.
    pub(crate) fn is_awaited(&self) -> bool {
        !self.alarms.borrow().is_empty()
    }

    /// How often it has jumped, been paused or resumed, or been given a speed.
    pub fn discontinuities(&self) -> u64 {
        self.discontinuities.get()
    }

    pub(crate) fn note_discontinuity(&self) {
        self.discontinuities.update(|count| count + 1);
    }

    pub(crate) fn set_moment(&self, moment: Moment) {
        self.timeline.set(moment.timeline);
        self.time.set(moment.time.get());
    }

    pub(crate) fn add_seconds(&self, seconds: f64) {
        self.time
            .set(Real::from(self.time() + Real::from(seconds).get().max(0.0)).get());
    }

    /// The inventories whose alarms are at `time` or before.
    pub(crate) fn waiting_until(&self, time: f64) -> Vec<Inventory> {
        let mut alarms = self.alarms.borrow_mut();
        let due = ..=(AlarmTime(time), usize::MAX);
        alarms
            .extract_if(due, |_, it| it.upgrade().is_none())
            .for_each(drop);
        alarms
            .range(due)
            .filter_map(|(_, it)| it.upgrade())
            .collect()
    }
}

impl Inventory {
    /// The game time, as its host tells it.
    pub fn now(&self) -> f64 {
        self.moment().map_or(0.0, |moment| moment.time.get())
    }

    pub(crate) fn moment(&self) -> Option<Moment> {
        self.host().moment()
    }

    /// For a host that could not reach its clock when the items came.
    pub fn join_clock(&self) {
        self.set_alarm(f64::NEG_INFINITY);
    }

    /// Has its clock wake it when its next item spoils or its service is due, and not before `earliest`.
    #[inline]
    pub(crate) fn set_alarm(&self, earliest: f64) {
        if self.alarm().get().is_some() || self.depends_on_time() {
            self.move_alarm(earliest);
        }
    }

    #[inline]
    fn depends_on_time(&self) -> bool {
        self.tree().has_dates() || self.has_service()
    }

    #[inline(never)]
    fn move_alarm(&self, earliest: f64) {
        let tree = self.tree();
        // A replica waits for the server's word.
        let service = self.service().filter(|_| !self.is_replica());
        let times = [
            tree.next_spoil_time(),
            service.and_then(|it| it.due(tree.own_state())),
        ];
        let time = times
            .into_iter()
            .flatten()
            .fold(f64::INFINITY, f64::min)
            .max(earliest);
        // A copy that is only for show follows its original.
        let is_live = !self.is_closed() && self.gate() != super::Gate::ReadOnly;
        let alarm = (self.depends_on_time() && is_live).then(|| (AlarmTime(time), self.address()));
        if alarm != self.alarm().get()
            && let Some(clock) = self.host().clock()
        {
            if self.alarm().get().is_none() {
                self.host().awaits_clock(self);
            }
            let mut alarms = clock.alarms.borrow_mut();
            self.alarm()
                .replace(alarm)
                .and_then(|old| alarms.remove(&old));
            alarms.extend(alarm.map(|alarm| (alarm, self.downgrade())));
        }
    }
}
