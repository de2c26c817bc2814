extends "res://support/backpack_case.gd"
## What other threads may do, and how they are refused.

const Listing := preload("res://support/api_listing.gd")
const REFUSED := "can only be used on the main thread"
## Refused reads for each class.
const POLLS := 100
## Keeps another thread inside the call that logs an error, until it is let go or gives up.
const STALLING_LOGGER := """extends Logger
var is_stalling := false
func _log_error(_function, _file, _line, _code, _rationale, _notify, _type, _backtraces):
	is_stalling = OS.get_thread_caller_id() != OS.get_main_thread_id()
	var end := Time.get_ticks_msec() + 5000
	while is_stalling and Time.get_ticks_msec() < end:
		OS.delay_usec(100)
	is_stalling = false
"""

var _turnip := NsCatalog.find(&"turnip")


func test_every_method_of_a_node_in_the_tree_is_refused() -> void:
	expect_error(REFUSED)
	var swept := 0
	for type in _classes_with_state():
		var level := _make_level()
		var object := _instance_in(level, type)
		await frames()
		var before := _observe(level, object, type)
		for method in ClassDB.class_get_method_list(type, true):
			# A transaction is refused only for what its body does.
			if method.flags & METHOD_FLAG_VIRTUAL or method.name == "transaction":
				continue
			var label := "%s.%s" % [type, method.name]
			var arguments: Array = method.args.map(_argument.bind(level))
			var answers := []
			check(_is_refused(func(): answers.append(object.callv(method.name, arguments))), label)
			check_ne(answers[0], true, label)
			check_eq(_observe(level, object, type), before, label)
			swept += 1
		level.free()
	check(swept > 200, "the sweep found the methods")


func test_every_property_of_a_node_in_the_tree_is_refused() -> void:
	expect_error(REFUSED)
	var swept := 0
	for type in _classes_with_state():
		var level := _make_level()
		var object := _instance_in(level, type)
		var before := _observe(level, object, type)
		for property in _properties_of(type):
			var label := "%s.%s" % [type, property.name]
			check(_is_refused(object.get.bind(property.name)), label)
			if ClassDB.class_get_property_setter(type, property.name):
				var value: Variant = _argument(property, level)
				check(_is_refused(object.set.bind(property.name, value)), label)
			check_eq(_observe(level, object, type), before, label)
			swept += 1
		level.free()
	check(swept > 40, "the sweep found the properties")


func test_the_main_thread_can_read_and_set_a_node_that_another_is_polling() -> void:
	expect_error(REFUSED)
	for type in _classes_with_state().filter(ClassDB.can_instantiate):
		var level := _make_level()
		var node := _instance_in(level, type)
		var before := _observe(level, node, type)
		var poll := func():
			for i in POLLS:
				node.get(_properties_of(type)[0].name)
		var thread := Thread.new()
		thread.start(poll)
		while thread.is_alive():
			_copy_properties(node, type)
		thread.wait_to_finish()
		check_eq(_observe(level, node, type), before, type)
		level.free()


## A setter that waited here would panic, had the read overlapped one of the main thread.
func test_no_setter_waits_for_a_refused_read() -> void:
	if not ClassDB.class_exists("Logger"):
		check(Engine.get_version_info().hex < 0x040500, "only Godot 4.4 has no Logger")
		return
	expect_error(REFUSED)
	var script := GDScript.new()
	script.source_code = STALLING_LOGGER
	script.reload()
	for type in _classes_with_state().filter(ClassDB.can_instantiate):
		var level := _make_level()
		var node := _instance_in(level, type)
		var logger: Object = script.new()
		OS.call("add_logger", logger)
		var thread := Thread.new()
		thread.start(node.get.bind(_properties_of(type)[0].name))
		while thread.is_alive() and not logger.is_stalling:
			OS.delay_usec(100)
		_copy_properties(node, type)
		check(logger.is_stalling, type)
		logger.is_stalling = false
		thread.wait_to_finish()
		OS.call("remove_logger", logger)
		level.free()


