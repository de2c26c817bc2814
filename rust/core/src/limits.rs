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
