//! `NsTrade`.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{Refusal, Request, TradeStatus, TradeView, request};

use super::trade_link::{TradeLink, to_agent_node};
use crate::agent::{NodeAgent, NsBackpackAgent, RequestResult};
use crate::convert::{Arg, IntoGd, NodeRef, from_lines, to_id, to_part};
use crate::engine::in_editor;
use crate::inventory::NsInventory;
use crate::report::Report;
use crate::threads::{self, ThreadBound};

const NO_AGENT: &str = "It has no agent. Set agent, or make it the one NsTrade under an agent.";

/// Lets a player trade with other players that have one too.
///
/// A trade begins once each has invited the other. Offered items stay where they are until both
/// have accepted, and then all move at once or none does. Any change to an offer takes both
/// acceptances back. Each `request_` call returns a number, and the agent's `request_finished` brings
/// the answer. Only the server and the agent's own peer know of its trade.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct NsTrade {
    /// The `NsBackpackAgent` that it trades for. By default it is the parent.
    #[export]
    #[var(get = get_agent, set = set_agent)]
    agent: PhantomVar<NodeRef>,
    link: ThreadBound<Rc<TradeLink>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for NsTrade {
    fn init(base: Base<Node>) -> Self {
        let node = base.to_init_gd();
        let link = TradeLink::new(&node);
        Self {
            agent: PhantomVar::default(),
            link: ThreadBound::for_node(&node, &link.thread_pin.clone(), link),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if in_editor() || !self.link.thread_pin().allows_this_thread() => {}
            NodeNotification::PARENTED => self.link.take_agent(),
            NodeNotification::ENTER_TREE => {
                self.link.thread_pin.pin();
                self.link.take_agent();
            }
            NodeNotification::UNPARENTED if self.link.chosen_agent.get() == NodeRef::default() => {
                self.link.leave()
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(&self.link)
    }
}

#[godot_api]
impl NsTrade {
    /// Another player would like to trade. Invite them in turn to begin.
    #[signal]
    fn invited(by: Gd<NsBackpackAgent>);
    /// A trade has begun.
    #[signal]
    fn began();
    /// An invitation, an offer, an acceptance or the obstacle changed.
    #[signal]
    fn changed();
    /// The trade is over. `result` is `OK` if the items were exchanged, and else the refusal that
    /// ended it, such as `CANCELLED`, `DISCONNECTED` or `NO_ACCESS`.
    #[signal]
    fn ended(result: i64);

    /// A veto on trading with `other`. The server asks both players' nodes, in every frame of an
    /// invitation or a trade, or in a crowd at least twice a second. It may read but not change.
    #[func(virtual, rename = _can_trade)]
    #[allow(dead_code, unused_variables)]
    fn can_trade_hook(&self, other: Gd<NsBackpackAgent>) -> bool {
        true
    }

    /// The node that trades for `agent`, or null.
    #[func]
    fn of(agent: Arg<NsBackpackAgent>) -> Option<Gd<NsTrade>> {
        let agent = NsBackpackAgent::core(agent.0.as_ref()?);
        NodeAgent::of(&agent)?.trade.get().get()?.try_cast().ok()
    }

    /// Asks to invite a living player who is in reach, or to take up their invitation.
    #[func(gd_self)]
    fn request_invite(this: Gd<Self>, other_agent: Arg<NsBackpackAgent>) -> i64 {
        Self::submit(&this, || invite_request(&other_agent))
    }

    /// `OK` if it could invite that player, as far as this peer knows, and else the refusal.
    #[func(gd_self)]
    fn check_invite(this: Gd<Self>, other_agent: Arg<NsBackpackAgent>) -> i64 {
        let agent = Self::link(&this).and_then(|it| it.agent());
        agent.map_or(Refusal::NotAllowed.code(), |agent| {
            NsBackpackAgent::predict(&agent, || invite_request(&other_agent))
        })
    }

    /// Asks to add an item of its own to its offer, with all that is in it, or to change how many are
    /// offered. A quantity of 0 is the whole stack.
    #[func(gd_self)]
    fn request_offer(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        #[opt(default = 0)] quantity: i64,
    ) -> i64 {
        let (id, units) = (to_id(id), to_part(quantity));
        Self::submit(&this, || {
            let source = source.core()?;
            Ok(Request::from(request::OfferItem { source, id, units }))
        })
    }

    /// Asks to take an item out of its offer.
    #[func(gd_self)]
    fn request_withdraw(this: Gd<Self>, id: i64) -> i64 {
        let id = to_id(id);
        Self::submit(&this, || Ok(Request::from(request::WithdrawItem { id })))
    }

    /// Asks to accept both offers. `revision` is `get_revision()` as the player saw them, and -1 is
    /// what this peer has now. If they have changed since, the answer is `DEAL_CHANGED`.
    #[func(gd_self)]
    fn request_accept(this: Gd<Self>, #[opt(default = -1)] revision: i64) -> i64 {
        Self::submit(&this, || {
            let revision = match revision {
                -1 => Self::get_revision(this.clone()),
                seen => seen,
            } as u64;
            Ok(Request::from(request::AcceptTrade { revision }))
        })
    }

    /// Asks to call off its trade and its own invitation, and to decline all invitations to it.
    #[func(gd_self)]
    fn request_cancel(this: Gd<Self>) -> i64 {
        Self::submit(&this, || Ok(Request::from(request::CancelTrade)))
    }

    /// Whether a trade has begun and not ended.
    #[func(gd_self)]
    fn is_trading(this: Gd<Self>) -> bool {
        Self::status(&this).is_some()
    }

    /// The other player of its trade, or null.
    #[func(gd_self)]
    fn get_partner(this: Gd<Self>) -> Option<Gd<NsBackpackAgent>> {
        to_agent_node(&Self::status(&this)?.partner?)
    }

    /// The players who would like to trade with it.
    #[func(gd_self)]
    fn get_inviters(this: Gd<Self>) -> Array<Gd<NsBackpackAgent>> {
        let inviters = Self::view(&this).inviters;
        inviters.iter().filter_map(to_agent_node).collect()
    }

    /// The player whom it has invited and who has not answered, or null.
    #[func(gd_self)]
    fn get_invitee(this: Gd<Self>) -> Option<Gd<NsBackpackAgent>> {
        to_agent_node(&Self::view(&this).invitee?)
    }

    /// Read-only copies of the items that it offers, with the ids of the originals, for a view to
    /// draw. It is the same inventory in every trade, and its `backpack` is this node. It is null
    /// if this node has no agent.
    #[func(gd_self)]
    fn get_own_offer(this: Gd<Self>) -> Option<Gd<NsInventory>> {
        Self::display(&this, 0)
    }

    /// The same for the items that its partner offers.
    #[func(gd_self)]
    fn get_partner_offer(this: Gd<Self>) -> Option<Gd<NsInventory>> {
        Self::display(&this, 1)
    }

    /// A number for both offers as they are now. It is 0 outside a trade.
    #[func(gd_self)]
    fn get_revision(this: Gd<Self>) -> i64 {
        Self::status(&this).map_or(0, |it| it.revision as i64)
    }

    /// Whether its player has accepted the present offers.
    #[func(gd_self)]
    fn has_accepted(this: Gd<Self>) -> bool {
        Self::status(&this).is_some_and(|it| it.accepted[0])
    }

    /// Whether its partner has accepted the present offers.
    #[func(gd_self)]
    fn has_partner_accepted(this: Gd<Self>) -> bool {
        Self::status(&this).is_some_and(|it| it.accepted[1])
    }

    /// Why the present offers could not be exchanged when both had accepted, such as `NO_ROOM`. It is
    /// `OK` otherwise.
    #[func(gd_self)]
    fn get_obstacle(this: Gd<Self>) -> i64 {
        Self::status(&this).map_or(0, |it| it.obstacle.0)
    }

    // For the inspector. A doc comment would put it in the help.
    #[func(gd_self, rename = _get_setup_problems)]
    fn get_setup_problems(this: Gd<Self>) -> PackedStringArray {
        Self::link(&this)
            .map(|it| warnings(&it))
            .unwrap_or_default()
    }

    #[func]
    fn get_agent(&self) -> NodeRef {
        let link = self.link.get();
        link.map(|it| it.chosen_agent.get()).unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_agent(this: impl IntoGd<NsTrade>, agent: NodeRef) {
        let mut this = this.into_gd();
        if let Some(link) = Self::link(&this) {
            link.chosen_agent.set(agent);
            link.take_agent();
            this.update_configuration_warnings();
        }
    }
}

impl NsTrade {
    /// The state for a script's call, with no bind held. `None` on the wrong thread.
    fn link(this: &Gd<Self>) -> Option<Rc<TradeLink>> {
        Some(Rc::clone(&threads::guard(this.clone())?.bind().link))
    }

    fn view(this: &Gd<Self>) -> TradeView {
        let trader = Self::link(this).and_then(|it| it.trader());
        trader.map(|it| it.view()).unwrap_or_default()
    }

    fn status(this: &Gd<Self>) -> Option<TradeStatus> {
        Self::view(this).trade
    }

    fn display(this: &Gd<Self>, side: usize) -> Option<Gd<NsInventory>> {
        let link = Self::link(this)?;
        let trader = link.agent().and(link.trader())?;
        Some(NsInventory::wrapper_of(&trader.displays()[side]))
    }

    /// Gives 0 if there is no agent to answer.
    fn submit(this: &Gd<Self>, request: impl FnOnce() -> RequestResult) -> i64 {
        match Self::link(this).map(|it| it.agent()) {
            Some(Some(agent)) => return NsBackpackAgent::submit(&agent, request),
            Some(None) => this.clone().upcast::<Node>().error(NO_AGENT),
            None => {}
        }
        0
    }
}

fn warnings(link: &TradeLink) -> PackedStringArray {
    from_lines(link.wanted_agent().is_none().then_some(NO_AGENT))
}

/// A request names a player by one of their inventories, which the server must know.
fn invite_request(other: &Arg<NsBackpackAgent>) -> RequestResult {
    let own = NsBackpackAgent::core(other.0.as_ref().ok_or(Refusal::Invalid)?).own();
    let partner = own.iter().find(|it| it.is_replicated()).or(own.first());
    let partner = partner.ok_or(Refusal::NoAccess)?.clone();
    Ok(Request::from(request::Invite { partner }))
}
