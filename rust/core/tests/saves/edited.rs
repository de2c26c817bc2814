//! Files that a person has edited, and files that are damaged.

use crate::fixture::{self, VERSION_1};
use crate::support::*;

fn load_file(bytes: &[u8]) -> Result<String, SaveError> {
    let disk = Disk::default();
    disk.write(&file_name("a"), bytes).unwrap();
    let inventory = Inventory::new(fixture::layout());
    inventory.deserialize(&store_on(&disk).read(&Key::new("a"))?.unwrap(), &catalog())?;
    Ok(fixture::without_uids(&text(&inventory)))
}

/// Also checks that nothing changes and nobody hears of it.
#[track_caller]
fn complaint(save: &str) -> String {
    let inventory = scripted(list(2));
    give(&inventory, &COIN, 3);
    let before = snapshot(&inventory);
    script(&inventory).heard();
    let error = inventory.deserialize(save, &catalog()).unwrap_err();
    assert_eq!(snapshot(&inventory), before);
    assert!(script(&inventory).heard().is_empty());
    error.to_string()
}

#[track_caller]
fn assert_complains(save: &str, cause: &str) {
    let complaint = complaint(save);
    assert!(complaint.contains(cause), "{complaint}");
    assert!(complaint.len() < 500);
}

#[test]
fn what_editors_and_people_do_to_a_file_changes_nothing() {
    let edits = [
        format!("\u{feff}{VERSION_1}"),
        VERSION_1.replace('\n', "\r\n"),
        VERSION_1.replace('\n', "\r"),
        VERSION_1.replace('\n', " // version: 7 (a note)\n\n"),
        VERSION_1.replace("    ", "\t"),
        VERSION_1.replace("),\n", ",), /* a /* nested */ note */\n"),
        VERSION_1.replace("slot: \"head\"", "slot: Some(\"head\")"),
        VERSION_1.replace("Float(1.0)", "Float(1)"),
        VERSION_1.replace("slots: 12,\n    width: 4", "width: 4, slots: 12"),
        VERSION_1.replace("item: \"pole\", at: (3, 0)", "at: (3, 0), item: \"pole\""),
        VERSION_1.replace("rotation: 1", "rotation: -3"),
        VERSION_1
            .replace("version: 1,", "")
            .replace("\n)\n", "version: 1)"),
        format!("Save{VERSION_1}// The end"),
    ];
    for edited in edits {
        assert_ne!(edited, VERSION_1);
        assert_eq!(
            load_file(edited.as_bytes()).as_deref(),
            Ok(VERSION_1),
            "{edited}"
        );
    }
}

#[test]
fn utf_16_is_read_in_either_byte_order() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let units = [0xFEFF].into_iter().chain(VERSION_1.encode_utf16());
        let bytes: Vec<_> = units.flat_map(order).collect();
        assert_eq!(load_file(&bytes).as_deref(), Ok(VERSION_1));
    }
}

#[test]
fn an_item_needs_only_its_definition() {
    let (inventory, loaded) = restore(list(3), &save_of(r#"(item: "gem")"#));
    assert_eq!((loaded, inventory.tree().slot_count()), (report(1, 0), 3));
    assert_eq!(first(&inventory, &GEM).stack, stack(&GEM, 1));
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    let whole = VERSION_1.trim_end();
    for end in 1..whole.len() {
        let error = load_file(&whole.as_bytes()[..end]).unwrap_err().to_string();
        let cause = match whole.is_char_boundary(end) {
            true => "ends early",
            false => "damaged",
        };
        assert!(
            error.starts_with("line ") && error.contains(cause),
            "{end}: {error}"
        );
    }
    assert_complains(" \n", "empty");
}

#[test]
fn a_mistake_is_named_with_its_line_and_column() {
    let mistakes = [
        (r#"(item: "gem", quantiy: 2)"#, "quantiy"),
        (r#"(item: "gem", quantity: 0)"#, "1 to 2,147,483,647"),
        (
            r#"(item: "gem", quantity: 2147483648)"#,
            "1 to 2,147,483,647",
        ),
        (r#"(item: "gem", quantity: -1)"#, ""),
        (r#"(item: "gem", quantity: 1.5)"#, ""),
        (r#"(item: "gem", item: "key")"#, "duplicate"),
        (r#"(quantity: 2)"#, "item"),
        (r#"(item: "gem" at: (0, 0))"#, "comma"),
        (
            r#"(item: "gem", data: {Null: Null, Null: Null})"#,
            "same key twice",
        ),
        (
            r#"(item: "gem", data: {Null: TypedArray(Int, [Null])})"#,
            "another type",
        ),
    ];
    for (item, cause) in mistakes {
        let error = complaint(&format!("// version: 9\n{}", save_of(&format!("\n{item}"))));
        assert!(error.starts_with("line 3, column "), "{error}");
        assert!(
            error.contains(cause) && !error.contains("ends early"),
            "{error}"
        );
    }
    assert_complains("(version: 1,\n  itmes: [])", "line 2, column 3:");
}

#[test]
fn a_foreign_file_is_called_one() {
    let foreign = [
        r#"{"version": 1, "items": []}"#,
        "[gd_resource type=\"Resource\" format=3]\n",
        "<?xml version=\"1.0\"?>",
        "version = 1",
        "\0\0\0\0",
    ];
    for text in foreign {
        assert_complains(text, "not a save");
    }
    assert_complains("(version: 1, volume: 3)", "volume");
    assert_complains("(items: [])", "version");
    let error = load_file(b"(\n// Zo\xEB\n").unwrap_err().to_string();
    assert!(
        error.starts_with("line 2, column 6: this is not UTF-8"),
        "{error}"
    );
}

#[test]
fn a_scripted_object_is_a_format_error() {
    let item = r#"(item: "gem", data: {String("a"): Object(script: "res://a.gd")})"#;
    assert_complains(&save_of(item), "Object");
}

#[test]
fn a_newer_save_is_called_newer_whatever_else_it_has() {
    assert_complains("(version: 3, shelves: <>)", "version 3, which is newer");
    assert_complains("(version: 0, items: [])", "no format version 0");
}

#[test]
fn text_past_a_limit_names_the_limit() {
    let with_data = |value: String| save_of(&format!("(item: \"gem\", data: {{Null: {value}}})"));
    assert_complains(&with_data("Array([".repeat(100_000)), "16 levels");
    assert_complains(
        &with_data(format!("String({:?})", "a".repeat(20_000))),
        "16 KiB",
    );
    assert_complains(
        &with_data(format!("Array([{}])", "Null,".repeat(20_000))),
        "16 KiB",
    );
    assert_complains(&" ".repeat(limits::SAVE_BYTES + 1), "64 MiB");
    assert_complains(&save_of(&r#"(item:"a"),"#.repeat(400_001)), "100,000 items");
}

/// Each is long enough that reading them in quadratic time would take hours.
#[test]
fn text_that_is_made_to_slow_a_parser_is_refused() {
    let openings = [
        "",
        "(",
        "(version: ",
        "(version: 1, items: [(item: ",
        "(version: 1, items: [(item: \"",
        "(version: 1, items: [(item: r",
        "(version: 1, items: [(item: \"a\", data: {Null: PackedFloat64Array([",
    ];
    for opening in openings {
        for piece in [
            "(",
            "/*",
            "//\n",
            "\\n",
            "#",
            "0",
            "1.0,",
            "a",
            "Some(",
            "#![enable(implicit_some)]",
        ] {
            let save = opening.to_owned() + &piece.repeat((1 << 18) / piece.len());
            assert_complains(&save, "line ");
        }
    }
}
