//! Stages the rows of a table.

use std::collections::HashSet;

use ns_backpack_tables::{CellError, CellForm, DecimalMark, RecordClass, Sheet, SheetRow};

use super::columns::{EMBEDDED, TableColumn};
use super::edits::CellContent;
use super::error::{FieldError, TableError};
use super::import::{Import, ImportTarget};

const NAMES_OF_SUMS: [&str; 5] = ["Total", "TOTAL", "Totals", "Grand Total", "Sum"];

pub fn stage(import: &mut Import, text: &str) -> Result<(), TableError> {
    let sheet = Sheet::parse(text)?;
    let mut columns = find_columns(import, &sheet);
    let id_column = columns.iter().position(|(_, it)| it.name() == "id");
    let Some((id_index, _)) = id_column.map(|it| columns.remove(it)) else {
        let header = format!("Row {}", sheet.header_row);
        import.errors.add(&header, "no column is named \"id\"");
        return Ok(());
    };
    let is_number = |it: &TableColumn| matches!(it.cell_form(), CellForm::Whole | CellForm::Real);
    let numbers = columns.iter().filter(|(_, it)| is_number(it));
    let mark = sheet.decimal_mark(&numbers.map(|(index, _)| *index).collect::<Vec<_>>());

    for (row, target) in claim_ids(import, &sheet, id_index) {
        let mut cells = Vec::new();
        for (index, column) in &columns {
            match read_cell(row, *index, column.cell_form(), mark) {
                Ok(content) => cells.push((column, content)),
                Err(error) => import.refuse(&target.origin, &column.name(), error),
            }
        }
        import.stage(&target, &cells);
        if import.errors.is_full() {
            break;
        }
    }
    Ok(())
}

/// Each with its index in a row.
fn find_columns(import: &mut Import, sheet: &Sheet) -> Vec<(usize, TableColumn)> {
    let class = import.context.class_of(RecordClass::Item);
    let (mut columns, mut names) = (Vec::new(), HashSet::new());
    for (index, header) in &sheet.headers {
        match TableColumn::find(header, &class, &import.context.classes) {
            Ok(column) if names.insert(column.name()) => columns.push((*index, column)),
            found => {
                let error = found.err().unwrap_or(FieldError::RepeatedColumn);
                import.refuse(&format!("Row {}", sheet.header_row), header, error);
            }
        }
    }
    columns
}

fn claim_ids<'a>(
    import: &mut Import,
    sheet: &'a Sheet,
    id_index: usize,
) -> Vec<(&'a SheetRow, ImportTarget)> {
    let id_of = |row: &'a SheetRow| row.cell(id_index).map(Option::unwrap_or_default);
    let listed: HashSet<_> = sheet.rows.iter().filter_map(|it| id_of(it).ok()).collect();
    let known = import.context.folder.all(RecordClass::Item).keys();
    let unlisted = known.filter(|it| it.starts_with('0') && !listed.contains(it.as_str()));
    let without_zeros: HashSet<_> = unlisted
        .map(|it| it.trim_start_matches('0').to_owned())
        .collect();

    let mut targets = Vec::new();
    for row in &sheet.rows {
        let origin = format!("Row {}", row.number);
        let Ok(id) = id_of(row).map_err(|error| import.refuse(&origin, "id", error)) else {
            continue;
        };
        let is_new = !import
            .context
            .folder
            .all(RecordClass::Item)
            .contains_key(id);
        let is_last = sheet.rows.last().is_some_and(|it| it.number == row.number);
        if is_new && is_last && NAMES_OF_SUMS.contains(&id) {
            import.refuse(&origin, "id", FieldError::RowOfSums);
            continue;
        }
        if is_new && without_zeros.contains(id) {
            let warning = "it is a new item, but a spreadsheet may have dropped the zeros of an id";
            import.warnings.add(&import.place(&origin, "id"), warning);
        }
        targets.extend((import.claim(origin, RecordClass::Item, id)).map(|it| (row, it)));
    }
    targets
}

fn read_cell(
    row: &SheetRow,
    index: usize,
    form: CellForm,
    mark: DecimalMark,
) -> Result<CellContent, CellError> {
    Ok(match row.cell(index)? {
        None => CellContent::Empty,
        Some(EMBEDDED) if form != CellForm::Text => CellContent::Embedded,
        Some(text) => CellContent::Value(form.read(text, mark)?),
    })
}
