//! Ties an `NsTrade` to its agent, and tells its script what the core's trader hears.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::{Agent, Refusal, Slots, TradeEvent, Trader, TraderHost, limits};

use crate::agent::{NodeAgent, NsBackpackAgent};
use crate::convert::NodeRef;
use crate::engine::in_editor;
use crate::hooks::{Hook, ScriptBridge};
use crate::inventory::{OwnedInventory, thread_pin_of};
use crate::threads::{ThreadBound, ThreadPin};

/// The state of an `NsTrade`.
pub struct TradeLink {
    node: NodeRef,
    pub thread_pin: ThreadPin,
    pub chosen_agent: Cell<NodeRef>,
    trader: RefCell<Option<OwnedTrader>>,
}

/// It closes when its node is freed, or leaves its agent.
struct OwnedTrader {
    agent: Agent,
    trader: Trader,
    _displays: [ThreadBound<OwnedInventory>; 2],
}

impl Drop for OwnedTrader {
    fn drop(&mut self) {
        self.trader.close();
        if let Some(host) = NodeAgent::of(&self.agent).filter(|_| self.agent.trader().is_none()) {
            host.trade.take();
        }
    }
}

impl TradeLink {
    pub fn new(node: &Gd<Node>) -> Rc<Self> {
        Rc::new(Self {
            node: NodeRef::new(Some(node)),
            thread_pin: ThreadPin::default(),
            chosen_agent: Cell::default(),
            trader: RefCell::default(),
        })
    }

    pub fn trader(&self) -> Option<Trader> {
        Some(self.trader.borrow().as_ref()?.trader.clone())
    }

    /// The agent that it trades for.
    pub fn agent(&self) -> Option<Gd<NsBackpackAgent>> {
        to_agent_node(&self.trader.borrow().as_ref()?.agent)
    }

    pub fn wanted_agent(&self) -> Option<Gd<NsBackpackAgent>> {
        let parent = || self.node.get()?.get_parent();
        self.chosen_agent.get().or_else(parent)?.try_cast().ok()
    }

    /// It runs no game code. Of two nodes on one agent the first counts, until its `queue_free()`.
    pub fn take_agent(&self) {
        let wanted = self.wanted_agent().filter(|_| !in_editor());
        if wanted != self.agent() {
            self.leave();
            self.trader
                .replace(wanted.and_then(|it| self.start(NsBackpackAgent::core(&it))));
        }
    }

    pub fn leave(&self) {
        self.trader.take();
    }

    fn start(&self, agent: Agent) -> Option<OwnedTrader> {
        let (host, node) = (NodeAgent::of(&agent)?, self.node.get()?);
        let former = host.trade.get().get();
        if former.is_some_and(|it| it.is_queued_for_deletion()) {
            agent.trader().inspect(Trader::close);
        }
        let slots = Slots::list(limits::OFFERED_STACKS as i64).ok()?;
        let displays = [(); 2].map(|()| OwnedInventory::display(self.node, slots.into()));
        let inventories = displays.each_ref().map(|it| it.0.clone());
        self.thread_pin.link(&host.membership.thread_pin);
        for display in &inventories {
            self.thread_pin.link(&thread_pin_of(display));
        }
        let trader = Trader::new(&agent, inventories, NodeTrader(ScriptBridge::new(node))).ok()?;
        host.trade.set(self.node);
        Some(OwnedTrader {
            agent,
            trader,
            _displays: displays,
        })
    }
}

pub fn to_agent_node(agent: &Agent) -> Option<Gd<NsBackpackAgent>> {
    NsBackpackAgent::node_of(agent)?.try_cast().ok()
}

struct NodeTrader(ScriptBridge);

impl TraderHost for NodeTrader {
    fn can_trade(&self, other: &Agent) -> Result<(), Refusal> {
        let arguments = || vec![to_agent_node(other).to_variant()];
        self.0.veto(Hook::CanTrade, arguments)
    }

    fn announce(&self, event: TradeEvent) {
        match event {
            TradeEvent::Invited(by) => {
                // A handler of an earlier signal may have freed it.
                if let Some(by) = to_agent_node(&by) {
                    self.0.emit("invited", &[by.to_variant()]);
                }
            }
            TradeEvent::Began => self.0.emit("began", &[]),
            TradeEvent::Changed => self.0.emit("changed", &[]),
            TradeEvent::Ended(outcome) => self.0.emit("ended", &[outcome.0.to_variant()]),
        }
    }
}
