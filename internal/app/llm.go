package app

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/semantic/llm"
)

// The key is not read from OPENAI_API_KEY, which could then travel to whatever server --llm-url names.
func bindLLM(c *llm.Config, flags *pflag.FlagSet) {
	flags.StringVar(&c.Model, "llm-model", "", "LLM, or Azure deployment, that chooses the evidence in place of the local extractor")
	flags.StringVar(&c.URL, "llm-url", "", "base address of its server (default OpenAI's)")
	flags.StringVar(&c.Key, "llm-key", "", "key or token for that server")
	flags.StringVar(&c.API, "llm-api", llm.OpenAI, "openai, azure or azure-ad")
	flags.StringVar(&c.APIVersion, "llm-api-version", "", "version of Azure's API (default 2024-10-21)")
	flags.DurationVar(&c.Timeout, "llm-timeout", time.Minute, "how long one request to the LLM may take")
}

func (a *App) wireLLM() (err error) {
	switch config := a.Config.LLM; {
	case config.Model != "":
		a.llm, err = llm.New(config)
	case config.URL != "":
		err = apierr.Invalid("--llm-url needs --llm-model")
	}
	return err
}
