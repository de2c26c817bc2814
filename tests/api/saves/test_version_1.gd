extends "res://support/save_case.gd"
## Opens the files of a game that was made with the first release. They are frozen: every later
## release must pass this with the same files.

const FROZEN := "res://fixtures/version_1/"

## The fragments of each item, by the name of their class.
const FRAGMENTS := {
	"satchel":
	{
		"NsGridShapeFragment":
		{"size": Vector2i(2, 2), "cells": [Vector2i(0, 0), Vector2i(0, 1), Vector2i(1, 1)]},
		"NsContainerFragment":
		{
			"grids": [Vector2i(3, 1)],
			"auto_place": false,
			"allowed_tags": [&"ammo"],
			"max_weight": 9.5
		},
		"NsMountsFragment": {"slots": [&"holster"]},
		"NsEquipmentFragment": {"slots": [&"back"], "removable": false},
	},
	"pistol":
	{
		"NsFirearmFragment": {"caliber": &"9mm", "magazine_slot": &"well"},
		"NsEquipmentFragment": {"slots": [&"holster"]},
	},
	"clip": {"NsMagazineFragment": {"caliber": &"9mm", "capacity": 7}},
	"bullet": {"NsAmmoFragment": {"caliber": &"9mm"}},
}
const BULLET := {
	"id": &"v1_bullet",
	"display_name": "Bullet",
	"description": 'A "9 mm" round.\nZoë made it.',
	"category": &"munitions",
	"tags": [&"ammo", &"brass"],
	"max_stack": 50,
	"weight": 0.125,
}
const BULLET_RESOURCES := {
	"icon": "PlaceholderTexture2D",
	"world_mesh": "BoxMesh",
	"world_scene": "PackedScene",
	"pickup_sound": "AudioStreamWAV",
	"drop_sound": "AudioStreamRandomizer",
}
const POSE := {
	"rotation": Vector3(10, 20, 30),
	"zoom": 1.5,
	"offset": Vector2(0.25, -0.5),
	"flip_horizontal": true
}
const BACKPACK := {
	"slot_count": 6,
	"equipment_slots": [&"back"],
	"extra_grids": [Vector2i(2, 1)],
	"max_weight": 40.5,
	"enforce_weight": false,
	"replicated": false,
	"lootable": false,
	"visibility": NsInventory.VISIBLE_TO_VIEWERS,
}
const WORLD_ITEM := {"quantity": 3, "show_item": false, "solid": true}
const LOOT := {"backpack": ^"Chest", "display_name": "Crate"}
const LOOKS := {
	"agent": ^"Agent",
	"usable_tags": [&"food"],
	"audio_bus": &"Menus",
	"slot_sizes": {&"back": Vector2i(2, 3)},
}
## The stored properties of each node. A path stands for the node that it leads to.
const NODES := {
	"Pack": BACKPACK,
	"Chest": {"grid_width": 3},
	"PackSave":
	{
		"backpack": ^"Pack",
		"key": "Player 1",
		"delay": 2.5,
		"storage": NsBackpackSave.STORAGE_PLAYER,
		"erase_on_death": false,
	},
	"ChestSave": {"backpack": ^"Chest", "key": "chest", "autosave": false},
	"Agent": {"backpacks": [^"Pack"], "body": ^"Body", "reach": 4.5, "drop_point": ^"Hand"},
	"Spawner": {"spawn_parent": ^"Body"},
	"Item2D": WORLD_ITEM,
	"Item3D": WORLD_ITEM,
	"Loot2D": LOOT,
	"Loot3D": LOOT,
	"Sockets": {"backpack": ^"Pack", "sockets": {&"back": ^"Hand"}},
	"Fit":
	{
		"agent": ^"Agent",
		"animation_player": ^"Player",
		"animation": &"load",
		"hand_ik": [^"Rig/Ik"]
	},
	"View":
	{
		"backpack": ^"Pack",
		"transfer_target": ^"Chest",
		"parts": 3,
		"slot_names": [&"back"],
		"columns": 2,
		"show_sort_buttons": true,
	},
	"Hotbar": {"backpack": ^"Pack", "selected": 2, "listen_to_input": false},
	"Screen":
	{"handle_toggle": false, "release_mouse": false, "reference_size": Vector2i(800, 600)},
	"Portrait":
	{
		"body": ^"Body",
		"yaw": 0.5,
		"zoom": 2.0,
		"focus_height": 0.75,
		"turnable": false,
		"cull_mask": 5
	},
	"Studio": {"pixels_per_cell": 64},
}
## Further properties, which these nodes have in common with others.
const SHARED := {"Chest": BACKPACK, "View": LOOKS, "Screen": LOOKS}

var level: Node


func before_each() -> void:
	super()
	for kind: String in FRAGMENTS:
		NsCatalog.register(_item(kind))
	level = own(load(FROZEN + "level.tscn").instantiate())


