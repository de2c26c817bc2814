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
	_add_heading(item)
	_add_paragraph(tr(definition.description), &"NsCaption")
	var rule := NsWidgets.add_rule(_rows)
	_add_stats(item)
	_add_condition(item)
	_add_figures(item)
	_add_gun_figures(item)
	for line in extra_lines:
		_add_paragraph(line, &"NsText")
	rule.visible = rule != _rows.get_child(-1)


func _add_heading(item: NsItem) -> void:
	var title := _add_paragraph(NsTextFormat.get_item_name(item), &"NsHeading")
	var kinds := PackedStringArray()
	var rarity := item.get_rarity()
	if rarity and title:
		title.add_theme_color_override(&"font_color", rarity.color)
	if rarity and rarity.display_name:
		kinds.append(tr(rarity.display_name))
	if item.definition.category:
		kinds.append(NsTextFormat.get_id_name(item.definition.category))
	_add_paragraph(NsTextFormat.to_upper(" · ".join(kinds)), &"NsAccent")


## Null for an empty text.
func _add_paragraph(text: String, type: StringName) -> Label:
	if text.is_empty():
		return null
	var label := NsWidgets.add_label(_rows, text, type)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size.x = WIDTH
	label.size.x = WIDTH
	return label


## Its stats with everything counted in, and then what it adds to itself or to its host.
func _add_stats(item: NsItem) -> void:
	for stat: StringName in item.get_stat_names():
		var value := item.get_stat(stat)
		# A part that only modifies a stat has none of it itself.
		if value != 0.0:
			var figure := NsTextFormat.format_number(value)
			NsWidgets.add_row(_rows, NsTextFormat.get_id_name(stat), figure)
	for modifier: NsStatModifier in item.get_modifiers():
		var change := NsTextFormat.format_modifier(modifier)
		if change:
			var words := {"change": change, "stat": NsTextFormat.get_id_name(modifier.stat)}
			_add_paragraph(tr("{change} {stat}").format(words), &"NsModifier")


# Both are rounded up, so that nothing reads 0 while it lasts.
func _add_condition(item: NsItem) -> void:
	var most := item.get_max_durability()
	if most > 0.0:
		var left := minf(ceilf(item.get_durability()), most)
		var figures := [NsTextFormat.format_number(left), NsTextFormat.format_number(most)]
		NsWidgets.add_row(_rows, tr("Durability"), "%s / %s" % figures)
	if item.definition.find_fragment(NsPerishableFragment):
		var percent := str(ceili(item.get_freshness() * 100.0))
		NsWidgets.add_row(_rows, tr("Freshness"), NsTextFormat.format_percent(percent))


func _add_figures(item: NsItem) -> void:
	var definition := item.definition
	if definition.max_stack > 1:
		NsWidgets.add_row(_rows, tr("Quantity"), "%d / %d" % [item.quantity, definition.max_stack])
	if item.weight > 0.0:
		NsWidgets.add_row(_rows, tr("Weight"), NsTextFormat.format_weight(item.weight))
	var box := item.get_size_at(0)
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
	if container.kept_on_death:
		_add_paragraph(tr("Kept on death"), &"NsModifier")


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
		NsWidgets.add_row(_rows, tr("Chamber"), NsTextFormat.get_kind_name(chambered))
