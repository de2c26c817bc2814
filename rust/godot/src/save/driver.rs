//! The hidden node that drives all saving.

use std::cell::Cell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;

use super::{browser, pause, stores};
use crate::clock;
use crate::engine;
use crate::threads;

thread_local!(static IS_STARTED: Cell<bool> = const { Cell::new(false) });

/// Internal: ticks the clock and the saves each frame, and flushes those when the game ends.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct NsBackpackSaveDriver {}

#[godot_api]
impl INode for NsBackpackSaveDriver {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        clock::tick(delta, this.upcast::<Node>().get_tree().is_paused());
        stores::tick_all(engine::now());
    }

    #[func(gd_self)]
    fn exit_tree(_this: Gd<Self>) {
        if threads::is_main_thread() {
            stores::flush_all();
        }
    }
}

/// Not `on_notification`, for which gdext would take its lock in every frame.
impl Drop for NsBackpackSaveDriver {
    fn drop(&mut self) {
        IS_STARTED.set(false);
    }
}

/// Adds the driver unless there is one. That is deferred, since the root may be adding children.
pub fn start_driver() {
    if !IS_STARTED.replace(true) {
        Callable::from_fn("add_ns_backpack_save_driver", |_| add_to_root()).call_deferred(&[]);
    }
}

/// As an internal child at the front, it is not among the root's children as a game sees them,
/// and it leaves the tree after all of them.
fn add_to_root() {
    let Some(mut root) = engine::root() else {
        return IS_STARTED.set(false);
    };
    let mut driver = NsBackpackSaveDriver::new_alloc();
    driver.set_name("NsBackpackSaveDriver");
    driver.set_process_mode(ProcessMode::ALWAYS);
    root.add_child_ex(&driver)
        .internal(InternalMode::FRONT)
        .done();
    pause::add_watcher();
    if browser::IS_WEB {
        browser::call_when_hidden(stores::flush_all);
    }
}
