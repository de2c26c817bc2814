use ns_backpack_tables::{ForeignData, ForeignError, limits, read_expressobits, read_gloot};

pub const PROTOSET: &str = include_str!("../../../../tests/fixtures/foreign/protoset.json");
pub const DATABASE: &str = include_str!("../../../../tests/fixtures/foreign/database.tres");
const HEADING: &str = "[gd_resource type=\"InventoryDatabase\" format=3]\n";

fn read_database(text: &str) -> Result<ForeignData, ForeignError> {
    read_expressobits(text, &mut |_| None)
}

fn fields(data: &ForeignData, id: &str) -> String {
    let record = data.records.iter().find(|it| it.id == id).unwrap();
    let fields = record
        .fields
        .iter()
        .map(|(name, it)| format!("{name}={it}"));
    fields.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_prototype_has_what_it_inherits_and_overrides() {
    assert_eq!(
        fields(&read_gloot(PROTOSET).unwrap(), "sabre"),
        "metadata/damage=9 icon=res://missing/sabre.png display_name=\"Sabre, curved (1812)\" \
         NsGridShapeFragment.size=Vector2i(1, 3) metadata/tint=Color(1, 0, 0, 1) weight=2.5"
    );
}

#[test]
fn the_protosets_of_version_2_are_read_too() {
    let json = r#"[{"id": "log", "width": "2", "name": "5", "tier": "[rare]"}]"#;
    let file = format!("[gd_resource type=\"Resource\"]\n[resource]\njson_data = {json:?}");
    for text in [json, &file] {
        let expected = "display_name=\"5\" NsGridShapeFragment.size=[2, 1] \
            metadata/tier=\"[rare]\" weight=1";
        assert_eq!(fields(&read_gloot(text).unwrap(), "log"), expected);
    }
}

#[test]
fn a_protoset_that_is_wrong_or_endless_is_refused() {
    let heir = |number| format!(",\"{number}\": {{\"inherits\": \"a\"}}");
    let heirs: String = (0..100).map(heir).collect();
    let inherited = format!(
        "{{\"a\": {{\"name\": \"{}\"}}{heirs}}}",
        "x".repeat(400_000)
    );
    for (text, cause) in [
        (
            r#"{"a": {"inherits": "b"}, "b": {"inherits": "a"}}"#,
            "in a loop",
        ),
        (r#"{"a": {"inherits": "b"}}"#, "\"a\" inherits from \"b\""),
        (r#"{"a": 1}"#, "\"a\" is not an object"),
        (r#"[{"id": "a"}, {"id": "a"}]"#, "two entries"),
        ("{\"a\": {}\n\"b\": {}}", "line 2"),
        (&"[".repeat(100_000), "recursion limit"),
        (&inherited, "which is the limit"),
    ] {
        let error = read_gloot(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_database_tells_all_that_it_loses() {
    let data = read_database(DATABASE).unwrap();
    let ids: Vec<_> = data.records.iter().map(|it| &it.id).collect();
    assert_eq!(ids, ["reed", "sickle", "mat", "craft_mat", "marsh"]);
    let expected = [
        "Item \"reed\": \"burns_for\" has no property here, and is kept as metadata.",
        "Item \"mat\": \"shimmer\" has no counterpart, and is left out.",
        "Category \"plants\": a category is only an id here, so its name and looks are left out.",
        "Station \"loom\": a station is only an id here, so its name and looks are left out.",
        "Recipe \"craft_sickle\": it makes nothing or names an item that the database lacks, and is left out.",
        "Loot \"marsh\": the range of \"shine\" is left out.",
    ];
    assert_eq!(data.notes().collect::<Vec<_>>(), expected);
}

#[test]
fn an_item_may_have_a_file_of_its_own() {
    let text = format!(
        "{HEADING}[ext_resource path=\"res://a.tres\" id=\"1\"]\n\
         [ext_resource path=\"res://gone.tres\" id=\"2\"]\n\
         [resource]\nitems = [ExtResource(\"1\"), ExtResource(\"2\")]"
    );
    let item = "[gd_resource type=\"ItemDefinition\"]\n[resource]\nid = \"a\"\nmax_stack = 4";
    let mut read_file = |path: &str| (path == "res://a.tres").then(|| item.to_owned());
    let data = read_expressobits(&text, &mut read_file).unwrap();
    assert_eq!(fields(&data, "a"), "max_stack=4 tags=[]");
    assert!(data.notes().any(|it| it.contains("res://gone.tres")));
}

#[test]
fn a_small_database_cannot_stand_for_a_huge_one() {
    let count = limits::VALUES.isqrt();
    let list = format!("[{}]", "SubResource(\"r\"),".repeat(count));
    let text = format!(
        "{HEADING}[sub_resource id=\"r\"]\nproducts = {list}\n[resource]\nrecipes = {list}"
    );
    assert!(matches!(read_database(&text), Err(ForeignError::TooMuch)));
    assert!(matches!(
        read_database(PROTOSET),
        Err(ForeignError::NotDatabase)
    ));
    let cut = &DATABASE[..DATABASE.find("hush").unwrap()];
    assert_eq!(
        read_database(cut).unwrap_err().to_string(),
        "Line 20: a closing \" is missing."
    );
}

#[test]
fn no_damage_makes_them_panic() {
    let protosets = crate::damaged(PROTOSET, 500).map(|it| read_gloot(&it).is_ok());
    let databases = crate::damaged(DATABASE, 500).map(|it| read_database(&it).is_ok());
    for results in [Vec::from_iter(protosets), Vec::from_iter(databases)] {
        assert!(results.contains(&true) && results.contains(&false));
    }
}
