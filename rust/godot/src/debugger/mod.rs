//! The game's side of the editor's debugger tab.
//!
//! It speaks only through `EngineDebugger`, which no multiplayer peer can reach, and only when it is
//! asked. Without a debugger, and in a release build, it is never started.

mod commands;
mod inventories;
mod lists;
mod row;

use godot::classes::{EngineDebugger, Os};
use godot::prelude::*;

use crate::agent::request_log;
use crate::convert::from_text;
use crate::engine;
use crate::items::catalog::NsCatalog;

const CAPTURE: &str = "ns_backpack";

pub fn start() {
    let (mut debugger, root) = (EngineDebugger::singleton(), engine::root());
    // A player may start a release build with a debugger's options.
    let is_wanted = Os::singleton().is_debug_build() && debugger.is_active();
    let Some(mut root) = root.filter(|_| is_wanted) else {
        return;
    };
    request_log::start();
    let hear = |arguments: &[&Variant]| receive(arguments).is_some();
    debugger.register_message_capture(CAPTURE, &Callable::from_fn("hear_debugger", hear));
    // The engine would otherwise keep the callable for longer than this library.
    let stop = |_: &[&Variant]| EngineDebugger::singleton().unregister_message_capture(CAPTURE);
    root.connect("tree_exiting", &Callable::from_fn("leave_debugger", stop));
    send("started", &VarArray::new());
}

fn send(message: &str, arguments: &VarArray) {
    EngineDebugger::singleton().send_message(&format!("{CAPTURE}:{message}"), arguments);
}

/// `None` for a message that it does not know.
fn receive(arguments: &[&Variant]) -> Option<()> {
    let message = arguments.first()?.stringify().to_string();
    let data = arguments.get(1)?.try_to::<AnyArray>().ok()?;
    let number = |index| data.get(index)?.try_to::<i64>().ok();
    let text = |index| Some(data.get(index)?.stringify().to_string());
    match message.as_str() {
        "look" => {
            let view: VarDictionary = lists::view(number(0)?, &text(1)?);
            send("view", &varray![&view]);
        }
        "list_kinds" => {
            let kinds = NsCatalog::get_all();
            let ids = kinds.iter_shared().map(|it| it.bind().get_resolved_id());
            let ids: PackedStringArray = ids.map(|it| GString::from(&it)).collect();
            send("kinds", &varray![&ids]);
        }
        "give" => {
            let (node, kind, quantity) = (number(0)?, text(1)?, number(2)?);
            between_frames(move || commands::give(node, &kind, quantity));
        }
        "remove" => {
            let (node, item, quantity) = (number(0)?, number(1)?, number(2)?);
            between_frames(move || commands::remove(node, item, quantity));
        }
        _ => return None,
    }
    Some(())
}

/// A message can arrive in the middle of any script, as at a breakpoint inside a transaction.
fn between_frames(command: impl Fn() -> commands::CommandResult + 'static) {
    let run = move |_: &[&Variant]| {
        let result = command();
        let is_done = result.is_ok();
        let text = result.unwrap_or_else(|error| error.to_string());
        send("result", &varray![is_done, &from_text(&text)]);
    };
    Callable::from_fn("run_debugger_command", run).call_deferred(&[]);
}
