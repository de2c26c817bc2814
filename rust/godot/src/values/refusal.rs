use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::TranslationServer;
use godot::prelude::*;
use ns_backpack_core::Refusal;

use crate::hooks;

/// Codes below it are kept for the addon.
const FIRST_CUSTOM: i64 = Refusal::FIRST_CUSTOM as i64;

/// The texts of the game's own codes.
fn custom_texts() -> MutexGuard<'static, BTreeMap<i64, String>> {
    static TEXTS: Mutex<BTreeMap<i64, String>> = Mutex::new(BTreeMap::new());
    TEXTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The reasons for which a change or a request is refused. Success is `OK`, which is 0.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
pub struct NsRefusal {}

#[godot_api]
impl NsRefusal {
    /// Only the server can change a replicated inventory.
    #[constant]
    const NOT_AUTHORITY: i64 = 100;
    /// The inventory waits for its save, or the agent is not in the game.
    #[constant]
    const NOT_READY: i64 = 101;
    /// An argument makes no sense: a null, a bad quantity, or a slot or grid that does not exist.
    #[constant]
    const INVALID: i64 = 102;
    /// There is no such item, there are too few, or the inventory's node was freed.
    #[constant]
    const NOT_FOUND: i64 = 103;
    /// The place is taken, too small or full.
    #[constant]
    const NO_ROOM: i64 = 104;
    /// The place does not take this kind of item, or a hook said no.
    #[constant]
    const NOT_ALLOWED: i64 = 105;
    /// The item is worn and not removable.
    #[constant]
    const LOCKED: i64 = 106;
    /// A container or the inventory would pass its weight limit.
    #[constant]
    const TOO_HEAVY: i64 = 107;
    /// The item would end up inside itself.
    #[constant]
    const CYCLE: i64 = 108;
    /// The rounds or the magazine are of another caliber.
    #[constant]
    const WRONG_CALIBER: i64 = 109;
    /// The agent may not touch that, or it does not exist. A request is not told which.
    #[constant]
    const NO_ACCESS: i64 = 110;
    /// There is no magazine with rounds to fit, or there are no rounds to unload.
    #[constant]
    const NO_AMMO: i64 = 111;
    /// Items would nest more than 32 levels deep.
    #[constant]
    const TOO_DEEP: i64 = 112;
    /// The inventory would have more than 100,000 items.
    #[constant]
    const TOO_MANY_ITEMS: i64 = 113;
    /// The inventory would be too big for a save of 64 MiB.
    #[constant]
    const TOO_BIG: i64 = 114;
    /// A hook tried to change an inventory.
    #[constant]
    const BUSY: i64 = 115;
    /// The peer is over `ns_backpack/max_requests_per_second`.
    #[constant]
    const TOO_FREQUENT: i64 = 116;
    /// The connection ended before the answer came. The server may have carried the request out.
    #[constant]
    const DISCONNECTED: i64 = 117;
    /// A part excludes another on the same item, or a slot is taken up by an item in another.
    #[constant]
    const CONFLICT: i64 = 118;
    /// A container that nests only when empty has contents, or lies in another and cannot take any.
    #[constant]
    const NOT_EMPTY: i64 = 119;
    /// An ingredient, a tool or an item to barter is missing.
    #[constant]
    const MISSING_ITEMS: i64 = 120;
    /// The player has too little money.
    #[constant]
    const CANNOT_AFFORD: i64 = 121;
    /// The vendor's purse has too little money.
    #[constant]
    const VENDOR_CANNOT_AFFORD: i64 = 122;
    /// An offer's stock, or the player's limit, is used up.
    #[constant]
    const SOLD_OUT: i64 = 123;
    /// A price or an offer is no longer the one that the player saw.
    #[constant]
    const DEAL_CHANGED: i64 = 124;
    /// A container cannot be sold with items on its grids.
    #[constant]
    const HAS_CONTENTS: i64 = 125;
    /// A pinned item cannot be sold.
    #[constant]
    const PINNED: i64 = 126;
    /// A trade, or a request that takes time, was called off.
    #[constant]
    const CANCELLED: i64 = 127;
    /// The player has not found that item yet, or not all that would be sorted.
    #[constant]
    const NOT_SEARCHED: i64 = 128;

