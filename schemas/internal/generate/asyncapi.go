package main

import (
	"maps"
	"reflect"
	"slices"

	"github.com/labelwire/labelwire/topics"
)

const asyncAPIFile = "asyncapi.json"

// channel is a public topic.
type channel struct {
	name string
	// payload is nil where the value is whatever was received.
	payload reflect.Type
	// incoming is set where other programs write and labelwire reads.
	incoming              bool
	headers, key, summary string
}

func publish[T any](topic topics.Topic[T], key, summary string) channel {
	return channel{name: topic.Name(), payload: reflect.TypeFor[T](), headers: "CloudEvent", key: key, summary: summary}
}

func accept[T any](topic topics.Topic[T], summary string) channel {
	return channel{name: topic.Name(), payload: reflect.TypeFor[T](), incoming: true, headers: "OptionalCloudEvent", key: "Any, or none.", summary: summary}
}

var channels = []channel{
	accept(topics.QueryRequested, "A question. Its answer comes on query.replied, with the same ref."),
	publish(topics.QueryReplied, "The answer's id.", "Every answer, whatever its status."),
	publish(topics.AnswerValidated, "The first set id.", "The answers that hold quotes."),
	publish(topics.AnswerRevised, "The first set id.", "An answer's state has changed. Keep the highest revision of each answer."),
	publish(topics.LabelChanged, "The set id.", "A label has changed, or was added, removed or replaced."),
	{name: topics.DeadLetter.Name(), headers: "DeadLetter", key: "As received.", summary: "A record that a stage could not use, as it was received."},
}

func ref(path string) object { return object{"$ref": path} }

func asyncAPI() object {
	described, operations := object{}, object{}
	for _, c := range channels {
		described[c.name] = object{
			"address":     "{prefix}" + c.name,
			"description": c.summary,
			"parameters":  object{"prefix": object{"default": topics.DefaultPrefix, "description": "Set by the operator."}},
			"messages":    object{"event": c.message()},
		}
		action := "send"
		if c.incoming {
			action = "receive"
		}
		operation := object{"action": action, "channel": ref("#/channels/" + c.name)}
		if c.name == topics.QueryRequested.Name() {
			operation["reply"] = object{"channel": ref("#/channels/" + topics.QueryReplied.Name())}
		}
		operations[action+"."+c.name] = operation
	}
	return object{
		"asyncapi": "3.0.0",
		"info": object{
			"title": "labelwire", "version": "1",
			"description": "Delivery is at least once, and order holds only within one topic and key. " +
				"Later releases add fields, and rename or remove none.",
		},
		"defaultContentType": "application/json",
		"channels":           described,
		"operations":         operations,
		"components":         object{"schemas": headerSchemas()},
	}
}

func (c channel) message() object {
	message := object{
		"name":     c.name,
		"headers":  ref("#/components/schemas/" + c.headers),
		"bindings": object{"kafka": object{"key": object{"type": "string", "description": c.key}}},
	}
	if c.payload == nil {
		message["contentType"] = "application/octet-stream"
		return message
	}
	message["payload"] = ref("./" + schemaFile(c.payload))
	message["correlationId"] = object{"location": "$message.header#/ce_correlationid"}
	return message
}

func headerSchemas() object {
	text := func(description string) object { return object{"type": "string", "description": description} }
	cloudEvent := object{
		"ce_specversion":   object{"type": "string", "enum": []string{"1.0"}},
		"ce_id":            text("The same on each delivery of an event."),
		"ce_source":        text("/labelwire"),
		"ce_type":          text("labelwire. and the topic's name. On label.changed, it also tells new, removed and replaced labels apart."),
		"ce_time":          object{"type": "string", "format": "date-time"},
		"ce_correlationid": text("Shared by the events that one question or one label version causes."),
		"content-type":     object{"type": "string", "enum": []string{"application/json"}},
		"traceparent":      object{"type": "string", "pattern": "^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$"},
	}
	return object{
		"CloudEvent": allRequired(cloudEvent),
		"OptionalCloudEvent": object{"type": "object", "properties": object{
			"ce_id":            text("With ce_source, makes a repeated request count once."),
			"ce_source":        text("Names the sender. /labelwire is reserved."),
			"ce_correlationid": text("Returned in the reply's headers."),
			"traceparent":      text("The reply carries on this trace."),
		}},
		"DeadLetter": allRequired(object{
			"__connect.errors.topic":             text("Where the record was."),
			"__connect.errors.partition":         text("Its partition."),
			"__connect.errors.offset":            text("Its offset."),
			"__connect.errors.connector.name":    text("labelwire"),
			"__connect.errors.stage":             text("The stage that could not use it."),
			"__connect.errors.exception.message": text("Why."),
		}),
	}
}

func allRequired(properties object) object {
	return object{"type": "object", "properties": properties, "required": slices.Sorted(maps.Keys(properties))}
}
