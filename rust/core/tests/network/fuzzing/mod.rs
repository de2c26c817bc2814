//! The bodies of the fuzz targets in `rust/fuzz`. Each module has `run`, which panics if an
//! input does harm, and `seeds`, which are sound inputs to start from.

pub mod loadouts;
mod market;
pub mod requests;
pub mod saves;
pub mod updates;

use ns_backpack_core::*;

use crate::common::*;

/// An input is a row of parts, each after two bytes that give its length.
fn parts(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = input.split_first_chunk()?;
        let part;
        (part, input) = rest.split_at(rest.len().min(u16::from_le_bytes(*length).into()));
        Some(part)
    })
}

fn join<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Vec<u8> {
    let framed = |part: T| [&(part.as_ref().len() as u16).to_le_bytes(), part.as_ref()].concat();
    parts.into_iter().flat_map(framed).collect()
}

/// The items that [`equip`] makes.
struct Kit {
    pack: ItemId,
    rifle: ItemId,
    magazine: ItemId,
    coins: ItemId,
}

/// Fills a [`body`] with items of every sort: worn, mounted, nested, loaded, turned, and with data.
fn equip(body: &Inventory) -> Kit {
    let pack = put(body, &PACK, 1, worn("pack"));
    let rifle = put(body, &RIFLE, 1, Location::in_slot(pack, "weapon"));
    let magazine = put(body, &MAGAZINE, 1, cell(pack, 0, 0));
    put(body, &ROUND, 3, cell(pack, 0, 0));
    put(body, &TRACER, 2, cell(pack, 0, 0));
    let hook = put(body, &HOOK, 2, cell(pack, 1, 1).turned(Rotation::new(2)));
    body.set_data(hook, rich_data()).unwrap();
    Kit {
        pack,
        rifle,
        magazine,
        coins: put(body, &COIN, 40, cell(ROOT, 0, 0)),
    }
}

fn rich_data() -> Data {
    let numbers = Elements(vec![Value::Float(0.5), Value::Float(f64::INFINITY)]);
    let inner = Entries(vec![(Value::Vector2i(1, -2), Value::Null)]);
    let entries = vec![
        (Value::String("a\"é".into()), Value::Dictionary(inner)),
        (Value::Int(7), Value::TypedArray(Kind::Float, numbers)),
    ];
    Data::new(&Entries(entries)).unwrap()
}
