extends PanelContainer
## Describes an item.

const NsTextFormat := preload("../style/text_format.gd")
const NsWidgets := preload("../style/widgets.gd")

const WIDTH := 230.0

var _rows: BoxContainer


func _init(item: NsItem, extra_lines: Array[String]) -> void:
	theme_type_variation = &"NsPopup"
	mouse_filter = MOUSE_FILTER_IGNORE
	_rows = NsWidgets.add_box(self, true, &"NsList")
	var definition := item.definition
	_add_paragraph(NsTextFormat.get_item_name(definition), &"NsHeading")
	_add_paragraph(
		NsTextFormat.to_upper(NsTextFormat.get_id_name(definition.category)), &"NsAccent"
	)
	_add_paragraph(tr(definition.description), &"NsCaption")
	var rule := NsWidgets.add_rule(_rows)
	_add_figures(item)
	_add_gun_figures(item)
	for line in extra_lines:
		_add_paragraph(line, &"NsText")
	rule.visible = rule != _rows.get_child(-1)


func _add_paragraph(text: String, type: StringName) -> void:
	if text.is_empty():
		return
	var label := NsWidgets.add_label(_rows, text, type)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size.x = WIDTH
	label.size.x = WIDTH


func _add_figures(item: NsItem) -> void:
	var definition := item.definition
	if definition.max_stack > 1:
		NsWidgets.add_row(_rows, tr("Quantity"), "%d / %d" % [item.quantity, definition.max_stack])
	if item.weight > 0.0:
		NsWidgets.add_row(_rows, tr("Weight"), NsTextFormat.format_weight(item.weight))
	var box := definition.get_size(0)
	if box != Vector2i.ONE:
		NsWidgets.add_row(_rows, tr("Size"), "%d × %d" % [box.x, box.y])
	var container := definition.find_fragment(NsContainerFragment) as NsContainerFragment
	if not container:
		return
	var cells := 0
	for grid in container.grids:
		cells += grid.x * grid.y
	NsWidgets.add_row(_rows, tr("Cells"), str(cells))
	if container.max_weight > 0.0:
		NsWidgets.add_row(_rows, tr("Carries"), NsTextFormat.format_weight(container.max_weight))
	if not container.allowed_tags.is_empty():
		var tags := PackedStringArray(container.allowed_tags.map(NsTextFormat.get_id_name))
		NsWidgets.add_row(_rows, tr("Takes"), ", ".join(tags))


func _add_gun_figures(item: NsItem) -> void:
	for type: Script in [NsFirearmFragment, NsMagazineFragment, NsAmmoFragment]:
		var fragment := item.definition.find_fragment(type)
		if fragment:
			NsWidgets.add_row(_rows, tr("Caliber"), tr(str(fragment.get(&"caliber"))))
			break
	var inventory := item.inventory
	var capacity := inventory.get_round_capacity(item.id)
	if capacity > 0:
		var rounds := inventory.get_round_count(item.id)
		NsWidgets.add_row(_rows, tr("Rounds"), "%d / %d" % [rounds, capacity])
	var chambered := inventory.get_chambered(item.id)
	if chambered:
		NsWidgets.add_row(_rows, tr("Chamber"), NsTextFormat.get_item_name(chambered))
