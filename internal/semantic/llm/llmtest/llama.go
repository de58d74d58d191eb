package llmtest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
)

// Llama starts llama.cpp's real server, with a context of so many tokens, and returns its base address.
// The model knows nothing: a token is a byte, and it always prefers one that closes something. So under
// a JSON schema it gives the emptiest reply that the schema allows.
func Llama(tb testing.TB, context int) string {
	tb.Helper()
	program, err := exec.LookPath("llama-server")
	if err != nil {
		testenv.Missing(tb, "llama-server is not on the PATH; conda-forge's llama.cpp has it")
	}
	file, address := filepath.Join(tb.TempDir(), "tiny.gguf"), kafkatest.FreeAddr(tb)
	testenv.Must(tb, os.WriteFile(file, tinyModel(context), 0o600))
	host, port, _ := strings.Cut(address, ":")
	var log bytes.Buffer
	server := exec.CommandContext(tb.Context(), program, "--model", file, "--host", host, "--port", port, "--offline",
		"--ctx-size", strconv.Itoa(context), "--parallel", "1", "--threads", "1", "--chat-template", "chatml")
	server.Stdout, server.Stderr = &log, &log
	testenv.Must(tb, server.Start())
	tb.Cleanup(func() {
		if _ = server.Wait(); tb.Failed() { // it is killed
			tb.Log(log.String())
		}
	})
	testenv.Eventually(tb, "llama-server to load its model", func() bool {
		req, _ := http.NewRequestWithContext(tb.Context(), http.MethodGet, "http://"+address+"/health", nil)
		resp, err := http.DefaultClient.Do(req)
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	})
	return "http://" + address + "/v1"
}

type tensor struct {
	name   string
	shape  []uint64
	values []float32
}

// tinyModel is a Llama of one layer that does nothing, so the logits are the sums of the output's rows.
func tinyModel(context int) []byte {
	const width, unknown, control, raw = 32, 2, 3, 6
	tokens, kinds := []string{"<unk>", "<s>", "</s>"}, []int32{unknown, control, control}
	output := slices.Concat(make([]float32, 2*width), slices.Repeat([]float32{1}, width))
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, raw)
		output = append(output, slices.Repeat([]float32{float32(1+strings.IndexByte(`{[:,"}]`, byte(b))) / 10}, width)...)
	}
	table := []uint64{width, uint64(len(tokens))}
	tensors := []tensor{{"token_embd", table, slices.Repeat([]float32{1}, len(output))}, {"output", table, output}}
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		tensors = append(tensors, tensor{name, []uint64{width}, slices.Repeat([]float32{1}, width)})
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		tensors = append(tensors, tensor{"blk.0." + name, []uint64{width, width}, make([]float32, width*width)})
	}
	// Each value follows the number of its type in the GGUF format.
	const number, signed, float, flag, text, list = uint32(4), uint32(5), uint32(6), uint32(7), uint32(8), uint32(9)
	return gguf(tensors, [][]any{
		{"general.architecture", text, "llama"},
		{"llama.context_length", number, uint32(context)},
		{"llama.embedding_length", number, uint32(width)},
		{"llama.feed_forward_length", number, uint32(width)},
		{"llama.block_count", number, uint32(1)},
		{"llama.attention.head_count", number, uint32(1)},
		{"llama.attention.layer_norm_rms_epsilon", float, float32(1e-5)},
		{"tokenizer.ggml.model", text, "llama"},
		{"tokenizer.ggml.add_space_prefix", flag, false},
		{"tokenizer.ggml.tokens", list, text, table[1], tokens},
		{"tokenizer.ggml.token_type", list, signed, table[1], kinds},
	})
}

// gguf needs tensors whose sizes are multiples of the alignment.
func gguf(tensors []tensor, settings [][]any) (file []byte) {
	const version, alignment, f32 = uint32(3), 32, uint32(0)
	var put func(values ...any)
	put = func(values ...any) {
		for _, value := range values {
			switch v := value.(type) {
			case string:
				put(uint64(len(v)), []byte(v))
			case []string:
				for _, one := range v {
					put(one)
				}
			default:
				file, _ = binary.Append(file, binary.LittleEndian, v) // each has a fixed size
			}
		}
	}
	put([]byte("GGUF"), version, uint64(len(tensors)), uint64(len(settings)))
	put(slices.Concat(settings...)...)
	var data []float32
	for _, t := range tensors {
		put(t.name+".weight", uint32(len(t.shape)), t.shape, f32, uint64(4*len(data)))
		data = append(data, t.values...)
	}
	put(make([]byte, -len(file)&(alignment-1)), data)
	return file
}
