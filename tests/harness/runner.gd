extends SceneTree
## Runs the tests of one file, each on a new instance of its script.

const Supervisor := preload("supervisor.gd")


func _initialize() -> void:
	await process_frame
	var script := load(Supervisor.arguments("file")[0]) as GDScript
	if script == null or not script.can_instantiate():
		quit(1)
		return
	if not _extends_test_case(script):
		push_error("A test file must extend TestCase or NetworkTestCase.")
		quit(1)
		return
	var tests := _select_tests(script)
	Supervisor.tell("plan", {"tests": tests})
	for test in tests:
		await _run(script, test)
	quit()


func _extends_test_case(script: Script) -> bool:
	while script != null and script != TestCase:
		script = script.get_base_script()
	return script != null


func _select_tests(script: GDScript) -> Array[String]:
	var filter := Supervisor.arguments("filter")[0]
	var done := Supervisor.arguments("done")
	var tests: Array[String] = []
	for method in script.get_script_method_list():
		var test: String = method.name
		if not test.begins_with("test_") or test in done or test in tests:
			continue
		if filter.is_empty() or filter in test:
			tests.append(test)
	return tests


func _run(script: GDScript, test: String) -> void:
	Supervisor.tell("begin", {"test": test})
	var orphans_before := _count_orphans()
	var case: TestCase = script.new()
	case.name = TestCase.NODE_NAME
	root.add_child(case)
	await case.before_each()
	await case.call(test)
	await case.after_each()
	await case._tear_down()
	# Deferred, because this coroutine may have been resumed from inside a method of the case.
	case.queue_free()
	while is_instance_valid(case):
		await process_frame
	await _check_for_orphans(orphans_before)
	Supervisor.tell("end")


func _check_for_orphans(before: int) -> void:
	if _count_orphans() > before:
		# A node that is queued for deletion is no leak.
		await process_frame
	var leaked := _count_orphans() - before
	if leaked > 0:
		var message := "leaked %d node(s): free them, or pass them to own()" % leaked
		Supervisor.tell("failure", {"message": message})


func _count_orphans() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
