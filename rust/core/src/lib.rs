//! Every rule of the NsBackpack inventory, free of any engine.
//!
//! An [`Inventory`] is a tree of items, each with an id and a [`Location`]. A change is checked, and
//! then happens whole or not at all. An [`Agent`] checks a player's requests, a [`Network`] keeps
//! replicas up to date over any transport, and a [`Saver`] keeps an inventory saved.
//!
//! ```
//! use ns_backpack_core::*;
//!
//! let rifle = Draft { id: "rifle".into(), size: Some((4, 1)), ..Draft::default() };
//! let rifle = Definition::from(rifle.compile()?);
//! let chest = Inventory::new(Slots::grid(4, 2)?);
//! let locker = Inventory::new(Slots::grid(1, 4)?);
//!
//! assert_eq!(chest.add(&rifle, &Data::default(), 3)?, 2); // The third does not fit.
//! let id = chest.tree().slot(0).ok_or("the slot is empty")?.id;
//! chest.transfer(id, None, &locker)?;
//! assert_eq!(locker.rotation_at(0).turns(), 1); // It was turned to fit.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod access;
mod commit;
mod drops;
mod economy;
mod item;
pub mod limits;
mod net;
mod refusal;
mod review;
mod rules;
mod save;
mod tree;

pub use access::{
    Agent, AgentEvent, AgentHost, Aim, Answer, Details, Distance, DropKind, DropPlan, DropPlanner,
    LoadoutListener, LoadoutPart, LoadoutProgress, LoanId, Outcome, PeerId, Preview, Reach,
    Request, RequestNumber, SaveChannel, SaveListener, SaveUpdate, Sight, TradeEvent, TradeStatus,
    TradeView, Trader, TraderHost, Visibility, request,
};
pub use commit::{
    Actor, Clock, ClockError, Event, FailedChanges, Host, Inventory, ItemSnapshot, Moment, Portion,
    Position, ROUNDS_SLOT, Role, Standalone, Whereabouts, is_changing, is_rehearsing, transaction,
    undo_on_failure,
};
pub use drops::{HeapBody, HeapChange, HeapDepth, HeapKey, HeapMotion, Heaps, PileRules, Piles};
pub use economy::{
    Condition, Currency, CurrencyProblem, Customer, Ingredient, Loot, LootEntry, LootMode,
    LootProblem, LootRarity, LootTable, LootTables, Offer, Pantry, Prize, Quote, Receipt, Recipe,
    RecipeBook, RecipeDraft, RecipeProblem, Station, StationHost, StationProblem, StationSettings,
    Usage, Vendor, VendorHost, VendorSettings,
};
pub use item::{
    Abilities, Affix, AffixRoll, Attachment, BadQuantity, Catalog, ContainerDraft, Data, DataError,
    Definition, DefinitionLink, Draft, Elements, Entries, Filter, Firearm, Footprint, GridSize,
    GroundPose, Handling, IdSource, Item, ItemId, ItemState, Kind, Lifespan, Location, Magazine,
    Margins, Modifier, Name, Place, Problem, Quantity, Real, RolledAffix, Rotation, Rounds, Rules,
    Shape, ShapeTooLarge, SizeError, Spot, Stack, Uid, UnnamedDefinition, Value, WeakDefinition,
    Weight,
};
pub use net::{
    Address, Capacity, Frame, Interest, NetError, NetProblem, Network, PROTOCOL, Settings,
    Transport,
};
pub use refusal::Refusal;
pub use review::{Finding, Flaw, GameReview, NameKind, NameRole, Vocabulary, find_misfit};
pub use rules::{Landing, Preset, SortMode, SortOptions};
pub use save::{
    Backend, BrowserFolder, BrowserTab, Budget, CommitError, CommitId, Completion, CustomStore,
    FORMAT_VERSION, FileOwner, Folder, FolderStore, Ground, Key, KeyWrite, LoadReport, LockGuard,
    MemoryStore, Promise, Record, Revision, SaveError, SaveSlot, SaveStatus, SaveText, Saver,
    SaverEvent, SaverHost, SaverSettings, Saves, SharedStore, Storage, Store, StoreFault,
    check_store, copy_saves, database,
};
pub use tree::{Fittings, Layout, Order, Overflow, Slots, Tree, Violation, Waiting};
