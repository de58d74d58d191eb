package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/answers"
	"github.com/labelwire/labelwire/internal/evaluate"
	"github.com/labelwire/labelwire/internal/query"
	"github.com/labelwire/labelwire/schemas"
)

// Grades adds the route behind `eval`. Its answers are not stored, so a test run tells subscribers nothing.
func Grades(api huma.API, corpus evaluate.Inspector) {
	route(api, op(http.MethodPost, "/grades", "grade", "Answer one row of a gold set and grade the answer, storing nothing"),
		func(ctx context.Context, in *struct{ Body evaluate.GoldRow }) (evaluate.Grade, error) {
			grade, err := evaluate.Ask(ctx, corpus, in.Body)
			grade.Answer = answers.Complete(grade.Answer, query.Question{Request: schemas.Request{Question: in.Body.Question}})
			return grade, err
		})
}
