extends "res://support/backpack_case.gd"

@onready var inventory: NsInventory = row().inventory


func test_every_plain_type_comes_back_as_it_went_in() -> void:
	var data := {&"name": "é", 7: 7.0, Vector2i.ONE: [NAN, INF, -(1 << 62), &"a", ^"a/b:c"]}
	for type in TYPE_MAX:
		if type not in [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]:
			data[type_string(type)] = type_convert(null, type)
	data.numbers = Array([1, 2], TYPE_INT, &"", null)
	var id := put(inventory, key, at(0))
	check_eq(inventory.set_data(id, data), OK)
	check_eq(inventory.get_item(id).data, data)
	check_eq(inventory.get_item(id).data.numbers.get_typed_builtin(), TYPE_INT)


func test_objects_are_refused_on_every_path() -> void:
	expect_error("plain values only")
	var id := put(inventory, key, at(0))
	for value in [self, apple, add, ready, RID(), [{"deep": self}], {self: 1}]:
		var data := {"value": value}
		check_idle([inventory], inventory.set_data.bind(id, data), NsRefusal.INVALID)
		check_idle([inventory], inventory.add_with_data.bind(apple, 2, data), 2)
		check_idle([inventory], inventory.backpack.set_slot.bind(1, stack(key, 1, data)), false)


func test_stacks_join_only_if_their_data_is_equal() -> void:
	inventory.add_with_data(apple, 1, {"a": 1, "b": 2})
	inventory.add_with_data(apple, 1, {"b": 2, "a": 1})
	inventory.add_with_data(apple, 1, {"a": 2, "b": 2})
	inventory.add(apple)
	check_slots(inventory.backpack, "2 apple, 1 apple, 1 apple, -")
	check_stays(inventory, inventory.get_slot_item(1).id, inventory, at(0), NsRefusal.NO_ROOM)


func test_a_split_copies_the_data() -> void:
	inventory.add_with_data(apple, 3, {"worms": [1]})
	var id := inventory.get_slot_item(0).id
	inventory.split(id, 1, inventory, at(1))
	inventory.get_item(id).data.worms.clear()
	check_eq(inventory.get_item(id).data, {"worms": [1]}, "an item is a copy")
	inventory.set_data(id, {})
	check_eq(inventory.get_slot_item(1).data, {"worms": [1]})


func test_a_forged_node_path_reads_as_empty_and_stays_out_of_the_log() -> void:
	inventory.set_own_data({"path": ^"door:open"})
	check(inventory.deserialize(inventory.serialize().replace("door:open", "door::open")).ok)
	check_eq(inventory.get_own_data(), {"path": ^""})
