extends PanelContainer
## One panel of the screen: a title, and contents that scroll.

const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

## Wider contents scroll sideways.
const WIDEST := 620.0
const SCROLL_BAR_ROOM := 12.0

## The row of the title, which has room for buttons.
var header: BoxContainer
var title: Label
var contents: BoxContainer

var _scroller: ScrollContainer
var _least_width: float


func _init(least_width: float) -> void:
	_least_width = least_width
	theme_type_variation = &"NsPanel"
	size_flags_vertical = SIZE_EXPAND_FILL
	add_to_group(NsViewportSpace.SURFACES)
	var rows := NsWidgets.add_box(self, true)
	header = NsWidgets.add_box(rows, false)
	title = NsWidgets.add_title(header, "", &"NsTitle")
	NsWidgets.add_rule(rows)
	_scroller = NsWidgets.add_scroller(rows)
	contents = NsWidgets.add_box(_scroller, true, &"NsColumns")
	contents.size_flags_horizontal = SIZE_EXPAND_FILL
	contents.size_flags_vertical = SIZE_EXPAND_FILL
	contents.minimum_size_changed.connect(_fit)
	_scroller.resized.connect(_fit)


func _fit() -> void:
	var wanted := contents.get_combined_minimum_size()
	var bar := SCROLL_BAR_ROOM if wanted.y > _scroller.size.y else 0.0
	_scroller.custom_minimum_size.x = clampf(wanted.x + bar, _least_width, WIDEST)
