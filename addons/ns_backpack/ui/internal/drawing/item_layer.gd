@tool
extends Control
## What a view shows: its layout, and the cells and tiles that are on screen. Each is built when it
## is first needed after a change, so a burst of changes costs one rebuild and a hidden view none.
##
## It is a control of its own because Godot redraws the view whenever the focus comes or goes.

## The layout or the items may have changed.
signal invalidated
## Other tiles are on screen now, or the screen has another scale.
signal scrolled
## The agent has begun a timed request, or has gone on to search another item.
signal work_changed
## A place was clicked or tapped, and no drag began. The view's pointer emits it.
@warning_ignore("unused_signal")
signal clicked(location: NsLocation)

const NsCellCanvas := preload("cell_canvas.gd")
const NsItemLayer := preload("item_layer.gd")
const NsLayout := preload("layout.gd")
const NsNative := preload("../native.gd")
const NsScreenRegion := preload("screen_region.gd")
const NsShownInventory := preload("shown_inventory.gd")
const NsTile := preload("tile.gd")
const NsTileAppearance := preload("tile_appearance.gd")
const NsTileField := preload("tile_field.gd")
const NsViewStyle := preload("../style/view_style.gd")

const NODE := ^"NsItemLayer"
## A view of no more cells than this is built whole, and need not watch where it is.
const FEW_CELLS := 256
## The built region grows and shrinks by this many cells at a time.
const REGION_STEP := 4.0
## Rolled names would let the kept appearances grow without end.
const MAX_APPEARANCES := 1024

var is_hotbar := false
## Grows with every change.
var revision := 0
## The part of the view that is built: what is on screen, and a little more.
var region := Rect2()
var field := NsTileField.new(self)

var _view: NsInventoryView
var _shown := NsShownInventory.new()
var _cells: NsCellCanvas
var _style: NsViewStyle
var _layout: NsLayout
var _is_layout_checked := false
var _geometry: Array[Array] = []
var _appearances: Dictionary[Array, NsTileAppearance] = {}


func _init(view: NsInventoryView) -> void:
	_view = view
	name = NODE.get_name(0)
	show_behind_parent = true
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)
	set_notify_transform(true)
	_cells = NsCellCanvas.new(view, self)
	add_child(_cells)
	add_child(field)
	_shown.replaced.connect(refresh)
	_shown.flooded.connect(refresh)
	_shown.work_changed.connect(work_changed.emit)
	_shown.reconfigured.connect(invalidate)
	_shown.changed.connect(_note_change)
	_shown.item_touched.connect(_on_item_touched)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			get_viewport().size_changed.connect(_follow_screen, CONNECT_DEFERRED)
		NOTIFICATION_EXIT_TREE:
			get_viewport().size_changed.disconnect(_follow_screen)
		NOTIFICATION_TRANSFORM_CHANGED:
			_follow_screen()


# Nothing tells when a camera or a canvas layer moves, so a large view looks while it can be seen.
func _process(_delta: float) -> void:
	_follow_screen()


func _draw() -> void:
	_measure_screen()
	field.update()
	if _cells.depends_on_items():
		_cells.queue_redraw()


static func of(view: NsInventoryView) -> NsItemLayer:
	return view.get_node(NODE)


## Takes up the view's inventory and agent.
func follow() -> void:
	_shown.follow(_view.inventory, _view.agent)


## The layout is made anew, and the tiles too if it comes out another way.
func invalidate() -> void:
	_layout = null
	_note_change()


## The layout and the tiles are made anew.
func refresh() -> void:
	field.clear()
	invalidate()


## The theme is read again too.
func restyle() -> void:
	_style = null
	_appearances.clear()
	refresh()


func depends_on_width() -> bool:
	return _layout != null and _layout.depends_on_width and _view.columns == 0


## What is drawn: the view's inventory, or the agent's prediction of it. Null if there is none.
func get_shown() -> NsInventory:
	return _shown.inventory


func get_style() -> NsViewStyle:
	if not _style:
		_style = NsViewStyle.new(_view)
	return _style


