package main

import (
	"context"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

func init() {
	register(func(c *cli) *cobra.Command {
		return group("keys", "Make, list and revoke API keys", keysCreateCommand(c), keysListCommand(c), keysRevokeCommand(c))
	})
}

func keysCreateCommand(c *cli) *cobra.Command {
	var order access.KeyOrder
	cmd := &cobra.Command{
		Use:     "create NAME",
		Short:   "Make a key, and print its secret this once",
		Example: `  labelwire keys create safety-portal --scope ask > portal.key`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			order.Name = args[0]
			if err := order.Check(); err != nil {
				return usageError{err}
			}
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				var key access.IssuedKey
				if err := api.Post(ctx, "/keys", order, &key); err != nil {
					return err
				}
				return c.emit(key, func() {
					c.notef("Made the key %s (id %s, scope %s, %d requests a minute). Its secret cannot be shown again:", key.Name, key.ID, key.Scope, key.RateLimit)
					c.printf("%s\n", key.Secret)
				})
			})
		},
	}
	cmd.Flags().StringVar((*string)(&order.Scope), "scope", string(access.Read), "read, ask or admin; each includes those before it")
	cmd.Flags().IntVar(&order.RateLimit, "rate-limit", access.DefaultRateLimit, "requests a minute")
	return cmd
}

func keysListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List keys, revoked ones too",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				list := c.table("ID", "NAME", "SCOPE", "A MINUTE", "CREATED", "REVOKED")
				defer list.flush()
				return apiclient.Each(ctx, api, "/keys", nil, func(key access.Key) error {
					revoked := ""
					if key.RevokedAt != nil {
						revoked = key.RevokedAt.Format(time.DateTime)
					}
					return c.emit(key, func() {
						list.row(key.ID, key.Name, key.Scope, key.RateLimit, key.CreatedAt.Format(time.DateTime), revoked)
					})
				})
			})
		},
	}
}

func keysRevokeCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke ID|NAME",
		Short: "Revoke a key, with its open streams and browser sessions",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				var key access.Key
				if err := api.Post(ctx, "/keys/"+url.PathEscape(args[0])+"/revoke", nil, &key); err != nil {
					return err
				}
				return c.emit(key, func() { c.printf("The key %s (id %s) is revoked.\n", key.Name, key.ID) })
			})
		},
	}
}
