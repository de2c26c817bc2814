//! A saver as agents and replication see it. Each drop is linked to the saver of its ground.

use std::any::Any;
use std::rc::Rc;

use super::SaverState;
use super::role::SaveRole;
use super::state::Phase;
use crate::access::{LoadoutPart, LoadoutProgress, PeerId, SaveLink, Sight};
use crate::commit::Inventory;
use crate::refusal::{Refusal, require};

impl SaveLink for SaverState {
    fn is_loading(&self, inventory: &Inventory) -> bool {
        let is_waiting = matches!(self.phase.get(), Phase::Waiting | Phase::Blocked);
        let is_elsewhere =
            || self.role.get() == SaveRole::None && inventory.check_writable().is_err();
        is_waiting && !is_elsewhere()
    }

    fn owner_changed_life(&self, inventory: &Inventory, alive: bool) {
        if *inventory == self.inventory {
            self.follow_life(alive);
        }
    }

    /// Only the whole of a player's own inventory may reach their file, so in any other case what
    /// is unsaved is taken first.
    fn expect_snapshot(&self, inventory: &Inventory, sight: Sight) {
        let goes_on = self.role.get() == SaveRole::Sender && sight == Sight::Full;
        if *inventory == self.inventory && self.phase.get() == Phase::Saving && !goes_on {
            if let Some((key, text)) = self.capture() {
                self.saves.put(&key, Some(text));
            }
            self.let_go(Phase::Stopped);
        }
    }

    fn receive_loadout(
        &self,
        inventory: &Inventory,
        sender: PeerId,
        part: &LoadoutPart,
    ) -> Result<LoadoutProgress, Refusal> {
        require(*inventory == self.inventory, Refusal::NotAllowed)?;
        self.receive_upload(sender, part)
    }
}

impl Inventory {
    /// Whether a [`Saver`](crate::Saver) looks after it.
    pub fn has_saver(&self) -> bool {
        self.saver().is_some()
    }

    pub(super) fn saver(&self) -> Option<Rc<SaverState>> {
        let link: Rc<dyn Any> = self.save_link()?;
        link.downcast()
            .ok()
            .filter(|saver: &Rc<SaverState>| saver.inventory == *self)
    }
}
