extends SceneTree
## Checks the project's items, recipes, loot and vendors, for a game's CI. The exit code is 1 if
## anything is wrong.
## [codeblock lang=text]
## godot --headless --script res://addons/ns_backpack/editor/validate_items.gd
## [/codeblock]

const NsCatalogFiles := preload("catalog_files.gd")
const NsProjectFiles := preload("review/project_files.gd")
const NsProjectReview := preload("review/project_review.gd")


func _initialize() -> void:
	# Should a step die of a script error, the run must still end, and fail.
	quit(1)
	var files := NsProjectFiles.new()
	for path in files.begin():
		files.read(path)
	var review := NsProjectReview.new()
	for step in review.plan(files):
		step.call()
	var lines := PackedStringArray()
	for problem in review.problems:
		lines.append(problem.text + (" [%s]" % problem.key if problem.key else ""))
	# A misspelt folder would otherwise pass for ever.
	if review.items.is_empty():
		lines.append("There are no items under %s." % ", ".join(NsCatalogFiles.get_folders()))
	for line in lines:
		printerr(line)
	print(NsCatalogFiles.summarize(review.items.size(), lines.size()))
	quit(0 if lines.is_empty() else 1)
