package main

import (
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/access"
)

func keysCommand(c *cli) *cobra.Command {
	return group("keys", "Make, list and revoke API keys", keysCreateCommand(c), keysListCommand(c), keysRevokeCommand(c))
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
			return send(c, cmd, app.Reading, http.MethodPost, "/keys", order, func(key access.IssuedKey) {
				c.notef("Made the key %s (id %s, scope %s, %d requests a minute). Its secret cannot be shown again:", key.Name, key.ID, key.Scope, key.RateLimit)
				c.printf("%s\n", key.Secret)
			})
		},
	}
	cmd.Flags().StringVar((*string)(&order.Scope), "scope", string(access.Read), "read, ask or admin; each includes those before it")
	cmd.Flags().StringVar(&order.Team, "team", "", "let it see only the questions, answers and jobs of this team's keys")
	cmd.Flags().IntVar(&order.RateLimit, "rate-limit", access.DefaultRateLimit, "requests a minute")
	return cmd
}

func keysListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List keys, revoked ones too",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			t := c.table("ID", "NAME", "SCOPE", "A MINUTE", "CREATED", "REVOKED", "TEAM")
			return list(c, cmd, "/keys", nil, t, func(key access.Key) {
				revoked := ""
				if key.RevokedAt != nil {
					revoked = key.RevokedAt.Format(time.DateTime)
				}
				t.row(key.ID, key.Name, key.Scope, key.RateLimit, key.CreatedAt.Format(time.DateTime), revoked, key.Team)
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
			return send(c, cmd, app.Reading, http.MethodPost, "/keys/"+url.PathEscape(args[0])+"/revoke", nil, func(key access.Key) {
				c.printf("The key %s (id %s) is revoked.\n", key.Name, key.ID)
			})
		},
	}
}
