extends PanelContainer
## The carried weight against its limit, unless both are 0, and the game's own lines.

const NsTextFormat := preload("../style/text_format.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

## The share of the limit from which the bar warns.
const HEAVY := 0.8

var is_wanted := true

var _lines: Dictionary[StringName, PackedStringArray] = {}
var _weight: Label
var _bar := ProgressBar.new()
var _rows: BoxContainer


func _init() -> void:
	theme_type_variation = &"NsPanel"
	add_to_group(NsViewportSpace.SURFACES)
	var all := NsWidgets.add_box(self, true, &"NsList")
	_rows = NsWidgets.add_box(all, true, &"NsList")
	_weight = NsWidgets.add_row(all, "", "")
	_bar.show_percentage = false
	_bar.max_value = 1.0
	_bar.step = 0.0
	all.add_child(_bar)


func show_weight(inventories: Array[NsInventory]) -> void:
	var weight := 0.0
	var limit := 0.0
	# Against a limit counts only what lies in the inventories that have one.
	var limited := inventories.filter(
		func(own: NsInventory) -> bool: return own.get_max_weight() > 0
	)
	for inventory: NsInventory in inventories if limited.is_empty() else limited:
		weight += inventory.get_weight()
		limit += inventory.get_max_weight()
	_weight.get_parent_control().visible = weight > 0.0 or limit > 0.0
	_hide_if_empty()
	var caption: Label = _weight.get_parent().get_child(0)
	caption.text = tr("Weight")
	_weight.text = NsTextFormat.format_weight(weight, limit)
	_bar.visible = limit > 0.0
	_bar.value = weight / limit if limit > 0.0 else 0.0
	if weight > limit:
		_bar.theme_type_variation = &"NsWeightBarOver"
	else:
		_bar.theme_type_variation = &"NsWeightBarHeavy" if _bar.value >= HEAVY else &"NsWeightBar"


## An empty [param line] removes it. Otherwise it is a label and a value.
func set_line(key: StringName, line: PackedStringArray) -> void:
	if _lines.get(key, PackedStringArray()) == line:
		return
	_lines[key] = line
	NsWidgets.clear(_rows)
	for shown: PackedStringArray in _lines.values():
		if not shown.is_empty():
			NsWidgets.add_row(_rows, shown[0], shown[1])
	_hide_if_empty()


func _hide_if_empty() -> void:
	_rows.visible = _rows.get_child_count() > 0
	visible = is_wanted and (_rows.visible or _weight.get_parent_control().visible)
