//! Tells the developer what they must fix. Ordinary refusals are answers, and are not logged.

use std::fmt::Display;

use godot::prelude::*;
use ns_backpack_core::{Outcome, Refusal};

/// Names a node in a message.
pub fn name_of(node: &Gd<Node>) -> String {
    let class = node.get_class();
    match (node.is_inside_tree(), node.get_name()) {
        (true, _) => format!("{class} {}", node.get_path()),
        (false, name) if name.is_empty() => class.to_string(),
        (false, name) => format!("{class} {name}"),
    }
}

/// The first few of `names` for a message, quoted and cut short, since a save may hold any text.
pub fn quote_some(names: impl Iterator<Item = impl ToString>) -> String {
    let quote = |name: String| format!("{:?}", format!("{name:.80}"));
    Vec::from_iter(names.take(5).map(|it| quote(it.to_string()))).join(", ")
}

/// Logging and conversion for the result of a call on an inventory.
pub trait Report {
    /// Logs `error`.
    fn error(&self, error: impl Display);
    /// Logs `warning`.
    fn warning(&self, warning: impl Display);

    /// Logs any failure, which is bad input.
    fn accept<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result.inspect_err(|error| self.error(error)).ok()
    }

    /// Logs a refusal that points at a mistake in the game's code, or at a limit.
    fn note<T>(&self, result: Result<T, Refusal>) -> Result<T, Refusal> {
        result.inspect_err(|refusal| match refusal {
            Refusal::NotAuthority => self.warning(
                "only the server can change a replicated inventory. On a client, ask for the \
                 change through an NsBackpackAgent.",
            ),
            Refusal::Busy => self.warning("a hook may read inventories, but not change them."),
            limit if limit.is_limit() => self.warning(limit),
            _ => {}
        })
    }

    /// Whether a change happened.
    fn done<T>(&self, result: Result<T, Refusal>) -> bool {
        self.note(result).is_ok()
    }

    /// `OK`, or the refusal's constant.
    fn code<T>(&self, result: Result<T, Refusal>) -> i64 {
        Outcome::from(self.note(result)).0
    }

    /// What did not fit of `asked`.
    fn rest(&self, asked: i64, placed: Result<u64, Refusal>) -> i64 {
        asked.max(0) - self.note(placed).unwrap_or(0) as i64
    }
}

impl Report for Gd<Node> {
    fn error(&self, error: impl Display) {
        godot_error!("{}: {error}", name_of(self));
    }

    fn warning(&self, warning: impl Display) {
        godot_warn!("{}: {warning}", name_of(self));
    }
}
