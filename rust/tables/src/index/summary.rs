//! What a resource file says about itself, found without loading it or what it names.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::binary_resource::{BinaryResource, Decompress, unpack};
use crate::literal::Literal;
use crate::text_resource::{ResourceSection, TextResource, class_of_text_resource};

/// The properties of fragments that say in which slots an item is worn, and how large it is.
const FIT_PROPERTIES: [&str; 3] = ["slots", "size", "cells"];

/// What a file is to the catalogue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum FileClass {
    Item,
    Affix,
    Rarity,
    Recipe,
    LootTable,
    /// Something that one of the others may be made of, such as a preset or a fragment.
    Part,
    #[default]
    Unrelated,
}

impl FileClass {
    fn named(class: &str) -> Self {
        match class {
            "ItemDefinition" => Self::Item,
            "NsAffix" => Self::Affix,
            "NsRarity" => Self::Rarity,
            "NsRecipe" => Self::Recipe,
            "NsLootTable" => Self::LootTable,
            // The engine calls any resource that has a script so, where it links to it.
            "Resource" | "ItemFragment" => Self::Part,
            "NsItemPreset" | "NsLootEntry" | "NsIngredient" => Self::Part,
            _ => Self::Unrelated,
        }
    }

    fn of(section: &ResourceSection) -> Self {
        Self::named(section.attribute("type").unwrap_or("Resource"))
    }

    /// Whether the catalogue finds it by an id.
    pub fn has_id(self) -> bool {
        self <= Self::Recipe
    }
}

/// As much of a file as the catalogue needs to tell when to load it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileSummary {
    /// That of its main resource.
    pub class: FileClass,
    /// Empty if the file's name counts.
    pub id: String,
    /// Those of an item.
    pub former_ids: Vec<String>,
    /// It has a script, which may set its id, or holds another resource that has an id.
    pub hides_ids: bool,
    /// The files that it names, if they may have ids or lead to some.
    pub links: Vec<String>,
    /// Equal for items that are worn in the same slots and have the same shape and fragments. `None`
    /// if it is not worn.
    pub fit: Option<u64>,
}

impl FileSummary {
    /// Reads a text or a binary resource. `None` if only loading it can tell.
    pub fn of(file: &[u8], decompress: Decompress) -> Option<Self> {
        match file.split_at_checked(4)? {
            (b"RSRC", _) => Self::of_binary(file, 4),
            (b"RSCC", packed) => Self::of_binary(&unpack(packed, decompress)?, 0),
            _ => {
                let text = str::from_utf8(file).ok()?.trim_start_matches('\u{feff}');
                let sections = || Some(TextResource::parse(text).ok()?.sections);
                Self::of_class(&class_of_text_resource(text)?, sections)
            }
        }
    }

    fn of_binary(file: &[u8], start: usize) -> Option<Self> {
        let (resource, class) = BinaryResource::open(file, start)?;
        Self::of_class(class, || resource.sections())
    }

    fn of_class(class: &str, read: impl FnOnce() -> Option<Vec<ResourceSection>>) -> Option<Self> {
        let class = FileClass::named(class);
        if class == FileClass::Unrelated {
            return Some(Self::default());
        }
        let sections = read()?;
        let main = sections.last().filter(|it| it.tag == "resource")?;
        let tagged = |tag| sections.iter().filter(move |it| it.tag == tag);
        let own = |name| {
            main.property(name)
                .filter(|it| class.has_id() && !it.is_null())
        };
        let former_ids = own("former_ids").map_or(Some(&[][..]), Literal::as_list)?;
        let links = tagged("ext_resource").filter(|it| FileClass::of(it) != FileClass::Unrelated);
        Some(Self {
            class,
            id: own("id").map_or(Some(String::new()), quoted)?,
            former_ids: former_ids.iter().map(quoted).collect::<Option<_>>()?,
            hides_ids: own("script").is_some()
                || tagged("sub_resource").any(|it| FileClass::of(it).has_id()),
            links: Vec::from_iter(links.filter_map(|it| Some(it.attribute("path")?.to_owned()))),
            fit: fit_of(&sections).filter(|_| class == FileClass::Item),
        })
    }
}

fn quoted(value: &Literal) -> Option<String> {
    match value {
        Literal::Text(text) | Literal::Name(text) => Some(text.clone()),
        _ => None,
    }
}

fn fit_of(sections: &[ResourceSection]) -> Option<u64> {
    let (mut hasher, mut paths, mut is_worn) = (DefaultHasher::new(), HashMap::new(), false);
    for section in sections {
        let path = section.attribute("path");
        paths.extend(section.attribute("id").zip(path));
        if FileClass::of(section) != FileClass::Part {
            continue;
        }
        // A fragment in a file of its own could be any.
        is_worn |= path.is_some() || section.property("slots").is_some();
        let script = match section.property("script") {
            Some(Literal::Call(_, id)) => id.first().and_then(|it| paths.get(it.as_text()?)),
            _ => None,
        };
        (path, script, FIT_PROPERTIES.map(|it| section.property(it))).hash(&mut hasher);
    }
    is_worn.then(|| hasher.finish())
}
