extends TestCase

const Soldier := preload("res://support/soldier.gd")

var soldier: Soldier


func before_each() -> void:
	soldier = add(Soldier.new())


func test_a_worn_item_shows_its_mesh_on_its_socket() -> void:
	var added := record(soldier.gear.model_added)
	var helmet := soldier.wear("helmet", &"head")

	check_eq(soldier.find_socket(helmet), "head")
	check_eq(soldier.gear.get_model(helmet).mesh, Soldier.item("helmet").world_mesh)
	check_eq(added.count, 1)
	check_eq(added.calls[0][0].id, helmet)


func test_gear_that_was_worn_before_the_body_was_ready_is_shown() -> void:
	var other := Soldier.new()
	var helmet := other.wear("helmet", &"head")
	add(other)
	check_eq(other.find_socket(helmet), "head")


func test_an_item_that_is_stowed_loses_its_model() -> void:
	var helmet := soldier.wear("helmet", &"head")
	soldier.inventory.move(helmet, soldier.inventory, NsLocation.on_grid(0, 0, Vector2i.ZERO))
	await frames(2)

	check_eq(soldier.gear.get_model(helmet), null)
	check_eq(soldier.get_node("head").get_child_count(), 0)


func test_mounted_items_hang_on_the_markers_of_their_hosts() -> void:
	var rifle := soldier.wear("rifle", &"sling", soldier.wear("pack", &"back"))
	var magazine := soldier.wear("magazine", &"magazine", rifle)
	check_eq(soldier.find_socket(magazine), "back/*/sling/*/magazine")


func test_a_model_outlives_the_host_that_it_left_in_the_same_change() -> void:
	var pack := soldier.wear("pack", &"back")
	var rifle := soldier.wear("rifle", &"sling", pack)
	var model := soldier.gear.get_model(rifle)
	NsInventory.transaction(
		func() -> bool:
			soldier.inventory.move(rifle, soldier.inventory, NsLocation.in_slot(0, &"hands"))
			return soldier.inventory.remove(pack) == OK
	)
	await frames(2)

	check_eq(soldier.gear.get_model(rifle), model)
	check_eq(soldier.find_socket(rifle), "hands")


func test_a_path_socket_wins_over_the_marker_until_it_is_cleared() -> void:
	var magazine := soldier.wear("magazine", &"magazine", soldier.wear("rifle", &"hands"))
	soldier.gear.set_socket(&"hands/magazine", soldier.get_node("back"))
	check_eq(soldier.find_socket(magazine), "back")
	soldier.gear.set_socket(&"hands/magazine", null)
	check_eq(soldier.find_socket(magazine), "hands/*/magazine")


func test_a_slot_without_a_socket_shows_nothing_and_neither_do_its_mounts() -> void:
	var rifle := soldier.wear("rifle", &"hands")
	var sight := soldier.wear("sight", &"sight", rifle)
	soldier.gear.set_socket(&"hands", null)
	check_eq([soldier.gear.get_model(rifle), soldier.gear.get_model(sight)], [null, null])


func test_a_freed_socket_is_passed_over() -> void:
	var helmet := soldier.wear("helmet", &"head")
	soldier.get_node("head").free()
	var rifle := soldier.wear("rifle", &"hands")
	check_eq([soldier.find_socket(helmet), soldier.find_socket(rifle)], ["", "hands"])


func test_a_change_that_leaves_the_gear_alone_emits_nothing() -> void:
	soldier.wear("helmet", &"head")
	var signals := record(soldier.gear.changed).also(soldier.gear.model_added)
	soldier.stow("sight", 0)
	check_eq(signals.count, 0)


func test_a_worn_physics_body_takes_no_part_in_physics() -> void:
	var model := soldier.gear.get_model(soldier.wear("rifle", &"hands"))
	check_false(PhysicsServer3D.body_get_space(model.get_rid()).is_valid())


func test_the_models_go_with_the_backpack_and_with_the_node() -> void:
	soldier.wear("helmet", &"head")
	soldier.gear.backpack = null
	await frames(2)
	check_eq(soldier.get_node("head").get_child_count(), 0)

	soldier.gear.backpack = soldier.backpack
	check_eq(soldier.get_node("head").get_child_count(), 1)
	soldier.gear.free()
	await frames(2)
	check_eq(soldier.get_node("head").get_child_count(), 0)


func test_a_node_that_is_no_backpack_is_named_in_an_error() -> void:
	expect_error("Agent is not a backpack")
	soldier.gear.backpack = soldier.agent
