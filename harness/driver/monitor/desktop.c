#include "monitor/desktop.h"

#include <glib.h>

static const char *const PATTERNS[] = {
    "Xorg",
    "Xwayland",
    "weston",
    "gdm",
    "gdm3",
    "lightdm",
    "gnome-shell",
    "gnome-software",
    "gnome-session-*",
    "gnome-initial-s",
    "gsd-*",
    "mutter-x11-fram",
    "xdg-desktop-por",
    "nautilus",
    "nautilus-deskto",
    "compiz",
    "compton",
    "unity-panel-ser",
    "lxpanel",
    "lxsession",
    "openbox",
    "xfwm4",
};

bool desktop_has_process(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++)
        if (g_pattern_match_simple(PATTERNS[i], name))
            return true;
    return false;
}
