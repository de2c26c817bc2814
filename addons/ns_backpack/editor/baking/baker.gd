@tool
extends Node
## Bakes icons. It renders them all before it writes any, so a cancelled run changes nothing.

signal progressed(done: int, total: int)
signal finished(report: NsBakeReport)

const NsBakeReport := preload("bake_report.gd")
const NsEdits := preload("../edits.gd")
const NsIconChange := preload("icon_change.gd")
const NsIconFile := preload("icon_file.gd")

const SIZE_SETTING := "ns_backpack/icon_pixels_per_cell"
const NO_DISPLAY := "Baking needs a display. Run Godot without --headless, or under xvfb-run."

var _studio := NsIconStudio.new()
var _running: NsBakeReport


func _init() -> void:
	add_child(_studio)
	if not ProjectSettings.has_setting(SIZE_SETTING):
		ProjectSettings.set_setting(SIZE_SETTING, _studio.pixels_per_cell)
	ProjectSettings.set_initial_value(SIZE_SETTING, _studio.pixels_per_cell)
	ProjectSettings.set_as_basic(SIZE_SETTING, true)
	(
		ProjectSettings
		. add_property_info(
			{
				"name": SIZE_SETTING,
				"type": TYPE_INT,
				"hint": PROPERTY_HINT_RANGE,
				"hint_string": "16,512,1,or_greater,suffix:px",
			}
		)
	)


## Bakes [param definitions] as one undo step. Await it, or listen to [signal finished].
func bake(definitions: Array[ItemDefinition], replace_hand_made := false) -> NsBakeReport:
	var report := NsBakeReport.new()
	if is_busy():
		report.errors.append("Another bake is still running.")
		return report
	if NsIconStudio.has_display():
		_running = report
		await _run(definitions.duplicate(), replace_hand_made, report)
		_running = null
	else:
		report.errors.append(NO_DISPLAY)
	finished.emit(report)
	return report


## Renders an icon at the project's size. Await it.
func capture(definition: ItemDefinition) -> Image:
	_studio.pixels_per_cell = ProjectSettings.get_setting(SIZE_SETTING)
	return await _studio.capture(definition)


## Stops after the item that is being rendered.
func cancel() -> void:
	if is_busy():
		_running.was_cancelled = true


## Whether a bake is running.
func is_busy() -> bool:
	return _running != null


func _run(
	definitions: Array[ItemDefinition], replace_hand_made: bool, report: NsBakeReport
) -> void:
	var change := NsIconChange.new()
	# In lower case, as some file systems ignore it.
	var taken_paths: Dictionary[String, bool] = {}
	for index in definitions.size():
		progressed.emit(index, definitions.size())
		var definition := definitions[index]
		var obstacle := _find_obstacle(definition, replace_hand_made)
		if obstacle:
			report.skip(definition, obstacle)
			continue
		var image := await capture(definition)
		var path := NsIconFile.path_for(definition)
		if report.was_cancelled:
			break
		if image == null:
			report.skip(definition, "it has no mesh")
		elif path.to_lower() in taken_paths:
			report.fail(definition, "another item's icon is %s too" % path)
		else:
			taken_paths[path.to_lower()] = true
			change.add(definition, NsIconFile.encode(image))
			report.baked.append(definition)
	await _wait_for_folders(report.baked)
	if report.was_cancelled:
		report.baked.clear()
	elif not report.baked.is_empty():
		NsEdits.commit("Bake Icons", change)
		for definition in change.failures:
			report.fail(definition, change.failures[definition])


# The editor imports nothing into a folder that it has not seen yet.
func _wait_for_folders(definitions: Array[ItemDefinition]) -> void:
	var files := EditorInterface.get_resource_filesystem()
	for definition in definitions:
		if files.get_filesystem_path(definition.resource_path.get_base_dir()) == null:
			files.scan()
			# `is_scanning()` turns false a moment before the result is in place.
			await files.sources_changed
			await get_tree().process_frame
			break
	while files.is_scanning():
		await get_tree().process_frame


func _find_obstacle(definition: ItemDefinition, replace_hand_made: bool) -> String:
	if definition.is_built_in():
		return "it is not saved as a file of its own"
	var hand_made := "" if replace_hand_made else NsIconFile.find_hand_made(definition)
	return "%s is hand-made" % hand_made if hand_made else ""
