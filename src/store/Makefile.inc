libtidings_a_SOURCES += \
	include/tidings/articles.h \
	include/tidings/catalog.h \
	include/tidings/coverage.h \
	include/tidings/expiry.h \
	include/tidings/listing.h \
	include/tidings/marks.h \
	include/tidings/observation.h \
	include/tidings/outbox.h \
	include/tidings/query.h \
	include/tidings/read_ranges.h \
	include/tidings/rules.h \
	include/tidings/store.h \
	include/tidings/subscriptions.h \
	include/tidings/threads.h \
	include/tidings/transfer.h \
	src/store/articles.c \
	src/store/batch.c \
	src/store/bodies.c \
	src/store/catalog.c \
	src/store/coverage.c \
	src/store/db.c \
	src/store/db.h \
	src/store/db_append.c \
	src/store/db_file.c \
	src/store/drafts.c \
	src/store/expiry.c \
	src/store/filings.c \
	src/store/functions.c \
	src/store/groups.c \
	src/store/hits.c \
	src/store/id_filter.c \
	src/store/id_index.c \
	src/store/index.c \
	src/store/index_feed.c \
	src/store/internal.h \
	src/store/journal.c \
	src/store/marks.c \
	src/store/match.c \
	src/store/match.h \
	src/store/observation.c \
	src/store/outbox.c \
	src/store/posts.h \
	src/store/query.c \
	src/store/queue.c \
	src/store/read_ranges.c \
	src/store/rebuild.c \
	src/store/recoding.c \
	src/store/rescoring.c \
	src/store/rules.c \
	src/store/scorer.c \
	src/store/scorer.h \
	src/store/sightings.c \
	src/store/status.c \
	src/store/store.c \
	src/store/subscriptions.c \
	src/store/tally.c \
	src/store/terms.c \
	src/store/text_match.c \
	src/store/thread_list.c \
	src/store/threading.c \
	src/store/times.c \
	src/store/tokenizer.c \
	src/store/transfer.c \
	src/store/transfer_marks.c \
	src/store/transfer_newsrc.c \
	src/store/tree.c \
	src/store/verify.c

# Each file's schema is compiled in as one string, without its remarks.
news_schema = src/store/news.sql src/store/coverage.sql
user_schema = src/store/user.sql src/store/outbox.sql
index_schema = src/store/index.sql
schema_headers = src/store/news.sql.h src/store/user.sql.h src/store/index.sql.h
embed_schema = $(MKDIR_P) src/store && \
	(echo "static const char `basename $@ .sql.h`_sql[] =" && cd $(srcdir) && \
	sed -e 's/--.*//' -e 's/^ */"/' -e 's/ *$$/ "/' $$files && echo ';') >$@

src/store/news.sql.h: $(news_schema)
	@files='$(news_schema)'; $(embed_schema)
src/store/user.sql.h: $(user_schema)
	@files='$(user_schema)'; $(embed_schema)
src/store/index.sql.h: $(index_schema)
	@files='$(index_schema)'; $(embed_schema)

BUILT_SOURCES += $(schema_headers)
CLEANFILES += $(schema_headers)
EXTRA_DIST += $(news_schema) $(user_schema) $(index_schema)

check_PROGRAMS += \
	tests/unit/test_id_index \
	tests/unit/test_marks \
	tests/unit/test_outbox \
	tests/unit/test_query \
	tests/unit/test_scores \
	tests/unit/test_store \
	tests/unit/test_threads
EXTRA_DIST += tests/unit/scratch_store.h
