//! What a saver has to tell its host, kept until it is safe to run the game's code.

use super::SaverState;
use super::state::Phase;
use crate::item::Stack;
use crate::save::{LoadReport, SaveError};

/// What a saver tells its host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaverEvent {
    /// The inventory is ready. `None` if no save was loaded, so that it kept what it had.
    Loaded(Option<LoadReport>),
    /// Its text is on the disk.
    Saved,
    /// Its key has gone to another server. The inventory is empty, and takes no change.
    HandedOver,
    /// Units of this item have come in the mail.
    MailReceived(Stack),
    /// Nothing was changed or lost, unless the error says so.
    Failed(SaveError),
}

impl SaverState {
    pub(super) fn report<T>(&self, result: Result<T, SaveError>) -> Result<T, SaveError> {
        result.inspect_err(|error| self.tell(SaverEvent::Failed(error.clone())))
    }

    /// Has the next tick deliver `event`, if nothing does sooner.
    pub(in crate::save) fn tell(&self, event: SaverEvent) {
        self.note(event);
        self.visit_soon();
    }

    pub(in crate::save) fn note(&self, event: SaverEvent) {
        self.events.borrow_mut().push(event);
    }

    pub(in crate::save) fn deliver(&self) {
        for event in self.events.take() {
            if self.phase.get() != Phase::Closed {
                self.host.announce(event);
            }
        }
    }
}
