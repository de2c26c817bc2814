//! The classes that a table can fill in, and their properties.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use godot::classes::{ClassDb, ProjectSettings, ResourceLoader, Script};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::value_type::ValueType;
use crate::engine::scripts_of;
use crate::items::ItemDefinition;

const FRAGMENT: &str = "ItemFragment";
const FRAGMENTS: &str = "fragments";
pub const METADATA: &str = "metadata/";

pub struct TableProperty {
    pub name: String,
    pub value_type: ValueType,
    pub default: Variant,
}

pub struct TableClass {
    pub name: String,
    pub properties: Vec<Rc<TableProperty>>,
    native: String,
    script: Option<Gd<Script>>,
}

pub struct TableClasses {
    /// The base and the path of each script that has a `class_name`.
    scripts: BTreeMap<String, (String, String)>,
    /// Those that items have. A script without a `class_name` is among them, by its file's name.
    fragments_in_use: BTreeMap<String, Gd<Script>>,
    known: RefCell<HashMap<String, Option<Rc<TableClass>>>>,
}

/// The name and the description of each property that is saved.
pub fn stored_properties(resource: &Gd<Resource>) -> Vec<(String, VarDictionary)> {
    let list = resource.get_property_list();
    let is_stored = |info: &VarDictionary| {
        let usage = read::<i64>(info, "usage").cast_unsigned();
        usage & PropertyUsageFlags::STORAGE.ord() != 0
    };
    let stored = list.iter_shared().filter(is_stored);
    let named = stored.map(|info| (text(&info, "name"), info));
    named.filter(|(name, _)| name != "script").collect()
}

fn read<T: FromGodot + Default>(info: &VarDictionary, key: &str) -> T {
    info.get_or_nil(key).try_to_relaxed().unwrap_or_default()
}

fn text(info: &VarDictionary, key: &str) -> String {
    read::<GString>(info, key).to_string()
}

pub fn fragments_of(item: &Gd<Resource>) -> Vec<Option<Gd<Resource>>> {
    let item = item.clone().try_cast::<ItemDefinition>();
    item.map_or(Vec::new(), |it| it.bind().fragments.entries())
}

/// The value of `ItemDefinition.fragments`.
pub fn fragments_property(fragments: &[Option<Gd<Resource>>]) -> (String, Variant) {
    let list: VarArray = fragments.iter().map(ToGodot::to_variant).collect();
    (FRAGMENTS.to_owned(), list.to_variant())
}

impl TableProperty {
    pub fn of_metadata(name: &str) -> Rc<Self> {
        Rc::new(Self {
            name: format!("{METADATA}{name}"),
            value_type: ValueType::Any,
            default: Variant::nil(),
        })
    }

    fn new(blank: &Gd<Resource>, name: String, info: &VarDictionary) -> Option<Rc<Self>> {
        let kind = VariantType::try_from_ord(read(info, "type"))?;
        let hint = PropertyHint::try_from_ord(read(info, "hint")).unwrap_or(PropertyHint::NONE);
        let value_type = ValueType::new(kind, hint, &text(info, "hint_string"));
        let is_engines = ["resource_name", "resource_local_to_scene"].contains(&&*name);
        let is_wanted = !is_engines && !name.starts_with(METADATA);
        (is_wanted && !matches!(value_type, ValueType::Unsupported)).then(|| {
            Rc::new(Self {
                default: blank.get(&name),
                name,
                value_type,
            })
        })
    }
}

impl TableClass {
    fn new(name: &str, native: &str, script: Option<Gd<Script>>) -> Option<Self> {
        let mut class = Self {
            name: name.to_owned(),
            properties: Vec::new(),
            native: native.to_owned(),
            script,
        };
        let blank = class.instantiate()?;
        let has_columns_of_its_own = |it: &str| it == FRAGMENTS && native == "ItemDefinition";
        class.properties = (stored_properties(&blank).into_iter())
            .filter(|(name, _)| !has_columns_of_its_own(name))
            .filter_map(|(name, info)| TableProperty::new(&blank, name, &info))
            .collect();
        Some(class)
    }

    pub fn instantiate(&self) -> Option<Gd<Resource>> {
        let made = ClassDb::singleton().instantiate(&self.native);
        let mut resource: Gd<Resource> = made.try_to().ok()?;
        if let Some(script) = &self.script {
            // Unlike `new()`, this runs no code in the editor, unless the script is a tool.
            resource.set_script(script);
        }
        Some(resource)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.properties.iter().map(|it| it.name.as_str())
    }

