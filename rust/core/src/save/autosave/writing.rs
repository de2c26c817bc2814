//! Takes groups from their lanes to the store.

use std::time::Duration;

use super::groups::{Failure, GroupId};
use super::lane::{Priority, ReadyGroups, Round};
use super::{Allowance, Autosave, Batch, CROWD_PER_COMMIT, CROWD_PER_TICK, Capture, WriteEvent};
use crate::save::SaveError;
use crate::save::store::{CommitId, Key, KeyWrite};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// A group that changes faster than the budget can capture it is captured in one go, once it has
/// cost this many texts for each key.
const MOST_CAPTURES: usize = 2;

/// Whether a round keeps to the pause after a failure.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::save) enum Pacing {
    Patient,
    AtOnce,
}

impl Autosave {
    /// Comes before each [`tick`](Self::tick), and tells whether that may capture a text.
    pub fn begin_tick(&mut self, now: Duration) -> bool {
        self.now = now;
        self.apply_deadlines();
        self.apply_crowd(CROWD_PER_TICK);
        self.lanes
            .iter()
            .any(|lane| lane.round.is_some() || lane.is_due(now))
    }

    pub fn tick(&mut self, capture: Capture, allowance: &mut Allowance) {
        self.apply_deadlines();
        let is_crowd_written = self.take_completions();
        if !is_crowd_written {
            self.complete_written(CROWD_PER_TICK);
        }
        for priority in [Priority::Prompt, Priority::Bulk] {
            let lane = &mut self.lanes[priority as usize];
            if lane.round.is_none() && lane.is_due(self.now) {
                lane.start_round();
            }
            let had_texts = lane.round.as_ref().is_some_and(|it| it.todo.is_empty());
            self.run_round(priority, Pacing::Patient, capture, allowance);
            match priority {
                Priority::Prompt => self.end_round(priority, usize::MAX),
                // One part at a time, or they might all be completed in the same tick.
                Priority::Bulk if self.commits.values().any(|it| it.priority == priority) => {}
                // A crowd's commit is a tick's work by itself.
                Priority::Bulk if !had_texts && self.ready_bulk() > CROWD_PER_TICK => {}
                Priority::Bulk => self.end_round(priority, CROWD_PER_COMMIT),
            }
        }
        if self.is_blocked(Priority::Prompt) {
            self.commit_ready_bulk();
        }
    }

    /// Writes what waits in the prompt lane, and returns when that has ended. False if the store must
    /// [advance](crate::Store::advance) first.
    pub fn flush_prompt(&mut self, capture: Capture, pacing: Pacing) -> bool {
        self.flush_lanes(&[Priority::Prompt], capture, pacing)
    }

    /// The same for all that is going to be written.
    pub fn flush(&mut self, capture: Capture, pacing: Pacing) -> bool {
        let has_ended = self.flush_lanes(&[Priority::Prompt, Priority::Bulk], capture, pacing);
        self.store.finish();
        has_ended
    }

    /// Why something is not written.
    pub fn first_failure(&self) -> Option<SaveError> {
        Some(self.groups.first_failure()?.error.clone())
    }

    /// Makes all that is going to be written due now, and gives its keys.
    pub fn hurry_all(&mut self) -> Vec<Key> {
        self.apply_deadlines();
        self.apply_crowd(usize::MAX);
        self.lanes.iter_mut().for_each(|lane| lane.hurry(self.now));
        let writing = self
            .keys
            .iter()
            .filter(|(_, it)| it.writing.is_some())
            .map(|(key, _)| key);
        writing.chain(self.groups.due_keys()).cloned().collect()
    }

    /// Moves the key's group to the prompt lane.
    pub fn hurry(&mut self, key: &Key) {
        self.apply_deadlines();
        if let Some(group) = self.groups.schedule(key, self.now, Priority::Prompt) {
            self.enter_lane(group);
        }
    }

    fn flush_lanes(
        &mut self,
        priorities: &[Priority],
        capture: Capture,
        mut pacing: Pacing,
    ) -> bool {
        self.apply_deadlines();
        if priorities.contains(&Priority::Bulk) {
            self.apply_crowd(usize::MAX);
        }
        let is_wanted = |batch: &Batch| priorities.contains(&batch.priority);
        // What fails here is tried again below.
        self.wait_for(is_wanted);
        let mut allowance = Allowance::UNLIMITED;
        loop {
            self.unblock();
            self.has_bystanders = false;
            for &priority in priorities {
                self.lanes[priority as usize].start_round();
                self.run_round(priority, pacing, capture, &mut allowance);
                self.end_round(priority, usize::MAX);
            }
            let is_blocked = priorities.iter().any(|it| self.is_blocked(*it));
            if is_blocked {
                self.commit_ready_bulk();
            }
            let has_ended = self.wait_for(|batch| is_blocked || is_wanted(batch));
            if !has_ended || (!is_blocked && !self.has_bystanders) {
                return has_ended;
            }
            pacing = Pacing::Patient;
        }
    }

    fn ready_bulk(&self) -> usize {
        let round = self.lanes[Priority::Bulk as usize].round.as_ref();
        round.map_or(0, |it| it.ready.groups.len())
    }

