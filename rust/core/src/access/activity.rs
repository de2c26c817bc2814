//! What a player is busy with: requests that take time, and searching. The server measures both in
//! real time, and a client only shows their progress.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Agent, AgentEvent, RequestNumber};
use crate::commit::Inventory;
use crate::item::{ItemId, Real};
use crate::limits;
use crate::refusal::{Refusal, require};

/// What takes a player time, each with its seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Timers {
    /// The first is running, and the others wait for it.
    requests: Vec<(RequestNumber, Real)>,
    /// A placeholder.
    search: Option<(ItemId, Real)>,
}

#[derive(Default)]
pub(super) struct Activity {
    timers: Timers,
    /// The time of the last tick that concerned it.
    now: Duration,
    request_since: Duration,
    search_since: Duration,
    /// On the server, the item behind the placeholder.
    pub searched: Option<(Inventory, ItemId)>,
}

impl Timers {
    fn running(&self) -> Option<RequestNumber> {
        self.requests.first().map(|(number, _)| *number)
    }
}

fn progress(since: Duration, now: Duration, seconds: Real) -> f64 {
    (now.saturating_sub(since).as_secs_f64() / seconds.get().max(f64::MIN_POSITIVE)).min(1.0)
}

impl Agent {
    /// Its requests that take time: the running one, and then those that wait for it.
    pub fn timed_requests(&self) -> Vec<RequestNumber> {
        self.timers()
            .requests
            .iter()
            .map(|(number, _)| *number)
            .collect()
    }

    /// From 0 to 1, if this request is running.
    pub fn request_progress(&self, number: RequestNumber, now: Duration) -> Option<f64> {
        let activity = self.0.activity.borrow();
        let (_, seconds) = activity
            .timers
            .requests
            .first()
            .filter(|it| it.0 == number)?;
        Some(progress(activity.request_since, now, *seconds))
    }

    /// The placeholder that it is searching, and its progress from 0 to 1.
    pub fn search_progress(&self, now: Duration) -> Option<(ItemId, f64)> {
        let activity = self.0.activity.borrow();
        let (id, seconds) = activity.timers.search?;
        Some((id, progress(activity.search_since, now, seconds)))
    }

    pub(crate) fn timers(&self) -> Timers {
        self.0.activity.borrow().timers.clone()
    }

    pub(crate) fn set_time(&self, now: Duration) {
        self.0.activity.borrow_mut().now = now;
    }

    /// What has just begun is timed from the last [`set_time`](Self::set_time).
    pub(crate) fn set_timers(&self, new: Timers) {
        let mut activity = self.0.activity.borrow_mut();
        let old = std::mem::replace(&mut activity.timers, new.clone());
        let started = new
            .requests
            .first()
            .filter(|_| old.running() != new.running());
        if started.is_some() {
            activity.request_since = activity.now;
        }
        if old.search != new.search {
            activity.search_since = activity.now;
        }
        drop(activity);
        if old.requests != new.requests {
            self.0.prediction.invalidate();
        }
        if let Some(&(number, seconds)) = started {
            self.announce(AgentEvent::Started(number, seconds));
        }
        if old.search != new.search {
            self.announce(AgentEvent::SearchChanged);
        }
    }

    pub(crate) fn stop_activity(&self) {
        self.0.activity.borrow_mut().searched = None;
        self.set_timers(Timers::default());
    }

    pub(crate) fn is_timed(&self, number: RequestNumber) -> bool {
        self.0
            .activity
            .borrow()
            .timers
            .requests
            .iter()
            .any(|it| it.0 == number)
    }

    /// Has a request wait for its turn, or gives the running one a new length.
    pub(crate) fn schedule(&self, number: RequestNumber, seconds: f64) -> Result<(), Refusal> {
        let mut timers = self.timers();
        match timers.requests.iter_mut().find(|it| it.0 == number) {
            Some(known) => known.1 = seconds.into(),
            None => timers.requests.push((number, seconds.into())),
        }
        require(
            timers.requests.len() <= limits::TIMED_REQUESTS,
            Refusal::TooFrequent,
        )?;
        self.set_timers(timers);
        Ok(())
    }

    /// Takes one timed request off its list, or all. Tells whether there was any.
    pub(crate) fn unschedule(&self, number: Option<RequestNumber>) -> bool {
        let mut timers = self.timers();
        let count = timers.requests.len();
        timers
            .requests
            .retain(|it| number.is_some_and(|number| it.0 != number));
        let was_there = timers.requests.len() < count;
        self.set_timers(timers);
        was_there
    }

    /// The seconds that a request has run for, once its time is up.
    pub(crate) fn time_served(&self, number: RequestNumber) -> Option<f64> {
        let activity = self.0.activity.borrow();
        let (_, seconds) = activity
            .timers
            .requests
            .first()
            .filter(|it| it.0 == number)?;
        let served = activity
            .now
            .saturating_sub(activity.request_since)
            .as_secs_f64();
        (served >= seconds.get()).then_some(served)
    }

    pub(super) fn time_searched(&self) -> f64 {
        let activity = self.0.activity.borrow();
        activity
            .now
            .saturating_sub(activity.search_since)
            .as_secs_f64()
    }

    /// For the next item, even if that has come to lie under the same placeholder.
    pub(super) fn restart_search(&self) {
        let mut activity = self.0.activity.borrow_mut();
        activity.search_since = activity.now;
    }

    pub(super) fn set_search(&self, search: Option<(ItemId, Real)>) {
        if search.is_none() {
            self.0.activity.borrow_mut().searched = None;
        }
        if self.0.activity.borrow().timers.search != search {
            self.set_timers(Timers {
                search,
                ..self.timers()
            });
        }
    }
}
