//! The C# type for each of the listing's, and the code that converts it to and from a `Variant`.

use super::listing::ListedClass;
use crate::error::{Result, TaskError};

/// The listing's name, C#'s, and what is sent in place of null.
const BUILT_IN: [(&str, &str, &str); 20] = [
    ("bool", "bool", ""),
    ("int", "long", ""),
    ("float", "double", ""),
    ("String", "string", "\"\""),
    ("StringName", "StringName", "new StringName()"),
    ("Array", "Godot.Collections.Array", "new()"),
    ("Dictionary", "Godot.Collections.Dictionary", "new()"),
    ("PackedInt32Array", "int[]", "[]"),
    ("PackedInt64Array", "long[]", "[]"),
    ("PackedStringArray", "string[]", "[]"),
    ("Callable", "Callable", ""),
    ("Color", "Color", ""),
    ("Rect2", "Rect2", ""),
    ("Signal", "Signal", ""),
    ("Variant", "Variant", ""),
    ("Vector2", "Vector2", ""),
    ("Vector2i", "Vector2I", ""),
    ("Vector3", "Vector3", ""),
    ("Vector4i", "Vector4I", ""),
    ("Object", "GodotObject", ""),
];
/// The engine's classes that the API uses. Add another once you know that C# spells it alike.
const ENGINE_CLASSES: &str = "AnimationPlayer AudioStream Camera3D Control FontVariation Image \
    InputEvent Mesh Node Node3D PackedScene PanelContainer RefCounted Resource RigidBody2D \
    RigidBody3D Script SkeletonModifier3D StaticBody2D StaticBody3D Texture2D";

pub struct CsharpType<'a> {
    listed: &'a str,
    kind: TypeKind<'a>,
}

enum TypeKind<'a> {
    /// One that Godot's C# API converts itself.
    Engine {
        name: &'a str,
        empty: &'a str,
    },
    Enum,
    Wrapper {
        is_script: bool,
    },
    /// With one element type it is an array, and with two a dictionary.
    Collection(Vec<CsharpType<'a>>),
}

impl<'a> CsharpType<'a> {
    pub fn of(listed: &'a str, classes: &[ListedClass]) -> Result<Self> {
        let find = |name| classes.iter().find(|class| class.name == name);
        let kind = if let Some((_, elements)) = listed.trim_end_matches(']').split_once('[') {
            let elements = elements.split(", ").map(|it| Self::of(it, classes));
            TypeKind::Collection(elements.collect::<Result<_>>()?)
        } else if let Some(&(_, name, empty)) = BUILT_IN.iter().find(|it| it.0 == listed) {
            TypeKind::Engine { name, empty }
        } else if ENGINE_CLASSES.split(' ').any(|class| class == listed) {
            let (name, empty) = (listed, "");
            TypeKind::Engine { name, empty }
        } else if let Some(class) = find(listed) {
            let is_script = class.script.is_some();
            TypeKind::Wrapper { is_script }
        } else if listed.split_once('.').and_then(|it| find(it.0)).is_some() {
            TypeKind::Enum
        } else {
            return Err(TaskError::NoWrapper(format!("the type {listed}")));
        };
        Ok(Self { listed, kind })
    }

    pub fn name(&self) -> String {
        let TypeKind::Collection(elements) = &self.kind else {
            return match self.kind {
                TypeKind::Engine { name, .. } => name.into(),
                _ => self.listed.into(),
            };
        };
        let collection = match (elements.len(), self.holds_wrappers()) {
            (1, true) => "IReadOnlyList",
            (1, false) => "Godot.Collections.Array",
            (_, true) => "IReadOnlyDictionary",
            (_, false) => "Godot.Collections.Dictionary",
        };
        let elements: Vec<_> = elements.iter().map(Self::name).collect();
        format!("{collection}<{}>", elements.join(", "))
    }

    /// The expression for the value in `variant`.
    pub fn read(&self, variant: &str) -> String {
        match &self.kind {
            TypeKind::Engine {
                name: "Variant", ..
            } => variant.into(),
            TypeKind::Wrapper { .. } => format!("{}.Wrap({variant})", self.listed),
            TypeKind::Collection(elements) if self.holds_wrappers() => {
                let readers = elements.iter().map(|it| format!("it => {}", it.read("it")));
                let readers = readers.collect::<Vec<_>>().join(", ");
                format!("NsValues.Read{}({variant}, {readers})", self.collection())
            }
            TypeKind::Collection(_) => {
                let name = self.name().replacen("Godot.Collections.", "", 1);
                format!("{variant}.AsGodot{name}()")
            }
            _ => format!("{variant}.As<{}>()", self.name()),
        }
    }

    /// An expression that is, or converts to, the `Variant` for `value`.
    pub fn write(&self, value: &str) -> Result<String> {
        Ok(match &self.kind {
            TypeKind::Engine { empty: "", .. } | TypeKind::Wrapper { .. } => value.into(),
            TypeKind::Engine { empty, .. } => format!("{value} ?? {empty}"),
            TypeKind::Enum => format!("(long){value}"),
            TypeKind::Collection(elements) => {
                let mut arguments = vec![format!("{:?}", self.listed), value.into()];
                for element in elements {
                    // The engine parses a collection's type only from the names of its own classes.
                    if matches!(element.kind, TypeKind::Wrapper { is_script: true }) {
                        return Err(TaskError::NoWrapper(format!("passing an {}", self.listed)));
                    }
                    arguments.push(format!("it => {}", element.write("it")?));
                }
                let arguments = arguments.join(", ");
                format!("NsValues.Write{}({arguments})", self.collection())
            }
        })
    }

    /// A parameter's default. C# allows only constants there, so null stands for what is empty.
    pub fn default(&self, listed: &str) -> Result<String> {
        let is_number = listed.parse::<f64>().is_ok_and(f64::is_finite);
        Ok(match (self.listed, listed) {
            ("Variant", "null") => "default".into(),
            ("float", "inf") => "double.PositiveInfinity".into(),
            ("bool" | "String", _) => listed.into(),
            ("int" | "float", _) if is_number => listed.into(),
            _ if matches!(self.kind, TypeKind::Enum) => format!("({})({listed})", self.listed),
            (_, "null" | "[]" | "{}" | "\"\"") => "null".into(),
            _ => return Err(TaskError::NoWrapper(format!("the default {listed}"))),
        })
    }

    fn collection(&self) -> &str {
        self.listed.split('[').next().unwrap_or_default()
    }

    fn holds_wrappers(&self) -> bool {
        let is_wrapper = |it: &Self| matches!(it.kind, TypeKind::Wrapper { .. });
        matches!(&self.kind, TypeKind::Collection(elements) if elements.iter().any(is_wrapper))
    }
}
