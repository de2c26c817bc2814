@tool
extends RefCounted
## Where a view's grids and slots are. Areas flow into sections, and sections into the view.

const NsCellArea := preload("cell_area.gd")
const NsIconLayout := preload("icon_layout.gd")
const NsNative := preload("../native.gd")
const NsSlotSizes := preload("slot_sizes.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewStyle := preload("../style/view_style.gd")

const DEFAULT_COLUMNS := 10


## The areas of one parent, under one heading.
class NsSection:
	var parent_id: int
	var title: String
	var has_grids: bool
	var areas: Array[NsCellArea] = []
	var heading: Rect2


## Places boxes from left to right, and wraps.
class NsFlow:
	var extent := Vector2.ZERO
	var has_wrapped := false
	var _next := Vector2.ZERO
	var _width: float
	var _gap: float

	func _init(width: float, gap: float) -> void:
		_width = width
		_gap = gap

	func place(size: Vector2) -> Vector2:
		if _next.x > 0.0 and _next.x + size.x > _width:
			break_line()
			has_wrapped = true
		var at := _next
		extent = extent.max(at + size)
		_next.x += size.x + _gap
		return at

	func break_line() -> void:
		if _next.x > 0.0:
			_next = Vector2(0.0, extent.y + _gap)


var sections: Array[NsSection] = []
var areas: Array[NsCellArea] = []
## The areas that are named slots.
var slots: Array[NsCellArea] = []
var cell_count := 0
## Around all that it draws.
var bounds := Rect2()
var minimum_size := Vector2.ZERO
var depends_on_width := false

var _view: NsInventoryView
var _shown: NsInventory
var _style: NsViewStyle
var _is_hotbar: bool
var _areas_by_place: Dictionary[Array, NsCellArea] = {}
var _inputs: Array


## Without an inventory to show, it is empty.
func _init(view: NsInventoryView, shown: NsInventory, style: NsViewStyle, is_hotbar: bool) -> void:
	_view = view
	_shown = shown
	_style = style
	_is_hotbar = is_hotbar
	_inputs = _list_inputs()
	if not _has_something_to_show():
		return
	if is_hotbar:
		_gather_hotbar()
	else:
		_gather()
	var columns := view.columns if view.columns > 0 else DEFAULT_COLUMNS
	var width := columns * (style.cell_size + style.gap) - style.gap
	minimum_size = _arrange(INF if is_hotbar and view.columns == 0 else width)
	if view.columns == 0 and depends_on_width and view.size.x > width:
		minimum_size.y = _arrange(view.size.x).y


## Whether it still holds after a change that touched no named slot.
func is_current() -> bool:
	return _inputs == _list_inputs()


## With their captions.
func get_areas_in(region: Rect2) -> Array[NsCellArea]:
	var reach := region.grow_side(SIDE_BOTTOM, _get_caption_height())
	var found: Array[NsCellArea] = []
	for area in areas:
		if area.rect.intersects(reach):
			found.append(area)
	return found


func find_area(location: NsLocation) -> NsCellArea:
	if not location:
		return null
	var slot := location.slot
	return _areas_by_place.get([location.parent_id, slot, 0 if slot else location.grid])


func area_at(point: Vector2) -> NsCellArea:
	for area in areas:
		if area.rect.has_point(point) and area.has_cell(area.get_nearest_cell(point)):
			return area
	return null


func location_at(point: Vector2) -> NsLocation:
	var area := area_at(point)
	return area.get_location(area.get_nearest_cell(point)) if area else null


func rect_of(location: NsLocation) -> Rect2:
	var area := find_area(location)
	var cell := area.get_cell(location) if area else Vector2i.ZERO
	return area.get_cell_rect(cell) if area and area.has_cell(cell) else Rect2()


func has_place(location: NsLocation) -> bool:
	var area := find_area(location)
	return area != null and area.has_cell(area.get_cell(location))


## Equal for two layouts that put every item in the same place.
func get_geometry() -> Array[Array]:
	var geometry: Array[Array] = []
	for area in areas:
		var cells := [area.origin, area.get_nth_cell(0), area.get_cell_count()]
		geometry.append([area.parent_id, area.slot, area.grid, area.is_shaped(), cells, area.rect])
	return geometry


## The cell or slot that has this number, counted through all areas. Null if there is none.
func get_place(number: int) -> NsLocation:
	for area in areas:
		if number >= 0 and number < area.get_cell_count():
			return area.get_location(area.get_nth_cell(number))
		number -= area.get_cell_count()
	return null


## The reverse of [method get_place], or -1.
func find_place(location: NsLocation) -> int:
	var before := 0
	var holder := find_area(location)
	for area in areas:
		if area == holder:
			return before + area.get_cell_number(area.get_cell(location))
		before += area.get_cell_count()
	return -1


func _list_inputs() -> Array:
	if not _has_something_to_show():
		return []
	return [
		_shown.get_grid_sizes(_view.parent_id),
		_shown.get_slot_names(_view.parent_id),
		_shown.has_shapes(),
		_is_own(),
		NsCraftingStation.of(_view.inventory),
		NsNative.get_catalog_revision(),
	]


func _is_own() -> bool:
	return _view.agent != null and _view.inventory in _view.agent.get_inventories()


func _has_something_to_show() -> bool:
	if not _shown or Engine.is_editor_hint():
		return _shown != null
	return _view.inventory.backpack != null and (not _view.agent or _view.agent.is_local())


func _gather_hotbar() -> void:
	var section := NsSection.new()
	if _view.slot_names.is_empty():
		_add_grids(section, NsInventoryView.PART_MAIN_GRID)
	else:
		_add_slots(section, _get_chosen_slots())
	_keep(section)


func _gather() -> void:
	var parts := _view.parts if _view.grid_index < 0 else 0
	var named := _start_section(_view.parent_id, "")
	if parts & NsInventoryView.PART_SLOTS:
		_add_slots(named, _get_chosen_slots())
	_keep(named)
	var is_body := _view.parent_id == 0 and not _shown.get_slot_names(0).is_empty()
	var grids := _start_section(_view.parent_id, tr("Contents"))
	if is_body or (_is_own() and _view.parent_id == 0):
		var node := _view.inventory.backpack if _view.inventory.backpack else _view.backpack
		grids.title = NsTextFormat.get_node_name(node, grids.title)
	_add_grids(grids, parts)
	if not _view.show_sort_buttons and not (is_body and _view.grid_index < 0):
		grids.title = ""
	_keep(grids)
	if parts & NsInventoryView.PART_WORN:
		_gather_worn()


## Containers come first, and then items that only have mounts, each followed by its attachments.
func _gather_worn() -> void:
	var mounts_only: Array[NsSection] = []
	for slot in _get_chosen_slots():
		var item := _shown.get_item_at(NsLocation.in_slot(_view.parent_id, slot))
		if not item or item.is_unknown():
			continue
		for host: NsItem in [item] + NsIconLayout.get_parts(item, _shown):
			var section := _start_section(host.id, NsTextFormat.get_item_name(host))
			_add_grids(section, NsInventoryView.PART_MAIN_GRID | NsInventoryView.PART_EXTRA_GRIDS)
			_add_slots(section, _shown.get_slot_names(host.id))
			if section.has_grids:
				_keep(section)
			else:
				mounts_only.append(section)
	for section in mounts_only:
		_keep(section)


func _get_chosen_slots() -> Array[StringName]:
	var existing := _shown.get_slot_names(_view.parent_id)
	if _view.slot_names.is_empty():
		return existing
	return _view.slot_names.filter(func(slot: StringName) -> bool: return slot in existing)


func _start_section(parent_id: int, title: String) -> NsSection:
	var section := NsSection.new()
	section.parent_id = parent_id
	section.title = title
	return section


func _keep(section: NsSection) -> void:
	if section.areas.is_empty():
		return
	sections.append(section)
	areas.append_array(section.areas)
	for area in section.areas:
		area.parent_id = section.parent_id
		_areas_by_place[[area.parent_id, area.slot, area.grid]] = area
		cell_count += area.get_cell_count()
		if area.slot:
			slots.append(area)


func _add_slots(section: NsSection, names: Array[StringName]) -> void:
	if not names.is_empty():
		NsSlotSizes.refresh()
	for slot in names:
		var usual := NsSlotSizes.choose(slot, section.parent_id != 0, _is_hotbar)
		var cells: Vector2i = _view.slot_sizes.get(slot, usual)
		var area := NsCellArea.new()
		area.slot = slot
		area.caption = "" if _is_hotbar else NsTextFormat.to_upper(NsTextFormat.get_id_name(slot))
		area.cell_size = Vector2(cells.max(Vector2i.ONE)) * _style.cell_size
		area.set_cells(Vector2i.ONE)
		section.areas.append(area)


func _add_grids(section: NsSection, parts: int) -> void:
	var sizes := _shown.get_grid_sizes(section.parent_id)
	var is_top := section.parent_id == _view.parent_id
	for index in sizes.size():
		var part := NsInventoryView.PART_EXTRA_GRIDS if index else NsInventoryView.PART_MAIN_GRID
		var is_chosen := parts & part != 0 if _view.grid_index < 0 else index == _view.grid_index
		var has_range := is_top and index == maxi(_view.grid_index, 0)
		var first := _view.first_slot if has_range else 0
		var count := sizes[index].x * sizes[index].y - first
		if has_range and _view.slot_count > 0:
			count = mini(count, _view.slot_count)
		if is_chosen and count > 0:
			section.areas.append(_make_grid(section.parent_id, index, sizes[index], first, count))
			section.has_grids = true


func _make_grid(parent_id: int, index: int, size: Vector2i, first: int, count: int) -> NsCellArea:
	var area := NsCellArea.new()
	area.grid = index
	if parent_id == 0 and not _is_hotbar:
		area.caption = NsTextFormat.to_upper(_get_station_caption(index))
	area.cell_size = Vector2.ONE * _style.cell_size
	if index == 0 and parent_id == 0 and not _shown.has_shapes():
		area.list_length = count
		area.spacing = _style.gap
	area.set_range(size, first, count)
	return area


## What a grid of a crafting station is for. Empty for any other grid.
func _get_station_caption(grid: int) -> String:
	var station := NsCraftingStation.of(_view.inventory)
	if not station:
		return ""
	var captions: Dictionary[int, String] = {
		station.input_grid: tr("Input"),
		station.fuel_grid: tr("Fuel"),
		station.output_grid: tr("Output"),
	}
	return captions.get(grid, "")


## Gives the size that it all takes.
func _arrange(width: float) -> Vector2:
	var flow := NsFlow.new(width, _style.section_gap)
	for section in sections:
		var takes_a_row := section.has_grids or section.title.is_empty()
		var heading := _style.heading_height if section.title else 0.0
		var size := _arrange_areas(section, width) + Vector2(0.0, heading)
		if section.title:
			size.x = maxf(size.x, 2.0 * _style.cell_size)
		if takes_a_row:
			flow.break_line()
		var at := flow.place(size)
		if takes_a_row:
			flow.break_line()
		section.heading = Rect2(at, Vector2(size.x, heading))
		for area in section.areas:
			area.rect.position += at + Vector2(0.0, heading)
	depends_on_width = depends_on_width or flow.has_wrapped
	bounds = Rect2(Vector2.ZERO, flow.extent)
	return flow.extent


func _get_caption_height() -> float:
	return _style.font_size + _style.caption_gap + (0.0 if _style.is_small else 2.0)


func _arrange_areas(section: NsSection, width: float) -> Vector2:
	var flow := NsFlow.new(width, _style.gap)
	for area in section.areas:
		if area.list_length > 0:
			var fitting := (width + _style.gap) / (_style.cell_size + _style.gap)
			var columns := int(clampf(fitting + 0.001, 1.0, area.list_length))
			area.set_cells(Vector2i(columns, ceili(float(area.list_length) / columns)))
			depends_on_width = depends_on_width or area.cells.y > 1
		var caption := Vector2(0.0, _get_caption_height() if area.caption else 0.0)
		# A slot's caption is cut to fit, but a station's grids move apart for theirs.
		area.caption_width = area.rect.size.x
		if area.caption and not area.slot:
			var wanted := _style.measure(area.caption, _style.font_size) + _style.caption_gap + 1.0
			area.caption_width = maxf(area.caption_width, wanted)
		var room := Vector2(area.caption_width, area.rect.size.y) + caption
		area.rect.position = flow.place(room) + caption
	depends_on_width = depends_on_width or flow.has_wrapped
	return flow.extent
