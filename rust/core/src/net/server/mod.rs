//! The server's side: who watches what, and what clients ask. It runs no game code.

mod feed;
mod publish;
mod rate;
mod session;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use self::feed::{DirtyFeeds, Feed};
use self::rate::TokenBucket;
use self::session::{Session, Watch};
use super::directory::Directory;
use super::protocol::{self, AgentState, Greeting, Handle, Message, Subject};
use super::queue::{Origin, Reply, Task};
use super::{Address, NetError, NetProblem, PROTOCOL, Queued, Settings};
use crate::access::{PeerId, Request, RequestNumber, SaveUpdate, Sight};
use crate::commit::Clock;
use crate::commit::Inventory;
use crate::refusal::Refusal;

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
    watchers: BTreeMap<PeerId, Watch>,
    feed: Option<Rc<Feed>>,
    /// An agent's state as it was last seen.
    agent: Option<AgentState>,
}

#[derive(Default)]
pub(super) struct Server {
    peers: BTreeMap<PeerId, Peer>,
    topics: FxHashMap<Subject, Topic>,
    dirty_feeds: DirtyFeeds,
    pub problems: Vec<NetProblem>,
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
        let sender = from.sender;
        for message in protocol::read_all(packet).map_while(Result::ok) {
            match message {
                Message::Hello(greeting) => self.greet(from, greeting),
                Message::Received(count) => {
                    if let Some(session) = self.session(sender) {
                        session.stream.confirm(count);
                    }
                }
                Message::Watch(handle, subject) => self.watch(from, handle, subject),
                Message::Unwatch(handle) => self.unwatch(sender, handle),
                Message::Request {
                    number,
                    agent,
                    body,
                } => queue.extend(self.admit(from, number, agent, |find| {
                    let request: Request<Handle> = read_body(body)?;
                    Ok(request.rename(find).map(Task::Request))
                })),
                Message::Loadout {
                    number,
                    agent,
                    body,
                } => queue.extend(self.admit(from, number, agent, |find| {
                    let (target, part) = read_body(body)?;
                    Ok(find(target).map(|target| Task::Loadout(target, part)))
                })),
            }
        }
        self.dismiss_if_overloaded(sender);
    }

    pub fn disconnect(&mut self, peer: PeerId) {
        self.end_session(peer);
        self.peers.remove(&peer);
    }

    /// The answer reaches the client after the changes that the request made.
    pub fn answer(&mut self, peer: PeerId, number: RequestNumber, reply: Reply) {
        if let Some(session) = self.session(peer) {
            session.close_with(&reply.update(number));
        }
    }

    pub fn send_save(&mut self, peer: PeerId, update: SaveUpdate) {
        if let Some(session) = self.session(peer) {
            session.send_save(update);
        }
    }

    pub fn sends_in_full(&self, address: Address, peer: PeerId) -> bool {
        let watch = self
            .topics
            .get(&Subject::Inventory(address))
            .and_then(|topic| topic.watchers.get(&peer));
        watch.is_some_and(|watch| watch.sight == Some(Sight::Full))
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
        (topic.feed, topic.agent) = (start_feed(subject, directory, &self.dirty_feeds), None);
        for (peer, watch) in &mut topic.watchers {
            if let Some(session) = session_of(&mut self.peers, *peer) {
                session.refresh(watch);
            }
        }
    }

    fn session(&mut self, peer: PeerId) -> Option<&mut Session> {
        session_of(&mut self.peers, peer)
    }

    fn greet(&mut self, from: &Incoming, greeting: Greeting) {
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
        for subject in session.iter().flat_map(|session| session.watches.values()) {
            self.leave_topic(peer, *subject);
        }
    }

    fn watch(&mut self, from: &Incoming, handle: Handle, subject: Subject) {
        let session = session_of(&mut self.peers, from.sender);
        let Some(session) = session.filter(|session| session.can_watch(handle)) else {
            return;
        };
        let topic = self.topics.entry(subject).or_insert_with(|| Topic {
            feed: start_feed(subject, from.directory, &self.dirty_feeds),
            ..Topic::default()
        });
        if let Entry::Vacant(place) = topic.watchers.entry(from.sender) {
            session.watches.insert(handle, subject);
            session.refresh(place.insert(Watch::new(handle)));
        }
    }

    fn unwatch(&mut self, peer: PeerId, handle: Handle) {
        let session = self.session(peer);
        if let Some(subject) = session.and_then(|session| session.watches.remove(&handle)) {
            self.leave_topic(peer, subject);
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

    /// Drops a repeated task, and refuses one that is too frequent or names nothing.
    fn admit(
        &mut self,
        from: &Incoming,
        number: RequestNumber,
        agent: Handle,
        read_task: impl FnOnce(&dyn Fn(Handle) -> Option<Inventory>) -> Result<Option<Task>, Refusal>,
    ) -> Option<Queued> {
        let peer = self.peers.get_mut(&from.sender)?;
        let session = peer.session.as_mut().filter(|it| it.is_compatible())?;
        if number <= session.last_request {
            return None;
        }
        session.last_request = number;
        let subject = |handle| session.watches.get(&handle).copied();
        let read = || {
            if !peer.requests.spend(from.settings.request_rate, from.now) {
                return Err(Refusal::TooFrequent);
            }
            let task = read_task(&|handle| from.directory.inventory(subject(handle)?))?;
            let agent = subject(agent).and_then(|subject| from.directory.agent(subject));
            agent.zip(task).ok_or(Refusal::NoAccess)
        };
        match read() {
            Ok((agent, task)) => Some(Queued {
                origin: Origin::Peer(from.sender),
                number,
                agent,
                task: Ok(task),
            }),
            Err(refusal) => {
                self.answer(from.sender, number, refusal.into());
                None
            }
        }
    }
}

/// A client of another protocol gets the greeting that tells it so, and nothing else.
fn session_of(peers: &mut BTreeMap<PeerId, Peer>, peer: PeerId) -> Option<&mut Session> {
    let session = peers.get_mut(&peer)?.session.as_mut();
    session.filter(|session| session.is_compatible())
}

fn start_feed(
    subject: Subject,
    directory: &Directory,
    dirty_feeds: &DirtyFeeds,
) -> Option<Rc<Feed>> {
    let Subject::Inventory(address) = subject else {
        return None;
    };
    let inventory = directory.inventories.get(address)?;
    Some(Feed::start(inventory, address, dirty_feeds))
}

fn read_body<'a, T: serde::Deserialize<'a>>(mut body: &'a [u8]) -> Result<T, Refusal> {
    protocol::read(&mut body).or(Err(Refusal::Invalid))
}
