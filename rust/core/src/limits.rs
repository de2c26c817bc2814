//! Hard limits. Below them everything works; past them a change is refused.

/// Cells in one grid, or slots in one list.
pub const GRID_CELLS: u32 = 65_536;
/// Grids of one container, or extra grids of one inventory.
pub const GRIDS: usize = 4_096;
/// Width and height of a shape.
pub const SHAPE_SIDE: u8 = 64;
/// Levels of nesting. An item at the root is on level 1.
pub const NESTING: usize = 32;
/// Items in one inventory.
pub const ITEMS: usize = 100_000;
/// Units in one stack.
pub const STACK: u32 = i32::MAX as u32;
/// Encoded size of one item's data.
pub const DATA_BYTES: usize = 16 * 1024;
/// Levels of one item's data. The dictionary itself is level 1.
pub const DATA_LEVELS: usize = 16;
/// Affixes of one item.
pub const AFFIXES: usize = 64;
/// Size of one save.
pub const SAVE_BYTES: usize = 64 * 1024 * 1024;
/// Size of one uploaded loadout.
pub const LOADOUT_BYTES: usize = 4 * 1024 * 1024;
/// Draws that one roll of a loot table could come to, with the tables that it includes.
pub const LOOT_DRAWS: u64 = 100_000;
/// Ingredients of one recipe, its results, and kinds of coin.
pub const INGREDIENTS: usize = 64;
/// Width and height of a recipe's pattern.
pub const PATTERN_SIDE: usize = 16;
/// Crafts or purchases in one call.
pub const CRAFTS: u64 = i32::MAX as u64;
/// Inventories beside their own that a player crafts from at once.
pub const CRAFTING_CHESTS: usize = 64;
/// Orders that wait in one station.
pub const ORDERS: usize = 32;
/// One price or purse. Up to here a float counts exactly.
pub const MONEY: u64 = 1_000_000_000_000_000;
/// A stat, a durability or a number of seconds. It is far from overflowing, however many are added.
pub const NUMBER: f64 = 1e15;
/// Game seconds that the clock can be advanced to. Up to here a float still counts one frame.
pub const GAME_SECONDS: f64 = 1e12;
/// Game seconds for each real one.
pub const CLOCK_SPEED: f64 = 1e6;
/// Stacks in one side's offer of a trade.
pub const OFFERED_STACKS: usize = 32;
/// The same, with all that is in them.
pub const OFFERED_ITEMS: usize = 1_024;
/// The data and other state of those items, as text.
pub const OFFERED_BYTES: usize = 512 * 1024;
/// Inventories that one agent has open.
pub const OPEN_INVENTORIES: usize = 32;
/// Timed requests of one agent, the running one included.
pub const TIMED_REQUESTS: usize = 16;
/// Pending requests of one agent that are predicted. Further ones show when they are answered.
pub const PREDICTED_REQUESTS: usize = 128;
/// Answers that an agent remembers, with the ids of the items that they made.
pub const REMEMBERED_ANSWERS: usize = 256;
