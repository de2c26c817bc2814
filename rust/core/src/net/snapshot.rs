//! The whole state of an inventory, which replaces whatever a replica had.

use serde::{Deserialize, Serialize};

use super::NetError;
use super::protocol::{encode, read};
use super::wire_item::{DefinitionRef, Packer, Unpacker, WireItem};
use crate::access::Sight;
use crate::item::{Catalog, Item, ItemId, Rotation};
use crate::tree::{Edit, Fittings, Layout, Overflow, OwnFields, Slots, Tree};

const ROTATIONS_PER_BYTE: usize = 4;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    sight: Sight,
    slot_count: u32,
    width: Option<u32>,
    fittings: Fittings,
    overflow: Overflow,
    own_state: Option<Box<OwnFields>>,
    references: Vec<DefinitionRef>,
    /// By id, each with the step from the id before it.
    items: Vec<(u64, WireItem)>,
    rotations: Vec<u8>,
}

/// `items` are those of `tree` that the peer may see, as it may see them.
pub(super) fn encode_snapshot<'a>(
    tree: &Tree,
    sight: Sight,
    items: impl Iterator<Item = &'a Item>,
) -> Result<Vec<u8>, NetError> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable_by_key(|item| item.id);

    let mut packer = Packer::default();
    let mut packed = Vec::with_capacity(items.len());
    let mut rotations = vec![0; items.len().div_ceil(ROTATIONS_PER_BYTE)];
    let mut previous = 0;
    for (index, item) in items.into_iter().enumerate() {
        packed.push((item.id.get() - previous, packer.pack(item)?));
        previous = item.id.get();
        rotations[index / ROTATIONS_PER_BYTE] |= item.location.rotation().turns() << shift(index);
    }
    let Layout { slots, fittings } = tree.layout().clone();
    Ok(encode(&Snapshot {
        sight,
        slot_count: slots.count() as u32,
        width: slots.width(),
        fittings,
        overflow: if sight == Sight::Full {
            tree.overflow().clone()
        } else {
            Overflow::default()
        },
        own_state: (sight != Sight::Outward && !tree.own_state().is_blank())
            .then(|| Box::new(tree.own_state().public())),
        references: packer.references,
        items: packed,
        rotations,
    }))
}

/// The edit that makes `tree` equal to the snapshot, and how much of the inventory that is.
pub(super) fn decode_snapshot(
    mut bytes: &[u8],
    tree: &Tree,
    catalog: &dyn Catalog,
) -> Result<(Edit, Sight), NetError> {
    let snapshot: Snapshot = read(&mut bytes)?;
    let slots = Slots::new(snapshot.slot_count.into(), snapshot.width.map(i64::from));
    let layout = Layout {
        slots: slots.map_err(|_| NetError::Malformed)?,
        fittings: snapshot.fittings,
    };
    let references = snapshot
        .references
        .into_iter()
        .map(|reference| reference.resolve(catalog));
    let mut unpacker = Unpacker::default();
    unpacker.definitions = references.collect::<Result<_, _>>()?;

    let mut items = Vec::with_capacity(snapshot.items.len());
    let mut id = 0_u64;
    for (index, (step, wire)) in snapshot.items.into_iter().enumerate() {
        let next = id.checked_add(step).filter(|next| *next > id);
        let next = next.filter(|next| ItemId::new(*next).is_item());
        id = next.ok_or(NetError::Malformed)?;
        let byte = snapshot.rotations.get(index / ROTATIONS_PER_BYTE);
        let rotation = Rotation::from(byte.ok_or(NetError::Malformed)? >> shift(index));
        items.push(unpacker.unpack(wire, ItemId::new(id), rotation)?);
    }
    let mut edit = Edit::replacing(tree, layout, items);
    edit.overflow = Some(snapshot.overflow);
    edit.own_state = Some((*snapshot.own_state.unwrap_or_default()).into());
    Ok((edit, snapshot.sight))
}

fn shift(index: usize) -> usize {
    index % ROTATIONS_PER_BYTE * 2
}
