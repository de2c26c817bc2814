extends Object
## The line to `cargo xtask test`, which starts every process, times it and judges its log.

const PREFIX := "@harness "


## Writes an event to stderr, where it keeps its order among the engine's errors.
static func tell(event: String, fields := {}) -> void:
	printerr(PREFIX + JSON.stringify(fields.merged({"event": event})))


## Every value that was passed as [code]--name=value[/code].
static func arguments(name: String) -> PackedStringArray:
	var prefix := "--%s=" % name
	var values := PackedStringArray()
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with(prefix):
			values.append(argument.trim_prefix(prefix))
	return values
