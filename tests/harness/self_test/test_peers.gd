extends NetworkTestCase

var _notes := []


func test_a_peer_is_another_process_that_awaits_and_answers() -> void:
	var peer := await start_peer()
	check_ne(await peer.run("get_process_id"), OS.get_process_id())
	var large := [{&"cell": Vector2i(1, 2)}, "x".repeat(3_000_000)]
	check_eq(await peer.run("echo_later", [large]), large)
	await peer.run("log_an_expected_error")


func test_a_listen_server_reaches_clients_over_each_transport() -> void:
	for transport: Transport in Transport.values():
		var client := await start_client(host(transport), transport)
		send_note("hello")
		await client.until("get_notes", [], ["hello"])
		await client.stop()
		leave()


func test_a_peer_can_be_the_server() -> void:
	var server := await start_peer()
	await join(await server.run("host"))
	send_note("hello")
	await server.until("get_notes", [], ["hello"])


func test_a_killed_peer_leaves_its_files_to_its_profile_alone() -> void:
	var first := await start_peer("ann")
	await first.run("write_file")
	await first.kill()
	check_false(first.is_running())
	var second := await start_peer("ann")
	var stranger := await start_peer()
	check(await second.run("has_file"))
	check_false(await stranger.run("has_file"))
	check_false(has_file())


func test_traffic_counts_messages_and_nothing_else() -> void:
	var client := await start_client(host())
	send_note("first")
	await client.until("get_notes", [], ["first"])
	silence_pings()
	await client.run("silence_pings")
	# ENet announces its bandwidth within a second of connecting.
	await seconds(1.5)
	take_traffic()
	await seconds(1.0)
	check_eq(take_traffic(), {"sent": 0, "received": 0})
	var note := "x".repeat(500)
	send_note(note)
	await client.until("get_notes", [], ["first", note])
	check(take_traffic().sent > 500)


func test_the_relay_delays_and_drops() -> void:
	var relay := start_relay(host(), 0.1)
	var client := await start_client(relay.port)
	var start := Time.get_ticks_msec()
	send_note("late")
	await client.until("get_notes", [], ["late"])
	check(Time.get_ticks_msec() - start >= 100)
	relay.loss = 1.0
	send_note("resent")
	await seconds(0.3)
	check(relay.dropped > 0)
	check_eq(await client.run("get_notes"), ["late"])
	relay.loss = 0.0
	await client.until("get_notes", [], ["late", "resent"])


func get_process_id() -> int:
	return OS.get_process_id()


func echo_later(value: Variant) -> Variant:
	await frames(2)
	return value


func log_an_expected_error() -> void:
	expect_error("jammed")
	push_error("the zip is jammed")


func write_file() -> void:
	FileAccess.open("user://file", FileAccess.WRITE).close()


func has_file() -> bool:
	return FileAccess.file_exists("user://file")


func send_note(note: String) -> void:
	_take_note.rpc(note)


func get_notes() -> Array:
	return _notes


@rpc("any_peer", "reliable")
func _take_note(note: String) -> void:
	_notes.append(note)