    fn is_blocked(&self, priority: Priority) -> bool {
        let mut groups = self.blocked.iter().filter_map(|id| self.groups.get(*id));
        groups.any(|group| group.priority == priority)
    }

    /// A prompt group may share a key with a bulk round, and must not wait for all of that.
    fn commit_ready_bulk(&mut self) {
        if let Some(round) = &mut self.lanes[Priority::Bulk as usize].round {
            let ready = std::mem::take(&mut round.ready);
            self.commit(Priority::Bulk, ready);
        }
    }

    /// False if the store cannot be waited for.
    fn wait_for(&mut self, is_wanted: impl Fn(&Batch) -> bool) -> bool {
        while self.commits.values().any(&is_wanted) {
            let unfinished = self.commits.len();
            if !self.commits.values().any(|it| it.is_written) {
                self.store.wait();
            }
            self.take_completions();
            self.complete_written(usize::MAX);
            if self.commits.len() == unfinished {
                return false;
            }
        }
        true
    }

    fn run_round(
        &mut self,
        priority: Priority,
        pacing: Pacing,
        capture: Capture,
        allowance: &mut Allowance,
    ) {
        let Some(mut round) = self.lanes[priority as usize].round.take() else {
            return;
        };
        while let Some(&id) = round.todo.front() {
            // One that has been hurried since is in the other lane too.
            let is_ours = self
                .groups
                .get(id)
                .is_some_and(|it| it.priority == priority);
            if is_ours && !self.prepare(id, &mut round, pacing, capture, allowance) {
                break;
            }
            round.todo.pop_front();
            round.front_captures = 0;
        }
        self.lanes[priority as usize].round = Some(round);
    }

    /// Commits up to `most` groups of a round that has all its texts.
    fn end_round(&mut self, priority: Priority, most: usize) {
        let lane = &mut self.lanes[priority as usize];
        if let Some(mut round) = lane.round.take_if(|round| round.todo.is_empty()) {
            let part = round.ready.take(most);
            lane.round = (!round.ready.groups.is_empty()).then_some(round);
            self.commit(priority, part);
        }
    }

    /// Captures a group for the round, or puts it off. False if the budget ran out first.
    fn prepare(
        &mut self,
        id: GroupId,
        round: &mut Round,
        pacing: Pacing,
        capture: Capture,
        allowance: &mut Allowance,
    ) -> bool {
        let Some(group) = self.groups.get(id) else {
            return true;
        };
        if pacing == Pacing::Patient && group.not_before > self.now {
            self.enter_lane(id);
            return true;
        }
        if group
            .keys
            .iter()
            .any(|key| self.keys[key].writing.is_some())
        {
            self.blocked.push(id);
            return true;
        }
        let is_overdue = round.front_captures >= MOST_CAPTURES * group.keys.len();
        let mut may_go_on = true;
        for key in &group.keys {
            let Some(state) = self.keys.get_mut(key).filter(|state| state.is_stale) else {
                continue;
            };
            if !may_go_on {
                return false;
            }
            match capture(key) {
                Ok(text) => (state.is_stale, state.captured) = (false, Some(text)),
                Err(error) => {
                    let culprit = Some(key.clone());
                    self.hold_back(id, Failure { error, culprit });
                    return true;
                }
            }
            round.front_captures += 1;
            may_go_on = allowance.spend() || is_overdue;
        }
        self.take_into(id, round);
        // The group is gone, so the next visit passes over it.
        may_go_on || round.todo.len() == 1
    }

    fn take_into(&mut self, id: GroupId, round: &mut Round) {
        let Some(group) = self.groups.remove(id) else {
            return;
        };
        let mut written = Vec::new();
        for key in group.keys {
            match self
                .keys
                .get_mut(&key)
                .filter(|state| state.captured.is_some())
            {
                Some(state) => {
                    state.writing = state.captured.take();
                    state.ledger_writing = state.ledger.len();
                    written.push(KeyWrite {
                        key,
                        revision: state.revision,
                        text: state.writing.clone().flatten(),
                        ledger: state.ledger.clone(),
                    });
                }
                None => self.release_if_saved(&key),
            }
        }
        // A key that has failed before would take all others down with it.
        match group.failure.and_then(|failure| failure.culprit) {
            Some(_) => {
                let mut alone = ReadyGroups::default();
                alone.push(written);
                self.commit(group.priority, alone);
            }
            None => round.ready.push(written),
        }
    }

    pub(super) fn hold_back(&mut self, id: GroupId, failure: Failure) {
        let Some(group) = self.groups.get_mut(id) else {
            return;
        };
        if !std::mem::replace(&mut group.is_reported, true) {
            let event = |key: &Key| (key.clone(), WriteEvent::Failed(failure.told_to(key)));
            self.events.extend(group.keys.iter().map(event));
        }
        (group.failure, group.not_before) =
            (Some(failure), self.now.saturating_add(RETRY_INTERVAL));
        self.enter_lane(id);
    }

    fn commit(&mut self, priority: Priority, ReadyGroups { groups, writes }: ReadyGroups) {
        if !writes.is_empty() {
            self.last_commit += 1;
            let id = CommitId(self.last_commit);
            let batch = Batch {
                priority,
                groups: groups.into(),
                is_written: false,
            };
            self.commits.insert(id, batch);
            self.store.commit(id, writes);
        }
    }
}
