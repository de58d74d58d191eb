package main

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/erasure"
)

func auditEraseCommand(c *cli) *cobra.Command {
	var olderThan string
	cmd := &cobra.Command{
		Use:   "erase {ID... | --older-than AGE}",
		Short: "Erase the text of questions for good; the trail stays valid and records it",
		Long: `Erase the text of questions for good, with their user and session ids. The trail stays valid, and records it.
A live answer is withdrawn, because with no question it cannot be checked again.`,
		Example: "  labelwire audit erase --older-than 90d",
		RunE: func(cmd *cobra.Command, ids []string) error {
			order := erasure.ErasureOrder{IDs: ids}
			if (len(ids) == 0) == (olderThan == "") {
				return usagef("give either the ids of questions or --older-than")
			}
			if olderThan != "" {
				age, ok := parseErasureAge(olderThan)
				if !ok {
					return usagef("--older-than takes days or hours, such as 90d or 12h")
				}
				order.Before = time.Now().Add(-age)
			}
			return send(c, cmd, app.Publishing, http.MethodPost, "/audit/erase", order, func(count erasure.ErasureCount) {
				c.printf("questions erased: %d\n", count.Erased)
				if count.Pending > 0 {
					c.printf("left, because they are still being answered: %d\n", count.Pending)
				}
			})
		},
	}
	cmd.Flags().StringVar(&olderThan, "older-than", "", "erase every question asked longer ago than this, such as 90d or 12h")
	return cmd
}

func parseErasureAge(text string) (time.Duration, bool) {
	if number, ok := strings.CutSuffix(text, "d"); ok {
		days, err := strconv.ParseUint(number, 10, 16)
		return time.Duration(days) * 24 * time.Hour, err == nil
	}
	// Someone who writes 6m may well mean months, and would lose every question older than six minutes.
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0 && !strings.HasSuffix(text, "m")
}
