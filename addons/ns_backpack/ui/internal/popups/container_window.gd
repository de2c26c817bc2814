extends PanelContainer
## A movable window on one item's contents. It closes when the item leaves its inventory, or the
## view that it was opened from goes.

const NsContainerWindow := preload("container_window.gd")
const NsOverlay := preload("../overlay.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewSignals := preload("../view_signals.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

const LARGEST := Vector2(560, 460)
const SMALLEST_WIDTH := 180.0
const SCROLL_BAR_ROOM := 14.0

var view := NsInventoryView.new()
## The view that it was opened from, however many windows lie between. It emits the signals of
## [member view].
var origin: NsInventoryView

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
	for setting: StringName in [
		&"agent", &"transfer_target", &"usable_tags", &"audio_bus", &"slot_sizes", &"inventory"
	]:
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
	var is_shown := NsOverlay.is_showing(origin, view.inventory)
	if not is_shown or not view.inventory.get_item(view.parent_id):
		close()


func _gui_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	var motion := event as InputEventMouseMotion
	if button and button.button_index == MOUSE_BUTTON_LEFT:
		_is_held = button.pressed
		move_to_front()
	elif motion and _is_held:
		var last := get_viewport_rect().size - size * scale
		position = (position + motion.relative * scale).min(last).max(Vector2.ZERO)


## The window that holds [param inner], or null.
static func around(inner: NsInventoryView) -> NsContainerWindow:
	for ancestor in NsViewportSpace.get_ancestors(inner):
		if ancestor is NsContainerWindow:
			return ancestor
	return null


func close() -> void:
	var had_focus := view.has_focus()
	hide()
	queue_free()
	if had_focus and NsOverlay.is_showing(origin, view.inventory):
		var item := view.inventory.get_item(view.parent_id)
		var at := item.location if item and origin.get_item_rect(item.id).has_area() else null
		NsOverlay.of(self).cursor.enter(origin, at)


func _fit() -> void:
	var wanted := view.get_combined_minimum_size().max(Vector2(SMALLEST_WIDTH, 0.0))
	var bars := Vector2(float(wanted.y > LARGEST.y), float(wanted.x > LARGEST.x))
	_scroller.custom_minimum_size = wanted.min(LARGEST) + bars * SCROLL_BAR_ROOM
	reset_size()
