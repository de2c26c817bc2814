//! Tells clients of the agents that they watch.

use super::watch::Urgency;
use super::{Server, session_of};
use crate::access::{Agent, PeerId};
use crate::net::directory::Directory;
use crate::net::protocol::{AgentState, Dealings, Subject, Update};

impl Server {
    pub(super) fn publish_agents(&mut self, directory: &Directory) {
        for (address, agent) in directory.agents.iter() {
            // Even if nobody watches, or its player would hear of it after their next join.
            let ending = agent.trader().and_then(|it| it.take_ending());
            let Some(topic) = self.topics.get_mut(&Subject::Agent(address)) else {
                continue;
            };
            let new = agent_state(agent, directory);
            if let Some(outcome) = ending
                && let Some(watcher) = topic.watchers.get(&agent.peer())
                && let Some(session) = session_of(&mut self.peers, agent.peer())
            {
                session.close_with(&Update::TradeEnded(watcher.handle, outcome));
            }
            if topic.agent.as_ref() == Some(&new) {
                continue;
            }
            // Only its own peer hears of more than this.
            let is_public = |old: AgentState| (old.peer, old.alive) != (new.peer, new.alive);
            let is_public = topic.agent.replace(new.clone()).is_none_or(is_public);
            let watchers = topic.watchers.iter();
            for (&peer, watcher) in watchers.filter(|(peer, _)| is_public || **peer == new.peer) {
                if let Some(session) = session_of(&mut self.peers, peer) {
                    session.refresh(watcher.handle, Urgency::Agent);
                }
            }
        }
    }
}

pub(super) fn agent_state(agent: &Agent, directory: &Directory) -> AgentState {
    let open = agent.open_inventories();
    let trading = agent.trader().map(|it| it.view()).unwrap_or_default();
    let dealings = Dealings {
        purchases: agent.purchases(),
        timers: agent.timers(),
        trading: trading.rename(|agent| directory.agents.address_of(&agent)),
    };
    AgentState {
        peer: agent.peer(),
        alive: agent.is_alive(),
        loot: open
            .iter()
            .filter_map(|it| directory.inventories.address_of(it))
            .collect(),
        dealings: (dealings != Dealings::default()).then(|| Box::new(dealings)),
    }
}

impl AgentState {
    pub(super) fn seen_by(&self, peer: PeerId) -> Self {
        match peer == self.peer {
            true => self.clone(),
            false => Self {
                loot: Vec::new(),
                dealings: None,
                ..*self
            },
        }
    }
}
