extends Object
## Runs the GDScript samples of the manual, from the Markdown files themselves.
##
## A sample with an [code]extends[/code] line is a script, and any other is a list of statements.
## A statement that ends in [code]# => value[/code] is checked against that value.

const CLAIM := "  # => "


## The text of a page, such as [code]"guns"[/code].
static func read(page: String) -> String:
	var folder := ProjectSettings.globalize_path("res://").path_join("../docs")
	return FileAccess.get_file_as_string(folder.path_join(page + ".md"))


## The text of each sample of a page.
static func samples(page: String, language := "gdscript") -> Array[String]:
	var found: Array[String] = []
	for block in read(page).split("```%s\n" % language).slice(1):
		found.append(block.get_slice("```", 0))
	return found


## The samples of a page that are whole scripts.
static func scripts(page: String) -> Array[String]:
	return samples(page).filter(_is_script)


## Compiles the one script of a page that contains [param marker].
static func compile(page: String, marker: String) -> GDScript:
	var matches := scripts(page).filter(func(source: String) -> bool: return marker in source)
	if matches.size() != 1:
		push_error("%d scripts of %s.md contain %s" % [matches.size(), page, marker])
		return null
	return _compile(matches[0])


## A new instance of [method compile]'s script.
static func make(page: String, marker: String) -> Object:
	return compile(page, marker).new()


## Runs all the statements of a page in order, as one function that may await. [param given] has the
## variables that they use without declaring them.
static func run(test: TestCase, page: String, given := {}) -> void:
	var source := "extends RefCounted\nfunc run(_test, _given):\n"
	for variable: String in given:
		source += "\tvar %s = _given.%s\n" % [variable, variable]
	for sample in samples(page):
		if not _is_script(sample):
			for line in sample.split("\n"):
				source += "\t%s\n" % _with_check(line)
	var runner: RefCounted = _compile(source + "\treturn true\n").new()
	test.check(await runner.run(test, given), "%s.md ran to its end" % page)


static func _with_check(line: String) -> String:
	if CLAIM not in line:
		return line
	var code := line.get_slice(CLAIM, 0).strip_edges()
	var indent := line.left(line.find(code))
	var value := line.get_slice(CLAIM, 1)
	return '%s_test.check_eq(%s, %s, "%s")' % [indent, code, value, code.json_escape()]


static func _is_script(sample: String) -> bool:
	return "\nextends " in "\n" + sample


static func _compile(source: String) -> GDScript:
	var script := GDScript.new()
	# Only a file can have a global name.
	script.source_code = ("\n" + source).replace("\nclass_name ", "\n#class_name ").substr(1)
	return script if script.reload() == OK else null
