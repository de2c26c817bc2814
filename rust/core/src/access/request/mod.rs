//! What a player can ask for. Each request has a file, with its name, its inventories, its check
//! and its effect.
//!
//! A request names inventories by `I`: an [`Inventory`] in a program, and a number on the wire.

mod accept_trade;
mod action;
mod buy;
mod buy_item;
mod cancel;
mod cancel_order;
mod cancel_trade;
mod close;
mod close_one;
mod craft;
mod craft_on_grid;
mod drop_item;
mod fold;
mod invite;
mod move_item;
mod offer_item;
mod open;
mod pick_up;
mod pin;
mod place_order;
mod reload;
mod sell;
mod sort;
mod swap;
mod transfer;
mod transfer_all;
mod unload;
mod withdraw_item;

use serde::{Deserialize, Serialize};

pub use self::accept_trade::AcceptTrade;
pub use self::action::Action;
pub use self::buy::Buy;
pub use self::buy_item::BuyItem;
pub use self::cancel::Cancel;
pub use self::cancel_order::CancelOrder;
pub use self::cancel_trade::CancelTrade;
pub use self::close::Close;
pub use self::close_one::CloseOne;
pub use self::craft::Craft;
pub use self::craft_on_grid::CraftOnGrid;
pub use self::drop_item::Drop;
pub use self::fold::Fold;
pub use self::invite::Invite;
pub use self::move_item::Move;
pub use self::offer_item::OfferItem;
pub use self::open::Open;
pub use self::pick_up::PickUp;
pub use self::pin::Pin;
pub use self::place_order::PlaceOrder;
pub use self::reload::Reload;
pub use self::sell::Sell;
pub use self::sort::Sort;
pub use self::swap::Swap;
pub use self::transfer::Transfer;
pub use self::transfer_all::TransferAll;
pub use self::unload::Unload;
pub use self::withdraw_item::WithdrawItem;
use crate::access::{Agent, Answer};
use crate::commit::{self, Inventory, Portion};
use crate::item::{ItemId, Location};
use crate::refusal::Refusal;
use crate::rules::Landing;

/// How long a request takes.
pub(crate) enum Timing<'a> {
    Instant,
    /// As long as the items that it loads, unloads or equips say.
    Measured,
    /// The name and the item that the game is asked with, and the seconds unless it says otherwise.
    Known(&'a str, Option<Portion<'a>>, f64),
}

/// What each request must say. The defaults suit one that only rearranges items, or touches none.
pub(crate) trait Handler {
    /// The name that hooks see. `None` if they are not asked, or go by the game's own name.
    fn name(&self) -> Option<&'static str>;

    /// The source and the target, if it does nothing but move items about in them. A client
    /// carries such a request out itself if both are its own.
    fn rearranges(&self) -> Option<[&Inventory; 2]>;

    /// Every item that it names, so that a provisional id can be replaced.
    fn ids(&mut self) -> Vec<&mut ItemId>;

    /// Whether its whole effect is on inventories, so that a client can work it out.
    fn is_predictable(&self) -> bool {
        self.rearranges().is_some()
    }

    /// The item that it would drop its own onto.
    fn beneath(&self) -> Option<ItemId> {
        None
    }

    /// The item that it would put its own into, or the root.
    fn destination(&self) -> Option<ItemId> {
        None
    }

    /// The inventory from which it takes items without naming them.
    fn empties(&self) -> Option<&Inventory> {
        None
    }

