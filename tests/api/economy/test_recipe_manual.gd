extends "recipe_case.gd"
## Runs the samples of the page on crafting.

const Manual := preload("res://support/manual.gd")


func test_the_crafting_page() -> void:
	var sword := Items.make("sword", 1, 0.0, [NsDurabilityFragment.new()])
	sword.fragments[0].max_durability = 10.0
	for item: ItemDefinition in [oak, pine, iron, stick, sword]:
		NsCatalog.register(Items.fill(item, {id = item.display_name}))
	var bag := build("NsBackpack")
	var bench := build("NsBackpackGrid", {slot_count = 9, grid_width = 3, auto_place = false})
	var chest := build("NsBackpack", {lootable = true})
	var agent := build("NsBackpackAgent", {backpacks = [bag, bench]})
	for nodes: Array in [[bag, bench, agent], [chest]]:
		var body := Node3D.new()
		nodes.map(body.add_child)
		add(body)

	var given := {bag = bag.inventory, chest = chest.inventory, bench = bench, agent = agent}
	await Manual.run(self, "crafting", given)


func test_the_agent_that_must_learn_a_recipe() -> void:
	var bag := holding([[oak, 1]])
	var agent: NsBackpackAgent = Manual.make("crafting", "_can_craft")
	add(Items.fill(agent, {backpacks = [bag]}))
	var plank := known(&"plank", [need(oak)])
	check_eq(await answer(agent, agent.request_craft(plank)), NsRefusal.NOT_ALLOWED)
	agent.learnt.append(&"plank")
	plank.results[0].definition = stick
	check_eq(await answer(agent, agent.request_craft(plank)), OK)
	check_slots(bag, "1 stick, -, -, -", "as it was edited")
