extends TestCase
## Imports into a folder that is new for each test.

const Items := preload("res://support/items.gd")

const ICON := "res://addons/ns_backpack/icons/ns_affix.svg"
const TABLE := "user://table.csv"

static var _folders := 0

var folder := new_folder()


static func new_folder() -> String:
	_folders += 1
	return "user://items_%d" % _folders


func write(path: String, text: String) -> String:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func try_import(lines: Array) -> NsImportReport:
	return NsItemTable.import_csv(write(TABLE, "\n".join(lines)), folder)


## Checks that it goes through, and that it makes and changes so many files.
func import(lines: Array, created: int, updated := 0) -> NsImportReport:
	var report := try_import(lines)
	check_eq(
		[report.ok, Array(report.errors), report.created, report.updated],
		[true, [], created, updated]
	)
	return report


## Checks that it fails with errors that start so, and that no file changes.
func refuse(lines: Array, starts: Array) -> void:
	var before := read_files()
	var report := try_import(lines)
	check_eq([report.ok, report.created, report.updated], [false, 0, 0])
	check_eq(read_files(), before)
	if check_eq(report.errors.size(), starts.size(), str(report.errors)):
		for index in starts.size():
			check_eq(report.errors[index].left(starts[index].length()), starts[index])


func save(resource: Resource, base_name: String) -> Resource:
	DirAccess.make_dir_recursive_absolute(folder.path_join(base_name).get_base_dir())
	resource.take_over_path(folder.path_join(base_name + ".tres"))
	ResourceSaver.save(resource)
	return resource


## As its file has it.
func on_disk(base_name: String) -> Resource:
	var path := folder.path_join(base_name + ".tres")
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func read_files() -> Dictionary:
	var texts := {}
	for file in DirAccess.get_files_at(folder) if DirAccess.dir_exists_absolute(folder) else []:
		texts[file] = FileAccess.get_file_as_string(folder.path_join(file))
	return texts


func export_text() -> String:
	check(NsItemTable.export_csv(TABLE, folder))
	return FileAccess.get_file_as_string(TABLE)
