//! Turns a tick's changes into frames, with only what each peer may see.

use std::cell::LazyCell;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::feed::Feed;
use super::session::{Job, Session};
use super::{Server, Topic, session_of};
use crate::access::{Agent, PeerId, Sight};
use crate::net::directory::Directory;
use crate::net::protocol::{self, AgentState, Dealings, Handle, Subject, Update};
use crate::net::snapshot::encode_snapshot;
use crate::net::{Address, Frame, NetError, NetProblem};

impl Server {
    /// At most one frame for each peer that `is_ready`.
    pub fn publish(
        &mut self,
        directory: &Directory,
        now: Duration,
        is_ready: impl Fn(PeerId) -> bool,
    ) -> Vec<(PeerId, Frame)> {
        for address in self.dirty_feeds.take() {
            self.publish_changes(address, directory);
        }
        self.publish_agents(directory);
        let clients = self.peers.len();
        let (mut frames, mut overloaded) = (Vec::new(), Vec::new());
        for (&id, peer) in &mut self.peers {
            let Some(session) = &mut peer.session else {
                if peer.is_owed_farewell && is_ready(id) {
                    peer.is_owed_farewell = false;
                    frames.push((id, Frame::farewell()));
                }
                continue;
            };
            session.end_tick();
            while let Some(job) = session.next_job() {
                match job {
                    Job::Batch(batch) => session.stream.push_batch(&batch),
                    Job::Save(update) => session.send(&Update::Save(update)),
                    Job::Refresh(handle) => {
                        let problem = session.send_state(id, handle, &mut self.topics, directory);
                        self.problems.extend(problem);
                    }
                }
            }
            if session.has_due_frame(now, clients) && is_ready(id) {
                frames.push((id, session.next_frame(now)));
            }
            overloaded.extend(session.is_overloaded().then_some(id));
        }
        for id in overloaded {
            self.dismiss_if_overloaded(id);
        }
        frames
    }

    fn publish_changes(&mut self, address: Address, directory: &Directory) {
        let Some(topic) = self.topics.get_mut(&Subject::Inventory(address)) else {
            return;
        };
        let Some((feed, changes)) =
            (topic.feed.as_ref()).and_then(|it| Some((it, it.take_changes()?)))
        else {
            return;
        };
        let outward = feed.outward_patch();
        let full = LazyCell::new(|| feed.full_patch(&changes));
        let tree = feed.inventory.tree();
        for (&peer, watch) in &mut topic.watchers {
            let Some(session) = session_of(&mut self.peers, peer) else {
                continue;
            };
            let Some(sight) = feed.sight(peer) else {
                session.refresh(watch);
                continue;
            };
            let (patch, needs_snapshot) = match sight {
                Sight::Full => (&*full, changes.new_layout || changes.new_overflow),
                Sight::Outward => (&outward, changes.new_layout),
            };
            let was_watching = watch.sight.is_some();
            let can_patch = watch.sight == Some(sight) && !watch.is_due && !needs_snapshot;
            match patch {
                Ok(patch) if can_patch => session.patch(watch, patch),
                _ => session.refresh(watch),
            }
            for fit in changes.fits.iter().filter(|fit| fit.holds(&tree)) {
                if was_watching && (sight == Sight::Full || feed.shows_outwardly(fit.part)) {
                    let agent = fit.actor.as_ref().and_then(Agent::of);
                    session.close_with(&Update::Fitted {
                        inventory: watch.handle,
                        host: fit.host,
                        part: fit.part,
                        agent: agent.and_then(|agent| directory.agents.address_of(&agent)),
                    });
                }
            }
        }
    }

