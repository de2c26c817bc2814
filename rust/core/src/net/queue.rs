//! Requests, from the call or the packet that makes them to the tick that takes them up.

use super::{Network, Side};
use crate::{Agent, Inventory, PeerId, Refusal, Request, RequestNumber};

/// A request that waits for the next tick, so that none is answered before its call returns.
pub(super) struct Queued {
    /// `None` if this peer made it.
    pub sender: Option<PeerId>,
    pub number: RequestNumber,
    pub agent: Agent,
    pub request: Result<Request<Inventory>, Refusal>,
}

/// What becomes of a request that is well formed.
enum Route {
    /// It is carried out here, in this peer's name.
    Here(PeerId),
    /// The server is going to answer.
    Sent,
}

impl Network {
    /// Makes a request, or with an `Err` only has it refused. The agent announces the answer exactly
    /// once, in a later [`tick`](Self::tick).
    pub fn request(
        &self,
        agent: &Agent,
        request: Result<Request<Inventory>, Refusal>,
    ) -> RequestNumber {
        let number = RequestNumber(self.last_request.get().0 + 1);
        self.last_request.set(number);
        self.queue.borrow_mut().push_back(Queued {
            sender: None,
            number,
            agent: agent.clone(),
            request,
        });
        number
    }

    /// One by one, since a handler may disconnect the sender of the next. And no more than there
    /// are now, since a handler may answer each with another.
    pub(super) fn work_off_queue(&self) {
        let waiting = self.queue.borrow().len();
        for queued in std::iter::from_fn(|| self.queue.borrow_mut().pop_front()).take(waiting) {
            self.dispatch(&queued);
        }
    }

    fn dispatch(&self, queued: &Queued) {
        let outcome = match &queued.request {
            Ok(request) => match self.route(queued, request) {
                Ok(Route::Here(sender)) => queued.agent.execute(sender, request),
                Ok(Route::Sent) => return,
                Err(refusal) => refusal.into(),
            },
            Err(refusal) => (*refusal).into(),
        };
        let Some(sender) = queued.sender else {
            return queued.agent.finish(queued.number, outcome);
        };
        if let Side::Server(server) = &mut *self.side.borrow_mut() {
            server.answer(sender, queued.number, outcome);
        }
    }

    fn route(&self, queued: &Queued, request: &Request<Inventory>) -> Result<Route, Refusal> {
        let is_local = |it: &Inventory| !it.is_replicated() && !it.is_replica();
        let stays_local = (request.rearranges()).is_some_and(|ends| ends.into_iter().all(is_local));
        match &mut *self.side.borrow_mut() {
            Side::Server(_) => Ok(Route::Here(queued.sender.unwrap_or(PeerId::SERVER))),
            // The server has no say in what a client keeps to itself.
            _ if stays_local => Ok(Route::Here(queued.agent.peer())),
            Side::Client(client) => {
                let directory = self.directory.borrow();
                client.ask(queued.number, &queued.agent, request, &directory)?;
                Ok(Route::Sent)
            }
            Side::Dropped => Err(Refusal::Disconnected),
        }
    }
}
