extends SceneTree
## A server of the hardship test, which xtask starts, kills and freezes.
##
## Random players arrive, wherever else they are, and pass items around. It asks nothing about
## leases or loading before it tries: whatever is unsafe, the addon has to refuse.

const Player := preload("player.gd")
const Supervisor := preload("../../harness/supervisor.gd")

const FRAMES_A_SECOND := 15
const MAX_PLAYERS := 45
## Enough that a server which freezes nearly always has an exchange that is not written yet.
const GIFTS_A_FRAME := 4
## How long a body stays after its key has gone, in frames.
const LINGERING := 8

var _players: Dictionary[int, Player] = {}
## The frame in which each lingering player is freed.
var _departures: Dictionary[int, int] = {}
var _population := int(_argument("players"))
var _trade_ends := 0


func _initialize() -> void:
	Engine.max_fps = FRAMES_A_SECOND
	seed(int(_argument("seed")))
	await process_frame
	while _is_wanted() and not NsSaveGame.open(_argument("address")):
		await create_timer(0.3).timeout
	while _is_wanted():
		_come_and_go()
		_play()
		await process_frame
	quit()


func _is_wanted() -> bool:
	return FileAccess.file_exists(_argument("while"))


func _come_and_go() -> void:
	for number: int in _departures.keys():
		if _departures[number] <= Engine.get_process_frames():
			_remove(number)
	if _players.size() >= MAX_PLAYERS:
		_remove(_players.keys().pick_random())
	var number := randi() % _population
	if number in _players:
		return
	var player := Player.new(number)
	player.save.loaded.connect(_on_loaded.bind(number).unbind(1))
	player.save.handed_over.connect(_on_handed_over.bind(number))
	player.save.mail_received.connect(_count.bind("letters received").unbind(1))
	player.save.failed.connect(_on_failed.bind(number))
	player.trade.ended.connect(_on_trade_ended)
	_players[number] = player
	root.add_child(player)


func _remove(number: int) -> void:
	_players[number].free()
	_players.erase(number)
	_departures.erase(number)


func _play() -> void:
	var players := _players.values()
	for player: Player in players:
		player.haggle()
	if players.size() < 2:
		return
	players.shuffle()
	players[0].trade.request_invite(players[1].agent)
	for _gift in GIFTS_A_FRAME:
		_give(players.pick_random(), players.pick_random())
	if randf() < 0.4:
		_mail(players.pick_random())


func _give(from: Player, to: Player) -> void:
	var item := from.pick_item()
	if item == null or from == to:
		return
	var quantity := randi_range(1, item.quantity)
	if from.inventory.transfer_quantity(item.id, quantity, to.inventory) == 0:
		_count("transfers")


func _mail(from: Player) -> void:
	var item := from.pick_item()
	if item == null:
		return
	var key := Player.key_of(randi() % _population)
	if NsSaveGame.send(key, item, randi_range(0, item.quantity)) == OK:
		_count("unique items mailed" if item.uid else "stacks mailed")


# Counts some visits in the save. If a flush could be undone, a number would be durable twice.
func _on_loaded(number: int) -> void:
	var player := _players[number]
	var visit: int = player.inventory.get_own_data().get("visits", 0) + 1
	if randf() < 0.2 and player.inventory.set_own_data({"visits": visit}) == OK:
		var report := "DURABLE visit %d of %s" % [visit, player.save.key]
		player.save.flush().finished.connect(_on_flushed.bind(report))


func _on_flushed(ok: bool, report: String) -> void:
	if ok:
		print(report)


func _on_failed(message: String, number: int) -> void:
	if "went back to its last write" in message:
		_count("rollbacks")
	elif "another server has taken the save" in message:
		_players[number].has_lost_key = true
	elif "another running program holds" in message:
		_count("long waits for a key")
	else:
		push_error(message)


func _on_handed_over(number: int) -> void:
	_count("keys lost" if _players[number].has_lost_key else "hand-overs")
	if _players[number].pick_item():
		push_error("A backpack kept its items after it was handed over.")
	_departures[number] = Engine.get_process_frames() + LINGERING


func _on_trade_ended(result: int) -> void:
	if result == OK:
		_trade_ends += 1
		# Both sides hear of it.
		if _trade_ends % 2 == 0:
			_count("trades")


func _count(what: String) -> void:
	print("COUNT ", what)


func _argument(name: String) -> String:
	return Supervisor.arguments(name)[0]
