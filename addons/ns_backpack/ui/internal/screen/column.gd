extends PanelContainer
## One panel of the screen: a title, and contents that scroll.

const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

const SCROLL_BAR_ROOM := 12.0

## The row of the title, which has room for buttons.
var header: BoxContainer
var title: Label
var contents: BoxContainer

var _rule: Control
var _scroller: ScrollContainer
var _least_width := 0.0
var _most_width := INF


func _init() -> void:
	theme_type_variation = &"NsPanel"
	size_flags_vertical = SIZE_EXPAND_FILL
	add_to_group(NsViewportSpace.SURFACES)
	var rows := NsWidgets.add_box(self, true)
	header = NsWidgets.add_box(rows, false)
	title = NsWidgets.add_title(header, "", &"NsTitle")
	_rule = NsWidgets.add_rule(rows)
	_scroller = NsWidgets.add_scroller(rows)
	contents = NsWidgets.add_box(_scroller, true, &"NsColumns")
	contents.size_flags_horizontal = SIZE_EXPAND_FILL
	contents.size_flags_vertical = SIZE_EXPAND_FILL
	contents.minimum_size_changed.connect(_fit)
	_scroller.resized.connect(_fit)


## Contents that are wider than [param most] scroll sideways.
func set_widths(least: float, most: float, is_compact: bool) -> void:
	_least_width = minf(least, most)
	_most_width = most
	_rule.visible = not is_compact
	theme_type_variation = &"NsCompactPanel" if is_compact else &"NsPanel"
	title.theme_type_variation = &"NsCompactTitle" if is_compact else &"NsTitle"
	for box: Control in [contents, header.get_parent_control()]:
		var usual := &"NsColumns" if box == contents else &"NsBox"
		box.theme_type_variation = &"NsList" if is_compact else usual
	_fit()


## Keeps it from becoming narrower, so that its tabs stay under the pointer.
func hold_width() -> void:
	_least_width = maxf(_least_width, _scroller.custom_minimum_size.x)


func _fit() -> void:
	var wanted := contents.get_combined_minimum_size()
	var bar := SCROLL_BAR_ROOM if wanted.y > _scroller.size.y else 0.0
	_scroller.custom_minimum_size.x = clampf(wanted.x + bar, _least_width, _most_width)
