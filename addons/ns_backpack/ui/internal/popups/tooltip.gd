extends PanelContainer
## Describes an item.

const NsIconLayout := preload("../drawing/icon_layout.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsNative := preload("../native.gd")
const NsScenePool := preload("../drawing/scene_pool.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsWidgets := preload("../style/widgets.gd")
const NsWornComparison := preload("worn_comparison.gd")

## A magazine with more changes of ammunition than this is summed up by kind.
const MAX_RUNS := 5
const INDENT := "   "

var _rows: BoxContainer
var _width: float
var _holder: NsInventory
var _price := ""


## [param view] has the game's choices, such as its scene and its prices.
func _init(item: NsItem, extra_lines: Array[String], view: NsInventoryView) -> void:
	theme_type_variation = &"NsPopup"
	mouse_filter = MOUSE_FILTER_IGNORE
	_width = view.get_theme_constant(&"tooltip_width")
	_holder = NsItemLayer.of(view).get_holder(item)
	if item.is_unknown():
		NsWidgets.add_label(self, tr("Not searched yet"), &"NsCaption")
		return
	_price = NsItemLayer.of(view).get_style().get_price(item)
	if NsScenePool.check(view.tooltip_scene, "tooltip_scene"):
		ready.connect(_show_scene.bind(item, extra_lines, view))
	else:
		_describe(item, extra_lines, view)


# The scene brings its own panel, and keeps the size that it was saved with if it asks for none.
func _show_scene(item: NsItem, lines: Array[String], view: NsInventoryView) -> void:
	add_theme_stylebox_override(&"panel", StyleBoxEmpty.new())
	var root := NsScenePool.add_instance(self, view.tooltip_scene)
	if root is not Container and root.get_combined_minimum_size() == Vector2.ZERO:
		root.custom_minimum_size = root.size
	var rivals := NsWornComparison.find_rivals(view, item)
	NsScenePool.fill(
		root, item, {&"view": view, &"lines": lines, &"price": _price, &"worn": rivals}
	)


func _describe(item: NsItem, extra_lines: Array[String], view: NsInventoryView) -> void:
	_rows = NsWidgets.add_box(self, true, &"NsList")
	_add_heading(item, view)
	_add_paragraph(tr(item.definition.description), &"NsCaption")
	var rule := NsWidgets.add_rule(_rows)
	_add_stats(item)
	_add_condition(item)
	_add_figures(item)
	_add_gun_figures(item)
	_add_parts(item, "")
	if _price:
		NsWidgets.add_row(_rows, tr("Price"), _price)
	if item.pinned:
		_add_paragraph(tr("Pinned"), &"NsCaption")
	for line in extra_lines:
		_add_paragraph(line, &"NsText")
	rule.visible = rule != _rows.get_child(-1)
	_add_comparisons(item, view)


func _add_heading(item: NsItem, view: NsInventoryView) -> void:
	var title := _add_paragraph(NsTextFormat.get_item_name(item), &"NsHeading")
	var kinds := PackedStringArray()
	var rarity := item.get_rarity()
	var color := NsItemLayer.of(view).get_style().get_name_color(item)
	if title and color.a > 0.0:
		title.add_theme_color_override(&"font_color", color)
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
	label.custom_minimum_size.x = _width
	label.size.x = _width
	return label


## Its stats with everything counted in, and then what it adds to itself or to its host.
func _add_stats(item: NsItem) -> void:
	for stat: StringName in item.get_stat_names():
		var value := item.get_stat(stat)
		# A part that only modifies a stat has none of it, and an affix has a line of its own.
		if value != 0.0 and not is_equal_approx(value, NsNative.get_rolled_flat(item, stat)):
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
	var capacity := _holder.get_round_capacity(item.id)
	if capacity == 0:
		return
	var count := _holder.get_round_count(item.id)
	NsWidgets.add_row(_rows, tr("Rounds"), "%d / %d" % [count, capacity])
	var rounds := _holder.get_rounds(item.id)
	var chambered := _holder.get_chambered(item.id)
	if chambered:
		NsWidgets.add_row(_rows, INDENT + tr("Chamber"), NsTextFormat.get_kind_name(chambered))
		rounds.pop_front()
	for run in _list_runs(rounds):
		var kind: ItemDefinition = run[0]
		NsWidgets.add_row(_rows, INDENT + NsTextFormat.get_kind_name(kind), str(run[1]))


## Each entry is a kind of round and how many, the next to be fired first.
func _list_runs(rounds: Array[ItemDefinition]) -> Array[Array]:
	var runs: Array[Array] = []
	var totals: Dictionary[ItemDefinition, int] = {}
	for kind in rounds:
		totals[kind] = totals.get(kind, 0) + 1
		if runs.is_empty() or runs[-1][0] != kind:
			runs.append([kind, 0])
		runs[-1][1] += 1
	if runs.size() > MAX_RUNS:
		runs.clear()
		for kind in totals:
			runs.append([kind, totals[kind]])
	return runs


func _add_parts(host: NsItem, indent: String) -> void:
	for part in NsIconLayout.get_mounted(host, _holder):
		var slot := indent + NsTextFormat.get_id_name(part.location.slot)
		NsWidgets.add_row(_rows, slot, NsTextFormat.get_item_name(part))
		_add_parts(part, indent + INDENT)


func _add_comparisons(item: NsItem, view: NsInventoryView) -> void:
	for worn in NsWornComparison.find_rivals(view, item):
		var differences := NsWornComparison.compare(item, worn, view.lower_is_better)
		if differences.is_empty():
			continue
		NsWidgets.add_rule(_rows)
		var heading := tr("Compared with {0}").format([NsTextFormat.get_item_name(worn)])
		_add_paragraph(heading, &"NsText")
		for difference in differences:
			var label := NsWidgets.add_row(_rows, difference.caption, difference.figure)
			label.theme_type_variation = &"NsBetter" if difference.is_better else &"NsWorse"