func test_every_property_of_a_node_that_was_never_in_the_tree_works() -> void:
	for type in _classes_with_state().filter(ClassDB.can_instantiate):
		var node := build(type)
		for property in _properties_of(type):
			var copy := func(): node.set(property.name, node.get(property.name))
			check_false(_is_refused(copy), "%s.%s" % [type, property.name])


func test_a_script_may_call_every_getter_while_its_node_is_freed() -> void:
	for type in _classes_with_state().filter(ClassDB.can_instantiate):
		var source := "var reads: Array\nfunc _notification(_what):\n"
		for property in _properties_of(type):
			source += "\treads.append(typeof(get_%s()))\n" % property.name
		var reads := []
		var node := build(type, {}, source)
		node.reads = reads
		node.free()
		check(reads.size() >= _properties_of(type).size(), type)


func test_a_refusal_cannot_be_taken_for_an_empty_inventory() -> void:
	var node := row()
	var inventory: NsInventory = node.inventory
	expect_error(REFUSED)
	check_eq(_on_thread(inventory.serialize), "")
	check_eq(_on_thread(node.find_empty_slot), -1)
	check_eq(_on_thread(inventory.remove.bind(1)), NsRefusal.NOT_FOUND)
	check_eq(_on_thread(func(): return node.inventory.add(_turnip, 3)), 3)
	check_eq(_on_thread(func(): return NsInventory.of(node)), null)


func test_a_transaction_is_undone_if_one_of_its_calls_is_refused() -> void:
	var loose := loose_row()
	var in_tree := row()
	var fill := func(node): return NsInventory.transaction(_add_to_both.bind(loose, node))
	check(_on_thread(fill.bind(loose)))
	expect_error(REFUSED)
	check_false(_on_thread(fill.bind(in_tree)))
	check_eq([loose.count_item(_turnip), in_tree.count_item(_turnip)], [2, 0])


func test_a_level_can_be_filled_before_it_enters_the_tree() -> void:
	var level: Node = own(_on_thread(_fill_a_level))
	add(level)
	await frames(2)
	check_eq(level.get_node("Agent").get_inventories()[0].count(_turnip), 4)
	check_eq(level.get_node("Item").get_item().quantity, 2)
	check_eq(level.get_node("Spawner").get_world_items()[0].get_item().quantity, 3)


func test_a_backpack_outside_the_tree_is_refused_once_an_agent_in_it_has_it() -> void:
	var owned := loose_row()
	var opened := loose_row()
	var agent := build("NsBackpackAgent", {"backpacks": [owned]})
	check_eq(_on_thread(owned.add_item.bind(_turnip)), 0)
	check_eq(agent.open(opened.inventory), OK)
	add(agent)
	expect_error(REFUSED)
	check_eq(_on_thread(owned.add_item.bind(_turnip)), 1)
	check_eq(_on_thread(opened.add_item.bind(_turnip)), 1)


func test_a_backpack_outside_the_tree_is_refused_once_it_is_saved() -> void:
	var node := loose_row()
	add(build("NsBackpackSave", {"backpack": node, "key": "outside"}))
	expect_error(REFUSED)
	check_eq(_on_thread(node.add_item.bind(_turnip)), 1)


func test_an_agent_finds_a_backpack_that_it_was_given_on_the_wrong_thread() -> void:
	var node := row()
	var agent := build("NsBackpackAgent")
	expect_error(REFUSED)
	_on_thread(agent.set.bind("backpacks", [node]))
	check_eq(
		add(agent).get_inventories(), Array([node.inventory], TYPE_OBJECT, "NsInventory", null)
	)


func test_requests_and_saves_need_the_main_thread_even_outside_the_tree() -> void:
	var node := loose_row()
	var agent := build("NsBackpackAgent", {"backpacks": [node]})
	var save := build("NsBackpackSave", {"backpack": node, "key": "loose"})
	expect_error(REFUSED)
	check_eq(_on_thread(agent.request_close), 0)
	check_eq(_on_thread(save.save_now), false)
	check_false(FileAccess.file_exists(save.get_file_path()))


