extends SceneTree
## Commits, hand-overs and frames on a PostgreSQL with TLS and fsync: nearly empty, and then with a
## million keys.

const Measure := preload("parts/measure.gd")
const Psql := preload("../harness/psql.gd")
const Remote := preload("parts/remote.gd")
const Saves := preload("saves.gd")
const Server := preload("parts/database_server.gd")

const KEYS := 1_000_000
const PLAYERS := 200
const HAND_OVERS := 40
## The addon and pgbench take turns, so that both meet the same disk. The median turn counts.
const TURNS := 5
const TURN_SECONDS := 2

## Some saves in one transaction, which is one statement and so one round trip.
const PGBENCH_COMMIT := """
UPDATE ns_backpack.saves SET text = :text, revision = revision + 1 WHERE id IN ('%s');
"""
const COPY_A_SAVE := """
INSERT INTO ns_backpack.saves (id, name, text, revision, fence)
SELECT %s, 'copy/' || number, text, revision, fence
FROM ns_backpack.saves, generate_series(1, %d) AS number WHERE name = 'payer';
VACUUM ANALYZE ns_backpack.saves;
CHECKPOINT;
"""

var _address: String
var _server: Server
var _other: Remote
var _payer: NsBackpack
var _payee: NsBackpack
var _frame_start := 0
var _longest_frame := 0


func _initialize() -> void:
	await process_frame
	_address = Psql.new_database()
	Measure.require(Psql.run(_address, "SHOW fsync") == "on", "the database syncs its commits")
	_server = Server.new()
	root.add_child(_server)
	root.add_child(Saves.Probe.new(-1, func() -> void: _frame_start = Time.get_ticks_usec()))
	root.add_child(Saves.Probe.new(1, _end_frame))
	_server.open(_address)
	_other = Remote.new(Server)
	await _other.run("open", [_address])
	_payer = _server.add_player("payer")
	_payee = _server.add_player("payee")
	await _wait_until_saved([_payer, _payee])
	await _copy_a_save("'copy-' || number", PLAYERS)
	await _time_all("")

	# As long as a real id, and as scattered.
	await _copy_a_save("'player_' || number || '-' || md5(number::text)", KEYS)
	await _time_all(", with a million keys")
	var bytes := "SELECT pg_total_relation_size('ns_backpack.saves') / count(*) FROM ns_backpack.saves"
	var what := "the table and its indexes, for each save of %d bytes" % _read_save().length()
	Measure.report(what, Psql.run(_address, bytes).to_float(), "B")
	await _other.stop()
	quit()


func _time_all(suffix: String) -> void:
	await _compare("commits of two saves, one at a time" + suffix, _count_own_commits, 2)
	await _time_hand_overs(suffix)
	var players: Array[NsBackpack] = []
	for index in PLAYERS:
		players.append(_server.add_player("player/%d" % index))
	await _wait_until_saved(players)
	await _time_frames(players, suffix)
	await _compare("commits of 200 saves" + suffix, _count_busy_commits.bind(players), PLAYERS)
	for player in players:
		player.free()
	await _wait_until_saved([])


func _compare(what: String, count_commits: Callable, saves: int) -> void:
	var own := PackedInt64Array()
	var pgbench := PackedInt64Array()
	for _turn in TURNS:
		await process_frame
		own.append(await count_commits.call())
		pgbench.append(_count_pgbench_commits(saves))
	var rate := Measure.quantile(own, 0.5)
	var best := Measure.quantile(pgbench, 0.5)
	Measure.report(what, rate, "a second")
	Measure.report("the same writes by pgbench", best, "a second")
	Measure.report("the addon's share of pgbench's rate", 100.0 * rate / best, "%", ">=70")


func _count_own_commits() -> int:
	var revision := "SELECT revision FROM ns_backpack.saves WHERE name = 'payee'"
	var before := Psql.run(_address, revision).to_int()
	var save: NsBackpackSave = _payer.get_child(0)
	var end := Time.get_ticks_usec() + TURN_SECONDS * 1_000_000
	var commits := 0
	while Time.get_ticks_usec() < end:
		_server.pay(_payer, _payee)
		commits += int(save.save_now())
	var written := Psql.run(_address, revision).to_int() - before
	Measure.require(written == commits, "each commit has written the other save too")
	return roundi(float(commits) / TURN_SECONDS)


## A hundred pairs of players trade, and wait until that is durable.
func _count_busy_commits(players: Array[NsBackpack]) -> int:
	Engine.max_fps = 0
	var end := Time.get_ticks_usec() + TURN_SECONDS * 1_000_000
	var commits := 0
	while Time.get_ticks_usec() < end:
		for pair in range(0, PLAYERS, 2):
			_server.pay(players[pair], players[pair + 1])
		commits += int(await NsSaveGame.flush().finished)
	Engine.max_fps = 60
	return roundi(float(commits) / TURN_SECONDS)


func _count_pgbench_commits(saves: int) -> int:
	var ids := range(saves).map(func(index: int) -> String: return "copy-%d" % (index + 1))
	var script := PGBENCH_COMMIT % "', '".join(ids)
	# Of the same size, but without the characters that a shell would take for its own.
	var text := "x".repeat(_read_save().length())
	var arguments := ["--no-vacuum", "--protocol=prepared", "--time=%d" % TURN_SECONDS]
	arguments += ["--define=text=" + text, _address]
	return Psql.run_with("pgbench", script, arguments).get_slice("tps = ", 1).to_int()


func _time_hand_overs(suffix: String) -> void:
	var times := PackedInt64Array()
	for index in HAND_OVERS:
		var key := "traveller/%d%s" % [index, suffix]
		await _other.run("take", [key])
		# Or else the frames of the two servers would meet in the same way each time.
		OS.delay_usec(randi() % int(Measure.FRAME_MICROSECONDS))
		times.append(await _server.take(key))
	var what := "hand-over of a changed key at 60 frames a second" + suffix
	Measure.report("the median " + what, Measure.quantile(times, 0.5) / 1000.0, "ms", 100)
	Measure.report("the slowest " + what, Measure.quantile(times, 1.0) / 1000.0, "ms", 100)


func _time_frames(players: Array[NsBackpack], suffix: String) -> void:
	_longest_frame = 0
	for _frame in 600:
		var pair := randi() % (PLAYERS >> 1) * 2
		_server.pay(players[pair], players[pair + 1])
		await process_frame
	var what := "the longest frame of saving 200 players, with 60 trades a second" + suffix
	Measure.report(what, _longest_frame / 1000.0, "ms", 4)


func _wait_until_saved(players: Array[NsBackpack]) -> void:
	var has_loaded := func(it: NsBackpack) -> bool: return it.get_slot(0).quantity > 0
	await Measure.until(func() -> bool: return players.all(has_loaded), "the players load")
	Measure.require(await NsSaveGame.flush().finished, "the players are saved")


# On a thread, so that frames go on and renew the lease.
func _copy_a_save(id_expression: String, copies: int) -> void:
	var thread := Thread.new()
	thread.start(Psql.run.bind(_address, COPY_A_SAVE % [id_expression, copies]))
	await Measure.until(func() -> bool: return not thread.is_alive(), "the keys are made", 400.0)
	thread.wait_to_finish()


func _read_save() -> String:
	return Psql.run(_address, "SELECT text FROM ns_backpack.saves WHERE name = 'payer'")


func _end_frame() -> void:
	_longest_frame = maxi(_longest_frame, Time.get_ticks_usec() - _frame_start)
