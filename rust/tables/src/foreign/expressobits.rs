//! The `InventoryDatabase` of Expressobits' Inventory System: items, recipes and loot.

use std::collections::{HashMap, HashSet};

use super::expressobits_files::{IndexedFile, SourceFiles, SourceObject};
use super::{ForeignData, ForeignError, RecordClass, SIZE, field};
use crate::file_name::free_file_stem;
use crate::literal::Literal;
use crate::spelling::excerpt;
use crate::text_resource::TextResource;

const DURABILITY: &str = "durability";
/// Its own default, which its files leave out.
const CRAFTING_SECONDS: f64 = 4.0;
/// A wear of 1 would be a broken item.
const MOST_WEAR: f64 = 0.999;

type Converted<T> = Result<T, ForeignError>;

struct DatabaseReader<'a> {
    files: SourceFiles<'a>,
    data: ForeignData,
    /// The id of each item, with its durability if it has one.
    items: HashMap<String, Option<f64>>,
    /// How many recipes have each first product.
    recipe_counts: HashMap<String, usize>,
    loot_stems: HashSet<String>,
}

/// `read_file` gives the text of another file of the project, for resources that have their own.
pub fn read_expressobits(
    text: &str,
    read_file: &mut dyn FnMut(&str) -> Option<String>,
) -> Converted<ForeignData> {
    let first_line = text.lines().find(|it| it.starts_with("[gd_resource"));
    if !first_line.is_some_and(|it| it.contains("\"InventoryDatabase\"")) {
        return Err(ForeignError::NotDatabase);
    }
    let mut reader = DatabaseReader {
        files: SourceFiles::new(read_file),
        data: ForeignData::default(),
        items: HashMap::new(),
        recipe_counts: HashMap::new(),
        loot_stems: HashSet::new(),
    };
    let mut database = IndexedFile::new(TextResource::parse(text)?).main(&mut reader.data)?;
    reader.read_each(&mut database, "items", DatabaseReader::add_item)?;
    reader.read_each(&mut database, "recipes", DatabaseReader::add_recipe)?;
    reader.read_each(&mut database, "loots", DatabaseReader::add_loot)?;
    for (list, kind) in [
        ("item_categories", "Category"),
        ("stations_type", "Station"),
    ] {
        reader.read_each(&mut database, list, |reader, mut it| {
            let loss = format!("a {} is only an id here", kind.to_lowercase());
            let id = take_id(&mut it).unwrap_or_default();
            (reader.data).note(kind, &id, loss + ", so its name and looks are left out");
            Ok(())
        })?;
    }
    reader.note_rest("The", "database", &database);
    reader.data.unless_empty()
}

/// Categories and stations had only names at first.
fn take_id(object: &mut SourceObject) -> Option<String> {
    object.take_text("id").or_else(|| object.take_text("name"))
}

