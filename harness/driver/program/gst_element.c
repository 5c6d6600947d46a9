#include "program/gst_element.h"

enum {
    /* Five times what a queue holds by default. */
    KEPT_ARRIVALS = 1024
};

/* The records give an element's type but not its class, so this goes by the names that types have. */
static enum gst_role role_of_type(const char *type)
{
    static const struct {
        const char *glob;
        enum gst_role role;
    } ROLES[] = {
        {"gstqueue", GST_ROLE_QUEUE},      {"gstqueue2", GST_ROLE_QUEUE},  {"*queue*", GST_ROLE_WAITS},
        {"*jitterbuffer", GST_ROLE_WAITS}, {"*clocksync", GST_ROLE_WAITS}, {"*streammux", GST_ROLE_WAITS},
        {"*demux", GST_ROLE_UNPACKS},      {"*depay", GST_ROLE_UNPACKS},   {"*metamux", GST_ROLE_WORKS},
        {"*mux", GST_ROLE_PACKS},          {"*pay", GST_ROLE_PACKS},       {"*sink*", GST_ROLE_SINK}};
    g_autofree char *lower = g_ascii_strdown(type, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(ROLES); i++)
        if (g_pattern_match_simple(ROLES[i].glob, lower))
            return ROLES[i].role;
    return GST_ROLE_WORKS;
}

struct gst_element *gst_element_new(const char *name, const char *type, bool is_bin)
{
    struct gst_element *element = g_new0(struct gst_element, 1);
    /* An element that is seen while it is being made has no name yet. */
    bool has_name = *name && !g_str_equal(name, "_null_");
    /* A name that was made from an address may hold a password, which GStreamer's mangling hides from
     * scrubbing. */
    if (g_regex_match_simple("^[a-z]+___", name, G_REGEX_CASELESS, 0))
        has_name = false;
    g_strlcpy(element->name, has_name ? name : type, sizeof element->name);
    g_strlcpy(element->type, type, sizeof element->type);
    element->role = is_bin ? GST_ROLE_BIN : role_of_type(type);
    return element;
}

void gst_element_free(struct gst_element *element)
{
    histogram_clear(&element->times);
    g_free(element->arrivals);
    g_free(element);
}

void gst_element_hold(struct gst_element *element, struct gst_arrival arrival)
{
    if (!element->arrivals)
        element->arrivals = g_new0(struct gst_arrival, KEPT_ARRIVALS);
    element->last_input_ns = arrival.entered_ns;
    element->arrival_count++;
    arrival.number = element->arrival_count;
    element->arrivals[arrival.number % KEPT_ARRIVALS] = arrival;
}

const struct gst_arrival *gst_element_find(const struct gst_element *element, uint64_t stamp_ns)
{
    /* Two streams may well have the same stamps. */
    if (stamp_ns == GST_NO_TIME || element->has_stuck_stamps || element->input_count != 1)
        return NULL;
    /* A muxer stamps its buffers anew, and a match would be chance. */
    if (element->role == GST_ROLE_PACKS)
        return NULL;
    uint64_t kept_count = MIN(element->arrival_count, KEPT_ARRIVALS);
    for (uint64_t age = 0; age < kept_count; age++) {
        const struct gst_arrival *arrival =
            &element->arrivals[(element->arrival_count - age) % KEPT_ARRIVALS];
        if (arrival->stamp_ns == stamp_ns)
            return arrival;
    }
    return NULL;
}

bool gst_element_add_time(struct gst_element *element, int64_t time_ns, int64_t end_ns)
{
    if (!element->first_timed_ns) {
        element->first_timed_ns = end_ns;
        return false;
    }
    element->last_timed_ns = MAX(element->last_timed_ns, end_ns);
    histogram_add(&element->times, MAX(time_ns, 1));
    return true;
}
