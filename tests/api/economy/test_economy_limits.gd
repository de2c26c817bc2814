extends "res://support/town_case.gd"
## Each limit of crafting, shops and trade: at it, and past it.

const STACK := (1 << 31) - 1
const HUGE := 1 << 62
const MONEY := 1_000_000_000_000_000


func test_a_recipe_has_64_ingredients_and_results() -> void:
	stock(bag, {nail = 64})
	var recipe := _recipe(_many(Town.ingredient("nail"), 64), _many(Town.preset("copper"), 64))
	check_eq(recipe.craft([bag], bag), OK)
	check_holds(bag, {copper = 64})
	for count in [65, 6_400]:
		# Reading one of these would give another problem.
		for long: NsRecipe in [_recipe(_many(null, count), []), _recipe([], _many(null, count))]:
			check_has(long.get_problems()[0], "more than 64")


func test_a_pattern_has_16_rows_of_16() -> void:
	var table: NsInventory = grid(16, 16).inventory
	for cell in 256:
		table.add_at(Town.item("nail"), 1, at(cell % 16, cell >> 4))
	var recipe := _recipe([Town.ingredient("nail", 1, {symbol = "n"})], [Town.preset("gem")])
	recipe.pattern = _many("n".repeat(16), 16)
	check_eq(recipe.craft_on_grid(table, 0, bag), OK)
	check_holds(table, {})
	for rows in [_many("n", 17), ["n".repeat(16_000)]]:
		recipe.pattern = rows
		check_has(recipe.get_problems()[0], "more than 16 cells")


func test_one_call_crafts_the_largest_stack() -> void:
	var dust := Items.make("dust", STACK)
	var need := Town.ingredient("nail")
	need.filter.definitions = [dust]
	bag.add(dust, STACK)
	check_eq(_recipe([need], [Town.preset("gem")]).craft([bag], bag, STACK), NsRefusal.NO_ROOM)
	var sand := Items.make("sand", STACK)
	var recipe := _recipe([need], [Items.fill(NsItemPreset.new(), {definition = sand})])
	check_eq(recipe.craft([bag], bag, STACK), OK)
	check_eq([bag.count(dust), bag.count(sand)], [0, STACK])
	recipe.duration = 1e300
	check_has(recipe.get_problems()[0], "too large")


func test_a_player_crafts_from_64_chests() -> void:
	var chests: Array[NsInventory] = []
	for index in 65:
		var chest := NsBackpack.new()
		add(Town.placed(chest))
		stock(chest.inventory, {wood = 1})
		chests.append(chest.inventory)
	var coal := Town.recipe("coal")
	expect_error("64 chests at most")
	check_eq(agent.count_craftable(coal, chests), 0)
	check_eq(await answer(agent.request_craft(coal, 32, chests)), NsRefusal.INVALID)
	check_eq(await answer(agent.request_craft(coal, 32, agent.get_nearby_chests())), OK)
	check_holds(bag, {coal = 32})


func test_the_largest_price_is_saved_and_paid_to_the_coin() -> void:
	var offer := Town.offer("ore")
	var setup := {offers = [offer], currency = [_coin(1.0), _coin(1e9)]}
	var first: NsVendor = add(Town.shop(setup)).get_node("Vendor")
	check_eq(first.set_price(offer, MONEY - 1), OK)
	for price in [MONEY + 1, HUGE]:
		check_eq(first.set_price(offer, price), NsRefusal.INVALID)
	var second: NsVendor = add(Town.shop(setup)).get_node("Vendor")
	check(second.inventory.deserialize(first.inventory.serialize()).ok)
	bag.add(setup.currency[1], 1_000_000)
	agent.open(second.inventory)
	check_eq(await answer(agent.request_buy(second, offer)), OK)
	check_eq(second.get_money_of(agent), 1)


func test_an_item_has_64_affixes() -> void:
	var modifiers := [Items.fill(NsStatRange.new(), {stat = &"luck", min_flat = 1, max_flat = 1})]
	var gem := Town.preset("gem")
	for index in 65:
		gem.affixes.append(Items.fill(NsAffix.new(), {id = str(index), modifiers = modifiers}))
	expect_warning("65 affixes, but has 64 at most")
	check_eq(bag.add_preset(gem), OK)
	check(bag.deserialize(bag.serialize()).ok)
	check_eq(bag.get_items()[0].get_stat(&"luck"), 64.0)


func test_a_stat_that_is_cut_down_is_a_problem() -> void:
	check_eq(Array(_coin(1e15).validate()), [])
	check_has(_coin(1e300).validate()[0], "too large")
	var ring := _coin(1.0)
	ring.fragments[0].modifiers.append(Items.fill(NsStatModifier.new(), {stat = &"a", flat = -INF}))
	check_has(ring.validate()[0], "too large")
	var modifiers := [Items.fill(NsStatRange.new(), {stat = &"might", max_percent = 1e300})]
	NsCatalog.register_affix(Items.fill(NsAffix.new(), {id = &"vast", modifiers = modifiers}))
	check_has("\n".join(NsCatalog.validate()), '"might" is too large')


func test_an_offer_has_32_stacks() -> void:
	var trade: NsTrade = await _begin_trade()
	stock(bag, {gem = 33})
	var answers := []
	for gem in bag.get_items():
		answers.append(await answer(trade.request_offer(bag, gem.id)))
	check_eq(answers, _many(OK, 32) + [NsRefusal.NO_ROOM])


func test_an_offer_has_1024_items_and_512_kib() -> void:
	var trade: NsTrade = await _begin_trade()
	var sack: NsItemPreset = Items.fill(
		NsItemPreset.new(), {definition = Items.bag(Vector2i(32, 32))}
	)
	var letter := {"text": "x".repeat(16_000)}
	var rows := [
		[1_023, {}, OK],
		[1_024, {}, NsRefusal.NO_ROOM],
		[30, letter, OK],
		[33, letter, NsRefusal.NO_ROOM],
	]
	for each: Array in rows:
		sack.contents.assign([Items.fill(Town.preset("gem", each[0]), {data = each[1]})])
		check_eq(bag.add_preset(sack), OK)
		var id := bag.get_slot_item(0).id
		check_eq(await answer(trade.request_offer(bag, id)), each[2], str(each[0]))
		bag.remove(id)
		await frames()


func _begin_trade() -> NsTrade:
	var other := agent
	use(Town.player(33))
	await answer(NsTrade.of(other).request_invite(agent), other)
	await answer(NsTrade.of(agent).request_invite(other))
	return NsTrade.of(agent)


func _coin(value: float) -> ItemDefinition:
	var stats := NsStatsFragment.new()
	stats.stats = {&"value": value}
	return Items.make("coin", STACK, 0.0, [stats])


func _recipe(ingredients: Array, results: Array) -> NsRecipe:
	return Items.fill(NsRecipe.new(), {ingredients = ingredients, results = results})


func _many(value: Variant, count: int) -> Array:
	return range(count).map(func(_index): return value)
