//! Calls the methods that a node's script may define.

use std::cell::Cell;
use std::sync::Arc;

use godot::meta::AsArg;
use godot::prelude::*;

use crate::names::Names;
use crate::report::Report;

#[derive(Clone, Copy)]
pub enum Hook {
    CanAccept,
    CanStack,
    CanEnter,
    CanLeave,
    CanRequest,
    AddItem,
    MoveSlot,
    FindEmptySlot,
    CanAccess,
    HandleAction,
    AcceptLoadout,
}

impl Hook {
    pub const NAMES: [&str; 11] = [
        "_can_accept",
        "_can_stack",
        "_can_enter",
        "_can_leave",
        "_can_request",
        "_add_item",
        "_move_slot",
        "_find_empty_slot",
        "_can_access",
        "_handle_action",
        "_accept_loadout",
    ];
}

/// A node that may be freed at any time, and the hooks of it that are running.
pub struct Scripted {
    node: Gd<Node>,
    pub names: Arc<Names>,
    running: Cell<u16>,
}

impl Scripted {
    pub fn new(node: Gd<Node>) -> Self {
        Self {
            node,
            names: Names::shared(),
            running: Cell::new(0),
        }
    }

    /// `None` once it is freed.
    pub fn node(&self) -> Option<Gd<Node>> {
        self.node.is_instance_valid().then(|| self.node.clone())
    }

    /// `None` if the script does not define the hook, or is inside it: what a hook calls gets the
    /// built-in behaviour, so it cannot recurse. An answer of the wrong type counts as `refusal`.
    pub fn call<T: FromGodot + ToGodot>(
        &self,
        hook: Hook,
        refusal: T,
        arguments: impl FnOnce() -> Vec<Variant>,
    ) -> Option<T> {
        let (running, bit) = (self.running.get(), 1 << hook as u16);
        let name = &self.names.hooks[hook as usize];
        if running & bit != 0 || !self.defines(name) {
            return None;
        }
        self.running.set(running | bit);
        let answer = self.node.clone().try_call(name, &arguments());
        self.running.set(running);
        let problem = match answer {
            Ok(answer) => match answer.try_to() {
                Ok(answer) => return Some(answer),
                Err(_) => format!(
                    "must return {}, but gave {}",
                    type_name(&refusal.to_variant()),
                    type_name(&answer)
                ),
            },
            Err(error) => format!("could not be called ({})", error.message(false)),
        };
        if let Some(node) = self.node() {
            node.error(format!("{name}() {problem}, which counts as a refusal."));
        }
        Some(refusal)
    }

    /// Every check asks this several times, and `has_method()` would search the native classes too.
    fn defines(&self, method: &StringName) -> bool {
        let has_method = |object, name| {
            // SAFETY: the object is alive, as checked below, and the name outlives the call.
            unsafe { godot::sys::interface_fn!(object_has_script_method)(object, name) != 0 }
        };
        self.node.is_instance_valid() && has_method(self.node.obj_sys(), method.string_sys())
    }

    /// Whether the node has this signal, and anything is connected to it.
    pub fn is_heard(&self, signal: &StringName) -> bool {
        self.node.is_instance_valid() && self.node.has_connections(signal)
    }

    /// A veto: true unless the script says otherwise.
    pub fn allows(&self, hook: Hook, arguments: impl FnOnce() -> Vec<Variant>) -> bool {
        self.call(hook, false, arguments).unwrap_or(true)
    }

    /// Emits one of the node's signals. Handlers are not inside any override that caused it.
    pub fn emit(&self, signal: impl AsArg<StringName>, arguments: &[Variant]) {
        if let Some(mut node) = self.node() {
            self.outside_hooks(|| node.emit_signal(signal, arguments));
        }
    }

    pub fn outside_hooks<T>(&self, body: impl FnOnce() -> T) -> T {
        let running = self.running.replace(0);
        let value = body();
        self.running.set(running);
        value
    }
}

pub fn type_name(value: &Variant) -> GString {
    godot::global::type_string(value.get_type().ord().into())
}
