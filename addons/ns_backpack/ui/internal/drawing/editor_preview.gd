@tool
extends Node
## Gives a view in the editor something to show: its backpack's start items, else empty slots.

const NsNative := preload("../native.gd")

var _view: NsInventoryView
var _is_queued := false


func _init(view: NsInventoryView) -> void:
	_view = view


func _enter_tree() -> void:
	queue_refresh()


# A start item emits nothing when it is edited, but every edit goes through the undo history.
# The editor's classes are not named, since an export would not compile them.
func _ready() -> void:
	var history: Object = Engine.get_singleton(&"EditorInterface").call(&"get_editor_undo_redo")
	for changed: StringName in [&"history_changed", &"version_changed"]:
		history.connect(changed, queue_refresh)


func queue_refresh() -> void:
	if not _is_queued and is_inside_tree():
		_is_queued = true
		_refresh.call_deferred()


func _refresh() -> void:
	_is_queued = false
	var real := NsInventory.of(_view.backpack) if _view.backpack else null
	if real and (real.backpack is NsBackpack or real.backpack is NsBackpackGrid):
		_view.inventory = NsNative.preview_start_items(real.backpack)
		return
	var stand_in := NsBackpack.new()
	stand_in.equipment_slots = _view.slot_names
	_view.inventory = NsNative.preview_start_items(stand_in)
	stand_in.free()
