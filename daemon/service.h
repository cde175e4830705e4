/* What systemd is told. Outside a service these do nothing. */
#pragma once

#include "daemon.h"

void service_ready(const struct daemon *daemon);
void service_reloading(void);
void service_stopping(void);

/* Sends the line that `systemctl status` shows, if it has changed. */
void service_update_status(const struct daemon *daemon);
