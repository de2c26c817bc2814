extends HFlowContainer
## A button for each page of the screen's last column. A carried item that rests on one opens it.

## The page is an inventory or a control.
signal chosen(page: Object)
signal item_dropped(item: NsItem, quantity: int, inventory: NsInventory)

const NsPanelDropTarget := preload("../panels/panel_drop_target.gd")
const NsPanelWidgets := preload("../panels/panel_widgets.gd")

## So that an item can be carried across a tab.
const REST_SECONDS := 0.25
const LONGEST_TITLE := 20

## Takes an item, a quantity and an inventory, and gives what a drop on its tab would be answered.
var check_drop: Callable

# By the instance id of the page.
var _buttons: Dictionary[int, Button] = {}
var _rest := Timer.new()
var _rested_on := 0


func _init() -> void:
	theme_type_variation = &"NsTabs"
	mouse_filter = MOUSE_FILTER_IGNORE
	_rest.one_shot = true
	_rest.ignore_time_scale = true
	_rest.timeout.connect(func() -> void: _choose(_rested_on))
	add_child(_rest, false, INTERNAL_MODE_BACK)


## A lone page has no tab.
func show_pages(titles: Dictionary[Object, String], shown: Object) -> void:
	visible = titles.size() > 1
	var unused := _buttons.duplicate()
	for page in titles:
		var id := page.get_instance_id()
		unused.erase(id)
		if id not in _buttons:
			_add_tab(id)
		move_child(_buttons[id], -1)
		_buttons[id].text = titles[page]
		_buttons[id].set_pressed_no_signal(page == shown)
	for id: int in unused:
		remove_child(_buttons[id])
		_buttons[id].queue_free()
		_buttons.erase(id)


static func shorten(title: String) -> String:
	return title if title.length() <= LONGEST_TITLE else title.left(LONGEST_TITLE - 1) + "…"


func _add_tab(id: int) -> void:
	_buttons[id] = NsPanelWidgets.add_button(self, "", _choose.bind(id), &"NsTab")
	_buttons[id].toggle_mode = true
	var target := NsPanelDropTarget.new(_check.bind(id), _describe)
	target.drag_entered.connect(_begin_rest.bind(id))
	target.drag_exited.connect(_end_rest.bind(id))
	target.item_dropped.connect(_drop.bind(id))
	_buttons[id].add_child(target)


func _choose(id: int) -> void:
	if is_instance_id_valid(id):
		chosen.emit(instance_from_id(id))


func _begin_rest(id: int) -> void:
	_rested_on = id
	_rest.start(REST_SECONDS)


func _end_rest(id: int) -> void:
	if id == _rested_on:
		_rest.stop()


func _check(item: NsItem, quantity: int, id: int) -> int:
	var inventory := instance_from_id(id) as NsInventory
	return check_drop.call(item, quantity, inventory) if inventory else NsRefusal.NOT_ALLOWED


func _describe(_item: NsItem, _quantity: int) -> String:
	return tr("Transfer")


func _drop(item: NsItem, quantity: int, id: int) -> void:
	item_dropped.emit(item, quantity, instance_from_id(id))
