package answers

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// partyOf says whose guideline conversations the caller takes part in: those of its API key or, with no key, those that
// the command line, Kafka and a keyless server share.
func partyOf(ctx context.Context) string {
	if key := access.CallerOf(ctx).Key; key != nil {
		return key.ID
	}
	return ""
}

// ForCaller adds an answer's currency. It withholds a guideline case from all but its own party and admins, since every
// subscriber learns its id.
func ForCaller(ctx context.Context, db postgres.DB, a schemas.Answer) (schemas.Answer, error) {
	if err := AddCurrency(ctx, db, &a); err != nil {
		return schemas.Answer{}, err
	}
	if a.Case == nil {
		return a, nil
	}
	if access.CallerOf(ctx).Scope.Allows(access.Admin) {
		return a, AuditRead(ctx, db, a.ID)
	}
	own, err := postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM guideline_turns WHERE question_id = $1 AND party = $2)`, a.ID, partyOf(ctx))
	if err != nil {
		return schemas.Answer{}, fmt.Errorf("read answer %s: %w", a.ID, err)
	}
	if !own {
		a = forTopics(a)
	}
	return a, nil
}

// AuditRead records that the caller reads those of the questions which are turns of someone else's conversation.
// Show nothing of them if it fails.
func AuditRead(ctx context.Context, db postgres.DB, ids ...string) error {
	others, err := postgres.Column[string](ctx, db, `SELECT question_id FROM guideline_turns WHERE question_id = ANY($1) AND party <> $2 ORDER BY seq`, ids, partyOf(ctx))
	for _, id := range others {
		if err == nil {
			err = audit.Record(ctx, db, audit.Entry{Kind: "case.read", Subject: id})
		}
	}
	if err != nil {
		return fmt.Errorf("audit the reading of a case: %w", err)
	}
	return nil
}

// Turn is a message in a guideline conversation.
type Turn struct {
	schemas.Request
	At time.Time
	// Status is its answer's, if it has one and the request has a Case.
	Status string
	// Help is the JSON that KeepHelp was given, or JSON's null.
	Help []byte
}

// TurnsUntil returns the last turns of a question's conversation, oldest first. The question's own is the last.
func TurnsUntil(ctx context.Context, db postgres.DB, id string, limit int) ([]Turn, error) {
	rows, _ := db.Query(ctx, `
		SELECT q.request, t.asked_at, coalesce(t.help, 'null'), a.body FROM guideline_turns own
		JOIN guideline_turns t ON (t.conversation, t.party) = (own.conversation, own.party) AND t.seq <= own.seq
		JOIN questions q ON q.id = t.question_id
		LEFT JOIN answers a ON a.id = t.question_id
		WHERE own.question_id = $1 ORDER BY t.seq DESC LIMIT $2`, id, limit)
	turns, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (turn Turn, err error) {
		var request, answer []byte
		if err = row.Scan(&request, &turn.At, &turn.Help, &answer); err == nil {
			err = apierr.Damaged("an earlier message", json.Unmarshal(request, &turn.Request))
		}
		if err == nil && turn.Case != nil && answer != nil {
			var given schemas.Answer
			err = apierr.Damaged("an earlier answer", json.Unmarshal(answer, &given))
			turn.Status = given.Status
		}
		return turn, err
	})
	slices.Reverse(turns)
	return turns, err
}

// KeepHelp stores with a turn what a language model read in its message, so that later turns need not ask again.
func KeepHelp(ctx context.Context, db postgres.DB, id string, help []byte) error {
	_, err := db.Exec(ctx, `UPDATE guideline_turns SET help = $2 WHERE question_id = $1`, id, help)
	return err
}

// InConversation returns the ids of the questions in the caller's conversation, oldest first, and the time of the
// last. The data directory's owner reaches everyone's.
func InConversation(ctx context.Context, db postgres.DB, conversation string) (ids []string, last time.Time, err error) {
	var id string
	rows, _ := db.Query(ctx, `SELECT question_id, asked_at FROM guideline_turns WHERE conversation = $1 AND (party = $2 OR $3) ORDER BY seq`,
		conversation, partyOf(ctx), access.IsOwner(ctx))
	_, err = pgx.ForEachRow(rows, []any{&id, &last}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, last, err
}

// Conversation is the ids of one's questions, oldest first, and the place and time of the last.
type Conversation struct {
	ID        string
	Questions []string
	Seq       int64
	Last      time.Time
}

// Conversations returns the caller's own, latest first, from below a Seq.
func Conversations(ctx context.Context, db postgres.DB, below int64, limit int) ([]Conversation, error) {
	rows, _ := db.Query(ctx, `
		SELECT conversation, array_agg(question_id ORDER BY seq), max(seq), max(asked_at) FROM guideline_turns WHERE party = $1
		GROUP BY conversation HAVING max(seq) < $2 ORDER BY 3 DESC LIMIT $3`, partyOf(ctx), below, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Conversation])
}

// ExpireTurns takes out of their conversations the turns that were followed by a silence longer than the retention,
// and all before them. It returns the ids of those whose answers are neither live nor superseded.
func ExpireTurns(ctx context.Context, db postgres.DB, retention time.Duration) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		WITH silence AS (
			SELECT conversation, party, seq, coalesce(lead(asked_at) OVER (PARTITION BY conversation, party ORDER BY seq), now()) - asked_at AS length
			FROM guideline_turns),
		gone AS (
			DELETE FROM guideline_turns t USING silence s
			WHERE s.length > $1 AND (t.conversation, t.party) = (s.conversation, s.party) AND t.seq <= s.seq RETURNING question_id)
		SELECT question_id FROM gone
		WHERE NOT EXISTS (SELECT FROM live_answers WHERE answer_id = question_id)
			AND NOT EXISTS (SELECT FROM answers WHERE id = question_id AND superseded_by <> '')
		ORDER BY 1`, retention)
}
