extends "table_case.gd"
## Each limit of an import: at it, and past it.


func test_a_title_has_50_rows() -> void:
	import(["title\n".repeat(50), "id", "a"], 1)
	check_has(try_import(["title\n".repeat(51), "id", "a"]).errors[0], "At most 50 rows")


func test_an_id_has_200_characters() -> void:
	import(["id", "游".repeat(200)], 1)
	for length in [201, 200_000]:
		refuse(["id", "游".repeat(length)], ['Row 2, column "id": an id has at most 200'])


func test_a_value_has_32_levels_and_a_list_4096_entries() -> void:
	var nested := func(levels): return "[".repeat(levels) + "]".repeat(levels)
	var header := "id,tags,metadata/m"
	import([header, "a,%s,%s" % [";".join(range(4_096)), nested.call(32)]], 1)
	import([export_text()], 0)
	refuse([header, "a,%s," % ";".join(range(4_097))], ['Row 2, column "tags": a list has at most'])
	refuse([header, "a,," + nested.call(33)], ['Row 2, column "metadata/m": it is more than 32'])
