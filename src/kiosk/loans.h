/* For the kiosk: how each loan of the screen begins and ends. */
#pragma once

#include "kiosk/kiosk.h"

/* Ends every loan, and starts the playlist's entry for the scene on stage or else its next one. */
void loans_go_home(struct kiosk *kiosk);

/* A script has written. If it has no loan yet, it takes the screen from whoever has it. */
void loans_script_writes(struct kiosk *kiosk, const char *source);

/* A visitor has touched something, and may want the screen too. */
void loans_visitor_touches(struct kiosk *kiosk, const char *source);
void loans_visitor_borrows(struct kiosk *kiosk, const char *source);

/* A visitor who has the screen gives it back to whoever lent it. */
void loans_visitor_returns(struct kiosk *kiosk);

/* The same, and the visit is counted. */
void loans_end_visit(struct kiosk *kiosk);

/* The script's setup while a visitor has borrowed from it, or else NULL. */
struct script_setup *loans_script_setup(struct kiosk *kiosk);

/*
 * During a visit, a script's command about the scene or the beam view goes between these two, so
 * that it starts from the script's own and not from what the visitor has made of them.
 */
void loans_restore_picture(struct kiosk *kiosk);
void loans_keep_picture(struct kiosk *kiosk);

/* Someone who has paused the beam in a window or a terminal is teaching. */
bool loans_is_teaching(const struct kiosk *kiosk);

/* Either edge of the reset pin resets at once. */
void loans_set_pins(struct kiosk *kiosk, unsigned set_pins);

/* The same, after a change of the holds. */
void loans_apply_inputs(struct kiosk *kiosk, unsigned set_pins);

/* When the visit will end if nothing more happens, or KIOSK_FOREVER. */
uint64_t loans_visit_end_ns(const struct kiosk *kiosk);

/* The same for whichever loan or hold ends first. */
uint64_t loans_next_end_ns(const struct kiosk *kiosk);

/* Ends those whose time is up. */
void loans_expire(struct kiosk *kiosk);
