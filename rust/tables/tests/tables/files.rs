use std::cell::Cell;
use std::collections::HashSet;

use ns_backpack_tables::{
    ReferenceError, TextResource, check_references, class_of_text_resource, free_file_stem,
    keep_uids, limits,
};

#[test]
fn any_id_gets_a_safe_file_name_of_its_own() {
    let long = "é".repeat(150);
    let ids = [
        "007", "Épée", "../../x", "C:\\x", "a/b", "a_b", "A_B", "CON", "com1", "..", &long,
    ];
    let mut taken = HashSet::new();
    let stems = ids.map(|id| free_file_stem(id, |it| taken.insert(it.to_owned())));
    assert_eq!(stems[..5], ["007", "Épée", "______x", "C__x", "a_b"]);
    assert_eq!(stems[7..10], ["CON_item", "com1_item", "__"]);
    assert_eq!((taken.len(), stems[10].len()), (ids.len(), 64));
}

#[test]
fn loops_and_long_chains_of_files_are_found() {
    let check = |starts: &[usize], next: fn(&usize) -> Vec<usize>| {
        check_references(starts, next).collect::<Vec<_>>()
    };
    assert_eq!(check(&[0], |it| vec![1 - it]), [(0, ReferenceError::Loop)]);
    // Each names all before it, so a walk that forgot what it has seen would never end.
    let starts = [limits::CHAIN - 1, limits::CHAIN];
    let expected = [(1, ReferenceError::TooLong)];
    assert_eq!(check(&starts, |it| (0..*it).collect()), expected);
}

#[test]
fn each_file_of_a_chain_that_is_far_too_long_is_read_once() {
    let (starts, reads) = (Vec::from_iter(0..1_000_usize), Cell::new(0));
    let next = |file: &usize| {
        reads.update(|it| it + 1);
        Vec::from_iter(starts.get(file + 1).copied())
    };
    let refused = check_references(&starts, next).count();
    assert_eq!((refused, reads.get()), (1_000 - limits::CHAIN, 1_000));
}

#[test]
fn a_file_that_is_saved_again_keeps_its_uids() {
    let old = "[gd_resource type=\"ItemDefinition\" format=3 uid=\"uid://a\"]\n\n\
        [ext_resource type=\"Texture2D\" uid=\"uid://b\" path=\"res://b.png\" id=\"1\"]\n\n\
        [resource]\ndescription = \"\n[gd_resource type=x]\n\"\n";
    let saved = old
        .replace(" uid=\"uid://a\"", "")
        .replace(" uid=\"uid://b\"", "");
    assert_eq!(keep_uids(old, &saved), old);
    assert_eq!(keep_uids(old, old), old);
    assert_eq!(class_of_text_resource(old).unwrap(), "ItemDefinition");
}

#[test]
fn a_file_with_any_way_to_a_script_is_not_plain_data() {
    let is_plain = |body: &str| {
        let file = TextResource::parse(&format!("[gd_resource type=\"AtlasTexture\"]\n{body}"));
        file.is_ok_and(|it| it.is_plain_data(|path| path == "res://a.png"))
    };
    assert!(is_plain(
        "[ext_resource path=\"res://a.png\" id=\"1\"]\n[resource]\nr = Rect2(0, 0, 1, 1)"
    ));
    for body in [
        "[ext_resource path=\"res://a.gd\" id=\"1\"]",
        "[ext_resource path=\"res://a.png\" uid=\"uid://of_a_script\" id=\"1\"]",
        "[sub_resource type=\"GD\\u0053cript\" id=\"1\"]",
        "[resource]\nscript = SubResource(\"1\")",
        "[resource]\nx = [Resource(\"user://a.gd\")]",
        "[resource]\nx = Resource (\"user://a.gd\")",
        "[resource]\nx = Object(GDScript)",
        "[resource]\nx = 1 script = 2",
    ] {
        assert!(!is_plain(body), "{body}");
    }
}
