extends TestCase
## Keeps the messages that the troubleshooting page quotes in step with the source.

const Manual := preload("res://support/manual.gd")

const SOURCES := ["rust/core/src", "rust/godot/src", "rust/postgres/src", "addons/ns_backpack"]


func test_each_quoted_message_is_in_the_source() -> void:
	var lines := []
	for folder: String in SOURCES:
		_gather_lines(ProjectSettings.globalize_path("res://").path_join("../" + folder), lines)
	var is_in_source := func(message: String) -> bool:
		var pattern := '*"*%s*"*' % message.replace("…", "*")
		return lines.any(func(line: String) -> bool: return line.match(pattern))

	var entries := Manual.read("troubleshooting").split("\n- ").slice(1)
	check(entries.size() > 0)
	for entry in entries:
		var message := entry.get_slice("`", 1)
		check(entry.begins_with("**`") and is_in_source.call(message), message)
	check_false(is_in_source.call("Item … cannot be eaten"))


## Adds each line that has a string, with the lines that a Rust string continues on.
func _gather_lines(folder: String, lines: Array) -> void:
	for child in DirAccess.get_directories_at(folder):
		_gather_lines(folder.path_join(child), lines)
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() not in ["rs", "gd"]:
			continue
		var source := FileAccess.get_file_as_string(folder.path_join(file))
		var line := ""
		for part in source.get_slice("\nmod tests {", 0).split("\n"):
			line += part.strip_edges().trim_suffix("\\")
			if part.ends_with("\\"):
				continue
			if '"' in line and not line.begins_with("//") and not line.begins_with("##"):
				lines.append(line)
			line = ""
