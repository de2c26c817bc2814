//! On whose behalf a change is made.
//!
//! A request can run game code, which makes further changes with ordinary calls. Those cannot be
//! handed the player, so the thread remembers who is acting.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::Inventory;
use crate::item::{Item, ItemId};

thread_local! {
    static ACTING: RefCell<Option<Acting>> = const { RefCell::new(None) };
}

/// What the rules need to know of whoever asked for a change.
pub(crate) trait Player: Any {
    /// Whether they have yet to find this item, or what it is in.
    fn has_missed(&self, inventory: &Inventory, id: ItemId) -> bool;

    /// The id for an item that their request makes. `real` gives one that the game has not used.
    fn name_new_item(&self, item: &Item, real: &dyn Fn() -> ItemId) -> ItemId;
}

/// Whoever asked for a change. [`Agent::of`](crate::Agent::of) gives the agent.
#[derive(Clone)]
pub struct Actor(pub(crate) Rc<dyn Player>);

impl fmt::Debug for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Actor({:p})", self.0)
    }
}

/// The request that is being carried out.
#[derive(Clone)]
pub(crate) struct Acting {
    pub actor: Actor,
    /// The request's name, or `None` while game code handles an action of its own.
    pub action: Option<&'static str>,
}

/// Puts the outer request back, even after a panic.
struct ActingGuard(Option<Acting>);

impl Drop for ActingGuard {
    fn drop(&mut self) {
        ACTING.replace(self.0.take());
    }
}

/// Runs `body` as a part of a request, or with `None` as the game's own doing.
pub(crate) fn act_as<T>(acting: Option<Acting>, body: impl FnOnce() -> T) -> T {
    let _guard = ActingGuard(ACTING.replace(acting));
    body()
}

#[inline]
pub(crate) fn is_acting() -> bool {
    ACTING.with_borrow(Option::is_some)
}

pub(crate) fn acting() -> Option<Acting> {
    ACTING.with_borrow(Clone::clone)
}

impl Inventory {
    /// Whether the request that is being carried out must treat an item as a mere obstacle.
    #[inline]
    pub(crate) fn is_hidden(&self, id: ItemId) -> bool {
        is_acting() && self.is_hidden_from_actor(id)
    }

    #[inline(never)]
    fn is_hidden_from_actor(&self, id: ItemId) -> bool {
        acting().is_some_and(|it| it.action.is_some() && it.actor.0.has_missed(self, id))
    }

    #[inline]
    pub(super) fn id_for(&self, item: &Item) -> ItemId {
        match is_acting().then(acting).flatten() {
            Some(acting) => acting.actor.0.name_new_item(item, &|| self.unused_id()),
            None => self.unused_id(),
        }
    }
}
