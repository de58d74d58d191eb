package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/evaluate"
	"github.com/labelwire/labelwire/schemas"
)

// Grades adds the route behind `eval`. Its answers are not stored, so a test run tells subscribers nothing.
func Grades(api huma.API, inspector evaluate.Inspector) {
	route(api, op(http.MethodPost, "/grades", "grade", "Answer one row of a gold set and grade the answer, storing nothing"),
		func(ctx context.Context, in *struct {
			Calibrate bool `query:"calibrate" doc:"also return the search, to calibrate the confidence with"`
			Body      evaluate.GoldRow
		},
		) (evaluate.Grade, error) {
			grade, err := evaluate.Ask(ctx, inspector, in.Body, in.Calibrate)
			grade.Answer = answers.Complete(grade.Answer, corpus.Question{Request: schemas.Request{Question: in.Body.Question}})
			return grade, err
		})
}
