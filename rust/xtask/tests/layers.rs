//! Holds the order of modules that docs/architecture.md draws, by reading the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module may use those of earlier layers, and no other.
const CORE: &[&[&str]] = &[
    &["limits", "refusal"],
    &["item"],
    &["tree"],
    &["commit"],
    &["rules"],
    &["drops", "economy"],
    &["access", "review"],
    &["net", "save"],
];

const BINDING: &[&[&str]] = &[
    &["engine"],
    &["scoped"],
    &["script_errors", "script_methods"],
    &["name_cache"],
    &["sidecar"],
    &["settings"],
    &["convert"],
    &["report"],
    &["hooks"],
    &["pose"],
    &["level"],
    &["threads"],
    &["clock"],
    &["items"],
    &["values"],
    &["net"],
    &["inventory"],
    &["agent"],
    &["backpack"],
    &["economy"],
    &["world"],
    &["save"],
    &["debugger", "export", "review", "tables"],
    &["startup"],
];

/// Uses against the order, which Godot's signatures force.
const FORCED: &[(&str, &str)] = &[("inventory", "agent")];

struct Source {
    path: String,
    module: String,
    /// Its words and punctuation marks, without comments and strings.
    tokens: Vec<String>,
}

impl Source {
    fn new(path: &str, text: &str) -> Self {
        let module = path.split(['/', '\\', '.']).next().unwrap().to_owned();
        let (path, mut tokens) = (path.to_owned(), Vec::new());
        flatten(text.parse().unwrap(), &mut tokens);
        Self {
            path,
            module,
            tokens,
        }
    }

    /// Each word that follows `prefix`.
    fn after<'a>(&'a self, prefix: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let runs = self.tokens.windows(prefix.len() + 1);
        runs.filter(move |run| run[..prefix.len()] == *prefix)
            .map(|run| run[prefix.len()].as_str())
    }

    /// The types that it declares. An associated type has its name from its trait.
    fn types(&self) -> BTreeSet<&str> {
        let kinds: [&[&str]; 3] = [&["struct"], &["enum"], &["trait"]];
        let aliases = self.top_level_aliases();
        let names = kinds
            .into_iter()
            .flat_map(|kind| self.after(kind))
            .chain(aliases);
        names
            .filter(|name| name.starts_with(char::is_uppercase))
            .collect()
    }

    fn top_level_aliases(&self) -> impl Iterator<Item = &str> {
        let mut depth = 0;
        self.tokens.windows(2).filter_map(move |pair| {
            depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
            (depth == 0 && pair[0] == "type").then(|| pair[1].as_str())
        })
    }
}

fn flatten(stream: proc_macro2::TokenStream, tokens: &mut Vec<String>) {
    use proc_macro2::{Delimiter, TokenTree};
    for tree in stream {
        match tree {
            TokenTree::Group(group) => {
                let is_block = group.delimiter() == Delimiter::Brace;
                let [open, close] = if is_block { ["{", "}"] } else { ["(", ")"] };
                tokens.push(open.to_owned());
                flatten(group.stream(), tokens);
                tokens.push(close.to_owned());
            }
            TokenTree::Literal(_) => {}
            word => tokens.push(word.to_string()),
        }
    }
}

/// Unit tests may look at the whole crate, and are left out.
fn sources(package: &str) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{package}/src"));
    let files = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    let read = |file: walkdir::DirEntry| {
        let path = file.path().strip_prefix(&root).unwrap().to_str()?;
        let is_wanted = path.ends_with(".rs") && !path.ends_with("tests.rs");
        is_wanted.then(|| Source::new(path, &fs::read_to_string(file.path()).unwrap()))
    };
    let sources: Vec<_> = files.filter_map(read).collect();
    assert!(sources.len() > 10, "no source in {}", root.display());
    sources
}

fn layer(order: &[&[&str]], module: &str) -> Option<usize> {
    order.iter().position(|layer| layer.contains(&module))
}

fn may_use(order: &[&[&str]], user: &str, used: &str) -> bool {
    let layers = layer(order, user).zip(layer(order, used));
    user == used || layers.is_some_and(|(user, used)| used < user)
}

