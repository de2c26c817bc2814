extends TestCase
## The C# wrappers cannot run here, so this makes the engine calls that they rely on.

const Listing := preload("res://support/api_listing.gd")


func test_each_typed_collection_that_can_be_passed_is_parsed_from_its_name() -> void:
	var listing := FileAccess.get_file_as_string("res://api/public_api.txt")
	var passed := RegEx.create_from_string(r": ((?:Array|Dictionary)\[.+?\])").search_all(listing)
	var types := {}
	for hit in passed:
		types[hit.get_string(1)] = true
	check_has(types, "Dictionary[NsRarity, float]")
	for type: String in types:
		var empty := type + ("([])" if type.begins_with("Array") else "({})")
		check_eq(var_to_str(str_to_var(empty)), empty)


func test_a_parsed_collection_is_taken_by_the_library_and_by_a_script() -> void:
	var definition := ItemDefinition.new()
	var fragments: Variant = str_to_var("Array[ItemFragment]([])")
	var stats: Variant = str_to_var("Dictionary[StringName, float]({})")
	stats[&"speed"] = 2.0
	fragments.append(NsStatsFragment.new())
	fragments[0].set(&"stats", stats)
	definition.set(&"fragments", fragments)
	var backpack: NsBackpack = add(NsBackpack.new())
	backpack.add_item(definition)
	check_eq(backpack.inventory.get_items()[0].get_stat(&"speed"), 2.0)


func test_static_methods_are_called_by_name() -> void:
	var cell: NsLocation = ClassDB.class_call_static(
		&"NsLocation", &"on_grid", 0, 1, Vector2i.ONE, 0
	)
	check_eq(cell.grid, 1)
	var input: Script = load("res://addons/ns_backpack/ui/ns_inventory_input.gd")
	check_eq(input.call(&"get_hotbar_action", 2), NsInventoryInput.get_hotbar_action(2))


## The wrappers leave those methods out.
func test_a_method_that_is_named_after_a_property_is_its_accessor() -> void:
	for type in Listing.get_native_classes():
		for property in ClassDB.class_get_property_list(type, true):
			var getter := StringName("get_" + property.name)
			var setter := StringName("set_" + property.name)
			if ClassDB.class_has_method(type, getter, true):
				check_eq(ClassDB.class_get_property_getter(type, property.name), getter, type)
			if ClassDB.class_has_method(type, setter, true):
				check_eq(ClassDB.class_get_property_setter(type, property.name), setter, type)
