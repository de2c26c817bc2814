extends SceneTree
## Checks every item of the project, for a game's CI. The exit code is 1 if anything is wrong.
## [codeblock lang=text]
## godot --headless --script res://addons/ns_backpack/editor/validate_items.gd
## [/codeblock]

const NsCatalogFiles := preload("catalog_files.gd")


func _initialize() -> void:
	var problems := NsCatalog.validate()
	var count := NsCatalog.get_all().size()
	# A misspelt folder would otherwise pass for ever.
	if count == 0:
		problems.append("There are no items under %s." % ", ".join(NsCatalogFiles.get_folders()))
	for problem in problems:
		printerr(problem)
	print(NsCatalogFiles.summarize(count, problems.size()))
	quit(0 if problems.is_empty() else 1)
