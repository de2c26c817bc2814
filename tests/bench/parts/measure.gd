extends RefCounted
## Waiting, measuring and reporting, for any benchmark.

const FRAME_MICROSECONDS := 1_000_000.0 / 60.0


## Prints a row of the table. [param target] is the highest value that meets it.
static func report(what: String, value: float, unit: String, target: Variant = "") -> void:
	print("RESULT|%s|%.2f|%s|%s" % [what, value, unit, target])


static func report_frame_share(what: String, microseconds: float, target: Variant = "") -> void:
	report(what, microseconds / FRAME_MICROSECONDS * 100.0, "% of a frame", target)


## Fails the run unless [param condition] holds.
static func require(condition: bool, what: String) -> bool:
	if not condition:
		push_error("It is not true that %s." % what)
		Engine.get_main_loop().quit(1)
	return condition


## Waits for [param condition], and fails the run if it does not come in time.
static func until(condition: Callable, what: String, seconds := 120.0) -> bool:
	var deadline := Time.get_ticks_msec() + seconds * 1000.0
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await Engine.get_main_loop().process_frame
	return require(condition.call(), what)


static func wait(seconds: float) -> void:
	var end := Time.get_ticks_msec() + seconds * 1000.0
	while Time.get_ticks_msec() < end:
		await Engine.get_main_loop().process_frame


## The microseconds from [param action] to the end of its frame.
static func time_frame(action: Callable) -> int:
	var tree: SceneTree = Engine.get_main_loop()
	await tree.process_frame
	var start := Time.get_ticks_usec()
	action.call()
	# Timers run after the frame's processing and its deferred redraws.
	await tree.create_timer(0.0).timeout
	return Time.get_ticks_usec() - start


static func mean(samples: PackedInt64Array) -> float:
	var sum := 0.0
	for sample in samples:
		sum += sample
	return sum / samples.size()


static func quantile(samples: PackedInt64Array, share: float) -> int:
	var sorted := samples.duplicate()
	sorted.sort()
	return sorted[int((sorted.size() - 1) * share)]


## The heap, with what Rust allocates. Only Linux tells: elsewhere it is 0.
static func resident_bytes() -> int:
	return _read_process_file("status", "RssAnon:").to_int() * 1024


## The processor time of the main thread. Only Linux tells: elsewhere it is 0.
static func processor_microseconds() -> float:
	return _read_process_file("schedstat", "").get_slice(" ", 0).to_int() / 1000.0


static func _read_process_file(name: String, line_start: String) -> String:
	var file := FileAccess.open("/proc/%d/%s" % [OS.get_process_id(), name], FileAccess.READ)
	while file and not file.eof_reached():
		var line := file.get_line()
		if line.begins_with(line_start):
			return line
	return ""
