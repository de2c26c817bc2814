//! Other addons' item files, as the properties of this addon's resources.

mod expressobits;
mod expressobits_files;
mod gloot;

use std::collections::BTreeMap;

pub use self::expressobits::read_expressobits;
pub use self::gloot::read_gloot;
use crate::limits;
use crate::literal::{Literal, SyntaxError};
use crate::spelling::excerpt;

const SIZE: &str = "NsGridShapeFragment.size";
/// Names in one note. The others are counted.
const NAMES_SHOWN: usize = 3;
/// Different notes of one import.
const MOST_NOTES: usize = 200;
/// The text that counts as one more value.
const BYTES_PER_VALUE: usize = 16;

/// Why another addon's file cannot be imported.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum ForeignError {
    #[error("The file is not valid JSON: {0}.")]
    Json(#[from] serde_json_lenient::Error),
    #[error("Line {0}: {1}.")]
    Syntax(usize, SyntaxError),
    #[error("The file is not a GLoot protoset: {0}.")]
    NotProtoset(String),
    #[error("The file is not an InventoryDatabase that was saved as a .tres file.")]
    NotDatabase,
    #[error("The file has no items. It may have been cut short.")]
    NoItems,
    #[error("Prototype \"{0}\" inherits from \"{1}\", which the file does not have.")]
    NoParent(String, String),
    #[error("Prototype \"{0}\" inherits in a loop, or through over {most} others.", most = limits::CHAIN)]
    EndlessInheritance(String),
    #[error(
        "The file comes to more than {} resources or {} values, which is the limit.",
        limits::ROWS,
        limits::VALUES
    )]
    TooMuch,
}

/// What a record becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordClass {
    /// An `ItemDefinition`.
    Item,
    /// An `NsRecipe`.
    Recipe,
    /// An `NsLootTable`, whose id is the base name of its file.
    LootTable,
}

/// One resource to make or update.
#[derive(Debug)]
pub struct ForeignRecord {
    /// What it becomes.
    pub class: RecordClass,
    /// Its id.
    pub id: String,
    /// Its values, under the names that a table's columns have.
    pub fields: Vec<(String, Literal)>,
}

/// All that a file comes to.
#[derive(Debug, Default)]
pub struct ForeignData {
    /// The items first.
    pub records: Vec<ForeignRecord>,
    /// Each loss, with how many it concerns and the first of them.
    losses: BTreeMap<String, (usize, Vec<String>)>,
    /// Inheritance and references let a small file stand for a huge one.
    values: usize,
}

impl ForeignData {
    /// What could not be carried over, one kind of loss a line.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.losses.iter().map(|(loss, (count, names))| {
            let others = match count - names.len() {
                0 => String::new(),
                others => format!(" and {others} more"),
            };
            format!("{}{others}: {loss}.", names.join(", "))
        })
    }

    fn note(&mut self, kind: &str, id: &str, loss: impl Into<String>) {
        let mut loss = loss.into();
        if self.losses.len() >= MOST_NOTES && !self.losses.contains_key(&loss) {
            loss = "further values are left out".to_owned();
        }
        let (count, names) = self.losses.entry(loss).or_default();
        *count += 1;
        if names.len() < NAMES_SHOWN {
            let kind = if names.is_empty() { kind } else { "" };
            names.push(format!("{kind} \"{}\"", excerpt(id)).trim().to_owned());
        }
    }

    /// Counts a property towards the limit, each time that it is read.
    fn spend(&mut self, name: &str, value: &Literal) -> Result<(), ForeignError> {
        self.values += name.len() / BYTES_PER_VALUE;
        value.for_each(&mut |it| {
            let text = match it {
                Literal::Call(name, _) => name,
                other => other.as_text().unwrap_or_default(),
            };
            self.values += 1 + text.len() / BYTES_PER_VALUE;
        });
        let is_within = self.values <= limits::VALUES && self.records.len() < limits::ROWS;
        is_within.then_some(()).ok_or(ForeignError::TooMuch)
    }

    /// The field that keeps a value of the game's own as metadata, which `get_meta()` reads.
    fn metadata(&mut self, id: &str, name: &str, value: &Literal) -> Option<(String, Literal)> {
        let is_identifier = name.starts_with(|it: char| it.is_ascii_alphabetic())
            && name
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '_');
        let outcome = match is_identifier {
            true => "has no property here, and is kept as metadata",
            false => "is left out, since metadata needs a name like a variable's",
        };
        self.note("Item", id, format!("\"{}\" {outcome}", excerpt(name)));
        is_identifier.then(|| (format!("metadata/{name}"), value.clone()))
    }

    fn add(&mut self, class: RecordClass, id: &str, fields: Vec<(String, Literal)>) {
        let id = id.to_owned();
        self.records.push(ForeignRecord { class, id, fields });
    }

    fn unless_empty(self) -> Result<Self, ForeignError> {
        (!self.records.is_empty())
            .then_some(self)
            .ok_or(ForeignError::NoItems)
    }
}

fn field(name: &str, value: Literal) -> (String, Literal) {
    (name.to_owned(), value)
}

impl From<(usize, SyntaxError)> for ForeignError {
    fn from((line, error): (usize, SyntaxError)) -> Self {
        Self::Syntax(line, error)
    }
}
