//! A kind of item as a resource, and its compiled form.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use godot::classes::{AudioStream, Mesh, Script, Texture2D};
use godot::prelude::*;
use ns_backpack_core::{Definition, Draft, Footprint, Rotation, Rules, WeakDefinition};

use super::catalog;
use super::fragment::{self, FragmentError, ItemFragment};
use super::icon_pose::NsIconPose;
use super::link::identity_of;
use super::naming::resolved_id;
use crate::convert::{Arg, ExportedArray, SharedResource, from_lines, from_pair, to_name};
use crate::engine::{in_editor, scripts_of};
use crate::sidecar::{Sidecar, SidecarEntry};

/// The rules outlive the handle, which keeps the resource alive and so cannot be kept by it.
struct CompiledDefinition {
    rules: Arc<Rules>,
    handle: WeakDefinition,
}

static COMPILED: Sidecar<CompiledDefinition> = Sidecar::new();

super::resource! {
    /// A kind of item, usually saved as a `.tres` file under `res://items`.
    ///
    /// A running game reads a definition when an inventory first uses it, and its rules then stay
    /// fixed. What differs from one item to the next belongs in that item's `data`.
    ItemDefinition {
        /// Its name on the network and in saves, so keep it stable. If empty, the base name of its
        /// file counts. A definition that has no file of its own needs an id.
        #[export]
        id: StringName => get_id, set_id,
        /// The ids that it had before it was renamed, so that older saves still find it. An item
        /// that has such an id now wins.
        #[export]
        former_ids: ExportedArray<StringName> => get_former_ids, set_former_ids,
        /// What players read. Sorting by name goes by it.
        #[export]
        display_name: GString => get_display_name, set_display_name,
        /// Shown in its tooltip.
        #[export(multiline)]
        description: GString => get_description, set_description,
        /// Sorting by type goes by it.
        #[export]
        category: StringName => get_category, set_category,
        /// What an `NsItemFilter` and `NsContainerFragment.allowed_tags` go by.
        #[export]
        tags: ExportedArray<StringName> => get_tags, set_tags,
        /// The most units in one stack. Under 1 counts as 1, and an item that can hold others or
        /// wears out never stacks.
        #[export(range = (1.0, 999.0, 1.0, or_greater))]
        #[init(val = 1)]
        max_stack: i64 => get_max_stack, set_max_stack,
        /// The weight of one unit.
        #[export(range = (0.0, 100.0, 0.001, or_greater))]
        weight: f64 => get_weight, set_weight,
        /// Its shape, containers, equipment slots, and a game's own aspects.
        #[export]
        fragments: ExportedArray<Option<Gd<ItemFragment>>> => get_fragments, set_fragments,
        /// Its picture in an inventory, unrotated.
        #[export_group(name = "Looks and sounds")]
        #[export]
        icon: Option<Gd<Texture2D>> => get_icon, set_icon,
        /// How the icon studio frames it.
        #[export]
        icon_pose: Option<Gd<NsIconPose>> => get_icon_pose, set_icon_pose,
        /// What it looks like on the ground and when worn, unless it has a `world_scene`.
        #[export]
        world_mesh: Option<Gd<Mesh>> => get_world_mesh, set_world_mesh,
        /// What it looks like on the ground and when worn.
        #[export]
        world_scene: Option<Gd<PackedScene>> => get_world_scene, set_world_scene,
        /// Played when a player takes it.
        #[export]
        pickup_sound: Option<Gd<AudioStream>> => get_pickup_sound, set_pickup_sound,
        /// Played when a player puts it away.
        #[export]
        drop_sound: Option<Gd<AudioStream>> => get_drop_sound, set_drop_sound,
    }
    private {
        compiled: OnceLock<SidecarEntry<CompiledDefinition>>,
    }
}

#[godot_api(secondary)]
impl ItemDefinition {
    /// The first fragment of that class or of a subclass, or null.
    #[func]
    fn find_fragment(&self, fragment_type: Arg<Script>) -> Option<Gd<ItemFragment>> {
        let wanted = fragment_type.0?;
        let mut fragments = self.fragments.values::<Gd<ItemFragment>>();
        fragments.find(|it| scripts_of(it).any(|script| script == wanted))
    }

    /// The cells that it covers after `rotation` clockwise quarter turns, row by row. Four
    /// turns count as none.
    #[func]
    fn get_cells(&self, #[opt(default = 0)] rotation: i64) -> Array<Vector2i> {
        let cells = |it: &Footprint| it.cells().iter().copied().map(from_pair).collect();
        self.with_footprint(rotation, cells).unwrap_or_default()
    }

    /// The box around its shape after `rotation` clockwise quarter turns.
    #[func]
    fn get_size(&self, #[opt(default = 0)] rotation: i64) -> Vector2i {
        let size = self.with_footprint(rotation, |it| from_pair(it.size()));
        size.unwrap_or(Vector2i::ONE)
    }

    /// `id`, or else the base name of its file. Empty if it has neither.
    #[func]
    pub fn get_resolved_id(&self) -> StringName {
        resolved_id(&self.id, &self.base())
    }

    /// Its mistakes, one a line. Empty if there are none.
    #[func(gd_self)]
    fn validate(this: Gd<Self>) -> PackedStringArray {
        from_lines(Self::problems(&this))
    }
}

