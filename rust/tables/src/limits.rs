//! Hard limits, which bound the time and the memory of an import.

/// Size of a file.
pub const FILE_BYTES: u64 = 16 * 1024 * 1024;
/// Rows of a table, or items, recipes and loot tables of another addon's file.
pub const ROWS: usize = 50_000;
/// Columns of a table.
pub const COLUMNS: usize = 1_024;
/// Rows above a table's header, not counting empty ones.
pub const TITLE_ROWS: usize = 50;
/// Characters of an id.
pub const ID_CHARACTERS: usize = 200;
/// Levels of lists and dictionaries in one value.
pub const NESTING: usize = 32;
/// Entries of one list that a property is given: the cells of the largest shape.
pub const LIST_ENTRIES: usize = 4_096;
/// Values in one file, counting each entry of a list or a dictionary.
pub const VALUES: usize = 2_000_000;
/// Prototypes that inherit from each other, or items that name each other, in one chain.
pub const CHAIN: usize = 64;
