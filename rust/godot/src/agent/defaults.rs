//! Lets an object default to null and a dictionary to `{}`, which gdext's own types cannot.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

use crate::convert::Arg;

impl<T: GodotClass> Clone for Arg<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: GodotClass> ToGodot for Arg<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

// SAFETY: a default is null, whatever was given, so threads share nothing.
unsafe impl<T: GodotClass> GodotImmutable for Arg<T> {
    fn into_runtime_immutable(self) -> Self {
        Self(None)
    }
}

/// The `args` of an action.
#[derive(Clone, Debug)]
pub struct ActionArgs(pub AnyDictionary);

impl ActionArgs {
    pub fn none() -> Self {
        Self(
            VarDictionary::new()
                .into_read_only()
                .upcast_any_dictionary(),
        )
    }
}

impl GodotConvert for ActionArgs {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for ActionArgs {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl FromGodot for ActionArgs {
    fn try_from_godot(args: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(args))
    }
}

// SAFETY: a default is empty and read-only, whatever was given.
unsafe impl GodotImmutable for ActionArgs {
    fn into_runtime_immutable(self) -> Self {
        Self::none()
    }
}
