package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/decode"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

func verifyCommand(c *cli) *cobra.Command {
	var encoding string
	cmd := &cobra.Command{
		Use:   "verify ANSWER.json SOURCE...",
		Short: "Derive an answer's quotes again from the source files alone",
		Long: `Check that each quote of an answer is whole sentences, items or rows of the cited file, with their context and a
true citation, and that the answer's text is made of those quotes. No database or model is needed.
ANSWER.json holds one answer, or many as bulk writes them; "-" reads stdin. Sources may be folders and ZIPs too.
For answers from the guideline, the source is the copy that was loaded.
The status is 1 on any mismatch.`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			answers, err := readAnswers(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			verify, unread, err := c.verifier(cmd, answers, args[1:], encoding)
			if err != nil {
				return err
			}
			failed := 0
			for i, answer := range answers {
				v := verify(answer)
				if !v.Verified {
					failed++
				}
				if err := c.emit(v, func() { c.printVerification(cmp.Or(v.Ref, v.ID, fmt.Sprint("answer ", i+1)), v) }); err != nil {
					return err
				}
			}
			switch {
			case failed > 0:
				return fmt.Errorf("%d of %d answers do not match their sources", failed, len(answers))
			case unread > 0:
				return fmt.Errorf("%d of the source files could not be read", unread)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&encoding, "encoding", "", "of sources that are not UTF-8 and do not declare it, such as windows-1252")
	return cmd
}

// recoded returns a source as UTF-8 if its encoding is named, and the hash by which an answer cites the file.
func recoded(source []byte, encoding string) (text []byte, sha string, err error) {
	if text, sha = source, fmt.Sprintf("%x", sha256.Sum256(source)); encoding != "" {
		text, err = decode.Bytes(source, encoding)
	}
	return text, sha, err
}

func readAnswers(path string, stdin io.Reader) (answers []schemas.Answer, err error) {
	var data []byte
	if path == "-" {
		data, err = io.ReadAll(stdin)
	} else {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	if data, err = decode.Bytes(data, ""); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var answer schemas.Answer
		switch err := decoder.Decode(&answer); {
		case errors.Is(err, io.EOF) && len(answers) > 0:
			return answers, nil
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("%s is empty", path)
		case err != nil:
			return nil, fmt.Errorf("%s: value %d is not an answer as `ask --json` prints it: %w", path, len(answers)+1, err)
		case answer.Status == "":
			return nil, fmt.Errorf("%s: value %d is not an answer as `ask --json` prints it: it has no status", path, len(answers)+1)
		case len(answers) > 0 && (answer.Corpus == schemas.CorpusGuideline) != (answers[0].Corpus == schemas.CorpusGuideline):
			return nil, fmt.Errorf("%s: value %d is from another corpus than the first: verify labels and the guideline apart", path, len(answers)+1)
		}
		answers = append(answers, answer)
	}
}

// verifier reads the sources of the answers' corpus, and counts the files that it could not read.
func (c *cli) verifier(cmd *cobra.Command, answers []schemas.Answer, paths []string, encoding string) (verify func(schemas.Answer) quote.Verification, unread int, err error) {
	if answers[0].Corpus == schemas.CorpusGuideline {
		verify, err = guidelineVerifier(paths, encoding)
		return verify, 0, err
	}
	sources, unread, err := c.citedSources(cmd, answers, paths, encoding)
	return func(a schemas.Answer) quote.Verification { return quote.VerifyAnswer(a, sources) }, unread, err
}

// citedSources keeps only the labels that are cited, so that a whole release can serve as the source.
func (c *cli) citedSources(cmd *cobra.Command, answers []schemas.Answer, paths []string, encoding string) (sources []*spl.Label, unread int, err error) {
	// cited holds the renderers by which each set was quoted.
	cited := map[string][]string{}
	for _, answer := range answers {
		for _, q := range answer.Quotes {
			for _, renderer := range quote.Renderers(answer) {
				cited[q.Metadata.SetID] = words.AppendNew(cited[q.Metadata.SetID], renderer)
			}
		}
	}
	for entry := range archive.Walk(paths...) {
		for file := range entry.Files() {
			if err := cmd.Context().Err(); err != nil {
				return nil, 0, err
			}
			var doc spl.Document
			var sha string
			if file.Err == nil {
				file.Data, sha, file.Err = recoded(file.Data, encoding)
			}
			if file.Err == nil {
				doc, file.Err = spl.Read(file.Data)
			}
			if file.Err != nil {
				c.notef("%s: %v", file.Name, file.Err)
				unread++
			}
			if doc.Label == nil {
				continue
			}
			for _, renderer := range cited[doc.Label.SetID] {
				label := doc.Label
				if renderer != label.Renderer {
					if label, err = spl.ParseBy(file.Data, renderer); err != nil {
						return nil, 0, fmt.Errorf("%s: %w", file.Name, err)
					}
				}
				label.SourceSHA256 = sha
				sources = append(sources, label)
			}
		}
	}
	return sources, unread, nil
}

func (c *cli) printVerification(name string, v quote.Verification) {
	switch {
	case !v.Verified:
		c.printf("%s: MISMATCH\n", name)
	case v.Quotes == 0:
		c.printf("%s: nothing to verify: its status is %s, and it quotes nothing\n", name, v.Status)
	default:
		c.printf("%s: verified, %d of %d quotes\n", name, v.Quotes, v.Quotes)
	}
	for _, check := range v.Faults {
		if check.Quote > 0 {
			c.printf("  quote %d: %s\n", check.Quote, check.Fault)
		} else {
			c.printf("  %s\n", check.Fault)
		}
	}
	for _, line := range v.Unquoted {
		c.printf("  not a quote, so not checked: %s\n", line)
	}
}
