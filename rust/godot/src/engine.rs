//! Facts about the running engine.

use std::iter::successors;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use godot::classes::{Engine, ResourceUid, SceneTree, Script};
use godot::prelude::*;
use godot::sys;

pub fn in_editor() -> bool {
    static IN_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IN_EDITOR
}

/// Real time, which goes on while the tree is paused.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// The scene tree's root, if the main loop is a scene tree.
pub fn root() -> Option<Gd<Node>> {
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>();
    Some(tree.ok()?.get_root()?.upcast())
}

/// A node, and then each of its ancestors.
pub fn ancestry(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    successors(Some(node.clone()), |node| node.get_parent())
}

/// A resource's script, then that script's base, and so on.
pub fn scripts_of(resource: &Resource) -> impl Iterator<Item = Gd<Script>> + use<> {
    successors(resource.get_script(), |script| script.get_base_script())
}

/// The file that a path or a `uid://` names. `None` for an unknown uid.
pub fn resolve_uid(name: &str) -> Option<String> {
    if !name.starts_with("uid://") {
        return Some(name.to_owned());
    }
    let uids = ResourceUid::singleton();
    let id = uids.text_to_id(name);
    uids.has_id(id).then(|| uids.get_id_path(id).to_string())
}

/// A method of `Object` that every change calls, on an object that the caller has just found alive.
/// gdext would check that three more times, each under a global lock.
pub struct ObjectMethod(sys::GDExtensionMethodBindPtr);

// SAFETY: a method bind never changes, and lasts as long as the engine.
unsafe impl Send for ObjectMethod {}
// SAFETY: as above.
unsafe impl Sync for ObjectMethod {}

impl ObjectMethod {
    /// `hash` is that of its signature in `extension_api.json`, which the engine keeps compatible.
    pub fn new(name: &str, hash: i64) -> Self {
        let [class, name] = ["Object", name].map(StringName::from);
        // SAFETY: both names outlive the call.
        Self(unsafe {
            sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash)
        })
    }

    /// # Safety
    /// `object` must be alive, and the pointers must lead to values of the signature's types.
    pub unsafe fn call(
        &self,
        object: sys::GDExtensionObjectPtr,
        arguments: &[sys::GDExtensionConstTypePtr],
        answer: sys::GDExtensionTypePtr,
    ) {
        // SAFETY: as the caller has promised.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                self.0,
                object,
                arguments.as_ptr(),
                answer,
            )
        }
    }
}

/// Null once the object is freed. `is_instance_valid()` takes a longer way to the same table.
pub fn address_of<T: GodotClass>(object: &Gd<T>) -> sys::GDExtensionObjectPtr {
    let id = object.instance_id_unchecked().to_i64() as u64;
    // SAFETY: any id may be looked up.
    unsafe { sys::interface_fn!(object_get_instance_from_id)(id) }
}
