//! Counts what the database holds, without the addon's help, and holds the ledger against it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use serde::Deserialize;

use crate::error::{At, Result};
use crate::postgres::ClusterAccess;

/// One statement, so that it sees one moment even while servers are running.
const QUERY: &str = "SELECT json_build_object(
    'saves', (SELECT coalesce(json_object_agg(id, text), '{}')
        FROM ns_backpack.saves WHERE text IS NOT NULL),
    'balances', (SELECT coalesce(json_agg(sums), '[]') FROM (
        SELECT json_build_array(key_id, item, coalesce(uid, 0), sum(units)) AS sums
        FROM ns_backpack.ledger GROUP BY key_id, item, uid HAVING sum(units) <> 0) AS balances),
    'events', (SELECT coalesce(json_object_agg(event, units), '{}') FROM (
        SELECT event, sum(units) AS units FROM ns_backpack.ledger GROUP BY event) AS events))";

/// An item's definition and its uid, which is 0 if it stacks.
type AuditedItem = (String, i64);

#[derive(Deserialize)]
struct CensusRows {
    saves: BTreeMap<String, String>,
    balances: Vec<(String, String, i64, i64)>,
    events: BTreeMap<String, i64>,
}

#[derive(Deserialize)]
struct AuditedSave {
    items: Vec<AuditedStack>,
    #[serde(default)]
    overflow: Vec<AuditedStack>,
}

#[derive(Deserialize)]
struct AuditedStack {
    item: String,
    #[serde(default = "one")]
    quantity: i64,
    #[serde(default)]
    uid: i64,
}

fn one() -> i64 {
    1
}

/// How many units each save has of each item, by its text and by the ledger. Letters are saves too.
pub struct Census {
    saved: BTreeMap<(String, AuditedItem), i64>,
    booked: BTreeMap<(String, AuditedItem), i64>,
    /// The sum of the ledger's units for each kind of event.
    events: BTreeMap<String, i64>,
}

impl Census {
    pub fn take(access: &ClusterAccess) -> Result<Self> {
        let json = access.sql(QUERY)?.concat();
        Self::of(serde_json::from_str(&json).at("the census".as_ref())?)
    }

    fn of(rows: CensusRows) -> Result<Self> {
        let mut saved = Vec::new();
        for (id, text) in rows.saves {
            let save: AuditedSave = ron::from_str(&text).at(id.as_ref())?;
            let stacks = save.items.into_iter().chain(save.overflow);
            saved.extend(stacks.map(|it| ((id.clone(), (it.item, it.uid)), it.quantity)));
        }
        let booked = rows.balances.into_iter();
        Ok(Self {
            saved: sum(saved),
            booked: sum(booked.map(|(id, item, uid, units)| ((id, (item, uid)), units))),
            events: sum(rows.events),
        })
    }

    /// What is wrong with this as the start of a run.
    pub fn problems_as_stock(&self, players: usize) -> Vec<String> {
        let mut problems = self.problems_since(self);
        let unique = self.saved.keys().filter(|(_, (_, uid))| *uid != 0);
        let owners: BTreeSet<_> = unique.map(|(id, _)| id).collect();
        if owners.len() != players {
            problems.push(format!("{} players have unique items", owners.len()));
        }
        let mut totals = self.totals().into_iter();
        if let Some((item, _)) = totals.find(|((_, uid), units)| *uid != 0 && *units != 1) {
            problems.push(format!("{item:?} is not unique"));
        }
        problems
    }

    pub fn problems_since(&self, stock: &Self) -> Vec<String> {
        let only_the_stock = sum([("made".to_owned(), stock.saved.values().sum())]);
        [
            differences("the saves have", &self.totals(), &stock.totals()),
            differences("the ledger has", &self.booked, &self.saved),
            differences(
                "the ledger's events add up to",
                &self.events,
                &only_the_stock,
            ),
        ]
        .concat()
    }

    fn totals(&self) -> BTreeMap<AuditedItem, i64> {
        sum((self.saved.iter()).map(|((_, item), units)| (item.clone(), *units)))
    }
}

fn sum<K: Ord>(amounts: impl IntoIterator<Item = (K, i64)>) -> BTreeMap<K, i64> {
    let mut sums = BTreeMap::new();
    for (key, units) in amounts {
        *sums.entry(key).or_default() += units;
    }
    sums
}

fn differences<K: Ord + Debug>(
    who_has: &str,
    actual: &BTreeMap<K, i64>,
    expected: &BTreeMap<K, i64>,
) -> Vec<String> {
    let keys: BTreeSet<_> = actual.keys().chain(expected.keys()).collect();
    let difference = |key| {
        let [actual, expected] = [actual, expected].map(|it| it.get(key).unwrap_or(&0));
        (actual != expected).then(|| format!("{who_has} {actual} of {key:?}, and not {expected}"))
    };
    keys.into_iter().filter_map(difference).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each holding is a save, an item, a uid and a quantity. Five units were made.
    fn census(saved: &[(&str, &str, i64, i64)], booked: &[(&str, &str, i64, i64)]) -> Census {
        let text = |&(id, item, uid, units): &(&str, &str, i64, i64)| {
            let stack = format!("(item: {item:?}, quantity: {units}, at: (0, 0), uid: {uid})");
            (id.into(), format!("(version: 2, items: [{stack}])"))
        };
        let balances = booked
            .iter()
            .map(|it| (it.0.into(), it.1.into(), it.2, it.3));
        let rows = CensusRows {
            saves: saved.iter().map(text).collect(),
            balances: balances.collect(),
            events: [("made".into(), 5), ("moved".into(), 0)].into(),
        };
        Census::of(rows).unwrap()
    }

    #[test]
    fn a_move_passes_but_no_loss_double_or_wrong_entry() {
        let start = [("ann", "coin", 0, 4), ("bob", "gem", 7, 1)];
        let stock = census(&start, &start);
        let problems = |saved, booked| census(saved, booked).problems_since(&stock).len();
        let mailed = [start[0], ("mail", "gem", 7, 1)];
        let lost = [("ann", "coin", 0, 3), start[1]];
        let doubled = [start[0], start[1], mailed[1]];
        let exchanged = [start[0], ("bob", "gem", 8, 1)];

        assert_eq!(problems(&mailed, &mailed), 0);
        assert_eq!(problems(&lost, &lost), 1);
        assert_eq!(problems(&doubled, &doubled), 1);
        assert_eq!(problems(&exchanged, &exchanged), 2);
        assert_eq!(problems(&mailed, &start), 2);

        let mut remade = census(&start, &start);
        remade.events = [("made".into(), 6), ("destroyed".into(), -1)].into();
        assert_eq!(remade.problems_since(&stock).len(), 2);
    }
}
