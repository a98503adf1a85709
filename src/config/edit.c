/* Changing lines of the config file, and leaving the others alone. */
#include "tidings/config_edit.h"

#include <string.h>

#include "config/internal.h"
#include "tidings/error.h"
#include "tidings/files.h"
#include "tidings/i18n.h"

/* The file's lines, and a lock against other editors. */
typedef struct {
    FileLock *lock;
    GPtrArray *lines;
} Edit;

static void edit_free(Edit *edit)
{
    file_unlock(edit->lock);
    g_ptr_array_unref(edit->lines);
    g_free(edit);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

static Edit *edit_begin(GError **error)
{
    g_autoptr(Edit) edit = g_new0(Edit, 1);
    edit->lines = g_ptr_array_new_with_free_func(g_free);
    edit->lock = file_lock(config_path(), error);
    g_autofree char *text = edit->lock ? config_read(error) : NULL;
    g_autoptr(Config) config = text ? config_parse(text, error) : NULL;
    if (!config)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (**line || line[1]); line++)
        g_ptr_array_add(edit->lines, g_strdup(*line));
    return g_steal_pointer(&edit);
}

static char *edit_text(const Edit *edit)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < edit->lines->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)edit->lines->pdata[i]);
    return g_string_free(text, false);
}

static Config *edit_result(const Edit *edit, GError **error)
{
    g_autofree char *text = edit_text(edit);
    g_autoptr(GError) cause = NULL;
    Config *config = config_parse(text, &cause);
    /* The place that config_fail() names is in a file that was never written. */
    if (!config)
        fail(error, ERROR_USAGE, "%s", strchr(cause->message + strlen(config_path()), ' ') + 1);
    return config;
}

static bool edit_commit(const Edit *edit, GError **error)
{
    g_autoptr(Config) config = edit_result(edit, error);
    g_autofree char *text = edit_text(edit);
    return config && file_replace(config_path(), text, -1, error);
}

typedef struct {
    int last;  /* The section's last heading or entry, or -1 if there is no such section. */
    int entry; /* The line that sets the key, or -1. */
} Place;

static Place find(const Edit *edit, Section section, const char *argument, const char *key)
{
    Place place = {-1, -1};
    bool inside = false;
    for (guint i = 0; i < edit->lines->len; i++) {
        g_auto(Line) line = {0};
        line_parse(edit->lines->pdata[i], &line, NULL);
        if (line.kind == INI_HEADING)
            inside = line_opens(&line, section, argument);
        if (inside && (line.kind == INI_HEADING || line.kind == INI_ENTRY))
            place.last = (int)i;
        if (inside && line.kind == INI_ENTRY && key && same_key(line.key, key))
            place.entry = (int)i;
    }
    return place;
}

static int add_heading(Edit *edit, Section section, const char *argument)
{
    GPtrArray *lines = edit->lines;
    if (lines->len && *(const char *)lines->pdata[lines->len - 1])
        g_ptr_array_add(lines, g_strdup(""));
    g_ptr_array_add(lines, g_strdup_printf("[%s%s%s]", section_info(section)->name,
                                           argument ? " " : "", argument ? argument : ""));
    return (int)lines->len - 1;
}

static bool reads_back(const char *text, const char *key, const char *value, SettingType type)
{
    g_auto(Line) line = {0};
    if (strpbrk(text, "\r\n") || !line_parse(text, &line, NULL) || line.kind != INI_ENTRY)
        return false;
    g_autofree char *bare = bare_value(line.value, type);
    return strcmp(line.key, key) == 0 && strcmp(bare, value) == 0;
}

static char *format_entry(const char *key, const char *value, SettingType type, GError **error)
{
    g_autofree char *bare_key = g_strstrip(g_strdup(key));
    g_autofree char *bare = g_strstrip(g_strdup(value));
    static const char *const FORMS[] = {"%s = %s", "%s = \"%s\""};
    for (gsize i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        g_autofree char *text = g_strdup_printf(FORMS[i], bare_key, bare);
        if (reads_back(text, bare_key, bare, type))
            return g_steal_pointer(&text);
    }
    fail(error, ERROR_USAGE, _("'%s = %s' cannot be written as one line of the config file"), key,
         value);
    return NULL;
}

