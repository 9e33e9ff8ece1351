ROOT := $(abspath ../..)

.PHONY: run clean

run:
	$(MAKE) --no-print-directory -C ../.. .venv/.runtime
	printf '#!/bin/sh\nexec "%s/.venv/bin/gamehall" go-admin "$$@"\n' "$(ROOT)" > $@
	chmod +x $@

clean:
	rm -f run
