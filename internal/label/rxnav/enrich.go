package rxnav

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

const (
	// RxNorm is released monthly. A request that was rejected is tried again sooner.
	refreshAfter = 30 * 24 * time.Hour
	retryAfter   = 24 * time.Hour
	batchSize    = 200
	pause        = 5 * time.Minute
	// Longer lists of ingredients are homeopathic mixtures and allergen panels, which RxNorm does not name.
	mostIngredients = 6
	mostProducts    = 12
)

// Enricher looks up the catalogue's drugs and products in RxNav.
type Enricher struct {
	pool   *pgxpool.Pool
	client *client
	log    *slog.Logger
}

// New returns an enricher for the service at baseURL. With Off it does nothing.
func New(pool *pgxpool.Pool, baseURL string, log *slog.Logger) (*Enricher, error) {
	if baseURL == Off {
		return &Enricher{}, nil
	}
	client, err := newClient(baseURL, pool)
	return &Enricher{pool: pool, client: client, log: log}, err
}

// Run enriches in the background until ctx ends, and outlasts outages.
func (e *Enricher) Run(ctx context.Context) {
	if e.client == nil {
		return
	}
	wait.Repeat(ctx, pause, func() error {
		_, err := e.Once(ctx)
		return err
	}, func(err error) {
		e.log.Warn("RxNorm enrichment is paused; labels are still found by their own names", "error", err, "retry_in", pause)
	})
}

// Once does the lookups that are due, the newest labels' first, and returns how many it finished.
// It stops at an outage or when ctx ends. Finished lookups are kept, and the next call goes on from there.
func (e *Enricher) Once(ctx context.Context) (done int, err error) {
	if e.client == nil {
		return 0, nil
	}
	if _, err := e.pool.Exec(ctx, `DELETE FROM rxnav_replies WHERE fetched_at < now() - $1::interval`, cacheFor); err != nil {
		return 0, err
	}
	for {
		due, err := e.due(ctx)
		if err != nil || len(due) == 0 {
			return done, err
		}
		if err := e.client.ping(ctx); err != nil {
			return done, fmt.Errorf("check --rxnav-url: %w", err)
		}
		for _, job := range due {
			if err := e.do(ctx, job); err != nil {
				return done, fmt.Errorf("look up %s: %w", job.Key, err)
			}
			done++
		}
	}
}

// job is the lookup of a drug, or of one set's products.
type job struct {
	Key         string
	Version     int
	Ingredients []string
	Packages    []string // NDC keys
}

func (e *Enricher) due(ctx context.Context) ([]job, error) {
	return postgres.Rows[job](ctx, e.pool, `
		WITH drugs AS (
			SELECT left('drug:' || drug, 400) AS key, max(id) AS id FROM catalog_entries e
			WHERE NOT EXISTS (SELECT FROM rxnav_lookups WHERE key = left('drug:' || e.drug, 400) AND next_due > now())
			GROUP BY 1 ORDER BY 2 DESC LIMIT $1
		), sets AS (
			SELECT 'set:' || set_id AS key, id FROM catalog_entries e
			WHERE NOT EXISTS (SELECT FROM drugs) AND NOT EXISTS (
				SELECT FROM rxnav_lookups WHERE key = 'set:' || e.set_id AND next_due > now() AND version = (e.entry->>'version')::bigint)
			ORDER BY id DESC LIMIT $1
		)
		SELECT key, (entry->>'version')::bigint, entry->'ingredients', ARRAY(
			SELECT k.key FROM catalog_keys k WHERE k.entry = id AND k.key ~ '^ndc:\d{11}$' ORDER BY 1)
		FROM (TABLE drugs UNION ALL TABLE sets) due JOIN catalog_entries USING (id) ORDER BY id DESC`, batchSize)
}

