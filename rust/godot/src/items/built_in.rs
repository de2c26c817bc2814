//! How the addon's own fragments are read.

use godot::prelude::*;
use ns_backpack_core::{Attachment, ContainerDraft, Draft, Filter, Firearm, Lifespan, Name};

use super::filter::{FilterError, filter_problems, named_values};
use super::fragment::ItemFragment;
use super::link::link_to;
use super::stats::size_problem;
use super::{NsItemFilter, NsStatModifier};
use crate::convert::{to_name, to_pair};

pub(super) type FragmentReader = fn(&mut Properties, &mut Draft) -> Result<(), FilterError>;

pub(super) const SHAPE: &str = "NsGridShapeFragment";

pub(super) const BUILT_IN: [(&str, FragmentReader); 12] = [
    (SHAPE, |shape, draft| {
        draft.size = Some(to_pair(shape.get("size")));
        draft.cells = shape.list("cells").map(to_pair).collect();
        Ok(())
    }),
    ("NsContainerFragment", |container, draft| {
        draft.container = Some(ContainerDraft {
            grids: container.list("grids").map(to_pair).collect(),
            auto_place: container.get("auto_place"),
            allowed_tags: container.names("allowed_tags"),
            max_weight: container.get("max_weight"),
        });
        let abilities = &mut draft.abilities;
        abilities.contents_filter = container.filter("filter")?;
        for filter in container.list("grid_filters") {
            abilities.grid_filters.push(container.convert(filter)?);
        }
        abilities.nests_only_empty = container.get("nests_only_empty");
        abilities.is_kept_on_death = container.get("kept_on_death");
        abilities.spoil_rate = Some(container.get::<f64>("spoil_rate").into());
        Ok(())
    }),
    ("NsMountsFragment", |mounts, draft| {
        draft.mounts = mounts.names("slots");
        for (slot, filter) in mounts.named("slot_filters") {
            let filter = mounts.convert(filter)?;
            draft.abilities.slot_filters.push((slot, filter));
        }
        Ok(())
    }),
    ("NsEquipmentFragment", |equipment, draft| {
        draft.worn_in = equipment.names("slots");
        draft.locked = !equipment.get::<bool>("removable");
        draft.abilities.blocks = equipment.names("blocks");
        draft.abilities.handling.equip = equipment.get::<f64>("equip_seconds").into();
        Ok(())
    }),
    ("NsFirearmFragment", |gun, draft| {
        let (abilities, slot) = (&mut draft.abilities, gun.name("magazine_slot"));
        let magazines = gun.filter("magazine_filter")?;
        if !magazines.is_empty() {
            // In front, so that it wins over a mount's filter for the same slot.
            abilities.slot_filters.insert(0, (slot.clone(), magazines));
        }
        abilities.reload_from = gun.filter("reload_from")?;
        abilities.reloads_only_from_containers = gun.get("reloads_only_from_containers");
        draft.firearm = Some(Firearm {
            caliber: gun.name("caliber"),
            magazine_slot: slot,
        });
        Ok(())
    }),
    ("NsMagazineFragment", |magazine, draft| {
        draft.magazine = Some((magazine.name("caliber"), magazine.get("capacity")));
        draft.abilities.handling.load = magazine.get::<f64>("load_seconds").into();
        draft.abilities.handling.unload = magazine.get::<f64>("unload_seconds").into();
        Ok(())
    }),
    ("NsAmmoFragment", |ammo, draft| {
        draft.ammo_caliber = Some(ammo.name("caliber"));
        Ok(())
    }),
    ("NsAttachmentFragment", |part, draft| {
        let Vector4i { x, y, z, w } = part.get("grow");
        let narrow = |cells: i32| cells.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        draft.abilities.attachment = Some(Attachment {
            grow: [x, y, z, w].map(narrow),
            adds_up: part.get("adds_up"),
            conflicts: part.filter("conflicts")?,
        });
        Ok(())
    }),
    ("NsFoldingFragment", |folding, draft| {
        let shrink: i64 = folding.get("shrink");
        if shrink < 0 {
            folding.report(format!("shrink is {shrink}, but must be 0 or more"));
        }
        draft.abilities.fold_shrink = Some(shrink.clamp(0, u8::MAX.into()) as u8);
        Ok(())
    }),
    ("NsDurabilityFragment", |wear, draft| {
        draft.abilities.durability = Some(wear.lifespan("max_durability", "breaks_into"));
        Ok(())
    }),
    ("NsPerishableFragment", |food, draft| {
        draft.abilities.perishable = Some(food.lifespan("lifetime", "turns_into"));
        Ok(())
    }),
    ("NsStatsFragment", |stats, draft| {
        let abilities = &mut draft.abilities;
        let bases = stats.named::<f64>("stats").into_iter();
        let bases =
            bases.inspect(|(name, base)| stats.problems.extend(size_problem(name, &[*base])));
        abilities.stats = bases.map(|(name, base)| (name, base.into())).collect();
        let modifiers = stats.list::<Gd<NsStatModifier>>("modifiers");
        let modifiers = modifiers.inspect(|it| stats.problems.extend(it.bind().size_problem()));
        abilities.modifiers = modifiers.map(|it| it.bind().to_core()).collect();
        if abilities.modifiers.iter().any(|it| it.stat.is_empty()) {
            stats.report("a modifier names no stat".to_owned());
        }
        Ok(())
    }),
];

