// Package access decides who may call the API.
package access

import "context"

type ownerKey struct{}

// AsOwner marks a request that came through the data directory's private socket.
func AsOwner(ctx context.Context) context.Context {
	return context.WithValue(ctx, ownerKey{}, true)
}

// IsOwner reports whether the caller is the user who owns the data directory, and so could run the server with any settings.
func IsOwner(ctx context.Context) bool {
	owner, _ := ctx.Value(ownerKey{}).(bool)
	return owner
}
