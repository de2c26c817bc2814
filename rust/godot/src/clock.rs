//! `NsClock`.

use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use ns_backpack_core::{Clock, ClockError, Moment};

use crate::threads;

thread_local!(static CLOCK: Rc<Clock> = Rc::default());

/// The last frame's time, for scenes that are built on other threads.
static LAST_MOMENT: Mutex<Option<Moment>> = Mutex::new(None);

fn last_moment() -> MutexGuard<'static, Option<Moment>> {
    LAST_MOMENT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn moment() -> Option<Moment> {
    shared()
        .map(|clock| clock.moment())
        .or_else(|| *last_moment())
}

/// The game's clock, which only the main thread has.
pub fn shared() -> Option<Rc<Clock>> {
    threads::is_main_thread().then(|| CLOCK.try_with(Rc::clone).ok())?
}

/// Game time, which perishable items age by.
///
/// It stops while the scene tree is paused, follows `Engine.time_scale`, and on a client it is the
/// server's. An open `NsSaveGame` saves it. Time passes for a level that is not loaded, and not while
/// the game is shut.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
pub struct NsClock {}

#[godot_api]
impl NsClock {
    /// Game seconds since the game began.
    #[func]
    fn get_time() -> f64 {
        readable().map_or(0.0, |clock| clock.time())
    }

    /// Skips `seconds` of game time, as for a night's sleep, and spoils what is then due. A
    /// transaction does not undo it. Returns false, with an error, on a client, under 0, or if the
    /// time would pass 10^12 seconds.
    #[func]
    fn advance(seconds: f64) -> bool {
        writable("advance", |clock| clock.check_advance(seconds))
            .inspect(|clock| clock.advance(seconds))
            .is_some()
    }

    /// Game seconds for each real one. It is 1 until it is set, and is not saved.
    #[func]
    fn get_speed() -> f64 {
        readable().map_or(1.0, |clock| clock.speed())
    }

    /// With 0, time passes only by `advance()`. Returns false, with an error, on a client, under 0 or
    /// over a million.
    #[func]
    fn set_speed(speed: f64) -> bool {
        writable("set_speed", |clock| clock.check_speed(speed))
            .inspect(|clock| clock.set_speed(speed))
            .is_some()
    }
}

fn readable() -> Option<Rc<Clock>> {
    threads::require_main("NsClock").then(shared)?
}

fn writable(call: &str, check: impl FnOnce(&Clock) -> Result<(), ClockError>) -> Option<Rc<Clock>> {
    let clock = readable()?;
    let report = |error: &ClockError| godot_error!("NsClock.{call}(): {error}.");
    check(&clock).inspect_err(report).ok().and(Some(clock))
}

/// Lets one frame pass.
pub fn tick(seconds: f64, is_paused: bool) {
    if let Some(clock) = shared() {
        if !clock.is_following() {
            clock.set_paused(is_paused);
        }
        clock.tick(seconds);
        *last_moment() = Some(clock.moment());
    }
}
