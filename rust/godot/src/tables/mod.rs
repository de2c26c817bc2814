//! `NsItemTable`: items to and from CSV, and from other addons' files.
//!
//! `ns-backpack-tables` reads the text. Here each value gets the type of its property, every change
//! is tried on a copy, and only then are the files written.

mod change_set;
mod classes;
mod columns;
mod csv_export;
mod csv_import;
mod describing;
mod edits;
mod error;
mod files;
mod folder;
mod foreign_import;
mod import;
mod links;
mod making;
mod named_file;
mod report;
mod tuples;
mod value_type;

use godot::prelude::*;
use ns_backpack_tables::{read_expressobits, read_gloot};

use self::error::TableError;
use self::import::Import;
use self::report::NsImportReport;
use crate::threads;

/// Reads and writes items as CSV, one row each, and imports those of other addons.
///
/// It needs no editor. The columns are the properties of `ItemDefinition` by name, and
/// `FragmentClass.property` for any fragment. A relative path starts at `res://`.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
pub struct NsItemTable {}

#[godot_api]
impl NsItemTable {
    /// Updates the items under `folder` by their ids, and makes a file there for each new id. It
    /// leaves alone what it has no column or row for, and writes nothing if any row is wrong.
    #[func]
    fn import_csv(path: GString, folder: GString) -> Gd<NsImportReport> {
        import(&path, &folder, csv_import::stage)
    }

    /// Writes the items under `folder` to the file `path`. Returns false, with an error, if it cannot.
    #[func]
    fn export_csv(path: GString, folder: GString) -> bool {
        let report = |error: &_| godot_error!("NsItemTable.export_csv(): {error}");
        threads::require_main("NsItemTable")
            && (csv_export::export(&path, &folder).inspect_err(report)).is_ok()
    }

    /// Imports a protoset of the GLoot addon, as `import_csv()` does a table. What it cannot carry
    /// over is in the report's `warnings`.
    #[func]
    fn import_gloot(path: GString, folder: GString) -> Gd<NsImportReport> {
        import(&path, &folder, |import, text| {
            foreign_import::stage(import, &read_gloot(text)?)
        })
    }

    /// Imports the items, recipes and loot of a database of Expressobits' Inventory System, from its
    /// `.tres` file. That addon need not be installed. What it cannot carry over is in the report's
    /// `warnings`.
    #[func]
    fn import_expressobits(path: GString, folder: GString) -> Gd<NsImportReport> {
        import(&path, &folder, |import, text| {
            let data = read_expressobits(text, &mut files::read_project_resource)?;
            foreign_import::stage(import, &data)
        })
    }
}

fn import(
    path: &GString,
    folder: &GString,
    stage: impl FnOnce(&mut Import, &str) -> Result<(), TableError>,
) -> Gd<NsImportReport> {
    let run = || {
        if !threads::require_main("NsItemTable") {
            return Err(TableError::WrongThread);
        }
        let text = files::read_text(&files::locate(path)?)?;
        let mut import = Import::new(files::locate(folder)?)?;
        stage(&mut import, &text)?;
        Ok(import.finish())
    };
    run().unwrap_or_else(NsImportReport::of_failure)
}
