extends RefCounted
## What a view shows: its layout and its tiles. Each is built when it is first asked for after a
## change, so a burst of changes costs one rebuild and a hidden view none.

const Area := preload("area.gd")
const Desk := preload("desk.gd")
const Face := preload("face.gd")
const Layout := preload("layout.gd")
const Look := preload("look.gd")
const Tile := preload("tile.gd")

var is_hotbar := false
## Grows with every change.
var revision := 0

var _view: NsInventoryView
var _look: Look
var _layout: Layout
var _tiles: Dictionary[int, Tile] = {}
var _has_tiles := false
var _faces: Dictionary[Array, Face] = {}
var _sort_buttons: Dictionary[int, Button] = {}


func _init(view: NsInventoryView) -> void:
	_view = view


func invalidate() -> void:
	revision += 1
	_layout = null
	_has_tiles = false


func forget_look() -> void:
	_look = null
	_faces.clear()


func depends_on_width() -> bool:
	return _layout != null and _layout.depends_on_width and _view.columns == 0


func get_look() -> Look:
	if not _look:
		_look = Look.new(_view)
	return _look


func get_layout() -> Layout:
	if not _layout:
		_layout = Layout.new(_view, get_look(), is_hotbar)
	return _layout


## Null if this view does not show that item.
func get_tile(id: int) -> Tile:
	_build_tiles()
	return _tiles.get(id)


## The item that covers a place of this view, or null.
func get_item_at(location: NsLocation) -> NsItem:
	return _view.inventory.get_item_at(location) if get_layout().find_area(location) else null


## With an empty [param box], the face has the item's own shape.
func get_face(definition: ItemDefinition, turns: int, box := Vector2.ZERO) -> Face:
	var key := [definition, turns, box]
	if key not in _faces:
		_faces[key] = Face.new(get_look(), definition, turns, box)
	return _faces[key]


## How [param item] would look at [param location]. Null if this view does not show that place.
func make_tile(item: NsItem, quantity: int, location: NsLocation) -> Tile:
	var area := get_layout().find_area(location)
	if not area:
		return null
	var box := Vector2.ZERO if area.is_shaped() else area.cell_size
	var face := get_face(item.definition, location.rotation, box)
	return Tile.new(item, quantity, face, area.get_cell_rect(area.get_cell(location)).position)


func draw() -> void:
	var look := get_look()
	_build_tiles()
	for area in get_layout().areas:
		area.draw(_view, look)
	_draw_headings()
	# A layer at a time, so that the renderer can batch what shares a texture.
	var tiles: Array[Tile] = []
	tiles.assign(_tiles.values())
	for tile in tiles:
		tile.face.draw_rim(_view, tile.rect.position)
	for tile in tiles:
		tile.face.draw_fill(_view, tile.rect.position)
	for tile in tiles:
		tile.face.draw_icon(_view, tile.rect.position)
	for tile in tiles:
		tile.draw_text(_view, look)


func _build_tiles() -> void:
	if _has_tiles:
		return
	_has_tiles = true
	_tiles.clear()
	var parents: Dictionary[int, bool] = {}
	for section in get_layout().sections:
		parents[section.parent_id] = true
	for parent_id in parents:
		for item in _view.inventory.get_children(parent_id):
			var tile := make_tile(item, item.quantity, item.location)
			if tile:
				_tiles[item.id] = tile


func _draw_headings() -> void:
	var unused := _sort_buttons.duplicate()
	for section in get_layout().sections:
		if section.title.is_empty():
			continue
		var row := section.heading.grow_side(SIDE_BOTTOM, -6.0)
		if section.has_grids:
			row.size.x = _view.size.x
		if section.has_grids and _view.show_sort_buttons:
			unused.erase(section.parent_id)
			row.size.x -= _place_sort_button(section.parent_id, row) + 8.0
		_draw_heading(section.title.to_upper(), row)
	for parent_id: int in unused:
		_sort_buttons[parent_id].queue_free()
		_sort_buttons.erase(parent_id)


func _draw_heading(title: String, row: Rect2) -> void:
	var line := TextLine.new()
	line.add_string(title, _look.font, _look.heading_font_size)
	var rule_start := line.get_size().x + 8.0
	line.width = row.size.x
	var top := floorf(row.get_center().y - line.get_size().y / 2.0)
	line.draw(_view.get_canvas_item(), Vector2(row.position.x, top), _look.font_color)
	if rule_start < row.size.x:
		var start := Vector2(row.position.x + rule_start, floorf(row.get_center().y))
		_view.draw_rect(Rect2(start, Vector2(row.size.x - rule_start, 1.0)), _look.line_color)


## Gives the button's width.
func _place_sort_button(parent_id: int, row: Rect2) -> float:
	if parent_id not in _sort_buttons:
		var added := Button.new()
		added.text = "Sort"
		added.theme_type_variation = &"NsSmallButton"
		added.focus_mode = Control.FOCUS_NONE
		added.pressed.connect(_open_sort_menu.bind(parent_id))
		_view.add_child(added, false, Node.INTERNAL_MODE_BACK)
		_sort_buttons[parent_id] = added
	var button := _sort_buttons[parent_id]
	button.reset_size()
	var top := floorf(row.get_center().y - button.size.y / 2.0)
	button.position = Vector2(row.end.x - button.size.x, maxf(top, 0.0))
	return button.size.x


func _open_sort_menu(parent_id: int) -> void:
	var button := _sort_buttons[parent_id]
	var corner := button.get_global_transform_with_canvas() * Vector2(0.0, button.size.y)
	Desk.of(_view).open_sort_menu(_view, parent_id, corner)
