extends RefCounted
## Something that the player may do with an item, and what the core says would come of it.

enum NsKind { STAY, PLACE, JOIN, LOAD, SWAP, MOUNT, STOW, TRANSFER, DROP }

const NsViewStyle := preload("../style/view_style.gd")

var kind := NsKind.PLACE
var agent: NsBackpackAgent:
	get:
		return agent if is_instance_valid(agent) else null
var item: NsItem
## How many are carried.
var quantity: int
## How many of those would arrive.
var arriving: int
var target: NsInventory
var location: NsLocation
## The item that it joins, loads or goes into, if any.
var receiver: NsItem
## The item that it trades places with, if any.
var other: NsItem
var result: int = OK


func is_split() -> bool:
	return quantity < item.quantity


func get_color(style: NsViewStyle) -> Color:
	if result != OK:
		return style.refusal_color
	match kind:
		NsKind.JOIN, NsKind.SWAP, NsKind.STOW:
			return style.join_color
		NsKind.LOAD, NsKind.MOUNT, NsKind.DROP:
			return style.load_color
		NsKind.STAY:
			return style.hover_color
	return style.fit_color


## A few words for the player, or "" for a plain move.
func describe() -> String:
	if result != OK:
		return NsRefusal.describe(result)
	var texts: Dictionary[NsKind, String] = {
		NsKind.JOIN: tr("Add {0}"),
		NsKind.LOAD: tr("Load {0}"),
		NsKind.SWAP: tr("Swap"),
		NsKind.MOUNT: tr("Attach"),
		NsKind.STOW: tr("Put inside"),
		NsKind.DROP: tr("Drop"),
	}
	return texts[kind].format([arriving]) if kind in texts else ""


## Its pick-up sound if it ends with the player, and its drop sound anywhere else.
func get_sound() -> AudioStream:
	var is_kept := target in agent.get_inventories() if agent else target == item.inventory
	return item.definition.pickup_sound if is_kept else item.definition.drop_sound


## Sends it to the server, and gives the request's number.
func request() -> int:
	var source := item.inventory
	var part := quantity if is_split() else 0
	if other:
		return agent.request_swap(source, item.id, target, other.id)
	if kind == NsKind.TRANSFER:
		return agent.request_transfer(source, item.id, target, part)
	if kind == NsKind.DROP:
		return agent.request_drop(source, item.id, part)
	if is_split():
		return agent.request_split(source, item.id, quantity, target, location)
	return agent.request_move(source, item.id, target, location)


## Carries it out with no agent, and gives the result.
func apply() -> int:
	var source := item.inventory
	if other:
		return source.swap(item.id, target, other.id)
	if kind == NsKind.TRANSFER:
		var left := source.transfer(item.id, target)
		if left >= 0 and left < quantity:
			return OK
		# A transfer gives no reason, but the same move to the target's own grids does.
		var reason := source.preview_stow(item.id, target, 0).result
		return NsRefusal.NO_ROOM if reason == OK else reason
	if is_split():
		return source.split(item.id, quantity, target, location)
	return source.move(item.id, target, location)
