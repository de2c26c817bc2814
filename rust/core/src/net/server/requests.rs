//! Lets a client's requests in, and answers them.

use super::{Incoming, Server};
use crate::access::{PeerId, Request, RequestNumber, Ticket};
use crate::commit::Inventory;
use crate::net::protocol::{self, Handle, Update};
use crate::net::queue::{Origin, Queued, Reply, Task};
use crate::refusal::Refusal;

/// Finds the inventory that a client means.
type Find<'a> = &'a dyn Fn(Handle) -> Option<Inventory>;

impl Server {
    /// Drops a repeated task, and refuses one that is too frequent or names no agent.
    pub(super) fn admit(
        &mut self,
        from: &Incoming,
        number: RequestNumber,
        agent: Handle,
        body: &[u8],
        read_task: fn(&[u8], Find) -> Result<Task, Refusal>,
    ) -> Option<Queued> {
        let peer = self.peers.get_mut(&from.sender)?;
        let session = peer.session.as_mut().filter(|it| it.is_compatible())?;
        if number <= session.last_request {
            return None;
        }
        session.last_request = number;
        let (watches, named) = (
            &session.watches,
            std::cell::RefCell::new(&mut session.named),
        );
        let find = |handle| {
            let subject = watches.get(&handle)?.subject;
            // The answer must follow the state that it is about.
            named.borrow_mut().insert(handle);
            from.directory.inventory(subject)
        };
        let mut read = || {
            if !peer.requests.spend(from.settings.request_rate, from.now) {
                return Err(Refusal::TooFrequent);
            }
            // Its agent is to remember a refusal too, for the requests that depend on it.
            let task = read_task(body, &find);
            let agent = watches
                .get(&agent)
                .and_then(|it| from.directory.agent(it.subject));
            Ok((agent.ok_or(Refusal::NoAccess)?, task))
        };
        match read() {
            Ok((agent, task)) => Some(Queued {
                origin: Origin::Peer(from.sender),
                number,
                agent,
                task,
            }),
            Err(refusal) => {
                self.answer(from.sender, number, refusal.into());
                None
            }
        }
    }

    /// The answer reaches the client along with the changes that the request made.
    pub(in crate::net) fn answer(&mut self, peer: PeerId, number: RequestNumber, reply: Reply) {
        let Some(session) = self.session(peer) else {
            return;
        };
        let last = match reply {
            Reply::Answer(answer, items) => {
                if !items.is_empty() {
                    session.close_with(&Update::Made(items));
                }
                answer
                    .details
                    .map_or(Update::Finished(number, answer.outcome), |it| {
                        Update::Detailed(number, it)
                    })
            }
            Reply::Loadout(progress) => Update::Loadout(number, progress),
        };
        session.close_with(&last);
    }
}

pub(super) fn read_request(mut body: &[u8], find: Find) -> Result<Task, Refusal> {
    let request: Request<Handle> = protocol::read(&mut body).or(Err(Refusal::Invalid))?;
    let expectation = (!body.is_empty())
        .then(|| protocol::read(&mut body))
        .transpose();
    // Each is looked for, even after one is missing, so that the state of the others precedes the answer.
    let found = request.rename(|handle| Some(find(handle)));
    Ok(Task::Request(Ticket {
        expectation: expectation.or(Err(Refusal::Invalid))?,
        request: (found.and_then(|it| it.rename(|inventory| inventory)))
            .ok_or(Refusal::NoAccess)?,
    }))
}

pub(super) fn read_loadout(mut body: &[u8], find: Find) -> Result<Task, Refusal> {
    let (target, part) = protocol::read(&mut body).or(Err(Refusal::Invalid))?;
    Ok(Task::Loadout(find(target).ok_or(Refusal::NoAccess)?, part))
}
