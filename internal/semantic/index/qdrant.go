package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/labelwire/labelwire/internal/platform/download"
)

const (
	// A question waits this long for Qdrant, and after a failure questions leave it alone for a while.
	questionTimeout = 2 * time.Second
	rest            = 10 * time.Second
	writeTimeout    = 2 * time.Minute
	// Qdrant rounds differently, so it is asked for spare points, down to a score that is clearly out.
	spare     = 16
	tolerance = 1e-5
)

// QdrantConfig says where Qdrant is.
type QdrantConfig struct {
	// URL is its gRPC address: http://HOST:6334, or https:// for TLS.
	URL string
	Key string
	// Alias names the latest complete collection, and begins the name of each. The default is "labelwire".
	Alias string
	Log   *slog.Logger
}

// Qdrant holds the current version of each label. Each model has a collection of its own, which is always
// addressed by name, so that a moved alias cannot mix two models' vectors.
type Qdrant struct {
	client *qdrant.Client
	host   string
	alias  string
	model  func() string
	log    *slog.Logger
	// prepared is set while the collection and its payload indexes are believed to exist.
	prepared  atomic.Bool
	restUntil atomic.Int64
}

var aliasPattern = regexp.MustCompile(`^[\w-]{1,200}$`)

// NewQdrant checks the settings and makes no request. model returns the embedder's id.
func NewQdrant(c QdrantConfig, model func() string) (*Qdrant, error) {
	config, err := clientConfig(c.URL)
	if err != nil {
		return nil, err
	}
	config.APIKey = c.Key
	x := &Qdrant{alias: cmp.Or(c.Alias, "labelwire"), model: model, log: cmp.Or(c.Log, slog.Default())}
	if !aliasPattern.MatchString(x.alias) {
		return nil, fmt.Errorf("the Qdrant alias %q may hold only letters, digits, _ and -", x.alias)
	}
	x.host = fmt.Sprintf("%s:%d", config.Host, config.Port)
	if x.client, err = qdrant.NewClient(config); err != nil {
		return nil, x.failed("connect", err)
	}
	return x, nil
}

func clientConfig(address string) (*qdrant.Config, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	// The address is not repeated, in case it holds a key.
	invalid := errors.New("the Qdrant address is not valid: expected http://HOST:6334 or https://HOST:6334, its gRPC port")
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.Trim(u.Path, "/") != "" {
		return nil, invalid
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), "6334"), 10, 16)
	if err != nil || port == 0 {
		return nil, invalid
	}
	config := &qdrant.Config{
		Host: strings.TrimSuffix(u.Host, ":"+u.Port()), Port: int(port), UseTLS: u.Scheme == "https",
		PoolSize: 1, SkipCompatibilityCheck: true,
		// The default of 2 s would drop the connection to a server that is merely busy.
		KeepAliveTimeout: 20,
	}
	if config.UseTLS {
		transport, err := download.Transport()
		if err != nil {
			return nil, err
		}
		config.TLSConfig = transport.TLSClientConfig
	}
	return config, nil
}

// Close drops the connection.
func (x *Qdrant) Close() error { return x.client.Close() }

// Name implements Index.
func (*Qdrant) Name() string { return "qdrant" }

// Collection returns the name of the collection for the model in use.
func (x *Qdrant) Collection() string {
	sum := sha256.Sum256([]byte(x.model()))
	return fmt.Sprintf("%s-%x", x.alias, sum[:6])
}

// Nominate implements Index. An outage of Qdrant is logged and stops no question.
func (x *Qdrant) Nominate(ctx context.Context, q Query, vector []float32) (Nominees, error) {
	if len(q.Chunks) == 0 || q.Limit < 1 || time.Now().UnixNano() < x.restUntil.Load() {
		return Nominees{}, ErrUnserved
	}
	points, err := x.nearest(ctx, q, vector)
	switch {
	case err == nil:
		return nominees(q, points)
	case ctx.Err() != nil:
		return Nominees{}, ctx.Err()
	case !errors.Is(err, ErrUnserved) && status.Code(err) != codes.NotFound:
		x.restUntil.Store(time.Now().Add(rest).UnixNano())
		x.log.WarnContext(ctx, "searching in process instead", "error", x.failed("search", err))
	}
	return Nominees{}, ErrUnserved
}

func (x *Qdrant) nearest(ctx context.Context, q Query, vector []float32) ([]*qdrant.ScoredPoint, error) {
	ctx, cancel := context.WithTimeout(ctx, questionTimeout)
	defer cancel()
	collection := x.Collection()
	filter := &qdrant.Filter{Must: []*qdrant.Condition{qdrant.NewMatch("set_id", q.SetID), qdrant.NewMatchInt("version", int64(q.Version))}}
	// The count comes first, so that a version which is still being written is not taken for whole.
	held, err := x.client.Count(ctx, &qdrant.CountPoints{CollectionName: collection, Filter: filter, Exact: new(true)})
	if err != nil {
		return nil, err
	} else if held != uint64(len(q.Chunks)) {
		return nil, ErrUnserved
	}
	limit := min(held, uint64(q.Limit)+spare)
	points, err := x.client.Query(ctx, &qdrant.QueryPoints{
		CollectionName: collection, Filter: filter, Limit: &limit,
		Query: qdrant.NewQueryDense(vector), Using: new(denseName),
		Params: &qdrant.SearchParams{Exact: new(true)}, WithPayload: qdrant.NewWithPayloadInclude("chunk_id"),
	})
	if err == nil && uint64(len(points)) != limit {
		return nil, ErrUnserved
	}
	return points, err
}

func nominees(q Query, points []*qdrant.ScoredPoint) (Nominees, error) {
	if len(points) < len(q.Chunks) && points[q.Limit-1].GetScore()-points[len(points)-1].GetScore() < tolerance {
		// A tie runs past the points that came back, and only the process breaks ties the same way each time.
		return Nominees{}, ErrUnserved
	}
	matched := make(map[string]bool, len(points))
	for _, point := range points {
		matched[point.GetPayload()["chunk_id"].GetStringValue()] = false
	}
	var result Nominees
	for i, one := range q.Chunks {
		if _, ok := matched[one.ID]; ok {
			matched[one.ID] = true
			result.Chunks = append(result.Chunks, i)
		}
	}
	for _, known := range matched {
		if !known {
			// The version was cut into other chunks when it was written.
			return Nominees{}, ErrUnserved
		}
	}
	return result, nil
}

// failed names the step and the server, and adds the likely repair.
func (x *Qdrant) failed(step string, err error) error {
	if err == nil {
		return nil
	}
	hint := ""
	switch status.Code(err) {
	case codes.Unauthenticated, codes.PermissionDenied:
		hint = " (check LABELWIRE_QDRANT_KEY)"
	case codes.Unavailable:
		hint = " (--qdrant takes the gRPC port, usually 6334, and https:// for TLS)"
	}
	return fmt.Errorf("%s in Qdrant at %s: %w%s", step, x.host, err, hint)
}
