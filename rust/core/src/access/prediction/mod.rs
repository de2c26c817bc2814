//! Shows a player's requests before their answers.
//!
//! The requests are rehearsed on the real inventories, by the server's own code, and undone. What they
//! wrote is kept as their *effects*. A [`Mirror`] shows one inventory with those effects.

mod effects;
mod mirror;
mod pending;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use self::effects::Effects;
use self::mirror::Mirror;
use self::pending::Pending;
use super::agent::WeakAgent;
use super::execute::Expectation;
use super::{Agent, Request, RequestNumber};
use crate::commit::{self, Change, Inventory, Observer};
use crate::limits;
use crate::refusal::Refusal;

pub(super) struct Prediction {
    this: Weak<Self>,
    agent: WeakAgent,
    pending: RefCell<Vec<Pending>>,
    effects: RefCell<Effects>,
    /// How many of `pending` the effects stand for; `None` if what they were worked out from has changed.
    rehearsed: Cell<Option<usize>>,
    mirrors: RefCell<Vec<Rc<Mirror>>>,
    is_on_hold: Cell<bool>,
}

/// Ends a hold, even after a panic.
pub(crate) struct Hold(Rc<Prediction>, bool);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.is_on_hold.set(self.1);
    }
}

impl Prediction {
    pub fn new(agent: WeakAgent) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            agent,
            pending: RefCell::default(),
            effects: RefCell::default(),
            rehearsed: Cell::new(Some(0)),
            mirrors: RefCell::default(),
            is_on_hold: Cell::new(false),
        })
    }

    /// Something has changed that a request's result may depend on.
    pub fn invalidate(&self) {
        self.rehearsed.set(None);
    }

    pub fn end(&self) {
        drop((
            self.pending.take(),
            self.effects.take(),
            self.mirrors.take(),
        ));
    }

    fn update_soon(&self) {
        let agent = self.agent.clone();
        commit::after_announcing(move || agent.upgrade().iter().for_each(Agent::update_prediction));
    }

    fn update(&self, agent: &Agent) {
        let mirrors = self.mirrors.borrow().clone();
        let is_current = self.rehearsed.get() == Some(self.pending.borrow().len());
        if is_current && !mirrors.iter().any(|it| it.is_stale())
            || self.is_on_hold.get()
            || commit::is_changing()
            || commit::is_asking()
        {
            return;
        }
        let hold = agent.hold_prediction();
        let edits = commit::rehearse(|| {
            let ((), effects) = commit::with_writes_of(|| self.rehearse_all(agent), Effects::of);
            effects
                .inventories()
                .for_each(|it| it.observe(self.this.clone()));
            let old = self.effects.replace(effects);
            let effects = [&old, &*self.effects.borrow()];
            Ok(mirrors
                .iter()
                .map(|it| it.catch_up(agent, effects))
                .collect::<Vec<_>>())
        });
        drop(hold);
        // As one change, so that an item is never seen in two mirrors or in none.
        let _ = commit::act_as(None, || {
            commit::atomically(|| {
                mirrors
                    .iter()
                    .zip(edits?)
                    .for_each(|(mirror, edit)| mirror.show(edit));
                Ok(())
            })
        });
    }

    fn rehearse_all(&self, agent: &Agent) {
        let known = self
            .rehearsed
            .get()
            .filter(|_| self.effects.borrow().write().is_ok());
        // Taken out, since a hook may make another request.
        let mut pending = self.pending.take();
        self.rehearsed.set(Some(pending.len()));
        for index in known.unwrap_or(0)..pending.len() {
            let (earlier, rest) = pending.split_at_mut(index);
            rest[0].rehearse(agent, earlier);
        }
        pending.append(&mut self.pending.borrow_mut());
        self.pending.replace(pending);
    }
}

impl Observer for Prediction {
    fn committed(&self, _: &[Change], _: usize) {
        self.invalidate();
    }
}

