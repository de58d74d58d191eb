package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/evaluate"
)

// Grades adds the route behind `eval`. Its answers are not stored, so a test run tells subscribers nothing.
func Grades(api huma.API, corpus evaluate.Inspector) {
	route(api, op(http.MethodPost, "/grades", "grade", "Answer one row of a gold set and grade the answer, storing nothing"),
		func(ctx context.Context, in *struct{ Body evaluate.GoldRow }) (evaluate.Grade, error) {
			return evaluate.Ask(ctx, corpus, in.Body)
		})
}
