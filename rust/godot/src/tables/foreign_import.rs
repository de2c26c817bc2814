//! Stages what another addon's file comes to.

use ns_backpack_tables::{ForeignData, ForeignRecord, RecordClass, excerpt};

use super::columns::TableColumn;
use super::edits::CellContent;
use super::error::TableError;
use super::import::Import;

pub fn stage(import: &mut Import, data: &ForeignData) -> Result<(), TableError> {
    import.is_lenient = true;
    data.notes().for_each(|it| import.warnings.add_line(it));
    let claim = |record: &ForeignRecord| {
        let kind = match record.class {
            RecordClass::Item => "Item",
            RecordClass::Recipe => "Recipe",
            RecordClass::LootTable => "Loot",
        };
        let origin = format!("{kind} \"{}\"", excerpt(&record.id));
        import.claim(origin, record.class, &record.id)
    };
    let targets: Vec<_> = data.records.iter().map(claim).collect();
    for (record, target) in data.records.iter().zip(targets) {
        let Some(target) = target.filter(|_| !import.errors.is_full()) else {
            continue;
        };
        let (class, mut fields) = (import.context.class_of(record.class), Vec::new());
        for (name, value) in &record.fields {
            match TableColumn::find(name, &class, &import.context.classes) {
                Ok(column) => fields.push((column, value)),
                Err(error) => import.refuse(&target.origin, name, error),
            }
        }
        let filled = fields.iter().filter(|(_, value)| !value.is_null());
        let cells = filled.map(|(column, it)| (column, CellContent::Value((*it).clone())));
        import.stage(&target, &cells.collect::<Vec<_>>());
    }
    Ok(())
}