func get_layout() -> NsLayout:
	if not _layout or not (_is_layout_checked or _layout.is_current()):
		_layout = NsLayout.new(_view, get_shown(), get_style(), is_hotbar)
		_cells.queue_redraw()
		var geometry := _layout.get_geometry()
		if geometry != _geometry:
			_geometry = geometry
			field.clear()
	_is_layout_checked = true
	return _layout


## Null if this view does not show that item. One that is off screen is made for the caller.
func get_tile(id: int) -> NsTile:
	if get_layout().areas.is_empty():
		return null
	var tile := field.find(id)
	var item := get_shown().get_item(id) if not tile else null
	return make_tile(item, item.quantity, item.location) if item else tile


func get_ids_on_screen() -> PackedInt64Array:
	var ids := PackedInt64Array()
	for area in get_layout().get_areas_in(region):
		ids.append_array(area.get_ids_in(get_shown(), region))
	return ids


## The item that covers a place of this view, or null.
func get_item_at(location: NsLocation) -> NsItem:
	return get_shown().get_item_at(location) if get_layout().has_place(location) else null


## With an empty [param box], the appearance has the item's own shape.
func get_appearance(item: NsItem, turns: int, box := Vector2.ZERO) -> NsTileAppearance:
	var looks := NsTileAppearance.NsLooks.new(get_style(), item, get_holder(item))
	var key := looks.get_key(turns, box)
	if key not in _appearances:
		if _appearances.size() >= MAX_APPEARANCES:
			_appearances.clear()
		_appearances[key] = NsTileAppearance.new(get_style(), looks, turns, box)
	return _appearances[key]


## The inventory to ask about the parts and rounds of [param item], which may be of another view.
func get_holder(item: NsItem) -> NsInventory:
	if item.inventory == _view.inventory:
		return get_shown()
	return NsNative.get_shown(_view.agent, item.inventory)


## How [param item] would appear at [param location]. Null if this view does not show that place.
func make_tile(item: NsItem, quantity: int, location: NsLocation) -> NsTile:
	var area := get_layout().find_area(location)
	var cells := area.get_covered(item, location) if area else Rect2i()
	if not cells.has_area():
		return null
	var is_whole := area.is_shaped() and not area.cuts(item, location)
	var box := Vector2.ZERO if is_whole else Vector2(cells.size) * area.cell_size
	var appearance := get_appearance(item, location.rotation, box)
	return NsTile.new(item, quantity, appearance, area.get_cell_rect(cells.position).position)


## For each slot that an item in another slot takes up, a picture of that item there.
func make_blocker_tiles() -> Array[NsTile]:
	var tiles: Array[NsTile] = []
	for area in get_layout().slots:
		var place := area.get_location(Vector2i.ZERO)
		var blocker := get_shown().get_blocker(place)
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


func _note_change() -> void:
	revision += 1
	_is_layout_checked = false
	queue_redraw()
	invalidated.emit()


func _on_item_touched(item: NsItem, from: NsLocation) -> void:
	# Before the tile's chunk, which would else be drawn once without the tile and once with it.
	queue_redraw()
	field.forget(item, from)
	# What is worn brings its own grids and mounts.
	if item.location.slot or (from and from.slot):
		_layout = null


func _follow_screen() -> void:
	if not is_visible_in_tree():
		set_process(false)
	elif _measure_screen():
		field.update()


## Returns whether the region or the scale has changed.
func _measure_screen() -> bool:
	var layout := get_layout()
	var style := get_style()
	var is_large := layout.cell_count > FEW_CELLS
	set_process(is_large and not Engine.is_editor_hint())
	var step := REGION_STEP * style.cell_size
	var seen := NsScreenRegion.find(_view, layout.bounds, step) if is_large else layout.bounds
	# Asking for it also has the engine tell of the next move.
	get_global_transform()
	var pixel := NsScreenRegion.get_pixel(_view)
	if seen == region and pixel == style.pixel:
		return false
	if pixel != style.pixel:
		style.pixel = pixel
		field.redraw()
	region = seen
	_cells.queue_redraw()
	scrolled.emit()
	return true
