extends Object
## Reads the addon's scripts as text.

const ADDON := "res://addons/ns_backpack"


## What the first group of [param pattern] matches, each with a file that has it.
static func search(pattern: String, folder := ADDON) -> Dictionary[String, String]:
	var found: Dictionary[String, String] = {}
	var regex: Variant = TestCase.OptionalClass.regex(pattern)
	for path in list(folder):
		for hit in regex.search_all(FileAccess.get_file_as_string(path)):
			found[hit.get_string(1)] = path.get_file()
	return found


## The paths of the scripts under [param folder].
static func list(folder := ADDON) -> Array[String]:
	var paths: Array[String] = []
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		paths.append_array(list(folder.path_join(inner)))
	return paths
