class_name ScriptedMatch
extends ScriptedPlay
## A match of a server and its clients, which all run [method _play] in step.
## [code]cargo xtask demo --headless[/code] compares the [code]SEES[/code] lines that they print.

## How many clients the server waits for.
var client_count := 2
## The server's id, then the clients'.
var peers := PackedInt32Array()

var _meetings := 0
var _arrivals := 0
var _server_views: Array[PackedStringArray] = []
var _reports := 0


func _ready() -> void:
	if multiplayer.is_server():
		var are_all_here := func() -> bool: return multiplayer.get_peers().size() == client_count
		await until(are_all_here, "the clients")
		_begin.rpc(PackedInt32Array([1]) + multiplayer.get_peers())


## Whether this process is the server (0), the first client (1) or the second (2).
func is_seat(seat: int) -> bool:
	return peers[seat] == multiplayer.get_unique_id()


## Waits until all have come this far.
func meet() -> void:
	_meetings += 1
	_arrive.rpc()
	var have_all_come := func() -> bool: return _arrivals >= _meetings * peers.size()
	# A peer that is stuck must give up first, since only it can say why.
	await until(have_all_come, "the others", 2 * PATIENCE_MSEC)


## Prints what this peer sees once all have finished a step. A client first gives the last changes
## time to arrive, and prints its own view whether they do or not.
func report(step: String) -> void:
	await meet()
	if multiplayer.is_server():
		_share_view.rpc(_describe())
	await until(func() -> bool: return _server_views.size() > _reports, "the server's view")
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while _describe() != _server_views[_reports] and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	_reports += 1
	print("SEES ", step)
	for line in _describe():
		print("SEES   ", line)
	await meet()


## The item's name and quantity.
static func describe_item(item: NsItem) -> String:
	var label := item.get_display_name()
	return label if item.quantity == 1 else "%d %s" % [item.quantity, label]


## The steps of the match.
func _play() -> void:
	await report("Start")


## What all should agree on.
func _describe() -> PackedStringArray:
	return []


@rpc("call_local", "reliable")
func _begin(ids: PackedInt32Array) -> void:
	peers = ids
	await _play()
	# All stop listening before any leaves, so that none reacts to a half-closed game.
	(multiplayer.multiplayer_peer as ENetMultiplayerPeer).host.flush()
	get_tree().multiplayer_poll = false
	await finish()


@rpc("any_peer", "call_local", "reliable")
func _arrive() -> void:
	_arrivals += 1


@rpc("call_local", "reliable")
func _share_view(view: PackedStringArray) -> void:
	_server_views.append(view)