func (e *Enricher) do(ctx context.Context, j job) error {
	var rxcui string
	var links []drug.Link
	var err error
	if strings.HasPrefix(j.Key, drug.SetKey("")) {
		links, err = e.products(ctx, j)
	} else {
		rxcui, links, err = e.drug(ctx, j)
	}
	if errors.Is(err, errRejected) {
		e.log.Warn("RxNav lookup put off for a day", "key", j.Key, "error", err)
		_, err = e.pool.Exec(ctx, `
			INSERT INTO rxnav_lookups VALUES ($1, '', $2, now() + $3::interval)
			ON CONFLICT (key) DO UPDATE SET version = $2, next_due = excluded.next_due`, j.Key, j.Version, retryAfter)
		return err
	}
	if err != nil {
		return err
	}
	return postgres.InTx(ctx, e.pool, func(tx *postgres.Tx) error {
		if err := catalog.SetLinks(ctx, tx, "rxnav:"+j.Key, 0, links); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `
			INSERT INTO rxnav_lookups VALUES ($1, $2, $3, now() + $4::interval)
			ON CONFLICT (key) DO UPDATE SET rxcui = $2, version = $3, next_due = excluded.next_due`, j.Key, rxcui, j.Version, refreshAfter)
		return err
	})
}

// products links each product's RxCUI to its NDC, so that it leads to labels of that very form and strength.
func (e *Enricher) products(ctx context.Context, j job) ([]drug.Link, error) {
	const packageDigits = 2
	productKey := func(k string) string { return k[:len(k)-packageDigits] }
	packages := slices.CompactFunc(j.Packages, func(a, b string) bool { return productKey(a) == productKey(b) })
	var links []drug.Link
	for _, k := range packages[:min(len(packages), mostProducts)] {
		_, ndc, _ := strings.Cut(k, ":")
		rxcui, err := e.client.product(ctx, ndc)
		if err != nil {
			return nil, err
		}
		if rxcui != "" {
			links = append(links, drug.Link{From: drug.RxCUIKey(rxcui), To: k, Role: drug.RoleCode})
		}
	}
	return links, nil
}

// drug returns the RxCUI of a drug's ingredient or combination, and links to it from its codes, brands and classes.
func (e *Enricher) drug(ctx context.Context, j job) (rxcui string, links []drug.Link, err error) {
	if len(j.Ingredients) == 0 || len(j.Ingredients) > mostIngredients {
		return "", nil, nil
	}
	var ids []string
	for _, name := range j.Ingredients {
		id, err := e.client.ingredient(ctx, name)
		if err != nil {
			return "", nil, err
		}
		if id == "" {
			continue
		}
		classes, err := e.client.classes(ctx, id)
		if err != nil {
			return "", nil, err
		}
		for _, class := range classes {
			links = append(links, drug.ClassLink(class, name))
		}
		ids = append(ids, id)
	}
	if len(ids) < len(j.Ingredients) {
		return "", links, nil
	}
	slices.Sort(ids)
	names, err := e.namesOf(ctx, ids)
	if len(ids) == 1 {
		names = append(names, concept{RxCUI: ids[0], TTY: ingredientType})
	}
	for _, name := range names {
		links = append(links, drug.Link{From: drug.RxCUIKey(name.RxCUI), To: j.Key, Role: drug.RoleCode})
		switch name.TTY {
		case brandType:
			links = append(links, drug.Link{From: drug.NameKey(name.Name), To: j.Key, Role: drug.RoleAlias})
		case ingredientType, combinationType:
			rxcui = name.RxCUI
		}
	}
	return rxcui, links, err
}

// namesOf returns the concepts that have exactly these ingredients. An ingredient's relatives include
// the brands of its combinations, so each is checked from its own side.
func (e *Enricher) namesOf(ctx context.Context, ids []string) ([]concept, error) {
	types := []string{brandType, saltType}
	if len(ids) > 1 {
		types = []string{brandType, combinationType}
	}
	var shared []concept
	for i, id := range ids {
		relatives, err := e.client.related(ctx, id, types...)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			relatives = slices.DeleteFunc(relatives, func(c concept) bool { return !slices.Contains(shared, c) })
		}
		shared = relatives
	}
	var names []concept
	for _, relative := range shared {
		own, err := e.client.ingredientsOf(ctx, relative.RxCUI)
		if err != nil {
			return nil, err
		}
		if slices.Equal(own, ids) {
			names = append(names, relative)
		}
	}
	return names, nil
}
