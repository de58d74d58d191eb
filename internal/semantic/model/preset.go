package model

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// DefaultEmbedder is also the encoder on which the question tagger was trained.
const DefaultEmbedder = "sentence-transformers/all-MiniLM-L6-v2"

const (
	defaultReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
	pubMedEmbedder  = "pritamdeka/S-PubMedBert-MS-MARCO"
)

var presets = map[string]struct{ embedder, reranker string }{
	"default":    {DefaultEmbedder, defaultReranker},
	"biomedical": {pubMedEmbedder, "ncbi/MedCPT-Cross-Encoder"},
}

// known holds what is known of a model beforehand. The defaults are pinned, so that every installation
// runs the weights that were tested.
var known = map[string]repository{
	DefaultEmbedder: {
		revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		weights:  "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
	},
	defaultReranker: {
		revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
		weights:  "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
	},
	pubMedEmbedder: {revision: "main", notice: "is licensed for non-commercial use only"},
}

// repository is a model on Hugging Face.
type repository struct {
	// setting is the name as the user gave it, with any revision.
	setting        string
	name, revision string
	// weights is the SHA-256 of the weights, if they are pinned.
	weights string
	notice  string
}

var repositoryPattern = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?$`)

func parseRepository(setting string) (repository, error) {
	match := repositoryPattern.FindStringSubmatch(setting)
	if match == nil {
		return repository{}, fmt.Errorf("%q is not a model's name: write owner/name or owner/name@revision, as on Hugging Face", setting)
	}
	repo := known[match[1]]
	repo.setting, repo.name = setting, match[1]
	if match[2] != "" {
		repo.revision, repo.weights = match[2], ""
	}
	repo.revision = cmp.Or(repo.revision, "main")
	return repo, nil
}

func (r repository) folder() string { return strings.ReplaceAll(r.setting, "/", "--") }
