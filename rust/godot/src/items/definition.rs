//! A kind of item as a resource, and its compiled form.

use std::sync::{Arc, OnceLock};

use godot::classes::{AudioStream, Mesh, Script, Texture2D};
use godot::prelude::*;
use ns_backpack_core::{Definition, Draft, Footprint, Rotation, Rules, WeakDefinition};

use super::fragment::{self, ItemFragment};
use super::icon_pose::NsIconPose;
use crate::convert::{Arg, ExportedArray, SharedResource, from_lines, from_pair, to_name};
use crate::engine::in_editor;
use crate::sidecar::{Attachment, Sidecar};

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
        /// What players read. Sorting by name goes by it.
        #[export]
        display_name: GString => get_display_name, set_display_name,
        /// Shown in its tooltip.
        #[export(multiline)]
        description: GString => get_description, set_description,
        /// Sorting by type goes by it.
        #[export]
        category: StringName => get_category, set_category,
        /// What `NsContainerFragment.allowed_tags` filters by.
        #[export]
        tags: ExportedArray<StringName> => get_tags, set_tags,
        /// The most units in one stack. Under 1 counts as 1, and an item that can hold others never
        /// stacks.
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
        compiled: OnceLock<Attachment<CompiledDefinition>>,
    }
}

#[godot_api(secondary)]
impl ItemDefinition {
    /// The first fragment of that class or of a subclass, or null.
    #[func]
    fn find_fragment(&self, fragment_type: Arg<Script>) -> Option<Gd<ItemFragment>> {
        let wanted = fragment_type.0?;
        let mut fragments = self.fragments.values();
        fragments.find(|it| fragment::scripts_of(it).any(|script| script == wanted))
    }

    /// The cells that it covers after `rotation` clockwise quarter turns, row by row.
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
        let path = self.base().get_path();
        if !self.id.is_empty() || path.contains("::") {
            return self.id.clone();
        }
        StringName::from(&path.get_file().get_basename())
    }

    /// Its mistakes, one a line. Empty if there are none.
    #[func]
    pub fn validate(&self) -> PackedStringArray {
        let mut problems = fragment::problems(&self.fragments.entries());
        if self.id.is_empty() && self.base().get_path().contains("::") {
            problems.push("it is embedded in another file, so it needs an id".to_owned());
        }
        if self.base().is_local_to_scene() {
            problems.push("it is local to scene, so each scene gets another item".to_owned());
        }
        problems.extend(self.draft().problems().iter().map(ToString::to_string));
        from_lines(problems)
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

    fn draft(&self) -> Draft {
        let mut draft = Draft {
            id: to_name(&self.get_resolved_id()),
            display_name: self.display_name.to_string(),
            category: self.category.to_string(),
            tags: self.tags.values().map(|tag| to_name(&tag)).collect(),
            max_stack: self.max_stack,
            weight: self.weight,
            ..Draft::default()
        };
        fragment::read_into(&mut draft, &self.fragments.entries());
        draft
    }

    /// Looking at a shape does not fix the rules, but does follow them once they are fixed.
    fn with_footprint<T>(&self, turns: i64, read: impl FnOnce(&Footprint) -> T) -> Option<T> {
        let rules = COMPILED.with(&self.to_gd(), |it| it.rules.clone());
        let rules = rules.filter(|_| !in_editor());
        let rotation = Rotation::new(turns);
        match rules {
            Some(rules) => Some(read(rules.shape.turned(rotation))),
            None => Some(read(self.draft().shape().ok()?.turned(rotation))),
        }
    }
}

/// The core's handle for a resource. `None`, with an error, if it is past a limit.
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
    let definition = resource.bind();
    let rules = definition.draft().compile().inspect_err(|problem| {
        if !in_editor() {
            godot_error!("Item {} cannot be used: {problem}.", definition.describe());
        }
    });
    let rules = Arc::new(rules.ok()?);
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
    source.map(|resource| resource.0.clone())
}

/// The handle of the definition that has this instance id, if it is in use and its rules are fixed.
pub(super) fn compiled_before(id: InstanceId) -> Option<Definition> {
    let handle = COMPILED.with_id(id, |it| it.handle.upgrade())?;
    handle.filter(|_| !in_editor())
}
