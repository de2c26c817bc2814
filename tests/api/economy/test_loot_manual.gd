extends "res://support/state_case.gd"
## Runs the samples of the page on loot.

const Manual := preload("res://support/manual.gd")


func test_the_loot_page() -> void:
	ProjectSettings.set_setting("ns_backpack/save_folder", "user://loot_manual")
	for id: StringName in [&"sword", &"crown", &"coin"]:
		var stack_size := 99 if id == &"coin" else 1
		NsCatalog.register(Items.fill(Items.make(id, stack_size), {id = id}))
	NsCatalog.register_rarity(Items.fill(NsRarity.new(), {id = &"magic"}))
	var level: Node = add(Node3D.new())
	var spawner := NsWorldItemSpawner.new()
	level.add_child(spawner)

	await Manual.run(self, "loot", {corpse = row(1).inventory, spawner = spawner, level = level})

	check_eq(level.find_children("*", "NsWorldItem3D", true, false).size(), 2, "what did not fit")
