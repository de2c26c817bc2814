//! Reads files and nodes, with all that is embedded in them, into the core's review.

use std::rc::Rc;

use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;
use ns_backpack_core::{Draft, Finding, GameReview, Name, NameKind, NameRole, find_misfit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::ReviewLine;
use super::links::{ItemLink, Links, Relation};
use super::properties::ReviewedProperty;
use crate::backpack::OUTSIDE_CATALOG;
use crate::convert::to_name;
use crate::economy::NsVendor;
use crate::items::{ItemDefinition, NsItemFilter, NsItemPreset, NsLootTable, NsRecipe, catalog};

#[derive(Default)]
pub(super) struct ProjectWalk {
    pub review: GameReview,
    pub links: Links,
    lines: Vec<ReviewLine>,
    /// By class and script.
    properties: FxHashMap<(String, Option<InstanceId>), Rc<[ReviewedProperty]>>,
    added: FxHashSet<InstanceId>,
    /// The files of the addon's classes that something names.
    named: FxHashMap<InstanceId, GString>,
}

/// The state of the walk through one file or node. It has a list in place of recursion, since
/// presets may be nested to any depth, or contain themselves.
#[derive(Default)]
struct Visit {
    waiting: Vec<(Variant, Relation)>,
    seen: FxHashSet<(InstanceId, u8)>,
    /// Presets that have been tried out as a part of another.
    tried: FxHashSet<InstanceId>,
}

impl ProjectWalk {
    pub fn add_resource(&mut self, resource: &Gd<Resource>) {
        if !self.added.insert(resource.instance_id()) {
            return;
        }
        let subject = Name::from(catalog::describe(resource));
        let problems = catalog::problems_of(resource.clone()).into_iter();
        (self.lines).extend(problems.map(|it| ReviewLine::new(&subject, it)));
        let mut carrier = None;
        match_class! { resource.clone(),
            item @ ItemDefinition => self.add_item(&item),
            recipe @ NsRecipe => self.add_recipe(&subject, &recipe),
            _ @ NsItemPreset => carrier = Some(resource.instance_id()),
            _ @ NsItemFilter => carrier = Some(resource.instance_id()),
            _ @ NsLootTable => carrier = Some(resource.instance_id()),
            _ => {}
        }
        let (mut visit, relation) = (Visit::default(), Relation::Named);
        let link = ItemLink {
            subject,
            relation,
            carrier,
        };
        self.enter(resource, &link, &mut visit);
        self.finish(link, visit);
    }

    pub fn add_node(&mut self, subject: Name, class: &GString, properties: &AnyDictionary) {
        let (mut visit, classes) = (Visit::default(), [class.to_string()]);
        let (relation, carrier) = (Relation::Named, None);
        let link = ItemLink {
            subject,
            relation,
            carrier,
        };
        for (name, value) in properties.iter_shared() {
            let property = ReviewedProperty::new(&classes, &name.stringify().to_string());
            self.read(&property, value, &link, &mut visit);
        }
        if matches!(&*classes[0], "NsBackpack" | "NsBackpackGrid" | "NsVendor") {
            self.check_setup(&link.subject, class, properties);
        } else if classes[0] == "NsCraftingStation" {
            let get = |name: &str| properties.get(name).unwrap_or_default();
            if get("automatic").booleanize() {
                (self.review).add_automatic_station(get("kind").stringify().to_string().into());
            }
        }
        self.finish(link, visit);
    }

    /// Those of the catalogue, of each file and node, and between them.
    pub fn problems(&self) -> Vec<ReviewLine> {
        let mut lines = Vec::from_iter(catalog::scan_problems().into_iter().map(ReviewLine::from));
        for (item, clashes) in catalog::former_id_clashes() {
            let line = |it| ReviewLine::new(&item.bind().describe().into(), it);
            lines.extend(clashes.into_iter().map(line));
        }
        lines.extend(self.lines.iter().cloned());
        // The editor still has a deleted file's resource, and the next start would not.
        for (target, path) in &self.named {
            if !self.added.contains(target) && !FileAccess::file_exists(path) {
                let line = |it: &ItemLink| {
                    ReviewLine::new(&it.subject, format!("{path} has been deleted"))
                };
                lines.extend(self.links.to(*target).iter().map(line));
            }
        }
        lines.extend(self.review.findings().into_iter().map(ReviewLine::from));
        lines
    }

    /// A filter looks at no more than this, and reading the fragments again would take as long as all
    /// the rest.
    fn add_item(&mut self, item: &Gd<ItemDefinition>) {
        let item = item.bind();
        let draft = Draft {
            id: to_name(&item.get_resolved_id()),
            tags: item.tags.values().map(|tag| to_name(&tag)).collect(),
            ..Draft::default()
        };
        if let Ok(rules) = draft.compile() {
            self.review.add_item(rules.into());
        }
    }

    /// Only one of the catalogue competes with others. A station's fuels do not.
    fn add_recipe(&mut self, subject: &Name, recipe: &Gd<NsRecipe>) {
        if let Ok(core) = NsRecipe::to_core(recipe)
            && catalog::recipe_by_id(&core.id).as_ref() == Some(recipe)
        {
            self.review.add_recipe(subject.clone(), core);
        }
    }

    /// Asks a bare node of the class, which has these properties and no script.
    fn check_setup(&mut self, subject: &Name, class: &GString, properties: &AnyDictionary) {
        let made = ClassDb::singleton().instantiate(&StringName::from(class));
        let Ok(mut node) = made.try_to::<Gd<Node>>() else {
            return;
        };
        for (name, value) in properties.iter_shared() {
            let name = StringName::from(&name.stringify());
            if name != "script" && name != "backpack" {
                node.set(&name, &value);
            }
        }
        let problems = match node.clone().try_cast::<NsVendor>() {
            Ok(vendor) => NsVendor::read_settings(&vendor)
                .map(|settings| self.review.add_vendor(subject.clone(), settings))
                .err(),
            Err(mut backpack) => {
                let lines = backpack.call("_get_setup_problems", &[]);
                let lines = lines.try_to::<PackedStringArray>().ok();
                lines.map(|it| it.as_slice().iter().map(String::from).collect())
            }
        };
        let problems = (problems.into_iter().flatten()).filter(|it| !it.ends_with(OUTSIDE_CATALOG));
        (self.lines).extend(problems.map(|it| ReviewLine::of_node(subject, it)));
        node.free();
    }

    fn finish(&mut self, mut link: ItemLink, mut visit: Visit) {
        while let Some((value, relation)) = visit.waiting.pop() {
            link.relation = relation;
            let Ok(resource) = value.try_to::<Gd<Resource>>() else {
                continue;
            };
            let (id, class) = (resource.instance_id(), resource.get_class().to_string());
            let is_ours = class.starts_with("Ns") || class.starts_with("Item");
            if !(is_ours || class == "Resource") || !visit.seen.insert((id, relation as u8)) {
                continue;
            }
            if let Ok(filter) = resource.clone().try_cast::<NsItemFilter>()
                && relation.goes_by_filter()
                && let Ok(filter) = filter.bind().to_core()
            {
                self.links.add_filter(filter, link.clone());
            }
            let has_file = !resource.is_built_in();
            if has_file || class == "ItemDefinition" {
                self.links.add(id, link.clone());
                self.named
                    .extend(has_file.then(|| (id, resource.get_path())));
            }
            // A fragment that several items share is a part of each.
            if !has_file || class == "ItemFragment" {
                self.enter(&resource, &link, &mut visit);
            }
        }
    }

    fn enter(&mut self, resource: &Gd<Resource>, link: &ItemLink, visit: &mut Visit) {
        if let Ok(preset) = resource.clone().try_cast::<NsItemPreset>() {
            self.try_out(&preset, &link.subject, visit);
        }
        let script = resource.get_script().map(|it| it.instance_id());
        let known = (self.properties).entry((resource.get_class().to_string(), script));
        let properties = known.or_insert_with(|| ReviewedProperty::list(resource).into());
        for property in properties.clone().iter() {
            self.read(property, resource.get(&property.name), link, visit);
        }
    }

    fn try_out(&mut self, preset: &Gd<NsItemPreset>, subject: &Name, visit: &mut Visit) {
        if preset.bind().contents.0.is_empty() || visit.tried.contains(&preset.instance_id()) {
            return;
        }
        let parts = NsItemPreset::with_contents(preset);
        visit.tried.extend(parts.iter().map(Gd::instance_id));
        if let Some(flaw) = NsItemPreset::to_core(preset)
            .ok()
            .as_ref()
            .and_then(find_misfit)
        {
            let subject = subject.clone();
            self.lines.push(Finding { subject, flaw }.into());
        }
    }

    fn read(
        &mut self,
        property: &ReviewedProperty,
        value: Variant,
        link: &ItemLink,
        visit: &mut Visit,
    ) {
        let relation = property.relation.unwrap_or(link.relation);
        let mut take = |value: Variant| match (value.get_type(), property.names) {
            (VariantType::OBJECT, _) => visit.waiting.push((value, relation)),
            (VariantType::STRING | VariantType::STRING_NAME, Some((kind, role))) => {
                self.add_name(&link.subject, kind, role, &value);
            }
            _ => {}
        };
        match value.get_type() {
            VariantType::ARRAY => (value.try_to::<AnyArray>().iter())
                .flat_map(AnyArray::iter_shared)
                .for_each(take),
            VariantType::DICTIONARY => (value.try_to::<AnyDictionary>().iter())
                .flat_map(AnyDictionary::iter_shared)
                .flat_map(<[Variant; 2]>::from)
                .for_each(take),
            _ => take(value),
        }
    }

    fn add_name(&mut self, subject: &Name, kind: NameKind, role: NameRole, name: &Variant) {
        let name = to_name(&name.try_to_relaxed().unwrap_or_default());
        self.review.names.add(subject, kind, role, name);
    }
}
