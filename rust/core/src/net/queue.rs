//! Requests and loadouts, from the call or the packet that makes them to the tick that takes them up.

use super::protocol::Update;
use super::{Network, Side};
use crate::access::{
    Agent, Answer, LoadoutListener, LoadoutPart, LoadoutProgress, PeerId, Request, RequestNumber,
};
use crate::commit::Inventory;
use crate::refusal::Refusal;

/// What a player has sent.
pub(super) enum Task {
    Request(Request<Inventory>),
    Loadout(Inventory, LoadoutPart),
}

/// How a [`Task`] ended. Either kind is refused with an answer.
#[derive(Clone, Copy)]
pub(super) enum Reply {
    Answer(Answer),
    Loadout(LoadoutProgress),
}

/// Who on this peer waits for a [`Reply`].
pub(super) enum Listener {
    Agent(Agent),
    Loadout(LoadoutListener),
}

pub(super) enum Origin {
    Peer(PeerId),
    Here(Listener),
}

/// A task that waits for the next tick, so that none is answered before its call returns.
pub(super) struct Queued {
    pub origin: Origin,
    pub number: RequestNumber,
    pub agent: Agent,
    pub task: Result<Task, Refusal>,
}

/// What becomes of a task that is well formed.
enum Route {
    /// It is carried out here, in this peer's name.
    Here(PeerId),
    /// The server is going to answer.
    Sent,
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self::Answer(refusal.into())
    }
}

impl Reply {
    pub fn update(self, number: RequestNumber) -> Update<'static> {
        match self {
            Self::Answer(Answer { outcome, details }) => match details {
                Some(details) => Update::Detailed(number, details),
                None => Update::Finished(number, outcome),
            },
            Self::Loadout(progress) => Update::Loadout(number, progress),
        }
    }
}

impl Listener {
    /// Only a broken server sends a reply of the other kind, which counts as a refusal.
    pub fn hear(self, number: RequestNumber, reply: Reply) {
        match (self, reply) {
            (Self::Agent(agent), Reply::Answer(answer)) => agent.finish(number, answer),
            (Self::Agent(agent), Reply::Loadout(_)) => {
                agent.finish(number, Refusal::Invalid.into())
            }
            (Self::Loadout(listener), Reply::Loadout(progress)) => listener(Ok(progress)),
            (Self::Loadout(listener), Reply::Answer(answer)) => {
                let refusal = Refusal::from_code(answer.outcome.0);
                listener(Err(refusal.unwrap_or(Refusal::Invalid)));
            }
        }
    }
}

impl Task {
    fn run(&self, agent: &Agent, sender: PeerId) -> Reply {
        match self {
            Self::Request(request) => Reply::Answer(agent.execute(sender, request)),
            Self::Loadout(target, part) => agent
                .receive_loadout(sender, target, part)
                .map_or_else(Reply::from, Reply::Loadout),
        }
    }

    /// The server has no say in what a client keeps to itself.
    fn stays_local(&self) -> bool {
        let is_local = |it: &Inventory| !it.is_replicated() && !it.is_replica();
        match self {
            Self::Request(request) => {
                (request.handler().rearranges()).is_some_and(|ends| ends.into_iter().all(is_local))
            }
            Self::Loadout(..) => false,
        }
    }
}

impl Network {
    /// Makes a request, or with an `Err` only has it refused. The agent announces the answer exactly
    /// once, in a later [`tick`](Self::tick).
    pub fn request(
        &self,
        agent: &Agent,
        request: Result<Request<Inventory>, Refusal>,
    ) -> RequestNumber {
        self.enqueue(
            agent,
            request.map(Task::Request),
            Listener::Agent(agent.clone()),
        )
    }

    pub(super) fn enqueue(
        &self,
        agent: &Agent,
        task: Result<Task, Refusal>,
        listener: Listener,
    ) -> RequestNumber {
        let number = RequestNumber(self.last_request.get().0 + 1);
        self.last_request.set(number);
        self.queue.borrow_mut().push_back(Queued {
            origin: Origin::Here(listener),
            number,
            agent: agent.clone(),
            task,
        });
        number
    }

    /// One by one, since a handler may disconnect the sender of the next. And no more than there
    /// are now, since a handler may answer each with another.
    pub(super) fn work_off_queue(&self) {
        let waiting = self.queue.borrow().len();
        for queued in std::iter::from_fn(|| self.queue.borrow_mut().pop_front()).take(waiting) {
            self.dispatch(queued);
        }
    }

    fn dispatch(&self, queued: Queued) {
        let reply = match &queued.task {
            Ok(task) => match self.route(&queued, task) {
                Ok(Route::Here(sender)) => Some(task.run(&queued.agent, sender)),
                Ok(Route::Sent) => None,
                Err(refusal) => Some(refusal.into()),
            },
            Err(refusal) => Some((*refusal).into()),
        };
        match (queued.origin, reply) {
            (Origin::Here(listener), Some(reply)) => listener.hear(queued.number, reply),
            (Origin::Here(listener), None) => {
                self.with_client(|client| client.unanswered.insert(queued.number, listener));
            }
            (Origin::Peer(sender), reply) => {
                if let (Side::Server(server), Some(reply)) = (&mut *self.side.borrow_mut(), reply) {
                    server.answer(sender, queued.number, reply);
                }
            }
        }
    }

    fn route(&self, queued: &Queued, task: &Task) -> Result<Route, Refusal> {
        match (&mut *self.side.borrow_mut(), &queued.origin) {
            (Side::Server(_), Origin::Peer(sender)) => Ok(Route::Here(*sender)),
            (Side::Server(_), Origin::Here(_)) => Ok(Route::Here(PeerId::SERVER)),
            _ if task.stays_local() => Ok(Route::Here(queued.agent.peer())),
            (Side::Client(client), _) => {
                client.ask(queued.number, &queued.agent, task, &self.directory.borrow())?;
                Ok(Route::Sent)
            }
            (Side::Dropped, _) => Err(Refusal::Disconnected),
        }
    }
}
