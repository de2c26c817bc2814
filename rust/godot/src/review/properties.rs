//! What the addon's properties mean to a review: which hold names, and what the others do with items.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use ns_backpack_core::NameKind::{Caliber, Category, Slot, Stat, Station, Tag};
use ns_backpack_core::NameRole::{Has, Wants};
use ns_backpack_core::{NameKind, NameRole};

use super::links::Relation;
use crate::engine::scripts_of;

/// The names are the property's value, its entries or its keys.
pub(super) fn names_in(class: &str, property: &str) -> Option<(NameKind, NameRole)> {
    Some(match (class, property) {
        ("ItemDefinition", "category") => (Category, Has),
        ("ItemDefinition", "tags") => (Tag, Has),
        ("NsItemFilter", "any_tags" | "all_tags" | "no_tags")
        | ("NsContainerFragment", "allowed_tags") => (Tag, Wants),
        ("NsMountsFragment", "slots")
        | ("NsFirearmFragment", "magazine_slot")
        | ("NsBackpack" | "NsBackpackGrid", "equipment_slots") => (Slot, Has),
        ("NsEquipmentFragment", "slots" | "blocks")
        | ("NsItemPreset", "slot")
        | ("NsBackpack" | "NsBackpackGrid", "slot_filters") => (Slot, Wants),
        ("NsAmmoFragment", "caliber") => (Caliber, Has),
        ("NsFirearmFragment" | "NsMagazineFragment", "caliber") => (Caliber, Wants),
        ("NsStatsFragment", "stats") => (Stat, Has),
        ("NsStatModifier" | "NsStatRange", "stat") | ("NsVendor", "value_stat") => (Stat, Wants),
        ("NsCraftingStation", "kind") => (Station, Has),
        ("NsRecipe", "station") => (Station, Wants),
        _ => return None,
    })
}

/// It holds for all that lies under the property, unless a property there has one of its own.
pub(super) fn relation_of(class: &str, property: &str) -> Option<Relation> {
    Some(match (class, property) {
        ("NsRecipe", "results") => Relation::Crafted,
        ("NsRecipe", "ingredients") => Relation::Ingredient,
        ("NsIngredient", "leftover") => Relation::Leftover,
        ("NsLootTable", "entries") | (_, "loot_table") => Relation::Loot,
        ("NsOffer", "results") => Relation::Sold,
        ("NsOffer", "ingredients") | ("NsVendor", "currency") => Relation::Payment,
        ("NsVendor", "buys") => Relation::Bought,
        ("NsDurabilityFragment", "breaks_into") => Relation::Broken,
        ("NsPerishableFragment", "turns_into") => Relation::Spoilt,
        ("NsBackpack" | "NsBackpackGrid", "start_items") => Relation::StartItem,
        ("NsWorldItem2D" | "NsWorldItem3D", "definition" | "preset") => Relation::Placed,
        _ => return None,
    })
}

/// A stored property that holds names, or that may lead to an item.
pub(super) struct ReviewedProperty {
    pub name: StringName,
    pub names: Option<(NameKind, NameRole)>,
    pub relation: Option<Relation>,
}

impl ReviewedProperty {
    /// `classes` are the object's own class and those that it extends.
    pub fn new(classes: &[String], name: &str) -> Self {
        Self {
            name: name.into(),
            names: classes.iter().find_map(|class| names_in(class, name)),
            relation: classes.iter().find_map(|class| relation_of(class, name)),
        }
    }

    /// Those of one resource. Asking the engine is slow, so keep them for its class and script.
    pub fn list(resource: &Gd<Resource>) -> Vec<Self> {
        let scripts = scripts_of(resource);
        let mut classes = Vec::from_iter(scripts.map(|it| it.get_global_name().to_string()));
        classes.push(resource.get_class().to_string());
        let read = |info: VarDictionary| {
            let number = |key: &str| info.get(key)?.try_to::<i64>().ok();
            let name = info.get("name")?.stringify().to_string();
            let is_stored = number("usage")? as u64 & PropertyUsageFlags::STORAGE.ord() != 0;
            let may_lead_on = matches!(
                VariantType::try_from_ord(number("type")? as i32)?,
                VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY
            );
            let property = Self::new(&classes, &name);
            (is_stored && name != "script" && (may_lead_on || property.names.is_some()))
                .then_some(property)
        };
        let infos = resource.get_property_list();
        infos.iter_shared().filter_map(read).collect()
    }
}
