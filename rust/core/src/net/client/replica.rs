//! Applies the server's updates. Game code runs in between, so nothing stays borrowed.

use super::Client;
use crate::access::{Agent, Answer, NewItems, Outcome, RequestNumber, SaveUpdate, Trader};
use crate::commit::{self, Fit, Inventory};
use crate::item::Item;
use crate::limits;
use crate::net::clock_sync::ClockReading;
use crate::net::patch::decode_patch;
use crate::net::protocol::{self, AgentState, Handle, Subject, Update};
use crate::net::queue::{Listener, Reply};
use crate::net::snapshot::decode_snapshot;
use crate::net::{Address, NetError, NetProblem, Network, Side};
use crate::refusal::Refusal;
use crate::tree::Edit;

/// What is announced once a batch's items are in place and have been announced.
enum Notification {
    Synced(Inventory),
    Agent(Agent, AgentState),
    /// `None` if this peer cannot show them.
    Offers(Option<[Vec<Item>; 2]>),
    TradeEnded(Agent, Outcome),
    LostAgent(Agent),
    Finished(Listener, RequestNumber, Reply),
    Save(SaveUpdate),
    Clock(ClockReading),
    /// For the next answer.
    Made(NewItems),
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
        // This peer may have loaded or freed what an agent has open.
        if self.with_client(|client| client.views.is_empty()) == Some(false) {
            let viewing = self.with_client(|client| Vec::from_iter(client.views.keys().copied()));
            for address in viewing.unwrap_or_default() {
                self.show_view(address);
            }
        }
    }

    /// After a gap or nonsense in the stream, only a new session can be trusted.
    fn recover(&self, error: NetError) {
        let is_final = matches!(error, NetError::Protocol { .. });
        self.complain(NetProblem::general(error));
        let ended = self.with_client(|client| {
            let unanswered = std::mem::take(&mut client.unanswered);
            if !is_final {
                *client = client.successor(&self.directory.borrow());
            }
            unanswered
        });
        self.lose_server(ended.unwrap_or_default());
    }

    pub(super) fn complain(&self, problem: NetProblem) {
        if self.with_client(|client| client.reported.insert(&problem.error)) == Some(true) {
            self.problems.borrow_mut().push(problem);
        }
    }

    fn apply_batch(&self, batch: &[u8]) -> Result<(), NetError> {
        let updates: Vec<Update> = protocol::read_all(batch).collect::<Result<_, _>>()?;
        let mut notifications = Vec::new();
        let applied = commit::atomically(|| {
            let mut updates = updates.into_iter();
            Ok(updates.try_for_each(|update| self.apply(update, &mut notifications)))
        });
        let mut offers = None;
        for notification in notifications {
            match notification {
                Notification::Synced(inventory) if inventory.is_closed() => {}
                Notification::Synced(inventory) => inventory.host().synced(),
                Notification::Agent(agent, state) => self.adopt(&agent, state, offers.take()),
                Notification::Offers(decoded) => offers = decoded,
                Notification::Made(_) => {}
                Notification::TradeEnded(agent, outcome) => agent
                    .trader()
                    .iter()
                    .for_each(|it| it.announce_ending(outcome)),
                Notification::Save(update) => self.deliver_save(update),
                Notification::Clock(reading) => self.follow_clock(reading),
                Notification::LostAgent(agent) => {
                    self.note_view(&agent, Vec::new());
                    agent.stop_activity();
                    agent.trader().iter().for_each(Trader::lose_server);
                }
                Notification::Finished(listener, number, reply) => listener.hear(number, reply),
            }
        }
        applied.unwrap_or(Err(NetError::Malformed))
    }

    fn apply(&self, update: Update, notifications: &mut Vec<Notification>) -> Result<(), NetError> {
        let catalog = &*self.catalog;
        match update {
            Update::Snapshot(handle, bytes) => {
                let Some((subject, inventory)) = self.watched(handle) else {
                    return Ok(());
                };
                let decoded = decode_snapshot(bytes, &inventory.tree(), catalog);
                if let (Ok((_, sight)), Some(link)) = (&decoded, inventory.save_link()) {
                    link.expect_snapshot(*sight);
                }
                if self.write(subject, &inventory, decoded.map(|(edit, _)| edit)) {
                    self.with_client(|client| client.broken.remove(subject));
                    let newly_synced = Some(inventory).filter(Inventory::start_following);
                    notifications.extend(newly_synced.map(Notification::Synced));
                }
            }
            Update::Patch(handle, bytes) => {
                let Some((subject, inventory)) = self.watched(handle) else {
                    return Ok(());
                };
                let is_applied = inventory.is_following() && {
                    let edit = decode_patch(bytes, &inventory.tree(), catalog);
                    self.write(subject, &inventory, edit)
                };
                if !is_applied {
                    self.with_client(|client| client.broken.note_patch(subject));
                }
            }
            Update::Save(update) => notifications.push(Notification::Save(update)),
            Update::Clock(reading) => notifications.push(Notification::Clock(reading)),
            Update::Offers(offers) => {
                notifications.push(Notification::Offers(self.decode_offers(offers)))
            }
            Update::TradeEnded(handle, outcome) => notifications.extend(
                self.agent(handle)
                    .map(|agent| Notification::TradeEnded(agent, outcome)),
            ),
            Update::Lost(handle) => {
                if let Some(inventory) = self.followed(handle) {
                    inventory.stop_following();
                }
                notifications.extend(self.agent(handle).map(Notification::LostAgent));
            }
            Update::Fitted {
                inventory,
                host,
                part,
                agent,
            } => {
                let agent = agent.and_then(|at| self.directory.borrow().agents.get(at).cloned());
                if let Some(inventory) = self.followed(inventory) {
                    let actor = agent.as_ref().map(Agent::actor);
                    commit::note_fit(&inventory, Fit { host, part, actor });
                }
            }
            Update::Agent(handle, state) => {
                notifications.extend(
                    self.agent(handle)
                        .map(|agent| Notification::Agent(agent, state)),
                );
            }
            Update::Made(items) => notifications.push(Notification::Made(items)),
            Update::Finished(number, outcome) => {
                self.finish(number, Answer::from(outcome).into(), notifications)
            }
            Update::Detailed(number, details) => {
                self.finish(number, Answer::from(details).into(), notifications)
            }
            Update::Loadout(number, progress) => {
                self.finish(number, Reply::Loadout(progress), notifications)
            }
        }
        Ok(())
    }

    /// It is settled at once, so that a prediction does not repeat what this batch has brought.
    fn finish(
        &self,
        number: RequestNumber,
        mut reply: Reply,
        notifications: &mut Vec<Notification>,
    ) {
        let made = notifications.pop_if(|it| matches!(it, Notification::Made(_)));
        if let (Reply::Answer(_, items), Some(Notification::Made(made))) = (&mut reply, made) {
            *items = made;
        }
        let unmatched = self.with_client(|it| it.take_unmatched(number, &self.directory.borrow()));
        let is_unknown =
            matches!(reply, Reply::Answer(answer, _) if answer == Refusal::NoAccess.into());
        if let Some(inventory) = unmatched.flatten().filter(|_| is_unknown) {
            self.complain(NetProblem::about(&inventory, NetError::Unmatched));
        }
        if let Some(listener) = self
            .with_client(|client| client.unanswered.remove(&number))
            .flatten()
        {
            listener.settle(number, &reply);
            notifications.push(Notification::Finished(listener, number, reply));
        }
    }

    /// Tells whether the edit was applied. If not, the inventory is as it was, but not synced.
    fn write(&self, subject: Subject, inventory: &Inventory, edit: Result<Edit, NetError>) -> bool {
        let written = edit.and_then(|edit| {
            let ids = edit.items.iter().map(|(id, _)| *id);
            ids.for_each(|id| inventory.host().reserve_id(id));
            let write = || commit::write(inventory, edit);
            (inventory.regardless_of_save(write)).map_err(NetError::Unsound)
        });
        let Err(error) = written else {
            return true;
        };
        inventory.stop_following();
        self.with_client(|client| client.broken.insert(subject));
        self.complain(NetProblem::about(inventory, error));
        false
    }

    fn subject(&self, handle: Handle) -> Option<Subject> {
        self.with_client(|client| client.subjects.get(&handle).copied())?
    }

    fn watched(&self, handle: Handle) -> Option<(Subject, Inventory)> {
        let subject = self.subject(handle)?;
        Some((subject, self.directory.borrow().inventory(subject)?))
    }

    fn followed(&self, handle: Handle) -> Option<Inventory> {
        let (_, inventory) = self.watched(handle)?;
        Some(inventory).filter(Inventory::is_following)
    }

    fn agent(&self, handle: Handle) -> Option<Agent> {
        self.directory.borrow().agent(self.subject(handle)?)
    }

    fn adopt(&self, agent: &Agent, state: AgentState, offers: Option<[Vec<Item>; 2]>) {
        agent.become_replica();
        agent.set_peer(state.peer);
        agent.set_alive(state.alive);
        let mut dealings = *state.dealings.unwrap_or_default();
        let timers = std::mem::take(&mut dealings.timers);
        self.adopt_dealings(agent, dealings, offers);
        self.note_view(agent, state.loot);
        agent.set_time(self.now.get());
        agent.set_timers(timers);
    }

    fn note_view(&self, agent: &Agent, open: Vec<Address>) {
        let Some(address) = self.directory.borrow().agents.address_of(agent) else {
            return;
        };
        self.with_client(|client| match open.is_empty() {
            false => client.views.insert(address, open),
            true => client.views.remove(&address),
        });
        self.show_view(address);
    }

    /// An agent's view is open here while the server says so and this peer has the contents.
    fn show_view(&self, agent: Address) {
        let open = self
            .with_client(|client| client.views.get(&agent).cloned())
            .flatten();
        let directory = self.directory.borrow();
        let open = open
            .into_iter()
            .flatten()
            .take(limits::OPEN_INVENTORIES)
            .filter_map(|at| directory.inventories.get(at));
        let open = open
            .filter(|it| it.is_following() && !it.is_closed())
            .cloned()
            .collect();
        let agent = directory.agents.get(agent).cloned();
        drop(directory);
        if let Some(agent) = agent {
            agent.set_open(open);
        }
    }

    /// Nothing is synced any more, and no answer is going to come.
    pub(in crate::net) fn lose_server(
        &self,
        unanswered: impl IntoIterator<Item = (RequestNumber, Listener)>,
    ) {
        let directory = self.directory.borrow();
        let replicas = Vec::from_iter(directory.inventories.iter().map(|(_, it)| it.clone()));
        drop(directory);
        replicas.iter().for_each(Inventory::stop_following);
        self.end_loans();
        self.stop_following_clock();
        for agent in self.agents_that(|_| true) {
            agent.stop_activity();
            agent.close_loot();
        }
        self.traders()
            .iter()
            .for_each(|(_, trader)| trader.lose_server());
        let (unanswered, refusal) = (Vec::from_iter(unanswered), Refusal::Disconnected);
        unanswered
            .iter()
            .for_each(|(number, listener)| listener.settle(*number, &refusal.into()));
        replicas.iter().for_each(Inventory::drop_placeholders);
        for (number, listener) in unanswered {
            listener.hear(number, refusal.into());
        }
    }
}