/// A path from `crate` must name its module, since a re-export of the root would hide it. So would
/// a chain of `super` that reaches the root.
fn wrong_imports(sources: &[Source], order: &[&[&str]], forced: &[(&str, &str)]) -> Vec<String> {
    let mut wrong = Vec::new();
    for source in sources.iter().filter(|source| source.module != "lib") {
        let Source { path, module, .. } = source;
        let depth = path.matches(['/', '\\']).count() + usize::from(!path.ends_with("mod.rs"));
        let to_root = ["super", ":", ":"].repeat(depth);
        let is_inline_test = source.after(&["mod"]).any(|name| name == "tests");
        let by_super = source.after(&to_root).filter(|_| !is_inline_test);
        let used = source.after(&["crate", ":", ":"]).chain(by_super);
        let is_wrong =
            |used: &&str| !may_use(order, module, used) && !forced.contains(&(module, used));
        wrong.extend(
            used.filter(is_wrong)
                .map(|used| format!("{path} uses {used}")),
        );
    }
    wrong
}

/// A later layer adds methods to `Inventory` and `Tree`, and calling one needs no import.
fn wrong_calls(sources: &[Source], order: &[&[&str]]) -> Vec<String> {
    let mut homes = BTreeMap::<&str, Vec<&str>>::new();
    for source in sources {
        // Short names, such as `len`, are also those of the standard library.
        for name in source.after(&["fn"]).filter(|name| name.contains('_')) {
            homes.entry(name).or_default().push(&source.module);
        }
    }
    let mut wrong = Vec::new();
    for source in sources {
        for receiver in [&["self", "."], &["inventory", "."], &["tree", "."]] {
            for name in source
                .after(receiver)
                .filter(|name| !source.after(&[name]).all(|next| next != "("))
            {
                let is_reachable = |home: &&str| may_use(order, &source.module, home);
                if homes
                    .get(name)
                    .is_some_and(|homes| !homes.iter().any(is_reachable))
                {
                    wrong.push(format!("{} calls {name}", source.path));
                }
            }
        }
    }
    wrong
}

const NONE: [&str; 0] = [];

#[test]
fn the_core_imports_and_calls_in_one_direction() {
    let core = sources("core");
    assert_eq!(wrong_imports(&core, CORE, &[]), NONE);
    assert_eq!(wrong_calls(&core, CORE), NONE);
}

#[test]
fn the_binding_imports_in_one_direction_but_where_godot_forbids() {
    assert!(FORCED.len() <= 3);
    assert_eq!(wrong_imports(&sources("godot"), BINDING, FORCED), NONE);
}

#[test]
fn a_use_of_a_later_or_a_neighbouring_layer_is_found() {
    let sources = [
        Source::new(
            "item/a.rs",
            "use crate::save::X; use crate::{Y}; use crate::limits;",
        ),
        Source::new("net/mod.rs", "use super::save::X; // crate::other"),
        Source::new("tree/b.rs", "fn f(&self) { self.check_it() }"),
        Source::new("rules/c.rs", "fn check_it() {}"),
    ];
    let imports = [
        "item/a.rs uses save",
        "item/a.rs uses {",
        "net/mod.rs uses save",
    ];
    assert_eq!(wrong_imports(&sources, CORE, &[]), imports);
    assert_eq!(wrong_calls(&sources, CORE), ["tree/b.rs calls check_it"]);
}

#[test]
fn nothing_is_re_exported_by_a_glob() {
    let has_glob = |source: &&Source| {
        let mut statements = source.tokens.split(|token| token == ";");
        statements.any(|it| {
            let start = it.iter().position(|token| token == "use");
            // `pub use` or `pub(crate) use`.
            let is_export =
                start.is_some_and(|at| it[at.saturating_sub(4)..at].contains(&"pub".to_owned()));
            is_export && it.iter().any(|token| token == "*")
        })
    };
    let all = ["core", "godot", "tables"].map(sources);
    let paths: Vec<_> = all
        .iter()
        .flatten()
        .filter(has_glob)
        .map(|it| &it.path)
        .collect();
    assert_eq!(paths, NONE);
}

#[test]
fn no_two_types_share_a_name() {
    let all = ["core", "godot", "tables", "xtask"].map(sources);
    let mut homes = BTreeMap::<&str, Vec<&str>>::new();
    for source in all.iter().flatten() {
        for name in source.types() {
            homes.entry(name).or_default().push(&source.path);
        }
    }
    homes.retain(|_, paths| paths.len() > 1);
    assert_eq!(homes, BTreeMap::new());
}
