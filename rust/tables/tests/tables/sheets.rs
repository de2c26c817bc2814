use ns_backpack_tables::{CellForm, Sheet, TextError, decode, limits, write_sheet};

const CLEAN: &str = "id,name,weight\n007,\"Épée, \"\"fine\"\"\",1.25\nb,\"two\nlines\",1200.5\n";

/// The rows, where the third column is a number.
fn read(bytes: &[u8]) -> Result<Vec<Vec<String>>, String> {
    let sheet = Sheet::parse(&decode(bytes).map_err(|it| it.to_string())?);
    let sheet = sheet.map_err(|it| it.to_string())?;
    let columns: Vec<_> = sheet.headers.iter().map(|(index, _)| *index).collect();
    let mark = sheet.decimal_mark(columns.get(2..).unwrap_or_default());
    let forms = [CellForm::Text, CellForm::Text, CellForm::Real];
    let mut rows = Vec::new();
    for row in &sheet.rows {
        let cell = |(index, form): (&usize, CellForm)| match row.cell(*index)? {
            Some(text) => form.read(text, mark).map(|it| form.write(&it)),
            None => Ok(String::new()),
        };
        let cells: Result<_, _> = columns.iter().zip(forms).map(cell).collect();
        rows.push(cells.map_err(|error| format!("Row {}: {error}", row.number))?);
    }
    Ok(rows)
}

fn weights(text: &str) -> Result<Vec<String>, String> {
    read(text.as_bytes()).map(|rows| rows.into_iter().map(|it| it[2].clone()).collect())
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let expected = [
        ["007", "Épée, \"fine\"", "1.25"],
        ["b", "two\nlines", "1200.5"],
    ];
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        let units = std::iter::once(0xfeff).chain(CLEAN.encode_utf16());
        units.flat_map(to_bytes).collect()
    };
    let texts = [
        CLEAN.to_owned(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().to_owned(),
        format!("```csv\n{CLEAN}```\n"),
        CLEAN
            .replace("weight", "weight,Notes")
            .replace("1.25", " \"1.25\",heavy"),
        format!("My items, version 2\n\n,,\n{CLEAN},,\n\n# a note,,\nid,name,weight\n"),
        "sep=;\nID ; Name;WEIGHT\n007;\"Épée, \"\"fine\"\"\";1,25\n;;\nb;\"two\nlines\";1.200,5"
            .into(),
        "id\tname\tweight\n'007\tÉpée, \"fine\"\t 1.25\u{a0}\nb\t\"two\nlines\"\t1,200.5\n".into(),
        ",id,name,#memo,weight,\n,007,\"Épée, \"\"fine\"\"\",x,1.25,\n,b,\"two\nlines\",,1 200.5"
            .into(),
    ];
    let windows_1252 = CLEAN.chars().map(|it| it as u8).collect();
    let others = [
        windows_1252,
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(others) {
        assert_eq!(read(&bytes).unwrap(), expected, "{}", bytes.escape_ascii());
    }
}

#[test]
fn other_numbers_settle_what_a_lone_mark_means() {
    assert_eq!(
        weights("id;n;w\na;;1.250\nb;;0,5").unwrap(),
        ["1250", "0.5"]
    );
    assert_eq!(
        weights("id;n;w\na;;1.250\nb;;0.5").unwrap(),
        ["1.250", "0.5"]
    );
    assert_eq!(weights("id;n;w\na;;1,250").unwrap(), ["1.250"]);
    assert_eq!(weights("id,n,w\na,,1.250").unwrap(), ["1.250"]);
    for unclear in ["id;n;w\na;;1.250", "id;n;w\na;;1.250\nb;;0.5\nc;;0,5"] {
        let error = weights(unclear).unwrap_err();
        assert!(error.starts_with("Row 2: \"1.250\" could be 1.250 or 1250"));
    }
}

#[test]
fn a_mistake_names_the_row_that_a_spreadsheet_shows() {
    let top = "title\n\nid,name,weight\na,\"two\nlines\",1\n\n";
    for (row, start) in [
        ("b,x,1,5", "Row 6, column 4: \"5\" has no header"),
        ("b,\"x,1\nc,y,2", "Row 6: a quote is opened"),
        ("b,#NAME?,1", "Row 6: #NAME? is the error"),
    ] {
        let error = read(format!("{top}{row}").as_bytes()).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn what_is_no_table_or_too_large_is_refused() {
    assert_eq!(decode(b"PK\x03\x04\0\0"), Err(TextError::NotText));
    let huge = vec![b'a'; limits::FILE_BYTES as usize + 1];
    assert_eq!(decode(&huge), Err(TextError::TooLarge));
    for (text, cause) in [
        (String::new(), "no header"),
        ("name,weight\na,1".into(), "no header"),
        ("id\n".to_owned() + &"a\n".repeat(limits::ROWS + 1), "rows"),
        ("id".to_owned() + &",a".repeat(limits::COLUMNS), "columns"),
    ] {
        assert!(
            read(text.as_bytes()).unwrap_err().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn no_exported_text_is_a_formula_and_each_comes_back() {
    let texts = [
        "=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1", "''", "'", "", "'Tis", "007",
        "'007", "#N/A", "# note", "end \n", "a\"b,c;d", "-5",
    ];
    let rows = texts.map(|it| vec![Some(it.to_owned()), Some("x".to_owned())]);
    let bytes = write_sheet(&["id".into(), "name".into()], rows).unwrap();
    let mut as_shown = csv::Reader::from_reader(&bytes[..]);
    for record in as_shown.records().map(Result::unwrap) {
        let is_run = record[0].trim_start().starts_with(['=', '+', '-', '@']);
        assert_eq!(is_run, &record[0] == "-5", "{record:?}");
    }
    let back: Vec<_> = read(&bytes)
        .unwrap()
        .into_iter()
        .map(|it| it[0].clone())
        .collect();
    assert_eq!(back, texts);
}

#[test]
fn no_damage_makes_it_panic() {
    let results: Vec<_> = crate::damaged(CLEAN, 300)
        .map(|it| read(it.as_bytes()))
        .collect();
    assert!(results.iter().any(Result::is_ok) && results.iter().any(Result::is_err));
}

#[test]
fn a_table_inside_an_exported_cell_stays_text() {
    for separator in ["|", "\t", ";"] {
        let text = ["Loot:\nid", "weight", "chance\ngem", "1", "2\n."].join(separator);
        let row = vec![Some("note".to_owned()), Some(text.clone())];
        let written = write_sheet(&["id", "name"].map(String::from), [row]).unwrap();
        assert_eq!(read(&written).unwrap(), [["note", &text]]);
    }
}
