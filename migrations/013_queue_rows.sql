-- +goose Up

-- These values last for moments, so compressing them is time wasted unless they would not fit a page.
ALTER TABLE outbox SET (toast_tuple_target = 8160);
ALTER TABLE tasks SET (toast_tuple_target = 8160);
ALTER TABLE questions SET (toast_tuple_target = 8160);
