//! Several calls as one change.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn a_transaction_that_fails_halfway_across_three_inventories_leaves_no_trace() {
    let [buyer, shop, till] = [body(), grid(4, 4), list(1)].map(scripted);
    let coins = put(&buyer, &COIN, 30, cell(ROOT, 0, 0));
    let pack = put(&shop, &PACK, 1, cell(ROOT, 0, 0));
    let gem = put(&shop, &GEM, 1, cell(pack, 1, 1));
    refused(NotFound, &[&buyer, &shop, &till], || {
        transaction(|| {
            buyer.transfer(coins, None, &till)?;
            shop.transfer(pack, None, &buyer)?;
            buyer.set_data(gem, data("owner", 1))?;
            buyer.remove(pack)?;
            shop.reset_slots(Slots::list(1).unwrap())?;
            add(&shop, &KEY, 1)?;
            assert_eq!(inside(&till, ROOT), ["30 coin"]);
            buyer.consume(&COIN, 1)
        })
    });
}

#[test]
fn a_failed_inner_transaction_undoes_only_its_own_part() {
    let bag = scripted(list(3));
    let events = heard(&bag, || {
        transaction(|| {
            add(&bag, &COIN, 1)?;
            let inner = transaction(|| {
                add(&bag, &COIN, 5)?;
                add(&bag, &KEY, 1)?;
                bag.consume(&GEM, 1)
            });
            assert_eq!(inner, Err(NotFound));
            add(&bag, &NAIL, 1)
        })
    });
    assert_eq!(events, ["added coin", "added nail", "changed"]);
    assert_eq!(inside(&bag, ROOT), ["1 coin", "1 nail"]);
}

#[test]
fn a_failed_outer_transaction_undoes_an_inner_one_that_succeeded() {
    let bag = scripted(list(1));
    refused(NoRoom, &[&bag], || {
        transaction(|| {
            transaction(|| add(&bag, &COIN, 1))?;
            add(&bag, &KEY, 1)
        })
    });
}

#[test]
fn a_transaction_that_ends_where_it_began_is_silent() {
    let bag = scripted(list(2));
    add(&bag, &KEY, 1).unwrap();
    let there_and_back = || {
        bag.move_slot(0, 1)?;
        add(&bag, &COIN, 3)?;
        bag.consume(&COIN, 3)?;
        bag.move_slot(1, 0)
    };
    assert_eq!(heard(&bag, || transaction(there_and_back)), [""; 0]);
}

#[test]
fn a_panic_in_a_transaction_undoes_it() {
    let bag = scripted(list(1));
    let body = || add(&bag, &KEY, 1).inspect(|_| std::panic::resume_unwind(Box::new(())));
    let call = std::panic::AssertUnwindSafe(|| transaction(body));
    assert!(std::panic::catch_unwind(call).is_err());
    assert_eq!(
        heard(&bag, || add(&bag, &COIN, 1)),
        ["added coin", "changed"]
    );
}
