@tool
extends Object
## Baked icons on disk. Each carries a hash of itself in a PNG text chunk, so one that an artist
## drew, or painted over, is known for hand-made whatever its name.

const KEYWORD := "NsBackpack baked"
## A PNG ends with an empty chunk: its length, type and checksum.
const END_SIZE := 12
## An icon is mostly drawn smaller than it is, and must not be compressed when it shows up in 3D.
const IMPORT_SETTINGS := """[remap]

importer="texture"

[params]

compress/mode=0
mipmaps/generate=true
detect_3d/compress_to=0
"""


## Where the icon of a definition that has a file belongs.
static func path_for(definition: ItemDefinition) -> String:
	var file := ("icon_%s.png" % definition.get_resolved_id()).validate_filename()
	return definition.resource_path.get_base_dir().path_join(file)


## The hand-made icon that baking would unassign or overwrite, or an empty string.
static func find_hand_made(definition: ItemDefinition) -> String:
	var icon := definition.icon
	if icon != null and icon.is_built_in():
		return "its embedded %s" % icon.get_class()
	if icon != null and not is_baked(icon.resource_path):
		return icon.resource_path
	var path := path_for(definition)
	return path if FileAccess.file_exists(path) and not is_baked(path) else ""


## Whether the file is just as [method encode] made it.
static func is_baked(path: String) -> bool:
	var bytes := read(path)
	var picture_size := bytes.size() - END_SIZE - _make_stamp(PackedByteArray([0])).size()
	if picture_size <= 0:
		return false
	return bytes.slice(picture_size, -END_SIZE) == _make_stamp(bytes.slice(0, picture_size))


## The bytes of a PNG file that is marked as baked.
static func encode(image: Image) -> PackedByteArray:
	var png := image.save_png_to_buffer()
	var picture := png.slice(0, -END_SIZE)
	return picture + _make_stamp(picture) + png.slice(-END_SIZE)


## Empty if there is no such file.
static func read(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(path) if FileAccess.file_exists(path) else PackedByteArray()


## Writes an icon, and its import settings unless it has some.
static func write(path: String, bytes: PackedByteArray) -> Error:
	var error := _store(path, bytes)
	if error == OK and not FileAccess.file_exists(path + ".import"):
		error = _store(path + ".import", IMPORT_SETTINGS.to_utf8_buffer())
	return error


static func _store(path: String, bytes: PackedByteArray) -> Error:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	return OK if file.store_buffer(bytes) else ERR_FILE_CANT_WRITE


static func _make_stamp(picture: PackedByteArray) -> PackedByteArray:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(picture)
	var text := KEYWORD.to_ascii_buffer() + PackedByteArray([0])
	text += hashing.finish().hex_encode().to_ascii_buffer()
	var body := "tEXt".to_ascii_buffer() + text
	# Godot offers no CRC-32, but a gzip stream ends with that of its contents, and their length.
	var gzip := body.compress(FileAccess.COMPRESSION_GZIP)
	var chunk := StreamPeerBuffer.new()
	chunk.big_endian = true
	chunk.put_u32(text.size())
	chunk.put_data(body)
	chunk.put_u32(gzip.decode_u32(gzip.size() - 8))
	return chunk.data_array
