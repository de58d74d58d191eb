# ROWS is a regular expression over the rows' names. `PEER=` leaves out the peer.
ROWS       ?= .
PEER       ?= $(CACHE)/bench-peer
BENCHFLAGS ?=

.PHONY: bench bench-tiny

bench: setup kafka $(if $(PEER),$(PEER)/requirements.txt) ## measure labelwire beside Haystack; see docs/benchmarks.md
	cd bench && go test -run '^$$' -bench 'Rows/($(ROWS))' -benchtime 1x -timeout 0 \
		-labelwire ../bin/labelwire -out ../bin/bench.md -python '$(if $(PEER),$(abspath $(PEER))/bin/python)' $(BENCHFLAGS)

bench-tiny: override BENCHFLAGS += -size tiny
bench-tiny: bench ## run each benchmark on a few invented labels, to see that it works

# conda-forge has PyTorch without CUDA, which is gigabytes smaller.
$(PEER)/requirements.txt: bench/peer/requirements.txt
	if [ -x $(PEER)/bin/python ]; then :; \
	elif command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(PEER) -c conda-forge python=3.11 pip "pytorch=$$(sed -n 's/^torch==//p' $<)=cpu_mkl*"; \
	else python3 -m venv $(PEER); fi
	cmp -s $< $@ || $(PEER)/bin/python -m pip install -q -r $<
	cp $< $@
