//! Calls the methods that a node's script may define.

use std::cell::Cell;

use godot::prelude::*;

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
    fn name(self) -> &'static str {
        match self {
            Self::CanAccept => "_can_accept",
            Self::CanStack => "_can_stack",
            Self::CanEnter => "_can_enter",
            Self::CanLeave => "_can_leave",
            Self::CanRequest => "_can_request",
            Self::AddItem => "_add_item",
            Self::MoveSlot => "_move_slot",
            Self::FindEmptySlot => "_find_empty_slot",
            Self::CanAccess => "_can_access",
            Self::HandleAction => "_handle_action",
            Self::AcceptLoadout => "_accept_loadout",
        }
    }
}

/// A node that may be freed at any time, and the hooks of it that are running.
pub struct Scripted {
    node: Gd<Node>,
    running: Cell<u16>,
}

impl Scripted {
    pub fn new(node: Gd<Node>) -> Self {
        let running = Cell::new(0);
        Self { node, running }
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
        let has_script = self.node.is_instance_valid() && self.node.get_script().is_some();
        if running & bit != 0 || !has_script || !self.node.has_method(hook.name()) {
            return None;
        }
        self.running.set(running | bit);
        let answer = self.node.clone().try_call(hook.name(), &arguments());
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
            node.error(format!(
                "{}() {problem}, which counts as a refusal.",
                hook.name()
            ));
        }
        Some(refusal)
    }

    /// A veto: true unless the script says otherwise.
    pub fn allows(&self, hook: Hook, arguments: impl FnOnce() -> Vec<Variant>) -> bool {
        self.call(hook, false, arguments).unwrap_or(true)
    }

    /// Emits one of the node's signals. Handlers are not inside any override that caused it.
    pub fn emit(&self, signal: &str, arguments: &[Variant]) {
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
