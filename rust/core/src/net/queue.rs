//! Requests and loadouts, from the call or the packet that makes them to the tick that takes them up.

use super::{Network, Side};
use crate::access::{
    Agent, Answer, Halt, LoadoutListener, LoadoutPart, LoadoutProgress, NewItems, PeerId, Request,
    RequestNumber, Ticket,
};
use crate::commit::Inventory;
use crate::refusal::Refusal;

/// What a player has sent.
pub(super) enum Task {
    Request(Ticket),
    Loadout(Inventory, LoadoutPart),
}

/// How a [`Task`] ended. Either kind is refused with an answer.
pub(super) enum Reply {
    Answer(Answer, NewItems),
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

/// What has become of a task for now.
enum TaskStep {
    Done(Reply),
    /// The server is going to answer.
    Sent,
    /// It waits until its time is up.
    Timed,
}

impl Queued {
    /// `None` for a task of this peer's own.
    pub fn sender(&self) -> Option<PeerId> {
        match self.origin {
            Origin::Peer(sender) => Some(sender),
            Origin::Here(_) => None,
        }
    }
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        Self::Answer(answer, NewItems::default())
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Answer::from(refusal).into()
    }
}

impl Reply {
    /// Only a broken server answers a request as a loadout, which counts as a refusal.
    fn answer(&self) -> Answer {
        match self {
            Self::Answer(answer, _) => *answer,
            Self::Loadout(_) => Refusal::Invalid.into(),
        }
    }

    /// Lets later requests build on it. It runs no game code.
    pub fn settle(&self, agent: &Agent, number: RequestNumber) {
        agent.stop_predicting(number);
        if let Self::Answer(answer, items) = self {
            agent.remember(number, *answer, items.clone());
        }
    }
}

impl Listener {
    /// Must come before [`hear`](Self::hear).
    pub fn settle(&self, number: RequestNumber, reply: &Reply) {
        if let Self::Agent(agent) = self {
            reply.settle(agent, number);
        }
    }

    pub fn hear(self, number: RequestNumber, reply: Reply) {
        match (self, reply) {
            (Self::Agent(agent), reply) => agent.finish(number, reply.answer()),
            (Self::Loadout(listener), Reply::Loadout(progress)) => listener(Ok(progress)),
            (Self::Loadout(listener), Reply::Answer(answer, _)) => {
                let refusal = Refusal::from_code(answer.outcome.0);
                listener(Err(refusal.unwrap_or(Refusal::Invalid)));
            }
        }
    }
}

impl Task {
    /// The server has no say in what a client keeps to itself.
    fn stays_local(&self) -> bool {
        let is_local = |it: &Inventory| !it.is_replicated() && !it.is_replica();
        match self {
            Self::Request(ticket) => (ticket.request.handler().rearranges())
                .is_some_and(|ends| ends.into_iter().all(is_local)),
            Self::Loadout(..) => false,
        }
    }
}

impl Network {
    /// Makes a request, or with an `Err` only has it refused. The agent announces the answer exactly
    /// once, in a later [`tick`](Self::tick). Its [predicted](Agent::predicted) inventories show the result
    /// before this returns, and may be named in place of their originals.
    pub fn request(
        &self,
        agent: &Agent,
        request: Result<Request<Inventory>, Refusal>,
    ) -> RequestNumber {
        let request = request.and_then(|it| agent.resolve(it));
        let task = request.clone().map(|it| Task::Request(it.into()));
        let number = self.enqueue(agent, task, Listener::Agent(agent.clone()));
        let is_server = self.is_server();
        if let Some(request) = request
            .ok()
            .filter(|_| !is_server || agent.peer() == PeerId::SERVER)
        {
            agent.predict(number, request, !is_server);
        }
        number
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
        for mut queued in std::iter::from_fn(|| self.queue.borrow_mut().pop_front()).take(waiting) {
            if let (Origin::Here(_), Ok(Task::Request(ticket))) = (&queued.origin, &mut queued.task)
            {
                ticket.expectation = queued.agent.take_expectation(queued.number);
            }
            if let Ok(Task::Request(ticket)) = &queued.task {
                (queued.agent.host()).note_request(queued.sender(), queued.number, &ticket.request);
            }
            self.dispatch(queued, 0.0);
        }
    }

    /// Finishes the timed requests whose time is up, and answers those that were called off.
    pub(super) fn work_off_timed(&self) {
        let waiting = self.timed.borrow().len();
        for queued in std::iter::from_fn(|| self.timed.borrow_mut().pop_front()).take(waiting) {
            queued.agent.set_time(self.now.get());
            // The agent's new peer may have a request of the same number.
            let is_its_peers = queued.sender().unwrap_or(PeerId::SERVER) == queued.agent.peer();
            if !is_its_peers || !queued.agent.is_timed(queued.number) {
                let reply = Refusal::Cancelled.into();
                self.settle(&queued, &reply);
                self.deliver(queued, reply);
            } else if let Some(waited) = queued.agent.time_served(queued.number) {
                self.dispatch(queued, waited);
            } else {
                self.timed.borrow_mut().push_back(queued);
            }
        }
    }

