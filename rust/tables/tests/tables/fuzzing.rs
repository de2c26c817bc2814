//! The bodies of the fuzz targets for tables, other addons' files and resources.

use ns_backpack_tables::*;

const FORMS: [CellForm; 6] = [
    CellForm::Text,
    CellForm::Whole,
    CellForm::Real,
    CellForm::List { of_reals: true },
    CellForm::Map { of_reals: false },
    CellForm::Other,
];

/// Every cell is read in every form, and the sheet's texts survive an export.
pub fn read_sheet(input: &[u8]) {
    let Some(sheet) = decode(input).ok().and_then(|it| Sheet::parse(&it).ok()) else {
        return;
    };
    let columns: Vec<_> = sheet.headers.iter().map(|(index, _)| *index).collect();
    let mark = sheet.decimal_mark(&columns);
    let cells =
        (sheet.rows.iter()).flat_map(|row| columns.iter().filter_map(|it| row.cell(*it).ok()?));
    let cells: Vec<_> = cells.collect();
    for (cell, form) in cells.iter().flat_map(|it| FORMS.map(|form| (it, form))) {
        if let Ok(value) = form.read(cell, mark) {
            look_at(&value);
            form.write(&value);
        }
    }

    let rows = cells
        .iter()
        .map(|it| vec![Some("a".to_owned()), Some(it.to_string())]);
    let written = write_sheet(&["id", "text"].map(String::from), rows).unwrap();
    let copy = Sheet::parse(&decode(&written).unwrap()).unwrap();
    let texts = copy.rows.iter().map(|row| row.cell(1).unwrap().unwrap());
    assert_eq!(Vec::from_iter(texts), cells);
}

/// As a GLoot protoset, as an Expressobits database all of whose links lead back to it, and as any resource.
pub fn read_foreign(input: &[u8]) {
    let Ok(text) = decode(input) else {
        return;
    };
    let read = [
        read_gloot(&text),
        read_expressobits(&text, &mut |_| Some(text.clone())),
    ];
    for data in read.iter().flatten() {
        data.notes().for_each(drop);
        for record in &data.records {
            let _ = (check_id(&record.id), free_file_stem(&record.id, |_| true));
            record.fields.iter().for_each(|(_, value)| look_at(value));
        }
    }
    let _ = TextResource::parse(&text).map(|it| it.is_plain_data(|_| true));
    let _ = (class_of_text_resource(&text), keep_uids(&text, &text));
}

/// As a file of the item folders, and as their stored index.
pub fn read_resource(input: &[u8]) {
    let summary = FileSummary::of(input, &|_, block, _| Some(block.to_vec()));
    let listed = || vec![("res://gem.tres".to_owned(), FileStamp::Packed)];
    let index = FileIndex::new(listed(), input, |_, _| summary.clone());
    let _ = (
        index.suspects(),
        index.with_hidden_ids(),
        index.one_of_each_fit(),
    );
    let stored = ListedFile::store_all(index.files()).unwrap();
    assert_eq!(
        FileIndex::new(listed(), &stored, |_, _| None).files(),
        index.files()
    );
}

/// Asks all that the binding might.
fn look_at(value: &Literal) {
    let _ = value.to_string();
    value.for_each(&mut |it| drop((it.to_real(), it.to_whole(), it.to_flag(), it.to_parts())));
}

#[test]
fn mutated_sheets_do_no_harm() {
    let seeds = [
        "id,name,size,stats\n007,\"Épée, \"\"fine\"\"\",2x3,\"damage: 1.5, &speed: [1, Vector2(2, 3)]\"\n",
        "sep=;\r\nTitle\r\nID;weight;tags;notes\r\n'=a;1.200,5;\"a, b\";c\r\n# a note\r\n",
    ];
    crate::corpus::exercise("sheets", &seeds.map(Vec::from), read_sheet);
}

#[test]
fn mutated_files_of_other_addons_do_no_harm() {
    let seeds = [crate::foreign::PROTOSET, crate::foreign::DATABASE];
    crate::corpus::exercise("importers", &seeds.map(Vec::from), read_foreign);
}

#[test]
fn mutated_resources_do_no_harm() {
    let mut seeds = Vec::from(crate::index::binary_items());
    seeds.push(crate::index::ITEM.into());
    crate::corpus::exercise("resources", &seeds, read_resource);
}
