extends Node
## Carries out the player's moves, keeps those that await an answer, and shows how each ended.

const NsHighlightLayer := preload("../drawing/highlight_layer.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsMove := preload("move.gd")
const NsOverlay := preload("../overlay.gd")
const NsSpringBack := preload("spring_back.gd")
const NsViewportSpace := preload("../viewport_space.gd")


## A request that has no answer yet. Sorts and the like have no move.
class NsPending:
	var agent_id: int
	var number: int
	var view: NsInventoryView
	var move: NsMove


var _overlay: NsOverlay
var _pending: Array[NsPending] = []
var _audio_player := AudioStreamPlayer.new()


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay
	add_child(_audio_player)


func get_pending() -> Array[NsMove]:
	var moves: Array[NsMove] = []
	for pending in _pending:
		if pending.move:
			moves.append(pending.move)
	return moves


## Whether the item is on its way somewhere, and so cannot be picked up again.
func is_busy(id: int) -> bool:
	return get_pending().any(func(move: NsMove) -> bool: return move.item.id == id)


func perform(view: NsInventoryView, move: NsMove) -> void:
	if move.result != OK:
		refuse(view, move.result)
	elif move.kind == NsMove.NsKind.STAY:
		return
	elif move.agent:
		track(view, move.agent, move.request(), move)
	else:
		# A handler of the change may free the view.
		var pending := NsPending.new()
		pending.view = view
		pending.move = move
		_finish(pending, move.apply())


## Has the view's agent call [param request], or with no agent calls [param change].
func run(view: NsInventoryView, request: Callable, change: Callable) -> void:
	if view.agent:
		var number: int = request.call(view.agent)
		track(view, view.agent, number)
		return
	var pending := NsPending.new()
	pending.view = view
	var result: int = change.call() if view.inventory.can_change() else NsRefusal.NOT_AUTHORITY
	_finish(pending, result)


func track(view: NsInventoryView, agent: NsBackpackAgent, number: int, move: NsMove = null) -> void:
	if not agent.is_inside_tree():
		refuse(view, NsRefusal.NOT_READY)
		return
	var pending := NsPending.new()
	pending.agent_id = agent.get_instance_id()
	pending.number = number
	pending.view = view
	pending.move = move
	_pending.append(pending)
	var on_answer := _on_answer.bind(pending.agent_id)
	if not agent.request_finished.is_connected(on_answer):
		agent.request_finished.connect(on_answer)
		agent.tree_exited.connect(_forget.bind(pending.agent_id))
	_overlay.repaint()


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
		if pending.move:
			_spring_ghost_back(pending.move)
		refuse(pending.view, result)
	elif pending.move:
		_play(pending.move.get_sound(), pending.view.audio_bus)
		for view in NsViewportSpace.get_views(self):
			NsHighlightLayer.of(view).flash(pending.move)


func _spring_ghost_back(move: NsMove) -> void:
	for view in NsViewportSpace.get_views(self):
		var ghost := view.get_location_rect(move.location)
		if view.inventory == move.target and ghost.has_area():
			spring_back(move.item, NsViewportSpace.to_viewport(view, ghost).position)
			return


func _play(sound: AudioStream, bus: StringName) -> void:
	if sound:
		_audio_player.stream = sound
		_audio_player.bus = bus
		_audio_player.play()
