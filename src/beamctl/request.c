#include "beamctl/request.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "control/client.h"
#include "control/command.h"
#include "control/screenshot.h"
#include "control/status_text.h"
#include "video/files/still_file.h"

static int read_screenshot(struct request *request, const char *file, struct problem *problem)
{
	if (!file[0])
		return problem_set(problem, -EINVAL, "usage: screenshot FILE.png|FILE.raw");
	if (strlen(file) >= sizeof(request->file))
		return problem_set(problem, -EINVAL, "the file's name is too long");
	request->kind = REQUEST_SCREENSHOT;
	request->line = "screenshot";
	snprintf(request->file, sizeof(request->file), "%s", file);
	return still_file_check_name(file, problem);
}

int request_read(struct request *request, const char *text, struct problem *problem)
{
	const char *arguments;

	request->kind = REQUEST_PLAIN;
	request->line = text;
	if (command_is(text, COMMAND_SCREENSHOT, &arguments))
		return read_screenshot(request, arguments, problem);
	if (command_is(text, COMMAND_STATUS, &arguments) && !arguments[0]) {
		request->kind = REQUEST_STATUS_PAGE;
		request->line = "status --json";
	}
	return 0;
}

static int save_screenshot(const char *file, const char *reply, struct problem *problem)
{
	static uint8_t colours[VGA_PIXELS];
	struct surface frame = {colours, VGA_WIDTH, VGA_WIDTH, VGA_HEIGHT, PIXEL_COLOUR};
	enum colour_order order;
	int error = screenshot_decode(reply, colours, &order, problem);

	return error < 0 ? error : still_file_write(file, &frame, order, problem);
}

static int print_status(const char *reply, struct problem *problem)
{
	json_t *status;
	int error = client_parse_status(reply, &status, problem);

	if (error < 0)
		return error;
	status_print_page(stdout, status);
	json_decref(status);
	return 0;
}

int request_finish(const struct request *request, const char *reply, struct problem *problem)
{
	if (request->kind == REQUEST_SCREENSHOT)
		return save_screenshot(request->file, reply, problem);
	if (request->kind == REQUEST_STATUS_PAGE)
		return print_status(reply, problem);
	if (reply[0])
		puts(reply);
	return 0;
}
