extends TestCase
## The base of tests of one process's inventories.

const Items := preload("items.gd")

## The class that [method row] makes. A file that changes it runs its parent's tests on that class.
var node_class := "NsBackpack"
var apple := Items.make("apple", 5, 1.0)
var coin := Items.make("coin", 99)
var key := Items.make("key")


## A node that is not in the tree. [param source] is its script, less the first line.
func build(type: String, properties := {}, source := "") -> Node:
	var node: Node = own(ClassDB.instantiate(type))
	if source:
		var script := GDScript.new()
		script.source_code = "extends %s\n%s" % [type, source]
		check_eq(script.reload(), OK)
		node.set_script(script)
	return Items.fill(node, properties)


## A node of [member node_class] with one row of slots, not in the tree.
func loose_row(count := 4, source := "", properties := {}) -> Node:
	return build(node_class, _with_size(node_class, count, 1, properties), source)


## A ready node of [member node_class] with one row of slots.
func row(count := 4, source := "", properties := {}) -> Node:
	return add(loose_row(count, source, properties))


func grid(width := 4, height := 4, source := "", properties := {}) -> NsBackpackGrid:
	var type := "NsBackpackGrid"
	return add(build(type, _with_size(type, width, height, properties), source))


## A position on the first grid of a parent.
func at(x: int, y := 0, parent := 0, rotation := 0) -> NsLocation:
	return NsLocation.on_grid(parent, 0, Vector2i(x, y), rotation)


## Adds an item that must fit, and returns its id.
func put(inventory: NsInventory, item: ItemDefinition, location: NsLocation, quantity := 1) -> int:
	var id := inventory.add_at(item, quantity, location)
	check_ne(id, 0, "%s fits %s" % [item.display_name, location])
	return id


func stack(item: ItemDefinition, quantity := 1, data := {}) -> NsBackpackSlot:
	return Items.fill(NsBackpackSlot.create(item, quantity), {"data": data})


func ids(items: Array) -> Array:
	return items.map(func(item): return item.id)


## Records every signal of the inventory's items, and its [signal NsInventory.changed].
func listen(inventory: NsInventory) -> SignalRecorder:
	var heard := record(inventory.changed).also(inventory.part_fitted).also(inventory.item_moved)
	return heard.also(inventory.item_added).also(inventory.item_removed).also(
		inventory.item_changed
	)


## All that a script can see of an inventory, as plain values.
func state(inventory: NsInventory) -> Array:
	var seen := [inventory.get_grid_sizes(0), inventory.get_slot_names(0), inventory.get_weight()]
	for item in inventory.get_items():
		var rounds := inventory.get_rounds(item.id)
		seen.append(
			[item.id, item.definition, item.quantity, item.data, str(item.location), rounds]
		)
	return seen


## Checks the slots against a text such as [code]"5 apple, -, 1 key"[/code].
func check_slots(node: Node, expected: String, note := "") -> void:
	var show := func(slot):
		return "-" if slot.is_empty() else "%d %s" % [slot.quantity, slot.item.display_name]
	check_eq(", ".join(node.get_slots().map(show)), expected, note)


func check_at(inventory: NsInventory, id: int, location: NsLocation) -> void:
	var item := inventory.get_item(id)
	check_eq(str(item.location) if item else "nowhere", str(location))


## Checks that a call gives [param answer], and that the inventories neither change nor emit.
func check_idle(inventories: Array, action: Callable, answer: Variant, note := "") -> void:
	var before := inventories.map(state)
	var recorders := inventories.map(listen)
	check_eq(action.call(), answer, note)
	check_eq(inventories.map(state), before, note)
	for heard: SignalRecorder in recorders:
		check_eq(heard.names, [], note)


## Checks that a move and its preview are both refused for [param reason].
func check_stays(
	source: NsInventory, id: int, target: NsInventory, location: NsLocation, reason: int
) -> void:
	for method in [source.check_move, source.move]:
		check_idle([source, target], method.bind(id, target, location), reason)


func _with_size(type: String, width: int, height: int, properties: Dictionary) -> Dictionary:
	var size := {"grid_width": width} if type == "NsBackpackGrid" else {}
	return size.merged({"slot_count": width * height}).merged(properties)