impl ItemDefinition {
    /// Names it in a message.
    pub fn describe(&self) -> String {
        match (self.base().get_path(), &self.id, &self.display_name) {
            (path, ..) if !path.is_empty() => path.to_string(),
            (_, id, _) if !id.is_empty() => format!("\"{id}\" (made in code)"),
            (.., name) => format!("\"{name}\" (made in code)"),
        }
    }

    /// What players call it.
    pub fn label(&self) -> GString {
        match self.display_name.is_empty() {
            true => GString::from(&self.get_resolved_id()).capitalize(),
            false => self.base().tr(&StringName::from(&self.display_name)),
        }
    }

    pub(super) fn list_former_ids(&self) -> Vec<String> {
        let ids = self.former_ids.values::<GString>();
        ids.filter(|id| !id.is_empty()).map(String::from).collect()
    }

    pub(super) fn problems(this: &Gd<Self>) -> Vec<String> {
        let mut problems = Vec::new();
        let draft = Self::draft(this, &mut problems);
        if this.bind().id.is_empty() && this.get_path().contains("::") {
            problems.push("it is embedded in another file, so it needs an id".to_owned());
        }
        if this.is_local_to_scene() {
            problems.push("it is local to scene, so each scene gets another item".to_owned());
        }
        match draft {
            Ok(draft) => problems.extend(draft.problems().iter().map(ToString::to_string)),
            Err(error) => problems.push(error.to_string()),
        }
        problems
    }

    /// It is not bound while the scripts of its fragments run.
    fn draft(this: &Gd<Self>, problems: &mut Vec<String>) -> Result<Draft, FragmentError> {
        let own = this.bind();
        let mut draft = Draft {
            id: to_name(&own.get_resolved_id()),
            identity: identity_of(this.instance_id()),
            display_name: own.display_name.to_string(),
            category: own.category.to_string(),
            tags: own.tags.values().map(|tag| to_name(&tag)).collect(),
            max_stack: own.max_stack,
            weight: own.weight,
            ..Draft::default()
        };
        let fragments = own.fragments.entries();
        drop(own);
        fragment::read_into(&mut draft, &fragments, problems)?;
        Ok(draft)
    }

    /// Looking at a shape does not fix the rules, but does follow them once they are fixed.
    fn with_footprint<T>(&self, turns: i64, read: impl FnOnce(&Footprint) -> T) -> Option<T> {
        let rules = COMPILED.with(&self.to_gd(), |it| it.rules.clone());
        let rules = rules.filter(|_| !in_editor());
        let rotation = Rotation::new(turns);
        match rules {
            Some(rules) => Some(read(rules.shape.turned(rotation))),
            None => {
                let shape = fragment::read_shape(self.fragments.values())?.shape();
                Some(read(shape.ok()?.turned(rotation)))
            }
        }
    }
}

/// The core's handle for a resource. `None`, with an error, if it cannot be used.
pub fn compiled(resource: &Gd<ItemDefinition>) -> Option<Definition> {
    if in_editor() {
        compile(resource)?;
    }
    let known = || {
        COMPILED.with(resource, |it| {
            it.handle.upgrade().ok_or_else(|| it.rules.clone())
        })
    };
    let rules = match known().or_else(|| compile(resource).and_then(|()| known()))? {
        Ok(handle) => return Some(handle),
        Err(rules) => rules,
    };
    let new = Definition::with_source(rules, SharedResource(resource.clone()));
    // Another thread may have made one meanwhile, and there must never be two.
    COMPILED.with(resource, |it| {
        it.handle.upgrade().unwrap_or_else(|| {
            it.handle = new.downgrade();
            new.clone()
        })
    })
}

/// Reads the resource. In the editor, rules that have changed replace the old ones.
fn compile(resource: &Gd<ItemDefinition>) -> Option<()> {
    let report = |problem: &dyn Display| {
        if !in_editor() {
            let name = resource.bind().describe();
            godot_error!("Item {name} cannot be used: {problem}.");
        }
    };
    let draft = ItemDefinition::draft(resource, &mut Vec::new());
    let rules = draft.inspect_err(|error| report(error)).ok()?.compile();
    let rules = Arc::new(rules.inspect_err(|problem| report(problem)).ok()?);
    catalog::warn_if_replaced(&resource.clone().upcast());
    let definition = resource.bind();
    let fresh = || CompiledDefinition {
        rules: rules.clone(),
        handle: WeakDefinition::default(),
    };
    (definition.compiled).get_or_init(|| COMPILED.attach(resource.instance_id(), fresh()));
    COMPILED.with(resource, |old| {
        if in_editor() && old.rules != rules {
            *old = fresh();
        }
    })
}

pub fn resource_of(definition: &Definition) -> Option<Gd<ItemDefinition>> {
    let source = definition.source::<SharedResource<ItemDefinition>>();
    source.map(|resource| resource.0.clone()).or_else(|| {
        definition
            .is_placeholder()
            .then(super::placeholder::resource)
    })
}

/// The handle of the definition that has this instance id, if it is in use and its rules are fixed.
pub(super) fn compiled_before(id: InstanceId) -> Option<Definition> {
    let handle = COMPILED.with_id(id, |it| it.handle.upgrade())?;
    handle.filter(|_| !in_editor())
}
