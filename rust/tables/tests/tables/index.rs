//! The index of the item folders. The engine's tests give it real binary files.

use std::time::Duration;

use ns_backpack_tables::{FileClass, FileIndex, FileStamp, FileSummary, ListedFile};

use crate::damaged;

pub const ITEM: &str = r#"[gd_resource type="ItemDefinition" format=3]
[ext_resource type="NsItemPreset" path="res://kit.tres" id="1"]
[ext_resource type="Texture2D" path="res://icon.png" id="2"]
[sub_resource type="ItemFragment" id="3"]
id = &"not_this"
[resource]
id = &"gem"
former_ids = Array[StringName]([&"jewel"])
"#;

fn summarize(file: &[u8]) -> Option<FileSummary> {
    FileSummary::of(file, &|_, block, _| Some(block.to_vec()))
}

/// An item with the id `gem`, as a plain binary resource and as a packed one.
pub fn binary_items() -> [Vec<u8>; 2] {
    let word = |number: usize| (number as u32).to_le_bytes().to_vec();
    let text = |text: &str| [word(text.len()), text.into()].concat();
    let class = text("ItemDefinition");
    let mut body = [vec![0; 16], word(6), class.clone(), vec![0; 64]].concat();
    body.extend([word(1), text("id"), word(0), word(1), text("main")].concat());
    let plain = |start: &[u8]| {
        let place = [word(start.len() + body.len() + 8), word(0)].concat();
        [
            start,
            &body,
            &place,
            &class,
            &word(1),
            &word(0),
            &word(44),
            &text("gem"),
        ]
        .concat()
    };
    let size = word(plain(b"").len());
    let packed = [
        b"RSCC".into(),
        word(2),
        word(4_096),
        size.clone(),
        size,
        plain(b""),
    ]
    .concat();
    [plain(b"RSRC"), packed]
}

fn dated(bytes: u64, seconds: u64) -> FileStamp {
    let changed = Duration::from_secs(seconds);
    FileStamp::Dated { bytes, changed }
}

/// Also gives the files that had to be read.
fn index_of(listed: &[(&str, FileStamp)], stored: &[u8]) -> (FileIndex, Vec<String>) {
    let listed = listed
        .iter()
        .map(|(path, stamp)| (path.to_string(), *stamp));
    let mut read = Vec::new();
    let index = FileIndex::new(listed.collect(), stored, |path, _| {
        read.push(path.to_owned());
        summarize(ITEM.replace("gem", path).as_bytes())
    });
    (index, read)
}

#[test]
fn a_summary_has_the_ids_of_the_main_resource() {
    let expected = FileSummary {
        class: FileClass::Item,
        id: "gem".into(),
        former_ids: vec!["jewel".into()],
        hides_ids: false,
        links: vec!["res://kit.tres".into()],
        ..summarize(ITEM.as_bytes()).unwrap()
    };
    assert_eq!(summarize(ITEM.as_bytes()), Some(expected));
    assert_eq!(summarize(ITEM.replace(r#"&"gem""#, "5").as_bytes()), None);
}

#[test]
fn only_a_file_with_the_same_stamp_is_taken_from_the_stored_index() {
    let (old, unknown) = (dated(1, 1), FileStamp::Unknown);
    let before = [
        ("a.tres", old),
        ("b.tres", old),
        ("c.tres", old),
        ("d.tres", unknown),
        ("gone.tres", old),
    ];
    let stored = ListedFile::store_all(index_of(&before, &[]).0.files()).unwrap();
    let now = [
        ("a.tres", old),
        ("b.tres", dated(2, 1)),
        ("c.tres", dated(1, 2)),
        ("d.tres", unknown),
        ("e.tres", old),
    ];

    let (index, read) = index_of(&now, &stored);

    assert_eq!(read, ["b.tres", "c.tres", "d.tres", "e.tres"]);
    assert_eq!(index.claiming(FileClass::Item, "a.tres")[0].path, "a.tres");
    assert!(index.claiming(FileClass::Item, "gone.tres").is_empty());
    for length in 0..stored.len() {
        assert_eq!(index_of(&now, &stored[..length]).1.len(), now.len());
    }
}

#[test]
fn a_damaged_file_gives_a_summary_or_none() {
    let read = damaged(ITEM, 2_000).filter_map(|it| summarize(it.as_bytes()));
    assert!((1..2_000).contains(&read.count()));

    let mut random = fastrand::Rng::with_seed(7);
    for file in binary_items() {
        assert_eq!(summarize(&file).unwrap().id, "gem");
        for _ in 0..5_000 {
            let mut copy = file.clone();
            for _ in 0..random.usize(1..4) {
                copy[random.usize(..file.len())] = random.u8(..);
            }
            assert!(summarize(&copy).is_none_or(|it| it.id.len() < file.len()));
        }
    }
}
