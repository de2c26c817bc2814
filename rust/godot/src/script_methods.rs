//! Finds a method of a game's script under its GDScript name or its C# name.
//!
//! C# cannot override a library's virtual methods. The engine knows a C# method by the name that it
//! is written with, so `_CanRequest` is not `_can_request` unless it is looked for.

use godot::prelude::*;
use godot::sys::{GDExtensionObjectPtr, interface_fn};

use crate::engine::ObjectMethod;

pub struct MethodName {
    gdscript: StringName,
    csharp: StringName,
}

impl MethodName {
    /// From a name such as `_can_request`.
    pub fn new(gdscript: &str) -> Self {
        let mut csharp = String::from("_");
        for word in gdscript.split('_') {
            let mut letters = word.chars();
            csharp.extend(letters.next().map(|it| it.to_ascii_uppercase()));
            csharp.extend(letters);
        }
        Self {
            gdscript: gdscript.into(),
            csharp: (&csharp).into(),
        }
    }

    pub fn is_csharp(&self, name: &StringName) -> bool {
        *name == self.csharp
    }

    /// The name that the object's script has for it.
    pub fn in_script_of<T: Inherits<Object>>(&self, object: &Gd<T>) -> Option<&StringName> {
        self.first(|name| object.upcast_ref::<Object>().has_method(name))
    }

    /// Of a script that has both, the GDScript name counts.
    fn first(&self, is_defined: impl Fn(&StringName) -> bool) -> Option<&StringName> {
        [&self.gdscript, &self.csharp]
            .into_iter()
            .find(|name| is_defined(name))
    }
}

/// Looks for the hooks of nodes, which every move does several times. `has_method()` would search
/// the native classes too, and most nodes have no script, which is quicker to learn than one name.
pub struct ScriptProbe {
    get_script: ObjectMethod,
}

impl ScriptProbe {
    pub fn new() -> Self {
        let get_script = ObjectMethod::new("get_script", 1_214_101_251);
        Self { get_script }
    }

    /// The name that the object's script has for `method`.
    ///
    /// # Safety
    /// `object` must be alive.
    pub unsafe fn find<'a>(
        &self,
        object: GDExtensionObjectPtr,
        method: &'a MethodName,
    ) -> Option<&'a StringName> {
        // SAFETY: the object is alive, and the names outlive the calls.
        unsafe {
            self.has_script(object).then_some(())?;
            method.first(|name| {
                interface_fn!(object_has_script_method)(object, name.string_sys()) != 0
            })
        }
    }

    /// `Gd::get_script()` makes several more calls into the engine for the same answer.
    unsafe fn has_script(&self, object: GDExtensionObjectPtr) -> bool {
        const { assert!(size_of::<Variant>() == size_of::<[u64; 3]>()) };
        let mut script = [0_u64; 3];
        // SAFETY: zeros are a null `Variant`, which starts with its type and owns nothing.
        unsafe {
            let answer = script.as_mut_ptr();
            self.get_script.call(object, &[], answer.cast());
            let has_script = *answer.cast::<u32>() != 0;
            if has_script {
                interface_fn!(variant_destroy)(answer.cast());
            }
            has_script
        }
    }
}
