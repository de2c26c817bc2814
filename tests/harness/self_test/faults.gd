extends NetworkTestCase
## Every test here must fail. `cargo xtask test` checks that each does, and for the right reason.


func test_failed_check() -> void:
	check_eq(1, 1.0)


func test_no_check() -> void:
	pass


func test_script_error() -> void:
	check(true)
	await frames()
	var node: Variant = self
	node.missing()


func test_stray_warning() -> void:
	check(true)
	push_warning("stray")


func test_absent_error() -> void:
	expect_error("absent")


func test_condition_never_met() -> void:
	await until(func() -> bool: return false, "", 0.05)


func test_leaked_node() -> void:
	check_ne(Node.new(), null)


func test_crash() -> void:
	check(true)
	OS.kill(OS.get_process_id())


func test_early_quit() -> void:
	check(true)
	get_tree().quit()
	await frames(10)


func test_endless_loop() -> void:
	check(true)
	set_timeout(1)
	while true:
		OS.delay_msec(10)


func test_packet_over_the_cap() -> void:
	check(true)
	host()
	multiplayer.multiplayer_peer.put_packet("x".repeat(1171).to_ascii_buffer())


func test_failed_check_in_peer() -> void:
	await _run_in_peer("test_failed_check")


func test_leak_in_peer() -> void:
	await _run_in_peer("test_leaked_node")


func test_crash_in_peer() -> void:
	await _run_in_peer("test_crash")


func _run_in_peer(method: String) -> void:
	var peer := await start_peer()
	await peer.run(method)
