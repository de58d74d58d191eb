-- +goose Up

-- A local model's vectors are found by a hash of their tokens. Those filed under a hash of the text are computed again.
DELETE FROM vectors WHERE model NOT LIKE 'api:%';
UPDATE index_targets SET pass = pass + 1, complete = false WHERE target NOT LIKE 'api:%';
