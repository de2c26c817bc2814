@tool
extends "../live_panel.gd"
## The Items dock: the catalogue with its icons and problems.

signal bake_requested(definitions: Array[ItemDefinition])

const NsCatalogFiles := preload("../catalog_files.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsNameDialog := preload("name_dialog.gd")
const NsProblemList := preload("../problem_list.gd")

const ICON_SIZE := 32.0
## Checking a large catalogue on every keystroke would make typing lag.
const PAUSE := 0.2

var _definitions: Array[ItemDefinition] = []
var _problems := PackedStringArray()
var _needs_scan := true
var _search := LineEdit.new()
var _tree := Tree.new()
var _summary := Button.new()
var _problem_list := NsProblemList.new()
var _problem_area := ScrollContainer.new()
var _dialog := NsNameDialog.new()
var _pause := Timer.new()
var _duplicate: Button


func _init() -> void:
	name = "Items"
	_search.placeholder_text = "Filter Items"
	_search.tooltip_text = "Matches names, ids, categories and tags."
	_search.clear_button_enabled = true
	_search.size_flags_horizontal = SIZE_EXPAND_FILL
	_search.text_changed.connect(_fill.unbind(1))
	_duplicate = NsEditorWidgets.button(
		"", &"Duplicate", "Duplicate the selected item.", _ask_for_copy
	)
	var toolbar := HBoxContainer.new()
	toolbar.add_child(
		NsEditorWidgets.button("", &"Add", "Make a new item.", _dialog.ask.bind(null))
	)
	toolbar.add_child(_duplicate)
	toolbar.add_child(_search)
	toolbar.add_child(
		NsEditorWidgets.button("", &"Bake", "Bake the icons of the listed items.", _bake)
	)

	_tree.hide_root = true
	_tree.hide_folding = true
	_tree.size_flags_vertical = SIZE_EXPAND_FILL
	_tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_tree.texture_filter = TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
	_tree.allow_reselect = true
	_tree.set_drag_forwarding(_get_dragged_file, Callable(), Callable())
	_tree.item_selected.connect(_on_selected)
	_tree.gui_input.connect(_on_tree_input)
	_tree.item_activated.connect(_show_in_file_system)

	_summary.toggle_mode = true
	_summary.theme_type_variation = &"FlatButton"
	_summary.tooltip_text = "Show only the items that have problems, and what is wrong."
	for state: StringName in [&"icon_pressed_color", &"icon_hover_pressed_color"]:
		_summary.add_theme_color_override(state, Color.WHITE)
	_summary.toggled.connect(_fill.unbind(1))
	_problem_list.size_flags_horizontal = SIZE_EXPAND_FILL
	_problem_area.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_problem_area.size_flags_vertical = SIZE_EXPAND_FILL
	_problem_area.hide()
	_problem_area.add_child(_problem_list)
	_pause.one_shot = true
	_pause.timeout.connect(_read_catalogue)
	for node: Node in [toolbar, _tree, _problem_area, _summary, _dialog, _pause]:
		add_child(node)


func _ready() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_queue_scan)
	EditorInterface.get_inspector().edited_object_changed.connect(_select_inspected)
	ProjectSettings.settings_changed.connect(_queue_scan)


func _refresh() -> void:
	_search.right_icon = NsEditorWidgets.icon(&"Search")
	_pause.start(PAUSE)


func _queue_scan() -> void:
	_needs_scan = true
	queue_refresh()


func _read_catalogue() -> void:
	# An item cannot be loaded before its icon and its mesh have been imported.
	if EditorInterface.get_resource_filesystem().is_scanning():
		_pause.start(PAUSE)
		return
	# An item that the catalogue does not have any more has had its id changed.
	if _needs_scan or not _definitions.all(NsCatalog.has):
		NsCatalog.rescan()
	_needs_scan = false
	_problems = NsCatalog.validate()
	_definitions = NsCatalogFiles.list() + _find_shadowed()
	_summary.text = NsCatalogFiles.summarize(_definitions.size(), _problems.size())
	_summary.icon = NsEditorWidgets.icon(
		&"StatusSuccess" if _problems.is_empty() else &"NodeWarning"
	)
	_problem_list.show_problems(_problems)
	_fill()


# Of two items with one id, the catalogue has the first. The author needs to reach the other too.
func _find_shadowed() -> Array[ItemDefinition]:
	var shadowed: Array[ItemDefinition] = []
	var second_path := RegEx.create_from_string("res://.*(res://.+\\.t?res)")
	for problem in _problems:
		var found := second_path.search(problem)
		if found != null and ResourceLoader.exists(found.get_string(1)):
			shadowed.append(load(found.get_string(1)))
	return shadowed


