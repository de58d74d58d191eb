package bench

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// peer is peer/peer.py. A nil peer measures nothing.
type peer struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	// indexed is how long it took over the labels that are asked about.
	indexed time.Duration
}

type peerReply struct {
	About   string
	Seconds []float64
	Tokens  int
	// Answers holds each question's passages, best first.
	Answers [][]string
}

func (r peerReply) timings() (t timings) {
	for _, seconds := range r.Seconds {
		t = append(t, time.Duration(seconds*float64(time.Second)))
	}
	return t
}

// thePeer starts the peer on first use, on the very files that labelwire's models are built from.
func (r *run) thePeer(b *testing.B) *peer {
	if r.peer != nil || *python == "" {
		return r.peer
	}
	models := filepath.Join(settings(b).Cache, "models")
	p := &peer{cmd: exec.Command(*python, "peer/peer.py",
		filepath.Join(models, "sentence-transformers--all-MiniLM-L6-v2"), filepath.Join(models, "cross-encoder--ms-marco-MiniLM-L6-v2"))}
	p.cmd.Stderr, p.cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	stdout, err := p.cmd.StdoutPipe()
	must(b, err)
	p.replies = json.NewDecoder(stdout)
	p.requests, err = p.cmd.StdinPipe()
	must(b, err)
	must(b, p.cmd.Start())
	r.setting = append(r.setting, "The peer is "+p.call(b, map[string]any{"do": "about"}).About+", in fp32.")
	r.peer = p
	return p
}

func (p *peer) call(b *testing.B, request map[string]any) (reply peerReply) {
	if p == nil {
		return reply
	}
	must(b, json.NewEncoder(p.requests).Encode(request))
	if err := p.replies.Decode(&reply); err != nil {
		b.Fatalf("the peer did not reply to %s: %v", request["do"], err)
	}
	return reply
}

func (p *peer) stop() {
	if p != nil {
		p.requests.Close()
		_ = p.cmd.Wait()
	}
}

func (p *peer) index(b *testing.B, files ...string) time.Duration {
	return p.call(b, map[string]any{"do": "index", "files": files}).timings().total()
}

// scaled turns the time that some files took into that for all, by their tokens. The peer has no cache, so a
// token costs the same however many came before.
func (p *peer) scaled(b *testing.B, took time.Duration, some, all []string) (whole time.Duration, tokens int) {
	if p == nil {
		return 0, 0
	}
	count := func(files []string) int { return p.call(b, map[string]any{"do": "count", "files": files}).Tokens }
	tokens = count(all)
	return time.Duration(float64(took) * float64(tokens) / float64(count(some))), tokens
}

// indexAsked indexes the labels that the gold questions are about, once.
func (p *peer) indexAsked(b *testing.B, c *corpus) time.Duration {
	if p == nil {
		return 0
	}
	if p.indexed == 0 {
		p.indexed = p.index(b, c.askedFiles()...)
	}
	return p.indexed
}

// answer does "ask" or "bulk". The peer is told each question's label, which labelwire has to find.
func (p *peer) answer(b *testing.B, how string, c *corpus) peerReply {
	p.indexAsked(b, c)
	var questions []map[string]string
	for _, q := range c.gold {
		questions = append(questions, map[string]string{"question": q.Question, "set_id": q.label()})
	}
	return p.call(b, map[string]any{"do": how, "questions": questions})
}
