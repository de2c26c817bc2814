//! Writes the wrapper of one class.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use super::listing::{ListedClass, ListedMember, MemberKind};
use super::members::MemberWriter;
use super::names;
use super::types::CsharpType;
use crate::error::{Result, TaskError};

/// What every wrapper has, beside the members of its class.
const RESERVED: [&str; 7] = [
    "Class",
    "ClassScript",
    "From",
    "FromOrNull",
    "Native",
    "WithScript",
    "Wrap",
];
/// Its hooks are not in the listing, as they are no virtual methods.
const FRAGMENT: &str = "ItemFragment";

pub fn write(class: &ListedClass, classes: &[ListedClass]) -> Result<String> {
    let base_of = |it: &&ListedClass| classes.iter().find(|other| other.name == it.base);
    let ancestors: Vec<_> = iter::successors(base_of(&class), base_of).collect();
    let (members, enums) = own_members(class, &ancestors);
    require_distinct_names(class, &ancestors)?;

    let owner = class.name;
    let writer = MemberWriter { classes, owner };
    let mut hooks = Vec::new();
    for member in &members {
        if let MemberKind::Hook(signature) = &member.kind {
            hooks.push(writer.declare_hook(member.name, signature)?);
        }
    }
    let script = class.script.map(|file| format!(", {file:?}"));
    let script = script.unwrap_or_default();
    let mut parts = vec![format!(
        "private static readonly NsClass Class = new({owner:?}{script});"
    )];
    let head = if class.base == "Object" && !class.has_new {
        format!("public static partial class {owner}")
    } else {
        parts.extend(creation(class, &ancestors, !hooks.is_empty()));
        let base = CsharpType::of(class.base, classes)?.name();
        match ancestors.is_empty() {
            true => format!("public partial class {owner} : NsObject<{base}>"),
            false => format!("public partial class {owner} : {base}"),
        }
    };
    parts.extend(enums);
    for member in &members {
        parts.extend(writer.write(member)?);
    }
    parts.extend(name_tables(&members, ancestors.first().map(|it| it.name)));
    Ok(summary(owner, &hooks) + &block(&head, &parts.join("\n\n")))
}

/// The members that get code of their own, and the code of the enums.
fn own_members<'a>(
    class: &'a ListedClass,
    ancestors: &[&ListedClass],
) -> (Vec<&'a ListedMember<'a>>, Vec<String>) {
    let inherited = || ancestors.iter().flat_map(|it| &it.members);
    let (mut members, mut enums) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for member in &class.members {
        if inherited().any(|it| it.name == member.name) || is_accessor(member, class) {
            continue;
        }
        match (member.name.split_once('.'), &member.kind) {
            (Some((name, entry)), MemberKind::Constant(value)) => {
                let entry = format!("{} = {value},", names::of_member(entry));
                enums.entry(name).or_default().push(entry);
            }
            _ => members.push(member),
        }
    }
    let write = |(name, entries): (_, Vec<_>)| {
        block(&format!("public enum {name} : long"), &entries.join("\n"))
    };
    (members, enums.into_iter().map(write).collect())
}

/// Whether it is the getter or the setter of one of the library's properties.
fn is_accessor(member: &ListedMember, class: &ListedClass) -> bool {
    let (MemberKind::Method(signature), None) = (&member.kind, class.script) else {
        return false;
    };
    let property = match (signature.parameters.len(), signature.result) {
        (0, _) => member.name.strip_prefix("get_"),
        (1, "void") => member.name.strip_prefix("set_"),
        _ => None,
    };
    let is_property = |it: &&ListedMember| matches!(it.kind, MemberKind::Property { .. });
    (class.members.iter().filter(is_property)).any(|it| Some(it.name) == property)
}

/// GDScript can tell a signal `sorted` from a constant `SORTED`, and C# would spell them alike.
fn require_distinct_names(class: &ListedClass, ancestors: &[&ListedClass]) -> Result<()> {
    let family = ancestors.iter().chain([&class]);
    let listed: BTreeSet<_> = (family.flat_map(|it| &it.members).map(|it| it.name)).collect();
    let mut taken = BTreeSet::from(RESERVED.map(String::from));
    let mut names = listed.into_iter();
    match names.find(|name| !taken.insert(names::of_member(name))) {
        Some(name) => Err(TaskError::NoWrapper(format!(
            "{}.{name}, whose C# name is taken",
            class.name
        ))),
        None => Ok(()),
    }
}

fn creation(class: &ListedClass, ancestors: &[&ListedClass], has_hooks: bool) -> Vec<String> {
    let name = class.name;
    let new = if ancestors.is_empty() { "" } else { "new " };
    let mut parts = vec![format!(
        "\
private protected {name}(GodotObject native) : base(native) {{ }}

/// <summary>Wraps an object, or gives null for null. It throws for one of another class.</summary>
public static {new}{name} From(GodotObject native) => native is null ? null : new(Class.Require(native));

/// <summary>Wraps an object, or gives null unless it is of this class.</summary>
public static {new}{name} FromOrNull(GodotObject native) => Class.Has(native) ? new(native) : null;

internal static {new}{name} Wrap(Variant value) => value.AsGodotObject() is {{ }} native ? new(native) : null;"
    )];
    if class.has_new {
        parts.insert(0, format!("public {name}() : base(Class.New()) {{ }}"));
    }
    if class.script.is_some() {
        let hides = ancestors.iter().any(|it| it.script.is_some());
        let new = if hides { "new " } else { "" };
        parts.push(format!(
            "public static {new}Script ClassScript => Class.Script;"
        ));
    }
    if has_hooks || name == FRAGMENT {
        parts.push(format!(
            "\
/// <summary>Makes one that has your script, for its hooks.</summary>
public static {name} WithScript(Script script) => new(Class.New(script));"
        ));
    }
    parts
}

/// `MethodName`, `PropertyName` and `SignalName`, as Godot's own classes have them.
fn name_tables(members: &[&ListedMember], base: Option<&str>) -> [String; 3] {
    let table_of = |member: &ListedMember| match member.kind {
        MemberKind::Method(_) => "MethodName",
        MemberKind::Property { .. } => "PropertyName",
        MemberKind::Signal(_) => "SignalName",
        MemberKind::Constant(_) | MemberKind::Hook(_) => "",
    };
    let entry = |member: &&ListedMember| {
        let (listed, name) = (member.name, names::of_member(member.name));
        let new = names::hiding(&name);
        format!("public static {new}readonly StringName {name} = {listed:?};")
    };
    ["MethodName", "PropertyName", "SignalName"].map(|table| {
        let listed = members.iter().filter(|it| table_of(it) == table);
        let head = match base {
            Some(base) => format!("public new class {table} : {base}.{table}"),
            None => format!("public class {table}"),
        };
        block(&head, &listed.map(entry).collect::<Vec<_>>().join("\n"))
    })
}

fn summary(name: &str, hooks: &[String]) -> String {
    let mut lines = vec![
        "<summary>".to_owned(),
        format!("Godot's help (F1) describes <c>{name}</c> and its members."),
    ];
    if !hooks.is_empty() {
        lines.push("A script on it may define these hooks:".into());
        lines.push("<code><![CDATA[".into());
        lines.extend_from_slice(hooks);
        lines.push("]]></code>".into());
    }
    lines.push("</summary>".into());
    lines.iter().map(|line| format!("/// {line}\n")).collect()
}

pub fn block(head: &str, body: &str) -> String {
    let indent = |line| format!("    {line}").trim_end().to_owned() + "\n";
    format!(
        "{head}\n{{\n{}}}",
        body.lines().map(indent).collect::<String>()
    )
}
