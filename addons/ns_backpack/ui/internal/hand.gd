extends Node
## Carries out the player's moves, keeps those that await an answer, and shows how each ended.

const Desk := preload("desk.gd")
const Flyer := preload("flyer.gd")
const Move := preload("move.gd")
const Space := preload("space.gd")


## A request that has no answer yet. Sorts and the like have no move.
class Pending:
	var agent_id: int
	var number: int
	var view: NsInventoryView
	var move: Move


var _desk: Desk
var _pending: Array[Pending] = []
var _speaker := AudioStreamPlayer.new()


func _init(desk: Desk) -> void:
	_desk = desk
	add_child(_speaker)


func get_pending() -> Array[Move]:
	var moves: Array[Move] = []
	for pending in _pending:
		if pending.move:
			moves.append(pending.move)
	return moves


## Whether the item is on its way somewhere, and so cannot be picked up again.
func is_busy(id: int) -> bool:
	return get_pending().any(func(move: Move) -> bool: return move.item.id == id)


func perform(view: NsInventoryView, move: Move) -> void:
	if move.result != OK:
		refuse(view, move.result)
	elif move.kind == Move.Kind.STAY:
		return
	elif move.agent:
		track(view, move.agent, move.request(), move)
	else:
		# A handler of the change may free the view.
		var pending := Pending.new()
		pending.view = view
		pending.move = move
		_finish(pending, move.apply())


## Has the view's agent call [param request], or with no agent calls [param change].
func run(view: NsInventoryView, request: Callable, change: Callable) -> void:
	if view.agent:
		var number: int = request.call(view.agent)
		track(view, view.agent, number)
		return
	var pending := Pending.new()
	pending.view = view
	var result: int = change.call() if view.inventory.can_change() else NsRefusal.NOT_AUTHORITY
	_finish(pending, result)


func track(view: NsInventoryView, agent: NsBackpackAgent, number: int, move: Move = null) -> void:
	if not agent.is_inside_tree():
		refuse(view, NsRefusal.NOT_READY)
		return
	var pending := Pending.new()
	pending.agent_id = agent.get_instance_id()
	pending.number = number
	pending.view = view
	pending.move = move
	_pending.append(pending)
	var on_answer := _on_answer.bind(pending.agent_id)
	if not agent.request_finished.is_connected(on_answer):
		agent.request_finished.connect(on_answer)
		agent.tree_exited.connect(_forget.bind(pending.agent_id))
	_desk.repaint()


func refuse(view: NsInventoryView, code: int) -> void:
	_desk.popups.show_toast(view, tr(NsRefusal.describe(code)))
	view._host.refused.emit(code)


## Lets a picture of the item fly home from [param start].
func spring_back(item: NsItem, start: Vector2) -> void:
	for view in Space.get_views(self):
		var tile := view._board.get_tile(item.id)
		if tile:
			_desk.add_child(Flyer.new(view, tile, start))
			return


func _on_answer(number: int, result: int, agent_id: int) -> void:
	for pending in _pending:
		if pending.agent_id == agent_id and pending.number == number:
			_pending.erase(pending)
			_finish(pending, result)
			return


func _forget(agent_id: int) -> void:
	_pending = _pending.filter(func(pending: Pending) -> bool: return pending.agent_id != agent_id)
	_desk.repaint()


func _finish(pending: Pending, result: int) -> void:
	_desk.repaint()
	if not is_instance_valid(pending.view) or not pending.view.is_inside_tree():
		return
	if result != OK:
		if pending.move:
			_recall_ghost(pending.move)
		refuse(pending.view, result)
	elif pending.move:
		_play(pending.move.get_sound(), pending.view.audio_bus)
		for view in Space.get_views(self):
			view._marks.settle(pending.move)


func _recall_ghost(move: Move) -> void:
	for view in Space.get_views(self):
		var ghost := view.get_location_rect(move.location)
		if view.inventory == move.target and ghost.has_area():
			spring_back(move.item, Space.to_viewport(view, ghost).position)
			return


func _play(sound: AudioStream, bus: StringName) -> void:
	if sound:
		_speaker.stream = sound
		_speaker.bus = bus
		_speaker.play()
