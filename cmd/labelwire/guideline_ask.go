package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
)

func guidelineAskCommand(c *cli) *cobra.Command {
	request := schemas.Request{Corpus: schemas.CorpusGuideline}
	cmd := &cobra.Command{
		Use:   "ask [MESSAGE]",
		Short: "Look something up, describe a case or ask for a referral note; with no message, hold a conversation",
		Example: `  labelwire guideline ask "Who should get a FIT?"
  labelwire guideline ask --conversation room-4 "58M, wt loss 3/12, heartburn"`,
		RunE: func(cmd *cobra.Command, words []string) error {
			request.SessionID = cmp.Or(request.SessionID, uuid.NewString())
			if len(words) == 0 {
				return c.with(cmd, app.Asking, func(ctx context.Context, api *apiclient.Client) error {
					return c.converse(ctx, api, request, cmd.InOrStdin())
				})
			}
			request.Question = strings.Join(words, " ")
			if err := corpus.Check(request); err != nil {
				return usageError{err}
			}
			return c.with(cmd, app.Asking, func(ctx context.Context, api *apiclient.Client) error {
				answer, err := c.askGuideline(ctx, api, request)
				if answer.Case != nil && !cmd.Flags().Changed("conversation") && !c.json {
					c.notef("\nTo add to this case, pass --conversation %s", request.SessionID)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&request.SessionID, "conversation", "", "carry on this conversation; an id that is new starts one")
	cmd.Flags().IntVar(&request.Version, "version", 0, "answer from this edition, by its number")
	cmd.Flags().StringVar(&request.AsOf, "as-of", "", "answer from the edition in effect on this day, YYYY-MM-DD")
	cmd.MarkFlagsMutuallyExclusive("version", "as-of")
	return cmd
}

func (c *cli) askGuideline(ctx context.Context, api *apiclient.Client, request schemas.Request) (answer schemas.Answer, err error) {
	if err := api.Post(ctx, "/questions", request, &answer); err != nil {
		return answer, err
	}
	if answer.Status == schemas.StatusError {
		return answer, errors.Join(c.emit(answer, func() {}), errors.New(answer.Answer))
	}
	return answer, c.emit(answer, func() {
		c.printAnswer(answer)
		switch {
		case answer.Case == nil || answer.Case.ReferralNote == "":
		case answer.Intent == schemas.IntentDocumentation:
			c.printf("\n%s\n", answer.Case.ReferralNote)
			if !answer.Case.Confirmed {
				c.notef("\nYou have not confirmed the facts. Check them against the note.")
			}
		default:
			c.notef("\nSay \"write the referral note\" in this conversation for a draft.")
		}
	})
}

// converse asks each line of the input in one conversation.
func (c *cli) converse(ctx context.Context, api *apiclient.Client, request schemas.Request, in io.Reader) error {
	c.notef("Conversation %s. Ask about the guideline or describe a case, without names.\n/new starts another, /erase erases this one, /quit ends.", request.SessionID)
	// The terminal is read in a goroutine, so that Ctrl-C need not wait for a line.
	lines, scanner := make(chan string), bufio.NewScanner(in)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	for {
		if isTerminal(c.err) {
			fmt.Fprint(c.err, "\n> ")
		}
		var open bool
		select {
		case <-ctx.Done():
			return ctx.Err()
		case request.Question, open = <-lines:
		}
		if !open {
			return scanner.Err()
		}
		switch line := strings.TrimSpace(request.Question); line {
		case "":
		case "/quit", "quit", "exit":
			return nil
		case "/new", "/erase":
			if line == "/erase" {
				if err := c.eraseConversation(ctx, api, request.SessionID); err != nil {
					c.notef("%v", err)
				}
			}
			request.SessionID = uuid.NewString()
			c.notef("Conversation %s.", request.SessionID)
		default:
			if err := corpus.Check(request); err != nil {
				c.notef("%v", err)
			} else if _, err := c.askGuideline(ctx, api, request); err != nil {
				return err
			}
		}
	}
}

func guidelineShowCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "show CONVERSATION",
		Short: "Print a conversation",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return get(c, cmd, conversationPath(args[0]), nil, func(conversation store.Conversation) {
				for _, answer := range conversation.Answers {
					c.printf("> %s\n\n", cmp.Or(answer.Question, "(the facts were edited or confirmed)"))
					c.printAnswer(answer)
					c.printf("\n")
				}
				c.printf("It will be erased at %s.\n", conversation.ExpiresAt.Format("2006-01-02 15:04 MST"))
			})
		},
	}
}

func guidelineEraseCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "erase CONVERSATION",
		Short: "Erase a conversation's messages, facts and notes",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error { return c.eraseConversation(ctx, api, args[0]) })
		},
	}
}

func (c *cli) eraseConversation(ctx context.Context, api *apiclient.Client, id string) error {
	var done store.Erased
	if err := api.Call(ctx, http.MethodDelete, conversationPath(id), nil, nil, &done); err != nil {
		return err
	}
	return c.emit(done, func() { c.printf("Messages erased: %d\n", done.Erased) })
}

func conversationPath(id string) string { return "/guideline/conversations/" + url.PathEscape(id) }
