//! The server's side: who watches what, and what clients ask. It runs no game code.

mod agents;
mod changes;
mod feed;
mod publish;
mod rate;
mod requests;
mod roster;
mod session;
mod survey;
mod watch;
mod writer;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use self::feed::{Feed, Feeds};
pub(super) use self::publish::TickContext;
use self::rate::TokenBucket;
use self::session::Session;
use self::survey::Survey;
use self::watch::{Urgency, Watch};
use super::directory::Directory;
use super::protocol::{self, AgentState, Greeting, Handle, Message, Subject};
use super::{Address, NetError, NetProblem, PROTOCOL, Queued, Settings};
use crate::access::{Audience, PeerId, SaveUpdate, Sight};
use crate::commit::{Clock, Inventory};

/// Sessions a second that one client may begin. Each can cost a snapshot of everything.
const SESSION_RATE: u32 = 2;

/// One connection. What it has spent outlives its sessions, or starting a new one would reset it.
#[derive(Default)]
struct Peer {
    session: Option<Session>,
    requests: TokenBucket,
    sessions: TokenBucket,
    /// Its session was ended, and it has not been told yet.
    is_owed_farewell: bool,
    was_reported: bool,
}

/// Something that is watched, whether or not the server has it yet.
#[derive(Default)]
struct Topic {
    watchers: FxHashMap<PeerId, Watcher>,
    feed: Option<Rc<Feed>>,
    /// An agent's state as it was last seen.
    agent: Option<AgentState>,
}

/// Enough of a watch to pass over a client that is far away.
struct Watcher {
    handle: Handle,
    is_near: bool,
    /// Its player owns the inventory or has it open.
    is_at_hand: bool,
}

impl Watcher {
    fn sight(&self, inventory: &Inventory, audience: &Audience, peer: PeerId) -> Option<Sight> {
        (inventory.is_replicated() && (self.is_near || self.is_at_hand) && !audience.is_withheld)
            .then(|| audience.sight(peer))
    }

    /// For another inventory than before, or the first. Gives how soon it is to be sent.
    fn place(&mut self, peer: PeerId, feed: Option<&Feed>, survey: &Survey) -> Urgency {
        let (inventory, was_at_hand) = (feed.map(|it| &it.inventory), self.is_at_hand);
        self.is_near =
            inventory.is_none_or(|it| survey.covers(peer, &survey.place_of(it, None), || false));
        self.is_at_hand = inventory.is_some_and(|it| it.audience().is_at_hand(peer));
        if was_at_hand || self.is_at_hand {
            Urgency::Awaited
        } else {
            Urgency::Background
        }
    }
}

impl Topic {
    /// How much of its inventory `peer` may receive, if anything.
    fn sight(&self, peer: PeerId) -> Option<Sight> {
        let inventory = &self.feed.as_ref()?.inventory;
        self.watchers
            .get(&peer)?
            .sight(inventory, &inventory.audience(), peer)
    }
}

#[derive(Default)]
pub(super) struct Server {
    peers: BTreeMap<PeerId, Peer>,
    topics: FxHashMap<Subject, Topic>,
    feeds: Rc<Feeds>,
    survey: Survey,
    pub problems: Vec<NetProblem>,
    /// The clients that have begun a session since the last tick.
    pub newcomers: Vec<PeerId>,
}

/// One packet, and what is needed to read it.
pub(super) struct Incoming<'a> {
    pub sender: PeerId,
    pub now: Duration,
    pub settings: Settings,
    pub directory: &'a Directory,
}

impl Server {
    /// Handles a packet up to its first malformed message, and queues the requests that pass.
    pub fn receive(&mut self, from: &Incoming, packet: &[u8], queue: &mut VecDeque<Queued>) {
        if packet.len() > protocol::PACKET_BYTES {
            return;
        }
        self.survey
            .look_at_players(from.settings.interest, from.directory, from.now);
        for message in protocol::read_all(packet).map_while(Result::ok) {
            self.handle(from, message, queue);
        }
        self.dismiss_if_overloaded(from.sender);
    }

    fn handle(
        &mut self,
        from: &Incoming,
        message: Message,
        queue: &mut VecDeque<Queued>,
    ) -> Option<()> {
        let sender = from.sender;
        match message {
            Message::Hello(greeting) => self.greet(from, greeting, queue),
            Message::Received(count) => self.session(sender)?.stream.confirm(count),
            Message::Capacity(capacity) => self.session(sender)?.capacity = capacity,
            Message::Watch(handle, subject) => self.watch(from, handle, subject),
            Message::Unwatch(handle) => self.unwatch(sender, handle),
            Message::Request {
                number,
                agent,
                body,
            } => queue.extend(self.admit(from, number, agent, body, requests::read_request)),
            Message::Loadout {
                number,
                agent,
                body,
            } => queue.extend(self.admit(from, number, agent, body, requests::read_loadout)),
            Message::Part {
                offset,
                is_last,
                bytes,
            } => {
                let parts = &mut self.session(sender)?.parts;
                parts.truncate(offset);
                let fits = offset == parts.len() && offset + bytes.len() <= protocol::PACKET_BYTES;
                parts.extend(fits.then_some(bytes)?);
                let whole = is_last.then(|| std::mem::take(parts))?;
                let message = protocol::read(&mut &*whole).ok();
                self.handle(
                    from,
                    message.filter(|it| !matches!(it, Message::Part { .. }))?,
                    queue,
                );
            }
        }
        Some(())
    }

    /// What changes while this is set is sent to that client before its next answer.
    pub fn set_serving(&self, peer: Option<PeerId>) {
        self.feeds.serving.set(peer);
    }

