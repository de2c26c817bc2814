@tool
extends Object
## Puts a preset together, for its preview and for the icon of an assembled item.

const NsModel := preload("model.gd")
const NsNative := preload("../../ui/internal/native.gd")

## The metadata of a definition that has the path of the preset which its icon shows.
const PRESET_KEY := &"icon_preset"


## An inventory whose first slot has one of what [param preset] makes, if it can be made.
static func make(preset: NsItemPreset) -> NsInventory:
	var entry := NsStartItem.new()
	entry.preset = preset.duplicate()
	entry.preset.slot = &""
	entry.preset.quantity = 1
	var backpack := NsBackpack.new()
	backpack.start_items = [entry]
	var inventory := NsNative.preview_start_items(backpack)
	backpack.free()
	return inventory


## The preset that the icon of [param definition] shows, or null for the bare item.
static func get_preset(definition: ItemDefinition) -> NsItemPreset:
	var path := str(definition.get_meta(PRESET_KEY, ""))
	# Godot logs an error if it is asked about the id of a deleted file.
	if path.begins_with("uid://") and not ResourceUID.has_id(ResourceUID.text_to_id(path)):
		return null
	var preset := load(path) as NsItemPreset if path and ResourceLoader.exists(path) else null
	return preset if preset != null and preset.definition == definition else null


## Mounts the parts of that preset on the item's model, where [NsGearSockets] would.
static func add_parts(model: Node, definition: ItemDefinition) -> void:
	var preset := get_preset(definition)
	var item := make(preset).get_slot_item(0) if preset != null else null
	if item != null:
		_mount_parts(model, item)


static func _mount_parts(model: Node, host: NsItem) -> void:
	for part: NsItem in host.inventory.get_children(host.id):
		var socket := model.find_child(part.location.slot) if part.location.slot else null
		if socket == null:
			continue
		var source: Resource = part.definition.world_scene
		var part_model := NsModel.instantiate(source if source else part.definition.world_mesh)
		if part_model != null:
			_mount_parts(part_model, part)
			socket.add_child(part_model)
