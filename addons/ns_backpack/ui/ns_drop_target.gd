@tool
@icon("../icons/ns_drop_target.svg")
class_name NsDropTarget
extends Node
## Lets the player drop items on the [Control] that is its parent.
##
## It works with the mouse and with touch, and the cursor of a keyboard or a gamepad stops on it
## while it carries an item. It changes nothing itself: connect [signal item_dropped].
## A view inside the parent keeps the drops on its own cells, unless it only shows its items.

# The carried item emits these.
@warning_ignore_start("unused_signal")

## The player has put [param quantity] of [param item] down here. It still lies where it was.
signal item_dropped(item: NsItem, quantity: int)
## An item has been carried over the parent, whether or not it would be taken.
signal drag_entered
## That item has left, or has been put down.
signal drag_exited

@warning_ignore_restore("unused_signal")

# gdlint: disable=load-constant-name
const _Overlay := preload("internal/overlay.gd")
const _ViewportSpace := preload("internal/viewport_space.gd")
# gdlint: enable=load-constant-name

## If [code]false[/code], the parent is an ordinary control.
@export var enabled := true

## The items that it takes. With none it takes all.
@export var filter: NsItemFilter

## What the preview says, such as "Sell". It is translated. A handler of [signal drag_entered] may
## change it.
@export var hint := ""

## Stands in for [method _can_drop] on a target that has no script of its own.
var can_drop: Callable


func _init() -> void:
	if not Engine.is_editor_hint():
		add_to_group(_ViewportSpace.TARGETS)


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is Control:
		return []
	return ["An NsDropTarget must be a child of the Control that takes the drops."]


## [constant OK] if it would take [param quantity] of [param item], or else an [NsRefusal] code.
func check_drop(item: NsItem, quantity: int) -> int:
	if not enabled or not item or (filter and not filter.matches(item)):
		return NsRefusal.NOT_ALLOWED
	var answer: Variant = _can_drop(item, quantity)
	if answer is int:
		return answer
	return OK if is_same(answer, true) else NsRefusal.NOT_ALLOWED


## The item that the player carries, wherever that is, or null.
func get_carried_item() -> NsItem:
	var overlay := _Overlay.find_carrying(self)
	return overlay.drag.item if overlay else null


## How many of [method get_carried_item] the player carries.
func get_carried_quantity() -> int:
	var overlay := _Overlay.find_carrying(self)
	return overlay.drag.get_quantity() if overlay else 0


## Override it to say whether an item that passes [member filter] is taken. Return a [bool], or
## [constant OK], or an [NsRefusal] code that tells the player why not.
func _can_drop(item: NsItem, quantity: int) -> Variant:
	return can_drop.call(item, quantity) if can_drop.is_valid() else true
