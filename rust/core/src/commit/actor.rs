//! On whose behalf a change is made.
//!
//! A request can run game code, which makes further changes with ordinary calls. Those cannot be
//! handed the player, so the thread remembers who is acting.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    static ACTING: RefCell<Option<Acting>> = const { RefCell::new(None) };
}

/// Whoever asked for a change. [`Agent::of`](crate::Agent::of) gives the agent.
#[derive(Clone, Debug)]
pub struct Actor(pub(crate) Rc<dyn Any>);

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
