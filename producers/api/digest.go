package api

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/change/digest"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// digestDays is the period of a digest that names no day.
const digestDays = 7

var digestFormats = map[string]struct {
	mediaType string
	write     func(digest.Digest, io.Writer) error
}{
	"html": {"text/html; charset=utf-8", digest.Digest.WriteHTML},
	"md":   {"text/markdown; charset=utf-8", digest.Digest.WriteMarkdown},
	"xlsx": {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", digest.Digest.WriteXLSX},
}

// Digests adds the routes that report a period's changes.
func Digests(api huma.API, db postgres.DB) {
	const period = "Without since or until, the period is the last seven days."
	get := op(http.MethodGet, "/digest", "get-digest", "Get a period's changes, with each shared edit once")
	get.Description = period
	route(api, get, func(ctx context.Context, in *struct {
		ChangeFilter
		Limit  int    `query:"limit" minimum:"0" maximum:"1000" doc:"take only so many changes, the most severe; all by default"`
		Cursor string `query:"cursor" maxLength:"500" doc:"with a limit, the next value of the part before"`
	},
	) (digest.Digest, error) {
		return in.digest(ctx, db, in.Cursor, in.Limit)
	})

	export := op(http.MethodGet, "/digest/export", "export-digest", "Write a period's changes as a file")
	export.Description = period
	export.Responses = map[string]*huma.Response{"200": {Description: "The digest.", Content: map[string]*huma.MediaType{}}}
	for _, format := range digestFormats {
		export.Responses["200"].Content[format.mediaType] = &huma.MediaType{Schema: &huma.Schema{Type: "string", Format: "binary"}}
	}
	register(api, export, func(ctx context.Context, in *struct {
		ChangeFilter
		Format string `query:"format" enum:"html,md,xlsx" default:"html"`
	},
	) (*attachment, error) {
		d, err := in.digest(ctx, db, "", 0)
		if err != nil {
			return nil, err
		}
		var file bytes.Buffer
		format, name := digestFormats[in.Format], "label-changes-"+d.Until+"."+in.Format
		if err := format.write(d, &file); err != nil {
			return nil, err
		}
		return &attachment{format.mediaType, mime.FormatMediaType("attachment", map[string]string{"filename": name}), file.Bytes()}, nil
	})
}

func (in ChangeFilter) digest(ctx context.Context, db postgres.DB, cursor string, limit int) (digest.Digest, error) {
	now := time.Now().UTC()
	if in.Since == "" && in.Until == "" {
		in.Since = now.AddDate(0, 0, 1-digestDays).Format(time.DateOnly)
	}
	f, err := in.resolve(ctx, db)
	if err != nil {
		return digest.Digest{}, err
	}
	f.Cursor, f.Limit = cursor, limit
	d, err := changestore.Digest(ctx, db, f)
	d.Since, d.Until, d.MadeAt = in.Since, cmp.Or(in.Until, max(in.Since, now.Format(time.DateOnly))), now.Truncate(time.Second)
	for _, filter := range [][2]string{{"Watchlist", in.Watchlist}, {"Label", in.SetID}, {"Lowest category", in.Category}, {"Review", in.Review}} {
		if filter[1] != "" {
			d.Filters = append(d.Filters, filter[0]+": "+filter[1])
		}
	}
	return d, err
}
