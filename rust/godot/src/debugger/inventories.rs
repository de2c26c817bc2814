//! The inventories of this process, and the items of one.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Item, ItemId, PeerId, Place, Role};

use super::row::{DebugRow, RowTone, rest_row};
use crate::convert::{data_to_godot, from_id};
use crate::inventory::{self, NodeHost, NsItem};
use crate::items::display_name;
use crate::net::Hub;

const MOST_ITEMS: usize = 1_000;

pub struct DebuggedInventory {
    pub node: Gd<Node>,
    pub inventory: Inventory,
}

pub fn describe_peer(peer: PeerId) -> String {
    match peer {
        PeerId::SERVER => "server".to_owned(),
        PeerId(id) => format!("client {id}"),
    }
}

pub fn path_of(node: &Gd<Node>) -> String {
    match node.is_inside_tree() {
        true => node.get_path().to_string().replacen("/root/", "", 1),
        false => format!("{} (outside the tree)", node.get_name()),
    }
}

impl DebuggedInventory {
    /// Looking at them rolls no loot, and runs none of the game's code.
    pub fn all() -> Vec<Self> {
        let with_node = |inventory: Inventory| {
            let node = NodeHost::of(&inventory)?.node()?;
            Some(Self { node, inventory })
        };
        let all = inventory::all_of_main_thread().into_iter();
        all.filter_map(with_node).collect()
    }

    pub fn key(&self) -> i64 {
        self.node.instance_id().to_i64()
    }

    pub fn row(&self, path: String) -> DebugRow {
        let Self { node, inventory } = self;
        let hub = node.is_inside_tree().then(|| Hub::of(node)).flatten();
        let peer = hub.map(|hub| match (hub.role(), hub.local_peer()) {
            (Role::Dropped, _) | (_, None) => "not connected".to_owned(),
            (_, Some(peer)) => describe_peer(peer),
        });
        let (tone, state) = self.state();
        let count = inventory.tree().len().to_string();
        DebugRow {
            key: self.key(),
            tone,
            cells: vec![path, peer.unwrap_or_default(), count, state],
            ..DebugRow::default()
        }
    }

    fn state(&self) -> (RowTone, String) {
        let inventory = &self.inventory;
        let has_postponed = NodeHost::of(inventory).is_some_and(NodeHost::has_postponed);
        let waits = [
            (!inventory.is_synced(), "not synced"),
            (!inventory.is_ready(), "waits for its save"),
            (has_postponed, "loot not rolled yet"),
            (!inventory.tree().overflow().is_empty(), "has overflow"),
        ];
        let waits = waits.into_iter().filter(|(holds, _)| *holds);
        let mut parts: Vec<_> = waits.map(|(_, text)| text.to_owned()).collect();
        let tone = match parts.is_empty() {
            true => RowTone::Plain,
            false => RowTone::Waiting,
        };
        parts.extend((!inventory.is_replicated()).then(|| "not replicated".to_owned()));
        for owner in inventory.owners() {
            let life = if owner.is_alive() {
                ""
            } else {
                ", who is dead"
            };
            parts.push(format!("owned by {}{life}", describe_peer(owner.peer())));
        }
        let own_data = data_to_godot(inventory.tree().own_data());
        parts.extend((!own_data.is_empty()).then(|| own_data.to_variant().to_string()));
        (tone, parts.join(", "))
    }

    /// Each comes after the item that holds it.
    pub fn item_rows(&self) -> Vec<DebugRow> {
        let tree = self.inventory.tree();
        let items = tree.contents(ItemId::ROOT).into_iter().take(MOST_ITEMS);
        let (items, count): (Vec<_>, _) = (items.cloned().collect(), tree.len());
        drop(tree);
        let mut rows: Vec<_> = items.iter().map(|it| self.item_row(it)).collect();
        rows.extend(rest_row(count - items.len()));
        rows
    }

    fn item_row(&self, item: &Item) -> DebugRow {
        let place = match &item.location.place {
            Place::Slot(name) => format!("slot {name}"),
            Place::Grid(spot) => format!("grid {} at {}, {}", spot.grid, spot.x, spot.y),
        };
        let id = from_id(item.id);
        DebugRow {
            key: id,
            parent: from_id(item.location.parent),
            tone: RowTone::Plain,
            cells: vec![
                display_name(&item.stack).to_string(),
                item.stack.quantity.get().to_string(),
                item.definition().id.to_string(),
                place,
                self.item_state(item),
                id.to_string(),
            ],
        }
    }

    fn item_state(&self, item: &Item) -> String {
        let (stack, copy) = (&item.stack, NsItem::of(&self.inventory, item));
        let freshness = stack.spoils_at().map(|_| copy.bind().get_freshness());
        let turns = item.location.rotation().turns();
        let rounds = item.rounds().runs();
        let data = data_to_godot(&stack.full_data());
        let parts = [
            (turns != 0).then(|| format!("turned {}°", u32::from(turns) * 90)),
            stack.is_pinned().then(|| "pinned".to_owned()),
            stack.is_folded().then(|| "folded".to_owned()),
            stack.durability().map(|it| format!("durability {it:.1}")),
            freshness.map(|it| format!("{:.0}% fresh", it * 100.0)),
            stack.rarity().map(|it| format!("rarity {it}")),
            (!data.is_empty()).then(|| data.to_variant().to_string()),
        ];
        let affixes = stack.affixes().iter().map(|it| format!("affix {}", it.id));
        let rounds =
            (rounds.iter()).map(|it| format!("{} {} loaded", it.quantity.get(), it.definition.id));
        let parts = parts.into_iter().flatten().chain(affixes).chain(rounds);
        parts.collect::<Vec<_>>().join(", ")
    }
}
