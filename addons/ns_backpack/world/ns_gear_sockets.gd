@icon("../icons/ns_gear_sockets.svg")
class_name NsGearSockets
extends Node
## Shows what a body wears, and what is mounted on that, as models on its sockets.
##
## It follows the replicated inventory, so it works on every peer and sends nothing. An item's model
## is its [member ItemDefinition.world_scene], else its [member ItemDefinition.world_mesh].
## [br][br]
## A mounted item goes to the node in its host's scene that has the slot's name, such as a
## [Marker3D] called [code]magazine[/code]. An item with no socket or no model is not shown.
## A folded part goes to the node [code]<slot>_folded[/code] instead, if there is one.

## A model was made and is on its socket. Set its layers or materials here.
signal model_added(item: NsItem, model: Node3D)
## Models were added, moved or removed.
signal changed

## The [NsBackpack] or [NsBackpackGrid] whose gear is shown. With an [NsWorldItem3D], the parts of
## its item are shown on that item's own model.
@export var backpack: Node:
	set(value):
		backpack = value
		_follow_backpack()

## The socket of each equipment slot, often under a [BoneAttachment3D]. A path such as
## [code]back/tool[/code] names a slot of a worn item, and wins over the node in that item's scene.
@export var sockets: Dictionary[StringName, Node3D] = {}:
	set(value):
		sockets = value
		_refresh()

var _inventory: NsInventory
var _world_item: NsWorldItem3D
var _models: Dictionary[int, Node3D] = {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		_follow_backpack()
	elif what == NOTIFICATION_PREDELETE:
		for model: Variant in _models.values():
			if is_instance_valid(model):
				@warning_ignore("unsafe_method_access")
				model.queue_free()


## Gives [param slot] another socket, such as a hand for a drawn gun, and moves its model there.
## Null removes the entry from [member sockets].
func set_socket(slot: StringName, socket: Node3D) -> void:
	if socket:
		sockets[slot] = socket
	else:
		sockets.erase(slot)
	_refresh()


## The model of the item with this [param id], or null if it is not shown.
func get_model(id: int) -> Node3D:
	return _models[id] if is_instance_valid(_models.get(id)) else null


func _follow_backpack() -> void:
	if not is_node_ready():
		return
	if _inventory:
		_inventory.changed.disconnect(_refresh)
	_follow_world_item(backpack as NsWorldItem3D if is_instance_valid(backpack) else null)
	_inventory = NsInventory.of(backpack) if is_instance_valid(backpack) else null
	if _inventory:
		_inventory.changed.connect(_refresh)
	elif is_instance_valid(backpack):
		push_error("NsGearSockets: %s is not a backpack." % backpack.name)
	_refresh()


# A world item makes its model a moment after its inventory has changed.
func _follow_world_item(world_item: NsWorldItem3D) -> void:
	if is_instance_valid(_world_item):
		_world_item.child_order_changed.disconnect(_refresh)
	_world_item = world_item
	if world_item:
		world_item.child_order_changed.connect(_refresh, CONNECT_DEFERRED)


## The item that lies in the world, or 0 on a body.
func _get_outermost_id() -> int:
	var item := _inventory.get_slot_item(0) if is_instance_valid(_world_item) else null
	return item.id if item else 0


func _refresh() -> void:
	if not is_node_ready():
		return
	var stale := _models.duplicate()
	var added: Array[NsItem] = []
	var has_moved := _inventory != null and _update_models(_get_outermost_id(), "", stale, added)
	for id: int in stale:
		var model := get_model(id)
		_models.erase(id)
		if model:
			model.hide()
			model.queue_free()
	# Last, so that a handler may change the inventory or the sockets.
	for item in added:
		if get_model(item.id):
			model_added.emit(item, get_model(item.id))
	if has_moved or not stale.is_empty():
		changed.emit()


# Returns whether any model went to a socket.
func _update_models(host_id: int, prefix: String, stale: Dictionary, added: Array[NsItem]) -> bool:
	var has_moved := false
	for slot: StringName in _inventory.get_slot_names(host_id):
		var item := _inventory.get_item_at(NsLocation.in_slot(host_id, slot))
		if item == null:
			continue
		var socket := _find_socket(prefix + slot, item, stale)
		if socket and _attach_model(item, socket, added):
			has_moved = true
		if socket:
			stale.erase(item.id)
		if _update_models(item.id, "%s%s/" % [prefix, slot], stale, added):
			has_moved = true
	return has_moved


func _find_socket(path: StringName, item: NsItem, stale: Dictionary) -> Node3D:
	if is_instance_valid(sockets.get(path)):
		return sockets[path]
	var host_id := item.location.parent_id
	if host_id != 0 and host_id == _get_outermost_id():
		for child in _world_item.get_children(true):
			var marker := _find_marker(child, item)
			if marker:
				return marker
	var host := get_model(host_id)
	return _find_marker(host, item) if host and host_id not in stale else null


func _find_marker(host: Node, item: NsItem) -> Node3D:
	var slot := String(item.location.slot)
	var folded := host.find_child(slot + "_folded") as Node3D if item.folded else null
	return folded if folded else host.find_child(slot) as Node3D


func _attach_model(item: NsItem, socket: Node3D, added: Array[NsItem]) -> bool:
	var model := get_model(item.id)
	if model == null:
		model = _make_model(item.definition)
		if model == null:
			return false
		_models[item.id] = model
		added.append(item)
	elif model.get_parent() == socket:
		return false
	elif model.get_parent():
		model.get_parent().remove_child(model)
	socket.add_child(model)
	return true


func _make_model(definition: ItemDefinition) -> Node3D:
	if definition.world_scene:
		var scene := definition.world_scene.instantiate()
		if scene is Node3D:
			_leave_physics(scene)
			return scene as Node3D
		scene.free()
	if definition.world_mesh == null:
		return null
	var model := MeshInstance3D.new()
	model.mesh = definition.world_mesh
	return model


# A worn body would push its wearer, or fall off.
func _leave_physics(scene: Node) -> void:
	for node: Node in [scene] + scene.find_children("*", "PhysicsBody3D"):
		if node is PhysicsBody3D:
			node.process_mode = Node.PROCESS_MODE_DISABLED
