//! Encodes what one client is owed, from the present state and with only what it may see.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Topic;
use super::agents::agent_state;
use super::changes::{Changes, Shown};
use super::feed::Feed;
use super::roster::RosterEntries;
use super::survey::Survey;
use super::watch::{OwnPart, Watch};
use crate::access::{Agent, PeerId, Sight};
use crate::net::directory::Directory;
use crate::net::protocol::{self, Handle, Subject, Update};
use crate::net::snapshot::encode_snapshot;
use crate::net::{NetError, NetProblem};

pub(super) struct UpdateWriter<'a> {
    pub peer: PeerId,
    pub topics: &'a FxHashMap<Subject, Topic>,
    pub directory: &'a Directory,
    pub survey: &'a Survey,
    pub problems: &'a mut Vec<NetProblem>,
}

impl UpdateWriter<'_> {
    /// Only a roster heeds `room`, and may be left behind.
    pub fn write(&mut self, handle: Handle, watch: &mut Watch, room: usize, batch: &mut Vec<u8>) {
        let topic = self.topics.get(&watch.subject);
        let feed = topic.and_then(|it| it.feed.as_deref());
        let (mut changes, mut needs_snapshot) = (
            watch.changes.take(),
            std::mem::take(&mut watch.needs_snapshot),
        );
        if let Some((feed, changes)) = feed.zip(changes.as_mut()).filter(|_| !needs_snapshot) {
            needs_snapshot = write_patch(handle, watch, feed, changes, room, batch).is_err();
        }
        if needs_snapshot {
            let sight = match (
                self.directory.agent(watch.subject),
                feed.zip(topic.and_then(|it| it.sight(self.peer))),
            ) {
                (Some(agent), _) => Some(self.write_agent(handle, &agent, batch)),
                (None, Some((feed, sight))) => {
                    self.write_snapshot(handle, watch, feed, sight, batch)
                }
                (None, None) => None,
            };
            if std::mem::replace(&mut watch.sight, sight).is_some() && sight.is_none() {
                watch.own_part = None;
                protocol::write(batch, &Update::Lost(handle));
                // A player's save must go another way now.
                feed.inspect(|feed| feed.inventory.audience_changed());
            }
        }
        if let Some((feed, changes)) = feed.zip(changes) {
            self.write_fits(handle, watch, feed, &changes, batch);
        }
    }

    /// Tells how much it has written.
    fn write_snapshot(
        &mut self,
        handle: Handle,
        watch: &mut Watch,
        feed: &Feed,
        sight: Sight,
        batch: &mut Vec<u8>,
    ) -> Option<Sight> {
        let (inventory, tree) = (&feed.inventory, feed.inventory.tree());
        let (snapshot, own_part) = match sight {
            Sight::Outward => (
                encode_snapshot(&tree, sight, feed.outward.borrow().values()),
                None,
            ),
            Sight::Searching => {
                let shown: Shown = inventory
                    .items_found_by_peer(self.peer)
                    .into_iter()
                    .map(|it| (it.id, it))
                    .collect();
                (
                    encode_snapshot(&tree, sight, shown.values()),
                    Some(OwnPart::Searched(shown)),
                )
            }
            Sight::Full if inventory.is_roster() => {
                let entries = RosterEntries::new(self.survey.entries_near(self.peer, inventory));
                let present = tree
                    .unordered_items()
                    .filter_map(|it| entries.present(&tree, it.id));
                (
                    encode_snapshot(&tree, sight, present),
                    Some(OwnPart::Roster(entries)),
                )
            }
            Sight::Full => (encode_snapshot(&tree, sight, tree.unordered_items()), None),
        };
        match snapshot {
            Ok(snapshot) => {
                protocol::write(batch, &Update::Snapshot(handle, &snapshot));
                watch.own_part = own_part.map(Box::new);
                Some(sight)
            }
            Err(error) => {
                self.problems.extend(
                    feed.should_complain()
                        .then(|| NetProblem::about(inventory, error)),
                );
                None
            }
        }
    }

    fn write_fits(
        &self,
        handle: Handle,
        watch: &Watch,
        feed: &Feed,
        changes: &Changes,
        batch: &mut Vec<u8>,
    ) {
        let is_shown = |id| match (watch.sight, watch.own_part.as_deref()) {
            (_, Some(OwnPart::Searched(shown))) => shown.contains_key(&id),
            (Some(Sight::Outward), _) => feed.outward.borrow().contains_key(&id),
            (sight, _) => sight.is_some(),
        };
        for fit in changes
            .fits
            .iter()
            .filter(|fit| fit.holds(&feed.inventory.tree()) && is_shown(fit.part))
        {
            let agent = fit.actor.as_ref().and_then(Agent::of);
            let agent = agent.and_then(|agent| self.directory.agents.address_of(&agent));
            protocol::write(
                batch,
                &Update::Fitted {
                    inventory: handle,
                    host: fit.host,
                    part: fit.part,
                    agent,
                },
            );
        }
    }

    fn write_agent(&self, handle: Handle, agent: &Agent, batch: &mut Vec<u8>) -> Sight {
        if let Some(trader) = agent
            .trader()
            .filter(|it| self.peer == agent.peer() && it.view().trade.is_some())
        {
            // An offer that cannot be sent is missing, and so cannot be accepted.
            let offers = trader.displays().each_ref().map(|it| {
                let tree = it.tree();
                encode_snapshot(&tree, Sight::Full, tree.unordered_items()).unwrap_or_default()
            });
            protocol::write(batch, &Update::Offers(offers.each_ref().map(Vec::as_slice)));
        }
        let state = agent_state(agent, self.directory).seen_by(self.peer);
        protocol::write(batch, &Update::Agent(handle, state));
        Sight::Full
    }
}

/// A change that the client may not see costs it no byte.
fn write_patch(
    handle: Handle,
    watch: &mut Watch,
    feed: &Feed,
    changes: &mut Rc<Changes>,
    room: usize,
    batch: &mut Vec<u8>,
) -> Result<(), NetError> {
    let (tree, outward, part) = (
        feed.inventory.tree(),
        feed.outward.borrow(),
        &mut Ok(Vec::new()),
    );
    let patch = match watch.own_part.as_deref_mut() {
        Some(OwnPart::Roster(entries)) => {
            *part = Ok(entries.next_patch(Rc::make_mut(changes), &tree, room)?);
            watch.changes = (!changes.known.is_empty()).then(|| changes.clone());
            &*part
        }
        Some(OwnPart::Searched(shown)) => {
            let shown = &*shown;
            changes.patch(&tree, move |id| shown.get(&id))
        }
        None if watch.sight == Some(Sight::Outward) => changes.patch(&tree, |id| outward.get(&id)),
        None => changes.patch(&tree, |id| tree.item(id)),
    };
    let patch = patch.as_ref().map_err(Clone::clone)?;
    if !patch.is_empty() {
        protocol::write(batch, &Update::Patch(handle, patch));
    }
    Ok(())
}
