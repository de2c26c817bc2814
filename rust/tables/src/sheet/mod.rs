//! CSV, as spreadsheets and people save it.

mod cell;
mod guard;
mod number;

use csv::{ReaderBuilder, StringRecord, WriterBuilder};

pub use self::cell::{CellError, CellForm};
pub use self::number::DecimalMark;
use crate::limits;
use crate::spelling::{excerpt, loosely};

const SEPARATORS: [u8; 4] = *b"|\t;,";
/// A column or a row that starts with this is the author's own.
const NOTE: char = '#';
/// So is a column of such a name. Any other name must mean something, or a typo would pass.
const NOTE_HEADERS: [&str; 6] = ["comment", "comments", "note", "notes", "remark", "remarks"];
/// Around a table that was copied from a chat or a web page.
const FENCE: &str = "```";
/// The reader takes the rest of a file for one cell if a quote is left open. This row then goes
/// missing. No decoded text can hold it.
const END_ROW: &str = "\0";

/// Why a table cannot be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum SheetError {
    #[error(
        "The file has no header row with a column named \"id\". At most {} rows may be above it.",
        limits::TITLE_ROWS
    )]
    NoHeader,
    #[error("Row {0}: a quote is opened, and never closed.")]
    OpenQuote(u64),
    #[error(
        "Row {0}, column {1}: \"{2}\" has no header above it. Name the column, or put quotes \
         around a cell that holds a \"{3}\"."
    )]
    StrayCell(u64, usize, String, char),
    #[error("The table has more than {} rows, which is the limit.", limits::ROWS)]
    TooManyRows,
    #[error(
        "The table has more than {} columns, which is the limit.",
        limits::COLUMNS
    )]
    TooManyColumns,
    #[error("The table cannot be read or written: {0}.")]
    Csv(#[from] csv::Error),
}

/// A table without its title, notes and empty rows.
#[derive(Debug)]
pub struct Sheet {
    /// The header's row, as a spreadsheet numbers it.
    pub header_row: u64,
    /// The name of each column, with its index in a row.
    pub headers: Vec<(usize, String)>,
    /// The rows below the header.
    pub rows: Vec<SheetRow>,
    separator: u8,
}

/// A row that is not empty.
#[derive(Debug)]
pub struct SheetRow {
    /// As a spreadsheet numbers it.
    pub number: u64,
    cells: StringRecord,
}

impl SheetRow {
    /// What a cell says. `None` if it is empty.
    pub fn cell(&self, index: usize) -> Result<Option<&str>, CellError> {
        guard::remove(self.cells.get(index).unwrap_or_default())
    }

    fn trimmed(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(guard::trim)
    }

    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.trimmed().enumerate().filter(|(_, it)| !it.is_empty())
    }

    fn is_header(&self) -> bool {
        let is_id = |cell: &str| !cell.starts_with(NOTE) && loosely(cell) == "id";
        self.trimmed().any(is_id)
    }

    fn begins_an_export(&self) -> bool {
        self.number == 1 && self.cells.get(0) == Some("id")
    }
}

impl Sheet {
    /// Finds the header and the separator, in text from [`decode`](crate::decode).
    pub fn parse(text: &str) -> Result<Self, SheetError> {
        let text = format!("{text}\n{END_ROW}\n");
        let with_header = |separator| {
            let mut rows = rows_of(&text, separator);
            let mut top = rows.by_ref().take(limits::TITLE_ROWS + 1);
            let header = top.find(|it| it.as_ref().is_ok_and(SheetRow::is_header))?;
            Some((header.ok()?, rows, separator))
        };
        let readings = SEPARATORS.into_iter().filter_map(with_header);
        // With another separator, a line inside one of an export's cells can look like a header.
        let rank = |header: &SheetRow| (header.begins_an_export(), header.filled().count());
        let best = readings.max_by_key(|(header, ..)| rank(header));
        let (header, rows, separator) = best.ok_or(SheetError::NoHeader)?;
        if header.filled().count() > limits::COLUMNS {
            return Err(SheetError::TooManyColumns);
        }
        let is_note = |it: &str| it.starts_with(NOTE) || NOTE_HEADERS.contains(&&*loosely(it));
        let named = header.filled().filter(|(_, it)| !is_note(it));
        let mut sheet = Self {
            header_row: header.number,
            headers: named.map(|(index, it)| (index, it.to_owned())).collect(),
            rows: Vec::new(),
            separator,
        };
        sheet.read_rows(&header, rows)?;
        Ok(sheet)
    }

