//! What an author hears about a definition, and the rules that it comes to.

use ns_backpack_core::Problem::*;
use ns_backpack_core::*;

use crate::common::*;

fn draft(edit: impl FnOnce(&mut Draft)) -> Draft {
    let mut draft = Draft {
        max_stack: 1,
        ..Draft::default()
    };
    edit(&mut draft);
    draft
}

fn firearm(caliber: &str, magazine_slot: &str) -> Option<Firearm> {
    Some(Firearm {
        caliber: caliber.into(),
        magazine_slot: magazine_slot.into(),
    })
}

/// The draft has just this problem, and still compiles.
#[track_caller]
fn warns(problem: Problem, edit: impl FnOnce(&mut Draft)) -> Rules {
    let draft = draft(edit);
    assert_eq!(draft.problems(), [problem]);
    draft.compile().unwrap()
}

#[test]
fn a_sound_draft_has_no_problems() {
    let rifle = draft(|it| {
        (it.size, it.cells) = (Some((2, 2)), vec![(0, 0), (1, 1)]);
        (it.firearm, it.mounts) = (firearm("rifle", "magazine"), names(&["sight", "magazine"]));
        it.container = Some(container(&[(1, 1)]));
    });
    assert_eq!(rifle.problems(), []);
    assert_eq!(
        rifle.compile().unwrap().slots,
        names(&["sight", "magazine"])
    );
}

#[test]
fn a_bad_number_is_named_and_the_nearest_sound_one_counts() {
    let rules = warns(BadCount("max_stack", 0), |it| it.max_stack = 0);
    assert_eq!(rules.max_stack, Quantity::ONE);
    let rules = warns(BadCount("capacity", 1 << 31), |it| {
        it.magazine = Some(("a".into(), 1 << 31))
    });
    assert_eq!(rules.magazine.unwrap().capacity.get(), limits::STACK);
    let rules = warns(BadWeight("weight", -1.0), |it| it.weight = -1.0);
    assert_eq!(rules.weight, Weight::ZERO);
    let rules = warns(BadWeight("max_weight", -2.0), |it| {
        it.container.insert(container(&[(1, 1)])).max_weight = -2.0;
    });
    assert_eq!(rules.max_weight, None);
    let unknown = draft(|it| it.weight = f64::NAN);
    assert!(matches!(unknown.problems()[..], [BadWeight("weight", _)]));
    assert_eq!(unknown.compile().unwrap().weight, Weight::ZERO);
}

#[test]
fn a_bad_shape_or_grid_is_named() {
    let rules = warns(ShapeTooSmall(0, 3), |it| it.size = Some((0, 3)));
    assert_eq!(rules.shape.area(), 3);
    let rules = warns(CellOutside(2, 0), |it| {
        (it.size, it.cells) = (Some((2, 2)), vec![(2, 0)])
    });
    assert_eq!(rules.shape.area(), 4);
    warns(NoGrids, |it| it.container = Some(container(&[])));
    let rules = warns(EmptyGrid(0, 2), |it| {
        it.container = Some(container(&[(0, 2)]))
    });
    assert_eq!(rules.grids[0].cells(), 0);
}

#[test]
fn a_bad_slot_or_caliber_is_named() {
    assert_eq!(warns(UnnamedSlot, |it| it.mounts = names(&[""])).slots, []);
    warns(UnnamedSlot, |it| it.worn_in = names(&[""]));
    warns(UnnamedSlot, |it| it.firearm = firearm("a", ""));
    let rules = warns(RepeatedSlot("a".into()), |it| {
        it.mounts = names(&["a", "b", "a"])
    });
    assert_eq!(rules.slots, names(&["a", "b"]));
    warns(NoCaliber("firearm"), |it| {
        it.firearm = firearm("", "magazine")
    });
    warns(NoCaliber("magazine"), |it| {
        it.magazine = Some(("".into(), 1))
    });
    warns(NoCaliber("ammo"), |it| it.ammo_caliber = Some("".into()));
}

#[test]
fn fragments_that_contradict_each_other_are_named() {
    let rules = warns(StackingHolder(5), |it| {
        (it.max_stack, it.mounts) = (5, names(&["a"]))
    });
    assert_eq!(rules.max_stack, Quantity::ONE);
    let magazine = || Some(("a".into(), 5));
    let rules = warns(HoldingAmmo, |it| {
        (it.magazine, it.ammo_caliber) = (magazine(), Some("a".into()))
    });
    assert_eq!(rules.ammo_caliber, None);
    let rules = warns(FirearmAndMagazine, |it| {
        (it.magazine, it.firearm) = (magazine(), firearm("a", "b"))
    });
    assert_eq!(rules.magazine, None);
}

#[test]
fn only_a_draft_past_a_limit_does_not_compile() {
    let drafts = [
        ("64×64", draft(|it| it.size = Some((65, 1)))),
        (
            "65,536",
            draft(|it| it.container = Some(container(&[(257, 256)]))),
        ),
        (
            "4,096",
            draft(|it| it.container = Some(container(&[(1, 1); 4097]))),
        ),
    ];
    for (limit, draft) in drafts {
        let problem = draft.compile().unwrap_err();
        assert!(problem.to_string().contains(limit), "{problem}");
        assert_eq!(draft.problems(), [problem]);
    }
}

#[test]
fn a_shape_drops_repeats_and_turns_clockwise() {
    let shape = Shape::new((2, 3), &[(0, 2), (0, 0), (0, 0), (-1, 0)]).unwrap();
    let turned = |turns| shape.turned(Rotation::new(turns));
    assert_eq!(
        (turned(4).size(), turned(4).cells()),
        ((2, 3), &[(0, 0), (0, 2)][..])
    );
    assert_eq!(
        (turned(1).size(), turned(1).cells()),
        ((3, 2), &[(0, 0), (2, 0)][..])
    );
    assert_eq!(turned(2).cells(), [(1, 0), (1, 2)]);
    assert_eq!(turned(-1).cells(), [(0, 1), (2, 1)]);
}
