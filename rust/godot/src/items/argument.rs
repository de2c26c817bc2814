//! An `ItemDefinition` as the argument of an inventory call.

use godot::meta::shape::GodotShape;
use godot::prelude::*;
use ns_backpack_core::{Definition, Quantity, Refusal, Stack};

use super::definition::compiled_before;
use super::{ItemDefinition, compiled, resource_of};
use crate::convert::{Arg, to_units};

/// `None` if it is null, freed, or past a limit.
#[derive(Debug)]
pub struct ItemArg(pub Option<Definition>);

impl ItemArg {
    pub fn of(resource: Option<&Gd<ItemDefinition>>) -> Self {
        Self(resource.and_then(compiled))
    }

    pub fn compiled(&self) -> Option<&Definition> {
        self.0.as_ref()
    }

    pub fn resource(&self) -> Option<Gd<ItemDefinition>> {
        resource_of(self.0.as_ref()?)
    }

    pub fn stack(&self, quantity: i64) -> Result<Stack, Refusal> {
        let both = self.0.as_ref().zip(Quantity::new(to_units(quantity)));
        let (definition, quantity) = both.ok_or(Refusal::Invalid)?;
        Ok(Stack::new(definition, quantity))
    }
}

impl GodotConvert for ItemArg {
    type Via = Option<Gd<ItemDefinition>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl FromGodot for ItemArg {
    fn try_from_godot(resource: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self::of(resource.as_ref()))
    }

    /// Even a typed script passes variants when it leaves out a default argument, and checking a
    /// variant's class costs more than most calls do.
    fn try_from_variant(value: &Variant) -> Result<Self, ConvertError> {
        match value.object_id_unchecked().and_then(compiled_before) {
            Some(definition) => Ok(Self(Some(definition))),
            None => Self::try_from_godot(value.try_to::<Arg<ItemDefinition>>()?.0),
        }
    }
}
