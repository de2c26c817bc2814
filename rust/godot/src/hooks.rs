//! Calls the methods that a node's script may define.

use std::cell::Cell;
use std::sync::Arc;

use godot::meta::AsArg;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::sys::{GDExtensionObjectPtr, interface_fn};
use ns_backpack_core::Refusal;

use crate::convert::type_name;
use crate::name_cache::NameCache;
use crate::report::Report;
use crate::scoped;

macro_rules! hooks {
    ($($hook:ident = $name:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Hook {
            $($hook,)*
        }

        impl Hook {
            const NAMES: &[&str] = &[$($name,)*];
        }
    };
}

hooks! {
    CanAccept = "_can_accept",
    CanStack = "_can_stack",
    CanEnter = "_can_enter",
    CanLeave = "_can_leave",
    CanRequest = "_can_request",
    AddItem = "_add_item",
    MoveSlot = "_move_slot",
    FindEmptySlot = "_find_empty_slot",
    CanAccess = "_can_access",
    HandleAction = "_handle_action",
    AcceptLoadout = "_accept_loadout",
}

/// What a veto returns.
pub struct Verdict(pub Result<(), Refusal>);

impl GodotConvert for Verdict {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Verdict {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> Variant {
        self.0.is_ok().to_variant()
    }
}

impl FromGodot for Verdict {
    fn try_from_godot(answer: Variant) -> Result<Self, ConvertError> {
        Ok(Self(match answer.try_to::<i64>() {
            Ok(0) => Ok(()),
            Ok(code) => Err(Refusal::from_code(code).ok_or_else(ConvertError::default)?),
            Err(_) if answer.try_to::<bool>()? => Ok(()),
            Err(_) => Err(Refusal::NotAllowed),
        }))
    }
}

/// In the order of [`Hook`].
type HookNames = [StringName; Hook::NAMES.len()];

/// Calls the hooks and emits the signals of a node that may be freed at any time.
pub struct ScriptBridge {
    node: Gd<Node>,
    names: Arc<HookNames>,
    /// A bit for each hook that is running.
    running: Cell<u16>,
}

impl ScriptBridge {
    pub fn new(node: Gd<Node>) -> Self {
        static NAMES: NameCache<HookNames> = NameCache::new();
        Self {
            node,
            names: NAMES.get_or_init(|| std::array::from_fn(|hook| Hook::NAMES[hook].into())),
            running: Cell::new(0),
        }
    }

    /// `None` once it is freed.
    pub fn node(&self) -> Option<Gd<Node>> {
        (!self.address().is_null()).then(|| self.node.clone())
    }

    /// `None` if the script does not define the hook, or is inside it: what a hook calls gets the
    /// built-in behaviour, so it cannot recurse. An answer of the wrong type counts as `refusal`.
    pub fn call<T: FromGodot + ToGodot>(
        &self,
        hook: Hook,
        refusal: T,
        arguments: impl FnOnce() -> Vec<Variant>,
    ) -> Option<T> {
        let (running, bit) = (self.running.get(), 1 << hook as u16);
        let name = &self.names[hook as usize];
        if running & bit != 0 || !self.defines(name) {
            return None;
        }
        let call = || self.node.clone().try_call(name, &arguments());
        let answer = scoped::with_value(&self.running, running | bit, call);
        let problem = match answer {
            Ok(answer) => match answer.try_to() {
                Ok(answer) => return Some(answer),
                Err(_) => format!(
                    "must return {}, but gave {}",
                    type_name(&refusal.to_variant()),
                    type_name(&answer)
                ),
            },
            Err(error) => format!("could not be called ({})", error.message(false)),
        };
        if let Some(node) = self.node() {
            node.error(format!("{name}() {problem}, which counts as a refusal."));
        }
        Some(refusal)
    }

    /// Null once the node is freed. `is_instance_valid()` takes a longer way to the same table.
    fn address(&self) -> GDExtensionObjectPtr {
        let id = self.node.instance_id_unchecked().to_i64() as u64;
        // SAFETY: any id may be looked up.
        unsafe { interface_fn!(object_get_instance_from_id)(id) }
    }

    /// Whether the script has this hook.
    pub fn has_hook(&self, hook: Hook) -> bool {
        self.defines(&self.names[hook as usize])
    }

    /// Every check asks this several times, and `has_method()` would search the native classes too.
    fn defines(&self, method: &StringName) -> bool {
        let node = self.address();
        // SAFETY: the node is alive, and the name outlives the call.
        !node.is_null()
            && unsafe { interface_fn!(object_has_script_method)(node, method.string_sys()) != 0 }
    }

    /// Whether anything is connected to this signal, which the node must have.
    pub fn has_connections(&self, signal: &StringName) -> bool {
        !self.address().is_null() && self.node.has_connections(signal)
    }

    /// True unless the script says otherwise.
    pub fn allows(&self, hook: Hook, arguments: impl FnOnce() -> Vec<Variant>) -> bool {
        self.veto(hook, arguments).is_ok()
    }

    /// The script answers with a bool, or with `OK` or a refusal code.
    pub fn veto(
        &self,
        hook: Hook,
        arguments: impl FnOnce() -> Vec<Variant>,
    ) -> Result<(), Refusal> {
        let refused = Verdict(Err(Refusal::NotAllowed));
        self.call(hook, refused, arguments)
            .map_or(Ok(()), |verdict| verdict.0)
    }

    /// Emits one of the node's signals. Handlers are not inside any override that caused it.
    pub fn emit(&self, signal: impl AsArg<StringName>, arguments: &[Variant]) {
        if let Some(mut node) = self.node() {
            self.outside_hooks(|| node.emit_signal(signal, arguments));
        }
    }

    pub fn outside_hooks<T>(&self, body: impl FnOnce() -> T) -> T {
        scoped::with_value(&self.running, 0, body)
    }
}
