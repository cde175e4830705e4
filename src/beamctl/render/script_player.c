#include "beamctl/render/script_player.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "base/text_file.h"
#include "video/files/vcd_file.h"

enum {
	SCRIPT_MIB_MAX = 64,
	SCRIPT_FRAMES_MAX = 1000000, /* over four hours */
};

PRINTF_LIKE(2) static void log_nothing(int priority, const char *format, ...)
{
}

/* As `beamd --scene`, with a playlist of that one scene for `tour` and `next`. */
static int start(struct script_player *player, struct problem *problem)
{
	const struct render_request *request = player->request;
	const struct view_options *view = &request->view;
	struct kiosk *kiosk = &player->kiosk;
	struct kiosk_settings settings = {
		.playlist = {{request->scene.name, .seconds = INT32_MAX}},
		.playlist_length = 1,
		.sky = view->registers.value[RAYBOX_SKY],
		.floor = view->registers.value[RAYBOX_FLOOR],
	};
	struct animation_settings animations = {.options = view->chip};

	snprintf(animations.folders.main, sizeof(animations.folders.main), "%s", view->folder);
	kiosk_finish(kiosk);
	memset(kiosk, 0, sizeof(*kiosk));
	player->next_line = player->text;
	player->line_number = 0;
	player->has_unshown_writes = true;

	int error =
		kiosk_init(kiosk, (struct kiosk_host){scene_search, log_nothing, event_post, NULL},
			   &settings, &animations, &request->scene.name, request->seed, problem);
	view_options_apply(view, &kiosk->stage);
	kiosk->pins.set = (unsigned)view->debug << PIN_DEBUG;
	kiosk->play.levels[PLAY_MAP] = request->map;
	return error;
}

static int take_command(struct script_player *player, const struct command *command,
			struct problem *problem)
{
	bool is_watch = command->kind == COMMAND_STREAM && command->stream.which == STREAM_VBLANKS;

	player->awaits_sync = command->kind == COMMAND_SYNC;
	player->frames_awaited = is_watch ? command->stream.count : 0;
	if (player->kiosk.frame + player->frames_awaited + player->awaits_sync > SCRIPT_FRAMES_MAX)
		return problem_set(problem, -EFBIG, "a script may last %d frames",
				   SCRIPT_FRAMES_MAX);
	if (is_watch && command->stream.count == 0)
		return problem_set(problem, -EINVAL,
				   "watch needs a COUNT here, or the film would have no end");
	if (is_watch || player->awaits_sync)
		return 0;
	player->has_unshown_writes = true;
	return kiosk_take(&player->kiosk, command, ORIGIN_SCRIPT, "the script", problem);
}

static int take_line(struct script_player *player, struct problem *problem)
{
	static struct parsed_command parsed;
	char line[COMMAND_LINE_MAX + 1];
	size_t length = strcspn(player->next_line, "\n");

	player->line_number++;
	if (length > COMMAND_LINE_MAX)
		return problem_set(problem, -EMSGSIZE, "a line may have %d bytes",
				   COMMAND_LINE_MAX);
	memcpy(line, player->next_line, length);
	line[length] = '\0';
	player->next_line += length + (player->next_line[length] == '\n');

	int found = command_parse(line, &parsed, problem);
	return found > 0 ? take_command(player, &parsed.command, problem) : found;
}

int script_player_next_frame(struct script_player *player, struct problem *problem)
{
	struct kiosk *kiosk = &player->kiosk;

	while (!player->awaits_sync && player->frames_awaited == 0 && *player->next_line) {
		int error = take_line(player, problem);

		if (error < 0)
			return problem_set(problem, error, "%.200s:%d: %s", player->request->script,
					   player->line_number, problem->text);
	}
	/* The last writes are shown too, as if a `sync` followed them. */
	if (!player->awaits_sync && player->frames_awaited == 0 && !player->has_unshown_writes)
		return 0;
	kiosk_advance(kiosk, 1);
	player->frames_awaited -= player->frames_awaited > 0;
	player->has_unshown_writes = kiosk->settled_generation != kiosk->generation;
	player->awaits_sync &= player->has_unshown_writes;
	return 1;
}

/* A waveform has the pins of one ray caster with one ROM. */
static int check_waveform(const struct script_player *player, const struct scene_name *first,
			  struct problem *problem)
{
	const struct scene *scene = &player->kiosk.stage.scene;

	if (!scene->type->steerable || scene->type->twin ||
	    strcmp(scene->name.text, first->text) != 0)
		return problem_set(problem, -EINVAL,
				   "%.200s:%d: a script's waveform is of one scene with one ray "
				   "caster, so it can't show %s",
				   player->request->script, player->line_number, scene->name.text);
	if (!player->request->count && player->kiosk.frame > VCD_FRAMES_MAX)
		return problem_set(
			problem, -EFBIG,
			"a waveform may last %d frames; choose the script's first with --frames",
			VCD_FRAMES_MAX);
	return 0;
}

int script_player_open(struct script_player *player, const struct render_request *request,
		       struct problem *problem)
{
	struct kiosk *kiosk = &player->kiosk;
	struct scene_name first;
	int result = text_file_read(strcmp(request->script, "-") ? request->script : NULL,
				    SCRIPT_MIB_MAX, &player->text, problem);

	player->request = request;
	if (result == 0)
		result = start(player, problem);
	while (result == 0 && (result = script_player_next_frame(player, problem)) > 0) {
		if (kiosk->frame == 1)
			first = kiosk->stage.scene.name;
		result = request->type == FILE_VCD ? check_waveform(player, &first, problem) : 0;
	}
	player->frames = kiosk->frame;
	player->duration_ns = kiosk->now_ns;
	return result < 0 ? result : start(player, problem);
}

void script_player_close(struct script_player *player)
{
	kiosk_finish(&player->kiosk);
	free(player->text);
}
