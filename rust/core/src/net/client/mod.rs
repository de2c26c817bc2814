//! The client's side: what it watches and asks, and what has arrived. It runs no game code.

mod dealings;
mod outbox;
mod replica;
mod trouble;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rustc_hash::FxHashMap;

use self::outbox::Outbox;
use self::trouble::{Broken, Reported};
use super::directory::Directory;
use super::protocol::{self, Greeting, Handle, Message, PROTOCOL, Subject};
use super::queue::{Listener, Task};
use super::stream::Receiver;
use super::{Address, Capacity, Frame, NetError};
use crate::access::{Agent, PeerId, RequestNumber};
use crate::commit::Inventory;
use crate::refusal::Refusal;

/// A greeting is lost if the server has not started its side yet.
const GREETING_INTERVAL: Duration = Duration::from_secs(1);

thread_local! {
    /// Outlives every client, since the server takes a number that it knows for a mere repeat.
    static NEXT_SESSION: Cell<u32> = const { Cell::new(0) };
}

#[derive(Default)]
enum Link {
    #[default]
    Greeting,
    Open(Receiver),
    /// The server speaks another protocol.
    Refused,
}

#[derive(Default)]
pub(super) struct Client {
    session: u32,
    link: Link,
    greeted_at: Option<Duration>,
    frames: VecDeque<Frame>,
    /// It waits for the server's greeting.
    outbox: Outbox,
    /// What the server has been told of this end of the transport.
    capacity: Capacity,
    last_handle: Handle,
    handles: FxHashMap<Subject, Handle>,
    subjects: FxHashMap<Handle, Subject>,
    broken: Broken,
    /// What the server says that agents have open, whether or not this peer has loaded it.
    views: BTreeMap<Address, Vec<Address>>,
    pub unanswered: BTreeMap<RequestNumber, Listener>,
    /// For a request, an inventory in it that the server may turn out not to have.
    unconfirmed: BTreeMap<RequestNumber, Inventory>,
    reported: Reported,
}

impl Client {
    pub fn new(directory: &Directory) -> Self {
        let mut client = Self {
            session: NEXT_SESSION.replace(NEXT_SESSION.get().wrapping_add(1)),
            ..Self::default()
        };
        directory.subjects().for_each(|it| client.watch(it));
        client
    }

    /// A new session on the same connection, which does not greet sooner than a repeat would.
    fn successor(&self, directory: &Directory) -> Self {
        Self {
            greeted_at: self.greeted_at,
            reported: self.reported.clone(),
            ..Self::new(directory)
        }
    }

    pub fn watch(&mut self, subject: Subject) {
        self.last_handle = self.last_handle.wrapping_add(1);
        self.handles.insert(subject, self.last_handle);
        self.subjects.insert(self.last_handle, subject);
        self.outbox.watch(self.last_handle, subject);
    }

    pub fn unwatch(&mut self, subject: Subject) {
        self.broken.remove(subject);
        if let Subject::Agent(address) = subject {
            self.views.remove(&address);
        }
        if let Some(handle) = self.handles.remove(&subject) {
            self.subjects.remove(&handle);
            self.outbox.unwatch(handle, subject);
        }
    }

    pub fn retry_broken(&mut self) {
        self.watch_anew(self.broken.all());
    }

    fn watch_anew(&mut self, subjects: impl IntoIterator<Item = Subject>) {
        for subject in subjects {
            self.unwatch(subject);
            self.watch(subject);
        }
    }

    /// Sends a task on its way, or says why the server would never understand it.
    pub fn ask(
        &mut self,
        number: RequestNumber,
        agent: &Agent,
        task: &Task,
        directory: &Directory,
    ) -> Result<(), Refusal> {
        if matches!(self.link, Link::Refused) {
            return Err(Refusal::NotReady);
        }
        let handle = |subject| self.handles.get(&subject).copied();
        let address = directory.agents.address_of(agent);
        let agent_handle = address.and_then(|address| handle(Subject::Agent(address)));
        let (unconfirmed, named) = (Cell::new(None), RefCell::new(Vec::new()));
        let name = |inventory: Inventory| {
            let address = directory.inventories.address_of(&inventory)?;
            // A world item may well be gone before its state has arrived.
            if !inventory.is_replica() && !inventory.is_world_item() {
                unconfirmed.set(Some(inventory));
            }
            handle(Subject::Inventory(address)).inspect(|it| named.borrow_mut().push(*it))
        };
        let (player, agent) = (agent, agent_handle.ok_or(Refusal::NotReady)?);
        let message = match task {
            Task::Request(ticket) => {
                let mut body = protocol::encode(
                    &ticket
                        .request
                        .clone()
                        .rename(name)
                        .ok_or(Refusal::NoAccess)?,
                );
                ticket
                    .expectation
                    .iter()
                    .for_each(|it| protocol::write(&mut body, it));
                protocol::encode(&Message::Request {
                    number,
                    agent,
                    body: &body,
                })
            }
            Task::Loadout(target, part) => {
                let body =
                    &protocol::encode(&(name(target.clone()).ok_or(Refusal::NoAccess)?, part));
                protocol::encode(&Message::Loadout {
                    number,
                    agent,
                    body,
                })
            }
        };
        if message.len() > protocol::PACKET_BYTES {
            return Err(Refusal::Invalid);
        }
        named
            .take()
            .into_iter()
            .for_each(|it| self.outbox.hurry(it));
        self.hurry_player(player, directory);
        self.outbox.push(message);

        self.unconfirmed
            .extend(unconfirmed.take().map(|it| (number, it)));
        Ok(())
    }

