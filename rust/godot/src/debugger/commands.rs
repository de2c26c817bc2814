//! Giving and removing items, by the same rules as the game's own calls.

use godot::prelude::*;
use ns_backpack_core::{Catalog, Data, Inventory, Refusal};

use super::inventories::DebuggedInventory;
use crate::convert::{to_id, to_units};
use crate::inventory::NodeHost;
use crate::items::catalog::ProjectCatalog;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("That inventory is no longer in the game.")]
    Gone,
    #[error("Only the server can change this inventory. Use the server's session.")]
    NotAuthority,
    #[error("The game has no item with the id \"{0}\".")]
    UnknownKind(String),
    #[error("Gave {0} of {1} {2}. The others do not fit, or a rule keeps them out.")]
    LeftOver(u64, u64, String),
    #[error("It was refused: {0}")]
    Refused(#[from] Refusal),
}

/// What to tell the developer.
pub type CommandResult = Result<String, CommandError>;

pub fn check_authority(inventory: &Inventory) -> Result<(), CommandError> {
    inventory.check_writable().map_err(|refusal| match refusal {
        Refusal::NotAuthority => CommandError::NotAuthority,
        _ => CommandError::Gone,
    })
}

fn find_writable(node: i64) -> Result<Inventory, CommandError> {
    let id = InstanceId::try_from_i64(node);
    let mut all = DebuggedInventory::all().into_iter();
    let found = all.find(|it| Some(it.node.instance_id()) == id);
    let inventory = found.ok_or(CommandError::Gone)?.inventory;
    check_authority(&inventory)?;
    Ok(NodeHost::run_postponed(inventory))
}

pub fn give(node: i64, kind: &str, quantity: i64) -> CommandResult {
    let (inventory, asked) = (find_writable(node)?, to_units(quantity));
    let definition = ProjectCatalog.find(kind);
    let definition = definition.ok_or_else(|| CommandError::UnknownKind(kind.to_owned()))?;
    match inventory.add(&definition, &Data::default(), asked)? {
        given if given == asked => Ok(format!("Gave {given} {kind}.")),
        given => Err(CommandError::LeftOver(given, asked, kind.to_owned())),
    }
}

/// Removes at most `quantity` of one stack.
pub fn remove(node: i64, item: i64, quantity: i64) -> CommandResult {
    let (inventory, id) = (find_writable(node)?, to_id(item));
    let stack = inventory.tree().item(id).map(|it| it.stack.clone());
    let stack = stack.ok_or(Refusal::NotFound)?;
    let units = to_units(quantity).min(stack.quantity.units());
    inventory.remove_quantity(id, units)?;
    Ok(format!("Removed {units} {}.", stack.definition.id))
}
