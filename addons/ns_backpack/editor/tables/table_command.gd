extends SceneTree
## Imports or exports items from the command line. The exit code is 1 if that fails.
## [codeblock lang=text]
## godot --headless --script res://addons/ns_backpack/editor/tables/table_command.gd \
##     -- import items.csv
## [/codeblock]

const NsCatalogFiles := preload("../catalog_files.gd")
const NsImportSummary := preload("import_summary.gd")

const USAGE := """After --, give a command, a file, and the item folder unless it is the first:
  import FILE [FOLDER]        Imports a CSV table.
  export FILE [FOLDER]        Exports one.
  gloot FILE [FOLDER]         Imports a GLoot protoset.
  expressobits FILE [FOLDER]  Imports an Expressobits database."""


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() == 2:
		arguments.append_array(NsCatalogFiles.get_folders().slice(0, 1))
	var is_done := (
		_run(arguments[0], arguments[1], arguments[2]) if arguments.size() == 3 else _help()
	)
	quit(0 if is_done else 1)


func _run(command: String, path: String, folder: String) -> bool:
	match command:
		"import":
			return _tell(NsItemTable.import_csv(path, folder))
		"gloot":
			return _tell(NsItemTable.import_gloot(path, folder))
		"expressobits":
			return _tell(NsItemTable.import_expressobits(path, folder))
		"export":
			var is_written := NsItemTable.export_csv(path, folder)
			if is_written:
				print("Exported %s to %s." % [folder, path])
			return is_written
	return _help()


func _help() -> bool:
	printerr(USAGE)
	return false


func _tell(report: NsImportReport) -> bool:
	for error in report.errors:
		printerr(error)
	for warning in report.warnings:
		print("Note: " + warning)
	print(NsImportSummary.of(report))
	return report.ok
