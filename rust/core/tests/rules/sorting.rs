//! Sorting the grids of one parent.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn each_mode_has_its_order_and_ignores_case() {
    let shelf = scripted(list(4));
    let wares = [
        ("c", "Food", 2),
        ("B", "arms", 1),
        ("a", "food", 1),
        ("D", "Arms", 3),
    ];
    for (id, (name, category, width)) in ["z", "y", "x", "w"].into_iter().zip(wares) {
        let ware = define(id, |draft| {
            (draft.display_name, draft.category) = (name.into(), category.into());
            draft.size = Some((width, 1));
        });
        add(&shelf, &ware, 1).unwrap();
    }
    let orders = [
        (SortMode::Name, "abcd"),
        (SortMode::Type, "bdac"),
        (SortMode::Size, "dcba"),
    ];
    for (mode, order) in orders {
        shelf.sort(ROOT, mode).unwrap();
        let items = snapshot(&shelf).1.into_iter();
        assert_eq!(
            items
                .map(|it| it.definition().sort_name.clone())
                .collect::<String>(),
            order
        );
        assert_eq!(heard(&shelf, || shelf.sort(ROOT, mode)), [""; 0]);
    }
}

#[test]
fn a_sort_runs_over_all_grids_of_the_parent_and_turns_what_must_be_turned() {
    let player = scripted(body());
    let stick = define("stick", |draft| draft.size = Some((2, 1)));
    let rig = put(&player, &RIG, 1, worn("rig"));
    let at = |grid, y, turns| Location::on_grid(rig, grid, (0, y), Rotation::new(turns));
    let key = put(&player, &KEY, 1, at(0, 1, 1));
    let stick = put(&player, &stick, 1, at(2, 0, 0));
    player.sort(rig, SortMode::Size).unwrap();
    assert_eq!(
        [stick, key].map(|id| place_of(&player, id)),
        [at(0, 0, 1), at(1, 0, 0)]
    );
    refused(Invalid, &[&player], || player.sort(key, SortMode::Size));
}

#[test]
fn an_order_that_does_not_fit_moves_nothing() {
    let chest = scripted(grid(3, 2));
    let wall = define("wall", |draft| draft.size = Some((2, 2)));
    put(&chest, &wall, 1, cell(ROOT, 0, 0));
    add(&chest, &KEY, 2).unwrap();
    refused(NoRoom, &[&chest], || chest.sort(ROOT, SortMode::Name));
}

#[test]
fn a_sort_goes_around_worn_items_pinned_items_and_vetoed_places() {
    let player = scripted(body());
    let crown = put(&player, &CURSED_CROWN, 1, worn("head"));
    let [nail, key, coin] =
        [(&NAIL, 0), (&KEY, 1), (&COIN, 3)].map(|(it, x)| put(&player, it, 1, cell(ROOT, x, 0)));
    script(&player).on_leave(move |item| item.id != key);
    script(&player).on_accept(|_, slot| slot != 2);
    player.sort(ROOT, SortMode::Name).unwrap();
    assert_eq!(
        [crown, coin, key, nail].map(|id| place_of(&player, id)),
        [
            worn("head"),
            cell(ROOT, 0, 0),
            cell(ROOT, 1, 0),
            cell(ROOT, 3, 0)
        ]
    );
}