    /// A client that begins a session has failed its pending requests, so none of them may happen later.
    pub(super) fn forget_old_sessions(&self) {
        let newcomers = match &mut *self.side.borrow_mut() {
            Side::Server(server) => std::mem::take(&mut server.newcomers),
            _ => return,
        };
        for peer in newcomers {
            self.timed
                .borrow_mut()
                .retain(|it| it.sender() != Some(peer));
            let agents = self.agents_that(|it| it.peer() == peer);
            agents.iter().for_each(Agent::forget_requests);
        }
    }

    fn dispatch(&self, mut queued: Queued, waited: f64) {
        let hold = queued.agent.hold_prediction();
        let step = self
            .advance(&mut queued, waited)
            .unwrap_or_else(|it| TaskStep::Done(it.into()));
        match &step {
            TaskStep::Done(reply) => self.settle(&queued, reply),
            TaskStep::Timed => queued.agent.stop_predicting(queued.number),
            TaskStep::Sent => {}
        }
        drop(hold);
        match (step, &queued.origin) {
            (TaskStep::Done(reply), _) => {
                if waited > 0.0 {
                    queued.agent.unschedule(Some(queued.number));
                }
                self.deliver(queued, reply);
            }
            (TaskStep::Timed, _) => self.timed.borrow_mut().push_back(queued),
            (TaskStep::Sent, _) => {
                if let Origin::Here(listener) = queued.origin {
                    self.with_client(|client| client.unanswered.insert(queued.number, listener));
                }
            }
        }
    }

    fn advance(&self, queued: &mut Queued, waited: f64) -> Result<TaskStep, Refusal> {
        let (agent, task) = (&queued.agent, queued.task.as_mut().map_err(|it| *it)?);
        let (sender, waited) = match (&mut *self.side.borrow_mut(), &queued.origin) {
            (Side::Server(_), Origin::Peer(sender)) => (*sender, waited),
            (Side::Server(_), Origin::Here(_)) => (PeerId::SERVER, waited),
            // Only a server measures time.
            _ if task.stays_local() => (agent.peer(), f64::INFINITY),
            (Side::Client(client), _) => {
                if let Task::Request(ticket) = task
                    && let Some(refusal) = agent.refusal_before(ticket)
                {
                    return Ok(TaskStep::Done(refusal.into()));
                }
                client.ask(queued.number, agent, task, &self.directory.borrow())?;
                return Ok(TaskStep::Sent);
            }
            (Side::Dropped, _) => return Err(Refusal::Disconnected),
        };
        self.serve(Some(sender));
        let step = self.run(agent, sender, queued.number, task, waited);
        self.serve(None);
        step
    }

    fn run(
        &self,
        agent: &Agent,
        sender: PeerId,
        number: RequestNumber,
        task: &mut Task,
        waited: f64,
    ) -> Result<TaskStep, Refusal> {
        let reply = match task {
            Task::Loadout(target, part) => {
                Reply::Loadout(agent.receive_loadout(sender, target, part)?)
            }
            Task::Request(_) if sender != agent.peer() => return Err(Refusal::NoAccess),
            Task::Request(ticket) => {
                agent.set_time(self.now.get());
                match agent.take_up(ticket, waited) {
                    Ok((answer, items)) => Reply::Answer(answer, items),
                    Err(Halt::Refused(answer)) => answer.into(),
                    Err(Halt::Takes(seconds)) => {
                        return agent.schedule(number, seconds).and(Ok(TaskStep::Timed));
                    }
                }
            }
        };
        Ok(TaskStep::Done(reply))
    }

    fn serve(&self, peer: Option<PeerId>) {
        if let Side::Server(server) = &*self.side.borrow() {
            server.set_serving(peer);
        }
    }

    /// Each peer numbers its own requests, so an agent remembers only those of its own peer.
    fn settle(&self, queued: &Queued, reply: &Reply) {
        let peer = queued.agent.peer();
        match &queued.origin {
            Origin::Peer(sender) if *sender == peer => reply.settle(&queued.agent, queued.number),
            Origin::Here(listener) if peer == PeerId::SERVER || !self.is_server() => {
                listener.settle(queued.number, reply)
            }
            Origin::Here(_) => queued.agent.stop_predicting(queued.number),
            Origin::Peer(_) => {}
        }
    }

    fn deliver(&self, queued: Queued, reply: Reply) {
        match queued.origin {
            Origin::Here(listener) => listener.hear(queued.number, reply),
            Origin::Peer(sender) => {
                if let Ok(Task::Request(_)) = queued.task {
                    (queued.agent.host()).note_answer(sender, queued.number, reply.answer());
                }
                if let Side::Server(server) = &mut *self.side.borrow_mut() {
                    server.answer(sender, queued.number, reply);
                }
            }
        }
    }
}
