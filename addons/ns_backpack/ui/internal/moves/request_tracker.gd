extends Node
## Carries out the player's plans, keeps those that await an answer, and shows how each ended.

const NsHighlightLayer := preload("../drawing/highlight_layer.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("plan.gd")
const NsSpringBack := preload("spring_back.gd")
const NsViewportSpace := preload("../viewport_space.gd")


## A request that has no answer yet.
class NsPending:
	var agent_id: int
	var view: NsInventoryView:
		get:
			return view if is_instance_valid(view) else null
	## The open inventories that it takes from or puts into.
	var chests: Array[NsInventory] = []
	var plan: NsPlan
	## Whether the views show its result already.
	var is_shown := false
	## A refusal that would be no news to the player.
	var known_refusal: int = OK

	func note_shown() -> void:
		is_shown = true


var _overlay: NsOverlay
var _pending: Array[NsPending] = []
var _audio_player := AudioStreamPlayer.new()


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay
	add_child(_audio_player)


## The plans that move an item, and whose result will not show until their answer.
func get_pending() -> Array[NsPlan]:
	var plans: Array[NsPlan] = []
	for pending in _pending:
		if pending.plan.item and not pending.is_shown:
			plans.append(pending.plan)
	return plans


## The plans whose requests take time, and are running or waiting for their turn.
func get_timed() -> Array[NsPlan]:
	var plans: Array[NsPlan] = []
	for pending in _pending:
		var agent := pending.plan.agent
		if not pending.is_shown and agent and pending.plan.number in agent.get_timed_requests():
			plans.append(pending.plan)
	return plans


## The timed plans that move this item or work on it.
func get_timed_for(id: int) -> Array[NsPlan]:
	return get_timed().filter(func(plan: NsPlan) -> bool: return plan.involves(id))


## The views at either end of the requests that await an answer.
func get_waiting_views() -> Array[NsInventoryView]:
	if _pending.is_empty():
		return []
	var views := NsViewportSpace.get_views(self)
	for pending in _pending:
		if pending.view:
			views.push_front(pending.view)
	return views


## Whether the item is on its way somewhere, and so cannot be picked up again.
func is_busy(id: int) -> bool:
	return get_pending().any(func(plan: NsPlan) -> bool: return plan.item.id == id)


## The one way in which the UI changes anything. A null [param plan] does nothing.
## Returns whether the views show the result already.
func submit(view: NsInventoryView, plan: NsPlan) -> bool:
	if plan and plan.result != OK:
		refuse(view, plan.result)
	if not plan or plan.result != OK or plan.request.is_null():
		return false
	# Made first, because a handler of the change may free the view or the agent.
	var pending := NsPending.new()
	pending.view = view
	if plan.agent:
		for open in plan.agent.get_open_inventories():
			if open == view.inventory or open == plan.target:
				pending.chests.append(open)
	pending.plan = plan
	pending.agent_id = plan.agent.get_instance_id() if plan.agent else 0
	var sound := plan.get_sound() if plan.item else null
	var shown := NsItemLayer.of(view).get_shown()
	shown.changed.connect(pending.note_shown)
	var answer: int = plan.request.call()
	shown.changed.disconnect(pending.note_shown)
	if not pending.agent_id:
		pending.is_shown = answer == OK
		if answer != OK:
			refuse(pending.view, answer)
	elif plan.agent:
		plan.number = answer
		_wait_for_answer(pending, plan.agent)
	if pending.is_shown:
		_show_arrival(pending, sound)
	return pending.is_shown


## Tells the player why, even if [param view] is null because it has gone.
func refuse(view: NsInventoryView, code: int) -> void:
	var is_there := view != null and view.is_inside_tree()
	if is_inside_tree():
		_overlay.popups.show_toast(view if is_there else null, NsRefusal.describe(code))
	if is_there:
		view.refused.emit(code)


func cancel(plans: Array[NsPlan]) -> void:
	for plan in plans:
		if plan.agent:
			plan.agent.request_cancel(plan.number)


## Lets a picture of the item fly home from [param start].
func spring_back(item: NsItem, start: Vector2) -> void:
	for view in NsViewportSpace.get_views(self):
		var tile := NsItemLayer.of(view).get_tile(item.id)
		if tile:
			_overlay.add_child(NsSpringBack.new(view, tile, start))
			return


func _wait_for_answer(pending: NsPending, agent: NsBackpackAgent) -> void:
	if pending.plan.number == 0:
		refuse(pending.view, NsRefusal.NOT_READY)
		return
	_pending.append(pending)
	var on_answer := _on_answer.bind(pending.agent_id)
	if not agent.request_finished.is_connected(on_answer):
		agent.request_finished.connect(on_answer)
		agent.loot_changed.connect(_cancel_out_of_reach, CONNECT_REFERENCE_COUNTED)
		agent.tree_exited.connect(_forget.bind(pending.agent_id))
	_overlay.repaint_requests()


func _on_answer(number: int, result: int, agent_id: int) -> void:
	for pending in _pending:
		if pending.agent_id == agent_id and pending.plan.number == number:
			_pending.erase(pending)
			_overlay.repaint_requests()
			if result != OK:
				_show_refusal(pending, result)
			elif pending.plan.item and not pending.is_shown:
				_show_arrival(pending, pending.plan.get_sound())
			if pending.plan.on_answer:
				pending.plan.on_answer.call(result)
			return


## What takes time goes on behind a closed screen, unless it needs a chest that was closed with it.
func _cancel_out_of_reach() -> void:
	var timed := get_timed()
	for pending: NsPending in _pending.duplicate():
		var plan := pending.plan
		if plan not in timed:
			continue
		if not pending.chests.all(plan.agent.get_open_inventories().has):
			pending.known_refusal = NsRefusal.NO_ACCESS
			cancel([plan])


func _forget(agent_id: int) -> void:
	_pending = _pending.filter(
		func(pending: NsPending) -> bool: return pending.agent_id != agent_id
	)
	_overlay.repaint_requests()


func _show_arrival(pending: NsPending, sound: AudioStream) -> void:
	if not pending.plan.item or not pending.view or not is_inside_tree():
		return
	if sound:
		_audio_player.stream = sound
		_audio_player.bus = pending.view.audio_bus
		_audio_player.play()
	for view in NsViewportSpace.get_views(self):
		NsHighlightLayer.of(view).flash(pending.plan)


func _show_refusal(pending: NsPending, code: int) -> void:
	if code == NsRefusal.CANCELLED or code == pending.known_refusal or not is_inside_tree():
		return
	# The requests that built on this one will be refused with the same code.
	for later in _pending:
		if later.agent_id == pending.agent_id and later.is_shown and pending.is_shown:
			later.known_refusal = code
	var carried := _overlay.drag.item
	if pending.plan.item and not (carried and carried.id == pending.plan.item.id):
		_spring_ghost_back(pending.plan)
	refuse(pending.view, code)


func _spring_ghost_back(plan: NsPlan) -> void:
	for view in NsViewportSpace.get_views(self):
		var ghost := view.get_location_rect(plan.location)
		if view.inventory == plan.target and ghost.has_area():
			spring_back(plan.item, NsViewportSpace.to_viewport(view, ghost).position)
			return