    /// Gives a code of the game's own its sentence, for a veto or `_handle_action()` to return and `describe()`
    /// to show. Call it on every peer. Returns false, with an error, for a code under 1000.
    #[func]
    fn register(code: i64, text: GString) -> bool {
        if code < FIRST_CUSTOM {
            godot_error!(
                "NsRefusal.register(): a game's own codes start at {FIRST_CUSTOM}, and {code} is below."
            );
            return false;
        }
        custom_texts().insert(code, text.to_string());
        true
    }

    /// Returns false, and makes `code` the reason of the veto that returns that. A veto that is typed
    /// `-> bool` cannot return the code itself: GDScript would turn it into true.
    #[func]
    fn refuse(code: i64) -> bool {
        match Refusal::from_code(code) {
            Some(reason) => hooks::give_reason(reason),
            None => godot_error!("NsRefusal.refuse(): {code} is no refusal code."),
        }
        false
    }

    /// A translated sentence for players. It is empty for `OK`, and that of `INVALID` for an unknown
    /// code.
    #[func]
    pub fn describe(code: i64) -> GString {
        if code == 0 {
            return GString::new();
        }
        let custom = custom_texts().get(&code).cloned();
        let built_in = Refusal::from_code(code)
            .filter(|_| code < FIRST_CUSTOM)
            .unwrap_or(Refusal::Invalid);
        let text = custom.unwrap_or_else(|| built_in.to_string());
        GString::from(&TranslationServer::singleton().translate(&text))
    }
}

// The help shows a constant's value as it is written, so they are literals, and checked here.
const _: () = {
    assert!(NsRefusal::NOT_AUTHORITY == Refusal::NotAuthority.code());
    assert!(NsRefusal::NOT_READY == Refusal::NotReady.code());
    assert!(NsRefusal::INVALID == Refusal::Invalid.code());
    assert!(NsRefusal::NOT_FOUND == Refusal::NotFound.code());
    assert!(NsRefusal::NO_ROOM == Refusal::NoRoom.code());
    assert!(NsRefusal::NOT_ALLOWED == Refusal::NotAllowed.code());
    assert!(NsRefusal::LOCKED == Refusal::Locked.code());
    assert!(NsRefusal::TOO_HEAVY == Refusal::TooHeavy.code());
    assert!(NsRefusal::CYCLE == Refusal::Cycle.code());
    assert!(NsRefusal::WRONG_CALIBER == Refusal::WrongCaliber.code());
    assert!(NsRefusal::NO_ACCESS == Refusal::NoAccess.code());
    assert!(NsRefusal::NO_AMMO == Refusal::NoAmmo.code());
    assert!(NsRefusal::TOO_DEEP == Refusal::TooDeep.code());
    assert!(NsRefusal::TOO_MANY_ITEMS == Refusal::TooManyItems.code());
    assert!(NsRefusal::TOO_BIG == Refusal::TooBig.code());
    assert!(NsRefusal::BUSY == Refusal::Busy.code());
    assert!(NsRefusal::TOO_FREQUENT == Refusal::TooFrequent.code());
    assert!(NsRefusal::DISCONNECTED == Refusal::Disconnected.code());
    assert!(NsRefusal::CONFLICT == Refusal::Conflict.code());
    assert!(NsRefusal::NOT_EMPTY == Refusal::NotEmpty.code());
    assert!(NsRefusal::MISSING_ITEMS == Refusal::MissingItems.code());
    assert!(NsRefusal::CANNOT_AFFORD == Refusal::CannotAfford.code());
    assert!(NsRefusal::VENDOR_CANNOT_AFFORD == Refusal::VendorCannotAfford.code());
    assert!(NsRefusal::SOLD_OUT == Refusal::SoldOut.code());
    assert!(NsRefusal::DEAL_CHANGED == Refusal::DealChanged.code());
    assert!(NsRefusal::HAS_CONTENTS == Refusal::HasContents.code());
    assert!(NsRefusal::PINNED == Refusal::Pinned.code());
    assert!(NsRefusal::CANCELLED == Refusal::Cancelled.code());
    assert!(NsRefusal::NOT_SEARCHED == Refusal::NotSearched.code());
    assert!(Refusal::ALL.len() == 29);
};
