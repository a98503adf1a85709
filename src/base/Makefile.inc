libtidings_a_SOURCES += \
	include/tidings/error.h \
	include/tidings/files.h \
	include/tidings/i18n.h \
	include/tidings/limits.h \
	include/tidings/lock.h \
	include/tidings/names.h \
	include/tidings/priority.h \
	include/tidings/ranges.h \
	include/tidings/spool.h \
	include/tidings/text.h \
	src/base/error.c \
	src/base/files.c \
	src/base/names.c \
	src/base/priority.c \
	src/base/ranges.c \
	src/base/spool.c \
	src/base/text.c

check_PROGRAMS += \
	tests/unit/test_files \
	tests/unit/test_names \
	tests/unit/test_priority \
	tests/unit/test_ranges \
	tests/unit/test_spool \
	tests/unit/test_text
