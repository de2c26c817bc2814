@tool
extends Control
## What a view shows: its layout and its tiles. Each is built when it is first asked for after a
## change, so a burst of changes costs one rebuild and a hidden view none.
##
## It is a control of its own because Godot redraws the view whenever the focus comes or goes.

## The layout may have changed.
signal invalidated
## A place was clicked or tapped, and no drag began. The view's pointer emits it.
@warning_ignore("unused_signal")
signal clicked(location: NsLocation)

const NsIconLayout := preload("icon_layout.gd")
const NsItemLayer := preload("item_layer.gd")
const NsLayout := preload("layout.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsTile := preload("tile.gd")
const NsTileAppearance := preload("tile_appearance.gd")
const NsTileChunk := preload("tile_chunk.gd")
const NsViewStyle := preload("../style/view_style.gd")

const NODE := ^"NsItemLayer"
const CHUNK_ROWS := 4
## Past this many changed items, all tiles are made anew.
const MAX_STALE := 256
## Rolled names would let the kept appearances grow without end.
const MAX_APPEARANCES := 1024
## How often the bars of perishable items are brought up to date, while any can be seen.
const FRESHNESS_SECONDS := 1.0

var is_hotbar := false
## Grows with every change.
var revision := 0

var _view: NsInventoryView
var _style: NsViewStyle
var _layout: NsLayout
var _tiles: Dictionary[int, NsTile] = {}
var _chunks: Dictionary[int, NsTileChunk] = {}
# What the tiles were made for, and the items that have changed since.
var _tiled_revision := -1
var _tiled_geometry: Variant = null
var _stale: Dictionary[int, bool] = {}
var _appearances: Dictionary[Array, NsTileAppearance] = {}
var _sort_buttons: Dictionary[int, Button] = {}
var _perishable: Dictionary[int, NsTile] = {}
# Null unless the bars are waiting for their next update.
var _freshness_timer: SceneTreeTimer


func _init(view: NsInventoryView) -> void:
	_view = view
	name = NODE.get_name(0)
	show_behind_parent = true
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)


static func of(view: NsInventoryView) -> NsItemLayer:
	return view.get_node(NODE)


func invalidate() -> void:
	revision += 1
	_layout = null
	queue_redraw()
	invalidated.emit()


func clear_style() -> void:
	_style = null
	_appearances.clear()
	clear_tiles()


func clear_tiles() -> void:
	_tiled_geometry = null
	_stale.clear()


## Its parent is stale too, because a gun shows the rounds of its magazine.
func mark_stale(item: NsItem, from: NsLocation = null) -> void:
	_stale[item.id] = true
	_stale[item.location.parent_id] = true
	if from:
		_stale[from.parent_id] = true
	if _stale.size() > MAX_STALE:
		clear_tiles()


func depends_on_width() -> bool:
	return _layout != null and _layout.depends_on_width and _view.columns == 0


## What is drawn: the view's inventory, or the agent's prediction of it. Null if there is none.
func get_shown() -> NsInventory:
	return _view.inventory


func get_style() -> NsViewStyle:
	if not _style:
		_style = NsViewStyle.new(_view)
	return _style


func get_layout() -> NsLayout:
	if not _layout:
		_layout = NsLayout.new(_view, get_style(), is_hotbar)
	return _layout


## Null if this view does not show that item.
func get_tile(id: int) -> NsTile:
	_update_tiles()
	return _tiles.get(id)


## The item that covers a place of this view, or null.
func get_item_at(location: NsLocation) -> NsItem:
	return _view.inventory.get_item_at(location) if get_layout().find_area(location) else null


## With an empty [param box], the appearance has the item's own shape.
func get_appearance(item: NsItem, turns: int, box := Vector2.ZERO) -> NsTileAppearance:
	var icons := NsIconLayout.arrange(item)
	var key := [item.definition, turns, box, item.get_display_name(), item.get_rarity()]
	if icons:
		key.append_array([icons, item.get_size_at(0), item.get_base_offset()])
	if key not in _appearances:
		if _appearances.size() >= MAX_APPEARANCES:
			_appearances.clear()
		_appearances[key] = NsTileAppearance.new(get_style(), item, turns, box, icons)
	return _appearances[key]


## How [param item] would appear at [param location]. Null if this view does not show that place.
func make_tile(item: NsItem, quantity: int, location: NsLocation) -> NsTile:
	var area := get_layout().find_area(location)
	if not area:
		return null
	var box := Vector2.ZERO if area.is_shaped() else area.cell_size
	var appearance := get_appearance(item, location.rotation, box)
	return NsTile.new(
		item, quantity, appearance, area.get_cell_rect(area.get_cell(location)).position
	)


## For each slot that an item in another slot takes up, a picture of that item there.
func make_blocker_tiles() -> Array[NsTile]:
	var tiles: Array[NsTile] = []
	for area in get_layout().areas:
		if not area.slot:
			continue
		var place := area.get_location(Vector2i.ZERO)
		var blocker := _view.inventory.get_blocker(place)
		if blocker:
			tiles.append(make_tile(blocker, 1, place))
	return tiles


