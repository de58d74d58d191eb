package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/qdrant/go-client/qdrant"
	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/schemas"
)

type labelSet struct {
	SetID    string `json:"set_id"`
	Current  int    `json:"current_version"`
	Versions []int  `json:"versions"`
}

// outcome is what a run left behind, in labelwire and with its subscribers.
type outcome struct {
	Sets []labelSet
	// Changes holds the category of each listed change, and Points counts those in Qdrant of each set and version.
	Changes map[string]string
	Points  map[string]int

	// Answers holds every answer by its id, successors too. Steps counts its audit records by kind.
	Answers map[string]schemas.Answer
	Steps   map[string]map[string]int
	// Topics holds the records of the public topics, and Hooks the bodies that the receiver got.
	Topics map[string][]kafka.Message
	Hooks  map[string][]string
	Dead   []string
	Trail  audit.TrailCheck

	// LastRecall is when an answer was last revised. LongestOutdated is the most seconds from a version to a revision that it caused.
	LastRecall      time.Time
	LongestOutdated float64
}

func (r *run) readSets(ctx context.Context) (sets []labelSet, err error) {
	return sets, apiclient.Each(ctx, r.api, "/labels", nil, func(set labelSet) error { sets = append(sets, set); return nil })
}

// freshQuotes asks a question of one version, which leaves no live answer.
func (r *run) freshQuotes(ctx context.Context, question string, version int) ([]string, error) {
	var answer schemas.Answer
	err := r.api.Post(ctx, "/questions", schemas.Request{Question: question, Version: version}, &answer)
	return quotesOf(answer), err
}

func quotesOf(answer schemas.Answer) (texts []string) {
	for _, quote := range answer.Quotes {
		texts = append(texts, quote.Text)
	}
	return texts
}

// observe fails unless all work is done.
func (r *run) observe(ctx context.Context) (o outcome, err error) {
	o = outcome{
		Changes: map[string]string{}, Answers: map[string]schemas.Answer{},
		Steps: map[string]map[string]int{}, Topics: map[string][]kafka.Message{},
	}
	if err := r.sql(ctx, func(conn *pgx.Conn) error { return r.observeStore(ctx, conn, &o) }); err != nil {
		return o, err
	}
	if o.Sets, err = r.readSets(ctx); err != nil {
		return o, err
	}
	err = apiclient.Each(ctx, r.api, "/changes", url.Values{"event": {schemas.EventChanged}}, func(c schemas.Change) error {
		o.Changes[c.ID] = c.Category
		return nil
	})
	if err != nil {
		return o, err
	}
	for _, topic := range []string{"label.changed", "answer.revised", "query.replied"} {
		if o.Topics[topic], err = r.read(ctx, topic); err != nil {
			return o, err
		}
	}
	r.mu.Lock()
	o.Hooks = maps.Clone(r.hooks)
	r.mu.Unlock()
	o.Points = r.observeIndex(ctx)
	return o, r.api.Get(ctx, "/audit/verify", nil, &o.Trail)
}

func (r *run) observeStore(ctx context.Context, conn *pgx.Conn, o *outcome) error {
	if err := r.skipWaits(ctx, conn); err != nil {
		return err
	}
	if waiting, err := backlog(ctx, conn); err != nil || waiting != "" {
		return fmt.Errorf("work is waiting: %s (%v)", waiting, err) //nolint:errorlint // err is often nil
	}
	var body []byte
	var state, successor string
	var revision int
	rows, _ := conn.Query(ctx, `SELECT body, state, revision, superseded_by FROM answers`)
	_, err := pgx.ForEachRow(rows, []any{&body, &state, &revision, &successor}, func() error {
		var a schemas.Answer
		err := json.Unmarshal(body, &a)
		a.State, a.Revision, a.SupersededBy = state, revision, successor
		o.Answers[a.ID], o.Steps[a.ID] = a, map[string]int{}
		return err
	})
	if err != nil {
		return err
	}
	var id, kind string
	rows, _ = conn.Query(ctx, `SELECT subject, body::json->>'kind' FROM audit WHERE subject = ANY($1)`, slices.Collect(maps.Keys(o.Answers)))
	if _, err := pgx.ForEachRow(rows, []any{&id, &kind}, func() error { o.Steps[id][kind]++; return nil }); err != nil {
		return err
	}
	err = conn.QueryRow(ctx, `
		SELECT coalesce(max(created_at), 'epoch'), coalesce(extract(epoch FROM max(created_at - stored_at)), 0)
		FROM revisions LEFT JOIN label_versions ON change_id LIKE set_id || '%\_v' || version`).Scan(&o.LastRecall, &o.LongestOutdated)
	if err != nil {
		return err
	}
	rows, _ = conn.Query(ctx, `SELECT DISTINCT coalesce(substring(encode(value, 'escape') FROM 'poison-\d+$'), stage || ': ' || error || event_id) FROM tasks`)
	o.Dead, err = pgx.CollectRows(rows, pgx.RowTo[string])
	return err
}

// observeIndex counts nothing where there is no collection.
func (r *run) observeIndex(ctx context.Context) map[string]int {
	points := map[string]int{}
	count := func(name string, conditions ...*qdrant.Condition) {
		n, _ := r.qdrant.Count(ctx, &qdrant.CountPoints{CollectionName: r.name, Exact: new(true), Filter: &qdrant.Filter{Must: conditions}})
		points[name] = int(n)
	}
	count("all")
	for _, drug := range drugs {
		count(drug, qdrant.NewMatch("set_id", samples.SetID(drug)), qdrant.NewMatchInt("version", lastVersion))
	}
	return points
}
