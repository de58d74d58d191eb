package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/labelwire/labelwire/internal/platform/download"
)

// The dialects that Config.API can name.
const (
	OpenAI  = "openai"   // OpenAI, Azure's v1 API and compatible servers: a bearer token
	Azure   = "azure"    // Azure deployments with an API key
	AzureAD = "azure-ad" // Azure deployments with an Entra ID token
)

const (
	defaultAzureVersion = "2024-10-21"
	// Azure's versions start with a date, so they compare as text.
	firstAzureWithSchemas         = "2024-08-01"
	firstAzureWithCompletionLimit = "2024-09-01"

	maxReplyBytes = 4 << 20
)

// Config says which model to call, and where.
type Config struct {
	// Model is the model's name, or on Azure the deployment's. It is sent unchanged.
	Model string
	// URL is the base address, such as http://localhost:11434/v1. The default is OpenAI's.
	URL string
	Key string
	// KeyCommand is a shell command that prints the key. It is run again when the server rejects that.
	KeyCommand string
	// API defaults to OpenAI.
	API string
	// APIVersion applies to Azure alone.
	APIVersion string
	// Timeout bounds one request. The default is a minute.
	Timeout time.Duration
}

func (c Config) library(key *key) (openai.ClientConfig, error) {
	config, keyless := openai.DefaultConfig(c.Key), c.Key == "" && c.KeyCommand == ""
	if c.Model == "" {
		return config, errors.New("no model is named")
	}
	if c.Key != "" && c.KeyCommand != "" {
		return config, errors.New("give a key or a command that prints one, not both")
	}
	if c.URL != "" {
		address, err := url.Parse(c.URL)
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return config, errors.New("the address must start with http:// or https://")
		}
		config.BaseURL = strings.TrimSuffix(strings.TrimRight(c.URL, "/"), "/chat/completions")
	}

	switch c.API {
	case "", OpenAI:
		if c.URL == "" && keyless {
			return config, errors.New("give a key for OpenAI, or the address of another server")
		}
	case Azure, AzureAD:
		config.APIType = openai.APITypeAzure
		if c.API == AzureAD {
			config.APIType = openai.APITypeAzureAD
		}
		config.APIVersion = cmp.Or(c.APIVersion, defaultAzureVersion)
		if c.URL == "" || keyless {
			return config, errors.New("the Azure API needs the resource's address and a key")
		}
		if config.APIVersion < firstAzureWithSchemas {
			return config, fmt.Errorf("version %s of the Azure API has no structured output; use %s", config.APIVersion, defaultAzureVersion)
		}
	default:
		return config, fmt.Errorf("the API must be %s, %s or %s, not %q", OpenAI, Azure, AzureAD, c.API)
	}

	transport, err := download.Transport()
	if err != nil {
		return config, err
	}
	config.HTTPClient = bounded{&http.Client{
		Transport: transport,
		Timeout:   cmp.Or(c.Timeout, time.Minute),
		// Go would send Azure's api-key header on to whatever host a redirect names.
		CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirected },
	}}
	if c.KeyCommand != "" {
		config.HTTPClient = renewing{config.HTTPClient, key, c.API == Azure}
	}
	return config, nil
}

// bounded caps the replies that the library reads whole.
type bounded struct{ client *http.Client }

func (b bounded) Do(req *http.Request) (*http.Response, error) {
	resp, err := b.client.Do(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxReplyBytes)
	}
	return resp, err
}
