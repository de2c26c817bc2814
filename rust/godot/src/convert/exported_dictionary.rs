//! A typed dictionary property that takes an untyped dictionary too.

use godot::meta::Element;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

#[derive(Debug)]
pub struct ExportedDictionary<K: Element, V: Element>(pub Dictionary<K, V>);

impl<K: Element, V: Element> Clone for ExportedDictionary<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Element, V: Element> Default for ExportedDictionary<K, V> {
    fn default() -> Self {
        Self(Dictionary::new())
    }
}

impl<K: Element, V: Element> GodotConvert for ExportedDictionary<K, V> {
    // A typed call hands any dictionary over unchecked.
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        Dictionary::<K, V>::godot_shape()
    }
}

impl<K: Element, V: Element> ToGodot for ExportedDictionary<K, V> {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        AnyDictionary::clone(&self.0)
    }
}

impl<K: Element, V: Element> FromGodot for ExportedDictionary<K, V> {
    fn try_from_godot(given: Self::Via) -> Result<Self, ConvertError> {
        // The engine converts the entries, or logs that it cannot.
        let typed = Dictionary::<K, V>::new();
        typed.to_variant().call("assign", &[given.to_variant()]);
        Ok(Self(typed))
    }
}

impl<K: Element, V: Element> SimpleVar for ExportedDictionary<K, V> {}

impl<K: Element, V: Element> Export for ExportedDictionary<K, V> {}