    /// How the numbers in these columns are written.
    pub fn decimal_mark(&self, columns: &[usize]) -> DecimalMark {
        let rows = self.rows.iter();
        let cells = rows.flat_map(|row| columns.iter().filter_map(|it| row.cells.get(*it)));
        DecimalMark::of(cells, self.separator == b';')
    }

    fn read_rows(
        &mut self,
        header: &SheetRow,
        rows: impl Iterator<Item = Result<SheetRow, SheetError>>,
    ) -> Result<(), SheetError> {
        let has_header: Vec<_> = header.trimmed().map(|it| !it.is_empty()).collect();
        let first_column = self.headers.first().map_or(0, |(index, _)| *index);
        for row in rows {
            let row = row?;
            let first = row.trimmed().nth(first_column).unwrap_or_default();
            let is_note = first.starts_with(NOTE) || first.starts_with(FENCE);
            // Two tables that were joined have the header twice.
            if is_note || row.filled().eq(header.filled()) {
                continue;
            }
            let is_stray = |(index, _): &(usize, &str)| has_header.get(*index) != Some(&true);
            if let Some((index, cell)) = row.filled().find(is_stray) {
                let (cell, separator) = (excerpt(cell), self.separator.into());
                return Err(SheetError::StrayCell(
                    row.number,
                    index + 1,
                    cell,
                    separator,
                ));
            }
            let is_read = |index| self.headers.binary_search_by_key(&index, |it| it.0).is_ok();
            if row.filled().any(|(index, _)| is_read(index)) {
                self.rows.push(row);
            }
            if self.rows.len() > limits::ROWS {
                return Err(SheetError::TooManyRows);
            }
        }
        Ok(())
    }
}

fn rows_of(text: &str, separator: u8) -> impl Iterator<Item = Result<SheetRow, SheetError>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false);
    let mut reader = builder.flexible(true).from_reader(text.as_bytes());
    let (mut cells, mut breaks_in_cells) = (StringRecord::new(), 0);
    let mut next = move || {
        while reader.read_record(&mut cells)? && cells.as_slice() != END_ROW {
            // The reader counts lines, and a spreadsheet shows a cell of several lines in one row.
            breaks_in_cells += cells.as_slice().matches('\n').count() as u64;
            let end = reader.position().line().saturating_sub(breaks_in_cells);
            if cells.as_slice().contains(END_ROW) {
                return Err(SheetError::OpenQuote(end));
            }
            if cells.iter().any(|it| !guard::trim(it).is_empty()) {
                // A clone would keep the capacity of the longest row so far.
                let (number, cells) = (end.saturating_sub(1), cells.iter().collect());
                return Ok(Some(SheetRow { number, cells }));
            }
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

/// The bytes of a table, in which a spreadsheet finds no formula. `None` is an empty cell.
pub fn write_sheet(
    headers: &[String],
    rows: impl IntoIterator<Item = Vec<Option<String>>>,
) -> Result<Vec<u8>, SheetError> {
    // Without the byte order mark, Excel takes UTF-8 for the system's code page.
    let mut writer = WriterBuilder::new().from_writer(Vec::from("\u{feff}"));
    writer.write_record(headers)?;
    for row in rows {
        let cells = row.into_iter().map(|it| it.map(guard::add));
        writer.write_record(cells.map(Option::unwrap_or_default))?;
    }
    let written = writer.into_inner();
    Ok(written.map_err(|error| csv::Error::from(error.into_error()))?)
}