impl DatabaseReader<'_> {
    fn read_each(
        &mut self,
        database: &mut SourceObject,
        list: &str,
        mut read: impl FnMut(&mut Self, SourceObject) -> Converted<()>,
    ) -> Converted<()> {
        for reference in database.take_list(list) {
            match self.files.follow(database, &reference, &mut self.data)? {
                Some(object) => read(self, object)?,
                None => {
                    let name = database.path_of(&reference).map(str::to_owned);
                    let name = name.unwrap_or_else(|| reference.to_string());
                    let loss = format!("it cannot be found or read, and is left out of the {list}");
                    self.data.note("Resource", &name, loss);
                }
            }
        }
        Ok(())
    }

    fn take_object(
        &mut self,
        owner: &mut SourceObject,
        name: &str,
    ) -> Converted<Option<SourceObject>> {
        let reference = owner.take(name).unwrap_or_else(Literal::null);
        self.files.follow(owner, &reference, &mut self.data)
    }

    fn take_objects(
        &mut self,
        owner: &mut SourceObject,
        list: &str,
    ) -> Converted<Vec<Option<SourceObject>>> {
        let references = owner.take_list(list).into_iter();
        references
            .map(|it| self.files.follow(owner, &it, &mut self.data))
            .collect()
    }

    fn note_rest(&mut self, kind: &str, id: &str, object: &SourceObject) {
        for (name, _) in object.properties.iter().filter(|(_, it)| !it.is_empty()) {
            let loss = format!("\"{}\" has no counterpart, and is left out", excerpt(name));
            self.data.note(kind, id, loss);
        }
    }

    fn add_item(&mut self, mut item: SourceObject) -> Converted<()> {
        let Some(id) = item.take_text("id") else {
            let name = item.take_text("name").unwrap_or_default();
            (self.data).note("Item", &name, "it has no id, and is left out");
            return Ok(());
        };
        let can_stack = item.take("can_stack").and_then(|it| it.to_flag()) != Some(false);
        let max_stack = item.take("max_stack");
        let max_stack = max_stack.filter(|it| can_stack && it.to_whole().is_none_or(|it| it > 1));
        let is_single = max_stack.is_none();
        let max_stack = max_stack.unwrap_or_else(|| Literal::word(1));
        let mut fields = vec![field("max_stack", max_stack)];
        for (theirs, ours) in [
            ("name", "display_name"),
            ("description", "description"),
            ("weight", "weight"),
            ("size", SIZE),
        ] {
            fields.extend(item.take(theirs).map(|it| field(ours, it)));
        }
        if let Some(path) = (item.properties.get("icon")).and_then(|it| item.path_of(it)) {
            self.data.spend(path, &Literal::null())?;
            fields.push(field("icon", Literal::text(path)));
            item.take("icon");
        }
        let categories = self.take_objects(&mut item, "categories")?.into_iter();
        let tags = categories.filter_map(|it| Some(Literal::text(&take_id(&mut it?)?)));
        let tags: Vec<_> = tags.collect();
        fields.extend(tags.first().map(|it| field("category", it.clone())));
        fields.push(field("tags", Literal::List(tags)));

        let durability = self.add_properties(&id, &mut item, is_single, &mut fields);
        self.note_rest("Item", &id, &item);
        self.data.add(RecordClass::Item, &id, fields);
        self.items.insert(id, durability);
        Ok(())
    }

    /// Returns the item's durability, if that has become a fragment.
    fn add_properties(
        &mut self,
        id: &str,
        item: &mut SourceObject,
        is_single: bool,
        fields: &mut Vec<(String, Literal)>,
    ) -> Option<f64> {
        let dynamic = item.take_list("dynamic_properties");
        let dynamic: HashSet<_> = dynamic.iter().filter_map(Literal::as_text).collect();
        let Literal::Map(properties) = item.take("properties")? else {
            return None;
        };
        let mut durability = None;
        for (name, value) in properties {
            let name = name.as_text().unwrap_or_default();
            let wears = name == DURABILITY && dynamic.contains(name) && is_single;
            if let Some(most) = value.to_real().filter(|it| wears && *it > 0.0) {
                durability = Some(most);
                fields.push(field("NsDurabilityFragment.max_durability", value));
                continue;
            }
            if dynamic.contains(name) {
                let name = excerpt(name);
                let loss = format!("\"{name}\" was dynamic, but no stack gets it in its data");
                self.data.note("Item", id, loss);
            }
            let path = item.path_of(&value).map(Literal::text);
            fields.extend(self.data.metadata(id, name, &path.unwrap_or(value)));
        }
        durability
    }

    /// The item and amount of each stack, or `None` if one has no known item.
    fn take_stacks(
        &mut self,
        recipe: &mut SourceObject,
        list: &str,
    ) -> Converted<Option<Vec<(String, Literal)>>> {
        let mut stacks = Vec::new();
        for stack in self.take_objects(recipe, list)? {
            let Some(mut stack) = stack else {
                return Ok(None);
            };
            let id = self.take_item_id(&mut stack)?;
            let Some(id) = id.filter(|id| self.items.contains_key(id)) else {
                return Ok(None);
            };
            let amount = stack.take("amount").unwrap_or_else(|| Literal::word(1));
            self.note_rest("A recipe's stack of", &id, &stack);
            stacks.push((id, amount));
        }
        Ok(Some(stacks))
    }

    /// Earlier versions have a slot, with an item, which has a definition.
    fn take_item_id(&mut self, stack: &mut SourceObject) -> Converted<Option<String>> {
        let Some(mut item) = self.take_object(stack, "item")? else {
            return Ok(stack.take_text("item_id"));
        };
        let definition = self.take_object(&mut item, "definition")?;
        Ok(definition.unwrap_or(item).take_text("id"))
    }

    fn add_recipe(&mut self, mut recipe: SourceObject) -> Converted<()> {
        let products = self.take_stacks(&mut recipe, "products")?;
        let spent = self.take_stacks(&mut recipe, "ingredients")?;
        let tools = self.take_stacks(&mut recipe, "required_items")?;
        let product = products.iter().flatten().next().map(|(id, _)| id.as_str());
        let id = self.name_recipe(product.unwrap_or("nothing"));
        let (Some(_), Some(products), Some(spent), Some(tools)) =
            (product, &products, spent, tools)
        else {
            let loss = "it makes nothing or names an item that the database lacks, and is left out";
            self.data.note("Recipe", &id, loss);
            return Ok(());
        };
        let ingredient = |(id, amount): (String, Literal), is_consumed: bool| {
            let definitions = Literal::List(vec![Literal::text(&id)]);
            Literal::properties([
                (
                    "filter",
                    Literal::properties([("definitions", definitions)]),
                ),
                ("quantity", amount),
                ("consumed", Literal::word(is_consumed)),
            ])
        };
        let ingredients = (spent.into_iter().map(|it| ingredient(it, true)))
            .chain(tools.into_iter().map(|it| ingredient(it, false)));
        let results = products.iter().map(|(id, amount)| {
            Literal::properties([
                ("definition", Literal::text(id)),
                ("quantity", amount.clone()),
            ])
        });
        let station = self.take_object(&mut recipe, "station")?;
        let station = station.and_then(|mut it| take_id(&mut it));
        let seconds = recipe.take("time_to_craft");
        let fields = vec![
            field("ingredients", Literal::List(ingredients.collect())),
            field("results", Literal::List(results.collect())),
            field("station", Literal::text(&station.unwrap_or_default())),
            field(
                "duration",
                seconds.unwrap_or(Literal::real(CRAFTING_SECONDS)),
            ),
        ];
        self.note_rest("Recipe", &id, &recipe);
        self.data.add(RecordClass::Recipe, &id, fields);
        Ok(())
    }

    /// Its recipes have no ids.
    fn name_recipe(&mut self, product: &str) -> String {
        let count = self.recipe_counts.entry(product.to_owned()).or_default();
        *count += 1;
        match count {
            1 => format!("craft_{product}"),
            _ => format!("craft{count}_{product}"),
        }
    }

    fn add_loot(&mut self, mut loot: SourceObject) -> Converted<()> {
        let id = take_id(&mut loot).unwrap_or_else(|| "loot".to_owned());
        // Tables of one name would otherwise try the same file names in turn.
        let id = match self.loot_stems.contains(&id.to_lowercase()) {
            true => format!("{id}_{}", self.loot_stems.len() + 1),
            false => id,
        };
        let id = free_file_stem(&id, |it| self.loot_stems.insert(it.to_owned()));
        let mut entries = Vec::new();
        for entry in self.take_objects(&mut loot, "items")? {
            match entry.and_then(|it| self.loot_entry(&id, it)) {
                Some(entry) => entries.push(entry),
                None => {
                    let loss = "an entry names an item that the database lacks, and is left out";
                    self.data.note("Loot", &id, loss);
                }
            }
        }
        let nothing = loot.take("none_weight");
        let nothing = nothing.filter(|it| it.to_real() != Some(0.0));
        entries.extend(nothing.map(|weight| Literal::properties([("weight", weight)])));
        let mut fields = vec![field("entries", Literal::List(entries))];
        for rolls in ["min_rolls", "max_rolls"] {
            fields.push(field(rolls, loot.take(rolls).unwrap_or(Literal::word(1))));
        }
        self.note_rest("Loot", &id, &loot);
        self.data.add(RecordClass::LootTable, &id, fields);
        Ok(())
    }

    fn loot_entry(&mut self, table: &str, mut entry: SourceObject) -> Option<Literal> {
        let id = entry.take_text("item_id")?;
        let durability = *self.items.get(&id)?;
        let preset = Literal::properties([("definition", Literal::text(&id))]);
        let mut properties = vec![("preset", preset)];
        for (theirs, ours) in [
            ("weight", "weight"),
            ("min_amount", "min_quantity"),
            ("max_amount", "max_quantity"),
        ] {
            properties.extend(entry.take(theirs).map(|it| (ours, it)));
        }
        if let Some(Literal::Map(ranges)) = entry.take("property_ranges") {
            for (name, range) in ranges {
                let name = name.as_text().unwrap_or_default();
                let wear_at = |end| {
                    let most = durability.filter(|_| name == DURABILITY)?;
                    let wear = 1.0 - range.get(end)?.to_real()? / most;
                    Some(Literal::real(wear.clamp(0.0, MOST_WEAR)))
                };
                match wear_at("max").zip(wear_at("min")) {
                    Some((least, most)) => {
                        properties.extend([("min_wear", least), ("max_wear", most)])
                    }
                    None => {
                        let loss = format!("the range of \"{}\" is left out", excerpt(name));
                        self.data.note("Loot", table, loss);
                    }
                }
            }
        }
        self.note_rest("Loot", table, &entry);
        Some(Literal::properties(properties))
    }
}
