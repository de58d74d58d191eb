.PHONY: train train-tagger train-reranker train-cases train-news

train: train-tagger train-reranker train-cases train-news ## train the models again; needs Python 3

# The benchmarks' environment has PyTorch and Transformers.
train-tagger: setup $(PEER)/requirements.txt ## train the question tagger again, on tools/train/tagger/questions
	$(PEER)/bin/python tools/train/tagger/train.py $(CACHE)/models/sentence-transformers--all-MiniLM-L6-v2 internal/ask/tagger

TRAIN_LABELS ?= ../shared/data/spl/labels ../shared/data/spl/release.zip ../shared/data/history/labels.zip
EXAMPLES      = $(CACHE)/reranker-examples.jsonl
RERANKER      = go run ./tools/train/reranker -memo $(CACHE)/reranker-memo.gob

train-reranker: setup $(PEER)/requirements.txt ## train the reranker again, and calibrate its confidence
	$(RERANKER) shortlist $(TRAIN_LABELS)
	$(RERANKER) -out $(EXAMPLES) export $(TRAIN_LABELS)
	PYTHONPATH=tools/train $(PEER)/bin/python tools/train/reranker/train.py $(CACHE)/models/cross-encoder--ms-marco-MiniLM-L6-v2 $(EXAMPLES) internal/semantic/model
	$(RERANKER) -base calibrate $(TRAIN_LABELS)
	$(RERANKER) calibrate $(TRAIN_LABELS)
	$(RERANKER) score $(TRAIN_LABELS)

train-cases: setup $(PEER)/requirements.txt ## train the NG12 assistant's tagger again, on tools/train/cases/messages
	PYTHONPATH=tools/train $(PEER)/bin/python tools/train/cases/train.py $(CACHE)/models/sentence-transformers--all-MiniLM-L6-v2 .

train-news: ## fit the weights that choose a change's headlines again, to tools/train/news/steps.jsonl
	go run ./tools/train/news fit ../shared/data/history/labels.zip
