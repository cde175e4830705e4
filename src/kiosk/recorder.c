/*
 * Whatever moved the view, the lines are the registers that resulted, so they do not depend on the
 * game or on timing. A frame that changed is its writes and a `sync`, and a pause is one `watch`.
 */
#include "kiosk/recorder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

PRINTF_LIKE(3)
static void print_line(struct recorder *recorder, uint64_t frame, const char *format, ...)
{
	char line[SCENE_NAME_SIZE + 16];
	va_list arguments;

	if (recorder->has_started && frame > recorder->frame + 1) {
		snprintf(line, sizeof(line), "watch %" PRIu64,
			 u64_min(frame - recorder->frame - 1, INT32_MAX));
		recorder->print(recorder->user, line);
	}
	recorder->frame = frame;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	recorder->print(recorder->user, line);
}

static void add_inputs(struct recorder *recorder, const struct kiosk *kiosk)
{
	struct raybox_inputs now = kiosk->stage.inputs;
	unsigned changed = recorder->has_started ? now.ui_in ^ recorder->inputs.ui_in : UINT8_MAX;

	if (changed & RAYBOX_UI_DEBUG)
		print_line(recorder, kiosk->frame, "pin debug %s",
			   now.ui_in & RAYBOX_UI_DEBUG ? "on" : "off");
	if (changed & RAYBOX_UI_REG)
		print_line(recorder, kiosk->frame, "pin reg %s",
			   now.ui_in & RAYBOX_UI_REG ? "on" : "off");
	if (!recorder->has_started || now.rst_n != recorder->inputs.rst_n)
		print_line(recorder, kiosk->frame, "pin reset %s", now.rst_n ? "off" : "on");
	if (!recorder->has_started || kiosk->stage.wants_map != recorder->map)
		print_line(recorder, kiosk->frame, "play map %s",
			   kiosk->stage.wants_map ? "on" : "off");
	recorder->inputs = now;
	recorder->map = kiosk->stage.wants_map;
}

static void add_registers(struct recorder *recorder, const struct kiosk *kiosk, bool all)
{
	static const char *const names[] = {
		[RAYBOX_SKY] = "sky", [RAYBOX_FLOOR] = "floor", [RAYBOX_LEAK] = "leak"};
	const struct raybox_registers *now = &kiosk->stage.raybox.registers;

	if (all || !raybox_pov_equal(&now->pov, &recorder->registers.pov))
		print_line(recorder, kiosk->frame, "spi pov %s", raybox_pov_hex(&now->pov).text);
	for (int i = 0; i < RAYBOX_REGISTERS; i++)
		if (all || now->value[i] != recorder->registers.value[i])
			print_line(recorder, kiosk->frame, "%s %d", names[i], now->value[i]);
}

void recorder_add_frame(struct recorder *recorder, const struct kiosk *kiosk)
{
	const struct stage *stage = &kiosk->stage;
	bool is_new_scene = strcmp(stage->scene.name.text, recorder->scene.text) != 0;
	bool leaves_reset =
		kiosk->follows_reset || (recorder->has_started && !recorder->inputs.rst_n);

	if (is_new_scene)
		print_line(recorder, kiosk->frame, "scene %s", stage->scene.name.text);
	add_inputs(recorder, kiosk);
	if (kiosk->follows_reset)
		print_line(recorder, kiosk->frame, "reset");
	else if (stage->scene.type->steerable && stage->inputs.rst_n)
		add_registers(recorder, kiosk, is_new_scene);
	/* After a reset, `sync` may wait for a second frame. */
	if (recorder->frame == kiosk->frame)
		print_line(recorder, kiosk->frame, leaves_reset ? "watch 1" : "sync");
	recorder->has_started = true;
	recorder->scene = stage->scene.name;
	recorder->registers = stage->raybox.registers;
}
