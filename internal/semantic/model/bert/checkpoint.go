// Package bert reads a BERT checkpoint as Hugging Face publishes it and compiles it to an ONNX graph.
package bert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/semantic/model/wordpiece"
)

// The files of a checkpoint. It has every required one, and one of the weight files.
var (
	RequiredFiles = []string{"config.json", "vocab.txt"}
	OptionalFiles = []string{"tokenizer_config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"}
	WeightFiles   = []string{"model.safetensors", "pytorch_model.bin"}
)

// Checkpoint is a folder with a model's settings, vocabulary and weights.
type Checkpoint struct {
	dir        string
	config     config
	tokens     wordpiece.Options
	firstToken bool
}

type config struct {
	Type          string   `json:"model_type"`
	Architectures []string `json:"architectures"`
	Activation    string   `json:"hidden_act"`
	PositionType  string   `json:"position_embedding_type"`
	Hidden        int      `json:"hidden_size"`
	Intermediate  int      `json:"intermediate_size"`
	Heads         int      `json:"num_attention_heads"`
	Layers        int      `json:"num_hidden_layers"`
	Positions     int      `json:"max_position_embeddings"`
	Segments      int      `json:"type_vocab_size"`
	Vocabulary    int      `json:"vocab_size"`
	Epsilon       float32  `json:"layer_norm_eps"`
}

// Open reads the settings in dir, and refuses a model that the graph would compute wrongly.
func Open(dir string) (*Checkpoint, error) {
	c := &Checkpoint{dir: dir, config: config{Type: "bert", Activation: "gelu", PositionType: "absolute", Segments: 2, Epsilon: 1e-12}}
	if _, err := os.Stat(filepath.Join(dir, "config.json")); err != nil {
		return nil, err
	}
	for _, step := range []func() error{c.readConfig, c.readTokenOptions, c.readPooling} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Scores reports whether the model is a cross-encoder, which gives a score and no vector.
func (c *Checkpoint) Scores() bool {
	return slices.Contains(c.config.Architectures, "BertForSequenceClassification")
}

// Width returns the number of values that the graph gives for one input.
func (c *Checkpoint) Width() int {
	if c.Scores() {
		return 1
	}
	return c.config.Hidden
}

// Settings spells out all that, with the weights and the tokenizer, decides the model's output.
// Model ids are hashed from it, so its form must not change.
func (c *Checkpoint) Settings() string {
	return fmt.Sprintln(c.config.Activation, c.config.Heads, c.config.Layers, c.config.Epsilon, c.firstToken, c.Scores())
}

// Tokenizer loads the vocabulary.
func (c *Checkpoint) Tokenizer() (*wordpiece.Tokenizer, error) {
	vocabulary, err := os.ReadFile(filepath.Join(c.dir, "vocab.txt"))
	if err != nil {
		return nil, err
	}
	tokenizer, err := wordpiece.New(vocabulary, c.tokens)
	if err != nil {
		return nil, fmt.Errorf("vocab.txt: %w", err)
	}
	if tokenizer.Size() > c.config.Vocabulary {
		return nil, fmt.Errorf("vocab.txt has %d tokens, but the model knows %d", tokenizer.Size(), c.config.Vocabulary)
	}
	return tokenizer, nil
}

func (c *Checkpoint) readConfig() error {
	if err := c.readJSON("config.json", &c.config); err != nil {
		return err
	}
	switch k := c.config; {
	case k.Type != "bert":
		return fmt.Errorf("it is a %s model, and only BERT can run in process", k.Type)
	case k.PositionType != "absolute":
		return fmt.Errorf("its %s position embeddings are not supported", k.PositionType)
	case activations[k.Activation] == "":
		return fmt.Errorf("its %s activation is not supported", k.Activation)
	case min(k.Hidden, k.Intermediate, k.Heads, k.Layers, k.Positions, k.Segments, k.Vocabulary) < 1 || k.Hidden%k.Heads != 0:
		return errors.New("config.json does not give the sizes of a BERT model")
	}
	return nil
}

func (c *Checkpoint) readTokenOptions() error {
	tokenizer := struct {
		Lower        bool    `json:"do_lower_case"`
		StripAccents *bool   `json:"strip_accents"`
		SplitCJK     bool    `json:"tokenize_chinese_chars"`
		MaxTokens    float64 `json:"model_max_length"` // 1e30 stands for no limit
	}{Lower: true, SplitCJK: true}
	var sentence struct {
		Lower     bool    `json:"do_lower_case"`
		MaxTokens float64 `json:"max_seq_length"`
	}
	if err := errors.Join(c.readJSON("tokenizer_config.json", &tokenizer), c.readJSON("sentence_bert_config.json", &sentence)); err != nil {
		return err
	}
	positions := float64(c.config.Positions)
	c.tokens = wordpiece.Options{
		Lower:        tokenizer.Lower || sentence.Lower,
		StripAccents: *cmp.Or(tokenizer.StripAccents, &tokenizer.Lower),
		SplitCJK:     tokenizer.SplitCJK,
		MaxTokens:    int(min(positions, cmp.Or(sentence.MaxTokens, tokenizer.MaxTokens, positions))),
	}
	return nil
}

// readPooling follows sentence-transformers, which takes the mean unless the checkpoint says otherwise.
func (c *Checkpoint) readPooling() error {
	if c.Scores() {
		c.firstToken = true
		return nil
	}
	var modules []struct{ Type string }
	var pooling map[string]any
	if err := errors.Join(c.readJSON("modules.json", &modules), c.readJSON("1_Pooling/config.json", &pooling)); err != nil {
		return err
	}
	for _, module := range modules {
		if kind := filepath.Ext(module.Type); kind != ".Transformer" && kind != ".Pooling" && kind != ".Normalize" {
			return fmt.Errorf("its module %s is not supported", module.Type)
		}
	}
	var modes []string
	for key, value := range pooling {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && value == true {
			modes = append(modes, mode)
		} else if key == "pooling_mode" {
			modes = append(modes, fmt.Sprint(value))
		}
	}
	slices.Sort(modes)
	switch mode := strings.Join(modes, " and "); mode {
	case "", "mean", "mean_tokens":
	case "cls", "cls_token":
		c.firstToken = true
	default:
		return fmt.Errorf("its pooling (%s) is not supported", mode)
	}
	return nil
}

// readJSON leaves into as it is when the file is absent.
func (c *Checkpoint) readJSON(name string, into any) error {
	data, err := os.ReadFile(filepath.Join(c.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
