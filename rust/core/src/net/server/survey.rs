//! Keeps track of what is in each client's interest. Without one, it looks at nothing.

use std::rc::Rc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::watch::{OwnPart, Urgency};
use super::{Server, session_of};
use crate::access::PeerId;
use crate::commit::{Inventory, Whereabouts};
use crate::item::{Item, ItemId};
use crate::net::Interest;
use crate::net::directory::Directory;
use crate::net::protocol::Subject;

/// Between two looks at where the players are.
const PLAYER_INTERVAL: Duration = Duration::from_millis(100);
/// Every watched inventory is looked at in this time, a few in each tick.
const ROUND: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Survey {
    interest: Interest,
    eyes: FxHashMap<PeerId, SmallVec<[Whereabouts; 1]>>,
    next_look: Duration,
    /// What is left of this round, which began with `round_size` subjects.
    round: Vec<Subject>,
    round_size: usize,
    round_end: Duration,
    /// One more round must undo what a former interest has left out.
    was_limited: bool,
}

impl Survey {
    fn is_limited(&self) -> bool {
        self.interest != Interest::Everything
    }

    pub fn place_of(&self, inventory: &Inventory, entry: Option<&Item>) -> Whereabouts {
        match self.is_limited() && !inventory.ignores_interest() {
            true => inventory.host().whereabouts(entry),
            false => Whereabouts::default(),
        }
    }

    pub fn covers(&self, peer: PeerId, place: &Whereabouts, was_near: impl Fn() -> bool) -> bool {
        self.interest.covers(self.eyes_of(peer), place, was_near)
    }

    /// The entries of a roster that a new watcher gets; `None` for all.
    pub fn entries_near(&self, peer: PeerId, roster: &Inventory) -> Option<FxHashSet<ItemId>> {
        self.is_limited()
            .then(|| self.select(peer, &self.places_in(roster), &FxHashSet::default()))
    }

    fn eyes_of(&self, peer: PeerId) -> &[Whereabouts] {
        self.eyes.get(&peer).map_or(&[], |eyes| eyes)
    }

    fn places_in(&self, roster: &Inventory) -> Vec<(ItemId, Whereabouts)> {
        let tree = roster.tree();
        tree.unordered_items()
            .map(|it| (it.id, self.place_of(roster, Some(it))))
            .collect()
    }

    fn select(
        &self,
        peer: PeerId,
        places: &[(ItemId, Whereabouts)],
        old: &FxHashSet<ItemId>,
    ) -> FxHashSet<ItemId> {
        let eyes = self.eyes_of(peer);
        let near = places
            .iter()
            .filter(|(id, place)| self.interest.covers(eyes, place, || old.contains(id)));
        near.map(|(id, _)| *id).collect()
    }

    pub fn look_at_players(&mut self, interest: Interest, directory: &Directory, now: Duration) {
        let is_due =
            std::mem::replace(&mut self.interest, interest) != interest || now >= self.next_look;
        if is_due && self.is_limited() {
            (self.next_look, self.was_limited) = (now + PLAYER_INTERVAL, true);
            self.eyes.clear();
            for (_, agent) in directory.agents.iter() {
                self.eyes
                    .entry(agent.peer())
                    .or_default()
                    .push(agent.host().whereabouts());
            }
        }
    }
}

impl Server {
    /// The tick's changes must have been handed out, since it reads the present state.
    pub(super) fn review_interest(&mut self, now: Duration) {
        let survey = &mut self.survey;
        if survey.round.is_empty() && now >= survey.round_end && survey.was_limited {
            survey.round.extend(self.topics.keys());
            (survey.round_size, survey.round_end) = (survey.round.len(), now + ROUND);
            survey.was_limited = survey.is_limited();
        }
        if survey.round.is_empty() {
            return;
        }
        let time_left = survey.round_end.saturating_sub(now).div_duration_f64(ROUND);
        let left = (survey.round_size as f64 * time_left) as usize;
        for subject in survey.round.split_off(left.min(survey.round.len())) {
            self.review_topic(subject);
        }
    }

    fn review_topic(&mut self, subject: Subject) -> Option<()> {
        let (topic, survey) = (self.topics.get_mut(&subject)?, &self.survey);
        let feed = topic.feed.as_ref()?;
        let inventory = &feed.inventory;
        let (place, tree) = (survey.place_of(inventory, None), inventory.tree());
        let places = std::cell::LazyCell::new(|| survey.places_in(inventory));
        let is_roster = inventory.is_roster();
        for (&peer, watcher) in &mut topic.watchers {
            let was_near = watcher.is_near;
            watcher.is_near = survey.covers(peer, &place, || was_near);
            let has_crossed = watcher.is_near != was_near && !watcher.is_at_hand;
            if !(has_crossed || is_roster && watcher.is_near) {
                continue;
            }
            let Some(session) = session_of(&mut self.peers, peer) else {
                continue;
            };
            session.update_watch(watcher.handle, Urgency::Background, |watch| {
                match watch.own_part.as_deref_mut() {
                    Some(OwnPart::Roster(entries)) if !has_crossed => {
                        match (&entries.near, survey.is_limited()) {
                            (Some(old), true) => {
                                let changes =
                                    entries.move_interest(survey.select(peer, &places, old), &tree);
                                watch.owe(&Rc::new(changes), feed);
                            }
                            (None, false) => {}
                            _ => watch.needs_snapshot = true,
                        }
                    }
                    _ => watch.needs_snapshot |= has_crossed,
                }
            });
        }
        Some(())
    }
}
