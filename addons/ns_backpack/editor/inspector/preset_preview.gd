@tool
extends "start_items_preview.gd"
## How a preset's contents will lie, and a button to make that its item's icon.

signal bake_requested(definition: ItemDefinition)

const NsAssembly := preload("../studio/assembly.gd")
const NsEdits := preload("../edits.gd")

var _preset: NsItemPreset
var _bake := NsEditorWidgets.button("Bake Assembled Icon", &"Bake", "", _bake_icon)


func _init(preset: NsItemPreset) -> void:
	super(null)
	_preset = preset
	_preset.changed.connect(queue_refresh)
	_bake.size_flags_horizontal = SIZE_SHRINK_CENTER
	add_child(_bake)


func _refresh() -> void:
	var inventory := NsAssembly.make(_preset) if not _preset.contents.is_empty() else null
	var item := inventory.get_slot_item(0) if inventory != null else null
	show_inventory(inventory if item != null else null, false)
	var is_mounted := func(part: NsItem) -> bool: return not part.location.slot.is_empty()
	_bake.visible = item != null and inventory.get_children(item.id).any(is_mounted)
	_bake.disabled = _preset.is_built_in()
	_bake.tooltip_text = "From now on, the item's icon shows it with these parts."
	if _bake.disabled:
		_bake.tooltip_text = "Save this preset as a file of its own first."


func _bake_icon() -> void:
	var uid := ResourceLoader.get_resource_uid(_preset.resource_path)
	var path := ResourceUID.id_to_text(uid) if ResourceUID.has_id(uid) else _preset.resource_path
	var property := "metadata/" + NsAssembly.PRESET_KEY
	if NsAssembly.get_preset(_preset.definition) != _preset:
		NsEdits.set_property("Set Icon Preset", _preset.definition, property, path)
	bake_requested.emit(_preset.definition)
