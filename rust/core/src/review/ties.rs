//! Recipes between which a grid or an automatic station can choose only by their ids.

use rustc_hash::{FxHashMap, FxHashSet};

use super::item_index::KindIndex;
use super::{Finding, Flaw};
use crate::economy::Recipe;
use crate::item::Name;

/// `recipes` are in the order of their ids. Each that loses a tie is found once.
pub(super) fn find(
    recipes: &[&(Name, Recipe)],
    items: &KindIndex,
    automatic: &FxHashSet<Name>,
) -> Vec<Finding> {
    let shaped = recipes.iter().filter(|(_, it)| it.has_pattern());
    let with_grids: FxHashSet<_> = shaped.map(|(_, it)| &it.station).collect();
    // In a menu the player chooses, so there two recipes may well take the same.
    let compete = |first: &Recipe, second: &Recipe| {
        let stations = [&first.station, &second.station];
        let is_on_grid = stations.iter().any(|it| with_grids.contains(it));
        match first.station == second.station {
            true => is_on_grid || automatic.contains(&first.station),
            false => is_on_grid && stations.iter().any(|it| it.is_empty()),
        }
    };

    let (mut findings, mut kinds) = (Vec::new(), Vec::<Vec<Vec<usize>>>::new());
    let mut earlier = FxHashMap::<(u64, usize), Vec<usize>>::default();
    for (number, (subject, recipe)) in recipes.iter().enumerate() {
        let own = recipe.ingredients.iter();
        kinds.push(own.map(|it| items.matching(&it.filter)).collect());
        let (own, units) = (&kinds[number], recipe.total_units());
        let users = |kind: &usize| earlier.get(&(units, *kind)).map_or(&[][..], Vec::as_slice);
        let count_users =
            |kinds: &&Vec<usize>| kinds.iter().map(|it| users(it).len()).sum::<usize>();
        let rarest = own.iter().min_by_key(count_users).into_iter().flatten();
        let mut rivals: Vec<_> = rarest.flat_map(users).copied().collect();
        rivals.sort_unstable();
        rivals.dedup();

        let is_tied = |rival: &usize| {
            let (other, theirs) = (&recipes[*rival].1, &kinds[*rival]);
            let overlap = |mine: usize, its: usize| {
                let is_shared = |kind| theirs[its].binary_search(kind).is_ok();
                let data =
                    [&recipe.ingredients[mine], &other.ingredients[its]].map(|it| &it.filter.data);
                own[mine].iter().any(is_shared)
                    && (data[0].includes(data[1]) || data[1].includes(data[0]))
            };
            compete(recipe, other) && recipe.lies_like(other, overlap)
        };
        findings.extend(rivals.into_iter().find(is_tied).map(|rival| Finding {
            subject: subject.clone(),
            flaw: Flaw::Tie {
                loser: recipe.id.clone(),
                winner: recipes[rival].1.id.clone(),
            },
        }));
        for kind in own.iter().flatten() {
            earlier.entry((units, *kind)).or_default().push(number);
        }
    }
    findings
}
