//! What only the inside can show: how many items a call visits, and a tree that is broken.

use std::rc::Rc;

use super::nodes::VISITS;
use crate::*;

fn define(draft: Draft) -> Definition {
    draft.compile().unwrap().into()
}

fn coin() -> Definition {
    define(Draft {
        max_stack: 10,
        weight: 1.0,
        ..Draft::default()
    })
}

fn bag(side: i32, auto_place: bool) -> Definition {
    let container = ContainerDraft {
        grids: vec![(side, side)],
        auto_place,
        max_weight: 1e6,
        ..ContainerDraft::default()
    };
    define(Draft {
        container: Some(container),
        ..Draft::default()
    })
}

fn cell(parent: ItemId, x: u16, y: u16) -> Location {
    Location::on_grid(parent, 0, (x, y), Rotation::NONE)
}

fn put(inventory: &Inventory, definition: &Definition, at: &Location) -> ItemId {
    let stack = Stack::new(definition, Quantity::ONE);
    inventory.add_at(stack, at).unwrap()
}

fn visits<T>(call: impl FnOnce() -> T) -> usize {
    let before = VISITS.get();
    call();
    VISITS.get() - before
}

/// A pack of coins and an empty crate, among other coins.
struct Scene {
    inventory: Inventory,
    coin: Definition,
    pack: ItemId,
    crate_id: ItemId,
}

impl Scene {
    fn new(inside: u16, outside: u16) -> Self {
        let (inventory, coin) = (Inventory::new(Slots::grid(50, 50).unwrap()), coin());
        let pack = put(&inventory, &bag(50, false), &cell(ItemId::ROOT, 0, 49));
        let crate_id = put(&inventory, &bag(2, false), &cell(ItemId::ROOT, 1, 49));
        for (parent, count) in [(pack, inside), (ItemId::ROOT, outside)] {
            for index in 0..count {
                put(&inventory, &coin, &cell(parent, index % 50, index / 50));
            }
        }
        Self {
            inventory,
            coin,
            pack,
            crate_id,
        }
    }

    fn visits_to_move_pack(&self, target: &Inventory, to: &Location) -> usize {
        visits(|| self.inventory.move_to(self.pack, None, target, to).unwrap())
    }
}

#[test]
fn moving_a_pack_within_an_inventory_visits_neither_its_contents_nor_other_items() {
    let [small, large] = [Scene::new(2, 2), Scene::new(2000, 2000)]
        .map(|it| it.visits_to_move_pack(&it.inventory, &cell(it.crate_id, 0, 0)));
    assert!(small > 0);
    assert_eq!(small, large);
}

#[test]
fn moving_a_pack_to_another_inventory_visits_its_contents_but_no_other_items() {
    let cost = |inside, outside| {
        let target = Scene::new(outside, outside);
        let to = cell(target.crate_id, 0, 0);
        Scene::new(inside, outside).visits_to_move_pack(&target.inventory, &to)
    };
    assert_eq!(cost(20, 2), cost(20, 2000));
    assert!(cost(40, 2) > cost(20, 2));
}

#[test]
fn weight_and_count_visit_as_much_in_a_large_inventory_as_in_a_small_one() {
    let [small, large] = [2, 2000].map(|count| {
        let scene = Scene::new(count, count);
        let (tree, count) = (scene.inventory.tree(), u64::from(count));
        let pack = tree.item(scene.pack).unwrap().definition();
        let weight = |id| f64::from(tree.weight(id)) as u64;
        [
            visits(|| assert_eq!(weight(ItemId::ROOT), 2 * count)),
            visits(|| assert_eq!(weight(scene.pack), count)),
            visits(|| assert_eq!(tree.count(&scene.coin), 2 * count)),
            visits(|| assert_eq!(tree.count_in_slots(&scene.coin), count)),
            visits(|| assert_eq!(tree.count(pack), 0)),
        ]
    });
    assert_eq!(small, large);
}

