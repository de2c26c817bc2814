//! All that the tab shows at one moment.

use std::cmp::Reverse;

use godot::prelude::*;
use ns_backpack_core::{Answer, Details, Outcome, Refusal, SaveStatus, Saver};

use super::commands::check_authority;
use super::inventories::{DebuggedInventory, describe_peer, path_of};
use super::row::{DebugRow, RowTone, pack, rest_row};
use crate::agent::request_log::{self, LoggedRequest};
use crate::convert::from_text;
use crate::inventory::NodeHost;
use crate::save;

const MOST_ROWS: usize = 500;

/// `selected` is the node whose items are wanted. `filter` is a part of the listed nodes' paths.
pub fn view(selected: i64, filter: &str) -> VarDictionary {
    let (all, filter) = (DebuggedInventory::all(), filter.to_lowercase());
    let chosen = all.iter().find(|it| it.key() == selected);
    let refusal = chosen.and_then(|it| check_authority(&it.inventory).err());

    let mut listed: Vec<_> = all.iter().map(|it| (path_of(&it.node), it)).collect();
    listed.retain(|(path, _)| path.to_lowercase().contains(&filter));
    // Players come first, before a level's thousand chests.
    listed.sort_by_cached_key(|(path, it)| (it.inventory.owners().is_empty(), path.clone()));
    let rest = rest_row(listed.len().saturating_sub(MOST_ROWS));
    let inventories = listed
        .into_iter()
        .take(MOST_ROWS)
        .map(|(path, it)| it.row(path));

    let mut saves: Vec<_> = save::savers().iter().filter_map(save_row).collect();
    saves.sort_by_key(|it| Reverse(it.tone));
    let waiting = saves.iter().filter(|it| it.tone != RowTone::Plain).count();
    let other_saves = rest_row(saves.len().saturating_sub(MOST_ROWS));
    vdict! {
        "selected" => chosen.map_or(0, DebuggedInventory::key),
        "refusal" => &from_text(&refusal.map(|it| it.to_string()).unwrap_or_default()),
        "inventories" => &pack(inventories.chain(rest)),
        "items" => &pack(chosen.map(DebuggedInventory::item_rows).unwrap_or_default()),
        "requests" => &pack(request_log::list().into_iter().map(request_row)),
        "saves" => &pack(saves.into_iter().take(MOST_ROWS).chain(other_saves)),
        "waiting_saves" => waiting as i64,
    }
}

fn request_row(request: LoggedRequest) -> DebugRow {
    let (_, sender, number) = request.key;
    let (tone, answer) = match request.answer {
        None => (RowTone::Waiting, "waiting".to_owned()),
        Some(answer) if answer.outcome == Outcome::OK => (RowTone::Plain, describe_success(answer)),
        Some(Answer { outcome, .. }) => {
            let code = outcome.0;
            let known = Refusal::ALL.iter().find(|it| it.code() == code);
            let text = known.map_or_else(|| format!("code {code}"), |it| format!("{code}: {it}"));
            (RowTone::Wrong, text)
        }
    };
    DebugRow {
        key: request.serial,
        parent: 0,
        tone,
        cells: vec![
            format!("{:.1} s", request.time.as_secs_f64()),
            sender.map_or_else(|| "here".to_owned(), describe_peer),
            format!("{} #{}", request.agent, number.0),
            request.text,
            request.items,
            answer,
        ],
    }
}

fn describe_success(answer: Answer) -> String {
    match answer.details {
        Some(Details::Moved(units)) => format!("OK, moved {units}"),
        Some(Details::Price(money)) => format!("OK, for {money}"),
        Some(Details::Ordered(order)) => format!("OK, order {order}"),
        _ => "OK".to_owned(),
    }
}

/// The game's own values have a saver too, and no node.
fn save_row(saver: &Saver) -> Option<DebugRow> {
    let node = NodeHost::of(saver.inventory())?.node()?;
    let (key, status) = saver.status();
    let tone = match status {
        SaveStatus::Failed(_) | SaveStatus::Unreadable => RowTone::Wrong,
        SaveStatus::Loading | SaveStatus::Unwritten => RowTone::Waiting,
        _ => RowTone::Plain,
    };
    Some(DebugRow {
        key: node.instance_id().to_i64(),
        parent: 0,
        tone,
        cells: vec![key, path_of(&node), status.to_string()],
    })
}
