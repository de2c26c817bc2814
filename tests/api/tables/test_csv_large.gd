extends "table_case.gd"

const COUNT := 3_000


func test_exporting_3000_items_and_importing_them_changes_no_file() -> void:
	set_timeout(300)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for number in COUNT:
		var fragments := [Items.shape(Vector2i(1 + number % 3, 2))] if number % 2 else []
		if number % 5 == 0:
			fragments.append(NsStatsFragment.new())
			fragments[-1].stats[&"damage"] = random.randfn()
		var item := Items.make("-%d, é" % number, 1 + number, random.randf() / 3.0, fragments)
		item.tags = [&"a b", StringName(str(number))]
		save(item, "%04d" % number)
	# Saving a file again would lose this line.
	for file: String in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		write(path, FileAccess.get_file_as_string(path) + "; untouched\n")
	var before := read_files()

	var text := export_text()
	import([text], 0)

	check_eq(text.count("\n"), COUNT + 1)
	check(read_files() == before)
	import([text.replace("-2999, é", "Last")], 0, 1)