    pub fn disconnect(&mut self, peer: PeerId) {
        self.end_session(peer);
        self.peers.remove(&peer);
    }

    pub fn send_save(&mut self, peer: PeerId, update: SaveUpdate) {
        if let Some(session) = self.session(peer) {
            session.send_save(update);
        }
    }

    pub fn sends_in_full(&self, address: Address, peer: PeerId) -> bool {
        let sight = || {
            let watcher = self
                .topics
                .get(&Subject::Inventory(address))?
                .watchers
                .get(&peer)?;
            self.peers
                .get(&peer)?
                .session
                .as_ref()?
                .watches
                .get(&watcher.handle)?
                .sight
        };
        sight() == Some(Sight::Full)
    }

    pub fn tell_time(&mut self, clock: &Clock, now: Duration) {
        let sessions = self
            .peers
            .values_mut()
            .filter_map(|peer| peer.session.as_mut());
        sessions
            .filter(|it| it.is_compatible())
            .for_each(|it| it.tell_time(clock, now));
    }

    /// Something came to an address or left it.
    pub fn subject_changed(&mut self, subject: Subject, directory: &Directory) {
        let Some(topic) = self.topics.get_mut(&subject) else {
            return;
        };
        (topic.feed, topic.agent) = (start_feed(subject, directory, &self.feeds), None);
        for (&peer, watcher) in &mut topic.watchers {
            let urgency = watcher.place(peer, topic.feed.as_deref(), &self.survey);
            if let Some(session) = session_of(&mut self.peers, peer) {
                session.refresh(watcher.handle, urgency);
            }
        }
    }

    fn session(&mut self, peer: PeerId) -> Option<&mut Session> {
        session_of(&mut self.peers, peer)
    }

    fn greet(&mut self, from: &Incoming, greeting: Greeting, queue: &mut VecDeque<Queued>) {
        let sender = from.sender;
        let peer = self.peers.entry(sender).or_default();
        // A client repeats its greeting until it has the answer.
        let is_repeat = (peer.session.as_ref()).is_some_and(|it| it.greeting == greeting);
        if is_repeat || !peer.sessions.spend(SESSION_RATE, from.now) {
            return;
        }
        peer.is_owed_farewell = false;
        if greeting.protocol != PROTOCOL && !std::mem::replace(&mut peer.was_reported, true) {
            self.problems.push(NetProblem::general(NetError::Protocol {
                peer: sender,
                theirs: greeting.protocol,
            }));
        }
        self.end_session(sender);
        // The client has given up on these, and may use their numbers again.
        queue.retain(|it| it.sender() != Some(sender));
        self.newcomers.push(sender);
        let answer = Greeting {
            protocol: PROTOCOL,
            ..greeting
        };
        self.peers.entry(sender).or_default().session = Some(Session::new(greeting, answer));
    }

    /// If the client ever listens again, the farewell makes it begin a new session.
    fn dismiss_if_overloaded(&mut self, id: PeerId) {
        if let Some(peer) = self.peers.get_mut(&id)
            && peer.session.as_ref().is_some_and(Session::is_overloaded)
        {
            peer.is_owed_farewell = true;
            self.end_session(id);
        }
    }

    fn end_session(&mut self, peer: PeerId) {
        let session = self.peers.get_mut(&peer).and_then(|it| it.session.take());
        for watch in session.iter().flat_map(|session| session.watches.values()) {
            self.leave_topic(peer, watch.subject);
        }
    }

    fn watch(&mut self, from: &Incoming, handle: Handle, subject: Subject) {
        let session = session_of(&mut self.peers, from.sender);
        let Some(session) = session.filter(|session| session.can_watch(handle)) else {
            return;
        };
        let topic = self.topics.entry(subject).or_insert_with(|| Topic {
            feed: start_feed(subject, from.directory, &self.feeds),
            ..Topic::default()
        });
        if topic.watchers.contains_key(&from.sender) {
            return;
        }
        let mut watcher = Watcher {
            handle,
            is_near: false,
            is_at_hand: false,
        };
        let urgency = watcher.place(from.sender, topic.feed.as_deref(), &self.survey);
        topic.watchers.insert(from.sender, watcher);
        session.watches.insert(handle, Watch::new(subject));
        session.refresh(handle, urgency);
    }

    fn unwatch(&mut self, peer: PeerId, handle: Handle) {
        let session = self.session(peer);
        if let Some(watch) = session.and_then(|session| session.watches.remove(&handle)) {
            self.leave_topic(peer, watch.subject);
        }
    }

    fn leave_topic(&mut self, peer: PeerId, subject: Subject) {
        if let Some(topic) = self.topics.get_mut(&subject) {
            topic.watchers.remove(&peer);
            topic
                .feed
                .iter()
                .for_each(|feed| feed.inventory.audience_changed());
            if topic.watchers.is_empty() {
                self.topics.remove(&subject);
            }
        }
    }
}

/// A client of another protocol gets the greeting that tells it so, and nothing else.
fn session_of(peers: &mut BTreeMap<PeerId, Peer>, peer: PeerId) -> Option<&mut Session> {
    let session = peers.get_mut(&peer)?.session.as_mut();
    session.filter(|session| session.is_compatible())
}

fn start_feed(subject: Subject, directory: &Directory, feeds: &Rc<Feeds>) -> Option<Rc<Feed>> {
    let Subject::Inventory(address) = subject else {
        return None;
    };
    let inventory = directory.inventories.get(address)?;
    Some(Feed::start(inventory, address, feeds))
}
