class_name TestCase
extends Node
## The base of a test file. Each [code]test_*[/code] method is one test, run on a new instance.
##
## A failed check does not end the test. Every check returns whether it held.

## The same in every process, so that added nodes have the same paths on all peers.
const NODE_NAME := "Test"
## How long [method until] waits by default, in seconds.
const PATIENCE := 10.0

const OptionalClass := preload("optional_class.gd")
const Supervisor := preload("supervisor.gd")
const Values := preload("values.gd")

var _owned := []
var _check_count := 0


## Runs before each test, and may await. Peers do not run it.
func before_each() -> void:
	pass


## Runs after each test, and may await. Peers do not run it.
func after_each() -> void:
	pass


## Checks that [param condition] is [code]true[/code] itself, not merely truthy.
func check(condition: Variant, note := "") -> bool:
	return check_eq(condition, true, note)


## Checks that [param condition] is [code]false[/code] itself, not null or 0.
func check_false(condition: Variant, note := "") -> bool:
	return check_eq(condition, false, note)


## Checks that two values have the same types and contents, at every depth.
func check_eq(actual: Variant, expected: Variant, note := "") -> bool:
	if Values.equal(actual, expected):
		return _pass()
	return _fail("expected %s, got %s" % [Values.show(expected), Values.show(actual)], note)


## The opposite of [method check_eq].
func check_ne(actual: Variant, other: Variant, note := "") -> bool:
	if not Values.equal(actual, other):
		return _pass()
	return _fail("expected anything but %s" % Values.show(other), note)


## Checks that two numbers differ by at most [param tolerance].
func check_near(actual: float, expected: float, note := "", tolerance := 0.0001) -> bool:
	if absf(actual - expected) <= tolerance:
		return _pass()
	return _fail("expected about %s, got %s" % [expected, actual], note)


## Checks that a number is not over [param limit].
func check_at_most(actual: float, limit: float, note := "") -> bool:
	if actual <= limit:
		return _pass()
	return _fail("expected at most %s, got %s" % [limit, actual], note)


## Checks that a string, array or dictionary has [param part].
func check_has(whole: Variant, part: Variant, note := "") -> bool:
	if part in whole:
		return _pass()
	return _fail("expected %s in %s" % [Values.show(part), Values.show(whole)], note)


## Fails the test.
func fail(message: String) -> void:
	_fail(message, "")


## Requires one or more errors that contain [param text], in this process and during this test.
func expect_error(text: String) -> void:
	_expect("error", text)


## Like [method expect_error], for warnings.
func expect_warning(text: String) -> void:
	_expect("warning", text)


## Like [method expect_error], for a script error. That ends the function it happens in,
## so make the bad call inside a lambda.
func expect_script_error(text: String) -> void:
	_expect("script_error", text)


## Gives this test [param duration] seconds from now, in place of the default.
func set_timeout(duration: float) -> void:
	Supervisor.tell("timeout", {"seconds": ceili(duration)})


## Returns [param object], and frees it after the test unless it is gone by then.
func own(object: Object) -> Variant:
	_owned.append(object)
	return object


## Owns [param node], adds it as a child of the test and returns it.
func add(node: Node) -> Variant:
	add_child(node, true)
	return own(node)


## Starts to record the emissions of [param source].
func record(source: Signal) -> SignalRecorder:
	return own(SignalRecorder.new().also(source))


## Waits for [param count] frames.
func frames(count := 1) -> void:
	for _frame in count:
		await get_tree().process_frame


## Waits for real time to pass. To wait for something to happen, use [method until].
func seconds(duration: float) -> void:
	await _poll(func() -> bool: return false, duration)


## Checks that [param condition] returns [code]true[/code] within [param patience] seconds.
func until(condition: Callable, note := "", patience := PATIENCE) -> bool:
	var place := _find_caller()
	if await _poll(condition, patience):
		return _pass()
	return _fail("still not true after %s s" % patience, note, place)


func _poll(condition: Callable, patience: float) -> bool:
	var deadline := Time.get_ticks_msec() + patience * 1000.0
	while not Values.equal(await condition.call(), true):
		if Time.get_ticks_msec() >= deadline:
			return false
		await get_tree().process_frame
	return true


func _expect(level: String, text: String) -> void:
	Supervisor.tell("expect", {"level": level, "text": text, "place": _find_caller()})
	_pass()


func _pass() -> bool:
	if _check_count == 0:
		Supervisor.tell("checked")
	_check_count += 1
	return true


func _fail(problem: String, note: String, place := "") -> bool:
	var parts := [place if place else _find_caller(), note, problem]
	parts.erase("")
	Supervisor.tell("failure", {"message": ": ".join(parts)})
	_check_count += 1
	return false


# Call it before any await, which drops the callers from the stack.
func _find_caller() -> String:
	var harness := (Values as Script).resource_path.get_base_dir()
	var places := PackedStringArray()
	for frame: Dictionary in get_stack():
		var source: String = frame.source
		if source.get_base_dir() != harness:
			places.append("%s:%d" % [source.trim_prefix("res://"), frame.line])
	# Godot 4.4 keeps no stack unless a debugger is attached.
	return " < ".join(places) if places else "check %d" % (_check_count + 1)


func _tear_down() -> void:
	# The test may have been resumed by a signal of a node that is about to be freed.
	await get_tree().process_frame
	while not _owned.is_empty():
		var object: Variant = _owned.pop_back()
		if is_instance_valid(object) and object is not RefCounted:
			object.free()
