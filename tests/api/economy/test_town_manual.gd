extends "res://support/town_case.gd"
## Runs the samples of the pages on stations, vendors and trade.

const Manual := preload("res://support/manual.gd")


func test_the_stations_page() -> void:
	var given := _given(["ore", "coal", "ingot", "nail"])
	given.merge({burn_coal = Town.coal_fuel(), make_nails = Town.recipe("nails")})
	stock(bag, {sword = 1})
	given.merge({mend_sword = Town.recipe("mend"), sword_id = Town.find(bag, "sword")})
	given.bench = add(Town.bench()).get_node("Station")
	await Manual.run(self, "stations", given)


func test_the_vendors_page() -> void:
	var given := _given(["copper", "silver", "ore", "pelt"])
	await Manual.run(self, "vendors", given.merged({one_ore = Town.preset("ore")}))


func test_the_sample_vendor_favours_its_guild() -> void:
	var ring := Town.offer("gem", {id = &"guild_ring"})
	var vendor: NsVendor = Manual.make("vendors", "_can_buy")
	agent.open(add(Town.shop({offers = [ring]}, "", vendor)).inventory)
	stock(bag, {silver = 10})
	var terms := func(): return [vendor.get_price(ring, agent), agent.check_buy(vendor, ring)]
	check_eq(terms.call(), [100, NsRefusal.NOT_ALLOWED])
	agent.add_to_group(&"guild")
	check_eq(terms.call(), [75, OK])


func test_the_trade_page() -> void:
	stock(bag, {ore = 5})
	var given := {ann = agent, anns_bag = bag, ore_id = Town.find(bag, "ore")}
	use(Town.player())
	stock(bag, {sword = 1})
	given.merge({bob = agent, bobs_bag = bag, sword_id = Town.find(bag, "sword")})
	await Manual.run(self, "trade", given.merged(_given(["ore", "sword"])))


func test_the_sample_trade_keeps_to_its_team() -> void:
	var other: NsBackpackAgent = add(Town.player()).get_node("Agent")
	NsTrade.of(agent).free()
	agent.add_child(Manual.make("trade", "_can_trade"))
	check_eq(NsTrade.of(agent).check_invite(other), NsRefusal.NOT_ALLOWED)
	other.add_to_group(&"red")
	check_eq(NsTrade.of(agent).check_invite(other), OK)


func _given(kinds: Array) -> Dictionary:
	var given := {agent = agent, bag = bag, level = add(Node.new())}
	for kind: String in kinds:
		given[kind] = Town.item(kind)
	return given
