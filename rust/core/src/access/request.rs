//! What a player can ask for.

use serde::{Deserialize, Serialize};

use crate::{Data, Inventory, ItemId, Location, Refusal, SortMode};

/// Pairs a request with its answer. Each peer counts its own upwards from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RequestNumber(pub u64);

/// The answer to a request: 0, a refusal's code, or what the game's own action returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outcome(pub i64);

impl Outcome {
    /// Done.
    pub const OK: Self = Self(0);
}

impl From<Refusal> for Outcome {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.code())
    }
}

impl<T> From<Result<T, Refusal>> for Outcome {
    fn from(result: Result<T, Refusal>) -> Self {
        result.map_or_else(Self::from, |_| Self::OK)
    }
}

/// A request, which names inventories by `I`. `units` of `None` means the whole stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are the arguments of the call")]
pub enum Request<I> {
    /// [`Inventory::move_to`](crate::Inventory::move_to).
    Move {
        source: I,
        id: ItemId,
        units: Option<u64>,
        target: I,
        location: Location,
    },
    /// [`Inventory::swap`](crate::Inventory::swap).
    Swap {
        source: I,
        id: ItemId,
        target: I,
        other: ItemId,
    },
    /// [`Inventory::transfer`](crate::Inventory::transfer).
    Transfer {
        source: I,
        id: ItemId,
        units: Option<u64>,
        target: I,
    },
    /// [`Inventory::sort`](crate::Inventory::sort).
    Sort {
        target: I,
        parent: ItemId,
        mode: SortMode,
    },
    /// [`Inventory::reload`](crate::Inventory::reload).
    Reload { source: I, gun: ItemId },
    /// [`Inventory::unload`](crate::Inventory::unload).
    Unload { source: I, id: ItemId },
    /// [`Agent::open`](crate::Agent::open).
    Open { target: I },
    /// [`Agent::close_loot`](crate::Agent::close_loot).
    Close,
    /// Takes what fits of a world item.
    PickUp { source: I },
    /// Makes a world item of an item, or of a part of it.
    Drop {
        source: I,
        id: ItemId,
        units: Option<u64>,
    },
    /// Something of the game's own. [`ItemId::ROOT`] means no item.
    Action {
        action: String,
        source: Option<I>,
        id: ItemId,
        args: Data,
    },
    /// The next part of the save that a player keeps for `target`.
    Upload {
        target: I,
        part: Vec<u8>,
        is_last: bool,
    },
}

impl<I> Request<I> {
    /// The name that hooks see. The game's own actions go by their own names.
    pub(super) fn built_in_name(&self) -> Option<&'static str> {
        Some(match self {
            Self::Move { units: None, .. } => "move",
            Self::Move { .. } => "split",
            Self::Swap { .. } => "swap",
            Self::Transfer { .. } => "transfer",
            Self::Sort { .. } => "sort",
            Self::Reload { .. } => "reload",
            Self::Unload { .. } => "unload",
            Self::PickUp { .. } => "pick_up",
            Self::Drop { .. } => "drop",
            Self::Open { .. } | Self::Close | Self::Action { .. } | Self::Upload { .. } => {
                return None;
            }
        })
    }

    /// The source and the target, if it does nothing but move items about in them.
    pub(crate) fn rearranges(&self) -> Option<[&I; 2]> {
        match self {
            Self::Move { source, target, .. }
            | Self::Swap { source, target, .. }
            | Self::Transfer { source, target, .. } => Some([source, target]),
            Self::Sort { target: only, .. }
            | Self::Reload { source: only, .. }
            | Self::Unload { source: only, .. } => Some([only, only]),
            _ => None,
        }
    }

    /// The same request with its inventories named another way; `None` if one has no such name.
    #[rustfmt::skip]
    pub(crate) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Request<J>> {
        use Request::*;
        Some(match self {
            Move { source, id, units, target, location } => {
                Move { source: name(source)?, id, units, target: name(target)?, location }
            }
            Swap { source, id, target, other } => {
                Swap { source: name(source)?, id, target: name(target)?, other }
            }
            Transfer { source, id, units, target } => {
                Transfer { source: name(source)?, id, units, target: name(target)? }
            }
            Sort { target, parent, mode } => Sort { target: name(target)?, parent, mode },
            Reload { source, gun } => Reload { source: name(source)?, gun },
            Unload { source, id } => Unload { source: name(source)?, id },
            Open { target } => Open { target: name(target)? },
            Close => Close,
            PickUp { source } => PickUp { source: name(source)? },
            Drop { source, id, units } => Drop { source: name(source)?, id, units },
            Action { action, source: None, id, args } => Action { action, source: None, id, args },
            Action { action, source: Some(source), id, args } => {
                Action { action, source: Some(name(source)?), id, args }
            }
            Upload { target, part, is_last } => Upload { target: name(target)?, part, is_last },
        })
    }
}

impl Request<Inventory> {
    /// The slot of an item that it would fit a part into, so that an animation can start at once.
    pub fn aimed_mount(&self) -> Option<(&Inventory, Location)> {
        let is_mount = |at: &Location| !at.parent.is_root() && at.slot().is_some();
        match self {
            Self::Reload { source, gun } => {
                let firearm = source.tree().item(*gun)?.definition().firearm.clone()?;
                Some((source, Location::in_slot(*gun, firearm.magazine_slot)))
            }
            // Rounds that are dropped on a fitted magazine fit nothing.
            Self::Move {
                target, location, ..
            } => (is_mount(location) && target.tree().item_at(location).is_none())
                .then(|| (target, location.clone())),
            Self::Swap {
                source,
                id,
                target,
                other,
            } => [(target, other), (source, id)]
                .into_iter()
                .find_map(|(inventory, id)| {
                    let at = inventory.tree().item(*id)?.location.clone();
                    is_mount(&at).then_some((inventory, at))
                }),
            _ => None,
        }
    }
}
