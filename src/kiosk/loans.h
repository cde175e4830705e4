/* For the kiosk: how each loan of the screen begins and ends. */
#pragma once

#include "kiosk/kiosk.h"

/* Ends every loan, and starts the playlist's entry for the scene on stage or else its next one. */
void loans_go_home(struct kiosk *kiosk);

/* A script has written. It takes the screen from the playlist, or from a visitor who had it from
 * there. */
void loans_script_writes(struct kiosk *kiosk, const char *source);

/* A visitor has touched something, and may want the screen too. */
void loans_visitor_touches(struct kiosk *kiosk, const char *source);
void loans_visitor_borrows(struct kiosk *kiosk, const char *source);

/* Gives the screen back to whoever lent it. */
void loans_end_visit(struct kiosk *kiosk);

/* The setup that a script's commands must change too, or NULL if the script has the screen itself.
 */
struct script_setup *loans_script_setup(struct kiosk *kiosk);

/* Shows the script's scene again, if a visitor has changed it. */
void loans_restore_scene(struct kiosk *kiosk);

/* Call after changing the holds, or to set pins. Either edge of the reset pin resets the chip at
 * once. */
void loans_apply_inputs(struct kiosk *kiosk, unsigned set_pins);

/* When the visit will end if nothing more happens, or KIOSK_FOREVER. */
uint64_t loans_visit_end_ns(const struct kiosk *kiosk);

/* The same for whichever loan or hold ends first. */
uint64_t loans_next_end_ns(const struct kiosk *kiosk);

/* Ends those whose time is up. */
void loans_expire(struct kiosk *kiosk);
