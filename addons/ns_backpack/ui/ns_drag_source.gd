@tool
@icon("../icons/ns_drag_source.svg")
class_name NsDragSource
extends Node
## Lets the player pick an item up from the [Control] that is its parent, such as a row of a list.
##
## Set [member item], or override [method _get_item], or call [method carry] from your own input
## code. The item is then carried like one from a view.

# The carried item emits these.
@warning_ignore_start("unused_signal")

## See [signal NsInventoryView.dropping]. It is emitted for the world and for drop targets.
signal dropping(drop: NsItemDrop)
## See [signal NsInventoryView.dragging_over].
signal dragging_over(drop: NsItemDrop)
## Putting the item down was refused, with an [NsRefusal] code.
signal refused(code: int)

@warning_ignore_restore("unused_signal")

# gdlint: disable=load-constant-name
const _Events := preload("internal/input/events.gd")
const _Overlay := preload("internal/overlay.gd")
const _Press := preload("internal/input/press.gd")
const _StandIn := preload("internal/input/stand_in.gd")
const _ViewportSpace := preload("internal/viewport_space.gd")
# gdlint: enable=load-constant-name

## See [member NsInventoryView.agent].
@export var agent: NsBackpackAgent:
	get:
		return agent if is_instance_valid(agent) else null

## See [member NsInventoryView.carry_mode].
@export_enum("Drag", "Click") var carry_mode := 0

## See [member NsInventoryView.device]. Inside a screen, -1 means the screen's.
@export_range(-1, 15) var device := -1

## The item that the parent stands for, or null.
var item: NsItem

var _press: _Press
var _stand_in: NsInventoryView


func _notification(what: int) -> void:
	var control := get_parent() as Control
	if not control or Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			NsInventoryInput.add_defaults()
			control.gui_input.connect(_on_gui_input)
		NOTIFICATION_EXIT_TREE:
			control.gui_input.disconnect(_on_gui_input)
			if is_instance_valid(_stand_in):
				_stand_in.queue_free()
			_stand_in = null


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is Control:
		return []
	return ["An NsDragSource must be a child of the Control that items are picked up from."]


## Puts [param quantity] of [param carried], or with 0 all of it, in the player's hand, and returns
## whether it could. [param event] is the parent's input that asked for it. After a motion the item
## is dragged until the button or finger lets go. After a click it follows the pointer until the
## next click. After a key, a gamepad's button or null, it follows the cursor.
func carry(carried: NsItem, quantity := 0, event: InputEvent = null) -> bool:
	var control := get_parent() as Control
	if not carried or not carried.inventory or not control or not control.is_visible_in_tree():
		return false
	if is_dragging():
		return false
	if not is_instance_valid(_stand_in):
		_stand_in = _StandIn.add_to(control, self)
	_stand_in.agent = agent
	_stand_in.carry_mode = carry_mode
	_stand_in.device = device if device >= 0 else _ViewportSpace.get_device(control)
	_stand_in.inventory = carried.inventory
	return _StandIn.carry(_stand_in, carried.id, quantity, event)


## Whether the player is carrying an item from here.
func is_dragging() -> bool:
	return is_instance_valid(_stand_in) and _stand_in.is_dragging()


## Ends that, and moves nothing.
func cancel_drag() -> void:
	if is_dragging():
		_stand_in.cancel_drag()


## Override it for a control that shows several items. [param _at_position] is in the parent's
## coordinates, or is [constant Vector2.INF] for a key or a gamepad's button.
func _get_item(_at_position: Vector2) -> NsItem:
	return item


func _on_gui_input(event: InputEvent) -> void:
	if _Events.is_emulated(event):
		return
	if _Overlay.find_carrying(self):
		_press = null
	elif _Events.is_primary(event) and event.is_pressed():
		_press = _Press.new(event)
	elif _press and _press.has_become_drag(event):
		_lift(_press.position, event)
	elif _Events.is_primary(event):
		if _press and _Press.is_click_end(event) and carry_mode == NsInventoryView.CARRY_CLICK:
			_lift(_press.position, event)
		_press = null
	elif _Events.presses(event, NsInventoryInput.GRAB) and _Events.is_for(event, device):
		if _lift(Vector2.INF, event):
			get_viewport().set_input_as_handled()


func _lift(at: Vector2, event: InputEvent) -> bool:
	_press = null
	var found := _get_item(at)
	return found != null and carry(found, _Events.count_lifted(found, event), event)
