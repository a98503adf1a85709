libtidings_a_SOURCES += \
	include/tidings/sync.h \
	src/sync/backlog.c \
	src/sync/backlog.h \
	src/sync/bodies.c \
	src/sync/bodies.h \
	src/sync/catalog.c \
	src/sync/checkpoints.c \
	src/sync/compare.c \
	src/sync/delivery.c \
	src/sync/delivery.h \
	src/sync/discovery.c \
	src/sync/discovery.h \
	src/sync/engine.h \
	src/sync/events.c \
	src/sync/events.h \
	src/sync/fetch.c \
	src/sync/fetch.h \
	src/sync/fetch_requests.c \
	src/sync/floors.c \
	src/sync/holes.c \
	src/sync/intake.c \
	src/sync/intake.h \
	src/sync/job.c \
	src/sync/lookup.c \
	src/sync/newnews.c \
	src/sync/newnews.h \
	src/sync/numbers.c \
	src/sync/numbers.h \
	src/sync/opening.c \
	src/sync/outbox.c \
	src/sync/outbox.h \
	src/sync/patterns.c \
	src/sync/patterns.h \
	src/sync/pipeline.c \
	src/sync/pipeline.h \
	src/sync/poll.c \
	src/sync/pool.c \
	src/sync/posting.c \
	src/sync/posting.h \
	src/sync/probe.c \
	src/sync/remote.c \
	src/sync/remote.h \
	src/sync/rows.c \
	src/sync/rows.h \
	src/sync/send.c \
	src/sync/strays.c \
	src/sync/sharing.c \
	src/sync/sharing.h \
	src/sync/survey.c \
	src/sync/survey.h \
	src/sync/sync.c \
	src/sync/task.c \
	src/sync/visit.c \
	src/sync/visit.h \
	src/sync/wishes.c \
	src/sync/wishes.h \
	src/sync/writer.c \
	src/sync/writer.h

check_PROGRAMS += \
	tests/unit/test_interruptions \
	tests/unit/test_numbers \
	tests/unit/test_simulation
sync_rig = \
	tests/unit/model_server.c \
	tests/unit/model_server.h \
	tests/unit/sync_rig.c \
	tests/unit/sync_rig.h
tests_unit_test_interruptions_SOURCES = tests/unit/test_interruptions.c $(sync_rig)
tests_unit_test_simulation_SOURCES = tests/unit/test_simulation.c $(sync_rig)
