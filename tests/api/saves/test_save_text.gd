extends "res://support/save_case.gd"


func test_a_nested_inventory_comes_back_with_its_size_and_fresh_ids() -> void:
	var original: NsBackpackGrid = own(NsBackpackGrid.new())
	original.reset_grid(5, 2)
	var place := NsLocation.on_grid(0, 0, Vector2i(3, 1), 2)
	var bag := original.inventory.add_at(Kit.item("bag"), 1, place)
	original.inventory.add_at(coin, 7, NsLocation.on_grid(bag, 0, Vector2i(1, 1)))
	var copy: NsBackpackGrid = own(NsBackpackGrid.new())
	copy.add_item(gem, 16)
	var changes := record(copy.changed)

	var report := copy.inventory.deserialize(original.inventory.serialize())

	check_eq([report.ok, report.error, report.moved, report.overflow], [true, "", 0, 0])
	check_eq([copy.get_grid_width(), copy.get_grid_height(), changes.count], [5, 2, 1])
	check_eq(copy.get_filled_cell_count(), 1, "no ghost cells")
	var new_bag := copy.inventory.get_item_at(place)
	check(new_bag.id != bag and new_bag.location.equals(place))
	check_eq(copy.inventory.get_children(new_bag.id)[0].quantity, 7)


func test_item_data_keeps_every_type_exactly() -> void:
	var values := _one_of_each_type()
	var types := values.map(func(value): return typeof(value))
	var not_plain := [TYPE_RID, TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL]
	check_eq(range(TYPE_MAX).filter(func(type): return type not in types), not_plain)
	var inventory: NsInventory = own(NsBackpack.new()).inventory

	for value: Variant in values:
		var data := {"value": value, "nested": {value: [value]}}
		inventory.add_with_data(gem, 1, data)
		check(inventory.deserialize(inventory.serialize()).ok)
		var item := inventory.get_items()[0]
		check_eq(var_to_bytes(item.data), var_to_bytes(data), var_to_str(value))
		inventory.remove(item.id)


func test_a_text_that_cannot_be_read_changes_nothing_and_says_where() -> void:
	var backpack: NsBackpack = own(NsBackpack.new())
	backpack.add_item(coin, 3)
	var id := backpack.get_slot(0).id
	var changes := record(backpack.changed)
	var scripted := '(version: 1, items: [\n(item: "save_gem", data: {Null: Object(Node)})])'
	var causes := {
		"": "empty",
		Kit.coins(5).left(30): "ends early",
		'{"items": []}': "not a save",
		"(version: 3)": "newer",
		scripted: "line 2, column",
	}

	for text: String in causes:
		var report := backpack.inventory.deserialize(text)
		check_false(report.ok)
		check_has(report.error, causes[text])

	check_eq([backpack.get_slot(0).id, backpack.count_item(coin), changes.count], [id, 3, 0])


func test_an_id_is_never_loaded_as_a_path() -> void:
	var inventory: NsInventory = own(NsBackpack.new()).inventory
	var path := "user://outside.tres"
	check_eq(ResourceSaver.save(ItemDefinition.new(), path), OK)
	var report := inventory.deserialize('(version: 1, items: [(item: "%s")])' % path)
	check_eq([report.overflow, inventory.get_items().size()], [1, 0])


func test_an_unknown_item_waits_through_saves_until_its_definition_is_back() -> void:
	var inventory: NsInventory = own(NsBackpack.new()).inventory
	var relic := '(item: "save_relic", quantity: 2, at: (3, 0), data: {String("age"): Int(9)})'
	inventory.deserialize("(version: 1, items: [%s])" % relic)
	check_eq(inventory.deserialize(inventory.serialize()).overflow, 1)
	var waiting := inventory.get_overflow()[0]
	check_eq([waiting.id, waiting.definition, waiting.quantity], [&"save_relic", null, 2])
	check_eq([waiting.data, waiting.rounds.size()], [{"age": 9}, 0])
	check_eq(inventory.reclaim_overflow(), 1)

	Kit.define(&"save_relic", 5)

	check_eq(inventory.reclaim_overflow(), 0)
	check_eq(inventory.backpack.get_slot(3).data, {"age": 9})
	check(inventory.get_overflow().is_empty())


func test_what_does_not_fit_waits_until_there_is_room() -> void:
	var backpack: NsBackpack = own(NsBackpack.new())
	var text := '(version: 1, slots: 2, items: [(item: "save_gem", quantity: 3, at: (0, 0))])'
	var report := backpack.inventory.deserialize(text)
	check_eq([report.moved, report.overflow, backpack.count_item(gem)], [1, 1, 2])
	check_eq(backpack.inventory.get_overflow()[0].definition, gem)

	backpack.resize(3)

	check_eq([backpack.inventory.reclaim_overflow(), backpack.count_item(gem)], [0, 3])


func test_a_definition_without_an_id_is_an_error_that_says_what_to_do() -> void:
	var backpack: NsBackpack = own(NsBackpack.new())
	backpack.add_item(ItemDefinition.new())
	expect_error("give it an id")
	check_eq(backpack.inventory.serialize(), "")


func _one_of_each_type() -> Array:
	var typed: Array[StringName] = [&"a"]
	var typed_map: Dictionary[Vector2i, float] = {Vector2i.ONE: 1.0}
	var basis := Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9))
	var transform := Transform3D(basis, Vector3(10, 11, 12))
	var numbers := [0, 1, 1.0, 0.1, 1.0 / 3.0, 1e300, INF, -INF, NAN, 1 << 63, (1 << 53) + 1]
	var texts := ["", "1", &"1", ^"A/B:c", 'quote " slash \\ line \r\n // é 🎒']
	var others := [
		null,
		true,
		Vector2(0.1, -2),
		Vector2i(1, -2),
		Vector3(0.1, 2, 3),
		Vector3i(1, 2, 3),
		Vector4(0.1, 2, 3, 4),
		Vector4i(1, 2, 3, 4),
		Rect2(0.1, 2, 3, 4),
		Rect2i(1, 2, 3, 4),
		Transform2D(Vector2(1, 2), Vector2(3, 4), Vector2(5, 6)),
		Plane(1, 2, 3, 4),
		Quaternion(1, 2, 3, 4),
		AABB(Vector3(1, 2, 3), Vector3(4, 5, 6)),
		basis,
		transform,
		Projection(transform),
		Color(0.1, 0.2, 7.0, 0.4),
		[],
		[1, "a", [null]],
		typed,
		{"z": 1, "a": 2, 1: 3, 1.0: 4},
		typed_map,
		PackedByteArray([0, 255]),
		PackedInt32Array([-1]),
		PackedInt64Array([1 << 62]),
		PackedFloat32Array([0.1]),
		PackedFloat64Array([0.1]),
		PackedStringArray(["", "é"]),
		PackedVector2Array([Vector2(0.1, 2)]),
		PackedVector3Array([Vector3(0.1, 2, 3)]),
		PackedVector4Array([Vector4(0.1, 2, 3, 4)]),
		PackedColorArray([Color.CORAL]),
	]
	return numbers + texts + others
