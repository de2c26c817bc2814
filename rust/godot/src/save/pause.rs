//! Writes the saves when a phone pauses the game, which it may then end without another word.

use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::stores;
use crate::engine;
use crate::threads;

/// Internal: flushes the saves after every other node has heard that the application is paused.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct NsBackpackPauseWatcher {}

#[godot_api]
impl INode for NsBackpackPauseWatcher {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::APPLICATION_PAUSED && threads::is_main_thread() {
            stores::flush_all();
        }
    }
}

/// A game notes its last things when it hears of the pause, and no frame follows. Children hear in
/// the order in which they were added, so a new watcher follows each new child of the root.
pub fn add_watcher() {
    let Some(mut root) = engine::root() else {
        return;
    };
    let watcher = NsBackpackPauseWatcher::new_alloc();
    root.add_child_ex(&watcher)
        .internal(InternalMode::BACK)
        .done();
    let old = watcher.clone();
    let replace = Callable::from_linked_fn("follow_new_child", &watcher, move |_| {
        old.clone().free();
        add_watcher();
    });
    let flags = ConnectFlags::ONE_SHOT | ConnectFlags::DEFERRED;
    root.connect_flags("child_entered_tree", &replace, flags);
}
