//! The tree calls for saves as text.

use godot::prelude::*;
use ns_backpack_core::{Catalog, SaveError, Waiting};

use super::{NodeHost, NsInventory, registry};
use crate::convert::{data_to_godot, from_name, to_long_text};
use crate::items::catalog::ProjectCatalog;
use crate::items::resource_of;
use crate::report::Report;
use crate::values::NsLoadReport;

#[godot_api(secondary)]
impl NsInventory {
    /// The contents and the overflow list as RON text. It is empty, with an error, if a definition
    /// has no id. It has no unknown items, and a predicted inventory gives the text of its `original`.
    #[func(gd_self)]
    fn serialize(this: Gd<Self>) -> GString {
        // The text of an empty inventory could be written over a real save.
        let Some(inventory) = registry::find(&this).map(NodeHost::run_postponed) else {
            return GString::new();
        };
        GString::from(&inventory.accept(inventory.serialize()).unwrap_or_default())
    }

    /// Replaces the contents with those of `text`, with fresh ids and without asking hooks. What has
    /// no place or no definition waits in the overflow list. A text that cannot be read changes
    /// nothing.
    #[func(gd_self)]
    fn deserialize(this: Gd<Self>, text: GString) -> Gd<NsLoadReport> {
        let inventory = Self::core(&this);
        let result = inventory.deserialize(&to_long_text(&text), &ProjectCatalog);
        if let Err(SaveError::Refused(refusal)) = result {
            inventory.code::<()>(Err(refusal));
        }
        NsLoadReport::of(result.map(Some))
    }

    /// The saved items that wait for a place or a definition. Each has the keys `id` (its
    /// definition's), `definition` (null if unknown), `quantity`, `data`, and `rounds`, a list of
    /// entries with the first four.
    #[func(gd_self)]
    fn get_overflow(this: Gd<Self>) -> Array<VarDictionary> {
        let overflow = Self::core(&this).tree().overflow().clone();
        let entries = overflow.iter().map(|(item, rounds)| {
            let (mut entry, rounds) = (describe(item), rounds.into_iter().map(describe));
            entry.set("rounds", &rounds.collect::<Array<_>>());
            entry
        });
        entries.collect()
    }

    /// Places what it can of the overflow list. Returns the number of items that still wait.
    #[func(gd_self)]
    fn reclaim_overflow(this: Gd<Self>) -> i64 {
        let inventory = Self::core(&this);
        match inventory.reclaim_overflow(&ProjectCatalog) {
            Err(SaveError::Refused(refusal)) => drop(inventory.code::<()>(Err(refusal))),
            result => drop(inventory.accept(result)),
        }
        inventory.tree().overflow().len() as i64
    }
}

fn describe(waiting: Waiting) -> VarDictionary {
    let definition = ProjectCatalog.find(waiting.definition);
    vdict! {
        "id" => &from_name(waiting.definition),
        "definition" => &definition.as_ref().and_then(resource_of).to_variant(),
        "quantity" => waiting.quantity.get(),
        "data" => &data_to_godot(waiting.data),
    }
}
