//! For the editor and the command line: the mistakes of a whole project, the names that it uses, and
//! what uses each item. A running game never makes a review.

mod findings;
mod links;
mod properties;
mod walk;

use godot::prelude::*;
use ns_backpack_core::NameKind;

use self::walk::ProjectWalk;
use crate::convert::{Arg, DictionaryArg, from_name};
use crate::items::catalog::NsCatalog;
use crate::items::{ItemDefinition, NsLootTable, resource_of};

// It is fed one file at a time, so that the editor can spread the work over frames.
#[derive(GodotClass)]
#[class(init, internal, tool, base = RefCounted)]
struct NsBackpackReview {
    walk: ProjectWalk,
}

#[godot_api]
impl NsBackpackReview {
    #[func]
    fn add_resource(&mut self, resource: Arg<Resource>) {
        (resource.0).inspect(|it| self.walk.add_resource(it));
    }

    // A node comes as its stored properties, so that no scene is made and none of its scripts run.
    #[func]
    fn add_node(&mut self, subject: GString, class: GString, properties: DictionaryArg) {
        (self.walk).add_node(subject.to_string().into(), &class, &properties.0);
    }

    // Each has `text`, `message`, `subjects`, and a `key` if it can be accepted as meant.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        let problems = self.walk.problems().into_iter();
        problems.map(|it| it.to_dictionary()).collect()
    }

    // The number of uses of each name of a kind, such as "tag".
    #[func]
    fn get_names(&self, kind: GString) -> VarDictionary {
        let mut names = VarDictionary::new();
        let kinds = NameKind::ALL.into_iter().filter(|it| kind == it.noun());
        for (name, uses) in kinds.flat_map(|it| self.walk.review.names.list(it)) {
            names.set(&from_name(name), uses as i64);
        }
        names
    }

    // Each has `subject`, `relation`, `is_source` and `is_direct`.
    #[func]
    fn get_uses(&self, item: Arg<ItemDefinition>) -> Array<VarDictionary> {
        let uses = item.0.iter().flat_map(|it| self.walk.links.uses_of(it));
        uses.map(|it| it.to_dictionary()).collect()
    }
}

#[godot_api(secondary)]
impl NsCatalog {
    #[func]
    fn _start_review() -> Gd<RefCounted> {
        NsBackpackReview::new_gd().upcast()
    }

    // What a property of a built-in or script class holds names of, such as "tag". Empty for others.
    #[func]
    fn _get_name_kind(class: GString, property: GString) -> GString {
        let found = properties::names_in(&class.to_string(), &property.to_string());
        found.map_or("", |(kind, _)| kind.noun()).into()
    }

    // The chance that one roll gives each definition at all.
    #[func]
    fn _get_loot_odds(table: Arg<NsLootTable>, context: DictionaryArg) -> VarDictionary {
        let mut odds = VarDictionary::new();
        let checked = (table.0).and_then(|it| NsLootTable::checked(&it, &context.0));
        for (definition, chance) in checked.iter().flat_map(|(it, data)| it.tables.odds(data)) {
            odds.set(&resource_of(&definition).to_variant(), chance);
        }
        odds
    }
}
