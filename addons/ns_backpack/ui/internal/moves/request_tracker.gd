extends Node
## Carries out the player's plans, keeps those that await an answer, and shows how each ended.

const NsHighlightLayer := preload("../drawing/highlight_layer.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("plan.gd")
const NsSpringBack := preload("spring_back.gd")
const NsViewportSpace := preload("../viewport_space.gd")


## A request that has no answer yet.
class NsPending:
	var agent_id: int
	var number: int
	var view: NsInventoryView
	var plan: NsPlan


var _overlay: NsOverlay
var _pending: Array[NsPending] = []
var _audio_player := AudioStreamPlayer.new()


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay
	add_child(_audio_player)


## The plans that move an item and await an answer.
func get_pending() -> Array[NsPlan]:
	var plans: Array[NsPlan] = []
	for pending in _pending:
		if pending.plan.item:
			plans.append(pending.plan)
	return plans


## The plans whose requests take time, and are running or waiting for their turn.
func get_timed() -> Array[NsPlan]:
	var plans: Array[NsPlan] = []
	for pending in _pending:
		if NsNative.is_timed(pending.plan.agent, pending.number):
			plans.append(pending.plan)
	return plans


## Whether the item is on its way somewhere, and so cannot be picked up again.
func is_busy(id: int) -> bool:
	return get_pending().any(func(plan: NsPlan) -> bool: return plan.item.id == id)


## The one way in which the UI changes anything. A null [param plan] does nothing.
func submit(view: NsInventoryView, plan: NsPlan) -> void:
	if not plan:
		return
	if plan.result != OK:
		refuse(view, plan.result)
		return
	if plan.request.is_null():
		return
	# Made first, because a handler of the change may free the view.
	var pending := NsPending.new()
	pending.view = view
	pending.plan = plan
	if plan.agent:
		pending.number = plan.request.call()
		plan.number = pending.number
		_wait_for_answer(pending, plan.agent)
	else:
		var result: int = plan.request.call()
		_finish(pending, result)


func refuse(view: NsInventoryView, code: int) -> void:
	_overlay.popups.show_toast(view, NsRefusal.describe(code))
	view.refused.emit(code)


## Lets a picture of the item fly home from [param start].
func spring_back(item: NsItem, start: Vector2) -> void:
	for view in NsViewportSpace.get_views(self):
		var tile := NsItemLayer.of(view).get_tile(item.id)
		if tile:
			_overlay.add_child(NsSpringBack.new(view, tile, start))
			return


func _wait_for_answer(pending: NsPending, agent: NsBackpackAgent) -> void:
	if not agent or not agent.is_inside_tree():
		_finish(pending, NsRefusal.NOT_READY)
		return
	pending.agent_id = agent.get_instance_id()
	_pending.append(pending)
	var on_answer := _on_answer.bind(pending.agent_id)
	if not agent.request_finished.is_connected(on_answer):
		agent.request_finished.connect(on_answer)
		agent.tree_exited.connect(_forget.bind(pending.agent_id))
	_overlay.repaint()


func _on_answer(number: int, result: int, agent_id: int) -> void:
	for pending in _pending:
		if pending.agent_id == agent_id and pending.number == number:
			_pending.erase(pending)
			_finish(pending, result)
			return


func _forget(agent_id: int) -> void:
	_pending = _pending.filter(
		func(pending: NsPending) -> bool: return pending.agent_id != agent_id
	)
	_overlay.repaint()


func _finish(pending: NsPending, result: int) -> void:
	_overlay.repaint()
	if not is_instance_valid(pending.view) or not pending.view.is_inside_tree():
		return
	if result != OK:
		if pending.plan.item:
			_spring_ghost_back(pending.plan)
		refuse(pending.view, result)
	elif pending.plan.item:
		_play(pending.plan.get_sound(), pending.view.audio_bus)
		for view in NsViewportSpace.get_views(self):
			NsHighlightLayer.of(view).flash(pending.plan)


func _spring_ghost_back(plan: NsPlan) -> void:
	for view in NsViewportSpace.get_views(self):
		var ghost := view.get_location_rect(plan.location)
		if view.inventory == plan.target and ghost.has_area():
			spring_back(plan.item, NsViewportSpace.to_viewport(view, ghost).position)
			return


func _play(sound: AudioStream, bus: StringName) -> void:
	if sound:
		_audio_player.stream = sound
		_audio_player.bus = bus
		_audio_player.play()