    fn timing(&self, _: &Agent) -> Timing<'_> {
        self.rearranges()
            .map_or(Timing::Instant, |_| Timing::Measured)
    }

    /// False if a dead player may ask for it too.
    fn needs_life(&self) -> bool {
        true
    }

    /// Whether `agent` has access to every end, and the inventory that an item would leave agrees.
    /// The places that it would enter are asked as the change is planned.
    fn check(&self, agent: &Agent) -> Result<(), Refusal>;

    /// What the rules would say. Nothing may change.
    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal>;

    /// Makes the change, for an agent that has been checked or else for the game itself.
    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal>;

    /// [`check_rules`](Self::check_rules) by trying, for a request whose whole effect is on inventories.
    fn rehearse(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        commit::rehearse(|| self.carry_out(agent)).and(Ok(Landing::Settles))
    }

    /// See [`Request::aimed_mount`].
    fn aimed_mount(&self) -> Option<(&Inventory, Location)> {
        None
    }
}

macro_rules! requests {
    ($($name:ident$(<$names:ident>)?,)*) => {
        /// Any request.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Request<I> {
            $(
                #[doc = concat!("See [`", stringify!($name), "`].")]
                $name($name$(<$names>)?),
            )*
        }

        $(
            impl<I> From<$name$(<$names>)?> for Request<I> {
                fn from(request: $name$(<$names>)?) -> Self {
                    Self::$name(request)
                }
            }
        )*

        impl<I> Request<I> {
            /// The same request with its inventories named another way; `None` if one has no such
            /// name.
            pub fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Request<J>> {
                match self {
                    $(Self::$name(request) => request.rename(name).map(Request::$name),)*
                }
            }
        }

        impl Request<Inventory> {
            pub(crate) fn handler_mut(&mut self) -> &mut dyn Handler {
                match self {
                    $(Self::$name(request) => request,)*
                }
            }

            pub(crate) fn handler(&self) -> &dyn Handler {
                match self {
                    $(Self::$name(request) => request,)*
                }
            }
        }
    };
}

// Their order is their number on the wire.
requests! {
    Move<I>,
    Swap<I>,
    Transfer<I>,
    Sort<I>,
    Reload<I>,
    Unload<I>,
    Open<I>,
    Close,
    PickUp<I>,
    Drop<I>,
    Action<I>,
    TransferAll<I>,
    Pin<I>,
    Fold<I>,
    Craft<I>,
    CraftOnGrid<I>,
    PlaceOrder<I>,
    CancelOrder<I>,
    Buy<I>,
    BuyItem<I>,
    Sell<I>,
    Invite<I>,
    OfferItem<I>,
    WithdrawItem,
    AcceptTrade,
    CancelTrade,
    CloseOne<I>,
    Cancel,
}

impl Request<Inventory> {
    /// What it would come to for `agent`, as far as this peer knows, or with `None` what
    /// [`apply`](Self::apply) would answer. The rules are asked about a move, a swap, a transfer,
    /// a fold, crafting and dealing with a vendor. Other requests are checked only for access and for
    /// the game's veto.
    pub fn preview(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        let handler = self.handler();
        let Some(agent) = agent else {
            let ends = handler.rearranges().ok_or(Refusal::NotAllowed)?;
            ends.into_iter().try_for_each(Inventory::check_writable)?;
            return handler.check_rules(None);
        };
        agent.check_can_act()?;
        agent.act(handler.name(), || {
            handler.check(agent)?;
            handler.check_rules(Some(agent))
        })
    }

    /// Carries it out at once as the game's own doing, as a UI without an agent does. A request
    /// that needs an agent is `NotAllowed`.
    pub fn apply(&self) -> Answer {
        self.handler().carry_out(None).unwrap_or_else(Answer::from)
    }

    /// The items that it names.
    pub fn item_ids(&self) -> Vec<ItemId> {
        let mut copy = self.clone();
        copy.handler_mut().ids().into_iter().map(|id| *id).collect()
    }

    /// The slot of an item that it would fit a part into, so that an animation can start at once.
    pub fn aimed_mount(&self) -> Option<(&Inventory, Location)> {
        self.handler().aimed_mount()
    }
}

/// For the requests that mean nothing without an agent.
fn required(agent: Option<&Agent>) -> Result<&Agent, Refusal> {
    agent.ok_or(Refusal::NotAllowed)
}
