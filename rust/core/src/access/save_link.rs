//! What agents and replication need from whatever saves an inventory, without knowing what that is.

use std::any::Any;
use std::rc::{Rc, Weak};

use serde::{Deserialize, Serialize};

use super::{Agent, PeerId, Sight};
use crate::commit::Inventory;
use crate::item::Name;
use crate::refusal::{Refusal, require};

/// Names one loan of a player's save to a server. The player picks it, at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LoanId(pub u64);

/// The next part of the save that a player keeps for one of their inventories.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadoutPart {
    /// An inventory that has this loan already carries on with it, and ignores the rest.
    pub loan: LoanId,
    /// A text of several parts begins with an empty one. An empty text says that there is no save.
    pub bytes: Vec<u8>,
    /// Whether the text ends here.
    pub is_last: bool,
}

/// What the server has done with a [`LoadoutPart`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoadoutProgress {
    /// It waits for the next part.
    Incomplete,
    /// The inventory has the loadout.
    Loaded {
        /// Stacks that went somewhere else than their saved place.
        moved: usize,
    },
}

/// Hears the answer to a [`LoadoutPart`], exactly once.
pub type LoadoutListener = Box<dyn FnOnce(Result<LoadoutProgress, Refusal>)>;

/// What a player's file should say, for when replication cannot tell them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveUpdate {
    /// Which of their saves.
    pub loan: LoanId,
    /// The inventory's text; `None` if it cannot be written.
    pub text: Option<String>,
    /// Whether the inventory's owner lives.
    pub is_alive: bool,
    /// The server is done with the save.
    pub is_last: bool,
}

/// Hears the updates of one loan, and `None` if the connection ends before the last.
pub type SaveListener = Rc<dyn Fn(Option<SaveUpdate>)>;

/// Carries the saves that players keep. A [`Network`](crate::Network) is one.
pub trait SaveChannel {
    /// On a client, sends a part of the save for `target`, which `agent` owns. `listener` is
    /// called in a later tick.
    fn send_loadout(
        &self,
        agent: &Agent,
        target: &Inventory,
        part: LoadoutPart,
        listener: LoadoutListener,
    );

    /// On a client, passes the updates of a loan to `listener`, or with `None` to nobody.
    fn listen(&self, loan: LoanId, listener: Option<SaveListener>);

    /// On the server, whether replication is sending `peer` all of `inventory`. The inventory's
    /// observers hear when that stops.
    fn is_watched(&self, inventory: &Inventory, peer: PeerId) -> bool;

    /// On the server, sends an update behind all that has been sent.
    fn send_update(&self, peer: PeerId, update: SaveUpdate);
}

pub(crate) trait SaveLink: Any {
    /// False while the inventory waits for its save.
    fn is_ready(&self) -> bool;

    /// Whether `inventory` has only start items, which a save from afar may replace much later.
    fn is_withheld(&self, inventory: &Inventory) -> bool;

    /// The key under which this peer saves it.
    fn local_key(&self) -> Option<Name>;

    fn owner_changed_life(&self, inventory: &Inventory, alive: bool);

    /// A server's state is about to replace the contents.
    fn expect_snapshot(&self, sight: Sight);

    fn receive_loadout(
        &self,
        inventory: &Inventory,
        sender: PeerId,
        part: &LoadoutPart,
    ) -> Result<LoadoutProgress, Refusal>;
}

impl Inventory {
    /// False while it waits for its save, which would replace anything that a player did with it.
    pub fn is_ready(&self) -> bool {
        self.save_link().is_none_or(|link| link.is_ready())
    }

    /// Whether clients are not sent it yet, since its player would take it for their own.
    pub(crate) fn is_withheld(&self) -> bool {
        self.save_link().is_some_and(|link| link.is_withheld(self))
    }

    pub(crate) fn save_link(&self) -> Option<Rc<dyn SaveLink>> {
        self.sharing().save_link.borrow().as_ref()?.upgrade()
    }

    pub(crate) fn set_save_link(&self, link: Option<Weak<dyn SaveLink>>) {
        self.sharing().save_link.replace(link);
    }
}

impl Agent {
    /// Takes a part of the save that `sender` keeps for `target`. For the server to call.
    pub fn receive_loadout(
        &self,
        sender: PeerId,
        target: &Inventory,
        part: &LoadoutPart,
    ) -> Result<LoadoutProgress, Refusal> {
        let is_theirs = sender == self.peer() && self.own().contains(target);
        require(is_theirs, Refusal::NoAccess)?;
        let link = target.save_link().ok_or(Refusal::NotAllowed)?;
        link.receive_loadout(target, sender, part)
    }
}