impl Agent {
    /// A read-only copy of `inventory` with this agent's pending requests applied, and placeholders
    /// for what it has not found. It is the same one for as long as its host says that it is used.
    pub fn predicted(&self, inventory: &Inventory) -> Inventory {
        let (prediction, original) = (&self.0.prediction, inventory.original());
        let known = prediction
            .mirrors
            .borrow()
            .iter()
            .find(|it| it.original == original)
            .cloned();
        let is_new = known.is_none();
        let mirror = known.unwrap_or_else(|| {
            let mirror = Mirror::new(self, &original);
            let mut mirrors = prediction.mirrors.take();
            mirrors.retain(|it| !it.original.is_closed() && self.host().uses_mirror(&it.copy));
            mirrors.push(mirror.clone());
            prediction.mirrors.replace(mirrors);
            mirror
        });
        prediction.update(self);
        if is_new && mirror.is_stale() {
            mirror.fill(self);
        }
        mirror.copy.clone()
    }

    /// Runs `body`, such as a preview, while the real inventories have its pending requests applied.
    /// It must change nothing. Until something is [predicted](Self::predicted), this only runs it.
    pub fn as_predicted<T>(&self, body: impl FnOnce() -> T) -> T {
        let prediction = &self.0.prediction;
        if !self.has_mirrors()
            || prediction.pending.borrow().is_empty()
            || prediction.is_on_hold.get()
        {
            return body();
        }
        prediction.update(self);
        commit::rehearsing(|| {
            // They can only fail inside a change that has made them out of date.
            let _ = prediction.effects.borrow().write();
            body()
        })
    }

    /// The same request about the real inventories, and with the real ids that are known by now.
    pub fn resolve(&self, request: Request<Inventory>) -> Result<Request<Inventory>, Refusal> {
        let mut request = request
            .rename(|it| Some(it.original()))
            .ok_or(Refusal::Invalid)?;
        self.resolve_ids(request.handler_mut().ids());
        Ok(request)
    }

    /// Brings its mirrors up to date, if it has any.
    pub(crate) fn update_prediction(&self) {
        if self.has_mirrors() {
            self.0.prediction.update(self);
        }
    }

    pub(crate) fn has_mirrors(&self) -> bool {
        !self.0.prediction.mirrors.borrow().is_empty()
    }

    /// While a request is being carried out, it is neither pending nor answered.
    pub(crate) fn hold_prediction(&self) -> Hold {
        Hold(
            self.0.prediction.clone(),
            self.0.prediction.is_on_hold.replace(true),
        )
    }

    /// `is_remote` if the state may change before the request arrives.
    pub(crate) fn predict(
        &self,
        number: RequestNumber,
        mut request: Request<Inventory>,
        is_remote: bool,
    ) {
        let prediction = &self.0.prediction;
        let count = prediction.pending.borrow().len();
        let handler = request.handler_mut();
        // What cannot be worked out may still depend on the requests before it.
        let may_depend = count > 0 && handler.ids().iter().any(|it| !it.is_root());
        if !(handler.is_predictable() || may_depend) || count >= limits::PREDICTED_REQUESTS {
            return;
        }
        prediction
            .pending
            .borrow_mut()
            .push(Pending::new(number, request));
        match is_remote && count > 0 {
            true => prediction.update(self),
            false => self.update_prediction(),
        }
    }

    /// See [`Pending::take_expectation`].
    pub(crate) fn take_expectation(&self, number: RequestNumber) -> Option<Expectation> {
        let mut pending = self.0.prediction.pending.borrow_mut();
        let pending = pending.iter_mut().find(|it| it.number == number)?;
        pending.take_expectation()
    }

    /// The real inventories show all that this request has done, or is going to do for now.
    pub(crate) fn stop_predicting(&self, number: RequestNumber) {
        let prediction = &self.0.prediction;
        prediction
            .pending
            .borrow_mut()
            .retain(|it| it.number != number);
        prediction.invalidate();
    }
}
