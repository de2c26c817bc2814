extends "res://support/state_case.gd"
## Rolling tables, and putting their loot into an inventory.

const Loot := preload("loot_kit.gd")


func test_a_boss_drops_one_sure_item_and_two_weighted_ones_with_affixes() -> void:
	var table := Loot.boss()
	var swords := []
	for roll_seed in 20:
		var drops := table.roll(roll_seed)
		check_eq([drops.size(), drops[0].definition], [3, Kit.item(&"hilt")])
		var corpse: NsInventory = row().inventory
		for drop in drops:
			check_eq(corpse.add_preset(drop), OK)
		swords += corpse.find_where(Kit.filter({definitions = [Kit.item(&"sword")]}))
	check(swords.size() > 20 and swords.size() < 40, "%d swords of 40 picks" % swords.size())
	for sword: NsItem in swords:
		check_eq([sword.get_rarity(), sword.get_affixes().size()], [Kit.rare(), 2])
		check_at_most(absf(sword.get_durability() - 6.0), 2.0)


func test_a_seed_gives_the_same_items_by_every_way() -> void:
	var table := Loot.unrepeatable()
	var by_hand: NsInventory = row().inventory
	for drop in table.roll(7):
		by_hand.add_preset(drop)
	var added: NsInventory = row().inventory
	added.add_loot(table, 7)
	var crate: NsInventory = row(4, "", {loot_table = table, loot_seed = 7}).inventory
	var other: NsInventory = row(4, "", {loot_table = table, loot_seed = 8}).inventory

	check_eq(by_hand.get_items().size(), 3)
	check_eq(Loot.contents(added), Loot.contents(by_hand))
	check_eq(Loot.contents(crate), Loot.contents(by_hand))
	check_ne(Loot.contents(other), Loot.contents(by_hand))


func test_roll_repeats_itself_for_a_negative_seed_and_add_loot_does_not() -> void:
	var table := Loot.unrepeatable()
	check_eq(table.roll(-5)[0].seed, table.roll(-5)[0].seed)
	var both := [row().inventory, row().inventory]
	for inventory: NsInventory in both:
		inventory.add_loot(table)
	check_ne(Loot.contents(both[0]), Loot.contents(both[1]))


func test_a_rolled_preset_can_be_changed_without_changing_the_table() -> void:
	var table := Loot.sure(&"stone", 3)
	table.entries[0].preset.data = {marks = ["old"]}
	var drop := table.roll(1)[0]
	drop.data.marks.append("new")
	drop.contents.append(Kit.preset(&"rot"))
	var authored := table.entries[0].preset
	check_eq(
		[authored.quantity, authored.data, authored.contents.size()], [1, {marks = ["old"]}, 0]
	)


func test_consecutive_seeds_give_the_expected_means() -> void:
	var stones := Loot.entry(&"stone", {weight = 3.0, min_quantity = 1, max_quantity = 3})
	var berries := Loot.entry(&"berry", {weight = 4.0, chance = 0.5})
	var table := Loot.pick([stones, berries, Loot.inner(null)], {min_rolls = 1, max_rolls = 3})
	var expected := table.get_expected()
	check_eq(expected, {Kit.item(&"stone"): 1.5, Kit.item(&"berry"): 0.5})

	var means := {Kit.item(&"stone"): 0.0, Kit.item(&"berry"): 0.0}
	for roll_seed in 2000:
		for drop in table.roll(roll_seed):
			means[drop.definition] += drop.quantity / 2000.0
	# About four standard errors each.
	check_at_most(absf(means[Kit.item(&"stone")] - 1.5), 0.15)
	check_at_most(absf(means[Kit.item(&"berry")] - 0.5), 0.06)


func test_an_entry_that_fails_its_conditions_leaves_before_the_weighting() -> void:
	var table := (
		Loot
		. pick(
			[
				Loot.entry(&"stone", {at_most = {"level": 9}}),
				Loot.entry(&"sword", {at_least = {"level": 5}, weight_per = {"luck": 0.5}}),
				Loot.entry(&"fish", {equals = {"biome": "coast"}}),
			]
		)
	)
	var stone := Kit.item(&"stone")
	var sword := Kit.item(&"sword")
	check_eq(table.get_expected(), {stone: 1.0})
	check_eq(table.get_expected({"level": 5, "luck": 4}), {stone: 0.25, sword: 0.75})
	check_eq(table.get_expected({level = 9.5}), {sword: 1.0})
	check_eq(table.get_expected({biome = &"coast"}), {stone: 0.5, Kit.item(&"fish"): 0.5})
	var crate: NsBackpack = row(4, "", {loot_table = table, loot_context = {"level": 10}})
	check_slots(crate, "1 Sword, -, -, -")


