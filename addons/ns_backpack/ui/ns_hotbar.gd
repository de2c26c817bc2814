@tool
@icon("../icons/ns_hotbar.svg")
class_name NsHotbar
extends NsInventoryView
## A row of slots, one of which is selected.
##
## It shows a backpack's numbered slots, or as many of them as [member NsInventoryView.slot_count]
## says. If [member NsInventoryView.slot_names] is set, it shows those equipment slots instead.
## Items can be dragged to it and from it. The selection is local to this peer.
## Its theme type is [code]NsHotbar[/code].

## Another slot was selected.
signal selection_changed(index: int)
## The selected slot holds something else than before, or with null, nothing.
signal selected_item_changed(item: NsItem)

# gdlint: disable=load-constant-name
const _Events := preload("internal/input/events.gd")
const _HotbarSlots := preload("internal/hotbar_slots.gd")
const _WheelSteps := preload("internal/input/wheel_steps.gd")
# gdlint: enable=load-constant-name

## The selected slot, counted from 0.
@export var selected := 0:
	set = _set_selected

## If [code]true[/code], the hotbar actions of [NsInventoryInput] select a slot.
@export var listen_to_input := true

var _hotbar_slots: _HotbarSlots
var _selected_id := 0
var _wheel := _WheelSteps.new()


func _init() -> void:
	super()
	theme_type_variation = &"NsHotbar"
	# The game keeps its keys after a click on the hotbar.
	focus_mode = FOCUS_NONE
	_hotbar_slots = _HotbarSlots.new(self)
	_hotbar_slots.changed.connect(_queue_selection_check)
	_hotbar_slots.clicked.connect(_set_selected)


func _unhandled_input(event: InputEvent) -> void:
	if Engine.is_editor_hint() or not listen_to_input or not is_visible_in_tree():
		return
	if event is InputEventMouseMotion or not _Events.is_for(event, device):
		return
	var index := _get_index_chosen_by(event)
	if index >= 0:
		selected = index
		get_viewport().set_input_as_handled()


## The item that is drawn in the selected slot, or null.
func get_selected_item() -> NsItem:
	return _hotbar_slots.get_item(selected)


## Uses the selected item as its context menu would. Returns whether it is a usable one.
func use_selected() -> bool:
	var item := get_selected_item()
	return item != null and is_inside_tree() and _hotbar_slots.use(item)


func _get_index_chosen_by(event: InputEvent) -> int:
	var count := _hotbar_slots.get_count()
	for index in mini(count, NsInventoryInput.HOTBAR_ACTION_COUNT):
		if _Events.presses(event, NsInventoryInput.get_hotbar_action(index)):
			return index
	var steps: Variant = _wheel.read(
		event, NsInventoryInput.HOTBAR_NEXT, NsInventoryInput.HOTBAR_PREVIOUS
	)
	if steps == null or count == 0:
		return -1
	var offset: int = steps
	return posmod(selected + offset, count)


func _set_selected(value: int) -> void:
	# The editor may be showing a stand-in, which must not change what is saved.
	var count := 0 if Engine.is_editor_hint() else _hotbar_slots.get_count()
	value = clampi(value, 0, count - 1) if count > 0 else maxi(value, 0)
	if value != selected:
		selected = value
		_hotbar_slots.selected = value
		selection_changed.emit(selected)
	var item := get_selected_item()
	var id := item.id if item else 0
	if id != _selected_id:
		_selected_id = id
		selected_item_changed.emit(item)


func _queue_selection_check() -> void:
	_check_selection.call_deferred()


func _check_selection() -> void:
	_set_selected(selected)
