#include "columns.h"

#include "format.h"
#include "tidings/layout.h"
#include "tidings/ui.h"

#define DEFAULT_COLUMNS "flags state subject group author date lines"

enum {
    NARROWEST_SUBJECT = 36,
    WIDEST_COLUMN = 200,
    WIDE_LIST = 110,
    LEGEND_GAP = 2,
    FOLD_COLUMN = 6
};

/* What a row is drawn from. */
typedef struct {
    const ListRow *row;
    const Tree *tree;
    const TreeRow *node;
    const ArticleInfo *info;
    bool folded;
    bool blank; /* Missing or hidden: it only holds the tree together. */
} Cells;

static const struct {
    const char *name;
    Style style;
} states[] = {
    [STATE_MISSING] = {NULL, STYLE_FAINT},
    /* TRANSLATORS: the four states of an article, side by side in a legend. Keep them short. */
    [STATE_LISTED] = {N_("listed"), STYLE_FAINT},
    [STATE_MARKED] = {N_("marked"), STYLE_MARKED},
    [STATE_FETCHED] = {N_("fetched"), STYLE_FETCHED},
    [STATE_UNAVAILABLE] = {N_("unavailable"), STYLE_UNAVAILABLE},
};

int legend_width(void)
{
    int width = 0;
    for (int state = STATE_LISTED; state <= STATE_UNAVAILABLE; state++)
        width += 2 + cells_width(_(states[state].name), -1) + (state > STATE_LISTED) * LEGEND_GAP;
    return width;
}

void legend_draw(Pen *pen)
{
    for (int state = STATE_LISTED; state <= STATE_UNAVAILABLE; state++) {
        pen_skip(pen, (state > STATE_LISTED) * LEGEND_GAP);
        pen_text(pen, states[state].style, glyph(GLYPH_MISSING + state));
        pen_printf(pen, STYLE_FAINT, " %s", _(states[state].name));
    }
}

static bool is_unread(const Cells *cells)
{
    return cells->folded ? cells->tree->totals.unread > 0
                         : !cells->blank && !cells->info->status.read;
}

static void draw_flags(const Cells *cells, Pen *pen)
{
    ArticleStatus status = cells->info->status;
    bool tagged = g_hash_table_contains(cells->row->tags, ID_KEY(cells->node->id));
    bool starred = cells->folded ? cells->tree->totals.starred > 0 : status.starred;
    bool is_new = cells->folded ? cells->tree->totals.fresh > 0 : status.is_new;
    const char *star = starred ? glyph(GLYPH_STAR) : " ";
    pen_text(pen, STYLE_TAG, tagged ? "#" : star);
    if (status.hidden && !cells->folded)
        pen_text(pen, STYLE_UNAVAILABLE, "K");
    else if (is_unread(cells))
        pen_text(pen, is_new ? STYLE_NEW : STYLE_UNREAD, is_new ? "N" : "U");
}

static void draw_state(const Cells *cells, Pen *pen)
{
    const TreeTotals *totals = &cells->tree->totals;
    ArticleState state = cells->info->status.state;
    if (cells->folded && !totals->marked && totals->fetched && totals->fetched < totals->articles) {
        pen_text(pen, STYLE_FETCHED, glyph(GLYPH_PARTLY_FETCHED));
        return;
    }
    if (cells->folded && (totals->marked || totals->fetched))
        state = totals->marked ? STATE_MARKED : STATE_FETCHED;
    else if (cells->folded)
        state = totals->unavailable ? STATE_UNAVAILABLE : STATE_LISTED;
    pen_text(pen, states[state].style, glyph(GLYPH_MISSING + state));
}

static const ArticleInfo *info_of(const ListRow *row, const TreeRow *node)
{
    const Reader *reader = row->list->reader;
    return info_cache_get(reader->infos, reader->store, node->id);
}

/* A missing article borrows the subject of its first answer. */
static char *subject_of_row(const Cells *cells, int row)
{
    int listed = tree_first_listed(cells->tree, row);
    const ArticleInfo *info = info_of(cells->row, tree_row(cells->tree, listed));
    if (!info || info->status.state == STATE_MISSING)
        return g_strdup("");
    g_autofree char *subject = format_header(cells->row->charset, info->raw_subject, info->subject);
    return g_strdup(listed == row ? subject : subject_base(subject));
}

