extends TestCase

signal rang
signal moved(from: int, to: Variant)

var _prepared := false


func before_each() -> void:
	await frames()
	_prepared = true


func test_before_each_is_awaited() -> void:
	check(_prepared)


func test_equality_is_deep_and_ignores_key_order() -> void:
	check_eq({"a": [1, {"b": NAN}], 2: null}, {2: null, "a": [1, {"b": NAN}]})
	check_eq([1] as Array[int], [1])
	check_eq(get_node_or_null("Missing"), null)


func test_equality_tells_types_apart() -> void:
	check_ne(1, 1.0)
	check_ne([0], [false])
	check_ne("a", &"a")
	check_ne({"a": 1}, {&"a": 1})
	check_ne({"a": 1}, {"a": 1.0})
	check_ne([1], PackedInt32Array([1]))
	check_ne(RefCounted.new(), RefCounted.new())


func test_owned_nodes_do_not_leak_even_if_freed_early() -> void:
	own(Node.new())
	own(Node.new()).free()
	check(add(Node.new()).is_inside_tree())


func test_a_recorder_keeps_order_and_arguments() -> void:
	var recorder := record(rang).also(moved)
	moved.emit(1, null)
	rang.emit()
	check_eq(recorder.names, ["moved", "rang"])
	check_eq(recorder.calls, [[1, null], []])
	recorder.clear()
	check_eq(recorder.count, 0)


func test_until_waits() -> void:
	var last := Engine.get_process_frames() + 3
	await until(func() -> bool: return Engine.get_process_frames() >= last)
	check_eq(Engine.get_process_frames(), last)


func test_expected_messages_pass() -> void:
	expect_error("jammed")
	expect_warning("heavy")
	expect_script_error("Nonexistent function")
	push_error("the zip is jammed")
	push_warning("this is heavy")
	(func(node: Variant) -> void: node.missing()).call(self)