    fn publish_agents(&mut self, directory: &Directory) {
        for (address, agent) in directory.agents.iter() {
            // Even if nobody watches, or its player would hear of it after their next join.
            let ending = agent.trader().and_then(|it| it.take_ending());
            let Some(topic) = self.topics.get_mut(&Subject::Agent(address)) else {
                continue;
            };
            let new = agent_state(agent, directory);
            if let Some(outcome) = ending
                && let Some(watch) = topic.watchers.get(&agent.peer())
                && let Some(session) = session_of(&mut self.peers, agent.peer())
            {
                session.close_with(&Update::TradeEnded(watch.handle, outcome));
            }
            if topic.agent.as_ref() == Some(&new) {
                continue;
            }
            let old = topic.agent.replace(new.clone());
            for (&peer, watch) in &mut topic.watchers {
                let is_news = old.as_ref().map(|old| old.seen_by(peer)) != Some(new.seen_by(peer));
                if let Some(session) = session_of(&mut self.peers, peer).filter(|_| is_news) {
                    session.refresh(watch);
                }
            }
        }
    }
}

impl Session {
    fn send(&mut self, update: &Update) {
        self.stream.push_batch(&protocol::encode(update));
    }

    /// Sends the whole state of what is watched, or says that there is none any more.
    fn send_state(
        &mut self,
        peer: PeerId,
        handle: Handle,
        topics: &mut FxHashMap<Subject, Topic>,
        directory: &Directory,
    ) -> Option<NetProblem> {
        let subject = *self.watches.get(&handle)?;
        let topic = topics.get_mut(&subject)?;
        let mut problem = None;
        let sight = if let Some(agent) = directory.agent(subject) {
            let state = agent_state(&agent, directory).seen_by(peer);
            let mut batch = Vec::new();
            if let Some(trader) = agent
                .trader()
                .filter(|it| peer == agent.peer() && it.view().trade.is_some())
            {
                // An offer that cannot be sent is missing, and so cannot be accepted.
                let lanes = trader
                    .displays()
                    .each_ref()
                    .map(|it| encode_snapshot(&it.tree(), Sight::Full).unwrap_or_default());
                protocol::write(
                    &mut batch,
                    &Update::Offers(lanes.each_ref().map(|it| it.each_ref().map(Vec::as_slice))),
                );
            }
            protocol::write(&mut batch, &Update::Agent(handle, state));
            self.stream.push_batch(&batch);
            Some(Sight::Full)
        } else if let Some(feed) = &topic.feed {
            (self.send_snapshot(peer, handle, feed)).unwrap_or_else(|error| {
                let is_news = feed.should_complain();
                problem = is_news.then(|| NetProblem::about(&feed.inventory, error));
                None
            })
        } else {
            None
        };
        let watch = topic.watchers.get_mut(&peer)?;
        watch.is_due = false;
        if std::mem::replace(&mut watch.sight, sight).is_some() && sight.is_none() {
            self.send(&Update::Lost(handle));
            // A player's save must go another way now.
            topic
                .feed
                .iter()
                .for_each(|feed| feed.inventory.audience_changed());
        }
        problem
    }

    /// Tells how much it has sent.
    fn send_snapshot(
        &mut self,
        peer: PeerId,
        handle: Handle,
        feed: &Feed,
    ) -> Result<Option<Sight>, NetError> {
        let Some(sight) = feed.sight(peer) else {
            return Ok(None);
        };
        let lanes = encode_snapshot(&feed.inventory.tree(), sight)?;
        let lengths = lanes.each_ref().map(Vec::len);
        self.stream.push_snapshot(lanes);
        self.send(&Update::Snapshot(handle, lengths));
        Ok(Some(sight))
    }
}

fn agent_state(agent: &Agent, directory: &Directory) -> AgentState {
    let loot = agent.loot();
    let trading = agent.trader().map(|it| it.view()).unwrap_or_default();
    let dealings = Dealings {
        purchases: agent.purchases(),
        trading: trading.rename(|agent| directory.agents.address_of(&agent)),
    };
    AgentState {
        peer: agent.peer(),
        alive: agent.is_alive(),
        loot: loot.and_then(|loot| directory.inventories.address_of(&loot)),
        dealings: (dealings != Dealings::default()).then(|| Box::new(dealings)),
    }
}

impl AgentState {
    fn seen_by(&self, peer: PeerId) -> Self {
        match peer == self.peer {
            true => self.clone(),
            false => Self {
                loot: None,
                dealings: None,
                ..*self
            },
        }
    }
}