/* A tree too deep for the column starts again at the left, behind the number of levels left out. */
static void draw_branches(const Cells *cells, Pen *pen)
{
    int band = CLAMP(pen_room(pen) / 4, 1, WIDEST_COLUMN / 4), depth = cells->node->depth;
    int levels = (depth - 1) % band + 1;
    if (depth > levels)
        pen_printf(pen, STYLE_FAINT, "+%d ", depth - levels);
    g_autoptr(GString) lines = g_string_new("");
    const TreeRow *ancestor = cells->node;
    for (int level = 1; level < levels; level++) {
        ancestor = tree_row(cells->tree, ancestor->parent);
        g_string_prepend(g_string_prepend_c(lines, ' '),
                         ancestor->last_child ? " " : glyph(GLYPH_VERTICAL));
    }
    pen_printf(pen, STYLE_TREE, "%s%s%s%s ", lines->str,
               glyph(cells->node->last_child ? GLYPH_LAST_BRANCH : GLYPH_BRANCH),
               glyph(GLYPH_HORIZONTAL), glyph(GLYPH_ARROW));
}

static void draw_fold_count(const TreeTotals *totals, Pen *pen)
{
    if (totals->unread > 0 && totals->unread < totals->articles)
        pen_printf(pen, STYLE_TREE, "%s %d/%d ", glyph(GLYPH_FOLDED), totals->unread,
                   totals->articles);
    else
        pen_printf(pen, STYLE_TREE, "%s %d ", glyph(GLYPH_FOLDED), totals->articles);
}

static void draw_score(const Cells *cells, Pen *pen)
{
    int score = cells->info->status.score;
    g_autofree char *text = g_strdup_printf(" %+d", score);
    if (score != 0 && !cells->blank)
        pen_text_right(pen, score > 0 ? STYLE_WATCHED : STYLE_UNAVAILABLE, text);
}

static bool is_unnamed(const TreeRow *row)
{
    return row->status.state == STATE_MISSING && row->parent != NO_PARENT;
}

static void draw_subject(const Cells *cells, Pen *pen)
{
    Place place = cells->row->place;
    Style style = cells->info->status.score > 0 ? STYLE_WATCHED : STYLE_UNREAD;
    if (!is_unread(cells))
        style = STYLE_READ;
    /* Where all are folded, the counts form a column, so that the subjects line up. */
    int margin = pen->x + (cells->row->list->all_folded ? FOLD_COLUMN : 0);
    if (cells->folded)
        draw_fold_count(&cells->tree->totals, pen);
    pen_skip(pen, margin - pen->x);
    if (place.row == 0 && g_array_index(cells->row->list->entries, ListEntry, place.entry).guessed)
        pen_printf(pen, STYLE_TREE, "%s ", glyph(GLYPH_GUESS));
    draw_score(cells, pen);

    g_autofree char *subject = subject_of_row(cells, place.row);
    if (cells->node->parent == NO_PARENT) {
        pen_text_matching(pen, style, *subject ? subject : _("(no subject)"), cells->row->words);
        return;
    }
    draw_branches(cells, pen);
    /* Below the top, a change of subject belongs to an article that is known to have made it. */
    if (is_unnamed(cells->node) && !cells->row->topmost)
        return;
    int named = cells->node->parent;
    while (is_unnamed(tree_row(cells->tree, named)))
        named = tree_row(cells->tree, named)->parent;
    g_autofree char *above = subject_of_row(cells, named);
    if (!g_str_equal(subject_base(subject), subject_base(above)))
        pen_text_matching(pen, style, subject_base(subject), cells->row->words);
    else if (cells->row->topmost)
        pen_text(pen, STYLE_READ, subject_base(subject));
}

static void draw_author(const Cells *cells, Pen *pen)
{
    if (cells->blank) {
        /* TRANSLATORS: in place of an author's name; 17 cells at most. */
        pen_text(pen, STYLE_FAINT, cells->info->status.hidden ? _("(hidden)") : _("(not listed)"));
        return;
    }
    g_autofree char *author =
        format_header(cells->row->charset, cells->info->raw_author, cells->info->author);
    g_autofree char *name = author_name(author);
    Style style = is_unread(cells) ? STYLE_AUTHOR : STYLE_READ;
    pen_text_matching(pen, cells->info->status.mine ? STYLE_MINE : style, name, cells->row->words);
}

static void draw_date(const Cells *cells, Pen *pen)
{
    g_autofree char *date = format_date(cells->info->date);
    pen_text_right(pen, STYLE_DATE, date);
}

static void draw_number(int64_t number, Pen *pen)
{
    g_autofree char *text = format_count(number);
    pen_text_right(pen, STYLE_DATE, number > 0 ? text : "");
}

static void draw_lines(const Cells *cells, Pen *pen)
{
    draw_number(cells->info->lines, pen);
}

static void draw_bytes(const Cells *cells, Pen *pen)
{
    draw_number(cells->info->bytes, pen);
}

static void draw_group(const Cells *cells, Pen *pen)
{
    if (cells->info->groups[0])
        pen_text(pen, STYLE_FAINT, cells->info->groups[0]);
}

typedef struct {
    UiItem about;
    void (*draw)(const Cells *cells, Pen *pen);
    int width, wide_width; /* 0 takes the rest, or what a date needs. */
    int need;              /* In a narrow pane, the lowest go first. */
    bool for_blanks;
} ColumnKind;

