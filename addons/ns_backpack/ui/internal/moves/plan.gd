extends RefCounted
## Something that the player may do, and what the core says would come of it. Plans are made by
## native.gd, and carried out by request_tracker.gd.

## The core's [code]DropKind[/code], by name, and a drop that the game handles.
enum NsKind { STAY, PLACE, JOIN, LOAD, SWAP, ATTACH, STOW, TRANSFER, DROP, CUSTOM }

const NsViewStyle := preload("../style/view_style.gd")
const NsViewportSpace := preload("../viewport_space.gd")

var agent: NsBackpackAgent:
	get:
		return agent if is_instance_valid(agent) else null
var result: int = OK
## With an agent it gives the request's number, and with none the result. It is empty if the plan
## is refused, or has nothing to do.
var request: Callable
## The number of its request, once an agent has made that.
var number := 0
## If it is set, it is given the result of that request.
var on_answer: Callable
## The item that shows the progress of a timed request: what is loaded, unloaded or put on.
var subject_id := 0

## The item that moves. For a sort, a reload and the like it is null, and what follows is unused.
var item: NsItem
var kind := NsKind.PLACE
## How many are carried.
var quantity: int
## How many of those would arrive.
var arriving: int
var target: NsInventory
var location: NsLocation
## The item that it joins, loads or goes into, or 0.
var receiver_id: int

var _hint := ""


func involves(id: int) -> bool:
	return id == subject_id or (item != null and item.id == id)


## What the game is told before it is carried out.
func describe_drop(source: NsInventoryView) -> NsItemDrop:
	var drop := NsItemDrop.new()
	drop.item = item
	drop.quantity = quantity
	drop.source_view = source if source and not source.has_meta(NsViewportSpace.STANDS_IN) else null
	drop.target = target
	drop.result = result
	return drop


## Takes on what the game's handlers have made of [param drop]. They cannot lift a refusal of the
## rules but by accepting.
func follow(drop: NsItemDrop) -> void:
	if drop.is_accepted():
		result = OK
		receiver_id = drop.target_item.id if drop.target_item else 0
		leave_to_game(drop.hint)
	elif drop.result != OK:
		result = drop.result


func leave_to_game(hint: String) -> void:
	kind = NsKind.CUSTOM
	request = Callable()
	_hint = hint


func get_color(style: NsViewStyle) -> Color:
	if result != OK:
		return style.refusal_color
	match kind:
		NsKind.JOIN, NsKind.SWAP, NsKind.STOW:
			return style.join_color
		NsKind.LOAD, NsKind.ATTACH, NsKind.DROP, NsKind.CUSTOM:
			return style.load_color
		NsKind.STAY:
			return style.hover_color
	return style.fit_color


## A few words for the player, or "" for a plain move.
func describe() -> String:
	if result != OK:
		return NsRefusal.describe(result)
	if kind == NsKind.CUSTOM:
		return _hint
	var text := ""
	match kind:
		NsKind.JOIN:
			text = tr("Add {0}").format([arriving])
		NsKind.LOAD:
			text = tr("Load {0}").format([arriving])
		NsKind.SWAP:
			text = tr("Swap")
		NsKind.ATTACH:
			text = tr("Attach")
		NsKind.STOW:
			text = tr("Put inside")
		NsKind.DROP:
			text = tr("Drop")
	return text


## Its pick-up sound if it ends with the player, and its drop sound anywhere else.
func get_sound() -> AudioStream:
	var is_kept := target in agent.get_inventories() if agent else target == item.inventory
	return item.definition.pickup_sound if is_kept else item.definition.drop_sound
