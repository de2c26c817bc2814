//! Calls the methods that a node's script may define.

use std::cell::Cell;
use std::sync::Arc;

use godot::meta::AsArg;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

use ns_backpack_core::{DataError, Refusal};

use crate::convert::type_name;
use crate::engine::{ObjectMethod, address_of};
use crate::name_cache::NameCache;
use crate::report::Report;
use crate::scoped;
use crate::script_errors;
use crate::script_methods::{MethodName, ScriptProbe};

macro_rules! hooks {
    ($($hook:ident = $name:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Hook {
            $($hook,)*
        }

        impl Hook {
            const NAMES: &[&str] = &[$($name,)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            fn bit(self) -> u32 {
                1 << self as u32
            }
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
    CanCraft = "_can_craft",
    CanBuy = "_can_buy",
    GetPriceFactor = "_get_price_factor",
    CanTrade = "_can_trade",
    GetRequestSeconds = "_get_request_seconds",
}

thread_local! {
    /// What `NsRefusal.refuse()` has said within the veto that is running.
    static REASON: Cell<Option<Refusal>> = const { Cell::new(None) };
}

/// Gives the `false` that the running veto is about to return its reason.
pub fn give_reason(reason: Refusal) {
    REASON.set(Some(reason));
}

/// Runs a hook, and also gives the reason that it has given.
pub fn with_reason<T>(hook: impl FnOnce() -> T) -> (T, Option<Refusal>) {
    REASON.with(|reason| scoped::with_value(reason, None, || (hook(), reason.get())))
}

/// What a veto returns. `OK` is no verdict: an `int` function that dies of an error returns that.
#[derive(Clone, Copy)]
pub enum Verdict {
    Yes,
    No,
    Because(Refusal),
}

impl Verdict {
    /// `reason` is what a plain no stands for.
    pub fn into_result(self, reason: Refusal) -> Result<(), Refusal> {
        match self {
            Self::Yes => Ok(()),
            Self::No => Err(reason),
            Self::Because(refusal) => Err(refusal),
        }
    }
}

impl GodotConvert for Verdict {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl FromGodot for Verdict {
    fn try_from_godot(answer: Variant) -> Result<Self, ConvertError> {
        if answer.get_type() == VariantType::INT {
            let refusal = Refusal::from_code(answer.try_to()?);
            return refusal.map(Self::Because).ok_or_else(ConvertError::default);
        }
        Ok(if answer.try_to()? {
            Self::Yes
        } else {
            Self::No
        })
    }
}

/// A number that a script may give as an `int` too.
#[derive(Clone, Copy)]
pub struct Factor(pub f64);

impl GodotConvert for Factor {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl FromGodot for Factor {
    fn try_from_godot(answer: Variant) -> Result<Self, ConvertError> {
        let whole = answer.try_to::<i64>().map(|it| it as f64);
        whole.or_else(|_| answer.try_to()).map(Self)
    }
}

/// What a hook may return.
pub trait HookAnswer: FromGodot {
    /// Names it in a message.
    const EXPECTED: &str;
}

impl HookAnswer for bool {
    const EXPECTED: &str = "bool";
}

impl HookAnswer for i64 {
    const EXPECTED: &str = "int";
}

impl HookAnswer for Factor {
    const EXPECTED: &str = "float";
}

impl HookAnswer for Verdict {
    const EXPECTED: &str = "bool or a refusal code";
}

/// Why a hook's answer cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum HookError {
    #[error("must return {0}, but gave {1}")]
    WrongAnswer(&'static str, String),
    #[error("could not be called ({0})")]
    NotCalled(String),
    #[error("hit a script error")]
    Died,
    #[error("gave data that an item cannot have ({0})")]
    BadData(DataError),
}

/// Calls one method of a script.
pub fn ask<T: HookAnswer>(
    mut object: Gd<Object>,
    method: &StringName,
    arguments: &[Variant],
) -> Result<T, HookError> {
    let answer = object.try_call(method, arguments);
    let answer = answer.map_err(|error| HookError::NotCalled(error.message(false)))?;
    answer.try_to().map_err(|_| {
        let given = match answer.try_to::<i64>() {
            Ok(number) => number.to_string(),
            Err(_) => type_name(&answer).to_string(),
        };
        HookError::WrongAnswer(T::EXPECTED, given)
    })
}

/// What all bridges share.
struct HookLookup {
    probe: ScriptProbe,
    has_connections: ObjectMethod,
    /// In the order of [`Hook`].
    names: [MethodName; Hook::NAMES.len()],
}

impl HookLookup {
    fn new() -> Self {
        Self {
            probe: ScriptProbe::new(),
            has_connections: ObjectMethod::new("has_connections", 2_619_796_661),
            names: std::array::from_fn(|hook| MethodName::new(Hook::NAMES[hook])),
        }
    }
}

/// Calls the hooks and emits the signals of a node that may be freed at any time.
pub struct ScriptBridge {
    node: Gd<Node>,
    lookup: Arc<HookLookup>,
    /// A bit for each hook that is running.
    running: Cell<u32>,
}

impl ScriptBridge {
    pub fn new(node: Gd<Node>) -> Self {
        static LOOKUP: NameCache<HookLookup> = NameCache::new();
        Self {
            node,
            lookup: LOOKUP.get_or_init(HookLookup::new),
            running: Cell::new(0),
        }
    }

    /// `None` once it is freed.
    pub fn node(&self) -> Option<Gd<Node>> {
        (!address_of(&self.node).is_null()).then(|| self.node.clone())
    }

    /// `None` if the script does not define the hook, or is inside it: what a hook calls gets the
    /// built-in behaviour, so it cannot recurse. An answer of the wrong type counts as `refusal`.
    pub fn call<T: HookAnswer>(
        &self,
        hook: Hook,
        refusal: T,
        arguments: impl FnOnce() -> Vec<Variant>,
    ) -> Option<T> {
        let (running, bit) = (self.running.get(), hook.bit());
        if running & bit != 0 {
            return None;
        }
        let name = self.find(hook)?;
        let call = || ask(self.node.clone().upcast(), name, &arguments());
        let answer = scoped::with_value(&self.running, running | bit, call);
        Some(answer.unwrap_or_else(|problem| {
            // A C# method that throws gives null, and the engine reports no script error.
            if self.lookup.names[hook as usize].is_csharp(name) {
                script_errors::note();
            }
            if let Some(node) = self.node() {
                node.error(format!("{name}() {problem}, which counts as a refusal."));
            }
            refusal
        }))
    }

    /// Whether the script has this hook.
    pub fn has_hook(&self, hook: Hook) -> bool {
        self.find(hook).is_some()
    }

    /// Whether the script has this hook, and is not inside it.
    pub fn would_call(&self, hook: Hook) -> bool {
        self.running.get() & hook.bit() == 0 && self.has_hook(hook)
    }

    /// The name under which the script has this hook.
    fn find(&self, hook: Hook) -> Option<&StringName> {
        let (node, lookup) = (address_of(&self.node), &*self.lookup);
        if node.is_null() {
            return None;
        }
        // SAFETY: the node is alive.
        unsafe { lookup.probe.find(node, &lookup.names[hook as usize]) }
    }

    /// Whether anything is connected to this signal, which the node must have.
    pub fn has_connections(&self, signal: &StringName) -> bool {
        self.has_connections_on(&self.node, signal)
    }

    /// The same for another object.
    pub fn has_connections_on<T: GodotClass>(&self, object: &Gd<T>, signal: &StringName) -> bool {
        let (object, mut answer) = (address_of(object), 0_u8);
        if !object.is_null() {
            let (arguments, answer) = ([signal.string_sys().cast()], (&raw mut answer).cast());
            // SAFETY: the object is alive, and the method takes a `StringName` and gives one byte.
            unsafe { self.lookup.has_connections.call(object, &arguments, answer) };
        }
        answer != 0
    }

    /// Allows unless the script says otherwise. A plain `false` is `NotAllowed`.
    pub fn veto(
        &self,
        hook: Hook,
        arguments: impl FnOnce() -> Vec<Variant>,
    ) -> Result<(), Refusal> {
        self.veto_as(hook, Refusal::NotAllowed, arguments)
    }

    /// A [`veto`](Self::veto) whose plain `false` is `refusal`.
    pub fn veto_as(
        &self,
        hook: Hook,
        refusal: Refusal,
        arguments: impl FnOnce() -> Vec<Variant>,
    ) -> Result<(), Refusal> {
        if !self.has_hook(hook) {
            return Ok(());
        }
        let (verdict, reason) = with_reason(|| self.call(hook, Verdict::No, arguments));
        verdict.map_or(Ok(()), |it| it.into_result(reason.unwrap_or(refusal)))
    }

    /// Emits one of the node's signals. Handlers are not inside any override that caused it.
    pub fn emit(&self, signal: impl AsArg<StringName>, arguments: &[Variant]) {
        if let Some(mut node) = self.node() {
            self.outside_hooks(|| node.emit_signal(signal, arguments));
        }
    }

    pub fn outside_hooks<T>(&self, body: impl FnOnce() -> T) -> T {
        script_errors::apart(|| scoped::with_value(&self.running, 0, body))
    }
}
