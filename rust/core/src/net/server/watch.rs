//! What one client has of one inventory or agent, and what it is owed.

use std::rc::Rc;

use super::changes::{Changes, Shown};
use super::feed::Feed;
use super::roster::RosterEntries;
use crate::access::Sight;
use crate::net::protocol::Subject;

/// How soon a watch is brought up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// When there is room.
    Background,
    /// It has changed along with another inventory. All such go in one batch, so that an item is never
    /// in two replicas or in none.
    Linked,
    /// The player owns it or has it open, or has named or changed it in a request.
    Awaited,
    /// After the inventories, since its state names them.
    Agent,
}

/// What a client gets that no other does.
pub(super) enum OwnPart {
    Searched(Shown),
    Roster(RosterEntries),
}

pub(super) struct Watch {
    pub subject: Subject,
    /// How much the client has been sent, if anything. An agent is always seen in full.
    pub sight: Option<Sight>,
    pub own_part: Option<Box<OwnPart>>,
    pub needs_snapshot: bool,
    pub changes: Option<Rc<Changes>>,
    /// The queue that it waits in.
    pub urgency: Option<Urgency>,
}

impl Watch {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            sight: None,
            own_part: None,
            needs_snapshot: true,
            changes: None,
            urgency: None,
        }
    }

    pub fn is_behind(&self) -> bool {
        self.needs_snapshot || self.changes.is_some()
    }

    pub fn owe(&mut self, changes: &Rc<Changes>, feed: &Feed) {
        let tree = feed.inventory.tree();
        let is_present = |id| match (self.own_part.as_deref(), self.sight) {
            (Some(OwnPart::Searched(shown)), _) => shown.contains_key(&id),
            (Some(OwnPart::Roster(entries)), _) => entries.present(&tree, id).is_some(),
            (None, Some(Sight::Outward)) => feed.outward.borrow().contains_key(&id),
            (None, _) => tree.item(id).is_some(),
        };
        match &mut self.changes {
            _ if changes.is_empty() => {}
            Some(owed) => Rc::make_mut(owed).add_later(changes, &tree, is_present),
            None => self.changes = Some(changes.clone()),
        }
    }
}