/// The property in which a fragment of this class names what its item becomes.
pub(super) fn successor_property(class: &str) -> Option<&'static str> {
    match class {
        "NsDurabilityFragment" => Some("breaks_into"),
        "NsPerishableFragment" => Some("turns_into"),
        _ => None,
    }
}

/// Only properties are read: in the editor, the methods of a game's subclass cannot be called.
pub(super) struct Properties<'a> {
    pub fragment: &'a Gd<ItemFragment>,
    /// Mistakes that a `Draft` cannot hold, and that leave the item usable.
    pub problems: &'a mut Vec<String>,
}

impl Properties<'_> {
    fn report(&mut self, problem: String) {
        self.problems.push(problem);
    }

    fn get<T: FromGodot + Default>(&self, property: &str) -> T {
        let value = self.fragment.get(property);
        value.try_to_relaxed().unwrap_or_default()
    }

    fn list<T: FromGodot>(&self, property: &str) -> impl Iterator<Item = T> + use<T> {
        let array = self.fragment.get(property).try_to::<AnyArray>().ok();
        let values: Vec<_> = array.iter().flat_map(AnyArray::iter_shared).collect();
        values.into_iter().filter_map(|it| it.try_to_relaxed().ok())
    }

    fn named<T: FromGodot>(&self, property: &str) -> Vec<(Name, T)> {
        let dictionary = self.fragment.get(property).try_to::<AnyDictionary>();
        dictionary.map_or(Vec::new(), |it| named_values(&it))
    }

    fn name(&self, property: &str) -> Name {
        to_name(&self.get(property))
    }

    fn names(&self, property: &str) -> Vec<Name> {
        self.list(property).map(|name| to_name(&name)).collect()
    }

    fn filter(&mut self, property: &str) -> Result<Filter, FilterError> {
        self.convert(self.get(property))
    }

    fn convert(&mut self, filter: Option<Gd<NsItemFilter>>) -> Result<Filter, FilterError> {
        let filter = filter.map_or(Ok(Filter::default()), |it| it.bind().to_core())?;
        self.problems.extend(filter_problems(&filter));
        Ok(filter)
    }

    fn lifespan(&self, length: &str, becomes: &str) -> Lifespan {
        Lifespan {
            length: self.get::<f64>(length).into(),
            becomes: self.get::<Option<_>>(becomes).as_ref().map(link_to),
        }
    }
}