    /// Whether it is of this class, and not of a subclass.
    pub fn is_class_of(&self, resource: &Gd<Resource>) -> bool {
        resource.get_script() == self.script && resource.get_class() == self.native.as_str()
    }

    /// Whether its script is this class's, or extends that.
    pub fn is_script_of(&self, resource: &Gd<Resource>) -> bool {
        scripts_of(resource).any(|it| Some(it) == self.script)
    }
}

impl TableClasses {
    pub fn new<'a>(items: impl Iterator<Item = &'a Gd<Resource>>) -> Self {
        let listed = ProjectSettings::singleton().get_global_class_list();
        let entry =
            |it: VarDictionary| (text(&it, "class"), (text(&it, "base"), text(&it, "path")));
        let mut classes = Self {
            scripts: listed.iter_shared().map(entry).collect(),
            fragments_in_use: BTreeMap::new(),
            known: RefCell::default(),
        };
        let fragments = items.flat_map(fragments_of).flatten();
        for script in fragments.filter_map(|it| it.get_script()) {
            if !classes.fragments_in_use.values().any(|it| *it == script) {
                classes.add_fragment(script);
            }
        }
        classes
    }

    pub fn fragments_in_use(&self) -> impl Iterator<Item = Rc<TableClass>> {
        self.fragments_in_use.keys().filter_map(|it| self.get(it))
    }

    /// It loads no script to find them.
    pub fn fragment_names(&self) -> Vec<&str> {
        let named = self.scripts.keys();
        let unused = named.filter(|it| !self.fragments_in_use.contains_key(*it));
        let unused = unused.filter(|it| self.native_base(it) == FRAGMENT);
        let all = self.fragments_in_use.keys().chain(unused);
        all.map(String::as_str).collect()
    }

    /// The class that is made from a dictionary, for a property of the class `declared`. Only the
    /// property chooses it, and never a cell.
    pub fn embedded_for(&self, declared: &str) -> Option<Rc<TableClass>> {
        let is_ours = |name: &str| name.starts_with("Ns") && self.is_native_resource(name);
        match declared {
            "Texture2D" | "Texture" | "AtlasTexture" => self.get("AtlasTexture"),
            name if is_ours(name) || self.scripts.contains_key(name) => self.get(name),
            _ => None,
        }
    }

    pub fn get(&self, name: &str) -> Option<Rc<TableClass>> {
        if let Some(known) = self.known.borrow().get(name) {
            return known.clone();
        }
        let class = self.build(name).map(Rc::new);
        (self.known.borrow_mut()).insert(name.to_owned(), class.clone());
        class
    }

    /// The engine's or the library's class that a class is, or comes from.
    pub fn native_base<'a>(&'a self, name: &'a str) -> &'a str {
        let base_of = |it: &&str| self.scripts.get(*it).map(|(base, _)| base.as_str());
        let ancestry = std::iter::successors(Some(name), base_of);
        ancestry.take(self.scripts.len() + 1).last().unwrap_or(name)
    }

    pub fn is_instance(&self, resource: &Gd<Resource>, class: &str) -> bool {
        match self.scripts.contains_key(class) {
            true => self.get(class).is_some_and(|it| it.is_script_of(resource)),
            false => resource.is_class(class),
        }
    }

    fn add_fragment(&mut self, script: Gd<Script>) {
        let mut name = script.get_global_name().to_string();
        if name.is_empty() && !script.is_built_in() {
            let stem = script.get_path().get_file().get_basename();
            name = stem.to_pascal_case().to_string().replace('.', "_");
            while self.scripts.contains_key(&name) || self.fragments_in_use.contains_key(&name) {
                name.push('_');
            }
        }
        if !name.is_empty() {
            self.fragments_in_use.entry(name).or_insert(script);
        }
    }

    fn is_native_resource(&self, name: &str) -> bool {
        let classes = ClassDb::singleton();
        classes.class_exists(name)
            && classes.is_parent_class(name, "Resource")
            && classes.can_instantiate(name)
    }

    fn build(&self, name: &str) -> Option<TableClass> {
        if let Some(script) = self.fragments_in_use.get(name) {
            return TableClass::new(name, FRAGMENT, Some(script.clone()));
        }
        let native = Some(self.native_base(name)).filter(|it| self.is_native_resource(it))?;
        let Some((_, path)) = self.scripts.get(name) else {
            return TableClass::new(name, native, None);
        };
        let script = ResourceLoader::singleton().load(path)?;
        let script = script.try_cast::<Script>().ok()?;
        (!script.is_abstract()).then(|| TableClass::new(name, native, Some(script)))?
    }
}