func test_the_order_of_the_rarities_does_not_change_a_roll() -> void:
	var plain: NsRarity = Items.fill(NsRarity.new(), {id = &"loot_plain"})
	var picks := []
	for rarities in [{plain: 1.0, Kit.rare(): 1.0}, {Kit.rare(): 1.0, plain: 1.0}]:
		var table := Loot.pick([Loot.entry(&"sword", {rarities = rarities})])
		picks.append(range(20).map(func(it): return table.roll(it)[0].rarity))
	check_eq(picks[0], picks[1])
	check(plain in picks[0] and Kit.rare() in picks[0])


func test_a_rarity_picks_from_the_affixes_of_the_preset_if_it_has_any() -> void:
	var preset := Kit.preset(&"sword", {affixes = [Kit.affixes()[0]]})
	var entry := Loot.entry(&"sword", {preset = preset, rarities = {Kit.rare(): 1.0}})
	var bag: NsInventory = row().inventory
	bag.add_loot(Loot.pick([entry]))
	check_eq(names(bag), ["Keen Sword"])


func test_the_contexts_level_picks_affixes_unless_the_preset_has_a_level() -> void:
	var deep: NsAffix = Items.fill(NsAffix.new(), {id = &"loot_deep", level = 50})
	var counts := []
	for levels in [[0, 49], [0, 50], [1, 50], [50, 0]]:
		var preset := Kit.preset(
			&"sword", {affixes = [deep], rarity = Kit.rare(), level = levels[0]}
		)
		var table := Loot.pick([Loot.entry(&"sword", {preset = preset})])
		var bag: NsInventory = row().inventory
		bag.add_loot(table, 1, {level = levels[1]})
		bag.add_preset(table.roll(1, {level = levels[1]})[0])
		counts.append([] + bag.get_items().map(func(it): return it.get_affixes().size()))
	check_eq(counts, [[0, 0], [1, 1], [0, 0], [1, 1]])


func test_add_loot_places_what_fits_in_one_change_and_gives_the_rest() -> void:
	var table := Loot.each([Loot.inner(Loot.sure(&"stone", 37)), Loot.entry(&"hilt")])
	var bag: NsBackpack = row(2)
	var changes := record(bag.changed)

	var rest := bag.inventory.add_loot(table)

	check_slots(bag, "10 Stone, 10 Stone")
	check_eq(changes.count, 1)
	var left := [] + rest.map(func(it): return [it.definition, it.quantity])
	check_eq(left, [[Kit.item(&"stone"), 17], [Kit.item(&"hilt"), 1]])


func test_a_transaction_undoes_add_loot() -> void:
	var bag: NsInventory = row().inventory
	var body := func() -> bool:
		bag.add_loot(Loot.boss(), 1)
		check_ne(bag.get_items().size(), 0)
		return false
	check_idle([bag], func(): return NsInventory.transaction(body), false)


func test_the_inventory_of_a_freed_node_gives_all_loot_back() -> void:
	var bag: NsBackpack = row()
	var inventory := bag.inventory
	bag.free()
	check_eq(inventory.add_loot(Loot.sure(&"stone", 3))[0].quantity, 3)
	check_eq(inventory.add_loot(null).size(), 0)


func test_a_listener_may_free_the_backpack_that_gets_loot() -> void:
	var bag: NsBackpack = row()
	var inventory := bag.inventory
	inventory.changed.connect(func(): bag.free(), CONNECT_ONE_SHOT)
	check_eq(inventory.add_loot(Loot.boss(), 1).size(), 0)
	check_false(is_instance_valid(bag))


