@tool
extends Control
## Draws what lies beneath the tiles and is on screen: grids, slots, captions and headings.

const NsCellArea := preload("cell_area.gd")
const NsItemLayer := preload("item_layer.gd")
const NsOverlay := preload("../overlay.gd")
const NsScenePool := preload("scene_pool.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewStyle := preload("../style/view_style.gd")

var _view: NsInventoryView
var _items: NsItemLayer
var _scenes := NsScenePool.new()
var _sort_buttons: Dictionary[int, Button] = {}


func _init(view: NsInventoryView, items: NsItemLayer) -> void:
	_view = view
	_items = items
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)
	add_child(_scenes)


func _draw() -> void:
	var style := _items.get_style()
	var areas := _items.get_layout().get_areas_in(_items.region)
	for area in areas:
		area.draw(self, style, _items.region)
	_scenes.use(style.empty_slot_scene)
	if _has_empty_slot_hook():
		_show_empty_slots(areas, style)
	else:
		_draw_blockers(style)
	_draw_headings(style)


## Whether any change of an item may alter it, and not only one that makes the layout anew.
func depends_on_items() -> bool:
	return _has_empty_slot_hook() or _view.show_sort_buttons


func _has_empty_slot_hook() -> bool:
	return _items.get_style().empty_slot_scene != null or _view.draw_empty_slot.is_valid()


func _draw_blockers(style: NsViewStyle) -> void:
	for tile in _items.make_blocker_tiles():
		tile.appearance.draw_fill(self, tile.rect.position)
		tile.appearance.draw_icon(self, tile.rect.position)
		tile.appearance.draw_label(self, tile.rect.position)
		tile.appearance.draw_tint(self, tile.rect.position, style.blocked_color)


func _show_empty_slots(areas: Array[NsCellArea], style: NsViewStyle) -> void:
	var shown := _items.get_shown()
	# By a key that changes with anything that the slot's scene is told.
	var empty: Dictionary[Array, Array] = {}
	for area in areas:
		for cell in area.get_empty_cells(shown, _items.region):
			var location := area.get_location(cell)
			var blocker := shown.get_blocker(location) if area.slot else null
			var place := [area.parent_id, area.slot, area.grid, location.position]
			var key := [place, _items.field.generation, blocker.id if blocker else 0]
			empty[key] = [location, blocker, area.get_cell_rect(cell)]
	_scenes.keep_only(empty)
	for key in empty:
		var location: NsLocation = empty[key][0]
		var blocker: NsItem = empty[key][1]
		var rect: Rect2 = empty[key][2]
		if _view.draw_empty_slot.is_valid():
			_view.draw_empty_slot.call(self, location, rect, blocker)
			draw_set_transform(Vector2.ZERO)
		if style.empty_slot_scene and not _scenes.has(key):
			var root := _scenes.place(key, rect)
			NsScenePool.fill(root, blocker, {&"view": _view, &"location": location})


func _draw_headings(style: NsViewStyle) -> void:
	var unused := _sort_buttons.duplicate()
	for section in _items.get_layout().sections:
		if section.title.is_empty() or not section.heading.intersects(_items.region):
			continue
		var row := section.heading.grow_side(SIDE_BOTTOM, -style.heading_gap)
		if section.has_grids:
			row.size.x = _view.size.x
		if section.has_grids and _items.can_sort(section.parent_id):
			unused.erase(section.parent_id)
			row.size.x -= _place_sort_button(section.parent_id, row) + style.rule_gap
		_draw_heading(NsTextFormat.to_upper(section.title), row, style)
	for parent_id: int in unused:
		_sort_buttons[parent_id].queue_free()
		_sort_buttons.erase(parent_id)


func _draw_heading(title: String, row: Rect2, style: NsViewStyle) -> void:
	var line := TextLine.new()
	line.add_string(title, style.font, style.heading_font_size)
	var rule_start := line.get_size().x + style.rule_gap
	line.width = row.size.x
	var top := floorf(row.get_center().y - line.get_size().y / 2.0)
	line.draw(get_canvas_item(), Vector2(row.position.x, top), style.font_color)
	if rule_start < row.size.x:
		var start := Vector2(row.position.x + rule_start, floorf(row.get_center().y))
		var extent := Vector2(row.size.x - rule_start, style.to_whole_pixels(1.0))
		draw_rect(Rect2(start, extent), style.line_color)


## Gives the button's width.
func _place_sort_button(parent_id: int, row: Rect2) -> float:
	if parent_id not in _sort_buttons:
		var added := Button.new()
		added.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		added.theme_type_variation = &"NsSmallButton"
		added.focus_mode = Control.FOCUS_NONE
		added.pressed.connect(_open_sort_menu.bind(parent_id))
		add_child(added)
		_sort_buttons[parent_id] = added
	var button := _sort_buttons[parent_id]
	button.text = tr("Sort")
	button.reset_size()
	var top := floorf(row.get_center().y - button.size.y / 2.0)
	button.position = Vector2(row.end.x - button.size.x, maxf(top, 0.0))
	return button.size.x


func _open_sort_menu(parent_id: int) -> void:
	var button := _sort_buttons[parent_id]
	var corner := button.get_global_transform_with_canvas() * Vector2(0.0, button.size.y)
	NsOverlay.of(_view).open_sort_menu(_view, parent_id, corner)
