//! The game's vetoes, and who may change an inventory.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn a_vetoed_key_leaves_its_cell_free_for_a_coin() {
    let chest = scripted(grid(2, 2));
    script(&chest).on_enter(|portion, _| portion.stack.definition != *KEY);
    refused(NotAllowed, &[&chest], || {
        chest.add_at(stack(&KEY, 1), &cell(ROOT, 0, 0))
    });
    refused(NotAllowed, &[&chest], || add(&chest, &KEY, 1));
    put(&chest, &COIN, 1, cell(ROOT, 0, 0));
    assert_eq!(inside(&chest, ROOT), ["1 coin"]);
}

#[test]
fn the_slot_veto_holds_for_tree_calls_previews_and_top_ups() {
    let bag = scripted(list(2));
    put(&bag, &COIN, 1, cell(ROOT, 0, 0));
    script(&bag).on_accept(|_, slot| slot != 0);
    assert_eq!(
        bag.check_add(stack(&COIN, 1), &cell(ROOT, 0, 0)),
        Err(NotAllowed)
    );
    assert_eq!(add(&bag, &COIN, 500), Ok(99));
    assert_eq!(inside(&bag, ROOT), ["1 coin", "99 coin"]);
}

#[test]
fn a_container_cannot_smuggle_its_contents_in_or_out() {
    let (player, chest) = (scripted(list(2)), scripted(list(1)));
    let safe = put(&player, &SAFE, 1, cell(ROOT, 0, 0));
    let key = put(&player, &KEY, 1, cell(safe, 0, 0));
    script(&chest).on_enter(|portion, _| portion.stack.definition != *KEY);
    refused(NotAllowed, &[&player, &chest], || {
        player.transfer(safe, None, &chest)
    });

    script(&chest).on_enter(|_, _| true);
    script(&player).on_leave(move |item| item.id != key);
    refused(NotAllowed, &[&player, &chest], || {
        player.transfer(safe, None, &chest)
    });
    refused(NotAllowed, &[&player], || player.remove(safe));
    shift(&player, safe, cell(ROOT, 1, 0)).unwrap();
}

#[test]
fn the_stack_hook_rules_slot_calls_but_not_tree_calls() {
    let bag = scripted(list(1));
    put(&bag, &COIN, 1, cell(ROOT, 0, 0));
    script(&bag).on_stack(|_| false);
    refused(NoRoom, &[&bag], || bag.add_to_slots(&COIN, 1));
    assert_eq!(add(&bag, &COIN, 1), Ok(1));
}

#[test]
fn a_hook_may_read_but_can_change_no_inventory() {
    let (bag, other) = (scripted(list(1)), scripted(list(1)));
    script(&bag).on_enter({
        let other = other.clone();
        move |_, _| other.tree().is_empty() && add(&other, &KEY, 1) == Err(Busy)
    });
    assert_eq!(bag.check_add(stack(&COIN, 1), &cell(ROOT, 0, 0)), Ok(()));
    assert_eq!(add(&bag, &COIN, 1), Ok(1));
    assert_eq!(add(&other, &KEY, 1), Ok(1));
}

#[test]
fn an_inventory_that_is_being_read_is_busy() {
    let (bag, chest) = (scripted(list(1)), scripted(list(1)));
    let key = put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    for read in [&bag, &chest] {
        let _reading = read.tree();
        refused(Busy, &[&bag, &chest], || bag.transfer(key, None, &chest));
    }
}

#[test]
fn a_client_can_preview_but_not_change_a_replicated_inventory() {
    let (shared, own) = (scripted(list(2)), scripted(list(2)));
    let [theirs, ours] = [&shared, &own].map(|it| put(it, &KEY, 1, cell(ROOT, 0, 0)));
    own.set_replicated(false);
    let both = [&shared, &own];
    both.iter().for_each(|it| script(it).set_role(Role::Client));
    let free = cell(ROOT, 1, 0);
    assert_eq!(
        shared.check_move(theirs, None, &own, &free),
        Ok(Landing::Settles)
    );
    refused(NotAuthority, &both, || {
        shared.move_to(theirs, None, &own, &free)
    });
    refused(NotAuthority, &both, || {
        own.move_to(ours, None, &shared, &free)
    });
    refused(NotAuthority, &both, || own.transfer(ours, None, &shared));
    refused(NotAuthority, &both, || own.swap(ours, &shared, theirs));
    assert_eq!(add(&own, &COIN, 1), Ok(1));
}

#[test]
fn refusals_keep_their_numbers_and_each_has_its_own_text() {
    let first = [
        NotAuthority,
        NotReady,
        Invalid,
        NotFound,
        NoRoom,
        NotAllowed,
        Locked,
        TooHeavy,
        Cycle,
        WrongCaliber,
        NoAccess,
    ];
    assert_eq!(Refusal::ALL[..first.len()], first);
    let mut texts = std::collections::HashSet::new();
    for (code, refusal) in (100..).zip(Refusal::ALL) {
        assert_eq!(
            (refusal.code(), Refusal::from_code(code)),
            (code, Some(refusal))
        );
        assert!(texts.insert(refusal.to_string()));
    }
    assert_eq!(Refusal::from_code(0), None);
}
