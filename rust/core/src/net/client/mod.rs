//! The client's side: what it watches and asks, and what has arrived. It runs no game code.

mod replica;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::directory::Directory;
use super::protocol::{self, Greeting, Handle, Malformed, Message, PROTOCOL, Subject};
use super::stream::Receiver;
use super::{Frame, NetError, Queued};
use crate::{Agent, PeerId, Refusal, RequestNumber};

/// A greeting is lost if the server has not started its side yet.
const GREETING_INTERVAL: Duration = Duration::from_secs(1);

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
    /// Encoded messages, which wait for the server's greeting.
    outbox: VecDeque<Vec<u8>>,
    last_handle: Handle,
    handles: FxHashMap<Subject, Handle>,
    subjects: FxHashMap<Handle, Subject>,
    /// Inventories whose updates could not be applied.
    broken: Vec<Subject>,
    /// Agents whose loot this peer has not loaded yet.
    awaited_loot: BTreeMap<super::Address, super::Address>,
    pub unanswered: BTreeMap<RequestNumber, Agent>,
    /// Whether a malformed stream has been reported, which is done once per connection.
    has_complained: bool,
}

impl Client {
    pub fn new(directory: &Directory) -> Self {
        let mut client = Self::default();
        directory.subjects().for_each(|it| client.watch(it));
        client
    }

    /// A new session on the same connection, which does not greet sooner than a repeat would.
    fn successor(&self, directory: &Directory) -> Self {
        Self {
            session: self.session.wrapping_add(1),
            greeted_at: self.greeted_at,
            has_complained: true,
            ..Self::new(directory)
        }
    }

    pub fn watch(&mut self, subject: Subject) {
        self.last_handle = self.last_handle.wrapping_add(1);
        self.handles.insert(subject, self.last_handle);
        self.subjects.insert(self.last_handle, subject);
        self.post(&Message::Watch(self.last_handle, subject));
    }

    pub fn unwatch(&mut self, subject: Subject) {
        self.broken.retain(|broken| *broken != subject);
        if let Subject::Agent(address) = subject {
            self.awaited_loot.remove(&address);
        }
        if let Some(handle) = self.handles.remove(&subject) {
            self.subjects.remove(&handle);
            self.post(&Message::Unwatch(handle));
        }
    }

    pub fn retry_broken(&mut self) {
        for subject in std::mem::take(&mut self.broken) {
            self.unwatch(subject);
            self.watch(subject);
        }
    }

    /// Sends a request on its way, or says why the server would never understand it.
    pub fn ask(&mut self, queued: &Queued, directory: &Directory) -> Result<(), Refusal> {
        if matches!(self.link, Link::Refused) {
            return Err(Refusal::NotReady);
        }
        let handle = |subject| self.handles.get(&subject).copied();
        let agent = directory.agents.address_of(&queued.agent);
        let agent = agent.and_then(|address| handle(Subject::Agent(address)));
        let request = queued.request.clone()?.rename(|inventory| {
            let address = directory.inventories.address_of(&inventory)?;
            handle(Subject::Inventory(address))
        });
        let message = protocol::encode(&Message::Request {
            number: queued.number,
            agent: agent.ok_or(Refusal::NotReady)?,
            body: &protocol::encode(&request.ok_or(Refusal::NoAccess)?),
        });
        if message.len() > protocol::PACKET_BYTES {
            return Err(Refusal::Invalid);
        }
        self.outbox.push_back(message);
        self.unanswered.insert(queued.number, queued.agent.clone());
        Ok(())
    }

    pub fn receive(&mut self, frame: Frame) {
        self.frames.push_back(frame);
    }

    /// At most one packet a tick, which no transport's buffers overflow with.
    pub fn next_packet(&mut self, now: Duration) -> Option<Vec<u8>> {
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
                while let Some(message) = (self.outbox)
                    .pop_front_if(|message| packet.len() + message.len() <= protocol::PACKET_BYTES)
                {
                    packet.extend(message);
                }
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

    fn take_snapshot(&mut self, lengths: [usize; 3]) -> Result<[Vec<u8>; 3], Malformed> {
        match &mut self.link {
            Link::Open(stream) => stream.take_snapshot(lengths),
            _ => Err(Malformed),
        }
    }

    fn greeting(&self) -> Greeting {
        Greeting {
            protocol: PROTOCOL,
            session: self.session,
        }
    }

    fn post(&mut self, message: &Message) {
        if !matches!(self.link, Link::Refused) {
            self.outbox.push_back(protocol::encode(message));
        }
    }
}