## Whether the player is offered to sort the grids of that parent.
func can_sort(parent_id: int) -> bool:
	return (
		_view.show_sort_buttons
		and not NsNative.is_for_show(_view.agent, _view.inventory)
		and NsNative.offers_action(_view.agent, &"sort", _view.inventory, parent_id)
	)


func _draw() -> void:
	var style := get_style()
	_update_tiles()
	for area in get_layout().areas:
		area.draw(self, style)
	for tile in make_blocker_tiles():
		tile.appearance.draw_fill(self, tile.rect.position)
		tile.appearance.draw_icon(self, tile.rect.position)
		tile.appearance.draw_label(self, tile.rect.position)
		tile.appearance.draw_tint(self, tile.rect.position, style.blocked_color)
	_draw_headings()
	if not _freshness_timer and not _perishable.is_empty():
		_update_freshness()


# A view that is hidden stops here, and starts again when it is next drawn.
func _update_freshness() -> void:
	_freshness_timer = null
	if not is_inside_tree() or not is_visible_in_tree() or Engine.is_editor_hint():
		return
	_update_tiles()
	for tile: NsTile in _perishable.values():
		if tile.update_condition():
			_get_chunk(tile).queue_redraw()
	if not _perishable.is_empty():
		_freshness_timer = get_tree().create_timer(FRESHNESS_SECONDS, true, false, true)
		_freshness_timer.timeout.connect(_update_freshness)


func _update_tiles() -> void:
	if _tiled_revision == revision:
		return
	_tiled_revision = revision
	var geometry := get_layout().get_geometry()
	if geometry != _tiled_geometry:
		_tiled_geometry = geometry
		_replace_all_tiles()
	else:
		if not geometry.is_empty():
			_mark_hosts_stale()
		for id in _stale:
			_remove_tile(id)
			_add_tile(_view.inventory.get_item(id) if not geometry.is_empty() else null)
	_stale.clear()


## An item shows the parts of its parts.
func _mark_hosts_stale() -> void:
	for id: int in _stale.keys():
		var item := _view.inventory.get_item(id)
		while item and item.location.slot:
			_stale[item.location.parent_id] = true
			item = _view.inventory.get_item(item.location.parent_id)


func _replace_all_tiles() -> void:
	_tiles.clear()
	_perishable.clear()
	for chunk: NsTileChunk in _chunks.values():
		chunk.hide()
		chunk.queue_free()
	_chunks.clear()
	var parents: Dictionary[int, bool] = {}
	for section in get_layout().sections:
		parents[section.parent_id] = true
	for parent_id in parents:
		for item in _view.inventory.get_children(parent_id):
			_add_tile(item)


func _add_tile(item: NsItem) -> void:
	var tile := make_tile(item, item.quantity, item.location) if item else null
	if tile:
		_tiles[item.id] = tile
		_get_chunk(tile).add(tile)
		if tile.is_perishable:
			_perishable[item.id] = tile


func _remove_tile(id: int) -> void:
	if id in _tiles:
		_get_chunk(_tiles[id]).remove(_tiles[id])
		_tiles.erase(id)
		_perishable.erase(id)


func _get_chunk(tile: NsTile) -> NsTileChunk:
	var index := floori(tile.rect.position.y / (CHUNK_ROWS * _style.cell_size))
	if index not in _chunks:
		_chunks[index] = NsTileChunk.new(_style)
		add_child(_chunks[index])
	return _chunks[index]


func _draw_headings() -> void:
	var unused := _sort_buttons.duplicate()
	for section in get_layout().sections:
		if section.title.is_empty():
			continue
		var row := section.heading.grow_side(SIDE_BOTTOM, -6.0)
		if section.has_grids:
			row.size.x = _view.size.x
		if section.has_grids and can_sort(section.parent_id):
			unused.erase(section.parent_id)
			row.size.x -= _place_sort_button(section.parent_id, row) + 8.0
		_draw_heading(NsTextFormat.to_upper(section.title), row)
	for parent_id: int in unused:
		_sort_buttons[parent_id].queue_free()
		_sort_buttons.erase(parent_id)


func _draw_heading(title: String, row: Rect2) -> void:
	var line := TextLine.new()
	line.add_string(title, _style.font, _style.heading_font_size)
	var rule_start := line.get_size().x + 8.0
	line.width = row.size.x
	var top := floorf(row.get_center().y - line.get_size().y / 2.0)
	line.draw(get_canvas_item(), Vector2(row.position.x, top), _style.font_color)
	if rule_start < row.size.x:
		var start := Vector2(row.position.x + rule_start, floorf(row.get_center().y))
		draw_rect(Rect2(start, Vector2(row.size.x - rule_start, 1.0)), _style.line_color)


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
