//! Why a change did not happen.

/// The reason for a refused change. The text is written for players.
///
/// The numbers are public API and travel on the wire: append, never renumber.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[repr(u8)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum Refusal {
    #[error("Only the server can change this inventory.")]
    NotAuthority = 100,
    #[error("The inventory is not ready yet.")]
    NotReady,
    #[error("That is not possible.")]
    Invalid,
    #[error("That is no longer there.")]
    NotFound,
    #[error("There is no room.")]
    NoRoom,
    #[error("That is not allowed.")]
    NotAllowed,
    #[error("That cannot be removed.")]
    Locked,
    #[error("That is too heavy.")]
    TooHeavy,
    #[error("An item cannot go inside itself.")]
    Cycle,
    #[error("That is the wrong caliber.")]
    WrongCaliber,
    #[error("That is out of your reach.")]
    NoAccess,
    #[error("There is no ammunition.")]
    NoAmmo,
    #[error("Containers nest 32 levels deep at most.")]
    TooDeep,
    #[error("An inventory holds 100,000 items at most.")]
    TooManyItems,
    #[error("The inventory would pass the 64 MiB that a save can hold.")]
    TooBig,
    #[error("Nothing can change while a rule is being checked.")]
    Busy,
    #[error("Too many requests. Try again in a moment.")]
    TooFrequent,
    #[error("The connection was lost.")]
    Disconnected,
}

impl Refusal {
    /// Every refusal, in the order of their codes.
    pub const ALL: [Self; 18] = [
        Self::NotAuthority,
        Self::NotReady,
        Self::Invalid,
        Self::NotFound,
        Self::NoRoom,
        Self::NotAllowed,
        Self::Locked,
        Self::TooHeavy,
        Self::Cycle,
        Self::WrongCaliber,
        Self::NoAccess,
        Self::NoAmmo,
        Self::TooDeep,
        Self::TooManyItems,
        Self::TooBig,
        Self::Busy,
        Self::TooFrequent,
        Self::Disconnected,
    ];

    /// The number that scripts see. It starts at 100, clear of Godot's `Error` values.
    pub const fn code(self) -> i64 {
        self as i64
    }

    /// The refusal that has this number.
    pub fn from_code(code: i64) -> Option<Self> {
        Self::ALL.into_iter().find(|refusal| refusal.code() == code)
    }

    /// Whether one of the [`limits`](crate::limits) was met.
    pub fn is_limit(self) -> bool {
        matches!(self, Self::TooDeep | Self::TooManyItems | Self::TooBig)
    }
}

/// Turns a condition into a check.
pub(crate) fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}
