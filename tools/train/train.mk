.PHONY: train train-tagger

train: train-tagger ## train the models again; needs Python 3

# The benchmarks' environment has PyTorch and Transformers.
train-tagger: setup $(PEER)/requirements.txt ## train the question tagger again, on tools/train/tagger/questions
	$(PEER)/bin/python tools/train/tagger/train.py $(CACHE)/models/sentence-transformers--all-MiniLM-L6-v2 internal/ask/tagger
