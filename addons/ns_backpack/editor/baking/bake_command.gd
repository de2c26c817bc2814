@tool
extends Node
## Bakes from the command line, and quits with 1 if anything went wrong. It runs in the editor,
## because only the editor imports files and keeps the unique ids of those that it saves.
## [codeblock lang=text]
## godot --editor -- --bake-icons [--replace-hand-made] [ID...]
## [/codeblock]

const NsBakeReport := preload("bake_report.gd")
const NsBaker := preload("baker.gd")
const NsCatalogFiles := preload("../catalog_files.gd")

const FLAG := "--bake-icons"
const REPLACE_FLAG := "--replace-hand-made"
const QUIET_MSEC := 1500
const PATIENCE_MSEC := 60000

var _baker: NsBaker


func _init(baker: NsBaker) -> void:
	_baker = baker


func _ready() -> void:
	var files := EditorInterface.get_resource_filesystem()
	# Emitted when the first scan and its imports are over.
	await files.sources_changed
	await get_tree().process_frame
	var report := await _bake(OS.get_cmdline_user_args())
	for line in report.skipped:
		print(line)
	for line in report.errors:
		printerr(line)
	print(report.summarize())
	await wait_for_quiet(get_tree())
	get_tree().quit(0 if report.errors.is_empty() else 1)


## Whether the editor was started in order to bake.
static func is_requested() -> bool:
	return FLAG in OS.get_cmdline_user_args()


## Waits until no resource has come or gone for a while. After it starts, the editor reads every
## script on a thread that cannot be awaited, and it crashes if it quits meanwhile.
static func wait_for_quiet(tree: SceneTree) -> void:
	var start := Time.get_ticks_msec()
	var last_change := start
	var last_count := 0.0
	while Time.get_ticks_msec() < mini(last_change + QUIET_MSEC, start + PATIENCE_MSEC):
		await tree.process_frame
		var count := Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT)
		if count != last_count:
			last_count = count
			last_change = Time.get_ticks_msec()


func _bake(arguments: PackedStringArray) -> NsBakeReport:
	var everything := NsCatalogFiles.scan()
	var chosen: Array[ItemDefinition] = []
	var refusal := NsBakeReport.new()
	for argument in arguments.slice(arguments.find(FLAG)):
		if argument in [FLAG, REPLACE_FLAG]:
			continue
		var definition := NsCatalog.find(argument)
		if definition == null:
			refusal.errors.append('No item has the id "%s".' % argument)
		elif definition not in chosen:
			chosen.append(definition)
	if not refusal.errors.is_empty():
		return refusal
	return await _baker.bake(everything if chosen.is_empty() else chosen, REPLACE_FLAG in arguments)
