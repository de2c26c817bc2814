//! What two hubs tell each other about the link itself, beside the core's messages.

use godot::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notice {
    /// The sender has another endpoint, so whatever was on its way to the old one is lost.
    NewEndpoint,
}

impl Notice {
    /// A vector, so that the one RPC can tell it from a packet.
    pub fn encode(self) -> Variant {
        match self {
            Self::NewEndpoint => Vector2i::new(0, 0).to_variant(),
        }
    }

    pub fn decode(value: &Variant) -> Option<Self> {
        match value.try_to::<Vector2i>().ok()?.x {
            0 => Some(Self::NewEndpoint),
            _ => None,
        }
    }
}