func test_an_item_has_every_property() -> void:
	var bullet := _item("bullet")
	_check_properties(bullet, BULLET)
	_check_properties(bullet.icon_pose, POSE)
	for property: String in BULLET_RESOURCES:
		check_eq(bullet.get(property).get_class(), BULLET_RESOURCES[property])


func test_every_fragment_has_every_property() -> void:
	for kind: String in FRAGMENTS:
		var fragments := _item(kind).fragments
		var names := fragments.map(func(it): return String(it.get_script().get_global_name()))
		check_eq(names, FRAGMENTS[kind].keys())
		for index in fragments.size():
			_check_properties(fragments[index], FRAGMENTS[kind][names[index]])
		check_eq(_item(kind).validate(), PackedStringArray())


func test_every_node_has_every_property() -> void:
	for table: Dictionary in [NODES, SHARED]:
		for node_name: String in table:
			_check_properties(level.get_node(node_name), table[node_name])
	for node_name: String in ["Pack", "Chest"]:
		var start: NsStartItem = level.get_node(node_name).start_items[0]
		check_eq([start.item, start.quantity], [_item("bullet"), 12])
	for node_name: String in ["Item2D", "Item3D"]:
		check_eq(level.get_node(node_name).definition, _item("bullet"))
	check(own(level.get_node("Spawner").scene.instantiate()) is NsWorldItem3D)


func test_the_level_loads_its_autosave_and_writes_it_back_with_uids() -> void:
	DirAccess.make_dir_recursive_absolute(folder)
	for file in DirAccess.get_files_at(FROZEN + "autosave"):
		DirAccess.copy_absolute(FROZEN + "autosave/" + file, folder.path_join(file))
	var text := Kit.read("Player 1")
	var save: NsBackpackSave = level.get_node("PackSave")
	var loads := record(save.loaded)

	add_child(level)

	await until(func(): return loads.count == 1)
	_check_loadout(level.get_node("Pack").inventory)
	check(save.save_now())
	check_eq(_without_uids(Kit.read("Player 1")), text)


func test_the_level_loads_its_slot_and_writes_it_back_with_uids() -> void:
	add_child(level)

	check(NsBackpackSave.load_all(FROZEN + "slot"))

	_check_loadout(level.get_node("Pack").inventory)
	check_eq(level.get_node("Chest").count_item(_item("bullet")), 30)
	check(NsBackpackSave.save_all(folder))
	var paths := [folder + "/slot.ron", FROZEN + "slot/slot.ron"]
	var texts := paths.map(FileAccess.get_file_as_string)
	check_eq(_without_uids(texts[0]), texts[1])


func test_the_ground_is_laid_out_and_written_back_with_uids() -> void:
	var text := FileAccess.get_file_as_string(FROZEN + "ground.ron")
	Kit.write("ground", text)
	var spawner: NsWorldItemSpawner = add(NsWorldItemSpawner.new())
	var save := NsBackpackSave.new()
	spawner.add_child(save)
	expect_warning("v1_retired")
	save.key = "ground"

	check(save.save_now())

	check_eq(_without_uids(Kit.read("ground")), text)
	await frames(1)
	var satchel: NsWorldItem3D = spawner.get_world_items()[0]
	check_eq(satchel.inventory.count(_item("bullet")), 4)
	check(satchel.global_basis.x.is_equal_approx(Vector3.FORWARD))


## A text as it was before its items were given uids, which need version 2.
func _without_uids(text: String) -> String:
	check_has(text, ", uid: ")
	var parts := text.split(", uid: ")
	for index in range(1, parts.size()):
		parts[index] = parts[index].lstrip("0123456789")
	return "".join(parts).replace("version: 2,", "version: 1,")


func _item(kind: String) -> ItemDefinition:
	return load(FROZEN + "items/v1_%s.tres" % kind)


func _check_properties(object: Object, expected: Dictionary) -> void:
	for property: String in expected:
		check_eq(object.get(property), _with_nodes(expected[property]), property)


func _with_nodes(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_nodes)
	if value is Dictionary:
		var resolved := {}
		for key: Variant in value:
			resolved[key] = _with_nodes(value[key])
		return resolved
	return level.get_node(value) if value is NodePath else value


## A worn satchel, with a loaded pistol in its holster.
func _check_loadout(inventory: NsInventory) -> void:
	var satchel := inventory.get_item_at(NsLocation.in_slot(0, &"back"))
	var pistol := inventory.get_item_at(NsLocation.in_slot(satchel.id, &"holster"))
	var clip := inventory.get_item_at(NsLocation.in_slot(pistol.id, &"well"))
	check_eq([pistol.data, inventory.get_round_count(clip.id)], [{"wear": 0.25}, 7])
	check_eq([inventory.count(_item("bullet")), inventory.get_overflow().size()], [12, 0])
