use super::*;

const LISTING: &str = r#"class Box extends Node
const Box.NO_ROOM = 4
func Box.fill(slot_index: int, in: Array[Box] = [], tag: StringName = "") -> Box
func Box.get_depth() -> float
func Box.pairs(of: Dictionary[StringName, Box], most: float = inf) -> void (static)
hook Box._can_open(by: Crate) -> bool
signal Box.opened(by: Box, lines: Array[String])
var Box.depth: float (read-only)
class Crate extends Box (ui/crate.gd, uid://a)
const Crate.NsSize.VERY_BIG = 1
var Crate.depth: float = 2
var Crate.size: Crate.NsSize = 0 (exported)
theme Box/colors/grid
"#;

fn refusal(line: &str) -> String {
    let listing = format!("{LISTING}{line}");
    generate(&listing).unwrap_err().to_string()
}

#[test]
fn each_kind_of_member_is_written_as_godot_would() {
    let sources = generate(LISTING).unwrap();
    for (class, code) in [
        ("Box", "public partial class Box : NsObject<Node>"),
        ("Box", "public const long NoRoom = 4;"),
        (
            "Box",
            "Box Fill(long slotIndex, IReadOnlyList<Box> @in = null, StringName tag = null)",
        ),
        (
            "Box",
            r#"NsValues.WriteArray("Array[Box]", @in, it => it), tag ?? new StringName())"#,
        ),
        (
            "Box",
            "static void Pairs(IReadOnlyDictionary<StringName, Box> of, double most = double.",
        ),
        ("Box", "Class.Call(MethodName.Pairs, "),
        ("Box", "/// bool _CanOpen(Node by)"),
        (
            "Box",
            "2, args => value(Box.Wrap(args[0]), args[1].AsGodotArray<string>())",
        ),
        (
            "Box",
            "public double Depth => Native.Get(PropertyName.Depth).As<double>();",
        ),
        ("Crate", r#"new("Crate", "ui/crate.gd")"#),
        ("Crate", "VeryBig = 1,"),
        ("Crate", "Native.Set(PropertyName.Size, (long)value)"),
        (
            "NsHookCheck",
            r#"["_CanOpen", "_GetDefaultData", "_MergeData"]"#,
        ),
    ] {
        assert!(
            sources[class].contains(code),
            "no {code} in {}",
            sources[class]
        );
    }
    assert!(!sources["Box"].contains("GetDepth"), "it is a property");
    assert!(!sources["Crate"].contains("Depth"), "it is inherited");
}

#[test]
fn what_cannot_be_wrapped_is_named() {
    for (line, cause) in [
        ("enum Crate.x", "the line \"enum Crate.x\""),
        ("var Crate.at: Transform2D", "the type Transform2D"),
        (
            "func Crate.f(at: Vector2 = (1, 2)) -> void",
            "the default (1, 2)",
        ),
        (
            "var Crate.others: Array[Crate] = []",
            "passing an Array[Crate]",
        ),
        (
            "const Crate.OPENED = 1",
            "Crate.opened, whose C# name is taken",
        ),
        (
            "var Crate.native: int = 0",
            "Crate.native, whose C# name is taken",
        ),
    ] {
        assert!(refusal(line).contains(cause), "{}", refusal(line));
    }
}

#[test]
fn the_whole_api_is_wrapped_and_a_project_that_has_not_asked_gets_no_code() {
    let mut entries = entries().unwrap();
    assert_eq!(entries.remove("csharp/.gdignore"), Some(Vec::new()));
    assert!(entries.contains_key("csharp/generated/NsHotbar.cs"));
    for (name, bytes) in entries {
        let source = String::from_utf8(bytes).unwrap();
        let mut lines = source.lines().filter(|line| !line.starts_with("//"));
        assert_eq!(lines.next(), Some(&*format!("#if {SYMBOL}")), "{name}");
        assert_eq!(lines.next_back(), Some("#endif"), "{name}");
    }
}

#[test]
fn each_sample_of_the_manual_is_a_whole_script() {
    let manual = files::read_text(&workspace::root().join("docs/csharp.md")).unwrap();
    assert!(!compile::samples(&manual).unwrap().is_empty());
}
