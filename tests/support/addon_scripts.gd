extends Object
## Reads the addon's scripts as text.

const ADDON := "res://addons/ns_backpack"


## What the first group of [param pattern] matches, each with a file that has it.
static func search(pattern: String, folder := ADDON) -> Dictionary[String, String]:
	var found: Dictionary[String, String] = {}
	var regex := RegEx.create_from_string(pattern)
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			for hit in regex.search_all(FileAccess.get_file_as_string(folder.path_join(file))):
				found[hit.get_string(1)] = file
	for inner in DirAccess.get_directories_at(folder):
		found.merge(search(pattern, folder.path_join(inner)))
	return found
