@icon("../icons/ns_magazine_fit.svg")
class_name NsMagazineFit
extends Node
## Plays a body's animation once on every peer when its agent fits a magazine to a gun, or
## another part that you choose.
##
## The owner starts as soon as it asks, and stops if the server refuses. Other peers start when they
## see the part arrive. Hand IK is off meanwhile. All of this is local: nothing is sent.
## [br][br]
## With an [AnimationTree], leave [member animation_player] empty, fire a one-shot on
## [signal started], and call [method stop] when it ends.

## A fit began, or began again.
signal started
## The fit is over and the IK is back. [param completed] is [code]false[/code] if it was refused,
## stopped or replaced by another animation.
signal finished(completed: bool)

## Whose fits are played.
@export var agent: NsBackpackAgent:
	set(value):
		_listen_to_agent(false)
		agent = value
		_requests.clear()
		_listen_to_agent(true)

## The player that has [member animation].
@export var animation_player: AnimationPlayer

## It should not loop.
@export var animation := &"fit_magazine"

## If [code]true[/code], [member animation] plays for a part in any slot of any item, and not only
## for a magazine.
@export var any_part := false

## The animations of particular slots, such as [code]muzzle[/code]. A slot that is named here plays
## its own, whatever [member any_part] says.
@export var slot_animations: Dictionary[StringName, StringName] = {}

## The modifiers that are inactive during a fit. Only those that were active come back.
@export var hand_ik: Array[SkeletonModifier3D] = []

var _is_playing := false
var _slot := &""
var _playing_animation := &""
var _player: AnimationPlayer
var _paused_ik: Array[SkeletonModifier3D] = []
# The owner's unanswered requests, whose fits have been started already.
var _requests: Array[int] = []
var _playing_request := -1


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			set_process(_is_playing)
		NOTIFICATION_PROCESS:
			# No one signal tells of a stop, a pause, another animation and a freed player.
			if _is_playing and _was_interrupted():
				_end(false)
		NOTIFICATION_EXIT_TREE:
			stop()


## Starts the fit on this peer, from its beginning.
func play() -> void:
	play_for_slot(&"")


## Like [method play], with the entry of [member slot_animations] for [param slot], if there is one.
func play_for_slot(slot: StringName) -> void:
	var chosen: StringName = slot_animations.get(slot, animation)
	_playing_request = -1
	if not is_inside_tree():
		return
	if is_instance_valid(animation_player):
		if not animation_player.has_animation(chosen):
			push_error('NsMagazineFit: %s has no animation "%s".' % [animation_player.name, chosen])
			return
		_watch(animation_player)
		_playing_animation = chosen
		_player.play(chosen)
		_player.seek(0.0)
	for index in hand_ik.size():
		if is_instance_valid(hand_ik[index]) and hand_ik[index].active:
			hand_ik[index].active = false
			_paused_ik.append(hand_ik[index])
	_is_playing = true
	_slot = slot
	started.emit()


## Ends the fit on this peer, if there is one.
func stop() -> void:
	if not _is_playing:
		return
	if is_instance_valid(_player) and not _was_interrupted():
		_player.stop()
	_end(false)


## Whether a fit is under way on this peer.
func is_playing() -> bool:
	return _is_playing


## The slot of the present or the last fit. It is empty if [method play] started that.
func get_slot() -> StringName:
	return _slot


func _listen_to_agent(listen: bool) -> void:
	if not is_instance_valid(agent):
		return
	var handlers: Dictionary[StringName, Callable] = {
		&"fit_requested": _on_fit_requested,
		&"part_fitted": _on_part_fitted,
		&"request_finished": _on_request_finished,
	}
	for signal_name in handlers:
		if listen:
			agent.connect(signal_name, handlers[signal_name])
		else:
			agent.disconnect(signal_name, handlers[signal_name])


func _watch(player: AnimationPlayer) -> void:
	if is_instance_valid(_player):
		_player.animation_finished.disconnect(_on_animation_finished)
	_player = player
	if player:
		player.animation_finished.connect(_on_animation_finished)
	set_process(player != null)


func _was_interrupted() -> bool:
	return not is_instance_valid(_player) or _player.current_animation != _playing_animation


func _end(completed: bool) -> void:
	_is_playing = false
	_watch(null)
	for index in _paused_ik.size():
		if is_instance_valid(_paused_ik[index]):
			_paused_ik[index].active = true
	_paused_ik.clear()
	finished.emit(completed)


func _plays_for(host: NsItem, slot: StringName) -> bool:
	if any_part or slot in slot_animations:
		return true
	var firearm := host.definition.find_fragment(NsFirearmFragment) as NsFirearmFragment
	return firearm != null and firearm.magazine_slot == slot


func _on_fit_requested(request: int, host: NsItem, slot: StringName) -> void:
	if _plays_for(host, slot):
		_requests.append(request)
		play_for_slot(slot)
		_playing_request = request


func _on_part_fitted(host: NsItem, part: NsItem) -> void:
	if _requests.is_empty() and _plays_for(host, part.location.slot):
		play_for_slot(part.location.slot)


func _on_request_finished(request: int, result: int) -> void:
	_requests.erase(request)
	if result != OK and request == _playing_request:
		stop()


func _on_animation_finished(finished_animation: StringName) -> void:
	if finished_animation == _playing_animation:
		_end(true)
