// Package access decides who may call the API and see the web page.
package access

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/platform/audit"
)

// Scope is what a caller may do. Each includes those before it.
type Scope string

// The scopes, narrowest first.
const (
	Read  Scope = "read"
	Ask   Scope = "ask"
	Admin Scope = "admin"
)

var scopes = []Scope{Read, Ask, Admin}

// Allows reports whether s includes needed. An unknown scope includes nothing, and is included in nothing.
func (s Scope) Allows(needed Scope) bool {
	rank := slices.Index(scopes, needed)
	return rank >= 0 && slices.Index(scopes, s) >= rank
}

// ErrForbidden is wrapped by the error of a caller whose scope is too narrow.
var ErrForbidden = errors.New("forbidden")

// Caller is who made a request. The zero value may do nothing.
type Caller struct {
	Scope Scope
	// Key is nil where none was needed and none was given.
	Key   *Key
	owner bool
}

// Actor is the caller's name in the audit trail.
func (c Caller) Actor() string {
	switch {
	case c.Key != nil:
		return "key:" + c.Key.Name + ":" + c.Key.ID
	case c.owner:
		return "owner"
	default:
		return "local"
	}
}

// Team is the team whose questions, answers and jobs alone the caller sees, or "" if it sees all.
func (c Caller) Team() string {
	if c.Key == nil {
		return ""
	}
	return c.Key.Team
}

// ActorInTeamSQL is true of a row whose column actor names a key of the team $1, or of any row if that is "".
const ActorInTeamSQL = `($1 = '' OR split_part(actor, ':', 3) IN (SELECT id FROM api_keys WHERE team = $1))`

type callerKey struct{}

func withCaller(ctx context.Context, c Caller) context.Context {
	return audit.WithActor(context.WithValue(ctx, callerKey{}, c), c.Actor())
}

// CallerOf returns the caller that the Guard admitted.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// Require returns an ErrForbidden unless the caller has a scope.
func Require(ctx context.Context, needed Scope) error {
	if CallerOf(ctx).Scope.Allows(needed) {
		return nil
	}
	return fmt.Errorf("%w: this needs a key with the %s scope", ErrForbidden, needed)
}

// AsOwner marks a request that came through the data directory's private socket.
func AsOwner(ctx context.Context) context.Context {
	return withCaller(ctx, Caller{Scope: Admin, owner: true})
}

// IsOwner reports whether the caller is the user who owns the data directory, and so could run the server with any settings.
func IsOwner(ctx context.Context) bool { return CallerOf(ctx).owner }
