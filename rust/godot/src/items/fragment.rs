//! Fragments, and how the built-in ones are read.

use godot::classes::Script;
use godot::prelude::*;
use ns_backpack_core::{ContainerDraft, Draft, Firearm, Name};

use crate::convert::{to_name, to_pair};

/// One aspect of an item, listed in `ItemDefinition.fragments`.
///
/// The addon has fragments for shapes, containers, equipment and guns. Extend this class for a
/// game's own, such as food or armour, and look it up with `ItemDefinition.find_fragment()`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct ItemFragment {}

type FragmentReader = fn(&Properties, &mut Draft);

const BUILT_IN: [(&str, FragmentReader); 7] = [
    ("NsGridShapeFragment", |shape, draft| {
        draft.size = Some(to_pair(shape.get("size")));
        draft.cells = shape.list("cells").map(to_pair).collect();
    }),
    ("NsContainerFragment", |container, draft| {
        draft.container = Some(ContainerDraft {
            grids: container.list("grids").map(to_pair).collect(),
            auto_place: container.get("auto_place"),
            allowed_tags: container.names("allowed_tags"),
            max_weight: container.get("max_weight"),
        });
    }),
    ("NsMountsFragment", |mounts, draft| {
        draft.mounts = mounts.names("slots");
    }),
    ("NsEquipmentFragment", |equipment, draft| {
        draft.worn_in = equipment.names("slots");
        draft.locked = !equipment.get::<bool>("removable");
    }),
    ("NsFirearmFragment", |gun, draft| {
        draft.firearm = Some(Firearm {
            caliber: gun.name("caliber"),
            magazine_slot: gun.name("magazine_slot"),
        });
    }),
    ("NsMagazineFragment", |magazine, draft| {
        draft.magazine = Some((magazine.name("caliber"), magazine.get("capacity")));
    }),
    ("NsAmmoFragment", |ammo, draft| {
        draft.ammo_caliber = Some(ammo.name("caliber"));
    }),
];

/// Only properties are read: in the editor, the methods of a game's subclass cannot be called.
struct Properties<'a>(&'a Gd<ItemFragment>);

impl Properties<'_> {
    fn get<T: FromGodot + Default>(&self, property: &str) -> T {
        self.0.get(property).try_to_relaxed().unwrap_or_default()
    }

    fn list<T: FromGodot>(&self, property: &str) -> impl Iterator<Item = T> {
        let array = self.0.get(property).try_to::<AnyArray>().ok();
        let values: Vec<_> = array.iter().flat_map(AnyArray::iter_shared).collect();
        values.into_iter().filter_map(|it| it.try_to_relaxed().ok())
    }

    fn name(&self, property: &str) -> Name {
        to_name(&self.get(property))
    }

    fn names(&self, property: &str) -> Vec<Name> {
        self.list(property).map(|name| to_name(&name)).collect()
    }
}

/// A fragment's script, then that script's base, and so on.
pub fn scripts_of(fragment: &Gd<ItemFragment>) -> impl Iterator<Item = Gd<Script>> + use<> {
    std::iter::successors(fragment.get_script(), |script| script.get_base_script())
}

fn built_in(fragment: &Gd<ItemFragment>) -> Option<(&'static str, FragmentReader)> {
    scripts_of(fragment).find_map(|script| {
        let class = script.get_global_name();
        BUILT_IN.into_iter().find(|(name, _)| class == *name)
    })
}

/// Reads the built-in fragments into `draft`. Of two of one class, the first counts.
pub fn read_into(draft: &mut Draft, fragments: &[Option<Gd<ItemFragment>>]) {
    for fragment in fragments.iter().flatten().rev() {
        if let Some((_, read)) = built_in(fragment) {
            read(&Properties(fragment), draft);
        }
    }
}

/// What is wrong with the list itself.
pub fn problems(fragments: &[Option<Gd<ItemFragment>>]) -> Vec<String> {
    let (mut problems, mut seen) = (Vec::new(), Vec::new());
    for (index, fragment) in fragments.iter().enumerate() {
        let Some(script) = fragment.as_ref().and_then(|it| it.get_script()) else {
            problems.push(format!("fragment {index} is empty"));
            continue;
        };
        let class = match (
            fragment.as_ref().and_then(built_in),
            script.get_global_name(),
        ) {
            (Some((name, _)), _) => name.to_owned(),
            (None, name) if !name.is_empty() => name.to_string(),
            (None, _) => script.to_string(),
        };
        if seen.contains(&class) {
            problems.push(format!(
                "fragment {index} is a second {class}, and is ignored"
            ));
        }
        seen.push(class);
    }
    problems
}