/* Takes over the text. NULL takes the key out. */
static void put_line(Edit *edit, Section section, const char *argument, const char *key, char *text)
{
    Place place = find(edit, section, argument, key);
    if (place.entry >= 0)
        g_ptr_array_remove_index(edit->lines, (guint)place.entry);
    if (!text)
        return;
    if (place.last < 0)
        place.last = add_heading(edit, section, argument);
    g_ptr_array_insert(edit->lines, place.entry >= 0 ? place.entry : place.last + 1, text);
}

static bool put_settings(Edit *edit, const char *argument, const SettingValue *values, gsize count,
                         GError **error)
{
    for (gsize i = 0; i < count; i++) {
        const SettingInfo *info = setting_info(values[i].setting);
        const char *value = values[i].value;
        char *text = value ? format_entry(info->name, value, info->type, error) : NULL;
        if (value && !text)
            return false;
        put_line(edit, info->section, argument, info->name, text);
    }
    return true;
}

static Edit *edit_new_server(const char *name, const SettingValue *values, gsize count,
                             GError **error)
{
    g_autoptr(Edit) edit = server_name_check(name, error) ? edit_begin(error) : NULL;
    if (!edit)
        return NULL;
    if (find(edit, SECTION_SERVER, name, NULL).last >= 0) {
        fail(error, ERROR_USAGE,
             _("there is already a server named '%s'; change it with 'tidings server set'"), name);
        return NULL;
    }
    return put_settings(edit, name, values, count, error) ? g_steal_pointer(&edit) : NULL;
}

bool config_add_server(const char *name, const SettingValue *values, gsize count, GError **error)
{
    g_autoptr(Edit) edit = edit_new_server(name, values, count, error);
    return edit && edit_commit(edit, error);
}

Config *config_preview_server(const char *name, const SettingValue *values, gsize count,
                              GError **error)
{
    g_autoptr(Edit) edit = edit_new_server(name, values, count, error);
    return edit ? edit_result(edit, error) : NULL;
}

static Edit *edit_server(const char *name, GError **error)
{
    g_autoptr(Edit) edit = edit_begin(error);
    if (!edit || find(edit, SECTION_SERVER, name, NULL).last >= 0)
        return g_steal_pointer(&edit);
    fail(error, ERROR_NOT_FOUND, _("%s has no server named '%s'"), config_path(), name);
    return NULL;
}

bool config_remove_server(const char *name, GError **error)
{
    g_autoptr(Edit) edit = edit_server(name, error);
    if (!edit)
        return false;
    bool inside = false;
    for (guint i = 0; i < edit->lines->len;) {
        g_auto(Line) line = {0};
        line_parse(edit->lines->pdata[i], &line, NULL);
        if (line.kind == INI_HEADING)
            inside = line_opens(&line, SECTION_SERVER, name);
        if (inside && line.kind != INI_REMARK)
            g_ptr_array_remove_index(edit->lines, i);
        else
            i++;
    }
    return edit_commit(edit, error);
}

bool config_change_server(const char *name, const SettingValue *values, gsize count, GError **error)
{
    g_autoptr(Edit) edit = edit_server(name, error);
    return edit && put_settings(edit, name, values, count, error) && edit_commit(edit, error);
}

bool config_set_server(const char *name, Setting setting, const char *value, GError **error)
{
    return config_change_server(name, &(SettingValue){setting, value}, 1, error);
}

bool config_save_identity(const char *name, const char *address, GError **error)
{
    const SettingValue values[] = {{SETTING_NAME, name}, {SETTING_ADDRESS, address}};
    g_autoptr(Edit) edit = edit_begin(error);
    return edit && put_settings(edit, NULL, values, G_N_ELEMENTS(values), error) &&
           edit_commit(edit, error);
}

bool config_save_search(const char *name, const char *query, GError **error)
{
    g_autoptr(Query) parsed = query ? query_parse(query, error) : NULL;
    g_autofree char *text = parsed ? format_entry(name, query, TYPE_QUERY, error) : NULL;
    g_autoptr(Edit) edit = text || !query ? edit_begin(error) : NULL;
    if (!edit)
        return false;
    put_line(edit, SECTION_SEARCHES, NULL, name, g_steal_pointer(&text));
    return edit_commit(edit, error);
}
