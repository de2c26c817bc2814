//! What can go wrong with a table.

use ns_backpack_tables::{
    CellError, ForeignError, IdError, ReferenceError, SheetError, TextError, limits,
};

/// What ends an import or an export at once.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("NsItemTable can only be used on the main thread.")]
    WrongThread,
    #[error("The path of the file or of the folder is empty.")]
    EmptyPath,
    #[error("{0} cannot be read: {1}.")]
    Unreadable(String, String),
    #[error("{0} cannot be written: {1}.")]
    Unwritable(String, String),
    #[error("There is no folder {0}.")]
    NoFolder(String),
    #[error("{0} cannot be loaded, so its id is unknown. Mend or remove it.")]
    BrokenItem(String),
    #[error("{1} and {2} both have the id \"{0}\". Give one of them another id.")]
    SharedId(String, String, String),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error(transparent)]
    Foreign(#[from] ForeignError),
}

/// The text continues "Row 2, column "weight": …".
#[derive(Debug, thiserror::Error)]
pub enum FieldError {
    #[error(transparent)]
    Cell(#[from] CellError),
    #[error(transparent)]
    Id(#[from] IdError),
    #[error(transparent)]
    Reference(#[from] ReferenceError),
    #[error("{0} has the id \"{1}\" too")]
    RepeatedId(String, String),
    #[error("the item \"{0}\" was renamed, and is \"{1}\" now")]
    FormerId(String, String),
    #[error("\"{0}\" is the id of {1}, which is outside the folder")]
    IdElsewhere(String, String),
    #[error("another column means the same")]
    RepeatedColumn,
    #[error("no property has this name{0}; start it with # if the import should skip it")]
    UnknownColumn(String),
    #[error("{0} has no property \"{1}\"{2}")]
    UnknownProperty(String, String, String),
    #[error("no fragment class is called \"{0}\"{1}")]
    UnknownFragment(String, String),
    #[error("the name of metadata must be like that of a variable")]
    BadMetadataName,
    #[error("it says no, but other cells of this fragment are filled")]
    FilledButAbsent,
    #[error("\"{0}\" is not {1}")]
    WrongType(String, String),
    #[error("{0} is {1}")]
    OutOfRange(String, String),
    #[error("\"{0}\" is none of {1}")]
    NoSuchChoice(String, String),
    #[error("it has the key \"{0}\" twice")]
    RepeatedKey(String),
    #[error("the file has more than {} values", limits::VALUES)]
    TooManyValues,
    #[error("a list has at most {} entries", limits::LIST_ENTRIES)]
    LongList,
    #[error("this looks like a row of sums; start it with # if the import should skip it")]
    RowOfSums,
    #[error("no item has the id \"{0}\"")]
    NoSuchItem(String),
    #[error("there is no file \"{0}\", or Godot has not imported it yet")]
    NoSuchFile(String),
    #[error("the file \"{0}\" is no {1}")]
    WrongFile(String, String),
    #[error("\"{0}\" is outside the project and may hold a script, so it is not loaded")]
    UntrustedFile(String),
}
