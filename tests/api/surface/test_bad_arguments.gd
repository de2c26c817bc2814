extends "res://support/backpack_case.gd"
## Gives every method and property of the library's classes each kind of bad value in turn.

const Town := preload("res://support/town_kit.gd")

const HUGE := 1 << 62
## Where the contract gives such a value a meaning, as [code]method:argument:value[/code].
const MEANINGFUL := [
	"*:rotation:-*",
	"*:rotation:4*",
	"add*:quantity:4*",
	"set*_slot:slot:<*",
	"set_grid_width:width:-*",
	"set_equipment_slots:*:[*",
	"set_extra_grids:*:[*",
	"drop_item:position:[X*",
]

var _turnip := NsCatalog.find(&"turnip")
var _mine: Node
var _theirs: Node
var _agent: NsBackpackAgent
var _level: Node
var _station: NsCraftingStation
var _vendor: NsVendor
var _offer: NsOffer
var _trade: NsTrade
var _typed_calls := {}


func before_each() -> void:
	set_timeout(300)
	# Any error or warning is a fair answer here, but a panic or a crash can never be expected.
	expect_error("")
	expect_warning("")
	push_error("Bad arguments follow.")
	push_warning("Bad arguments follow.")


func test_no_method_panics_or_changes_an_inventory() -> void:
	for type in _library_classes():
		for method in ClassDB.class_get_method_list(type, true):
			if method.args and not method.flags & METHOD_FLAG_VIRTUAL:
				await _sweep(type, method)
	check(_typed_calls.size() > 100, "the sweep found the methods")


func test_no_property_makes_a_later_call_panic() -> void:
	for type in _library_classes():
		for property in ClassDB.class_get_property_list(type, true):
			if property.type != TYPE_NIL:
				for value in _bad_values(property):
					_set_up()
					var object := _instance(type)
					object.set(property.name, value)
					object.get(property.name)
					_use(object)
				await frames()


func _library_classes() -> Array:
	var is_ours := func(type): return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	var is_public := func(type): return type.begins_with("Ns") or type.begins_with("Item")
	var classes := Array(ClassDB.get_class_list()).filter(is_ours).filter(is_public)
	# No script can name these.
	for internal in ["NsBackpackHub", "NsBackpackReview", "NsBackpackSaveDriver"]:
		classes.erase(internal)
	return classes


func _sweep(type: String, method: Dictionary) -> void:
	for is_meaningful in [false, true]:
		_set_up()
		var object := _instance(type)
		var before := [state(_mine.inventory), state(_theirs.inventory)]
		for index in method.args.size():
			for value in _bad_values(method.args[index]):
				var label := (
					"%s:%s:%s" % [method.name, method.args[index].name, str(value).left(40)]
				)
				if MEANINGFUL.any(func(it): return label.match(it)) != is_meaningful:
					continue
				var arguments: Array = method.args.map(_good_value)
				arguments[index] = value
				_call_both_ways(type, object, method, arguments)
				var after := [state(_mine.inventory), state(_theirs.inventory)]
				if not is_meaningful and not check_eq(after, before, "%s %s" % [type, label]):
					return
		await frames()
		if not is_meaningful:
			check_eq([state(_mine.inventory), state(_theirs.inventory)], before, method.name)


# A typed call reaches the library through another path, which converts nothing.
func _call_both_ways(type: String, object: Object, method: Dictionary, arguments: Array) -> void:
	if method.flags & METHOD_FLAG_STATIC:
		ClassDB.callv("class_call_static", [type, method.name] + arguments)
	elif object:
		object.callv(method.name, arguments)
	else:
		return
	for index in arguments.size():
		if not _suits(arguments[index], method.args[index]):
			return
	_typed_call(type, method).callv("run", [object] + arguments)


func _typed_call(type: String, method: Dictionary) -> RefCounted:
	var label := "%s.%s" % [type, method.name]
	if label not in _typed_calls:
		var declared := ["it: " + type]
		var passed := []
		for argument in method.args:
			passed.append("a%d" % passed.size())
			var name_of_type: String = argument["class_name"]
			if argument.type != TYPE_OBJECT:
				name_of_type = type_string(argument.type) if argument.type else "Variant"
			declared.append("%s: %s" % [passed.back(), name_of_type])
		var callee: String = label if method.flags & METHOD_FLAG_STATIC else "it." + method.name
		var script := GDScript.new()
		script.source_code = (
			"func run(%s): %s(%s)" % [", ".join(declared), callee, ", ".join(passed)]
		)
		check_eq(script.reload(), OK, label)
		_typed_calls[label] = script.new()
	return _typed_calls[label]


func _suits(value: Variant, argument: Dictionary) -> bool:
	if argument.type != TYPE_OBJECT:
		return argument.type in [typeof(value), TYPE_NIL]
	if is_instance_valid(value):
		return value.is_class(argument["class_name"])
	return typeof(value) == TYPE_NIL


