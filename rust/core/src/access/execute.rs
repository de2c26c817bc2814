//! Carries out a request for a player.

use serde::{Deserialize, Serialize};

use super::history::{ItemNamer, NewItems};
use super::request::{Handler, Timing};
use super::{Agent, Answer, Outcome, PeerId, Request, RequestNumber, timing};
use crate::commit::{self, Acting, Inventory, Portion};
use crate::item::{ItemId, Real};
use crate::limits;
use crate::refusal::{Refusal, require};

/// What a request took for granted, because it was made before the answers to earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Expectation {
    /// The requests that put its items where they were.
    pub after: Vec<RequestNumber>,
    pub beneath: Beneath,
}

/// What a request's item is dropped onto.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Beneath {
    Nothing,
    Item(ItemId),
    /// Its sender could not work that out.
    Unknown,
}

impl From<Option<ItemId>> for Beneath {
    fn from(id: Option<ItemId>) -> Self {
        id.map_or(Self::Nothing, Self::Item)
    }
}

/// A request with what goes along with it.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub request: Request<Inventory>,
    pub expectation: Option<Expectation>,
}

/// Why a request has not been carried out.
pub(crate) enum Halt {
    Refused(Answer),
    /// It needs this many seconds in all.
    Takes(f64),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into())
    }
}

impl From<Request<Inventory>> for Ticket {
    fn from(request: Request<Inventory>) -> Self {
        Self {
            request,
            expectation: None,
        }
    }
}

impl Agent {
    /// Carries out what `sender` asks of this agent at once, if every rule agrees. For the server to call.
    pub fn execute(&self, sender: PeerId, request: &Request<Inventory>) -> Answer {
        let run = || {
            require(sender == self.peer(), Refusal::NoAccess)?;
            self.check_ticket(request.handler(), None)?;
            request.handler().carry_out(Some(self))
        };
        self.act(request.handler().name(), run)
            .unwrap_or_else(Answer::from)
    }

    /// Carries out a request of its own peer's, unless that needs more than the seconds `waited`.
    pub(crate) fn take_up(
        &self,
        ticket: &mut Ticket,
        waited: f64,
    ) -> Result<(Answer, NewItems), Halt> {
        let after = ticket.expectation.as_ref().map_or(&[][..], |it| &it.after);
        require(after.len() <= limits::PREDICTED_REQUESTS, Refusal::Invalid)?;
        after.iter().try_for_each(|it| self.check_succeeded(*it))?;
        let done = self.attempt(ticket, ItemNamer::new(None), waited);
        if let Err(Halt::Takes(_)) = done {
            // Its magazine may be gone by then, and its rounds must not just take that place.
            let beneath = self.act(ticket.request.handler().name(), || {
                ticket.request.handler().beneath()
            });
            ticket.expectation = Some(Expectation {
                after: Vec::new(),
                beneath: beneath.into(),
            });
        }
        done
    }

    /// The answer to a request that `ticket` depends on, if that is known to be a refusal.
    pub(crate) fn refusal_before(&self, ticket: &Ticket) -> Option<Answer> {
        let earlier = ticket.expectation.iter().flat_map(|it| &it.after);
        earlier
            .filter_map(|it| self.answer_to(*it))
            .find(|it| it.outcome != Outcome::OK)
    }

    /// What depends on a refused request is refused in the same way.
    pub(super) fn check_succeeded(&self, number: RequestNumber) -> Result<(), Halt> {
        match self.answer_to(number) {
            Some(answer) if answer.outcome == Outcome::OK => Ok(()),
            Some(refusal) => Err(Halt::Refused(refusal)),
            None if self.is_timed(number) => Err(Refusal::NotReady.into()),
            // It was turned away unread.
            None => Err(Refusal::TooFrequent.into()),
        }
    }

    /// The one way of both the server and a prediction.
    pub(super) fn attempt(
        &self,
        ticket: &mut Ticket,
        namer: ItemNamer,
        waited: f64,
    ) -> Result<(Answer, NewItems), Halt> {
        self.resolve_ids(ticket.request.handler_mut().ids());
        if let Some(Beneath::Item(id)) = ticket.expectation.as_mut().map(|it| &mut it.beneath) {
            *id = self.resolve_id(*id);
        }
        let handler = ticket.request.handler();
        let carry_out = |namer: &ItemNamer| {
            let outer = self
                .0
                .namer
                .replace(handler.is_predictable().then(|| namer.clone()));
            let answer = handler.carry_out(Some(self));
            let named = self.0.namer.replace(outer).map(|it| it.named);
            Ok((answer?, named.unwrap_or_default()))
        };
        self.act(handler.name(), || {
            self.check_ticket(handler, ticket.expectation.as_ref())?;
            self.when_due(handler, waited, || carry_out(&namer))
        })
    }

    fn check_ticket(
        &self,
        handler: &dyn Handler,
        expectation: Option<&Expectation>,
    ) -> Result<(), Refusal> {
        if handler.needs_life() {
            self.check_can_act()?;
        }
        handler.check(self)?;
        match expectation.map_or(Beneath::Unknown, |it| it.beneath) {
            Beneath::Nothing => require(handler.beneath().is_none(), Refusal::NoRoom),
            Beneath::Item(id) => require(handler.beneath() == Some(id), Refusal::NotFound),
            Beneath::Unknown => Ok(()),
        }
    }

    fn when_due<T>(
        &self,
        handler: &dyn Handler,
        waited: f64,
        carry_out: impl Fn() -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let ask = |action: &str, item: Option<&Portion>, seconds| {
            Real::from(commit::ask(|| {
                self.host().request_seconds(action, item, seconds)
            }))
            .get()
        };
        let action = handler.name().unwrap_or_default();
        let seconds = match handler.timing(self) {
            Timing::Instant => 0.0,
            Timing::Known(action, item, seconds) => {
                let seconds = ask(action, item.as_ref(), seconds);
                // What cannot be done is refused before the wait.
                if seconds > waited {
                    handler.check_rules(Some(self))?;
                }
                seconds
            }
            Timing::Measured => {
                let mut effort = None;
                let done = commit::transaction(|| {
                    let done;
                    (done, effort) = commit::with_writes_of(&carry_out, |it| {
                        timing::measure(it, action == "unload")
                    });
                    done.and_then(|done| {
                        effort
                            .as_ref()
                            .map_or(Ok(done), |it| Err(Halt::Takes(it.seconds)))
                    })
                });
                match (done, effort) {
                    (
                        Err(Halt::Takes(seconds)),
                        Some(timing::Effort {
                            item: (inventory, item),
                            ..
                        }),
                    ) => ask(action, Some(&Portion::of(&inventory, &item)), seconds),
                    (done, _) => return done,
                }
            }
        };
        if seconds > waited {
            Err(Halt::Takes(seconds))
        } else {
            carry_out()
        }
    }

    /// Runs `body` on its behalf, so that the places which an item would enter ask about `action`.
    pub(super) fn act<T>(&self, action: Option<&'static str>, body: impl FnOnce() -> T) -> T {
        let actor = self.actor();
        commit::act_as(Some(Acting { actor, action }), body)
    }
}