#[test]
fn finding_and_spending_visit_as_much_among_many_stacks_as_among_few() {
    let [few, many] = [4, 2000].map(|count| {
        let Scene {
            inventory, coin, ..
        } = Scene::new(count, count);
        [
            visits(|| assert_eq!(inventory.tree().find_slot(&coin), Some(0))),
            visits(|| inventory.remove_from_slots(&coin, 1).unwrap()),
            visits(|| inventory.consume(&coin, 1).unwrap()),
        ]
    });
    assert_eq!(few, many);
}

#[test]
fn sorting_and_taking_a_snapshot_visit_each_item_a_fixed_number_of_times() {
    let [few, many] = [200, 2000].map(|count| {
        let inventory = Scene::new(0, count).inventory;
        let sort = visits(|| inventory.sort(ItemId::ROOT, SortMode::Name).unwrap());
        let (tree, replica) = (inventory.tree(), Inventory::new(Slots::SINGLE));
        let items = tree.unordered_items().cloned().collect();
        let edit = super::Edit::replacing(&replica.tree(), tree.layout().clone(), items);
        let adopt = || replica.change(|| commit::write(&replica, edit)).unwrap();
        [sort, visits(adopt)]
    });
    for (few, many) in few.into_iter().zip(many) {
        assert!((9 * few..=10 * few).contains(&many), "{few}, then {many}");
    }
}

#[test]
fn waiting_visits_no_perishable_and_a_sleep_visits_each_a_fixed_number_of_times() {
    struct Pantry(Rc<Clock>);

    impl Host for Pantry {
        fn clock(&self) -> Option<Rc<Clock>> {
            Some(self.0.clone())
        }
    }

    let (rot, mut fish) = (coin(), Draft::default());
    fish.abilities.perishable = Some(Lifespan {
        length: 10.0.into(),
        becomes: Some((&rot).into()),
    });
    let fish = define(fish);
    let [few, many] = [200, 2000].map(|count| {
        let clock = Rc::<Clock>::default();
        let pantry = Inventory::with_host(Slots::grid(50, 50).unwrap(), Pantry(clock.clone()));
        assert_eq!(pantry.add(&fish, &Data::default(), count), Ok(count));
        assert_eq!(visits(|| clock.tick(9.0)), 0);
        let sleep = visits(|| clock.advance(2.0));
        assert_eq!(pantry.tree().count(&rot), count);
        sleep.div_ceil(count as usize)
    });
    assert!(few > 0);
    assert_eq!(few, many);
}

#[test]
fn adding_many_containers_at_once_is_not_quadratic() {
    let [few, many] = [200, 2000].map(|count| {
        let inventory = Inventory::new(Slots::list(1).unwrap());
        let add = || inventory.add(&bag(2, true), &Data::default(), count);
        visits(|| assert_eq!(add(), Ok(count)))
    });
    assert!(many < 20 * few, "{few} visits, then {many}");
}

#[test]
fn adding_and_merging_stacks_that_differ_only_in_their_affixes_is_not_quadratic() {
    let [few, many] = [100, 1000].map(|count| {
        let (inventory, coin) = (Inventory::new(Slots::list(count).unwrap()), coin());
        let add = |roll| {
            let mut stack = Stack::new(&coin, Quantity::ONE);
            let modifiers = vec![Modifier {
                stat: "luck".into(),
                flat: (roll as f64).into(),
                percent: Real::default(),
            }];
            let id = "lucky".into();
            (stack.state).change(|it| it.affixes.push(RolledAffix { id, modifiers }));
            let source = Inventory::new(Slots::SINGLE);
            let id = source.add_at(stack, &cell(ItemId::ROOT, 0, 0)).unwrap();
            source.transfer(id, None, &inventory).unwrap();
        };
        let options = SortOptions {
            merges: true,
            ..SortOptions::default()
        };
        let sort = || inventory.sort_with(ItemId::ROOT, SortMode::Name, &options);
        let counted = [
            visits(|| (0..count).for_each(add)),
            visits(|| sort().unwrap()),
        ];
        assert_eq!(inventory.tree().len(), count as usize);
        counted
    });
    for (few, many) in few.into_iter().zip(many) {
        assert!(many < 20 * few, "{few} visits, then {many}");
    }
}

