extends RefCounted
## Plain values over loopback TCP, between a test and one peer.
##
## It is apart from the multiplayer connection, so it adds no traffic and outlives a disconnect.

const HEADER_SIZE := 4

var _stream: StreamPeerTCP
var _buffer := PackedByteArray()


func _init(stream: StreamPeerTCP) -> void:
	_stream = stream
	_stream.set_no_delay(true)


func is_open() -> bool:
	return _stream.get_status() == StreamPeerTCP.STATUS_CONNECTED


func close() -> void:
	_stream.disconnect_from_host()


func send(message: Dictionary) -> void:
	if is_open():
		var body := var_to_bytes(message)
		_stream.put_u32(body.size())
		_stream.put_data(body)


## The whole messages that have arrived since the last call.
func receive() -> Array[Dictionary]:
	_stream.poll()
	while is_open() and _stream.get_available_bytes() > 0:
		_buffer.append_array(_stream.get_data(_stream.get_available_bytes())[1])
	var messages: Array[Dictionary] = []
	while _buffer.size() >= HEADER_SIZE:
		var end := HEADER_SIZE + _buffer.decode_u32(0)
		if _buffer.size() < end:
			break
		messages.append(bytes_to_var(_buffer.slice(HEADER_SIZE, end)))
		_buffer = _buffer.slice(end)
	return messages
