//! What a game with 2,000 recipes and 10,000 stations pays for them.

use std::hint::black_box;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use ns_backpack_core::*;

use crate::clock::{fastest, fastest_call, time};
use crate::common::*;

const RECIPES: usize = 2_000;
const KINDS: usize = 400;
/// Each kind has one of these many tags, and a quarter of all ingredients ask for a tag.
const TAGS: usize = 40;
const STACKS: usize = 100;
const STATIONS: usize = 10_000;

pub fn report() {
    let mut rng = Rng::with_seed(1);
    let kind = |number| {
        define(&format!("kind{number}"), |it| {
            (it.max_stack, it.tags) = (99, vec![tag(number).into()])
        })
    };
    let kinds: Vec<_> = (0..KINDS).map(kind).collect();
    let recipes = (0..RECIPES).map(|number| random_recipe(number, &kinds, &mut rng));
    let (recipes, examples): (Vec<_>, Vec<_>) = recipes.unzip();
    let book = Arc::new(RecipeBook::new(recipes));

    println!("RESULT|**crafting**|{RECIPES}|recipes|");
    let (listing, found) = time_listing(&book, &kinds, &mut rng);
    row(
        &format!("list the {found} that {STACKS} stacks can make"),
        listing,
        "1000",
    );
    for (what, number) in [
        ("a pattern of nine cells", 0),
        ("four ingredients in any order", 3),
    ] {
        row(
            &format!("match {what}"),
            time_match(&book, number, &examples[number]),
            "10",
        );
    }
    println!("RESULT|**stations at work**|{STATIONS}|stations|");
    let (between, completion) = time_stations();
    row("a tick between completions", between, "1");
    row("one completion", completion, "");
}

fn row(what: &str, time: Duration, target: &str) {
    println!("RESULT|{what}|{:.2}|µs|{target}", time.as_secs_f64() * 1e6);
}

fn tag(kind: usize) -> String {
    format!("tag{}", kind % TAGS)
}

/// Every other one has a pattern. Also gives kinds that make it, row by row.
fn random_recipe(number: usize, kinds: &[Definition], rng: &mut Rng) -> (Recipe, Vec<Definition>) {
    let rows: &[&str] = match number % 8 {
        0 => &["aba", "bcb", "aba"],
        2 => &["aaa", " b ", " b "],
        4 => &["ab", "ba"],
        6 => &["a", "a", "b"],
        _ => &[],
    };
    let symbols = match rows {
        [] => "abcd"[..[2, 4, 3, 2][number / 2 % 4]].to_owned(),
        rows => rows.concat().replace(' ', ""),
    };
    let chosen = ['a', 'b', 'c', 'd'].map(|symbol| (symbol, rng.usize(..KINDS)));
    let used = chosen
        .iter()
        .filter(|(symbol, _)| symbols.contains(*symbol));
    let ingredient = |&(symbol, kind): &(char, usize)| match rng.usize(..4) {
        0 => marked(symbol, any_of(&tag(kind), rng.u64(1..4))),
        _ => marked(symbol, some(&kinds[kind], rng.u64(1..4))),
    };
    let ingredients: Vec<_> = used.map(ingredient).collect();
    let draft = draft(
        &format!("recipe{number}"),
        &ingredients,
        &[(&kinds[number % KINDS], 1)],
    );
    let example = symbols
        .bytes()
        .map(|symbol| kinds[chosen[usize::from(symbol - b'a')].1].clone());
    (in_pattern(rows, draft), example.collect())
}

struct Cook(Arc<RecipeBook>);

impl AgentHost for Cook {
    fn recipes(&self) -> Arc<RecipeBook> {
        self.0.clone()
    }
}

fn time_listing(book: &Arc<RecipeBook>, kinds: &[Definition], rng: &mut Rng) -> (Duration, usize) {
    let (agent, bag) = (Agent::new(Cook(book.clone())), Inventory::new(grid(10, 12)));
    for kind in rng.choose_multiple(kinds, STACKS) {
        give(&bag, kind, rng.u64(1..20));
    }
    agent.set_own(vec![bag]);
    let found = agent.craftable("", &[]).len();
    assert!(found > 0);
    (
        fastest(|| time(|| drop(black_box(agent.craftable("", &[]))))),
        found,
    )
}

fn time_match(book: &RecipeBook, number: usize, example: &[Definition]) -> Duration {
    let bench = Inventory::new(grid(3, 3));
    for (at, kind) in (0..).zip(example) {
        put(&bench, kind, 9, cell(ROOT, at % 3, at / 3));
    }
    fastest_call(|| assert_eq!(book.match_grid(black_box(&bench), ROOT), Some(number)))
}

/// A tick in which none is done, and the share of each in a tick in which all are.
fn time_stations() -> (Duration, Duration) {
    let clock = Rc::<Clock>::default();
    let light = |_| {
        let inventory = timed(furnace_layout(4), &clock);
        Station::new(&inventory, furnace(true), book()).unwrap();
        give(&inventory, &ORE, 4);
        give(&inventory, &COAL, 1);
        inventory
    };
    let furnaces: Vec<_> = (0..STATIONS).map(light).collect();
    clock.tick(0.0);
    let between = fastest_call(|| clock.tick(0.001));
    assert!(
        furnaces
            .iter()
            .all(|it| it.station().unwrap().is_working() && total(it, &INGOT) == 0)
    );
    let completions = time(|| clock.tick(10.0));
    assert!(furnaces.iter().all(|it| total(it, &INGOT) == 1));
    (between, completions / STATIONS as u32)
}
