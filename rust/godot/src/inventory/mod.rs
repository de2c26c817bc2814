//! `NsInventory`, the item tree as scripts see it.

mod bulk;
mod changes;
mod crafting;
mod fragment_hooks;
mod guns;
mod host;
mod item;
mod item_state;
mod loot;
pub mod mirror;
mod owned;
mod queries;
mod region;
mod registry;
mod report;
mod saving;
mod service;
mod signal_names;
mod sorting;
mod states;

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal};

pub use self::host::{InventoryListener, NodeHost};
pub use self::item::NsItem;

pub use self::owned::OwnedInventory;
pub use self::registry::{
    BackpackFinder, InventoryKind, all_of_main_thread, core_of, core_of_backpack, core_of_node,
    register_finder, thread_pin_of,
};
pub use self::report::name_of_inventory;
pub use self::service::{ServiceNode, service_of};
pub use self::sorting::plan_sort;
use crate::agent::NsBackpackAgent;

use crate::convert::{Arg, ExportedArray, type_name};

use crate::threads::{self, ThreadBound};
use crate::values::NsLocation;

pub type InventoryArray = ExportedArray<Option<Gd<NsInventory>>>;

/// The tree of items in a backpack, a chest or an item on the ground.
///
/// Get it from a node's `inventory`. An item has an id, which is the same on all peers and is kept
/// through moves; 0 stands for the inventory itself. A change is checked first and happens whole or
/// not at all. Calls that return a code give `OK` or an `NsRefusal` constant.
///
/// Only the server changes a replicated inventory. The `check_` calls and previews also work on a
/// client, where they say what the server would answer.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct NsInventory {
    /// The node that has this inventory. Null once that is freed, and for a detached copy.
    #[var(get = get_backpack, no_set)]
    backpack: PhantomVar<Option<Gd<Node>>>,
    /// The real inventory, if this one is from `NsBackpackAgent.get_predicted()`. Otherwise it is this one.
    #[var(get = get_original, no_set, usage_flags = [NONE])]
    original: PhantomVar<Option<Gd<NsInventory>>>,
    core: ThreadBound<Inventory>,
    registration: Option<ThreadBound<registry::Registration>>,
    base: Base<RefCounted>,
}

/// Why a script's transaction is undone.
enum TransactionError {
    Cancelled,
    Refused(Refusal),
}

impl From<Refusal> for TransactionError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

#[godot_api]
impl NsInventory {
    /// By the translated name, with its affixes. Case is ignored, and the item's id breaks ties.
    #[constant]
    const SORT_BY_NAME: i64 = 0;
    /// By category, then by name.
    #[constant]
    const SORT_BY_TYPE: i64 = 1;
    /// The largest first.
    #[constant]
    const SORT_BY_SIZE: i64 = 2;

    /// Every peer receives the contents.
    #[constant]
    pub const VISIBLE_TO_ALL: i64 = 0;
    /// Only the peer whose agent owns it, and peers that have it open. Others receive what is worn
    /// and mounted, without contents, rounds or data.
    #[constant]
    pub const VISIBLE_TO_VIEWERS: i64 = 1;

    /// An item arrived or was made. A container is announced before its contents.
    #[signal]
    fn item_added(item: Gd<NsItem>);
    /// An item left or was destroyed; `item` is as it last was. Removals come before additions.
    #[signal]
    fn item_removed(item: Gd<NsItem>);
    /// An item has another place or rotation in this inventory.
    #[signal]
    fn item_moved(item: Gd<NsItem>, from: Gd<NsLocation>);
    /// An item's quantity, data, rounds or other state changed. Freshness falls without it.
    #[signal]
    fn item_changed(item: Gd<NsItem>);
    /// A move ended in a slot of an item, such as a magazine in a gun. `agent` asked for it, or is
    /// null. It is not emitted on a first sync or a restore.
    #[signal]
    fn part_fitted(host: Gd<NsItem>, part: Gd<NsItem>, agent: Gd<NsBackpackAgent>);
    /// Follows the other signals, once per change; on a client once per update.
    #[signal]
    fn changed();
    /// A client has got the server's state.
    #[signal]
    fn synced();

