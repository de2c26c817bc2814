//! The item ids of this process.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use ns_backpack_core::{IdSource, ItemId};

static SHARED: IdSource = IdSource::shared();
static PRIVATE: LazyLock<IdSource> =
    LazyLock::new(|| IdSource::private(RandomState::new().hash_one(std::process::id())));

/// `is_shared` for an item that a server would replicate. Any other gets an id that no server uses,
/// even if this peer joins one later.
pub fn next(is_shared: bool) -> ItemId {
    if is_shared {
        SHARED.next()
    } else {
        PRIVATE.next()
    }
}

pub fn reserve(id: ItemId) {
    SHARED.skip(id);
}
