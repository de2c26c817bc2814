extends "res://support/backpack_case.gd"
## ItemDefinition and its fragments.


class Food:
	extends ItemFragment


class Cake:
	extends Food


func test_the_defaults() -> void:
	for case in [
		[ItemDefinition, {"id": &"", "max_stack": 1, "weight": 0.0, "tags": [], "fragments": []}],
		[NsIconPose, {"rotation": Vector3.ZERO, "zoom": 1.0, "offset": Vector2.ZERO}],
		[NsGridShapeFragment, {"size": Vector2i.ONE, "cells": []}],
		[NsContainerFragment, {"auto_place": true, "allowed_tags": [], "max_weight": 0.0}],
		[NsEquipmentFragment, {"slots": [], "removable": true}],
		[NsFirearmFragment, {"caliber": &"", "magazine_slot": &"magazine"}],
		[NsMagazineFragment, {"capacity": 30}],
	]:
		var resource: Resource = case[0].new()
		for property: String in case[1]:
			check_eq(resource.get(property), case[1][property], property)


func test_every_property_survives_a_file() -> void:
	var values := {
		"id": &"x",
		"display_name": "Épée",
		"description": "Two\nlines",
		"category": &"blade",
		"tags": [&"a", &"b"],
		"max_stack": 7,
		"weight": 1.5,
	}
	var resources := {
		"icon": PlaceholderTexture2D.new(),
		"world_mesh": BoxMesh.new(),
		"world_scene": PackedScene.new(),
		"icon_pose": Items.fill(NsIconPose.new(), {"zoom": 2.0, "flip_horizontal": true}),
		"pickup_sound": AudioStreamWAV.new(),
		"drop_sound": AudioStreamWAV.new(),
	}
	resources.world_scene.pack(own(Node3D.new()))
	var item := Items.shaped("", Vector2i(3, 1))
	ResourceSaver.save(Items.fill(item, values.merged(resources)), "user://sword.tres")
	var loaded: ItemDefinition = load("user://sword.tres")
	check_ne(loaded, item)
	for property: String in values:
		check_eq(loaded.get(property), values[property])
	for property: String in resources:
		check_eq(loaded.get(property).get_class(), resources[property].get_class())
	check_eq([loaded.get_size(), loaded.icon_pose.zoom], [Vector2i(3, 1), 2.0])


func test_a_fragment_is_found_by_its_class_or_a_base() -> void:
	var cake := Cake.new()
	var item := Items.make("cake", 1, 0.0, [null, cake, Food.new()])
	check_eq([item.find_fragment(Food), item.find_fragment(Cake)], [cake, cake])
	check_eq([item.find_fragment(NsAmmoFragment), item.find_fragment(null)], [null, null])
	check_eq(Items.make("", 1, 0.0, [Food.new()]).find_fragment(Cake), null)


func test_a_subclass_of_a_built_in_fragment_has_its_rules() -> void:
	var script := GDScript.new()
	script.source_code = "extends NsGridShapeFragment\nfunc _init(): size = Vector2i(2, 5)"
	script.reload()
	check_eq(Items.make("", 1, 0.0, [script.new()]).get_size(), Vector2i(2, 5))


func test_shapes_drop_stray_and_repeated_cells() -> void:
	var box := Vector2i(2, 1)
	var stray := [Vector2i(2, 0), Vector2i(-1, 0)]
	var cells := stray + [Vector2i(1, 0), Vector2i(1, 0)]
	check_eq(Items.shaped("", box, cells).get_cells(), [Vector2i(1, 0)])
	check_eq(Items.shaped("", box, stray).get_cells(), [Vector2i(0, 0), Vector2i(1, 0)])
	check_eq([key.get_cells(), key.get_size()], [[Vector2i.ZERO], Vector2i.ONE])


func test_rotations_are_clockwise_quarter_turns_modulo_four() -> void:
	var dot := Items.shaped("", Vector2i(2, 3), [Vector2i.ZERO])
	var corners := [Vector2i(0, 0), Vector2i(2, 0), Vector2i(1, 2), Vector2i(0, 1)]
	for turns in range(-5, 6):
		check_eq(dot.get_cells(turns), [corners[posmod(turns, 4)]])
		check_eq(dot.get_size(turns), Vector2i(3, 2) if turns % 2 else Vector2i(2, 3))


func test_validate_names_each_mistake() -> void:
	var one := Items.shape(Vector2i.ONE)
	var mistakes := {
		"fragment 0 is empty": Items.make("", 1, 0.0, [null]),
		"second NsGridShapeFragment": Items.make("", 1, 0.0, [one, one.duplicate()]),
		"size is 0×2": Items.shaped("", Vector2i(0, 2)),
		"64×64": Items.shaped("", Vector2i(65, 1)),
		"outside": Items.shaped("", Vector2i.ONE, [Vector2i(4, 4)]),
		"max_stack is 0": Items.make("", 0),
		"weight is NaN": Items.make("", 1, NAN),
		"holds nothing": Items.bag(Vector2i(-1, 2)),
		"no caliber": Items.make("", 1, 0.0, [NsAmmoFragment.new()]),
	}
	mistakes["local to scene"] = Items.make("")
	mistakes["local to scene"].resource_local_to_scene = true
	for words: String in mistakes:
		check_has("\n".join(mistakes[words].validate()), words)
	check_eq(apple.validate(), PackedStringArray())


func test_rules_are_fixed_at_the_first_use_and_not_by_looking() -> void:
	var item := Items.shaped("plank", Vector2i(2, 1))
	check_eq([item.get_size(), item.validate().size()], [Vector2i(2, 1), 0])
	item.max_stack = 2
	var first := grid()
	first.add_item(item)
	first.free()
	item.max_stack = 50
	item.fragments[0].size = Vector2i.ONE
	check_eq(grid(2, 1).add_item(item, 5), 3)
	check_eq(item.get_size(), Vector2i(2, 1))
	check_eq(grid(2, 1).add_item(item.duplicate(), 100), 0, "a duplicate is read afresh")


func test_a_definitions_handler_may_read_change_and_drop_it() -> void:
	var holder := [ItemDefinition.new()]
	var weights := []
	var react := func():
		weights.append(holder[0].weight)
		holder[0].max_stack = 3
		holder.clear()
	holder[0].changed.connect(react, CONNECT_ONE_SHOT)
	holder[0].weight = 2.0
	check_eq(weights, [2.0])
