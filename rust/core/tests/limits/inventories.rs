//! The limits of an inventory's contents.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;

const NAME: &str = "hoard";

/// All that a save keeps of each item: it has its parent's position in place of ids.
fn without_ids(inventory: &Inventory) -> Vec<(Stack, Place, Rounds, Option<usize>)> {
    let items = snapshot(inventory).1;
    let ids = items.iter().map(|item| item.id);
    let positions: std::collections::HashMap<_, _> = ids.zip(0..).collect();
    let plain = |item: Item| {
        let parent = positions.get(&item.location.parent).copied();
        let rounds = item.rounds().clone();
        (item.stack, item.location.place, rounds, parent)
    };
    items.into_iter().map(plain).collect()
}

/// Fills an inventory while its player watches, has the player make the move that `fill` gives,
/// lets a second client join late, and then saves and loads it under the eyes of both.
#[track_caller]
fn works_everywhere(
    layout: Layout,
    definitions: &[&Definition],
    fill: impl FnOnce(&Inventory) -> (ItemId, Location),
) {
    let mut catalog = catalog();
    catalog.extend(definitions.iter().map(|&it| (it.id.clone(), it.clone())));
    let game = Game::new();
    let connect = || {
        let client = game.connect();
        client.definitions.0.replace(catalog.clone());
        client
    };
    let assert_mirrored = || {
        game.sync();
        for client in game.clients() {
            assert_eq!(client.errors(), []);
            // A failure must not print 100,000 items.
            let (replica, original) = (client.inventory(NAME), game.server.inventory(NAME));
            assert!(snapshot(&replica) == snapshot(&original));
        }
    };
    game.server.definitions.0.replace(catalog.clone());
    let player = connect();
    let hoard = game.server.add_player(NAME, layout, player.id);
    hoard.set_visibility(Visibility::All);
    game.sync();

    let (id, place) = fill(&hoard);
    assert_mirrored();
    let request = player.moving(NAME, id, NAME, place.clone());
    assert_eq!(game.ask(&player, NAME, request), Ok(()));
    assert_eq!(item(&player.inventory(NAME), id).location, place);
    connect();
    assert_mirrored();

    let before = without_ids(&hoard);
    let report = hoard.deserialize(&hoard.serialize().unwrap(), &catalog);
    assert_eq!(report.map(|it| (it.moved, it.overflow)), Ok((0, 0)));
    assert!(without_ids(&hoard) == before);
    assert_mirrored();
}

fn on_root_grid(grid: u16, corner: (u16, u16)) -> Location {
    Location::on_grid(ROOT, grid, corner, Rotation::NONE)
}

#[test]
fn the_most_items_work_everywhere() {
    let mut layout = grid(256, 256);
    layout.fittings.extra_grids = vec![GridSize::new(256, 256).unwrap()];
    works_everywhere(layout, &[], |hoard| {
        let first = put(hoard, &KEY, 1, cell(ROOT, 0, 0));
        hoard.add(&KEY, &Data::default(), u64::MAX).unwrap();
        assert_eq!(hoard.tree().len(), limits::ITEMS);
        (first, on_root_grid(1, (255, 255)))
    });
}

#[test]
fn the_last_of_the_most_cells_works_everywhere() {
    for (layout, (x, y)) in [
        (list(65_536), (65_535, 0)),
        (grid(65_536, 1), (65_535, 0)),
        (grid(1, 65_536), (0, 65_535)),
        (grid(256, 256), (255, 255)),
    ] {
        works_everywhere(layout, &[], |hoard| {
            (put(hoard, &KEY, 1, cell(ROOT, 0, 0)), cell(ROOT, x, y))
        });
    }
}

#[test]
fn the_last_of_the_most_grids_works_everywhere() {
    let last = limits::GRIDS as u16 - 1;
    let mut grids = vec![(1, 1); limits::GRIDS];
    grids[usize::from(last)] = (256, 256);
    let cabinet = define("cabinet", |it| it.container = Some(container(&grids)));
    let mut layout = list(1);
    layout.fittings.extra_grids = vec![GridSize::new(1, 1).unwrap(); limits::GRIDS];
    works_everywhere(layout, &[&cabinet], |hoard| {
        let cabinet = put(hoard, &cabinet, 1, on_root_grid(last + 1, (0, 0)));
        let place = Location::on_grid(cabinet, last, (255, 255), Rotation::NONE);
        (put(hoard, &KEY, 1, cell(ROOT, 0, 0)), place)
    });
}

#[test]
fn the_largest_shape_works_everywhere() {
    let edges = (0..64).flat_map(|step| [(step, 0), (0, step)]);
    let angle = define("angle", |it| {
        (it.size, it.cells) = (Some((64, 64)), edges.collect());
    });
    works_everywhere(grid(256, 256), &[&angle], |hoard| {
        let corner = Location::on_grid(ROOT, 0, (192, 192), Rotation::new(2));
        (put(hoard, &angle, 1, cell(ROOT, 0, 0)), corner)
    });
}

#[test]
fn the_deepest_nesting_works_everywhere() {
    works_everywhere(list(2), &[], |hoard| {
        let outermost = put(hoard, &SAFE, 1, cell(ROOT, 0, 0));
        let nest = |parent, _| put(hoard, &SAFE, 1, cell(parent, 0, 0));
        let innermost = (2..limits::NESTING).fold(outermost, nest);
        put(hoard, &MAGAZINE, 1, cell(innermost, 0, 0));
        put(hoard, &ROUND, 10, cell(innermost, 0, 0));
        (outermost, cell(ROOT, 1, 0))
    });
}

#[test]
fn the_largest_stack_works_everywhere() {
    let dust = define("dust", |it| (it.max_stack, it.weight) = (i64::MAX, 1.0));
    works_everywhere(list(2), &[&dust], |hoard| {
        let heap = put(hoard, &dust, limits::STACK.into(), cell(ROOT, 0, 0));
        (heap, cell(ROOT, 1, 0))
    });
}

#[test]
fn the_largest_and_deepest_data_works_everywhere() {
    let deep = |size| {
        let wrap = |inner, _| Value::Array(Elements(vec![inner]));
        let value = (1..limits::DATA_LEVELS).fold(Value::PackedByteArray(vec![255; size]), wrap);
        Data::new(&Entries(vec![(Value::Null, value)]))
    };
    assert_eq!(deep(100 * limits::DATA_BYTES), Err(DataError::TooLarge));
    let largest = (0..limits::DATA_BYTES).rev().find_map(|it| deep(it).ok());
    works_everywhere(list(2), &[], |hoard| {
        let key = put(hoard, &KEY, 1, cell(ROOT, 0, 0));
        hoard.set_data(key, largest.unwrap()).unwrap();
        (key, cell(ROOT, 1, 0))
    });
}
