-- +goose Up

ALTER TABLE tasks
    -- Names the work, such as one label's rechecks, that is owed a place in its lane however busy that is.
    ADD share text COLLATE "C" NOT NULL DEFAULT '',
    -- How many tries began and never ended. All but one that is running died with their process.
    ADD open_tries smallint NOT NULL DEFAULT 0,
    ADD created_at timestamptz NOT NULL DEFAULT now();
CREATE INDEX tasks_held_share ON tasks (share, id) WHERE state = 'held' AND share > '';
CREATE INDEX tasks_sent_share ON tasks (share) WHERE state = 'sent' AND share > '';

-- When the first cause came that the cohort's answers have yet to be checked against.
ALTER TABLE cohorts ADD outdated_at timestamptz;
UPDATE cohorts SET outdated_at = now() WHERE recheck_id IS NOT NULL;

ALTER TABLE api_keys ADD team text NOT NULL DEFAULT '';

-- What earlier erasures left of the asker's words. jsonb cannot hold an escaped NUL.
DELETE FROM cohorts WHERE NOT EXISTS (SELECT FROM live_answers WHERE cohort_id = id);
UPDATE answers SET body = convert_to((convert_from(body, 'UTF8')::jsonb || '{"notes": [], "follow_up_questions": []}')::text, 'UTF8')
WHERE id IN (SELECT id FROM questions WHERE erased_at IS NOT NULL) AND position('\x5c7530303030'::bytea IN body) = 0;
UPDATE job_rows SET request = jsonb_build_object('question', '', 'ref', request->'ref')
WHERE question_id IN (SELECT id FROM questions WHERE erased_at IS NOT NULL);