enum { MOST_NEEDED = 6 };

static const ColumnKind kinds[] = {
    {{"flags", N_("# tagged or a star, then N new, U unread or K killed"), NULL},
     draw_flags,
     2,
     2,
     6,
     true},
    {{"state", N_("Listed, marked, fetched or unavailable"), NULL}, draw_state, 1, 1, 6, true},
    {{"subject", N_("The tree, the subject where it changes, and any score"), NULL},
     draw_subject,
     0,
     0,
     6,
     true},
    {{"group", N_("The first group, in a search of all groups"), NULL},
     draw_group,
     16,
     26,
     2,
     false},
    {{"author", N_("The author's name"), NULL}, draw_author, 17, 24, 4, true},
    {{"date", N_("The time or day of writing"), NULL}, draw_date, 0, 0, 3, false},
    {{"lines", N_("The number of lines"), NULL}, draw_lines, 4, 4, 1, false},
    {{"bytes", N_("The size in bytes"), NULL}, draw_bytes, 4, 4, 1, false},
};

typedef struct {
    const ColumnKind *kind;
    int width; /* The user's, or 0. */
} Column;

const UiItem *ui_column(guint index)
{
    return index < G_N_ELEMENTS(kinds) ? &kinds[index].about : NULL;
}

/* NAME or NAME:WIDTH */
static bool parse_column(const char *word, Column *column)
{
    g_auto(GStrv) parts = g_strsplit(word, ":", 2);
    guint64 width = 0;
    if (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, 1, WIDEST_COLUMN, &width, NULL))
        return false;
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        *column = (Column){&kinds[i], (int)width};
        if (g_ascii_strcasecmp(parts[0], kinds[i].about.name) == 0)
            return true;
    }
    return false;
}

GArray *columns_load(const Config *config, GError **error)
{
    const char *text = config_text(config, SETTING_COLUMNS);
    g_auto(GStrv) words = g_strsplit_set(text ? text : DEFAULT_COLUMNS, " \t,", -1);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    for (char **word = words; *word; word++) {
        Column column;
        if (!**word)
            continue;
        if (!parse_column(*word, &column)) {
            config_fail(error, config_line(config, SETTING_COLUMNS),
                        _("\"%s\" is no column; write NAME or NAME:WIDTH, with names such as %s"),
                        *word, DEFAULT_COLUMNS);
            return NULL;
        }
        g_array_append_val(columns, column);
    }
    return g_steal_pointer(&columns);
}

static bool is_shown(const Column *column, const Cells *cells, int least_need)
{
    return column->kind->need >= least_need &&
           (column->kind->draw != draw_group || !cells->row->list->selection.group);
}

static int width_of(const Column *column, int room)
{
    if (column->width)
        return column->width;
    if (column->kind->draw == draw_date)
        return format_date_width();
    return room >= WIDE_LIST ? column->kind->wide_width : column->kind->width;
}

/* What is left for the subject. */
static int spare_room(const GArray *columns, const Cells *cells, int room, int least_need)
{
    int spare = room;
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = &g_array_index(columns, Column, i);
        if (is_shown(column, cells, least_need))
            spare -= width_of(column, room) + 1;
    }
    return spare;
}

static void draw_cells(const GArray *columns, const Cells *cells, Pen *pen)
{
    int room = pen_room(pen), least_need = 0;
    while (least_need < MOST_NEEDED &&
           spare_room(columns, cells, room, least_need) < NARROWEST_SUBJECT)
        least_need++;
    int spare = spare_room(columns, cells, room, least_need);
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = &g_array_index(columns, Column, i);
        if (!is_shown(column, cells, least_need))
            continue;
        Pen part = pen_take(pen, width_of(column, room) ? width_of(column, room) : spare);
        if (column->kind->for_blanks || !cells->blank)
            column->kind->draw(cells, &part);
        pen_skip(pen, 1);
    }
}

void columns_draw(const GArray *columns, const ListRow *row, Pen *pen)
{
    ThreadList *list = row->list;
    const Tree *tree = thread_list_tree(list, row->place.entry);
    const TreeRow *node = tree_row(tree, row->place.row);
    bool folded = thread_list_is_folded(list, row->place.entry);
    /* A folded thread whose start is missing goes by its first answer. */
    const TreeRow *shown = folded ? tree_row(tree, tree_first_listed(tree, 0)) : node;
    const ArticleInfo *info = info_of(row, shown);
    if (!info)
        return;
    Cells cells = {row,
                   tree,
                   node,
                   info,
                   folded,
                   info->status.state == STATE_MISSING ||
                       (info->status.hidden && !list->selection.with_hidden)};
    draw_cells(columns, &cells, pen);
}
