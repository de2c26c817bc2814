//! The text side of importing and exporting items: CSV as people save it, values as Godot writes
//! them, the item files of other addons, and an index of the item folders.
//!
//! Nothing here opens a file or makes an object. It turns text into [`Literal`]s, and the binding
//! gives each the type of the property that it is for. So no text can make an object by itself.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod binary_resource;
mod file_name;
mod foreign;
mod index;
pub mod limits;
mod literal;
mod references;
mod sheet;
mod spelling;
mod text;
mod text_resource;

pub use binary_resource::Decompress;
pub use file_name::{IdError, check_id, free_file_stem};
pub use foreign::{
    ForeignData, ForeignError, ForeignRecord, RecordClass, read_expressobits, read_gloot,
};
pub use index::{FileClass, FileIndex, FileStamp, FileSummary, ListedFile};
pub use literal::{Literal, Meaning, SyntaxError};
pub use references::{ReferenceError, check_references};
pub use sheet::{CellError, CellForm, DecimalMark, Sheet, SheetError, SheetRow, write_sheet};
pub use spelling::{excerpt, find_name, suggest_name};
pub use text::{TextError, check_file_size, decode};
pub use text_resource::{TextResource, class_of_text_resource, keep_uids};
