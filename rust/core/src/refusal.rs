//! Why a change did not happen.

/// The reason for a refused change. The text is written for players.
///
/// The numbers are public API and travel on the wire: append, never renumber.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum Refusal {
    #[error("Only the server can change this inventory.")]
    NotAuthority,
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
    #[error("That does not go with what is already there.")]
    Conflict,
    #[error("That must be empty to lie in another container.")]
    NotEmpty,
    #[error("Something that this needs is missing.")]
    MissingItems,
    #[error("You cannot afford that.")]
    CannotAfford,
    #[error("The vendor cannot afford that.")]
    VendorCannotAfford,
    #[error("That is sold out.")]
    SoldOut,
    #[error("The deal has changed.")]
    DealChanged,
    #[error("That must be emptied first.")]
    HasContents,
    #[error("That is pinned.")]
    Pinned,
    #[error("That was called off.")]
    Cancelled,
    #[error("That has not been searched yet.")]
    NotSearched,
    /// A code of the game's own, from [`Self::FIRST_CUSTOM`] on. The game has its text.
    #[error("That is not allowed.")]
    Custom(u32),
}

impl Refusal {
    /// The first code that is the game's to give a meaning.
    pub const FIRST_CUSTOM: u32 = 1000;

    /// Every built-in refusal, in the order of their codes.
    pub const ALL: [Self; 29] = [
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
        Self::Conflict,
        Self::NotEmpty,
        Self::MissingItems,
        Self::CannotAfford,
        Self::VendorCannotAfford,
        Self::SoldOut,
        Self::DealChanged,
        Self::HasContents,
        Self::Pinned,
        Self::Cancelled,
        Self::NotSearched,
    ];

    /// The number that scripts see. It starts at 100, clear of Godot's `Error` values.
    pub const fn code(self) -> i64 {
        match self {
            Self::NotAuthority => 100,
            Self::NotReady => 101,
            Self::Invalid => 102,
            Self::NotFound => 103,
            Self::NoRoom => 104,
            Self::NotAllowed => 105,
            Self::Locked => 106,
            Self::TooHeavy => 107,
            Self::Cycle => 108,
            Self::WrongCaliber => 109,
            Self::NoAccess => 110,
            Self::NoAmmo => 111,
            Self::TooDeep => 112,
            Self::TooManyItems => 113,
            Self::TooBig => 114,
            Self::Busy => 115,
            Self::TooFrequent => 116,
            Self::Disconnected => 117,
            Self::Conflict => 118,
            Self::NotEmpty => 119,
            Self::MissingItems => 120,
            Self::CannotAfford => 121,
            Self::VendorCannotAfford => 122,
            Self::SoldOut => 123,
            Self::DealChanged => 124,
            Self::HasContents => 125,
            Self::Pinned => 126,
            Self::Cancelled => 127,
            Self::NotSearched => 128,
            Self::Custom(code) => code as i64,
        }
    }

    /// The refusal that has this number.
    pub fn from_code(code: i64) -> Option<Self> {
        let custom = u32::try_from(code)
            .ok()
            .filter(|code| *code >= Self::FIRST_CUSTOM);
        let built_in = || Self::ALL.into_iter().find(|refusal| refusal.code() == code);
        custom.map(Self::Custom).or_else(built_in)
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
