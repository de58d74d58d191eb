#!/bin/sh
# Asks a question over Kafka, and prints its answer. Needs kcat and jq.
#
#   examples/ask-with-kcat.sh 'What are the contraindications of Veltrazor?'
set -eu
broker=${BROKER:-127.0.0.1:9092}
prefix=${PREFIX:-labelwire.}
ref="kcat-$$-$(date +%s)"

jq -cn --arg question "$1" --arg ref "$ref" '{$question, $ref}' |
	kcat -P -b "$broker" -t "${prefix}query.requested"

# Replies to everyone share one topic, so read the latest of each partition until ours is among them.
for _ in $(seq 60); do
	answer=$(kcat -C -b "$broker" -t "${prefix}query.replied" -o -1000 -e -q |
		jq -c --arg ref "$ref" 'select(.ref == $ref)' | head -n 1)
	if [ -n "$answer" ]; then
		printf '%s\n' "$answer"
		exit 0
	fi
	sleep 1
done
echo "no reply with the ref $ref came" >&2
exit 1
