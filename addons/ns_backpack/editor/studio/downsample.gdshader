// Shrinks an oversized render into an anti-aliased icon.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

uniform sampler2D render : filter_nearest;
uniform int samples = 4;
uniform bool flip = false;

varying vec2 place;

void vertex() {
	place = vec2(flip ? 1.0 - VERTEX.x : VERTEX.x, VERTEX.y);
}

void fragment() {
	ivec2 size = textureSize(render, 0) / samples;
	ivec2 pixel = ivec2(place * vec2(size));
	vec4 sum = vec4(0.0);
	for (int y = 0; y < samples; y++) {
		for (int x = 0; x < samples; x++) {
			sum += texelFetch(render, pixel * samples + ivec2(x, y), 0);
		}
	}
	// The render is blended over clear black. Dividing by alpha keeps edges and glass from darkening.
	COLOR = sum.a > 0.0 ? vec4(sum.rgb / sum.a, sum.a / float(samples * samples)) : vec4(0.0);
}