    /// Its inventories come first, so that its state finds them in place.
    fn hurry_player(&mut self, agent: &Agent, directory: &Directory) {
        if !self.outbox.has_watches() {
            return;
        }
        let (own, address) = (agent.own(), directory.agents.address_of(agent));
        let own = own
            .iter()
            .filter_map(|it| directory.inventories.address_of(it));
        let open = address
            .and_then(|it| self.views.get(&it))
            .into_iter()
            .flatten()
            .copied();
        let subjects = own
            .chain(open)
            .map(Subject::Inventory)
            .chain(address.map(Subject::Agent));
        subjects
            .filter_map(|it| self.handles.get(&it))
            .for_each(|it| self.outbox.hurry(*it));
    }

    /// An inventory of an answered request that the server lacks: its state would have come first.
    fn take_unmatched(
        &mut self,
        number: RequestNumber,
        directory: &Directory,
    ) -> Option<Inventory> {
        let inventory = self
            .unconfirmed
            .remove(&number)
            .filter(|it| !it.is_replica())?;
        let subject = Subject::Inventory(directory.inventories.address_of(&inventory)?);
        (!self.broken.contains(subject)).then_some(inventory)
    }

    pub fn receive(&mut self, frame: Frame) {
        self.frames.push_back(frame);
    }

    /// Whether it has surely nothing to send. That is cheaper to know than whether the transport is ready.
    pub fn is_quiet(&self, now: Duration, capacity: Capacity) -> bool {
        matches!(&self.link, Link::Open(stream) if !stream.owes_confirmation())
            && self.capacity == capacity.shared_with(Capacity::MOST)
            && self.outbox.is_empty()
            && !self.broken.is_retry_due(now)
    }

    /// At most one packet a tick, which no transport's buffers overflow with.
    pub fn next_packet(
        &mut self,
        now: Duration,
        capacity: Capacity,
        directory: &Directory,
    ) -> Option<Vec<u8>> {
        let due = self.broken.take_due(now);
        self.watch_anew(due);
        // Until the server has spoken, any agent may be this peer's.
        if self.outbox.has_watches() {
            directory
                .agents
                .iter()
                .for_each(|(_, it)| self.hurry_player(it, directory));
        }
        let mut packet = Vec::new();
        match &mut self.link {
            Link::Refused => {}
            Link::Greeting => {
                if self
                    .greeted_at
                    .is_none_or(|at| now >= at + GREETING_INTERVAL)
                {
                    self.greeted_at = Some(now);
                    protocol::write(&mut packet, &Message::Hello(self.greeting()));
                }
            }
            Link::Open(stream) => {
                if let Some(count) = stream.confirmation() {
                    protocol::write(&mut packet, &Message::Received(count));
                }
                let capacity = capacity.shared_with(Capacity::MOST);
                if std::mem::replace(&mut self.capacity, capacity) != capacity {
                    protocol::write(&mut packet, &Message::Capacity(capacity));
                }
                self.outbox.fill(
                    &mut packet,
                    capacity.message_bytes.min(protocol::PACKET_BYTES),
                    now,
                );
            }
        }
        Some(packet).filter(|packet| !packet.is_empty())
    }

    /// The next batch that has arrived whole.
    fn next_batch(&mut self) -> Result<Option<Vec<u8>>, NetError> {
        loop {
            if let Link::Open(stream) = &mut self.link
                && let Some(batch) = stream.next_batch()?
            {
                return Ok(Some(batch));
            }
            match self.frames.pop_front() {
                Some(frame) => self.accept(frame)?,
                None => return Ok(None),
            }
        }
    }

    fn accept(&mut self, frame: Frame) -> Result<(), NetError> {
        let ours = self.greeting();
        match (&mut self.link, frame.greeting()) {
            (Link::Open(_), _) if frame.is_farewell() => return Err(NetError::FellBehind),
            (Link::Open(stream), _) => stream.accept(frame)?,
            (Link::Greeting, Some(answer)) if answer == ours => {
                self.link = Link::Open(Receiver::default());
            }
            (Link::Greeting, Some(answer)) if answer.protocol != PROTOCOL => {
                self.link = Link::Refused;
                return Err(NetError::Protocol {
                    peer: PeerId::SERVER,
                    theirs: answer.protocol,
                });
            }
            // The rest of an earlier session.
            _ => {}
        }
        Ok(())
    }

    fn greeting(&self) -> Greeting {
        Greeting {
            protocol: PROTOCOL,
            session: self.session,
        }
    }
}
