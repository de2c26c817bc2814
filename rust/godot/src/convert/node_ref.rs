//! An exported node that may be freed before its holder.

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use super::Arg;

/// Reads as null once the node is freed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeRef(Option<InstanceId>);

impl NodeRef {
    pub fn new(node: Option<&Gd<Node>>) -> Self {
        Self(node.map(Gd::instance_id_unchecked))
    }

    pub fn get(self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    /// The node, or `default` if none was ever set. One that was freed has no stand-in.
    pub fn or_else(self, default: impl FnOnce() -> Option<Gd<Node>>) -> Option<Gd<Node>> {
        if self.0.is_some() {
            self.get()
        } else {
            default()
        }
    }
}

impl GodotConvert for NodeRef {
    type Via = Option<Gd<Node>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for NodeRef {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.get()
    }
}

impl FromGodot for NodeRef {
    fn try_from_godot(node: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self::new(node.as_ref()))
    }

    fn try_from_variant(value: &Variant) -> Result<Self, ConvertError> {
        Self::try_from_godot(value.try_to::<Arg<Node>>()?.0)
    }
}

impl SimpleVar for NodeRef {}

impl Export for NodeRef {}
