class_name NsItemDrop
extends RefCounted
## An item that the player is about to put down.
##
## A handler of [signal NsInventoryView.dropping] may take the drop over or refuse it. One of
## [signal NsInventoryView.dragging_over] says in the same way what the preview should show.

## The item as it lies now.
var item: NsItem
## How many of its stack the player carries.
var quantity: int
## The view that it comes from. Null if it comes from an [NsDragSource].
var source_view: NsInventoryView
## The inventory that it is over. Null over the world or an [NsDropTarget].
var target: NsInventory
## Where in [member target] its corner would be.
var location: NsLocation
## The other item that it is over, or null.
var target_item: NsItem
## The [NsDropTarget] that it is over, or null.
var drop_target: NsDropTarget
## [constant OK], or the [NsRefusal] code that the drop will be refused with.
var result: int = OK
## What the preview says about an accepted drop, such as "Unlock". It is shown as it is.
var hint := ""

var _is_accepted := false


## Says that the game handles this drop, even one that the rules refuse. No request is made.
func accept() -> void:
	_is_accepted = true
	result = OK


## Refuses the drop. The player is told why, by [method NsRefusal.describe].
func refuse(code: int = NsRefusal.NOT_ALLOWED) -> void:
	_is_accepted = false
	result = code if code != OK else NsRefusal.NOT_ALLOWED


## Whether a handler has called [method accept].
func is_accepted() -> bool:
	return _is_accepted


## Whether the item would fall into the world.
func is_into_world() -> bool:
	return not target and not drop_target