    /// The inventory of a backpack, a world item or a loot container. Null for any other node.
    #[func]
    fn of(node: Arg<Node>) -> Option<Gd<Self>> {
        core_of_node(&node.0?).as_ref().map(Self::wrapper_of)
    }

    /// Calls `body`, and undoes all that it changed in any inventory unless it returns `true`.
    /// Signals wait until the outermost transaction has succeeded. `body` must not `await`.
    #[func]
    fn transaction(body: Callable) -> bool {
        if !body.is_valid() {
            godot_error!("NsInventory.transaction() needs a valid Callable.");
            return false;
        }
        let result = ns_backpack_core::transaction(|| {
            let (answer, was_refused) = threads::watch_refusals(|| body.callv(&VarArray::new()));
            if was_refused {
                // The body may have taken the refusal for an empty inventory.
                return Err(TransactionError::Cancelled);
            }
            let keep = answer.try_to::<bool>().inspect_err(|_| {
                godot_error!(
                    "The body of NsInventory.transaction() must return a bool and must not await, \
                     but gave {}. Its changes were undone.",
                    type_name(&answer)
                );
            });
            keep.unwrap_or(false)
                .then_some(())
                .ok_or(TransactionError::Cancelled)
        });
        if let Err(TransactionError::Refused(refusal)) = result {
            godot_warn!("NsInventory.transaction(): {refusal}");
        }
        result.is_ok()
    }

    /// On the server, makes every player search it anew. See `search_seconds` of its backpack.
    #[func(gd_self)]
    fn reset_search(this: Gd<Self>) {
        Self::core(&this).reset_search();
    }

    #[func]
    fn get_backpack(&self) -> Option<Gd<Node>> {
        let original = self.core.get()?.original();
        let host = NodeHost::of(&original)?;
        host.node().or_else(|| host.display_holder.get().get())
    }

    #[func]
    fn get_original(&self) -> Option<Gd<Self>> {
        let core = self.core.get()?;
        Some(if core.original() == *core {
            self.to_gd()
        } else {
            Self::wrapper_of(&core.original())
        })
    }
}

impl NsInventory {
    /// The same object every time, for as long as the node lives.
    pub fn wrapper_of(inventory: &Inventory) -> Gd<Self> {
        let make = || {
            let thread_pin = thread_pin_of(inventory);
            let mut wrapper = Gd::from_init_fn(|base| Self {
                backpack: PhantomVar::default(),
                original: PhantomVar::default(),
                core: ThreadBound::new(&thread_pin, inventory.clone()),
                registration: None,
                base,
            });
            let registration = registry::register(wrapper.instance_id(), inventory.clone());
            wrapper.bind_mut().registration = Some(ThreadBound::new(&thread_pin, registration));
            wrapper
        };
        match NodeHost::of(inventory).filter(|_| !inventory.is_closed()) {
            Some(host) => host.wrapper(make),
            None => make(),
        }
    }

    /// What the `inventory` of a node gives. On the wrong thread it is one that refuses everything.
    pub fn of_owner(owner: &ThreadBound<OwnedInventory>) -> Gd<Self> {
        match owner.get() {
            Some(owned) => Self::wrapper_of(&owned.0),
            None => Self::wrapper_of(&registry::closed_inventory()),
        }
    }

    fn core(this: &Gd<Self>) -> Inventory {
        NodeHost::run_postponed(core_of(this))
    }
}

impl Arg<NsInventory> {
    pub fn core(&self) -> Result<Inventory, Refusal> {
        self.0
            .as_ref()
            .map(NsInventory::core)
            .ok_or(Refusal::Invalid)
    }

    /// The real inventory, even if a predicted one was given.
    pub fn original(&self) -> Result<Inventory, Refusal> {
        self.core().map(|it| it.original())
    }
}
