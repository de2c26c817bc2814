extends PanelContainer
## A movable window on one item's contents. It closes when the item leaves its inventory, or the
## view that it was opened from goes.

const NsContainerWindow := preload("container_window.gd")
const NsEvents := preload("../input/events.gd")
const NsOverlay := preload("../overlay.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewOptions := preload("../panels/view_options.gd")
const NsViewSignals := preload("../view_signals.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

const LARGEST := Vector2(560, 460)
## In cells.
const SMALLEST_WIDTH := 180.0 / 44.0
## It leaves this share of a small viewport free for its own title and for the views behind it.
const FREE_SHARE := 0.25
const SCROLL_BAR_ROOM := 14.0
## What its view takes from the one that it was opened from, beside what all views share.
const INHERITED: Array[StringName] = [
	&"agent",
	&"transfer_target",
	&"slot_sizes",
	&"draw_tile",
	&"draw_empty_slot",
	&"color_of",
	&"price_of",
	&"search_text",
	&"filter",
	&"inventory",
]

var view := NsInventoryView.new()
## The view that it was opened from, however many windows lie between. It emits the signals of
## [member view].
var origin: NsInventoryView:
	get:
		return origin if is_instance_valid(origin) else null

var _scroller: ScrollContainer
var _is_held := false


func _init(opener: NsInventoryView, item: NsItem) -> void:
	theme_type_variation = &"NsPopup"
	mouse_filter = MOUSE_FILTER_STOP
	var rows := NsWidgets.add_box(self, true)
	var header := NsWidgets.add_box(rows, false)
	NsWidgets.add_title(header, NsTextFormat.get_item_name(item))
	NsWidgets.add_button(header, "×", close, &"NsCloseButton").focus_mode = FOCUS_NONE
	_scroller = NsWidgets.add_scroller(rows)
	origin = around(opener).origin if around(opener) else opener
	NsViewSignals.forward(view, origin)
	origin.tree_exiting.connect(_on_origin_leaving)
	for setting: StringName in NsViewOptions.SHARED.keys() + INHERITED:
		view.set(setting, opener.get(setting))
	view.parent_id = item.id
	view.columns = 8
	view.show_sort_buttons = opener.show_sort_buttons
	view.size_flags_horizontal = SIZE_EXPAND_FILL
	view.minimum_size_changed.connect(_fit)
	_scroller.add_child(view)


func _ready() -> void:
	_fit()


func _process(_delta: float) -> void:
	var item := _get_item() if NsOverlay.is_showing(origin, view.inventory) else null
	if not item:
		close()
		return
	if item.id != view.parent_id:
		view.parent_id = item.id
	if view.search_text != origin.search_text:
		view.search_text = origin.search_text


func _gui_input(event: InputEvent) -> void:
	if NsEvents.is_emulated(event):
		return
	if NsEvents.is_primary(event):
		_is_held = event.is_pressed()
		move_to_front()
	elif _is_held and (event is InputEventMouseMotion or event is InputEventScreenDrag):
		var last := get_viewport_rect().size - size * scale
		var relative: Vector2 = event.get(&"relative")
		position = (position + relative * scale).min(last).max(Vector2.ZERO)


## The window that holds [param inner], or null.
static func around(inner: NsInventoryView) -> NsContainerWindow:
	for ancestor in NsViewportSpace.get_ancestors(inner):
		if ancestor is NsContainerWindow:
			return ancestor
	return null


func close() -> void:
	var cursor := NsOverlay.of(self).cursor
	var had_focus := view.has_focus() or (cursor.is_shown() and cursor.is_in(view))
	hide()
	queue_free()
	if had_focus and NsOverlay.is_showing(origin, view.inventory):
		var item := _get_item()
		var at := item.location if item and origin.get_item_rect(item.id).has_area() else null
		cursor.enter(origin, at)


func _get_item() -> NsItem:
	return NsOverlay.of(self).find_item(view, view.parent_id)


## Its view's signals go to the origin, which may be freed before this is.
func _on_origin_leaving() -> void:
	var overlay := NsOverlay.find(self)
	if overlay and overlay.cursor.is_in(view):
		overlay.cursor.hover(null, null)
	view.set_block_signals(true)
	origin = null


func _fit() -> void:
	if not is_inside_tree():
		return
	var narrowest := roundf(SMALLEST_WIDTH * view.get_theme_constant(&"cell_size"))
	var wanted := view.get_combined_minimum_size().max(Vector2(narrowest, 0.0))
	var largest := LARGEST.min((get_viewport_rect().size / scale * (1.0 - FREE_SHARE)).floor())
	var bars := Vector2(float(wanted.y > largest.y), float(wanted.x > largest.x))
	_scroller.custom_minimum_size = wanted.min(largest) + bars * SCROLL_BAR_ROOM
	reset_size()
