//! Objects as arguments, and on other threads.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::obj::WithBaseField;
use godot::prelude::*;

/// An object argument that is `None` if it is null or has been freed.
pub struct Arg<T: GodotClass>(pub Option<Gd<T>>);

impl<T: GodotClass> GodotConvert for Arg<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl<T: GodotClass> FromGodot for Arg<T> {
    fn try_from_godot(object: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(object))
    }

    fn try_from_variant(value: &Variant) -> Result<Self, ConvertError> {
        if is_freed(value) {
            return Ok(Self(None));
        }
        value.try_to().map(Self)
    }
}

impl<T: GodotClass> std::fmt::Debug for Arg<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

// These three let it default to null, which gdext's own types cannot.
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

pub(super) fn is_freed(value: &Variant) -> bool {
    let id = value.object_id_unchecked();
    id.is_some_and(|id| !id.lookup_validity())
}

/// A resource that any thread may keep alive, as Godot's own `Ref` allows.
pub struct SharedResource<T: Inherits<Resource>>(pub Gd<T>);

// SAFETY: Godot counts references atomically, and with `experimental-threads` gdext guards the Rust
// part of an object with a lock. Its cached storage pointer is the same from every thread.
unsafe impl<T: Inherits<Resource>> Send for SharedResource<T> {}
// SAFETY: as above.
unsafe impl<T: Inherits<Resource>> Sync for SharedResource<T> {}

/// Lets a setter take `gd_self`, so that a handler of its signal may free the node. Godot always
/// passes a `Gd`; the reference is for gdext's check of a setter's type.
pub trait IntoGd<T: GodotClass> {
    fn into_gd(self) -> Gd<T>;
}

impl<T: GodotClass> IntoGd<T> for Gd<T> {
    fn into_gd(self) -> Self {
        self
    }
}

impl<T: WithBaseField> IntoGd<T> for &mut T {
    fn into_gd(self) -> Gd<T> {
        self.to_gd()
    }
}