func test_a_table_that_includes_itself_is_an_error() -> void:
	var outer := Loot.pick([Loot.entry(&"stone")], {resource_name = "Outer"})
	outer.entries.append(Loot.inner(Loot.pick([Loot.inner(outer)]), {weight = 0.0}))
	_check_broken(outer, 'the table "Outer" includes itself')
	outer.entries.clear()


func test_a_table_without_weight_is_an_error() -> void:
	_check_broken(Loot.pick([Loot.entry(&"stone", {weight = 0.0})]), "none has a weight above 0")
	_check_broken(NsLootTable.new(), "none has a weight above 0")


func test_a_table_that_could_make_too_much_is_an_error() -> void:
	var table := Loot.sure(&"stone", 1)
	for _level in 30:
		table = Loot.each([Loot.inner(table), Loot.inner(table)])
	_check_broken(table, "could make more than 100000")
	_check_broken(Loot.pick([Loot.entry(&"stone")], {max_rolls = 1 << 62}), "more than 100000")


func test_each_mistake_in_an_entry_is_named() -> void:
	var mistakes := {
		"is empty": null,
		"has both a preset and a table": Loot.entry(&"stone", {table = Loot.boss()}),
		"has a preset that cannot be used": Loot.entry(&"stone", {preset = NsItemPreset.new()}),
		"has a weight that is under 0": Loot.entry(&"stone", {weight = NAN}),
		"has a chance that is not from 0 to 1": Loot.entry(&"stone", {chance = 50.0}),
		"must be from 0 to": Loot.entry(&"stone", {min_quantity = 5}),
		"must be 0 or more and under 1": Loot.entry(&"sword", {max_wear = 1.0}),
		"has a rarity that is empty": Loot.entry(&"sword", {rarities = {NsRarity.new(): 1.0}}),
		"has rarities or wear, but no preset": Loot.inner(Loot.boss(), {max_wear = 0.5}),
	}
	for text: String in mistakes:
		var table := Loot.pick([Loot.entry(&"stone"), mistakes[text]])
		_check_broken(table, "entry 1 of the table " + text)
	_check_broken(Loot.pick([Loot.entry(&"stone")], {mode = 2}), "has the mode 2")


func test_a_context_must_have_plain_values() -> void:
	expect_error("The context of a loot roll cannot be used")
	check_eq(Loot.boss().roll(1, {killer = self}).size(), 0)


func test_a_table_is_the_same_after_a_round_trip_through_a_file() -> void:
	var rarity: NsRarity = Items.fill(NsRarity.new(), {affix_count = 1})
	ResourceSaver.save(rarity, "user://gilded.tres")
	var presets: Array = [&"turnip", &"millstone"].map(
		func(id): return Items.fill(NsItemPreset.new(), {definition = NsCatalog.find(id)})
	)
	var rich := {preset = presets[0], weight = 2.5, chance = 0.9, max_quantity = 7, max_wear = 0.5}
	rich.merge({at_least = {"level": 2}, at_most = {"level": 8}, weight_per = {"luck": 1}})
	rich.merge({equals = {"biome": "field"}, rarities = {load("user://gilded.tres"): 2.0}})
	var plain := Loot.inner(Loot.each([Loot.inner(null, {preset = presets[1]})]))
	var table := Loot.pick([Loot.inner(null, rich), plain], {min_rolls = 9, max_rolls = 12})
	var context := {"level": 3, "luck": 2, "biome": "field"}
	var show := func(it): return [it.definition, it.quantity, it.rarity, it.wear, it.seed]

	for path: String in ["user://table.tres", "user://table.res"]:
		check_eq(ResourceSaver.save(table, path), OK)
		var loaded: NsLootTable = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		check_eq(loaded.get_expected(context).size(), 2)
		check_eq(loaded.roll(4, context).map(show), table.roll(4, context).map(show), path)
		check_eq(loaded.get_expected({"level": 9}).size(), 1)


func _check_broken(table: NsLootTable, text: String) -> void:
	expect_error(text)
	check_has("\n".join(table.get_problems()), text)
	check_eq([table.roll(1).size(), table.get_expected()], [0, {}], text)
	var crate: NsBackpack = row(1, "", {loot_table = table})
	check_eq(crate.inventory.add_loot(table).size(), 0)
	check_slots(crate, "-", text)
	check_has("\n".join(crate._get_setup_problems()), text)
