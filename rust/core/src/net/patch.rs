//! The difference between two states of some items, in a few bytes.

use serde::{Deserialize, Serialize};

use super::NetError;
use super::protocol::{new_buffer, read_all, write};
use super::wire_item::{DefinitionRef, Packer, Unpacker, WireItem, WirePlace};
use crate::item::{Catalog, Item, ItemId, Quantity, Rotation, StateDiff};
use crate::tree::{Edit, OwnDiff, Tree};

#[derive(Serialize, Deserialize)]
enum Step {
    Define(DefinitionRef),
    Put(ItemId, Rotation, WireItem),
    Move(ItemId, Rotation, WirePlace),
    Count(ItemId, Quantity),
    Remove(ItemId),
    State(ItemId, StateDiff),
    OwnState(OwnDiff),
}

/// Encodes pairs of an item before and after, in the order of their ids. It is empty if none of them differ.
pub(super) fn encode_patch<'a>(
    changes: impl Iterator<Item = (Option<&'a Item>, Option<&'a Item>)>,
) -> Result<Vec<u8>, NetError> {
    let (mut bytes, mut packer) = (new_buffer(), Packer::default());
    for pair in changes {
        match pair {
            (None, None) => {}
            (Some(old), None) => write(&mut bytes, &Step::Remove(old.id)),
            (Some(old), Some(new))
                if (old.definition(), old.uid) == (new.definition(), new.uid) =>
            {
                if old.location != new.location {
                    let place = WirePlace::new(&new.location);
                    write(
                        &mut bytes,
                        &Step::Move(new.id, new.location.rotation(), place),
                    );
                }
                if old.quantity() != new.quantity() {
                    write(&mut bytes, &Step::Count(new.id, new.quantity()));
                }
                if old.stack.state != new.stack.state {
                    let diff = packer.diff(&old.stack.state, &new.stack.state)?;
                    write_references(&mut bytes, &mut packer);
                    write(&mut bytes, &Step::State(new.id, diff));
                }
            }
            (_, Some(new)) => {
                let wire = packer.pack(new)?;
                write_references(&mut bytes, &mut packer);
                write(
                    &mut bytes,
                    &Step::Put(new.id, new.location.rotation(), wire),
                );
            }
        }
    }
    Ok(bytes)
}

/// Adds the inventory's own state to a patch.
pub(super) fn write_own_state(bytes: &mut Vec<u8>, diff: OwnDiff) {
    write(bytes, &Step::OwnState(diff));
}

fn write_references(bytes: &mut Vec<u8>, packer: &mut Packer) {
    for reference in packer.references.drain(..) {
        write(bytes, &Step::Define(reference));
    }
}

/// The edit that a patch makes to `tree`.
pub(super) fn decode_patch(
    bytes: &[u8],
    tree: &Tree,
    catalog: &dyn Catalog,
) -> Result<Edit, NetError> {
    let (mut unpacker, mut edit) = (Unpacker::default(), Edit::default());
    let items = &mut edit.items;
    for step in read_all(bytes) {
        let present = |id| {
            let patched = items.last().filter(|(last, _)| *last == id);
            let item = patched.map_or_else(|| tree.item(id), |(_, item)| item.as_ref());
            item.ok_or(NetError::Malformed)
        };
        let (id, item) = match step? {
            Step::Define(reference) => {
                unpacker.definitions.push(reference.resolve(catalog)?);
                continue;
            }
            Step::Put(id, turn, wire) => (id, Some(unpacker.unpack(wire, id, turn)?)),
            Step::Move(id, turn, place) => (id, Some(present(id)?.moved_to(place.location(turn)))),
            Step::Count(id, quantity) => (id, Some(present(id)?.with_quantity(quantity))),
            Step::Remove(id) => (id, None),
            Step::OwnState(diff) => {
                let fields = tree.own_state().patched(diff);
                edit.own_state = Some(fields.ok_or(NetError::Malformed)?.into());
                continue;
            }
            Step::State(id, diff) => {
                let mut item = present(id)?.clone();
                let state =
                    item.stack
                        .state
                        .patched(diff, &item.stack.definition, &unpacker.definitions);
                item.stack.state = state.ok_or(NetError::Malformed)?;
                (id, Some(item))
            }
        };
        match items.last_mut() {
            _ if !id.is_item() => return Err(NetError::Malformed),
            Some((last, _)) if *last > id => return Err(NetError::Malformed),
            Some((last, patched)) if *last == id => *patched = item,
            _ => items.push((id, item)),
        }
    }
    Ok(edit)
}
