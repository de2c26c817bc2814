//! A typed array property that takes an untyped array too, as the engine's own properties do.

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{Element, GodotImmutable};
use godot::prelude::*;
use godot::register::property::SimpleVar;

use super::object::is_freed;

#[derive(Debug)]
pub struct ExportedArray<T: Element>(pub Array<T>);

impl<T: Element> Clone for ExportedArray<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Element> Default for ExportedArray<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: Element> ExportedArray<T> {
    /// The entries, with `None` for a null, a freed object or a value of another type.
    pub fn entries<U: FromGodot>(&self) -> Vec<Option<U>> {
        let any: &AnyArray = &self.0;
        let read = |value: Variant| match is_freed(&value) {
            true => None,
            false => value.try_to_relaxed().ok(),
        };
        any.iter_shared().map(read).collect()
    }

    /// The entries that are a `U`.
    pub fn values<U: FromGodot>(&self) -> impl Iterator<Item = U> + use<T, U> {
        self.entries().into_iter().flatten()
    }
}

impl<T: Element> GodotConvert for ExportedArray<T> {
    // A typed call hands any array over unchecked.
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for ExportedArray<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        AnyArray::clone(&self.0)
    }
}

impl<T: Element> FromGodot for ExportedArray<T> {
    fn try_from_godot(array: Self::Via) -> Result<Self, ConvertError> {
        Self::try_from_variant(&array.to_variant())
    }

    fn try_from_variant(value: &Variant) -> Result<Self, ConvertError> {
        let given: AnyArray = value.try_to()?;
        let typed = Array::<T>::new();
        if given.element_type() == typed.element_type() {
            return value.try_to().map(Self);
        }
        // The engine converts what it can, and logs what it cannot.
        typed
            .to_variant()
            .call("assign", std::slice::from_ref(value));
        Ok(Self(typed))
    }
}

// SAFETY: a default is empty and read-only, whatever was given.
unsafe impl<T: Element> GodotImmutable for ExportedArray<T> {
    fn into_runtime_immutable(self) -> Self {
        Self(Array::new().into_read_only())
    }
}

impl<T: Element> SimpleVar for ExportedArray<T> {}

impl<T: Element> Export for ExportedArray<T> {}
