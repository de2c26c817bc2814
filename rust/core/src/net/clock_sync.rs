//! Keeps a client's clock in step with the server's. A steady flow of time costs no bytes.

use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Network;
use crate::commit::{Clock, Moment};
use crate::item::Real;

/// While items age, the time goes along with other news this often, so that clocks do not drift.
const REMINDER_INTERVAL: Duration = Duration::from_secs(10);
/// A reading may be this many seconds behind a client's own without being a jump back.
const LAG_SECONDS: f64 = 2.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ClockReading {
    moment: Moment,
    speed: Real,
    is_paused: bool,
}

/// What one client has been told of the clock.
#[derive(Default)]
pub(super) struct ClockTold {
    discontinuities: Option<u64>,
    at: Duration,
}

impl ClockTold {
    /// The reading that the client needs now, if any. `has_news` if it is sent something anyway.
    pub fn next(&mut self, clock: &Clock, now: Duration, has_news: bool) -> Option<ClockReading> {
        let needs_reminder = has_news && now >= self.at + REMINDER_INTERVAL && clock.is_awaited();
        (self.discontinuities != Some(clock.discontinuities()) || needs_reminder).then(|| {
            (self.discontinuities, self.at) = (Some(clock.discontinuities()), now);
            ClockReading {
                moment: clock.moment(),
                speed: clock.speed().into(),
                is_paused: clock.is_paused(),
            }
        })
    }
}

impl Network {
    /// As a server it sends this clock's time, and as a client it sets it. `None` does neither.
    pub fn set_clock(&self, clock: Option<Rc<Clock>>) {
        self.stop_following_clock();
        self.clock.replace(clock);
    }

    pub(super) fn follow_clock(&self, reading: ClockReading) {
        let Some(clock) = self.clock.borrow().clone() else {
            return;
        };
        let (ours, theirs) = (clock.moment(), reading.moment);
        let lag = LAG_SECONDS * clock.speed().max(1.0);
        match ours.timeline == theirs.timeline && theirs.time.get() > ours.time.get() - lag {
            true => clock.set_moment(theirs),
            false => clock.jump_to(theirs),
        }
        clock.set_speed(reading.speed.get());
        clock.set_paused(reading.is_paused);
        clock.set_following(true);
    }

    pub(super) fn stop_following_clock(&self) {
        self.clock
            .borrow()
            .iter()
            .for_each(|clock| clock.set_following(false));
    }
}
