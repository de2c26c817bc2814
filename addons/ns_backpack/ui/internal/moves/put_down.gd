extends RefCounted
## One attempt to put a carried item down: asks the rules, then the game, and sees to what is in
## hand afterwards.

const NsDropSite := preload("../input/drop_site.gd")
const NsHeldItem := preload("../input/held_item.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("plan.gd")

var _overlay: NsOverlay
var _held: NsHeldItem
var _site: NsDropSite
var _may_go_on: bool
var _exchanges: bool
# For an exchange of a part of a stack: the split that first gives that part a place of its own.
var _split: NsPlan


## If [param may_go_on], the player's hand need not be empty afterwards.
func _init(overlay: NsOverlay, held: NsHeldItem, site: NsDropSite, may_go_on: bool) -> void:
	_overlay = overlay
	_held = held
	_site = site
	_may_go_on = may_go_on
	_exchanges = may_go_on and held.view.carry_mode == NsInventoryView.CARRY_CLICK


## Null where nothing would happen.
func preview() -> NsPlan:
	var plan := _make_plan(_held.quantity)
	var speaker := _site.get_speaker(_held)
	if plan and speaker and speaker.dragging_over.has_connections():
		var drop := _site.describe(_held, plan)
		speaker.dragging_over.emit(drop)
		plan.follow(drop)
	return plan


func run(quantity: int) -> void:
	var plan := _make_plan(quantity)
	if not plan:
		if not _may_go_on:
			_overlay.drag.cancel()
		return
	if plan.kind != NsPlan.NsKind.STAY:
		var drop := _site.describe(_held, plan)
		_site.get_speaker(_held).dropping.emit(drop)
		if drop.is_accepted():
			_take_from_hand(quantity)
			return
		plan.follow(drop)
	if not _held.view or _overlay.drag.held != _held:
		return
	if plan.result == OK:
		_carry_out(plan)
		return
	if not _may_go_on:
		_overlay.drag.cancel()
	_overlay.requests.refuse(_held.view, plan.result)


func _make_plan(quantity: int) -> NsPlan:
	var plan := _site.make_plan(_held, quantity)
	var is_part := quantity == _held.quantity and quantity < _held.item.quantity
	if not _exchanges or not is_part or not plan or plan.result != NsRefusal.NO_ROOM:
		return plan
	var whole := _site.make_plan(_held, _held.item.quantity)
	var split := NsNative.plan_set_aside(plan.agent, _held.item, quantity)
	if whole.kind != NsPlan.NsKind.SWAP or whole.result != OK or split.result != OK:
		return plan
	_split = split
	whole.quantity = quantity
	return whole


func _carry_out(plan: NsPlan) -> void:
	var view := _held.view
	var split := _split
	_split = null
	var other := _site.get_other_item(_held) if plan.kind == NsPlan.NsKind.SWAP else null
	var is_topped_up := _exchanges and plan.kind in [NsPlan.NsKind.JOIN, NsPlan.NsKind.LOAD]
	if split:
		_submit(view, split, _swap_part_at.bind(split.location))
	elif other and _exchanges:
		_submit(view, plan, _pick_up.bind(other.id))
	else:
		_take_from_hand(plan.arriving if is_topped_up else plan.quantity)
		if _site.target:
			_site.target.item_dropped.emit(plan.item, plan.quantity)
		elif is_instance_valid(view):
			_submit(view, plan, Callable())


## Calls [param then], if the item is still in hand, once the views show the result. Where that is
## not predicted the hand waits for the answer, which on the host comes within a frame.
func _submit(view: NsInventoryView, plan: NsPlan, then: Callable) -> void:
	var go_on := func(result: int) -> void:
		_held.awaited = null
		if _overlay.drag.held == _held and _held.view and result == OK and then:
			then.call()
	if _overlay.requests.submit(view, plan):
		go_on.call(OK)
	elif _overlay.drag.held == _held and plan in _overlay.requests.get_pending():
		_held.awaited = plan
		plan.on_answer = go_on


func _swap_part_at(location: NsLocation) -> void:
	var part := NsItemLayer.of(_held.view).get_shown().get_item_at(location)
	var turns := _held.turns
	_pick_up(part.id if part else 0)
	if _overlay.drag.is_active():
		_held = _overlay.drag.held
		_held.turns = turns
		var swap := _site.make_plan(_held, _held.quantity) if _site.view else null
		if swap and swap.result == OK:
			_carry_out(swap)


func _pick_up(id: int) -> void:
	var item := _overlay.find_item(_held.view, id)
	if item:
		_overlay.drag.begin(_held.view, item, item.quantity)
	else:
		_overlay.drag.end()


func _take_from_hand(quantity: int) -> void:
	if _may_go_on and quantity < _held.quantity:
		_held.quantity -= quantity
	else:
		_overlay.drag.end()
