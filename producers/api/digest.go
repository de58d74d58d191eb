package api

import (
	"bytes"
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
		changestore.Part
	},
	) (digest.Digest, error) {
		return changestore.Choice(in.ChangeFilter).Digest(ctx, db, in.Part, time.Now())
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
		d, err := changestore.Choice(in.ChangeFilter).Digest(ctx, db, changestore.Part{}, time.Now())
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
