@tool
extends ConfirmationDialog
## Lists what would miss some items, and deletes them.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")
const NsItemRemoval := preload("item_removal.gd")
const NsProjectFiles := preload("../review/project_files.gd")
const NsReviewer := preload("../review/reviewer.gd")

const MAX_ROWS := 500

var _reviewer: NsReviewer
var _items: Array[ItemDefinition] = []
var _question := Label.new()
var _users := Tree.new()


func _init(reviewer: NsReviewer) -> void:
	title = "Delete Items"
	ok_button_text = "Delete"
	_reviewer = reviewer
	_reviewer.reviewed.connect(_fill)
	_question.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_users.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_users.hide_root = true
	_users.custom_minimum_size = Vector2(NsEditorWidgets.scaled(560), NsEditorWidgets.scaled(200))
	_users.size_flags_vertical = Control.SIZE_EXPAND_FILL
	var column := VBoxContainer.new()
	column.add_child(_question)
	column.add_child(_users)
	add_child(column)
	confirmed.connect(func() -> void: NsEdits.commit(title, NsItemRemoval.new(_items)))


## Opens for those of [param items] that have files of their own.
func ask(items: Array[ItemDefinition]) -> void:
	_items = items.filter(func(item: ItemDefinition) -> bool: return not item.is_built_in())
	if not _items.is_empty():
		popup_centered()
		_fill()


func _fill() -> void:
	if not visible:
		return
	# A list that lacks the last edit could hide a use.
	get_ok_button().disabled = not _reviewer.is_current()
	_users.clear()
	var root := _users.create_item()
	var lines := _find_users()
	var rows := 0
	for item in lines:
		var heading := root.create_child()
		heading.set_text(0, NsCatalogFiles.name_of(item))
		for line: String in lines[item].slice(0, MAX_ROWS):
			heading.create_child().set_text(0, line)
		rows += lines[item].size()
		if rows >= MAX_ROWS:
			root.create_child().set_text(0, "…and more")
			break
	var what := NsCatalogFiles.count(_items.size(), "item")
	what = _items[0].resource_path if _items.size() == 1 else what
	var answer := "Nothing in the project names %s."
	if get_ok_button().disabled:
		answer = "Looking for what names %s…"
	elif rows > 0:
		answer = "These name %s, and will not work until you mend them:"
	_question.text = "Delete %s? Saved games may have %s.\n" % [what, _get_pronoun()]
	_question.text += answer % _get_pronoun()
	_users.visible = rows > 0
	reset_size()
	move_to_center()


func _get_pronoun() -> String:
	return "it" if _items.size() == 1 else "them"


func _find_users() -> Dictionary[ItemDefinition, Array]:
	var lines: Dictionary[ItemDefinition, Array] = {}
	var by_text: Dictionary[String, ItemDefinition] = {}
	for item in _items:
		var uid := ResourceLoader.get_resource_uid(item.resource_path)
		for text: String in [
			item.resource_path, item.get_resolved_id(), ResourceUID.id_to_text(uid)
		]:
			by_text[text] = item
	var add := func(item: ItemDefinition, line: String) -> void:
		var own: Array = lines.get_or_add(item, [])
		if line not in own:
			own.append(line)
	for item in _items:
		for use in _reviewer.review.get_uses(item):
			if use.is_direct and use.subject not in by_text:
				add.call(item, "%s %s" % [use.relation, use.subject])
	var quoted := RegEx.create_from_string("[\"']([^\"'\\n]+)[\"']")
	for path in NsProjectFiles.list(["gd", "cs"]):
		for found in quoted.search_all(FileAccess.get_file_as_string(path)):
			var text := found.get_string(1)
			var item: ItemDefinition = by_text.get(text)
			if item == null and text.ends_with("res"):
				item = by_text.get(path.get_base_dir().path_join(text).simplify_path())
			if item != null:
				add.call(item, "Quoted in %s" % path)
	return lines