func _fill() -> void:
	var selected := _get_selected()
	_problem_area.visible = _summary.button_pressed and not _problems.is_empty()
	_tree.clear()
	var root := _tree.create_item()
	for definition in _definitions:
		var problems := _find_problems(definition)
		if _matches(definition) and (problems or not _problem_area.visible):
			_describe(root.create_child(), definition, problems)
	_select(selected)
	_select_inspected()


func _select_inspected() -> void:
	_select(EditorInterface.get_inspector().get_edited_object())


func _select(definition: Object) -> void:
	_tree.set_block_signals(true)
	for row in _get_rows():
		if row.get_metadata(0) == definition and not row.is_selected(0):
			row.select(0)
	_tree.set_block_signals(false)
	_duplicate.disabled = _get_selected() == null


func _get_rows() -> Array[TreeItem]:
	if _tree.get_root() == null:
		return []
	return _tree.get_root().get_children()


func _describe(row: TreeItem, definition: ItemDefinition, problems: String) -> void:
	row.set_metadata(0, definition)
	row.set_text(0, NsCatalogFiles.name_of(definition))
	row.set_tooltip_text(0, "%s\n%s" % [definition.get_resolved_id(), definition.resource_path])
	row.set_icon(0, _get_thumbnail(definition.icon))
	row.set_icon_max_width(0, int(NsEditorWidgets.scaled(ICON_SIZE)))
	if problems:
		row.add_button(0, NsEditorWidgets.icon(&"NodeWarning"), 0, false, problems)


# Square, so that the names line up whatever the footprints are.
func _get_thumbnail(icon: Texture2D) -> Texture2D:
	var thumbnail := AtlasTexture.new()
	thumbnail.atlas = icon if icon != null else NsEditorWidgets.icon(&"Object")
	var extent := thumbnail.atlas.get_size()
	var side := maxf(maxf(extent.x, extent.y), NsEditorWidgets.scaled(ICON_SIZE))
	var spare := Vector2(side, side) - extent
	thumbnail.region = Rect2(Vector2.ZERO, extent)
	thumbnail.margin = Rect2(spare / 2.0, spare)
	return thumbnail


func _matches(definition: ItemDefinition) -> bool:
	var words := [definition.display_name, definition.get_resolved_id(), definition.category]
	words.append_array(definition.tags)
	var text := " ".join(words)
	for word in _search.text.split(" ", false):
		if not text.containsn(word):
			return false
	return true


func _find_problems(definition: ItemDefinition) -> String:
	var own := PackedStringArray()
	for problem in _problems:
		if definition.resource_path and definition.resource_path in problem:
			own.append(problem.trim_prefix(definition.resource_path + ": "))
	return "\n".join(own)


func _get_selected() -> ItemDefinition:
	var row := _tree.get_selected()
	return row.get_metadata(0) if row != null else null


# A click is inspected on release, since a drag may be on its way to the inspected backpack.
func _on_selected() -> void:
	_duplicate.disabled = false
	if not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		EditorInterface.edit_resource(_get_selected())


func _on_tree_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or click.pressed or click.button_index != MOUSE_BUTTON_LEFT:
		return
	var row := _tree.get_item_at_position(click.position)
	if row != null and not get_viewport().gui_is_dragging():
		var definition: ItemDefinition = row.get_metadata(0)
		EditorInterface.edit_resource(definition)


func _get_dragged_file(at_position: Vector2) -> Variant:
	var row := _tree.get_item_at_position(at_position)
	if row == null:
		return null
	var definition: ItemDefinition = row.get_metadata(0)
	_tree.set_drag_preview(NsEditorWidgets.caption(row.get_text(0)))
	if definition.is_built_in():
		return {"type": "resource", "resource": definition}
	return {"type": "files", "files": PackedStringArray([definition.resource_path])}


func _show_in_file_system() -> void:
	var definition := _get_selected()
	if definition != null and not definition.is_built_in():
		EditorInterface.get_file_system_dock().navigate_to_path(definition.resource_path)


func _ask_for_copy() -> void:
	_dialog.ask(_get_selected())


func _bake() -> void:
	var listed: Array[ItemDefinition] = []
	for row in _get_rows():
		listed.append(row.get_metadata(0))
	bake_requested.emit(listed)