func _bad_values(argument: Dictionary) -> Array:
	var freed := Node.new()
	var values := [null, freed, Curve.new(), Transform3D()]
	match argument.type:
		TYPE_INT:
			values.append_array([-1, -HUGE * 2, HUGE])
		TYPE_FLOAT:
			values.append_array([-1.0, NAN, INF, 1e300])
		TYPE_STRING, TYPE_STRING_NAME:
			for text in ["", "user://" + "x".repeat(5_000)]:
				values.append(type_convert(text, argument.type))
		TYPE_VECTOR2I:
			values.append_array([Vector2i.MIN, Vector2i.MAX])
		TYPE_VECTOR2, TYPE_VECTOR3:
			values.append(type_convert(Vector3.ONE * NAN, argument.type))
		TYPE_ARRAY:
			values.append_array([[null], [freed], [Curve.new()], [Vector2i.MAX, Vector2i.MIN]])
		TYPE_DICTIONARY:
			values.append_array([{"object": self}, {"freed": freed}])
		TYPE_CALLABLE:
			values.append_array([Callable(), freed.get_name, _bad_values])
	if argument["class_name"] == &"NsLocation":
		values.append(NsLocation.on_grid(0, 0, Vector2i.MAX))
		values.append_array([NsLocation.on_grid(0, HUGE, Vector2i.ZERO), at(1, 0, -1)])
	freed.free()
	return values


func _good_value(argument: Dictionary) -> Variant:
	var id: int = _mine.get_slot(0).id
	var by_name := {
		"id": id,
		"gun_id": id,
		"other_id": _theirs.get_slot(0).id,
		"item_id": id,
		"quantity": 1,
		"times": 1,
		"to": 1,
		"width": 4,
		"height": 4,
		"position": Vector3.ZERO,
		"source": _mine.inventory,
	}
	var by_class := {
		"ItemDefinition": _turnip,
		"NsInventory": _theirs.inventory,
		"NsLocation": at(1),
		"NsBackpackSlot": stack(_turnip),
		"NsSaveTask": NsSaveGame.open_store(null),
		"NsBackpackAgent": _agent,
		"NsCraftingStation": _station,
		"NsVendor": _vendor,
		"NsOffer": _offer,
		"NsRecipe": Town.recipe("nails"),
	}
	var fallback: Variant = by_class.get(argument["class_name"], type_convert(null, argument.type))
	var value: Variant = by_name.get(argument.name, fallback)
	return value if _suits(value, argument) else fallback


func _set_up() -> void:
	if _level:
		_level.free()
	_level = add(Node.new())
	_mine = build("NsBackpackGrid")
	_theirs = build("NsBackpack")
	_agent = build("NsBackpackAgent", {"backpacks": [_mine, _theirs]})
	for node in [_mine, _theirs, _agent]:
		_level.add_child(node)
	_mine.add_item(_turnip, 5)
	_theirs.add_item(_turnip, 5)
	var bench := Town.bench()
	_offer = Town.offer("ore")
	var shop := Town.shop({"offers": [_offer], "buys": NsItemFilter.new()})
	_station = bench.get_node("Station")
	_vendor = shop.get_node("Vendor")
	_trade = build("NsTrade", {"agent": _agent})
	for node in [bench, shop, _trade]:
		_level.add_child(node)
	_agent.open(shop.inventory)


## Null for a class that has only static methods.
func _instance(type: String) -> Object:
	var made := {
		"NsBackpackGrid": _mine,
		"NsBackpack": _theirs,
		"NsBackpackAgent": _agent,
		"NsCraftingStation": _station,
		"NsVendor": _vendor,
		"NsOffer": _offer,
		"NsTrade": _trade,
		"NsInventory": _mine.inventory,
		"NsLoadReport": _mine.inventory.deserialize("?"),
		"NsBackpackSlot": stack(_turnip),
		"NsSaveTask": NsSaveGame.open_store(null),
	}
	if type in made or not ClassDB.can_instantiate(type):
		return made.get(type)
	var object: Object = ClassDB.instantiate(type)
	if object is Node:
		_level.add_child(object)
	return object


func _use(object: Object) -> void:
	str(object)
	if object is Node:
		var parent: Node = object.get_parent()
		parent.remove_child(object)
		parent.add_child(object)
	elif object is ItemDefinition:
		object.validate()
		_mine.inventory.add(object, 3)
	elif object is NsLocation:
		_mine.inventory.add_at(_turnip, 1, object)
	elif object is NsBackpackSlot:
		_mine.set_slot(1, object)
	elif object is NsStartItem:
		_level.add_child(build("NsBackpack", {"start_items": [object]}))
	for offer in _vendor.offers:
		_agent.request_buy(_vendor, offer)
	_station.order(Town.recipe("nails"), 1, [_mine.inventory])
	_agent.request_transfer(_mine.inventory, _mine.get_slot(0).id, _theirs.inventory)
