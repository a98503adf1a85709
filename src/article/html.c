#include <libxml/HTMLparser.h>

#include "article/body.h"

static const char *const HIDDEN[] = {"head", "script", "style", NULL};
static const char *const PARAGRAPHS[] = {"p",  "h1", "h2", "h3",  "h4",    "h5",         "h6", "ul",
                                         "ol", "dl", "hr", "pre", "table", "blockquote", NULL};
static const char *const LINES[] = {"div", "li", "tr", "dt", "dd", "center", "address", NULL};

typedef struct {
    GString *text;
    int owed_breaks; /* White space is written only once more text follows. */
    bool owed_space;
    int quote_depth, preformatted;
} Writer;

static void write_text(Writer *writer, Slice words)
{
    GString *text = writer->text;
    bool starts_line = !text->len || writer->owed_breaks;
    for (int i = 0; text->len && i < writer->owed_breaks; i++)
        g_string_append_c(text, '\n');
    for (int i = 0; starts_line && i < writer->quote_depth; i++)
        g_string_append_c(text, '>');
    if (starts_line ? writer->quote_depth : writer->owed_space)
        g_string_append_c(text, ' ');
    slice_append(text, words);
    writer->owed_breaks = 0;
    writer->owed_space = false;
}

static void write_content(Writer *writer, const char *content)
{
    const char *separators = writer->preformatted ? "\r\n" : " \t\r\n";
    while (*content) {
        gsize length = strcspn(content, separators);
        if (length)
            write_text(writer, slice_new(content, length));
        else if (writer->preformatted)
            writer->owed_breaks += *content == '\n';
        else
            writer->owed_space = true;
        content += MAX(length, 1);
    }
}

/* Shows a link's target or an image's description, unless the text has just said it. */
static void write_attribute(Writer *writer, xmlNode *node, const char *name, const char *format)
{
    char *value = (char *)xmlGetProp(node, (const xmlChar *)name);
    gsize length = value ? strlen(value) : 0;
    GString *text = writer->text;
    if (length && *value != '#' &&
        (length > text->len || strcmp(text->str + text->len - length, value) != 0)) {
        g_autofree char *shown = g_strdup_printf(format, value);
        write_content(writer, shown);
    }
    xmlFree(value);
}

/* The step is 1 on the way into an element, and -1 on the way out. */
static void pass_element(Writer *writer, xmlNode *node, int step)
{
    const char *name = (const char *)node->name;
    if (g_strv_contains(PARAGRAPHS, name))
        writer->owed_breaks = MAX(writer->owed_breaks, 2);
    else if (g_strv_contains(LINES, name))
        writer->owed_breaks = MAX(writer->owed_breaks, 1);

    if (g_str_equal(name, "blockquote"))
        writer->quote_depth += step;
    else if (g_str_equal(name, "pre"))
        writer->preformatted += step;
    else if (g_str_equal(name, "td") || g_str_equal(name, "th"))
        writer->owed_space = true;
    else if (step > 0 && g_str_equal(name, "br"))
        writer->owed_breaks++;
    else if (step > 0 && g_str_equal(name, "li"))
        write_content(writer, "* ");
    else if (step > 0 && g_str_equal(name, "img"))
        write_attribute(writer, node, "alt", "[%s]");
    else if (step < 0 && g_str_equal(name, "a"))
        write_attribute(writer, node, "href", " <%s>");
}

static void pass_node(Writer *writer, xmlNode *node, int step)
{
    if (node->type == XML_ELEMENT_NODE)
        pass_element(writer, node, step);
    else if (node->type == XML_TEXT_NODE && node->content && step > 0)
        write_content(writer, (const char *)node->content);
}

static void write_document(Writer *writer, xmlDoc *document)
{
    for (xmlNode *node = document->children; node;) {
        pass_node(writer, node, 1);
        if (node->type == XML_ELEMENT_NODE && node->children &&
            !g_strv_contains(HIDDEN, (const char *)node->name)) {
            node = node->children;
            continue;
        }
        pass_node(writer, node, -1);
        while (!node->next && node->parent && node->parent->type == XML_ELEMENT_NODE) {
            node = node->parent;
            pass_node(writer, node, -1);
        }
        node = node->next;
    }
}

static void *start_libxml(void *unused)
{
    xmlInitParser();
    return unused;
}

char *html_to_text(const char *html)
{
    static GOnce once = G_ONCE_INIT;
    gsize length = strlen(html);
    if (length > HUGE_BYTES)
        return NULL;
    g_once(&once, start_libxml, NULL);

    htmlParserCtxt *parser = htmlNewParserCtxt();
    xmlDoc *document =
        htmlCtxtReadMemory(parser, html, (int)length, NULL, "UTF-8",
                           HTML_PARSE_RECOVER | HTML_PARSE_NONET | HTML_PARSE_NOERROR |
                               HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC);
    const xmlError *fault = xmlCtxtGetLastError(parser);
    bool complete = document && !(fault && fault->level == XML_ERR_FATAL);
    Writer writer = {.text = g_string_new(NULL)};
    if (complete)
        write_document(&writer, document);
    xmlFreeDoc(document);
    htmlFreeParserCtxt(parser);
    return g_string_free(writer.text, !complete);
}