func test_a_level_that_is_freed_on_another_thread_is_still_saved() -> void:
	var level := _make_level()
	for type in _classes_with_state():
		_instance_in(level, type)
	await frames(2)
	var inventory: NsInventory = level.get_node("Backpack").inventory
	inventory.add(_turnip, 2)
	var count := inventory.count(_turnip)
	remove_child(level)
	expect_error("can only be freed on the main thread")
	_on_thread(func(): level.free())
	await frames(2)
	check_false(inventory.can_change())
	var reloaded := row()
	reloaded.add_child(build("NsBackpackSave", {"key": "threads"}))
	check_eq(reloaded.count_item(_turnip), count)


func test_any_thread_may_hold_the_last_reference_to_an_inventory() -> void:
	var node := row()
	var holder := [node.inventory]
	var reference: WeakRef = weakref(node.inventory)
	node.free()
	_on_thread(holder.clear)
	await frames(2)
	check_eq(reference.get_ref(), null)


func _on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


## A transaction fails just if a call in it logged a refusal, so it tells that of each single call.
func _is_refused(work: Callable) -> bool:
	var body := func():
		work.call()
		return true
	return not _on_thread(func(): return NsInventory.transaction(body))


func _copy_properties(node: Object, type: String) -> void:
	for property in _properties_of(type):
		if ClassDB.class_get_property_setter(type, property.name):
			node.set(property.name, node.get(property.name))


func _add_to_both(first: Node, second: Node) -> bool:
	first.add_item(_turnip)
	second.add_item(_turnip)
	return true


func _fill_a_level() -> Node:
	var level := Node.new()
	var nodes := {
		"Backpack": NsBackpack.new(),
		"Agent": NsBackpackAgent.new(),
		"Item": NsWorldItem2D.new(),
		"Spawner": NsWorldItemSpawner.new(),
	}
	for title: String in nodes:
		nodes[title].name = title
		level.add_child(nodes[title])
	nodes.Agent.backpacks = [nodes.Backpack]
	nodes.Backpack.add_item(_turnip, 4)
	nodes.Item.inventory.add(_turnip, 2)
	nodes.Spawner.spawn_item(_turnip, 3, Vector2(100, 0))
	return level


## The other classes are resources and copied values.
func _classes_with_state() -> Array:
	var has_state := func(type):
		return type == "NsInventory" or ClassDB.is_parent_class(type, "Node")
	var is_public := func(type): return type not in Listing.InternalClasses.NAMES
	return Array(Listing.get_native_classes()).filter(has_state).filter(is_public)


func _properties_of(type: String) -> Array:
	return ClassDB.class_get_property_list(type, true).filter(func(it): return it.type != TYPE_NIL)


func _make_level() -> Node:
	var level: Node = add(Node.new())
	var backpack := build("NsBackpack", {"name": "Backpack"})
	backpack.add_child(build("NsBackpackSave", {"name": "Save", "key": "threads"}))
	level.add_child(backpack)
	level.add_child(build("NsBackpackAgent", {"name": "Agent", "backpacks": [backpack]}))
	backpack.add_item(_turnip)
	return level


func _instance_in(level: Node, type: String) -> Object:
	match type:
		"NsInventory":
			return level.get_node("Backpack").inventory
		"NsBackpackSave":
			return level.get_node("Backpack/Save")
	var node := build(type)
	if "definition" in node:
		node.definition = _turnip
	level.add_child(node)
	return node


func _observe(level: Node, object: Object, type: String) -> Array:
	var values := _properties_of(type).map(func(it): return str(object.get(it.name)))
	return [values, state(level.get_node("Backpack").inventory)]


## A value that the main thread would accept, and that differs from the default.
func _argument(argument: Dictionary, level: Node) -> Variant:
	var backpack := level.get_node("Backpack")
	var by_class := {
		"ItemDefinition": _turnip,
		"Node": backpack,
		"NsBackpackAgent": level.get_node("Agent"),
		"NsBackpackSlot": stack(_turnip),
		"NsInventory": backpack.inventory,
		"NsLocation": at(1),
		"PackedScene": PackedScene.new(),
	}
	var by_type := {
		TYPE_NIL: Vector2.ZERO,
		TYPE_INT: 2,
		TYPE_FLOAT: 2.0,
		TYPE_STRING: "other",
		TYPE_OBJECT: by_class.get(argument["class_name"]),
	}
	return by_type.get(argument.type, type_convert(null, argument.type))