const PACK: ItemId = ItemId::new(1);
const COIN: ItemId = ItemId::new(2);

/// The verdict on a tree of a pack and a coin, after `damage`.
fn verdict(damage: impl FnOnce(&mut Tree)) -> Result<(), Violation> {
    let mut tree = Tree::new(Slots::grid(2, 2).unwrap().into());
    let mut edit = super::Edit::default();
    for (id, definition, x) in [(PACK, bag(2, true), 0), (COIN, coin(), 1)] {
        edit.put(Item {
            id,
            uid: None,
            stack: Stack::new(&definition, Quantity::ONE),
            location: cell(ItemId::ROOT, x, 0),
        });
    }
    tree.apply(&mut edit).unwrap();
    damage(&mut tree);
    tree.check_invariants()
}

fn verdict_on_item(id: ItemId, damage: impl FnOnce(&mut Item)) -> Result<(), Violation> {
    verdict(|tree| damage(&mut tree.nodes.get_mut(id).unwrap().item))
}

#[test]
fn the_invariants_catch_a_broken_item() {
    assert_eq!(verdict(|_| ()), Ok(()));
    assert_eq!(
        verdict_on_item(PACK, |it| it.stack.quantity = Quantity::clamped(2)),
        Err(Violation::StackedHolder(PACK))
    );
    assert_eq!(
        verdict_on_item(COIN, |it| {
            let stack = it.stack.clone();
            it.change_rounds(|rounds| rounds.push(stack))
        }),
        Err(Violation::BadRounds(COIN))
    );
    assert_eq!(
        verdict_on_item(COIN, |it| it.location =
            Location::in_slot(ItemId::ROOT, "head")),
        Err(Violation::Misplaced(COIN, Refusal::NotAllowed))
    );
    assert_eq!(
        verdict_on_item(COIN, |it| it.location = cell(ItemId::ROOT, 0, 0)),
        Err(Violation::LostSlot(COIN))
    );
    assert_eq!(
        verdict_on_item(COIN, |it| it.location = cell(PACK, 2, 0)),
        Err(Violation::Misplaced(COIN, Refusal::NoRoom))
    );
    assert_eq!(
        verdict_on_item(PACK, |it| it.location = cell(PACK, 0, 0)),
        Err(Violation::Unsound(Refusal::TooDeep))
    );
}

#[test]
fn the_invariants_catch_a_stale_index() {
    let stale = |index| Err(Violation::StaleIndex(index));
    let ghost = |tree: &mut Tree| tree.root.grids[0].cover(Footprint::SINGLE, (1, 1), COIN);
    assert_eq!(verdict(ghost), stale("places"));
    assert_eq!(verdict(|it| it.root.weight = Weight::ZERO), stale("places"));
    assert_eq!(verdict(|it| it.index.save_bytes += 1), stale("stock"));
    assert_eq!(
        verdict(|it| it.open_corners.extend([(3, COIN)])),
        stale("open corners")
    );
    assert_eq!(
        verdict(|it| it.root.children.clear()),
        Err(Violation::Stranded)
    );
}

#[test]
fn an_edit_with_an_id_that_no_item_can_have_lifts_nothing() {
    for bad_id in [ItemId::ROOT, ItemId::UNBORN] {
        let refused_edit = |tree: &mut Tree| {
            let mut edit = super::Edit::default();
            edit.remove(COIN);
            edit.remove(bad_id);
            assert_eq!(tree.apply(&mut edit), Err(Refusal::Invalid));
            assert_eq!(tree.len(), 2);
        };
        assert_eq!(verdict(refused_edit), Ok(()));
    }
}
