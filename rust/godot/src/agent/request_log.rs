//! The last requests with their answers, for the debugger. Nothing is kept until that starts it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use godot::prelude::*;
use ns_backpack_core::{Answer, Inventory, PeerId, Request, RequestNumber};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;

use crate::engine::now;
use crate::hooks::ScriptBridge;
use crate::inventory::NodeHost;

const KEPT: usize = 200;
/// A peer chooses how long its request is.
const KEPT_CHARACTERS: usize = 400;

/// An agent's node, the client that sent the request if it was not made here, and its number there.
pub type RequestKey = (Option<InstanceId>, Option<PeerId>, RequestNumber);

#[derive(Clone)]
pub struct LoggedRequest {
    /// Counts from 1.
    pub serial: i64,
    pub key: RequestKey,
    pub time: Duration,
    pub agent: String,
    /// Such as `Transfer(source: "Chest", id: 3, target: "Bag")`.
    pub text: String,
    /// The kinds of the items that it names.
    pub items: String,
    pub answer: Option<Answer>,
}

thread_local!(static LOG: RefCell<Option<VecDeque<LoggedRequest>>> = const { RefCell::new(None) });

pub fn start() {
    LOG.set(Some(VecDeque::new()));
}

/// The newest first.
pub fn list() -> Vec<LoggedRequest> {
    LOG.with_borrow(|log| log.iter().flatten().rev().cloned().collect())
}

/// `None` while the log is off.
fn key_of(
    agent: &ScriptBridge,
    sender: Option<PeerId>,
    number: RequestNumber,
) -> Option<RequestKey> {
    let is_on = LOG.with_borrow(Option::is_some);
    is_on.then(|| (agent.node().map(|it| it.instance_id()), sender, number))
}

pub(super) fn add_request(
    agent: &ScriptBridge,
    sender: Option<PeerId>,
    number: RequestNumber,
    request: &Request<Inventory>,
) {
    let Some(key) = key_of(agent, sender, number) else {
        return;
    };
    let (ids, items) = (request.item_ids(), RefCell::new(Vec::new()));
    let named = request.clone().rename(|inventory| {
        let tree = inventory.tree();
        let found = ids.iter().filter_map(|id| tree.item(*id));
        let kinds = found.map(|it| (it.id, it.definition().id.to_string()));
        items.borrow_mut().extend(kinds);
        Some(short_name(
            NodeHost::of(&inventory).and_then(NodeHost::node),
        ))
    });
    let mut items = items.take();
    items.sort();
    items.dedup();
    let items: Vec<_> = items.into_iter().map(|(_, kind)| kind).collect();
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    let options = ron::Options::default().with_default_extension(extensions);
    let text = options.to_string_pretty(&named, PrettyConfig::new().depth_limit(0));
    add(key, &text.unwrap_or_default(), items.join(", "));
}

pub(super) fn add_answer(
    agent: &ScriptBridge,
    sender: Option<PeerId>,
    number: RequestNumber,
    answer: Answer,
) {
    let Some(key) = key_of(agent, sender, number) else {
        return;
    };
    let fill_in = || {
        LOG.with_borrow_mut(|log| {
            let mut waiting = log.iter_mut().flatten().filter(|it| it.answer.is_none());
            waiting.rfind(|it| it.key == key)?.answer = Some(answer);
            Some(())
        })
    };
    if fill_in().is_none() {
        add(
            key,
            "(its arguments were not valid, or it is no longer listed)",
            String::new(),
        );
        fill_in();
    }
}

fn add(key: RequestKey, text: &str, items: String) {
    let agent = short_name(key.0.and_then(|id| Gd::try_from_instance_id(id).ok()));
    LOG.with_borrow_mut(|log| {
        let Some(log) = log else {
            return;
        };
        log.push_back(LoggedRequest {
            serial: log.back().map_or(1, |last| last.serial + 1),
            key,
            time: now(),
            agent,
            text: text.chars().take(KEPT_CHARACTERS).collect(),
            items,
            answer: None,
        });
        log.drain(..log.len().saturating_sub(KEPT));
    });
}

/// With its parent's name, since every player's backpack has the same one.
fn short_name(node: Option<Gd<Node>>) -> String {
    let parent = node.as_ref().and_then(|it| it.get_parent());
    let names = parent
        .into_iter()
        .chain(node)
        .map(|it| it.get_name().to_string());
    names.collect::<Vec<_>>().join("/")
}
