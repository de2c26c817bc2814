//! A dictionary argument that a script may leave out.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

#[derive(Clone, Debug)]
pub struct DictionaryArg(pub AnyDictionary);

impl DictionaryArg {
    pub fn empty() -> Self {
        let empty = VarDictionary::new().into_read_only();
        Self(empty.upcast_any_dictionary())
    }
}

impl GodotConvert for DictionaryArg {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for DictionaryArg {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl FromGodot for DictionaryArg {
    fn try_from_godot(dictionary: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(dictionary))
    }
}

// SAFETY: a default is empty and read-only, whatever was given.
unsafe impl GodotImmutable for DictionaryArg {
    fn into_runtime_immutable(self) -> Self {
        Self::empty()
    }
}
