//! Applies the server's updates. Game code runs in between, so nothing stays borrowed.

use super::Client;
use crate::commit::{self, Fit};
use crate::net::patch::decode_patch;
use crate::net::protocol::{self, AgentState, Handle, Subject, Update};
use crate::net::snapshot::decode_snapshot;
use crate::net::{NetError, NetProblem, Network, Side};
use crate::tree::Edit;
use crate::{Agent, Inventory, Outcome, Refusal, RequestNumber, Tree};

/// What is announced once a batch's items are in place and have been announced.
enum Sequel {
    Synced(Inventory),
    Agent(Agent, AgentState),
    Finished(Agent, RequestNumber, Outcome),
}

impl Network {
    pub(in crate::net) fn with_client<T>(&self, body: impl FnOnce(&mut Client) -> T) -> Option<T> {
        match &mut *self.side.borrow_mut() {
            Side::Client(client) => Some(body(client)),
            _ => None,
        }
    }

    pub(in crate::net) fn follow_server(&self) {
        while let Some(batch) = self
            .with_client(Client::next_batch)
            .and_then(Result::transpose)
        {
            if let Err(error) = batch.and_then(|batch| self.apply_batch(&batch)) {
                self.recover(error);
            }
        }
        self.open_awaited_loot();
    }

    /// After a gap or nonsense in the stream, only a new session can be trusted.
    fn recover(&self, error: NetError) {
        let directory = self.directory.borrow();
        let ended = self.with_client(|client| {
            if !client.has_complained || error != NetError::Malformed {
                self.report(NetProblem::general(error.clone()));
            }
            let unanswered = std::mem::take(&mut client.unanswered);
            if error == NetError::Malformed {
                *client = client.successor(&directory);
            }
            unanswered
        });
        drop(directory);
        self.lose_server(ended.unwrap_or_default());
    }

    fn apply_batch(&self, batch: &[u8]) -> Result<(), NetError> {
        let updates: Vec<Update> = protocol::read_all(batch).collect::<Result<_, _>>()?;
        let mut sequels = Vec::new();
        let applied = commit::atomically(|| {
            let mut updates = updates.into_iter();
            Ok(updates.try_for_each(|update| self.apply(update, &mut sequels)))
        });
        for sequel in sequels {
            match sequel {
                Sequel::Synced(inventory) if inventory.is_closed() => {}
                Sequel::Synced(inventory) => inventory.host().synced(),
                Sequel::Agent(agent, state) => self.adopt(&agent, state),
                Sequel::Finished(agent, number, outcome) => agent.finish(number, outcome),
            }
        }
        applied.unwrap_or(Err(NetError::Malformed))
    }

    fn apply(&self, update: Update, sequels: &mut Vec<Sequel>) -> Result<(), NetError> {
        let catalog = &*self.catalog;
        match update {
            Update::Snapshot(handle, lengths) => {
                let lanes = self.with_client(|client| client.take_snapshot(lengths));
                let lanes = lanes.ok_or(NetError::Malformed)??;
                let written = self.write(handle, |tree| decode_snapshot(&lanes, tree, catalog));
                let newly_synced = written.filter(Inventory::start_following);
                sequels.extend(newly_synced.map(Sequel::Synced));
            }
            Update::Patch(handle, bytes) => {
                if self.followed(handle).is_some() {
                    self.write(handle, |tree| decode_patch(bytes, tree, catalog));
                }
            }
            Update::Lost(handle) => self
                .followed(handle)
                .iter()
                .for_each(|it| it.stop_following()),
            Update::Fitted {
                inventory,
                host,
                part,
                agent,
            } => {
                let agent = agent.and_then(|at| self.directory.borrow().agents.get(at).cloned());
                if let Some(inventory) = self.followed(inventory) {
                    commit::note_fit(&inventory, Fit { host, part, agent });
                }
            }
            Update::Agent(handle, state) => {
                let subject = self.subject(handle);
                let agent = subject.and_then(|subject| self.directory.borrow().agent(subject));
                sequels.extend(agent.map(|agent| Sequel::Agent(agent, state)));
            }
            Update::Finished(number, outcome) => {
                let agent = self.with_client(|client| client.unanswered.remove(&number));
                let finished = |agent| Sequel::Finished(agent, number, outcome);
                sequels.extend(agent.flatten().map(finished));
            }
        }
        Ok(())
    }

    /// Applies an edit to a watched inventory. One that fails leaves it as it was, but not synced.
    fn write(
        &self,
        handle: Handle,
        decode: impl FnOnce(&Tree) -> Result<Edit, NetError>,
    ) -> Option<Inventory> {
        let subject = self.subject(handle)?;
        let inventory = self.directory.borrow().inventory(subject)?;
        let edit = decode(&inventory.tree());
        let written = edit.and_then(|edit| {
            let ids = edit.items.iter().map(|(id, _)| *id);
            ids.for_each(|id| inventory.host().reserve_id(id));
            commit::write(&inventory, edit).map_err(NetError::Unsound)
        });
        let Err(error) = written else {
            return Some(inventory);
        };
        inventory.stop_following();
        let is_news = self.with_client(|client| {
            let is_news = !client.broken.contains(&subject);
            client.broken.extend(is_news.then_some(subject));
            is_news
        });
        if is_news == Some(true) {
            self.report(NetProblem::about(&inventory, error));
        }
        None
    }

    fn subject(&self, handle: Handle) -> Option<Subject> {
        self.with_client(|client| client.subjects.get(&handle).copied())?
    }

    fn followed(&self, handle: Handle) -> Option<Inventory> {
        let inventory = self.directory.borrow().inventory(self.subject(handle)?);
        inventory.filter(Inventory::is_following)
    }

    fn adopt(&self, agent: &Agent, state: AgentState) {
        let directory = self.directory.borrow();
        let Some(address) = directory.agents.address_of(agent) else {
            return;
        };
        let loot = state.loot.and_then(|at| directory.inventories.get(at));
        let loot = loot.cloned();
        drop(directory);
        self.with_client(|client| match state.loot.filter(|_| loot.is_none()) {
            Some(awaited) => client.awaited_loot.insert(address, awaited),
            None => client.awaited_loot.remove(&address),
        });
        agent.set_peer(state.peer);
        agent.set_alive(state.alive);
        agent.set_loot(loot);
    }

    /// The server may open a chest for an agent before this peer has loaded that chest.
    fn open_awaited_loot(&self) {
        let mut arrived = Vec::new();
        self.with_client(|client| {
            let directory = self.directory.borrow();
            client.awaited_loot.retain(|agent, loot| {
                let loot = directory.inventories.get(*loot).cloned();
                let loot = loot.filter(Inventory::is_following);
                let is_awaited = loot.is_none();
                arrived.extend(directory.agents.get(*agent).cloned().zip(loot));
                is_awaited
            });
        });
        for (agent, loot) in arrived {
            agent.set_loot(Some(loot));
        }
    }

    /// Nothing is synced any more, and no answer is going to come.
    pub(in crate::net) fn lose_server(
        &self,
        unanswered: impl IntoIterator<Item = (RequestNumber, Agent)>,
    ) {
        for (_, inventory) in self.directory.borrow().inventories.iter() {
            inventory.stop_following();
        }
        self.looting_agents().iter().for_each(Agent::close_loot);
        for (number, agent) in unanswered {
            agent.finish(number, Refusal::Disconnected.into());
        }
    }
}
